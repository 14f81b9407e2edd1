//! The fix loop: apply, read again, lint again, until nothing changes. It works in memory, and writes nothing.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::finding::{Finding, Safety};
use crate::json::{Batch, Document, LimitError, Patch};
use crate::rules::{Job, Role};
use crate::text::Source;
use crate::tree::Overlay;

/// Fixes wait a pass only for one another, and no sound file has a queue this long.
const MAX_PASSES: usize = 100;

#[derive(Debug)]
pub struct Fixed {
    /// The settings file, and the monitor files beside it, where they changed.
    pub changes: Vec<Change>,
    /// The findings that were mended, each as it stood in its pass.
    pub applied: Vec<Finding>,
    pub remaining: Vec<Finding>,
}

#[derive(Clone, Debug)]
pub struct Change {
    pub before: Arc<Source>,
    pub after: Arc<Source>,
    /// The runtime ignored the whole file, and now reads it.
    pub makes_file_parse: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum FixError {
    #[error(transparent)]
    LimitError(#[from] LimitError),
    #[error("the fix for `{0}` would leave it broken or never settle, so nothing was changed; please report this")]
    Unsound(&'static str),
}

/// Applies every fix that is no riskier than `allowed`.
pub fn fix(job: &Job, source: Arc<Source>, allowed: Safety) -> Result<Fixed, FixError> {
    if job.role == Role::Example {
        return Ok(Fixed { changes: Vec::new(), applied: Vec::new(), remaining: super::lint(job, source)? });
    }
    let mut document = super::parse(job, source)?;
    let was_ignored = document.object().is_none();
    let mut changes: BTreeMap<PathBuf, Change> = BTreeMap::new();
    let mut applied: Vec<Finding> = Vec::new();
    for _ in 0..MAX_PASSES {
        let mut tree = Overlay::over(job.tree);
        changes.iter().for_each(|(path, change)| tree.insert(path, change.after.bytes()));
        let findings = super::lint_document(&Job { tree: &tree, ..*job }, &document);

        let mut by_file: BTreeMap<&Path, Vec<usize>> = BTreeMap::new();
        for (index, finding) in findings.iter().enumerate() {
            if finding.fix.as_ref().is_some_and(|fix| fix.safety <= allowed) {
                by_file.entry(&finding.location.source.path).or_default().push(index);
            }
        }
        if by_file.is_empty() {
            let changes = changes.into_values().filter(|change| change.before.bytes() != change.after.bytes());
            return Ok(Fixed { changes: changes.collect(), applied, remaining: findings });
        }

        let mut is_taken = vec![false; findings.len()];
        for (path, indices) in by_file {
            let before = &findings[indices[0]].location.source;
            let other = (path != document.source().path).then(|| Document::parse(before.clone())).transpose()?;
            let mut batch = Batch::new(other.as_ref().unwrap_or(&document));
            for &index in &indices {
                is_taken[index] = findings[index].fix.as_ref().is_some_and(|fix| batch.add(&fix.patches));
            }
            let after = before.edited(&batch.edits());
            if other.is_none() {
                let next = super::parse(job, after.clone())?;
                if next.root().is_none() || (document.errors().is_empty() && !next.errors().is_empty()) {
                    return Err(FixError::Unsound(findings[indices[0]].rule));
                }
                document = next;
            }
            let before = changes.get(path).map_or(before, |change| &change.before).clone();
            changes.insert(
                path.into(),
                Change {
                    before,
                    after,
                    makes_file_parse: other.is_none() && was_ignored && document.object().is_some(),
                },
            );
        }
        applied.extend(findings.into_iter().zip(is_taken).filter_map(|(finding, taken)| taken.then_some(finding)));
    }
    Err(FixError::Unsound(applied.last().map_or("", |finding| finding.rule)))
}

/// Moving values about in a file that does not parse could lose a comment between them, so such fixes are offered
/// only once the syntax is repaired, which may be a pass later in the same run.
pub(super) fn hold_back_until_parsed(document: &Document, findings: &mut [Finding]) {
    if document.errors().is_empty() {
        return;
    }
    let is_repair =
        |finding: &Finding| finding.fix.iter().flat_map(|fix| &fix.patches).all(|p| matches!(p, Patch::Bytes(_)));
    findings.iter_mut().filter(|finding| !is_repair(finding)).for_each(|finding| finding.fix = None);
}
