//! A settings file at one revision. What the rules work out about it is kept for the comparison with another.

use std::path::Path;

use crate::finding::Finding;
use crate::json::{Document, LimitError};
use crate::rules::{Context, Job, Role};

pub struct Side<'a> {
    pub job: Job<'a>,
    path: &'a Path,
    /// None where there is no file.
    document: Option<&'a Document>,
    context: Option<Context<'a>>,
}

impl<'a> Side<'a> {
    pub fn new(job: Job<'a>, path: &'a Path, document: Option<&'a Document>) -> Self {
        Self { job, path, document, context: document.and_then(|document| Context::new(job, document)) }
    }

    pub fn findings(&self) -> Result<Vec<Finding>, LimitError> {
        match self.document {
            Some(document) if self.job.role == Role::Example => super::examples::lint(&self.job, document.source()),
            Some(document) => Ok(super::run_rules(&self.job, document, self.context.as_ref())),
            None => Ok(super::lint_absent(&self.job, self.path)),
        }
    }

    /// Why the runtime gets no settings from the file, if it gets none.
    pub(super) fn loss(&self) -> Option<&'static str> {
        match self.document.map(Document::object) {
            None => Some("the file is gone"),
            Some(None) => Some("the file can no longer be read"),
            Some(Some(_)) => None,
        }
    }

    /// Looks at what the runtime works with.
    pub(super) fn in_force<R>(&self, look: impl FnOnce(&Context) -> R) -> R {
        match self.context.as_ref().filter(|_| self.loss().is_none()) {
            Some(context) => look(context),
            None => look(&Context::new(self.job, &super::stand_in(&self.job, self.path)).expect("it is an object")),
        }
    }
}
