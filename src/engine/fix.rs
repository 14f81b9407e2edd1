//! The fix loop: apply fixes, parse and lint again, until nothing changes. It works in memory, and writes nothing.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::Analysis;
use crate::finding::{Finding, Safety};
use crate::json::{Batch, Document, LimitError, Patch};
use crate::rules::Job;
use crate::text::Source;
use crate::tree::Overlay;

/// A fix waits for a later pass only when it overlaps another, and no real file has a queue this long.
const MAX_PASSES: usize = 100;

/// A file with more findings than are listed is fixed in part, since each pass reads all of it again.
const MAX_PASSES_WITH_OVERFLOW: usize = 5;

#[derive(Debug)]
pub struct Fixed {
    /// The file, and the files that are checked with it, where they changed.
    pub changes: Vec<FileChange>,
    /// The findings that were fixed, each as it stood in its pass.
    pub applied: Vec<Finding>,
    pub remaining: Vec<Finding>,
}

#[derive(Clone, Debug)]
pub struct FileChange {
    pub before: Arc<Source>,
    pub after: Arc<Source>,
    /// The runtime ignored the file before the change, and now reads it.
    pub makes_file_parse: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum FixError {
    #[error(transparent)]
    Limit(#[from] LimitError),
    #[error("the fix for `{0}` would break the file or never finish, so nothing was changed; please report this bug")]
    Unsound(&'static str),
}

/// Applies every fix that is at least as safe as `allowed`.
pub fn fix(job: &Job, source: Arc<Source>, allowed: Safety) -> Result<Fixed, FixError> {
    let document = super::parse(job, source)?;
    let was_ignored = document.object().is_none();
    let mut state = FixState { job, document, was_ignored, changes: BTreeMap::new(), applied: Vec::new() };
    for pass in 0..MAX_PASSES {
        let findings = state.lint()?;
        let is_allowed = |finding: &Finding| finding.fix.as_ref().is_some_and(|fix| fix.safety <= allowed);
        let has_overflow = findings.iter().any(|finding| finding.is_overflow);
        if !findings.iter().any(is_allowed) || (has_overflow && pass >= MAX_PASSES_WITH_OVERFLOW) {
            let changes = state.changes.into_values().filter(|change| change.before.bytes() != change.after.bytes());
            return Ok(Fixed { changes: changes.collect(), applied: state.applied, remaining: findings });
        }
        let mut by_file: BTreeMap<PathBuf, Vec<Finding>> = BTreeMap::new();
        for finding in findings.into_iter().filter(is_allowed) {
            by_file.entry(finding.location.source.path.clone()).or_default().push(finding);
        }
        for findings in by_file.into_values() {
            state.apply(findings)?;
        }
    }
    Err(FixError::Unsound(state.applied.last().map_or("", |finding| finding.rule)))
}

struct FixState<'a> {
    job: &'a Job<'a>,
    /// The file as the passes so far have left it.
    document: Document,
    was_ignored: bool,
    changes: BTreeMap<PathBuf, FileChange>,
    applied: Vec<Finding>,
}

impl FixState<'_> {
    fn lint(&self) -> Result<Vec<Finding>, LimitError> {
        let mut tree = Overlay::over(self.job.tree);
        for (path, change) in &self.changes {
            tree.insert(path, change.after.bytes());
        }
        Analysis::new(Job { tree: &tree, ..*self.job }, &self.document.source().path, Some(&self.document)).findings()
    }

    /// Applies those fixes of `findings` that do not overlap. There is at least one, and all are in one file.
    fn apply(&mut self, findings: Vec<Finding>) -> Result<(), FixError> {
        let (before, rule) = (findings[0].location.source.clone(), findings[0].rule);
        let is_own_file = before.path == self.document.source().path;
        let document = if is_own_file { &self.document } else { &Document::without_values(before.clone()) };
        let mut batch = Batch::new(document);
        let fits: Vec<_> =
            findings.iter().map(|it| it.fix.as_ref().is_some_and(|fix| batch.add(&fix.patches))).collect();
        let after = before.edited(&batch.edits());
        if is_own_file {
            let next = super::parse(self.job, after.clone())?;
            if next.root().is_none() || (self.document.errors().is_empty() && !next.errors().is_empty()) {
                return Err(FixError::Unsound(rule));
            }
            self.document = next;
        }
        let makes_file_parse = is_own_file && self.was_ignored && self.document.object().is_some();
        let before = self.changes.get(&before.path).map_or(&before, |earlier| &earlier.before).clone();
        self.changes.insert(before.path.clone(), FileChange { before, after, makes_file_parse });
        for (finding, fits) in findings.into_iter().zip(fits) {
            if fits {
                self.applied.push(finding);
            }
        }
        Ok(())
    }
}

/// Where comments are valid, a fix that would disturb one is left to the author.
pub(super) fn hold_back_near_comments(document: &Document, findings: &mut [Finding]) {
    for finding in findings.iter_mut().filter(|finding| finding.location.source.id == document.source().id) {
        finding.fix.take_if(|fix| fix.patches.iter().any(|patch| patch.disturbs_comment(document)));
    }
}

/// Moving values in a file that does not parse could lose a comment between them. Such fixes are therefore offered
/// only when the syntax is repaired, which may be one pass later in the same run.
pub(super) fn hold_back_until_parsed(document: &Document, findings: &mut [Finding]) {
    if document.errors().is_empty() {
        return;
    }
    for finding in findings {
        finding.fix.take_if(|fix| !fix.patches.iter().all(|patch| matches!(patch, Patch::Bytes(_))));
    }
}
