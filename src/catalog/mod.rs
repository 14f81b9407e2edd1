//! What we know of pi and pi-stack: `schemas/` as static tables.

mod key;
mod keywords;
pub mod models;
mod names;
mod reading;
pub mod spelling;
mod survey;
mod version;

pub use key::{Key, ROOT};
pub use keywords::{Code, Converts, Holds, KeyScope, Matching, OnBad, OutOfRange, Plain, Stack, Stricter, Type};
pub use reading::{FALSE_WORDS, Flaw, Reading, TRUE_WORDS, javascript_number};
pub use survey::{Misfit, Named, Survey};
pub use version::{Generation, KNOWN_PI, Version};

/// The lowest `maxCost` that the `ant_colony` tool takes.
pub const LEAST_COST: f64 = include!(concat!(env!("OUT_DIR"), "/least_cost.rs"));
