//! Whether pi can read the file at all.

pub mod byte_order_mark;
pub mod duplicate_key;
pub mod invalid_json;
pub mod root_not_object;
mod startup;
