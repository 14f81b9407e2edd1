//! Work on all cores, without starting threads for a little.

use std::sync::Once;

use rayon::prelude::*;

/// Below this many files, starting the threads costs more than they save.
const MANY: usize = 24;

/// With larger shares, the other threads would wait long for the last one.
const SHARES_PER_THREAD: usize = 32;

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
    let sum_of = |items: &[T]| {
        let mut sum = S::default();
        items.iter().for_each(|item| add(&mut sum, item));
        sum
    };
    if items.len() < MANY {
        return sum_of(items);
    }
    start_threads();
    let length = items.len().div_ceil(SHARES_PER_THREAD * rayon::current_num_threads());
    let shares: Vec<_> = items.par_chunks(length).with_max_len(1).map(sum_of).collect();
    let mut all = S::default();
    shares.into_iter().for_each(|share| all.absorb(share));
    all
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
