//! Works out what the author of an invalid value meant, and makes the fix that writes it.

use super::{guards, to_list};
use crate::json;
use crate::rules::prelude::*;
use crate::schema::spelling::{self, Misspelling};
use crate::schema::{FALSE_WORDS, Scalar, SchemaViolation, TRUE_WORDS, ViolationKind};

#[derive(Clone, Copy)]
pub struct IntendedValue {
    pub value: Scalar<'static>,
    /// What was written has no other reading.
    pub is_certain: bool,
}

pub fn intended_value(key: &Key, written: Value) -> Option<IntendedValue> {
    if let Some(text) = written.as_str() {
        if let Some(value) = unquote(text).filter(|value| accepts_type(key, *value)) {
            return Some(IntendedValue { value, is_certain: true });
        }
        if let Some((choice, misspelling)) = spelling::nearest(text, key.choice_names()) {
            return Some(IntendedValue { value: Scalar::Text(choice), is_certain: misspelling == Misspelling::Case });
        }
    }
    let source_text = written.source().text(written.span());
    let value = Scalar::Flag(flag_from_word(written.as_str().unwrap_or(&source_text))?);
    accepts_type(key, value).then_some(IntendedValue { value, is_certain: false })
}

/// The boolean or the number that a string contains.
fn unquote(text: &str) -> Option<Scalar<'static>> {
    let text = json::trim(text);
    if let Ok(flag) = text.to_ascii_lowercase().parse() {
        return Some(Scalar::Flag(flag));
    }
    json::parse_number(text).filter(|number| number.is_finite()).map(Scalar::Number)
}

/// Reads words such as "yes", "off" and "1".
pub fn flag_from_word(text: &str) -> Option<bool> {
    let word = json::trim(text).to_ascii_lowercase();
    if TRUE_WORDS.contains(&word.as_str()) || word == "enabled" {
        Some(true)
    } else if FALSE_WORDS.contains(&word.as_str()) || word == "disabled" {
        Some(false)
    } else {
        None
    }
}

fn accepts_type(key: &Key, value: Scalar) -> bool {
    let kind = if matches!(value, Scalar::Flag(_)) { Kind::True } else { Kind::Number };
    key.takes(kind) || key.constraints.choices.contains(&value)
}

pub fn for_violation(violation: &SchemaViolation) -> Option<Fix> {
    let SchemaViolation { key, written, kind, in_force } = *violation;
    if let Some(intended) = intended_value(key, written) {
        return Some(write_intended(violation, intended));
    }
    if key.takes(Kind::List) {
        return to_list::fix(key, written).map(|fix| guards::with_launch_notice(fix, key, written));
    }
    if let Some(flag) = written.as_bool()
        && key.children.iter().any(|child| child.name == "enabled")
    {
        let patch = Patch::replace(written, serde_json::json!({"enabled": flag}));
        return Some(Fix::new_unsafe(format!(r#"write {{"enabled": {flag}}}"#), [patch]));
    }
    match (kind, in_force) {
        (ViolationKind::Low | ViolationKind::High | ViolationKind::Fraction, Some(clamped)) => {
            let title = format!("write {clamped}, which {} uses now", key.reader());
            Some(Fix::new_unsafe(title, [Patch::replace(written, clamped.to_json())]))
        }
        _ => None,
    }
}

fn write_intended(violation: &SchemaViolation, intended: IntendedValue) -> Fix {
    let SchemaViolation { key, written, in_force, .. } = *violation;
    // A number keeps its digits: "5.50" becomes 5.50.
    let text = match (intended.value, written.as_str()) {
        (Scalar::Number(_), Some(digits)) => json::trim(digits).into(),
        _ => intended.value.to_string(),
    };
    let title = format!("write {text}");
    let patches = [Patch::Replace(written.id(), NewValue::Raw(text))];
    if in_force.or(key.defaults.value) == Some(intended.value) {
        return Fix::new(Safety::safe_if(intended.is_certain), title, patches);
    }
    if guards::is_weakened_by_scalar(key, intended.value) {
        return Fix::new_unsafe(format!("{title}, which makes this guard weaker"), patches);
    }
    let fix = Fix::new(Safety::safe_if(intended.is_certain && is_in_range(key, intended.value)), title, patches);
    guards::with_launch_notice(fix, key, written)
}

/// The runtime would replace a number that is out of range, often with one that the author did not expect.
fn is_in_range(key: &Key, value: Scalar) -> bool {
    match value {
        Scalar::Number(number) => key.read_number(number, None).violation.is_none(),
        _ => true,
    }
}
