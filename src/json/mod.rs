//! JSON as pi reads it: agrees with `JSON.parse`, keeps spans and duplicates, and edits bytes without touching layout.

mod document;
mod layout;
mod limits;
mod node;
mod parse;
mod patch;
mod strings;
mod syntax;
mod value;
mod whitespace;

pub use document::Document;
pub use limits::{LimitError, MAX_DEPTH};
pub use node::Kind;
pub use patch::{Batch, NewValue, Patch};
pub use syntax::{SyntaxError, SyntaxErrorKind};
pub use value::{NodeId, Value};

/// A number as JSON writes it: `2`, not `2.0`.
pub fn number(value: f64) -> serde_json::Value {
    if value.fract() == 0.0 && value.abs() < 9e15 { (value as i64).into() } else { value.into() }
}

/// One step of an RFC 6901 pointer, without its leading slash.
pub fn pointer_step(key: &str) -> std::borrow::Cow<'_, str> {
    if key.contains(['~', '/']) { key.replace('~', "~0").replace('/', "~1").into() } else { key.into() }
}

/// The key that a step of a pointer stands for.
pub fn pointer_name(step: &str) -> String {
    step.replace("~1", "/").replace("~0", "~")
}

/// Parses `text` if it is exactly one JSON number.
pub fn parse_number(text: &str) -> Option<f64> {
    if parse::is_number(text.as_bytes()) { text.parse().ok() } else { None }
}

/// JavaScript's `trim`. Unlike Rust's, it removes a byte-order mark and keeps U+0085.
pub fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c == '\u{feff}' || (c.is_whitespace() && c != '\u{85}'))
}
