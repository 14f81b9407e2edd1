//! Writes Rust expressions.

use serde_json::Value;

pub fn literal(value: &Value) -> String {
    match value {
        Value::String(text) => format!("{text:?}"),
        Value::Array(items) => slice(items.iter().map(literal)),
        _ => value.to_string(),
    }
}

/// The name `first-file` gives the variant `FirstFile`.
pub fn variant(enumeration: &str, name: &str) -> String {
    format!("{enumeration}::{}", camel_case(name))
}

pub fn camel_case(name: &str) -> String {
    name.split('-').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

pub fn some(expression: String) -> String {
    format!("Some({expression})")
}

pub fn slice(items: impl Iterator<Item = String>) -> String {
    format!("&[{}]", items.collect::<Vec<_>>().join(", "))
}
