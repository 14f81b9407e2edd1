//! What we know of pi and pi-stack: `schemas/` as static tables.

mod groups;
mod key;
mod keywords;
pub mod models;
mod reading;
pub mod spelling;
mod successor;
pub mod thinking;
mod validation;
mod version;

pub use key::{Key, MCP_ROOT, MODELS_ROOT, ROOT};
pub use keywords::{
    Code, Converts, KeyFile, KeyScope, Matching, OnBad, OutOfRange, ReviewedAs, Scalar, Stack, Stricter, TextKind, Type,
};
pub use reading::{FALSE_WORDS, TRUE_WORDS, ViolationKind, javascript_number};
pub use validation::{Named, SchemaViolation, Validation};
pub use version::{Generation, KNOWN_PI, Version};

/// The lowest `maxCost` that the `ant_colony` tool takes.
pub const MIN_COST: f64 = include!(concat!(env!("OUT_DIR"), "/min_cost.rs"));
