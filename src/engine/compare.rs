//! The one comparison with a base revision: which findings are new, and what the change itself gives reason for.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::config::{Config, Date};
use crate::finding::Finding;
use crate::json::Document;
use crate::rules::repository::{guard_loosened, new_remote_code};
use crate::rules::{Context, Findings, Job, Role};
use crate::text::Source;

/// A settings file at one revision.
pub struct Side<'a> {
    job: Job<'a>,
    path: &'a Path,
    /// None where there is no file, or one that cannot be read.
    document: Option<Document>,
}

impl<'a> Side<'a> {
    pub fn new(job: Job<'a>, path: &'a Path, source: Option<Arc<Source>>) -> Self {
        let parse =
            |source: Arc<_>| super::beside_the_search_for_secrets(&source, || Document::parse(source.clone()).ok());
        Self { job, path, document: source.and_then(parse) }
    }

    /// `context` is that of the file, if it is readable.
    fn findings(&self, context: &Context) -> Vec<Finding> {
        match &self.document {
            Some(document) if self.job.role == Role::Example => {
                super::lint(&self.job, document.source().clone()).unwrap_or_default()
            }
            Some(document) if self.readable().is_some() => super::lint_in_context(&self.job, document, Some(context)),
            Some(document) => super::lint_document(&self.job, document),
            None => super::lint_absent(&self.job, self.path),
        }
    }

    /// The file, if the runtime gets any settings from it.
    fn readable(&self) -> Option<&Document> {
        self.document.as_ref().filter(|document| document.object().is_some())
    }
}

/// Of `findings`, which are `head`'s, keeps those that `base` lacks and all in the files that are `reported_in_full`.
/// Then adds each guard that got looser, and each new source of code.
pub fn compare(
    base: &Side,
    head: &Side,
    mut findings: Vec<Finding>,
    reported_in_full: impl Fn(&Path) -> bool,
) -> Vec<Finding> {
    let nothing = super::stand_in(&head.job, head.path);
    let [old, new] = [base, head].map(|side| Context::new(side.job, side.readable().unwrap_or(&nothing)));
    let (Some(old), Some(new)) = (old, new) else { return findings };
    let mut earlier = None;
    findings.retain(|finding| {
        reported_in_full(&finding.place.source.path)
            || !earlier.get_or_insert_with(|| Tally::of(base.findings(&old))).take(finding)
    });
    findings.extend(review(head, &old, &new));
    findings
}

fn review<'a>(head: &Side, old: &Context<'a>, new: &Context<'a>) -> Vec<Finding> {
    let mut findings = Vec::new();
    let loss = match (&head.document, head.readable()) {
        (None, _) => Some("the file is gone"),
        (_, None) => Some("the file can no longer be read"),
        _ => None,
    };
    guard_loosened::check(old, new, loss, &mut Findings::new(&guard_loosened::RULE, &mut findings));
    new_remote_code::check(old, new, &mut Findings::new(&new_remote_code::RULE, &mut findings));
    old.job.config.judge(&mut findings, old.job.options.today);
    findings
}

/// What `head` asks less than `base`. Here too the base judges, so that a change cannot silence its own review.
pub fn compare_configs(base: &Config, head: &Config, today: Option<Date>) -> Vec<Finding> {
    let mut findings = Vec::new();
    guard_loosened::check_config(base, head, &mut Findings::new(&guard_loosened::RULE, &mut findings));
    base.judge(&mut findings, today);
    findings
}

/// How often each finding occurs, so that a second copy of an old mistake is new.
struct Tally(HashMap<(&'static str, PathBuf, String, String), usize>);

impl Tally {
    fn of(findings: Vec<Finding>) -> Self {
        let mut counts = HashMap::new();
        findings.iter().for_each(|finding| *counts.entry(identity(finding)).or_default() += 1);
        Self(counts)
    }

    fn take(&mut self, finding: &Finding) -> bool {
        self.0.get_mut(&identity(finding)).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
    }
}

/// Positions in lists are left out of the pointer, so an item is known by its value wherever it moves.
fn identity(finding: &Finding) -> (&'static str, PathBuf, String, String) {
    let steps = finding.place.pointer.split('/').map(|step| if step.parse::<usize>().is_ok() { "-" } else { step });
    (finding.rule, finding.place.source.path.clone(), steps.collect::<Vec<_>>().join("/"), finding.value.clone())
}
