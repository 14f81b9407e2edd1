//! `--staged` and `--since`: which files a change affects, and how each compares with the base revision.

mod affected;
mod staged;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use rustc_hash::FxHashSet;

use super::runner::FileResult;
use super::target::{Target, TargetOrigin};
use super::targets::Targets;
use super::{Input, Workspace};
use crate::config::Config;
use crate::engine::{self, Analysis};
use crate::id::Id;
use crate::json::{Document, LimitError};
use crate::rules::Job;
use crate::source::git::{Repository, Snapshot};
use crate::stack::profile::Profile;
use crate::tree::{ReadError, Tree};
use staged::Staged;

pub struct Review {
    base: Snapshot,
    staged: Option<Staged>,
    /// The base's version of the `--config` file, if the repository holds that file.
    chosen_config: Option<Arc<Config>>,
    /// The pairs of config files that have been compared. Many projects may share one config.
    compared: Mutex<FxHashSet<[Option<Id>; 2]>>,
}

impl Review {
    fn new(workspace: &Workspace, base: Snapshot) -> Self {
        let tree: &dyn Tree = &base;
        let chosen = workspace.configs.chosen().filter(|chosen| chosen.root == *tree.root());
        let chosen_config = chosen.and_then(|chosen| Config::read(tree, tree.read(&chosen.path).ok()?).ok());
        Self { base, staged: None, chosen_config: chosen_config.map(Arc::new), compared: Mutex::default() }
    }

    pub fn staged(workspace: &Workspace, paths: &[PathBuf]) -> Result<(Targets, Self)> {
        log::debug!("base: HEAD, because --staged compares the index with it");
        let repository = Repository::current(&workspace.repositories.cwd)?;
        let review = Self::new(workspace, Snapshot::head(&repository));
        let staged = Staged::new(Snapshot::index(&repository)?, &review.base);
        let paths: Vec<_> = paths.iter().map(|path| review.path_from_root(workspace, path)).collect();
        Ok((staged.targets(workspace, &review.base, &paths), Self { staged: Some(staged), ..review }))
    }

    pub fn since(
        workspace: &Workspace,
        revision: &str,
        paths: &[PathBuf],
        input: Option<&Input>,
    ) -> Result<(Targets, Self)> {
        let repository = Repository::current(&workspace.repositories.cwd)?;
        let review = Self::new(workspace, Snapshot::merge_base(&repository, revision)?);
        let paths: Vec<_> = paths.iter().map(|path| review.path_from_root(workspace, path)).collect();
        let input = input.map(|input| Input { path: review.path_from_root(workspace, &input.path), ..input.clone() });
        let mut targets = Targets::on_disk(workspace, &paths, input.as_ref());
        review.skip_nested_repositories(workspace, &mut targets);
        if !targets.searched.is_empty() {
            review.add_missed_by_search(workspace, &Snapshot::index(&repository)?, &mut targets);
        }
        Ok((targets, review))
    }

    /// A repository that a search came upon has a history of its own, so the base says nothing about it.
    fn skip_nested_repositories(&self, workspace: &Workspace, targets: &mut Targets) {
        let was_named = |root: &Path| targets.searched.iter().any(|dir| dir.starts_with(root));
        let is_nested =
            |target: &mut Target| target.was_found() && !self.covers(target) && !was_named(target.tree.root());
        let nested = targets.list.extract_if(.., is_nested);
        let roots: BTreeSet<_> = nested.map(|target| workspace.display_path(target.tree.root())).collect();
        for root in roots {
            targets.notices.push(format!("skipped {root}/: it is a repository with a history of its own"));
        }
    }

    /// A search does not find a project that was deleted or excluded since the base.
    /// The index leads to those without a walk through the whole base.
    fn add_missed_by_search(&self, workspace: &Workspace, index: &Snapshot, targets: &mut Targets) {
        let disk = workspace.repositories.tree_of_dir(self.base.root());
        for (file, dir) in affected::all_files(workspace, [&self.base, &*disk], index, &index.changes_since(&self.base))
        {
            let target = Target::in_tree(disk.clone(), &file, TargetOrigin::Expected).with_dir(dir);
            if targets.searched.iter().any(|dir| target.absolute_path().starts_with(dir)) {
                targets.list.push(target);
            }
        }
    }

