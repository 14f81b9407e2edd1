//! `--staged` and `--since`: which files to look at, and how each stands to the base revision.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use rustc_hash::FxHashSet;

use super::session::Session;
use super::staged::Staged;
use super::target::{Origin, Target};
use super::targets::Targets;
use super::verdict::Verdict;
use super::{Console, concerned};
use crate::config::Config;
use crate::engine::{self, Side};
use crate::json::{Document, LimitError};
use crate::rules::Job;
use crate::secrets;
use crate::source::git::{Repository, Snapshot};
use crate::stack::profile::Profile;
use crate::text::Source;
use crate::tree::{ReadError, Tree};

pub struct Review {
    /// Boxed, because the session knows a tree by its address.
    base: Box<Snapshot>,
    staged: Option<Staged>,
    /// The base's version of `--config`, where the repository holds that file.
    chosen_config: Option<Arc<Config>>,
    /// The pairs of configs that have been compared, by address; many projects may share one.
    compared: Mutex<FxHashSet<[usize; 2]>>,
    faulty_config: Arc<Config>,
}

impl Review {
    fn new(session: &Session, base: Snapshot, staged: Option<Staged>) -> Self {
        let tree: &dyn Tree = &base;
        let chosen = session.configs.chosen().filter(|chosen| chosen.root == *tree.root());
        let chosen_config = chosen.and_then(|chosen| Config::read(tree, tree.read(&chosen.path).ok()?).ok());
        let (compared, faulty_config) = Default::default();
        Self { base: base.into(), staged, chosen_config: chosen_config.map(Arc::new), compared, faulty_config }
    }

    pub fn staged(session: &Session, paths: &[PathBuf]) -> Result<(Targets, Self)> {
        let repository = Repository::current(&session.workspace.cwd)?;
        let review = Self::new(session, Snapshot::head(&repository), None);
        let staged = Staged::new(Snapshot::index(&repository)?, &review.base);
        let paths: Vec<_> = paths.iter().map(|path| review.respelt(session, path)).collect();
        Ok((staged.targets(session, &*review.base, &paths), Self { staged: Some(staged), ..review }))
    }

    pub fn since(
        session: &Session,
        revision: &str,
        paths: &[PathBuf],
        stdin_name: Option<&Path>,
    ) -> Result<(Targets, Self)> {
        let repository = Repository::current(&session.workspace.cwd)?;
        let review = Self::new(session, Snapshot::merge_base(&repository, revision)?, None);
        let paths: Vec<_> = paths.iter().map(|path| review.respelt(session, path)).collect();
        let stdin_name = stdin_name.map(|name| review.respelt(session, name));
        let mut targets = Targets::on_disk(session, &paths, stdin_name.as_deref());
        // A repository that a search came upon has a history of its own.
        let was_named = |root: &Path| targets.dirs.iter().any(|dir| dir.starts_with(root));
        let is_foreign = |target: &mut Target| {
            target.was_found() && !review.covers(session, target) && !was_named(target.locate(session).0.root())
        };
        let roots: BTreeSet<_> = targets
            .list
            .extract_if(.., is_foreign)
            .map(|target| session.shown(target.locate(session).0.root()))
            .collect();
        targets
            .notices
            .extend(roots.iter().map(|root| format!("skipped {root}/: it is a repository with a history of its own")));
        if !targets.dirs.is_empty() {
            let missed = review.missed_by_search(session, &repository, &targets)?;
            targets.list.extend(missed);
        }
        Ok((targets, review))
    }

    /// Among others, the projects that were deleted or excluded since the base. The index leads to them without reading every tree.
    fn missed_by_search(
        &self,
        session: &Session,
        repository: &Arc<Repository>,
        targets: &Targets,
    ) -> Result<Vec<Target>> {
        let (index, root) = (Snapshot::index(repository)?, self.base.root());
        let disk = session.workspace.tree_of(root, true);
        let files = concerned::files(session, [&*self.base, &*disk], &index, &index.changes_since(&self.base), true);
        let expected = files.iter().map(|file| Target::within(disk.clone(), file, Origin::Expected));
        Ok(expected.filter(|target| targets.dirs.iter().any(|dir| target.absolute.starts_with(dir))).collect())
    }

