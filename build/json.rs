//! Reads the files in `schemas/`. A value of the wrong type stops the build.

use std::fs;
use std::path::Path;

use serde_json::{Map, Value};

pub type Object = Map<String, Value>;

pub fn load(name: &str) -> Object {
    let text = fs::read_to_string(Path::new("schemas").join(name)).unwrap_or_else(|error| panic!("{name}: {error}"));
    serde_json::from_str(&text).unwrap_or_else(|error| panic!("{name}: {error}"))
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} should be a string"))
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} should be a list"))
}

pub fn object(value: &Value) -> &Object {
    value.as_object().unwrap_or_else(|| panic!("{value} should be an object"))
}

/// A list that is left out is empty.
pub fn optional_list(value: Option<&Value>) -> &[Value] {
    value.map_or(&[], list)
}
