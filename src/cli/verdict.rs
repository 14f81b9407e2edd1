//! What the targets of a run came to, one by one and in all.

use std::sync::Arc;

use super::target::{Origin, Target};
use crate::engine::Change;
use crate::finding::Finding;
use crate::parallel::Sum;
use crate::report::{Cutoff, Report, Tally};
use crate::text::Source;

/// What one target came to.
#[derive(Default)]
pub struct Verdict {
    /// Whether it counts as a file that was linted.
    pub is_linted: bool,
    pub findings: Vec<Finding>,
    pub fixed: Vec<Finding>,
    pub changes: Vec<Change>,
    /// The settings as they now stand.
    pub source: Option<Arc<Source>>,
    /// Files whose values a finding may quote without pointing at them: the base revision, and its profiles.
    pub quoted: Vec<Arc<Source>>,
    pub notice: Option<String>,
    pub error: Option<anyhow::Error>,
}

/// What many came to.
#[derive(Default)]
pub struct Verdicts {
    pub report: Report,
    pub quoted: Vec<Arc<Source>>,
    pub notices: Vec<String>,
    pub errors: Vec<anyhow::Error>,
    /// How many of the errors are about a file that was checked, but could not be written back.
    pub unwritten: usize,
    /// The text of stdin as it now stands.
    pub stdin: Option<Arc<Source>>,
    /// The findings in other files than the targets, such as a shared config. These may be repeats.
    pub elsewhere: Vec<Finding>,
}

impl Verdicts {
    pub fn add(&mut self, target: &Target, verdict: Verdict, cutoff: Option<&Cutoff>) {
        let own = verdict.source.as_ref().map(|source| source.path.as_os_str());
        for finding in verdict.findings {
            if Some(finding.location.source.path.as_os_str()) != own {
                self.elsewhere.push(finding);
            } else if cutoff.is_some_and(|cutoff| cutoff.hides(&finding)) {
                self.report.only_counted.push(Tally::new(&finding));
            } else {
                self.report.findings.push(finding);
            }
        }
        self.report.files += usize::from(verdict.is_linted);
        self.report.fixed.extend(verdict.fixed);
        self.report.changes.extend(verdict.changes);
        self.quoted.extend(verdict.quoted);
        self.notices.extend(verdict.notice);
        self.unwritten += usize::from(verdict.is_linted && verdict.error.is_some());
        self.errors.extend(verdict.error);
        if target.origin == Origin::Stdin {
            self.stdin = verdict.source;
        }
    }
}

impl Sum for Verdicts {
    fn absorb(&mut self, later: Self) {
        self.report.files += later.report.files;
        self.report.findings.absorb(later.report.findings);
        self.report.only_counted.absorb(later.report.only_counted);
        self.report.fixed.absorb(later.report.fixed);
        self.report.changes.absorb(later.report.changes);
        self.quoted.absorb(later.quoted);
        self.notices.absorb(later.notices);
        self.errors.absorb(later.errors);
        self.unwritten += later.unwritten;
        self.stdin = self.stdin.take().or(later.stdin);
        self.elsewhere.absorb(later.elsewhere);
    }
}
