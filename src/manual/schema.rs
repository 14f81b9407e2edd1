//! One JSON Schema of the whole file for editors, in standard keywords.
//!
//! It allows every value that the runtime accepts safely, and any unknown key, because extensions add their own.

use serde_json::{Map, Value, json};

use super::keys::type_name;
use crate::json::number;
use crate::schema::{Converts, FALSE_WORDS, KNOWN_PI, Key, Matching, OnBad, ROOT, Scalar, TRUE_WORDS, Type};

const QUOTED_NUMBER: &str = r"^\s*[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?\s*$";

pub fn for_editors() -> Value {
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "pi and pi-stack settings",
        "description": format!("settings.json of pi {KNOWN_PI}, with the piStack blocks of pi-stack 0.7 and 0.8."),
        "type": "object",
        "properties": properties(&ROOT),
    })
}

fn properties(key: &'static Key) -> Value {
    key.children.iter().map(|child| (child.name, schema(child))).collect()
}

fn schema(key: &'static Key) -> Value {
    let shape = key.shape();
    let forms = forms(key);
    let mut schema = match &forms[..] {
        _ if key.on_bad == OnBad::Unread => Map::new(),
        [Value::Object(only)] => only.clone(),
        _ => object_from([("anyOf", Some(forms.into()))]),
    };
    schema.extend(object_from([
        ("description", (!key.description.is_empty()).then(|| key.description.into())),
        ("default", key.defaults.value.map(Scalar::to_json)),
        ("deprecated", (key.lifecycle.removed.is_some() || key.lifecycle.replaced_by.is_some()).then_some(true.into())),
        ("properties", (!shape.children.is_empty()).then(|| properties(shape))),
        ("required", (!shape.constraints.required.is_empty()).then(|| shape.constraints.required.into())),
        ("additionalProperties", shape.entries.map(self::schema)),
        ("items", shape.items.map(self::schema)),
    ]));
    schema.into()
}

/// The forms in which the value may be written, with the standard forms first.
fn forms(key: &'static Key) -> Vec<Value> {
    let mut types: Vec<_> = key.types.iter().map(|&accepted| type_name(accepted)).collect();
    // An old form that pi migrates.
    if !key.children.is_empty() && !key.types.contains(&Type::Object) {
        types.push("object".into());
    }
    if takes_null(key) {
        types.push("null".into());
    }
    let typed = object_from([
        ("type", Some(if let [only] = &types[..] { only.as_str().into() } else { types.clone().into() })),
        ("pattern", key.constraints.pattern.map(Value::from)),
        (
            if key.constraints.minimum_excluded { "exclusiveMinimum" } else { "minimum" },
            key.constraints.minimum.map(number),
        ),
        ("maximum", key.constraints.maximum.map(number)),
    ]);
    let quoted = match key.strings {
        Converts::Nothing => None,
        Converts::Numbers | Converts::Anything => Some(QUOTED_NUMBER.into()),
        Converts::Booleans => Some(loose_pattern(TRUE_WORDS.into_iter().chain(FALSE_WORDS), Matching::Fold)),
    };

    let loose = (key.matching != Matching::Exact && !key.constraints.choices.is_empty())
        .then(|| loose_pattern(key.choice_names(), key.matching));
    // A blank string selects the default.
    let blank =
        (key.constraints.pattern.is_some() && key.on_bad == OnBad::Default && !is_item(key)).then(|| r"^\s*$".into());

    let choices = key.constraints.choices.iter().copied().map(Scalar::to_json);
    let choices = (!key.constraints.choices.is_empty()).then(|| json!({"enum": Value::from_iter(choices)}));
    let strings = [quoted, loose, blank].into_iter().flatten().map(|it| json!({"type": "string", "pattern": it}));
    choices.into_iter().chain((!types.is_empty()).then(|| typed.into())).chain(strings).collect()
}

fn takes_null(key: &Key) -> bool {
    let is_harmful = matches!(key.on_null, OnBad::Crash | OnBad::Throws | OnBad::Misread);
    !is_harmful && key.strings != Converts::Anything && !is_item(key)
}

fn is_item(key: &Key) -> bool {
    key.path.ends_with("[]")
}

/// Matches any of the words, with spaces around it. JSON Schema cannot ignore case, so each letter becomes `[aA]`.
fn loose_pattern<'a>(words: impl IntoIterator<Item = &'a str>, matching: Matching) -> String {
    let letter = |c: char| match matching {
        Matching::Fold if c.is_ascii_alphabetic() => format!("[{}{}]", c.to_ascii_lowercase(), c.to_ascii_uppercase()),
        _ if c == '-' => c.into(),
        _ => regex_lite::escape(&c.to_string()),
    };
    let words: Vec<String> = words.into_iter().map(|word| word.chars().map(letter).collect()).collect();
    format!(r"^\s*({})\s*$", words.join("|"))
}

fn object_from<const N: usize>(keywords: [(&str, Option<Value>); N]) -> Map<String, Value> {
    keywords.into_iter().filter_map(|(keyword, value)| Some((keyword.into(), value?))).collect()
}
