//! The human format shows the worst findings and only counts the rest. In a run over thousands of files, holding on
//! to the text behind the rest would cost more than linting them.

use std::cmp::Reverse;
use std::ffi::OsString;

use super::human::MOST_SNIPPETS;
use crate::finding::{Finding, Severity};

/// The rank of a finding that has a screenful before it.
pub struct Cutoff(Reverse<Severity>, OsString, OsString);

impl Cutoff {
    /// None if all of these could be shown. They are in no order, and none repeats another.
    pub fn among<'a>(findings: impl Iterator<Item = &'a Finding>) -> Option<Self> {
        let mut ranks: Vec<_> = findings.map(rank).collect();
        ranks.sort_unstable();
        ranks.get(MOST_SNIPPETS).map(|&(severity, root, path)| Self(severity, root.into(), path.into()))
    }

    /// Strips the findings past the cutoff of all but what is needed to count them.
    pub fn trim<'a>(&self, findings: impl Iterator<Item = &'a mut Finding>) {
        let mut stand_in = None;
        for finding in findings.filter(|finding| rank(finding) > (self.0, &self.1, &self.2)) {
            finding.place.source = stand_in.get_or_insert_with(|| finding.place.source.with_bytes("")).clone();
            (finding.place.pointer, finding.value, finding.help, finding.related) = Default::default();
        }
    }
}

fn rank(finding: &Finding) -> (Reverse<Severity>, &std::ffi::OsStr, &std::ffi::OsStr) {
    let source = &finding.place.source;
    (Reverse(finding.severity), source.root.as_os_str(), source.path.as_os_str())
}
