//! Tests of the core on repositories in memory. The tests of the built program are in `tests/`.

mod audit;
mod bad_fixes;
mod fixtures;
mod headlines;
mod manual;
mod profiles;
mod properties;
mod rule_examples;
mod safe_fixes;
