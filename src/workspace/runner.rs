//! Checks one file of a run: reads it, fixes it if asked, lints it, and compares it with the base.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::fixer::Fixer;
use super::review::Review;
use super::target::{Target, TargetOrigin};
use super::{Workspace, shared};
use crate::engine::{self, Analysis, FileChange};
use crate::finding::Finding;
use crate::kind::FileKind;
use crate::pi::settings::Scope;
use crate::text::Source;

pub struct Runner<'a> {
    pub workspace: &'a Workspace,
    /// The scope that the user chose.
    pub scope: Option<Scope>,
    pub fixer: Option<&'a Fixer>,
    pub review: Option<&'a Review>,
}

/// The result of checking one file.
#[derive(Default)]
pub struct FileResult {
    /// Whether it counts among the checked files. An absent file does not.
    pub is_checked: bool,
    pub is_input: bool,
    pub findings: Vec<Finding>,
    pub fixed: Vec<Finding>,
    pub changes: Vec<FileChange>,
    /// The file as it is after any fix.
    pub source: Option<Arc<Source>>,
    /// Files whose values a finding may quote without pointing at them, such as the base revision.
    pub quoted: Vec<Arc<Source>>,
    pub notice: Option<String>,
    pub error: Option<anyhow::Error>,
}

impl FileResult {
    /// For a file that `--fix` leaves alone, no fix is offered.
    pub fn withdraw_fixes(&mut self) {
        for finding in &mut self.findings {
            finding.fix = None;
        }
    }
}

impl Runner<'_> {
    /// Gives one result for the target, and one for each project that shares its file.
    pub fn run(&self, target: &Target) -> Vec<FileResult> {
        if !target.sharers.is_empty() {
            return shared::check(self, target);
        }
        let may_fix = target.origin != TargetOrigin::UserLayer;
        let mut result = self.catch(target, self.read(target).and_then(|source| self.check(target, source, may_fix)));
        if !may_fix {
            result.withdraw_fixes();
        }
        result.is_input = target.origin == TargetOrigin::Input;
        // Only the input is needed later, and a run may read thousands of files.
        if !result.is_input {
            result.source = None;
        }
        result.findings.shrink_to_fit();
        vec![result]
    }

    /// Turns a failure into a result, so that the other files are still checked.
    pub fn catch(&self, target: &Target, result: Result<FileResult>) -> FileResult {
        match result {
            Ok(result) => result,
            Err(error) if self.review.is_some_and(|review| review.excuses(self.workspace, target, &error)) => {
                FileResult::default()
            }
            Err(error) => FileResult { error: Some(error), ..FileResult::default() },
        }
    }

    pub fn read(&self, target: &Target) -> Result<Option<Arc<Source>>> {
        target.read().with_context(|| self.cannot("read", target))
    }

    pub fn cannot(&self, action: &str, target: &Target) -> String {
        format!("cannot {action} {}", target.display_path(self.workspace))
    }

    /// `source` is None where there is no file.
    pub fn check(&self, target: &Target, source: Option<Arc<Source>>, may_fix: bool) -> Result<FileResult> {
        let config = self.workspace.configs.for_file(&*target.tree, &target.path)?;
        let job = target.job(self.workspace, &config, self.scope);
        let allows_fix =
            |source: &Source| self.review.is_none_or(|review| review.allows_fix(self.workspace, target, source));
        if !config.profiles.is_empty()
            && source.is_some()
            && (job.kind, job.scope) == (FileKind::Settings, Scope::Project)
        {
            self.workspace.configs.mark_project_settings(&*target.tree, &target.path);
        }
        let (mut result, is_linted) = match (source, self.fixer) {
            (Some(source), Some(fixer)) if may_fix && allows_fix(&source) => {
                let fixed = fixer.fix(self.workspace, &job, source, target.origin == TargetOrigin::Input);
                (fixed.with_context(|| self.cannot("fix", target))?, true)
            }
            (source, _) => (FileResult { is_checked: source.is_some(), source, ..FileResult::default() }, false),
        };
        if is_linted && self.review.is_none() && !log::log_enabled!(log::Level::Debug) {
            return Ok(result);
        }

        let document = result.source.clone().map(|source| engine::parse(&job, source)).transpose();
        let document = document.with_context(|| self.cannot("check", target))?;
        let analysis = Analysis::new(job, &target.path, document.as_ref());
        if let Some(document) = &document {
            self.workspace.log_choices(target, job, document);
        }
        if !is_linted {
            result.findings = analysis.findings().with_context(|| self.cannot("check", target))?;
        }
        if let Some(review) = self.review {
            review.compare(self.workspace, target, &analysis, &mut result);
        }
        Ok(result)
    }
}
