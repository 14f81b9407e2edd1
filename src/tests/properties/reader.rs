//! The reader agrees with `JSON.parse`. serde_json stands in for it here, and the cases where the two differ are listed;
//! `scripts/ask-pi` makes the same comparison with Node itself.

use crate::json::{Document, MAX_DEPTH, number};
use crate::text::Source;
use serde_json::Value;

use super::for_each_seed;
use super::generate::{self, TextStyle};

fn parse(bytes: impl Into<Vec<u8>>) -> Document {
    Document::parse(Source::named("settings.json", bytes)).unwrap()
}

/// JavaScript has one kind of number.
fn as_javascript(value: Value) -> Value {
    match value {
        Value::Number(written) => number(written.as_f64().unwrap()),
        Value::Array(items) => items.into_iter().map(as_javascript).collect(),
        Value::Object(members) => members.into_iter().map(|(name, value)| (name, as_javascript(value))).collect(),
        other => other,
    }
}

#[test]
fn damaged_files_are_accepted_and_read_exactly_as_by_a_strict_parser() {
    for_each_seed(4000, |rng| {
        let text = TextStyle::random(rng).write(&generate::settings(rng), Some("enabled"));
        let bytes = generate::damaged(rng, &text);
        let lossy = String::from_utf8_lossy(&bytes);
        let document = parse(bytes.as_slice());
        match serde_json::from_str(lossy.strip_prefix('\u{feff}').unwrap_or(&lossy)) {
            Ok(value) => {
                assert!(document.errors().is_empty(), "{lossy}");
                assert_eq!(document.root().unwrap().to_json(), as_javascript(value), "{lossy}");
            }
            Err(error)
                if ["surrogate", "hex escape", "out of range"]
                    .iter()
                    .any(|cause| error.to_string().contains(cause)) => {}
            Err(_) => assert!(!document.errors().is_empty() || bytes.is_empty(), "{lossy}"),
        }
    });
}

#[test]
fn what_only_javascript_accepts_is_accepted() {
    let document = parse(b"{\"\\ud800\": 1e999, \"\\ud801\": \"\xff\", \"\\udc00\\ud83d\\udc1c\": -0}".as_slice());
    assert!(document.errors().is_empty());
    assert_eq!(document.duplicates().count(), 0);
    let values: Vec<_> =
        document.root().unwrap().members().map(|(_, value)| (value.as_f64(), value.as_str())).collect();
    assert_eq!(values, [(Some(f64::INFINITY), None), (None, Some("\u{fffd}")), (Some(0.0), None)]);
}

#[test]
fn nesting_is_followed_to_the_limit_and_no_further() {
    let nested = |depth| Document::parse(Source::named("settings.json", "[".repeat(depth) + &"]".repeat(depth)));
    assert!(nested(MAX_DEPTH).is_ok_and(|document| document.errors().is_empty()));
    assert!(nested(MAX_DEPTH + 1).is_err());
}
