//! What each thread has lately learnt about paths. Threads that shared one table would spend their time waiting for it.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::ops::Range;
use std::path::Path;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use thread_local::ThreadLocal;

/// Most questions are about the project at hand, and a small table stays in the processor's cache.
const MAX_PATHS: usize = 256;

pub struct Recent<V: Send>(ThreadLocal<RefCell<Table<V>>>);

struct Table<V> {
    /// All the paths, end to end.
    paths: Vec<u8>,
    answers: HashTable<(Range<usize>, V)>,
}

impl<V: Clone + Send> Recent<V> {
    pub fn new() -> Self {
        Self(ThreadLocal::new())
    }

    /// `find_out` may ask about other paths.
    pub fn get_or(&self, path: &Path, find_out: impl FnOnce() -> V) -> V {
        let table = self.0.get_or(|| RefCell::new(Table { paths: Vec::new(), answers: HashTable::new() }));
        let path = path.as_os_str().as_encoded_bytes();
        let hash = FxBuildHasher.hash_one(path);
        if let Table { paths, answers } = &*table.borrow()
            && let Some((_, answer)) = answers.find(hash, |(range, _)| paths[range.clone()] == *path)
        {
            return answer.clone();
        }
        let answer = find_out();
        let Table { paths, answers } = &mut *table.borrow_mut();
        if answers.len() == MAX_PATHS {
            answers.clear();
            paths.clear();
        }
        paths.extend_from_slice(path);
        let row = (paths.len() - path.len()..paths.len(), answer.clone());
        answers.insert_unique(hash, row, |(range, _)| FxBuildHasher.hash_one(&paths[range.clone()]));
        answer
    }
}
