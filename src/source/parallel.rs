//! Work on many files at once, without starting threads for a few.

use rayon::prelude::*;

/// Below this, starting the threads costs more than they save.
const MANY: usize = 24;

/// The results come in the order of the items.
pub fn map_in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
    if items.len() < MANY { items.iter().map(work).collect() } else { items.par_iter().map(work).collect() }
}