    /// A path may enter the repository through a link, as `$PWD` can. The result starts at the real root instead.
    fn path_from_root(&self, workspace: &Workspace, path: &Path) -> PathBuf {
        let root = self.base.root();
        let through_link = || {
            let absolute = workspace.repositories.absolute(path).ok().filter(|path| !path.starts_with(root))?;
            let real_root = root.canonicalize().ok()?;
            let top = absolute.ancestors().filter(|top| top.canonicalize().is_ok_and(|top| top == real_root)).last()?;
            Some(root.join(absolute.strip_prefix(top).ok()?))
        };
        through_link().unwrap_or_else(|| path.into())
    }

    fn covers(&self, target: &Target) -> bool {
        target.tree.root() == self.base.root() && target.origin != TargetOrigin::UserLayer
    }

    /// An excluded file is among the targets only because the base did not exclude it.
    pub fn is_excluded(&self, workspace: &Workspace, target: &Target) -> bool {
        target.origin == TargetOrigin::Expected && workspace.configs.excludes(&*target.tree, &target.path)
    }

    /// A file beyond our limits does not stop a commit that leaves it alone, or that excludes it.
    pub fn excuses(&self, workspace: &Workspace, target: &Target, error: &anyhow::Error) -> bool {
        let is_about_the_file = error.is::<ReadError>() || error.is::<LimitError>();
        let is_untouched = self.staged.as_ref().is_some_and(|staged| !staged.changes_file(&target.path));
        self.covers(target) && (self.is_excluded(workspace, target) || (is_about_the_file && is_untouched))
    }

    /// Keeps the findings that are to be reported, and adds those about the change itself.
    pub fn compare(&self, workspace: &Workspace, target: &Target, head: &Analysis, result: &mut FileResult) {
        if !self.covers(target) {
            return;
        }
        let is_staged = |path: &Path| self.staged.as_ref().is_some_and(|staged| staged.changes_file(path));
        let is_changed = result.source.is_some() && is_staged(&target.path);
        if is_changed && let Some(notice) = staged::filter_notice(workspace, result) {
            *result = FileResult { notice: Some(notice), ..FileResult::default() };
            return;
        }
        let config = self.base_config(workspace, &target.path);
        let base_job = Job { tree: &self.base, config: &config, ..head.job };
        let before = base_job.tree.read(&target.path).ok();
        // The change that excludes a file is still reviewed for the guards that it loosens there.
        let is_excluded = self.is_excluded(workspace, target);
        if is_excluded {
            *result = FileResult { source: before.as_ref().and(result.source.take()), ..FileResult::default() };
        }
        if !is_excluded || before.is_some() {
            let document = before.and_then(|source| engine::parse(&base_job, source).ok());
            let base = Analysis::new(base_job, &target.path, document.as_ref());
            let findings = std::mem::take(&mut result.findings);
            result.findings = engine::compare(&base, head, findings, |path| is_changed || is_staged(path));
            if !result.findings.is_empty() {
                result.quoted.extend(document.iter().map(Document::source).cloned());
            }
        }
        if self.staged.is_some() {
            result.is_checked &= is_changed || !result.findings.is_empty();
            result.notice = staged::unstaged_edit_notice(workspace, result).or(result.notice.take());
        }
        self.compare_configs(&config, &head.job, result);
    }

    fn compare_configs(&self, base: &Config, head: &Job, result: &mut FileResult) {
        let pair = [base, head.config].map(|config| config.source.as_ref().map(|source| source.id));
        if self.compared.lock().expect("no holder panics").insert(pair) {
            result.findings.extend(engine::compare_configs(base, head.config, head.options.today));
            result
                .quoted
                .extend(base.profiles.iter().chain(&head.config.profiles).filter_map(Profile::source).cloned());
        }
    }

    /// A config that cannot be read counts as none, so that a commit can fix it.
    fn base_config(&self, workspace: &Workspace, file: &Path) -> Arc<Config> {
        self.chosen_config.clone().or_else(|| workspace.configs.for_file(&self.base, file).ok()).unwrap_or_default()
    }

    /// Fails if git could not be read, so that an error is never taken for "nothing changed".
    /// A commit may go on without `HEAD`, since it is then checked more strictly; the result is a notice of that.
    pub fn verify(&self) -> Result<Option<String>> {
        let Some(staged) = &self.staged else {
            return self.base.verify().map(|()| None).context("cannot read the base revision");
        };
        staged.index.verify().context("cannot read what is staged")?;
        let notice = |error| format!("cannot read all of HEAD, so guards were not compared with it: {error:#}");
        Ok(self.base.verify().err().map(notice))
    }
}
