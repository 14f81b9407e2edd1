//! Describes a validation error in plain words.

use jsonschema::error::{TypeKind, ValidationErrorKind};
use jsonschema::{JsonType, ValidationError};

use crate::words::{counted, either};

/// The text that follows "must", such as "be a string".
pub fn requirement(error: &ValidationError) -> String {
    let many = |limit: &u64, noun| counted(*limit as usize, noun);
    match error.kind() {
        ValidationErrorKind::Type { kind: TypeKind::Single(kind) } => format!("be {}", noun(*kind)),
        ValidationErrorKind::Type { kind: TypeKind::Multiple(kinds) } => {
            format!("be {}", either(kinds.iter().map(noun)))
        }
        ValidationErrorKind::Enum { options } => format!("be {}", either(options.as_array().into_iter().flatten())),
        ValidationErrorKind::Constant { expected_value } => format!("be {expected_value}"),
        ValidationErrorKind::Required { property } => format!("have the key {property}"),
        ValidationErrorKind::Minimum { limit } => format!("be {limit} or more"),
        ValidationErrorKind::Maximum { limit } => format!("be {limit} or less"),
        ValidationErrorKind::ExclusiveMinimum { limit } => format!("be above {limit}"),
        ValidationErrorKind::ExclusiveMaximum { limit } => format!("be below {limit}"),
        ValidationErrorKind::MultipleOf { multiple_of } => format!("be a multiple of {multiple_of}"),
        ValidationErrorKind::MinLength { limit } => format!("have at least {}", many(limit, "character")),
        ValidationErrorKind::MaxLength { limit } => format!("have at most {}", many(limit, "character")),
        ValidationErrorKind::MinItems { limit } => format!("have at least {}", many(limit, "item")),
        ValidationErrorKind::MaxItems { limit } => format!("have at most {}", many(limit, "item")),
        ValidationErrorKind::AdditionalItems { limit } => format!("have at most {}", counted(*limit, "item")),
        ValidationErrorKind::MinProperties { limit } => format!("have at least {}", many(limit, "key")),
        ValidationErrorKind::MaxProperties { limit } => format!("have at most {}", many(limit, "key")),
        ValidationErrorKind::UniqueItems => "contain each item only once".into(),
        ValidationErrorKind::Pattern { pattern } => format!("match `{pattern}`"),
        ValidationErrorKind::Format { format } => format!("be a valid {format}"),
        ValidationErrorKind::FalseSchema => "be left out".into(),
        ValidationErrorKind::OneOfMultipleValid { .. } => "fit just one of the allowed forms".into(),
        ValidationErrorKind::AnyOf { context } | ValidationErrorKind::OneOfNotValid { context } => {
            let is_here = |inner: &&ValidationError| inner.instance_path() == error.instance_path();
            let forms = context.iter().map(|form| form.first().filter(is_here).map(requirement));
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
