//! Lints or fixes each target of a run.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use rustc_hash::FxHashSet;

use super::fixing::Fixer;
use super::review::{self, Review};
use super::session::Session;
use super::target::{Origin, Sharing, Target};
use super::verdict::{Verdict, Verdicts};
use crate::engine::{self, Side};
use crate::finding::Finding;
use crate::parallel::{self, Sum};
use crate::report::Cutoff;
use crate::rules::Job;
use crate::settings::Scope;
use crate::text::Source;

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
        let failed_to = |action| format!("cannot {action} {}", session.shown(&target.absolute));
        let (tree, path) = target.locate(session);
        let config = session.config(tree, path)?;
        let (scope, role) = target.scope_and_role(session, self.scope);
        let job = Job { tree, config, options: &session.options, scope, role };

        let source = target.read(session).with_context(|| failed_to("read"))?;
        let harmed = match (&self.fixer, &source, &target.sharing) {
            (Some(fixer), Some(source), Sharing::First(others)) if !others.is_empty() => {
                self.harmed_by(&job, source, fixer, others).with_context(|| failed_to("fix"))?
            }
            _ => None,
        };
        let is_fixable =
            target.origin != Origin::UserLayer && matches!(target.sharing, Sharing::First(_)) && harmed.is_none();
        let is_excluded = || self.review.is_some() && review::is_excluded(session, target);
        let fixer = self.fixer.as_ref().filter(|_| is_fixable && source.is_some() && !is_excluded());
        let mut verdict = match (source, fixer) {
            (Some(source), Some(fixer)) => {
                fixer.fix(session, &job, source, target.origin).with_context(|| failed_to("fix"))?
            }
            (source, _) => Verdict { is_linted: source.is_some(), source, ..Verdict::default() },
        };
        // The fix loop has linted what it leaves, so only a review needs that read again.
        let unread = verdict.source.clone().filter(|_| fixer.is_none() || self.review.is_some());
        let document = unread.map(engine::parse).transpose().with_context(|| failed_to("lint"))?;
        let side = Side::new(job, path, document.as_ref());
        if fixer.is_none() {
            verdict.findings = side.findings().with_context(|| failed_to("lint"))?;
        }
        if let Some(other) = harmed {
            let [ours, theirs] = [path, other].map(|path| session.shown(&job.tree.root().join(path)));
            verdict.notice =
                Some(format!("{ours} is not fixed: {theirs} is the same file, and the fix would be wrong there"));
        }
        if let (Sharing::After(first), Some(source)) = (&target.sharing, &verdict.source) {
            // Only what comes of this project's own folder and config is news.
            let said = self.lint_as(&job, source, first)?;
            let said: FxHashSet<_> = said.iter().map(|it| (it.rule, it.place.span, &it.message)).collect();
            verdict.findings.retain(|it| !said.contains(&(it.rule, it.place.span, &it.message)));
            verdict.is_linted = !verdict.findings.is_empty();
        }
        if !is_fixable {
            // `--fix` leaves this file alone, so none is offered.
            verdict.findings.iter_mut().for_each(|finding| finding.fix = None);
        }
        if let Some(review) = self.review {
            review.compare(session, target, &side, &mut verdict);
        }
        Ok(verdict)
    }

    /// The same text, for the project at another path of the same tree.
    fn lint_as(&self, job: &Job, source: &Source, path: &Path) -> Result<Vec<Finding>> {
        let job = Job { config: self.session.config(job.tree, path)?, ..*job };
        Ok(engine::lint(&job, Source::new(&source.root, path, source.bytes()))?)
    }

    /// One of the `others` that share the file, for which the fix would bring a finding that the first is spared.
    fn harmed_by<'a>(
        &self,
        job: &Job,
        source: &Arc<Source>,
        fixer: &Fixer,
        others: &'a [PathBuf],
    ) -> Result<Option<&'a PathBuf>> {
        let fixed = engine::fix(job, source.clone(), fixer.allowed)?;
        let Some(change) = fixed.changes.iter().find(|change| change.after.path == source.path) else {
            return Ok(None);
        };
        for other in others {
            let before = self.lint_as(job, source, other)?;
            let known: FxHashSet<_> =
                before.iter().chain(&fixed.remaining).map(|it| (it.rule, &it.place.pointer)).collect();
            if self.lint_as(job, &change.after, other)?.iter().any(|it| !known.contains(&(it.rule, &it.place.pointer)))
            {
                return Ok(Some(other));
            }
        }
        Ok(None)
    }
}
