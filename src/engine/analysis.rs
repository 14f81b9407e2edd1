//! One file at one revision. What the rules work out about it is kept for the comparison with another revision.

use std::path::{Path, PathBuf};

use crate::finding::Finding;
use crate::json::{Document, LimitError, Value};
use crate::kind::Syntax;
use crate::rules::{self, Check, Context, Findings, Job};
use crate::tree::{self, PathKind};

pub struct Analysis<'a> {
    pub job: Job<'a>,
    path: &'a Path,
    /// None where there is no file.
    document: Option<&'a Document>,
    context: Option<Context<'a>>,
}

impl<'a> Analysis<'a> {
    pub fn new(job: Job<'a>, path: &'a Path, document: Option<&'a Document>) -> Self {
        Self { job, path, document, context: document.and_then(|document| Context::new(job, document)) }
    }

    pub fn findings(&self) -> Result<Vec<Finding>, LimitError> {
        match (self.document, self.job.kind.syntax()) {
            (Some(document), Syntax::Markdown) => super::examples::lint(&self.job, document.source()),
            (Some(document), _) => Ok(super::run_rules(&self.job, document, self.context.as_ref())),
            (None, _) => Ok(self.findings_without_file()),
        }
    }

    /// Reports why the file is missing, if a link is the cause, and what is wrong in the files that belong to it.
    fn findings_without_file(&self) -> Vec<Finding> {
        let job = &self.job;
        let mut findings = Vec::new();
        Findings::collect(&mut findings, rules::for_kind(job.kind), |rule, out| {
            if let Check::Absent(check) = rule.check {
                check(job, self.path, out);
            }
        });
        job.config.apply_levels_and_ignores(&mut findings, job.options.today);
        if self.path.parent().is_some_and(|dir| job.tree.kind(dir) == PathKind::Dir) {
            let all = super::lint_document(job, &self.stand_in());
            findings.extend(all.into_iter().filter(|finding| finding.location.source.path != self.path));
        }
        findings
    }

    /// Names a file with findings by its place beside this one, so that the name is the same after a move.
    pub(super) fn name_of(&self, file: &Path) -> PathBuf {
        if file == self.path { PathBuf::new() } else { tree::path_in(tree::dir_of(self.path), file).into() }
    }

    pub(super) fn has_file(&self) -> bool {
        self.document.is_some()
    }

    /// The file's object, if pi can parse it.
    pub(super) fn object(&self) -> Option<Value<'a>> {
        self.document?.object()
    }

    /// Why the runtime gets no settings from the file, if it gets none.
    pub(super) fn loss(&self) -> Option<&'static str> {
        match self.document.map(Document::object) {
            None => Some("the file is gone"),
            Some(None) => Some("the file can no longer be read"),
            Some(Some(_)) => None,
        }
    }

    /// Calls `inspect` with the settings that the runtime really gets. A file that it cannot read counts as `{}`.
    pub(super) fn with_effective_settings<R>(&self, inspect: impl FnOnce(&Context) -> R) -> Option<R> {
        match &self.context {
            Some(context) if self.loss().is_none() => Some(inspect(context)),
            _ => Context::new(self.job, &self.stand_in()).as_ref().map(inspect),
        }
    }

    fn stand_in(&self) -> Document {
        Document::empty_object(self.job.tree.root(), self.path)
    }
}
