//! What the author of a value that does not fit meant, and the fix that writes it.

use crate::json;
use crate::rules::prelude::*;
use crate::schema::spelling::{self, Misspelling};
use crate::schema::{Code, FALSE_WORDS, Scalar, SchemaViolation, TRUE_WORDS, TextKind, ViolationKind};

/// The scalar that was meant, and whether that is its one reading.
pub fn meaning(key: &Key, written: Value) -> Option<(Scalar<'static>, Safety)> {
    let takes = |plain: &Scalar| match plain {
        Scalar::Flag(_) => key.takes(Kind::True) || key.choices.contains(plain),
        _ => key.takes(Kind::Number) || key.choices.contains(plain),
    };
    let raw = written.source().text(written.span());
    let text = json::trim(written.as_str().unwrap_or(&raw));
    let unquoted = match text.to_ascii_lowercase().as_str() {
        _ if written.as_str().is_none() => None,
        "true" => Some(Scalar::Flag(true)),
        "false" => Some(Scalar::Flag(false)),
        _ => json::parse_number(text).filter(|number| number.is_finite()).map(Scalar::Number),
    };
    if let Some(plain) = unquoted.filter(takes) {
        return Some((plain, Safety::Safe));
    }

    if let Some((name, slip)) = written.as_str().and_then(|text| spelling::nearest(text, key.choice_names())) {
        return Some((Scalar::Text(name), Safety::safe_if(slip == Misspelling::Case)));
    }
    let is_among =
        |words: [&str; 4], other| words.into_iter().chain([other]).any(|word| word.eq_ignore_ascii_case(text));
    let flag = is_among(TRUE_WORDS, "enabled");
    (flag || is_among(FALSE_WORDS, "disabled")).then_some(())?;
    Some((Scalar::Flag(flag), Safety::Unsafe)).filter(|(plain, _)| takes(plain))
}

pub fn for_violation(&SchemaViolation { key, written, kind, in_force }: &SchemaViolation) -> Option<Fix> {
    let write = |safety, shown: String, new| {
        Some(Fix::new(safety, format!("write {shown}"), [Patch::Replace(written.id(), new)]))
    };
    if let Some((meant, safety)) = meaning(key, written) {
        // A number keeps its spelling: "5.50" becomes 5.50.
        let text = match (meant, written.as_str()) {
            (Scalar::Number(_), Some(digits)) => json::trim(digits).into(),
            _ => meant.to_string(),
        };
        return write(safety, text.clone(), NewValue::Raw(text));
    }
    if key.takes(Kind::List) {
        return as_list(key, written);
    }
    if let (Some(flag), Some(_)) = (written.as_bool(), key.children.iter().find(|child| child.name == "enabled")) {
        return write(
            Safety::Unsafe,
            format!(r#"{{"enabled": {flag}}}"#),
            NewValue::json(serde_json::json!({"enabled": flag})),
        );
    }
    let clamped =
        in_force.filter(|_| matches!(kind, ViolationKind::Low | ViolationKind::High | ViolationKind::Fraction))?;
    write(Safety::Unsafe, format!("{clamped}, the value in force"), NewValue::json(clamped.to_json()))
}

fn as_list(key: &Key, written: Value) -> Option<Fix> {
    let replace = |safety, title: &str, items| {
        Some(Fix::new(safety, title, [Patch::Replace(written.id(), NewValue::List(items))]))
    };
    let item = key.items?;
    if written.as_str().is_some_and(|text| json::trim(text).is_empty())
        || (written.is_object() && written.children().next().is_none())
    {
        return replace(Safety::safe_if(written.is_object()), "write an empty list", Vec::new());
    }
    if let Some(text) = written.as_str().map(json::trim).filter(|text| text.starts_with("[\"") || *text == "[]") {
        let items: Vec<String> = serde_json::from_str(text).ok()?;
        return replace(
            Safety::Unsafe,
            "take the list out of its quotes",
            items.into_iter().map(NewValue::json).collect(),
        );
    }
    // A model's id may hold a blank.
    let are_refs = || written.as_str().is_some_and(|text| text.split_whitespace().all(|word| word.contains('/')));
    let holds_words = key.runs_code == Some(Code::Command)
        || item.holds == Some(TextKind::Provider)
        || (item.holds == Some(TextKind::Model) && are_refs());
    let is_divider = |c: char| c == ',' || (c == ' ' && holds_words);
    if let Some(text) = written.as_str().filter(|text| json::trim(text).contains(is_divider) && !text.contains('{')) {
        let parts = text.split(is_divider).map(json::trim).filter(|part| !part.is_empty());
        return replace(Safety::Unsafe, "split it into a list", parts.map(NewValue::json).collect());
    }
    let is_complete = !written.is_object() || item.required.iter().all(|name| written.get(name).is_some());
    let fits = item.read(written).violation.is_none() && is_complete;
    let is_near = || meaning(item, written).is_some_and(|(_, safety)| safety == Safety::Safe);
    (fits || is_near()).then(|| replace(Safety::Safe, "make it a list of one", vec![NewValue::copy(written)]))?
}
