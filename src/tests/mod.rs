//! Tests of the core on repositories in memory. The tests of the built program are in `tests/`.

mod audit;
mod fixtures;
mod profiles;
mod properties;
