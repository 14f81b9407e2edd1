//! Work on all cores, without starting threads for a few items.

use rayon::prelude::*;

/// With fewer items than this, starting the threads takes longer than it saves.
const MIN_ITEMS: usize = 24;

/// The results come in the order of the items.
pub fn map<'a, T: Sync, R: Send>(items: &'a [T], work: impl Fn(&'a T) -> R + Sync + Send) -> Vec<R> {
    if items.len() < MIN_ITEMS { items.iter().map(work).collect() } else { items.par_iter().map(work).collect() }
}
