//! The content of `schemas/credentials.json`, which `build/credentials.rs` turns into code.

use super::names::NameKind;
use super::shapes::Shape;

include!(concat!(env!("OUT_DIR"), "/credentials.rs"));
