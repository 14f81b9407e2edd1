//! Whether pi can read the file at all.

pub mod invalid_json;
