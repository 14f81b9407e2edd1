//! An error in a file that configures pilot-lint: the config, a team profile or a schema. It ends the run.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::finding::Location;
use crate::json::{Document, Value};
use crate::text::{Position, Source, Span};
use crate::tree;

#[derive(Clone, Debug)]
pub struct ConfigError {
    source: Arc<Source>,
    span: Span,
    message: String,
    /// The directory at which the printed path starts. The default is the root of the repository.
    dir: Option<PathBuf>,
}

impl ConfigError {
    pub fn new(source: &Arc<Source>, span: Span, message: impl Display) -> Self {
        Self { source: source.clone(), span, message: message.to_string(), dir: None }
    }

    pub fn at(value: Value, message: impl Display) -> Self {
        Self::new(value.source(), Location::key_of(value).span, message)
    }

    /// The same error, with the path as it would be typed in `dir`.
    pub fn seen_from(self, dir: &Path) -> Self {
        Self { dir: Some(dir.into()), ..self }
    }

    pub fn dir(&self) -> &Path {
        self.dir.as_ref().unwrap_or(&self.source.root)
    }

    pub fn file(&self) -> &Source {
        &self.source
    }

    pub fn position(&self) -> Position {
        self.source.position(self.span.start)
    }
}

impl Display for ConfigError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let path = tree::relative_string(self.dir(), &self.source.absolute_path());
        let Position { line, column } = self.position();
        write!(f, "{path}:{line}:{column}: {}", self.message)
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
