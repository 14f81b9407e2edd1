//! Lints or fixes each target of a run.

use std::sync::Arc;

use anyhow::{Context, Result};
use rustc_hash::FxHashSet;

use super::fixing::Fixer;
use super::review::{self, Review};
use super::session::Session;
use super::target::{Origin, Target};
use super::verdict::{Verdict, Verdicts};
use crate::engine::{self, Side};
use crate::finding::Finding;
use crate::parallel::{self, Sum};
use crate::pi::settings::Scope;
use crate::report::Cutoff;
use crate::rules::Job;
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
    pub fn all(&self, mut targets: &mut [Target], is_capped: bool) -> Verdicts {
        let mut all = Verdicts::default();
        let mut size = if is_capped { 64 } else { targets.len() };
        while !targets.is_empty() {
            let cutoff = Cutoff::among(&all.report.findings);
            if cutoff.is_some() {
                // In the order of the report, the next batch has all that could still be shown.
                targets.sort_unstable_by(|a, b| a.absolute.as_os_str().cmp(b.absolute.as_os_str()));
            }
            let (batch, later) = targets.split_at_mut(size.min(targets.len()));
            all.absorb(parallel::fold(batch, |some: &mut Verdicts, target| {
                let verdict = self.one(target, None);
                for (sharer, verdict) in self.sharers(target, &verdict) {
                    some.add(sharer, verdict, cutoff.as_ref());
                }
                some.add(target, verdict, cutoff.as_ref());
            }));
            (targets, size) = (later, size * 3);
        }
        all.report.findings.append(&mut all.elsewhere);
        all
    }

    /// What the file, as `first` leaves it, comes to for the projects that share it. Nothing is said twice.
    fn sharers<'t>(&self, target: &'t Target, first: &Verdict) -> Vec<(&'t Target, Verdict)> {
        if target.sharers.is_empty() {
            return Vec::new();
        }
        let identity = |target: &Target, finding: &Finding| {
            let (tree, _) = target.locate(self.session);
            let file = tree.root().join(tree.resolve(&finding.location.source.path).0);
            (file, finding.location.span, finding.rule, finding.severity, finding.message.clone())
        };
        let mut said: FxHashSet<_> = first.findings.iter().map(|finding| identity(target, finding)).collect();
        let runner = |sharer| {
            let mut verdict = self.one(sharer, Some(first));
            verdict.findings.retain(|finding| said.insert(identity(sharer, finding)));
            verdict.is_linted &= !first.is_linted || !verdict.findings.is_empty();
            (sharer, verdict)
        };
        target.sharers.iter().map(runner).collect()
    }

    /// `first` is the verdict on the same file under another path.
    fn one(&self, target: &Target, first: Option<&Verdict>) -> Verdict {
        self.try_one(target, first).unwrap_or_else(|error| {
            let is_excused = self.review.is_some_and(|review| review.excuses(self.session, target, &error));
            Verdict { error: Some(error).filter(|_| !is_excused), ..Verdict::default() }
        })
    }

    fn try_one(&self, target: &Target, first: Option<&Verdict>) -> Result<Verdict> {
        let session = self.session;
        let failed_to = |action| format!("cannot {action} {}", session.shown(&target.absolute));
        let job = self.job(target)?;
        let source = match first.and_then(|first| first.source.as_ref()) {
            Some(shared) => Some(target.holding(session, shared.bytes())),
            None => target.read(session).with_context(|| failed_to("read"))?,
        };
        let harmed = match (&self.fixer, &source) {
            (Some(fixer), Some(source)) if !target.sharers.is_empty() => {
                self.harmed_by(&job, source, fixer, &target.sharers).with_context(|| failed_to("fix"))?
            }
            _ => None,
        };
        let is_fixable = target.origin != Origin::UserLayer && first.is_none() && harmed.is_none();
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
        let document = unread.map(|it| engine::parse(&job, it)).transpose().with_context(|| failed_to("lint"))?;
        let side = Side::new(job, target.locate(session).1, document.as_ref());
        if fixer.is_none() {
            verdict.findings = side.findings().with_context(|| failed_to("lint"))?;
        }
        if !is_fixable {
            verdict.notice = self.why_not_fixed(target, &verdict, harmed, first);
            // `--fix` leaves this file alone, so none is offered.
            verdict.findings.iter_mut().for_each(|finding| finding.fix = None);
        }
        if let Some(review) = self.review {
            review.compare(session, target, &side, &mut verdict);
        }
        Ok(verdict)
    }

    /// For a shared file that a fix was asked for; it is said once.
    fn why_not_fixed(
        &self,
        target: &Target,
        verdict: &Verdict,
        harmed: Option<&Target>,
        first: Option<&Verdict>,
    ) -> Option<String> {
        let allowed = self.fixer.as_ref()?.allowed;
        let has_fix = verdict.findings.iter().flat_map(|finding| &finding.fix).any(|fix| fix.safety <= allowed);
        let name = |target: &Target| self.session.shown(&target.absolute);
        let reason = match (harmed, first) {
            (Some(other), _) => format!("{} is the same file, and the fix would be wrong there", name(other)),
            (_, Some(first)) if has_fix && first.notice.is_none() => {
                "its file is shared; name it alone to fix it for this project".into()
            }
            _ => return None,
        };
        Some(format!("{} is not fixed: {reason}", name(target)))
    }

    fn job<'t>(&'t self, target: &'t Target) -> Result<Job<'t>> {
        let (tree, path) = target.locate(self.session);
        Ok(target.job(self.session, self.session.config(tree, path)?, self.scope))
    }

    /// One of the `sharers`, for which the fix would bring a finding that the first project is spared.
    fn harmed_by<'t>(
        &self,
        job: &Job,
        source: &Arc<Source>,
        fixer: &Fixer,
        sharers: &'t [Target],
    ) -> Result<Option<&'t Target>> {
        let fixed = engine::fix(job, source.clone(), fixer.allowed)?;
        let Some(change) = fixed.changes.iter().find(|change| change.after.path == source.path) else {
            return Ok(None);
        };
        for sharer in sharers {
            let job = self.job(sharer)?;
            let lint = |text: &Source| engine::lint(&job, sharer.holding(self.session, text.bytes()));
            let before = lint(source)?;
            let known: FxHashSet<_> =
                before.iter().chain(&fixed.remaining).map(|it| (it.rule, &it.location.pointer)).collect();
            if lint(&change.after)?.iter().any(|it| !known.contains(&(it.rule, &it.location.pointer))) {
                return Ok(Some(sharer));
            }
        }
        Ok(None)
    }
}
