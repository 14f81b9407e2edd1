//! The manual, made from the rules and the schemas.

pub mod rules;
