//! The manual, made from the rules and the schemas.

pub mod keys;
pub mod rules;
pub mod schema;

/// The width of a page, which is narrow enough for most terminals.
const WIDTH: usize = 100;
