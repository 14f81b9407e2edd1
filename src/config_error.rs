//! An error in a file that configures pilot-lint: the config, a team profile or a schema. It ends the run.

use std::fmt::{self, Display};
use std::path::Path;
use std::sync::Arc;

use crate::finding::Location;
use crate::json::{Document, Value};
use crate::text::{Source, Span};
use crate::tree;

#[derive(Clone, Debug)]
pub struct ConfigError {
    source: Arc<Source>,
    span: Span,
    message: String,
}

impl ConfigError {
    pub fn new(source: &Arc<Source>, span: Span, message: impl Display) -> Self {
        Self { source: source.clone(), span, message: message.to_string() }
    }

    pub fn at(value: Value, message: impl Display) -> Self {
        Self::new(value.source(), Location::key_of(value).span, message)
    }

    /// `path:line:column: message`, with the path as it would be typed in `dir`.
    pub fn seen_from(&self, dir: &Path) -> impl Display {
        let path = tree::relative_string(dir, &self.source.absolute_path());
        let position = self.source.position(self.span.start);
        fmt::from_fn(move |f| write!(f, "{path}:{}:{}: {}", position.line, position.column, self.message))
    }
}

/// The path starts at the root of the repository.
impl Display for ConfigError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.seen_from(&self.source.root).fmt(f)
    }
}

impl std::error::Error for ConfigError {}

/// Parses a file that must be strict JSON and must not be empty.
pub fn strict_json(source: Arc<Source>) -> Result<Document, ConfigError> {
    let document =
        Document::parse(source.clone()).map_err(|error| ConfigError::new(&source, Span::default(), error))?;
    match document.errors().first() {
        Some(error) => {
            let (cause, help) = error.kind.explain();
            Err(ConfigError::new(&source, error.span, format!("{cause}; {help}")))
        }
        None if document.root().is_none() => Err(ConfigError::new(&source, Span::default(), "it is empty; write `{}`")),
        None => Ok(document),
    }
}
