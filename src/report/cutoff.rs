//! The human format shows the worst findings and only counts the rest. In a run over thousands of files, holding on
//! to the rest would cost more than linting them.

use std::cmp::Ordering;
use std::sync::Arc;

use super::human::MAX_SNIPPETS;
use crate::finding::{Finding, Safety, Severity};
use crate::text::Source;

/// What the totals need to know of a finding.
#[derive(Clone, Copy, Debug)]
pub struct Tally {
    pub rule: &'static str,
    pub severity: Severity,
    pub fix: Option<Safety>,
}

impl Tally {
    pub fn new(finding: &Finding) -> Self {
        Self { rule: finding.rule, severity: finding.severity, fix: finding.fix.as_ref().map(|fix| fix.safety) }
    }
}

/// The level and the file of a finding that has a screenful before it.
pub struct Cutoff(Severity, Arc<Source>);

impl Cutoff {
    /// None if all of these could be shown. They are in no order, and none repeats another.
    pub fn among(findings: &[Finding]) -> Option<Self> {
        let mut all: Vec<_> = findings.iter().map(|it| Self(it.severity, it.location.source.clone())).collect();
        all.sort_unstable_by(|a, b| a.order(b.0, &b.1));
        all.into_iter().nth(MAX_SNIPPETS)
    }

    pub fn hides(&self, finding: &Finding) -> bool {
        self.order(finding.severity, &finding.location.source).is_lt()
    }

    fn order(&self, severity: Severity, source: &Source) -> Ordering {
        severity.cmp(&self.0).then_with(|| self.1.by_path(source))
    }
}
