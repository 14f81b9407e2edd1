//! The human format shows the worst findings and only counts the rest. In a run over thousands of files, holding on
//! to the rest would cost more than linting them.

use std::cmp::Reverse;
use std::ffi::OsString;

use super::human::MOST_SNIPPETS;
use crate::finding::{Finding, Safety, Severity};

/// What the totals need to know of a finding.
#[derive(Clone, Copy, Debug)]
pub struct Tally {
    pub rule: &'static str,
    pub severity: Severity,
    pub fix: Option<Safety>,
}

impl Tally {
    pub fn of(finding: &Finding) -> Self {
        Self { rule: finding.rule, severity: finding.severity, fix: finding.fix.as_ref().map(|fix| fix.safety) }
    }
}

/// The rank of a finding that has a screenful before it.
pub struct Cutoff(Reverse<Severity>, OsString, OsString);

impl Cutoff {
    /// None if all of these could be shown. They are in no order, and none repeats another.
    pub fn among(findings: &[Finding]) -> Option<Self> {
        let mut ranks: Vec<_> = findings.iter().map(rank).collect();
        ranks.sort_unstable();
        ranks.get(MOST_SNIPPETS).map(|&(severity, root, path)| Self(severity, root.into(), path.into()))
    }

    pub fn hides(&self, finding: &Finding) -> bool {
        rank(finding) > (self.0, &self.1, &self.2)
    }
}

fn rank(finding: &Finding) -> (Reverse<Severity>, &std::ffi::OsStr, &std::ffi::OsStr) {
    let source = &finding.place.source;
    (Reverse(finding.severity), source.root.as_os_str(), source.path.as_os_str())
}
