//! Work on all cores, without starting threads for a little.

use std::sync::Once;

use rayon::prelude::*;

/// Below this many files, starting the threads costs more than they save.
const MANY: usize = 24;

/// What the items of [`fold`] add up to.
pub trait Sum: Default + Send {
    fn absorb(&mut self, later: Self);
}

impl<T: Send> Sum for Vec<T> {
    fn absorb(&mut self, later: Self) {
        if self.is_empty() { *self = later } else { self.extend(later) }
    }
}

/// As if each item were added in turn.
pub fn fold<T: Sync, S: Sum>(items: &[T], add: impl Fn(&mut S, &T) + Sync) -> S {
    let add = |mut sum: S, item: &T| {
        add(&mut sum, item);
        sum
    };
    if items.len() < MANY {
        return items.iter().fold(S::default(), add);
    }
    start_threads();
    let merge = |mut sum: S, later| {
        sum.absorb(later);
        sum
    };
    items.par_iter().fold(S::default, add).reduce_with(merge).unwrap_or_default()
}

/// The results come in the order of the items.
pub fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    fold(items, |results: &mut Vec<R>, item| results.push(work(item)))
}

/// Offers another core work that would otherwise be done later. It may never be taken up.
pub fn ahead(work: impl FnOnce() + Send + 'static) {
    start_threads();
    rayon::spawn(work);
}

/// The main thread takes a share of the work, since to sleep and be woken again would take as long as a dozen files.
fn start_threads() {
    static STARTED: Once = Once::new();
    if std::thread::current().name() == Some("main") {
        STARTED.call_once(|| _ = rayon::ThreadPoolBuilder::new().use_current_thread().build_global());
    }
}
