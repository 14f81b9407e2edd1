//! A map that threads share, in which each value is worked out when it is first needed.

use std::borrow::Borrow;
use std::hash::Hash;
use std::sync::RwLock;

use rustc_hash::FxHashMap;

pub struct Cache<K, V>(RwLock<FxHashMap<K, V>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<K: Eq + Hash, V: Clone> Cache<K, V> {
    pub fn get<Q: Eq + Hash + ?Sized>(&self, key: &Q) -> Option<V>
    where
        K: Borrow<Q>,
    {
        self.0.read().expect("no holder panics").get(key).cloned()
    }

    /// `make` runs without the lock, so it may use the cache. If two threads make a value, both get the first one.
    pub fn get_or_insert_with<Q>(&self, key: &Q, make: impl FnOnce() -> V) -> V
    where
        K: Borrow<Q>,
        Q: Eq + Hash + ToOwned<Owned = K> + ?Sized,
    {
        if let Some(value) = self.get(key) {
            return value;
        }
        let value = make();
        self.0.write().expect("no holder panics").entry(key.to_owned()).or_insert(value).clone()
    }

    pub fn values(&self) -> Vec<V> {
        self.0.read().expect("no holder panics").values().cloned().collect()
    }
}
