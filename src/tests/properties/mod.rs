//! Seeded properties of the reader, the key tables and the fix loop. `CASES=100000` runs more than the quick default.

mod fixes;
mod generate;
mod launches;
mod reader;
mod review;
mod tables;

use fastrand::Rng;

/// Each case has its own seed, which a failure names.
fn for_each_seed(quick: u64, test: impl Fn(&mut Rng)) {
    for seed in 0..std::env::var("CASES").map_or(quick, |cases| cases.parse().unwrap()) {
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| test(&mut Rng::with_seed(seed))));
        assert!(outcome.is_ok(), "seed {seed} fails");
    }
}
