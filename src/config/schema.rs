//! A team's own JSON Schema for a block of the settings: compiled offline, and its verdicts put in plain words.

use std::collections::HashMap;
use std::sync::Arc;

use jsonschema::error::{TypeKind, ValidationErrorKind as Kind};
use jsonschema::{JsonType, PatternOptions, ReferencingError, ValidationError, Validator};
use serde_json::Value as Json;

use super::effort::{Effort, NEVER_OPENED};
use crate::catalog::spelling;
use crate::json::{self, NodeId, Value};
use crate::mistake::{self, Mistake};
use crate::text::Source;
use crate::words::{code, counted, either};

#[derive(Debug)]
pub struct Schema {
    /// The block that it describes.
    pub pointer: String,
    /// Its path as the config writes it.
    pub name: String,
    pub json: Json,
    validator: Validator,
    effort: Effort,
}

pub struct Violation<'a> {
    pub value: Value<'a>,
    /// The name of the member is at fault, not its value.
    pub is_key: bool,
    pub message: String,
    pub help: Option<String>,
}

impl Schema {
    pub(super) fn compile(pointer: String, name: &str, source: Arc<Source>) -> Result<Self, Mistake> {
        let document = mistake::strict_json(source)?;
        let root = document.root().expect("strict JSON has a root");
        let (json, effort) = (root.to_json(), Effort::of(root)?);
        // This engine matches in linear time, so no pattern can stall a run.
        let options = jsonschema::options().offline().with_pattern_options(PatternOptions::regex());
        let validator = options.build(&json).map_err(|error| {
            let at = Finder::new(root).find(error.instance_path().as_str()).unwrap_or(root);
            match error.kind() {
                Kind::Referencing(ReferencingError::Unretrievable { .. } | ReferencingError::UnknownSpecification { .. }) => {
                    let is_foreign = |value: &Value| value.key() == Some("$ref") && value.as_str().is_some_and(|text| !text.starts_with('#'));
                    Mistake::at(document.values().find(is_foreign).or(root.get("$schema")).unwrap_or(root), NEVER_OPENED)
                }
                Kind::Format { format } if format == "regex" => Mistake::at(
                    at,
                    "this pattern is invalid, too large, or needs look-around or back-references, which could stall a run",
                ),
                _ => Mistake::at(at, format!("this is not a valid JSON Schema: {}", error.masked_with("the value"))),
            }
        })?;
        Ok(Self { pointer, name: name.into(), json, validator, effort })
    }

    /// Nothing, if the settings lack the block.
    pub fn violations<'a>(&self, root: Value<'a>) -> Vec<Violation<'a>> {
        let Some(block) = Finder::new(root).find(&self.pointer) else { return Vec::new() };
        if !self.effort.is_bearable(depth(block)) {
            let message = format!("{} is nested too deeply to be checked against {}", subject(block), self.name);
            return vec![Violation { value: block, is_key: false, message, help: None }];
        }
        let (json, mut finder, mut violations) = (block.to_json(), Finder::new(block), Vec::new());
        for error in self.validator.iter_errors(&json) {
            let error = &error;
            let value = finder.find(error.instance_path().as_str()).unwrap_or(block);
            let mut unwanted = |name: &str| Violation {
                value: finder.inside(value, name).unwrap_or(value),
                is_key: true,
                message: format!("{} allows no key `{name}` here", self.name),
                help: self.nearest_key(error, name).map(|nearest| format!("did you mean `{nearest}`?")),
            };
            match error.kind() {
                Kind::AdditionalProperties { unexpected } | Kind::UnevaluatedProperties { unexpected } => {
                    violations.extend(unexpected.iter().map(|name| unwanted(name)));
                }
                Kind::PropertyNames { error } => violations.extend(error.instance().as_str().map(unwanted)),
                _ => {
                    let message = format!("{} must {}, says {}", subject(value), demand(error), self.name);
                    violations.push(Violation { value, is_key: false, message, help: None });
                }
            }
        }
        violations
    }

    fn nearest_key(&self, error: &ValidationError, name: &str) -> Option<&str> {
        let (object, _) = error.schema_path().as_str().rsplit_once('/')?;
        let keys = self.json.pointer(object)?.get("properties")?.as_object()?.keys();
        spelling::nearest(name, keys.map(String::as_str)).map(|(nearest, _)| nearest)
    }
}

/// Follows pointers, and indexes each container on the way, so that many lookups in one long list stay linear.
pub(super) struct Finder<'a> {
    root: Value<'a>,
    containers: HashMap<NodeId, HashMap<String, Value<'a>>>,
}

impl<'a> Finder<'a> {
    pub fn new(root: Value<'a>) -> Self {
        Self { root, containers: HashMap::new() }
    }

    pub fn find(&mut self, pointer: &str) -> Option<Value<'a>> {
        let mut steps = pointer.split('/');
        steps.next().filter(|start| start.is_empty())?;
        steps.try_fold(self.root, |container, step| self.inside(container, &json::pointer_name(step)))
    }

    fn inside(&mut self, container: Value<'a>, name: &str) -> Option<Value<'a>> {
        let index = || {
            let items = container.items().enumerate().map(|(position, item)| (position.to_string(), item));
            items.chain(container.members().map(|(name, member)| (name.into(), member))).collect()
        };
        self.containers.entry(container.id()).or_insert_with(index).get(name).copied()
    }
}

fn depth(value: Value) -> usize {
    value.children().map(|child| depth(child) + 1).max().unwrap_or(0)
}

fn subject(value: Value) -> String {
    match (value.key(), value.parent()) {
        (Some(key), _) => code(key),
        (None, Some(list)) => format!("this item of {}", subject(list)),
        (None, None) => "the file".into(),
    }
}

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
