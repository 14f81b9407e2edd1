//! Lints or fixes each target of a run, and adds up what they come to.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::fixing::Fixer;
use super::review::{self, Review};
use super::session::Session;
use super::targets::{Origin, Target};
use crate::engine::{self, Change};
use crate::finding::Finding;
use crate::parallel::{self, Sum};
use crate::report::{Cutoff, Report, Tally};
use crate::rules::Job;
use crate::settings::Scope;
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
    pub notice: Option<String>,
    pub error: Option<anyhow::Error>,
}

/// What many came to.
#[derive(Default)]
pub struct Verdicts {
    pub report: Report,
    pub notices: Vec<String>,
    pub errors: Vec<anyhow::Error>,
    /// How many of the errors are about a file that was checked, but could not be written back.
    pub unwritten: usize,
    /// The text of stdin as it now stands.
    pub stdin: Option<Arc<Source>>,
    /// The findings in other files than the targets, such as a shared config. These may be repeats.
    elsewhere: Vec<Finding>,
}

impl Verdicts {
    fn add(&mut self, target: &Target, verdict: Verdict, cutoff: Option<&Cutoff>) {
        for finding in verdict.findings {
            if finding.place.source.path.as_os_str() != target.path.as_os_str() {
                self.elsewhere.push(finding);
            } else if cutoff.is_some_and(|cutoff| cutoff.hides(&finding)) {
                self.report.only_counted.push(Tally::of(&finding));
            } else {
                self.report.findings.push(finding);
            }
        }
        self.report.files += usize::from(verdict.is_linted);
        self.report.fixed.extend(verdict.fixed);
        self.report.changes.extend(verdict.changes);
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
        self.notices.absorb(later.notices);
        self.errors.absorb(later.errors);
        self.unwritten += later.unwritten;
        self.stdin = self.stdin.take().or(later.stdin);
        self.elsewhere.absorb(later.elsewhere);
    }
}

pub struct Judge<'a> {
    pub session: &'a Session,
    /// `--scope`.
    pub scope: Option<Scope>,
    pub fixer: Option<Fixer>,
    pub review: Option<&'a Review>,
}

impl Judge<'_> {
    /// Where output `is_capped`, each batch of files tells which findings of the later ones will only be counted.
    pub fn all(&self, mut targets: &[Target], is_capped: bool) -> Verdicts {
        let mut all = Verdicts::default();
        let mut size = if is_capped { 64 } else { targets.len() };
        while !targets.is_empty() {
            let (batch, later) = targets.split_at(size.min(targets.len()));
            let cutoff = Cutoff::among(&all.report.findings);
            all.absorb(parallel::fold(batch, |some: &mut Verdicts, target| {
                some.add(target, self.one(target), cutoff.as_ref());
            }));
            (targets, size) = (later, size * 3);
        }
        all.report.findings.append(&mut all.elsewhere);
        all
    }

    fn one(&self, target: &Target) -> Verdict {
        self.try_one(target).unwrap_or_else(|error| {
            let is_excused = self.review.is_some_and(|review| review.excuses(self.session, target, &error));
            Verdict { error: Some(error).filter(|_| !is_excused), ..Verdict::default() }
        })
    }

    fn try_one(&self, target: &Target) -> Result<Verdict> {
        let session = self.session;
        let failed_to = |action| format!("cannot {action} {}", session.shown(&target.absolute_path()));
        let config = session.config(&*target.tree, &target.path)?;
        let (scope, role) = target.scope_and_role(session, self.scope);
        let job = Job { tree: &*target.tree, config, options: &session.options, scope, role };

        let is_excluded = || self.review.is_some() && review::is_excluded(session, target);
        let fixer = self.fixer.as_ref().filter(|_| target.origin != Origin::UserLayer && !is_excluded());
        let mut verdict = match (target.read().with_context(|| failed_to("read"))?, fixer) {
            (None, _) => Verdict { findings: engine::lint_absent(&job, &target.path), ..Verdict::default() },
            (Some(source), Some(fixer)) => {
                fixer.fix(session, &job, source, target.origin).with_context(|| failed_to("fix"))?
            }
            (Some(source), None) => {
                let findings = engine::lint(&job, source.clone()).with_context(|| failed_to("lint"))?;
                Verdict { is_linted: true, findings, source: Some(source), ..Verdict::default() }
            }
        };
        if target.origin == Origin::UserLayer {
            // `--fix` leaves this file alone, so none is offered.
            verdict.findings.iter_mut().for_each(|finding| finding.fix = None);
        }
        if let Some(review) = self.review {
            review.compare(session, target, &job, &mut verdict);
        }
        Ok(verdict)
    }
}