    /// A path that enters the repository through a link, as `$PWD` may, starts at its root instead.
    fn respelt(&self, session: &Session, path: &Path) -> PathBuf {
        let root = self.base.root();
        let from_root = |absolute: PathBuf| {
            let real = root.canonicalize().ok()?;
            let top = absolute.ancestors().filter(|top| top.canonicalize().is_ok_and(|top| top == real)).last()?;
            Some(root.join(absolute.strip_prefix(top).ok()?))
        };
        let elsewhere = session.workspace.absolute(path).ok().filter(|absolute| !absolute.starts_with(root));
        elsewhere.and_then(from_root).unwrap_or_else(|| path.into())
    }

    fn covers(&self, session: &Session, target: &Target) -> bool {
        target.locate(session).0.root() == self.base.root() && target.origin != Origin::UserLayer
    }

    /// A file beyond our limits does not stop a commit that leaves it alone, or that excludes it.
    pub fn excuses(&self, session: &Session, target: &Target, error: &anyhow::Error) -> bool {
        let is_about_the_file = error.is::<ReadError>() || error.is::<LimitError>();
        let is_untouched = self.staged.as_ref().is_some_and(|staged| !staged.changes_file(target.locate(session).1));
        self.covers(session, target) && (is_excluded(session, target) || (is_about_the_file && is_untouched))
    }

    /// Leaves the findings that are to be reported, and adds what the change itself gives reason for.
    pub fn compare(&self, session: &Session, target: &Target, head: &Side, verdict: &mut Verdict) {
        if !self.covers(session, target) {
            return;
        }
        let (_, path) = target.locate(session);
        let is_staged = |path: &Path| self.staged.as_ref().is_some_and(|staged| staged.changes_file(path));
        let is_changed = verdict.source.is_some() && is_staged(path);
        if is_changed && !Staged::is_judged_as_stored(session, verdict) {
            return;
        }
        let config = self.base_config(session, path);
        let (job, base_job) = (head.job, Job { tree: &*self.base, config: &config, ..head.job });
        let before = base_job.tree.read(path).ok();
        // The change that excludes a file still answers for the guards that it loosens there.
        let is_excluded = is_excluded(session, target);
        if is_excluded {
            let source = verdict.source.take().filter(|_| before.is_some());
            *verdict = Verdict { source, ..Verdict::default() };
        }
        if !is_excluded || before.is_some() {
            let document = before.and_then(|source| engine::parse(&base_job, source).ok());
            let base = Side::new(base_job, path, document.as_ref());
            let findings = std::mem::take(&mut verdict.findings);
            verdict.findings = engine::compare(&base, head, findings, |path| is_changed || is_staged(path));
            let may_leak = |old: &&Arc<Source>| !verdict.findings.is_empty() && !secrets::in_file(old).is_empty();
            verdict.quoted.extend(document.iter().map(Document::source).filter(may_leak).cloned());
        }
        if self.staged.is_some() {
            verdict.is_linted &= is_changed || !verdict.findings.is_empty();
            Staged::note_unstaged_edits(session, verdict);
        }

        let pair = [&*config, job.config].map(|config| std::ptr::from_ref(config).addr());
        if self.compared.lock().expect("no holder panics").insert(pair) {
            verdict.findings.extend(engine::compare_configs(&config, job.config, job.options.today));
            verdict
                .quoted
                .extend(config.profiles.iter().chain(&job.config.profiles).filter_map(Profile::source).cloned());
        }
    }

    /// One that cannot be read counts as none, so that a commit can mend it.
    fn base_config(&self, session: &Session, file: &Path) -> Arc<Config> {
        let config = self.chosen_config.clone().or_else(|| session.config(&*self.base, file).ok().cloned());
        config.unwrap_or_else(|| self.faulty_config.clone())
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

/// Such a file is among the targets only because the base did not exclude it.
pub fn is_excluded(session: &Session, target: &Target) -> bool {
    let (tree, path) = target.locate(session);
    target.origin == Origin::Expected && session.configs.exclude(tree, path)
}
