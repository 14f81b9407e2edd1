//! A team's own JSON Schema for a block of the settings: compiles it offline, and locates its errors in the file.

mod complexity;
mod pointer_index;
mod requirement;

use std::sync::Arc;

use jsonschema::error::ValidationErrorKind;
use jsonschema::{PatternOptions, ReferencingError, ValidationError, Validator};
use serde_json::Value as Json;

pub use requirement::requirement;

use crate::config_error::{self, ConfigError};
use crate::finding::subject;
use crate::json::{Document, Value};
use crate::schema::spelling;
use crate::text::Source;
use complexity::{Complexity, NEVER_OPENED};
use pointer_index::PointerIndex;

/// The validator keeps all errors in memory, so beyond this many checks it is only asked whether the block is valid.
const MAX_CHECKS_FOR_ALL_ERRORS: usize = 500_000;

#[derive(Debug)]
pub struct TeamSchema {
    /// The block that it describes.
    pub pointer: String,
    /// Its path as the config writes it.
    pub name: String,
    pub json: Json,
    validator: Validator,
    complexity: Complexity,
}

pub struct TeamViolation<'a> {
    pub value: Value<'a>,
    /// The member's key is wrong, not its value.
    pub is_key: bool,
    pub message: String,
    pub help: Option<String>,
}

impl TeamSchema {
    pub(super) fn compile(pointer: String, name: &str, source: Arc<Source>) -> Result<Self, ConfigError> {
        let document = config_error::strict_json(source)?;
        let root = document.root().expect("strict JSON has a root");
        let (json, complexity) = (root.to_json(), Complexity::new(root)?);
        // This engine matches in linear time, so no pattern can stall a run.
        let options = jsonschema::options().offline().with_pattern_options(PatternOptions::regex());
        let validator = options.build(&json).map_err(|error| compile_error(&document, root, &error))?;
        Ok(Self { pointer, name: name.into(), json, validator, complexity })
    }

    /// There are none if the settings do not have the block.
    pub fn violations<'a>(&self, root: Value<'a>) -> Vec<TeamViolation<'a>> {
        let Some(block) = PointerIndex::new(root).find(&self.pointer) else { return Vec::new() };
        let Some(checks) = self.complexity.checks_per_value(depth(block)) else {
            let message = format!("{} is nested too deeply to be checked against {}", subject(block), self.name);
            return vec![TeamViolation { value: block, is_key: false, message, help: None }];
        };
        let (json, mut pointers, mut violations) = (block.to_json(), PointerIndex::new(block), Vec::new());
        if size(block).saturating_mul(checks) > MAX_CHECKS_FOR_ALL_ERRORS {
            if !self.validator.is_valid(&json) {
                let message = format!("{} does not match {}", subject(block), self.name);
                let help =
                    Some("the block is too large to list each violation; check it with a schema validator".into());
                violations.push(TeamViolation { value: block, is_key: false, message, help });
            }
            return violations;
        }
        for error in self.validator.iter_errors(&json) {
            let error = &error;
            let value = pointers.find(error.instance_path().as_str()).unwrap_or(block);
            let mut unwanted = |name: &str| TeamViolation {
                value: pointers.inside(value, name).unwrap_or(value),
                is_key: true,
                message: format!("{} does not allow the key `{name}` here", self.name),
                help: self.nearest_key(error, name).map(|nearest| format!("did you mean `{nearest}`?")),
            };
            match error.kind() {
                ValidationErrorKind::AdditionalProperties { unexpected }
                | ValidationErrorKind::UnevaluatedProperties { unexpected } => {
                    violations.extend(unexpected.iter().map(|name| unwanted(name)));
                }
                ValidationErrorKind::PropertyNames { error } => {
                    violations.extend(error.instance().as_str().map(unwanted))
                }
                _ => {
                    let message = format!("{} must {} (from {})", subject(value), requirement(error), self.name);
                    violations.push(TeamViolation { value, is_key: false, message, help: None });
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
fn compile_error(document: &Document, root: Value, error: &ValidationError) -> ConfigError {
    let at = PointerIndex::new(root).find(error.instance_path().as_str()).unwrap_or(root);
    let is_foreign =
        |value: &Value| value.key() == Some("$ref") && value.as_str().is_some_and(|text| !text.starts_with('#'));
    match error.kind() {
        ValidationErrorKind::Referencing(
            ReferencingError::Unretrievable { .. } | ReferencingError::UnknownSpecification { .. },
        ) => ConfigError::at(document.values().find(is_foreign).or(root.get("$schema")).unwrap_or(root), NEVER_OPENED),
        ValidationErrorKind::Format { format } if format == "regex" => ConfigError::at(
            at,
            "this pattern is invalid, too large, or needs look-around or back-references, which could stall a run",
        ),
        _ => ConfigError::at(at, format!("this is not a valid JSON Schema: {}", error.masked_with("the value"))),
    }
}

fn depth(value: Value) -> usize {
    value.children().map(|child| depth(child) + 1).max().unwrap_or(0)
}

/// The number of values in `value`, including itself.
fn size(value: Value) -> usize {
    1 + value.children().map(size).sum::<usize>()
}
