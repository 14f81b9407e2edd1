//! A team's own JSON Schema for a block of the settings: compiled offline, and its verdicts placed in the file.

mod demand;
mod effort;
mod finder;

use std::sync::Arc;

use jsonschema::error::ValidationErrorKind as Kind;
use jsonschema::{PatternOptions, ReferencingError, ValidationError, Validator};
use serde_json::Value as Json;

pub use demand::demand;

use crate::config_error::{self, ConfigError};
use crate::finding::subject;
use crate::json::{Document, Value};
use crate::schema::spelling;
use crate::text::Source;
use effort::{Effort, NEVER_OPENED};
use finder::Finder;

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
    pub(super) fn compile(pointer: String, name: &str, source: Arc<Source>) -> Result<Self, ConfigError> {
        let document = config_error::strict_json(source)?;
        let root = document.root().expect("strict JSON has a root");
        let (json, effort) = (root.to_json(), Effort::new(root)?);
        // This engine matches in linear time, so no pattern can stall a run.
        let options = jsonschema::options().offline().with_pattern_options(PatternOptions::regex());
        let validator = options.build(&json).map_err(|error| refusal(&document, root, &error))?;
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

/// Why a schema cannot be compiled.
fn refusal(document: &Document, root: Value, error: &ValidationError) -> ConfigError {
    let at = Finder::new(root).find(error.instance_path().as_str()).unwrap_or(root);
    let is_foreign =
        |value: &Value| value.key() == Some("$ref") && value.as_str().is_some_and(|text| !text.starts_with('#'));
    match error.kind() {
        Kind::Referencing(ReferencingError::Unretrievable { .. } | ReferencingError::UnknownSpecification { .. }) => {
            ConfigError::at(document.values().find(is_foreign).or(root.get("$schema")).unwrap_or(root), NEVER_OPENED)
        }
        Kind::Format { format } if format == "regex" => ConfigError::at(
            at,
            "this pattern is invalid, too large, or needs look-around or back-references, which could stall a run",
        ),
        _ => ConfigError::at(at, format!("this is not a valid JSON Schema: {}", error.masked_with("the value"))),
    }
}

fn depth(value: Value) -> usize {
    value.children().map(|child| depth(child) + 1).max().unwrap_or(0)
}
