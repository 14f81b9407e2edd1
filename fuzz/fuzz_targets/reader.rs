//! The JSON parser, on any bytes.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| pilot_lint::fuzzing::parse(bytes));
