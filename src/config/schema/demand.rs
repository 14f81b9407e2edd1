//! A validator's complaint in plain words.

use jsonschema::error::{TypeKind, ValidationErrorKind as Kind};
use jsonschema::{JsonType, ValidationError};

use crate::words::{counted, either};

/// What follows "must".
pub fn demand(error: &ValidationError) -> String {
    let many = |limit: &u64, noun| counted(*limit as usize, noun);
    match error.kind() {
        Kind::Type { kind: TypeKind::Single(kind) } => format!("be {}", noun(*kind)),
        Kind::Type { kind: TypeKind::Multiple(kinds) } => format!("be {}", either(kinds.iter().map(noun))),
        Kind::Enum { options } => format!("be {}", either(options.as_array().into_iter().flatten())),
        Kind::Constant { expected_value } => format!("be {expected_value}"),
        Kind::Required { property } => format!("have the key {property}"),
        Kind::Minimum { limit } => format!("be {limit} or more"),
        Kind::Maximum { limit } => format!("be {limit} or less"),
        Kind::ExclusiveMinimum { limit } => format!("be above {limit}"),
        Kind::ExclusiveMaximum { limit } => format!("be below {limit}"),
        Kind::MultipleOf { multiple_of } => format!("be a multiple of {multiple_of}"),
        Kind::MinLength { limit } => format!("have at least {}", many(limit, "character")),
        Kind::MaxLength { limit } => format!("have at most {}", many(limit, "character")),
        Kind::MinItems { limit } => format!("have at least {}", many(limit, "item")),
        Kind::MaxItems { limit } => format!("have at most {}", many(limit, "item")),
        Kind::AdditionalItems { limit } => format!("have at most {}", counted(*limit, "item")),
        Kind::MinProperties { limit } => format!("have at least {}", many(limit, "key")),
        Kind::MaxProperties { limit } => format!("have at most {}", many(limit, "key")),
        Kind::UniqueItems => "hold each item only once".into(),
        Kind::Pattern { pattern } => format!("match `{pattern}`"),
        Kind::Format { format } => format!("be a valid {format}"),
        Kind::FalseSchema => "be left out".into(),
        Kind::OneOfMultipleValid { .. } => "fit just one of the allowed forms".into(),
        Kind::AnyOf { context } | Kind::OneOfNotValid { context } => {
            let is_here = |inner: &&ValidationError| inner.instance_path() == error.instance_path();
            let forms = context.iter().map(|form| form.first().filter(is_here).map(demand));
            forms.collect::<Option<Vec<_>>>().map_or("fit one of the allowed forms".into(), either)
        }
        other => format!("meet the schema's `{}`", other.keyword()),
    }
}

fn noun(kind: JsonType) -> &'static str {
    match kind {
        JsonType::Array => "a list",
        JsonType::Boolean => "true or false",
        JsonType::Integer => "a whole number",
        JsonType::Null => "null",
        JsonType::Number => "a number",
        JsonType::Object => "an object",
        JsonType::String => "a string",
    }
}
