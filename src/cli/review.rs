//! `--staged` and `--since`: which files to look at, and how each stands to the base revision.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use rustc_hash::FxHashSet;

use super::Console;
use super::check::Verdict;
use super::session::Session;
use super::staged::Staged;
use super::targets::{Origin, Target, Targets};
use crate::config::Config;
use crate::engine::{self, Side};
use crate::json::TooDeep;
use crate::rules::Job;
use crate::source::git::{Repository, Snapshot};
use crate::source::search::{is_installed, may_lead_to_settings, settings_behind};
use crate::tree::{PathKind, ReadError, Tree};

pub struct Review {
    base: Snapshot,
    staged: Option<Staged>,
}

impl Review {
    pub fn staged(session: &Session, paths: &[PathBuf]) -> Result<(Targets, Self)> {
        let repository = Repository::current(&session.workspace.cwd).context("--staged reads git's index")?;
        let base = Snapshot::head(&repository);
        let staged = Staged::new(Snapshot::index(&repository)?, &base);
        Ok((staged.targets(session, paths), Self { base, staged: Some(staged) }))
    }

    pub fn since(session: &Session, revision: &str, on_disk: impl FnOnce() -> Targets) -> Result<(Targets, Self)> {
        let repository = Repository::current(&session.workspace.cwd).context("--since reads git's history")?;
        let review = Self { base: Snapshot::merge_base(&repository, revision)?, staged: None };
        let mut targets = on_disk();
        // A repository inside this one has a history of its own.
        targets
            .list
            .retain(|target| review.covers(target) || !matches!(target.origin, Origin::Seen | Origin::Expected));
        if !targets.folders.is_empty() {
            let deleted = review.deleted(session, &repository, &targets)?;
            targets.list.extend(deleted);
        }
        Ok((targets, review))
    }

    /// The base's settings files that the search did not find. The index leads to them without reading every tree.
    fn deleted(&self, session: &Session, repository: &Arc<Repository>, targets: &Targets) -> Result<Vec<Target>> {
        let (index, base): (_, &dyn Tree) = (Snapshot::index(repository)?, &self.base);
        let paths = index.staged_paths(|path, _| may_lead_to_settings(path));
        let paths = paths.into_iter().chain(index.changes_since(&self.base).into_keys());
        let found: FxHashSet<_> = targets.list.iter().map(|target| target.path.as_os_str()).collect();
        let is_searched = |path: &Path| {
            let is_below = |folder| base.root().join(path).starts_with(folder);
            targets.folders.iter().any(is_below) && !path.ancestors().any(is_installed)
        };
        let gone = paths
            .flat_map(|path| settings_behind(base.root(), &path))
            .filter(|path| !found.contains(path.as_os_str()) && is_searched(path) && base.kind(path) == PathKind::File);
        let disk = session.workspace.locate(base.root(), true).0;
        Ok(gone.map(|path| Target::expected(disk.clone(), path)).collect())
    }

    fn covers(&self, target: &Target) -> bool {
        target.tree.root() == self.base.root() && target.origin != Origin::UserLayer
    }

    /// A file beyond our limits does not stop the commits that leave it alone.
    pub fn excuses(&self, target: &Target, error: &anyhow::Error) -> bool {
        let is_about_the_file = error.is::<ReadError>() || error.is::<TooDeep>();
        is_about_the_file && self.staged.as_ref().is_some_and(|staged| !staged.changes_file(&target.path))
    }

    /// Leaves the findings that are to be reported, and adds what the change itself gives reason for.
    pub(super) fn compare(&self, session: &Session, target: &Target, job: &Job, verdict: &mut Verdict) {
        if !self.covers(target) {
            return;
        }
        let is_staged = |path: &Path| self.staged.as_ref().is_some_and(|staged| staged.changes_file(path));
        let is_changed = verdict.source.is_some() && is_staged(&target.path);
        if is_changed && !Staged::is_judged_as_stored(session, verdict) {
            return;
        }
        // A commit must be able to mend a faulty config.
        let config = session.config(&self.base, &target.path).unwrap_or_else(|_| Arc::new(Config::default()));
        let base_job = Job { tree: &self.base, config: &config, ..*job };
        let base = Side::new(base_job, &target.path, base_job.tree.read(&target.path).ok());
        let head = Side::new(*job, &target.path, verdict.source.clone());
        let findings = std::mem::take(&mut verdict.findings);
        verdict.findings = engine::compare(&base, &head, findings, |path| is_changed || is_staged(path));

        if self.staged.is_some() {
            verdict.is_linted &= is_changed || !verdict.findings.is_empty();
            Staged::note_unstaged_edits(session, verdict);
        }
    }

    /// An error is never "nothing staged". Without `HEAD` a commit is judged all the more strictly, so it may go on.
    pub fn finish(&self, console: &Console) -> Result<()> {
        let Some(staged) = &self.staged else { return self.base.verify().context("cannot read the base revision") };
        if let Err(error) = self.base.verify() {
            console.say(format!("pilot-lint: cannot read all of HEAD, so guards were not compared with it: {error:#}"));
        }
        staged.index.verify().context("cannot read what is staged")
    }
}
