//! `--staged` and `--since`: which files a change affects, and how each compares with the base revision.

mod affected;
mod approval;
mod base_config;
mod history;
mod moves;
mod since;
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
use crate::config::{self, Config};
use crate::engine::{self, Analysis};
use crate::id::Id;
use crate::json::{Document, LimitError};
use crate::kind::CONFIG_FILE;
use crate::rules::Job;
use crate::source::git::{Repository, Snapshot};
use crate::source::read_file;
use crate::stack::profile::Profile;
use crate::text::Source;
use crate::tree::{self, ReadError, Tree};
pub use approval::approve;
pub use history::{History, LogEntry};
use moves::Moves;
use staged::Staged;

pub struct Review {
    base: Snapshot,
    staged: Option<Staged>,
    moves: Moves,
    /// The base's version of the `--config` file, if the repository holds that file.
    chosen_config: Option<Arc<Config>>,
    /// The pairs of config files that have been compared. Many projects may share one config.
    compared: Mutex<FxHashSet<[Option<Id>; 2]>>,
    /// Why some files that the commit leaves alone could not be checked.
    excused: Mutex<BTreeSet<String>>,
}

impl Review {
    fn new(workspace: &Workspace, base: Snapshot) -> Self {
        let tree: &dyn Tree = &base;
        let chosen = workspace.configs.chosen().filter(|chosen| chosen.root == *tree.root());
        let chosen_config = chosen.and_then(|chosen| Config::read(tree, tree.read(&chosen.path).ok()?).ok());
        Self {
            base,
            staged: None,
            moves: Moves::default(),
            chosen_config: chosen_config.map(Arc::new),
            compared: Mutex::default(),
            excused: Mutex::default(),
        }
    }

    pub fn staged(workspace: &Workspace, paths: &[PathBuf]) -> Result<(Targets, Self)> {
        log::debug!("base: HEAD, because --staged compares the index with it");
        let repository = Repository::current(&workspace.repositories.cwd)?;
        let review = Self::new(workspace, Snapshot::head(&repository));
        let staged = Staged::new(Snapshot::index(&repository)?, &review.base);
        let paths: Vec<_> = paths.iter().map(|path| review.path_from_root(workspace, path)).collect();
        let affected = staged.affected_files(workspace, &review.base);
        let moves = Moves::new(workspace, [&review.base, &*staged.index], affected.keys().map(PathBuf::as_path));
        Ok((staged.targets(workspace, &affected, &paths), Self { staged: Some(staged), moves, ..review }))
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
        let index = Arc::new(Snapshot::index(&repository)?);
        let (targets, moves) = since::targets(workspace, &review.base, &index, &paths, input.as_ref());
        Ok((targets, Self { moves, ..review }))
    }

    /// The git index, if that is what is checked.
    pub fn index(&self) -> Option<Arc<dyn Tree>> {
        Some(self.staged.as_ref()?.index.clone())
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

    /// A file is not fixed if it is excluded, or if its text comes from the index or from one of git's filters.
    pub fn allows_fix(&self, workspace: &Workspace, target: &Target, source: &Source) -> bool {
        let is_as_saved = || read_file(&target.absolute_path()).is_ok_and(|saved| saved == source.bytes());
        !self.is_excluded(workspace, target)
            && (self.staged.is_some() || target.origin == TargetOrigin::Input || is_as_saved())
    }

    /// A file that cannot be checked does not stop a change that excludes it. Nor does it stop a commit that leaves it
    /// alone, unless that commit is the one that breaks its config.
    pub fn excuses(&self, workspace: &Workspace, target: &Target, error: &anyhow::Error) -> bool {
        if !self.covers(target) {
            return false;
        }
        if self.is_excluded(workspace, target) {
            return true;
        }
        let Some(staged) = self.staged.as_ref().filter(|staged| !staged.changes_file(&target.path)) else {
            return false;
        };
        if error.is::<ReadError>() || error.is::<LimitError>() {
            return true;
        }
        let mut configs = config::nearest_dir(&target.path).ancestors().map(|dir| dir.join(CONFIG_FILE));
        let was_broken = workspace.configs.for_file(&self.base, &target.path).is_err();
        let is_excused = was_broken
            && !configs.any(|config| staged.changes_file(&config))
            && !staged.changes_anything_in(tree::dir_of(&target.path));
        if is_excused {
            let notice = format!("skipped the settings that this commit leaves alone: {error:#}");
            self.excused.lock().expect("no holder panics").insert(notice);
        }
        is_excused
    }

    /// Keeps the findings that are to be reported, and adds those about the change itself.
    pub fn compare(&self, workspace: &Workspace, target: &Target, head: &Analysis, result: &mut FileResult) {
        if !self.covers(target) {
            return;
        }
        let old_path = self.moves.old_path(&target.path);
        let before = old_path.and_then(|path| (&self.base as &dyn Tree).read(path).ok());
        let old_path = old_path.unwrap_or(&target.path);
        let is_staged = |path: &Path| self.is_staged(target, old_path, path);
        let is_changed = result.source.is_some() && is_staged(&target.path);
        let (existed, exists) = (before.is_some(), result.source.is_some());
        let config = self.base_config(workspace, old_path);
        let base_job = Job { tree: &self.base, config: &config, ..head.job };
        // The change that excludes a file is still reviewed for the guards that it loosens there.
        let is_excluded = self.is_excluded(workspace, target);
        if is_excluded {
            *result = FileResult { source: before.as_ref().and(result.source.take()), ..FileResult::default() };
        }
        if !is_excluded || existed {
            let document = before.and_then(|source| engine::parse(&base_job, source).ok());
            let base = Analysis::new(base_job, old_path, document.as_ref());
            let findings = std::mem::take(&mut result.findings);
            result.findings = engine::compare(&base, head, findings, |path| is_changed || is_staged(path));
            if !result.findings.is_empty() {
                result.quoted.extend(document.iter().map(Document::source).cloned());
            }
        }
        if let Some(staged) = &self.staged {
            result.findings.retain(|finding| !staged.keeps_secret(finding));
            result.is_checked &= staged.changes_file(&target.path) || !result.findings.is_empty();
            result.notice = staged::unstaged_edit_notice(workspace, result).or(result.notice.take());
        }
        if let Some(old) = self.config_to_compare(workspace, target, [existed, exists], head.job.config) {
            let new = head.job.config;
            result.findings.extend(engine::compare_configs(&old, new, head.job.options.today));
            result.quoted.extend(old.profiles.iter().chain(&new.profiles).filter_map(Profile::source).cloned());
        }
    }

    /// Whether the commit changes a `file` that is checked with the target. To move both of them is no change.
    fn is_staged(&self, target: &Target, old_path: &Path, file: &Path) -> bool {
        if !self.staged.as_ref().is_some_and(|staged| staged.changes_file(file)) {
            return false;
        }
        let old_file = match file.strip_prefix(tree::dir_of(&target.path)) {
            _ if old_path == target.path => return true,
            _ if file == target.path => old_path.into(),
            Ok(inside) => tree::dir_of(old_path).join(inside),
            Err(_) => return true,
        };
        let bytes = |tree: &dyn Tree, path: &Path| tree.read(path).ok().map(|source| source.bytes().to_vec());
        bytes(&self.base, &old_file) != bytes(&*target.tree, file)
    }

    /// Fails if git could not be read, so that an error is never taken for "nothing changed".
    /// A commit may go on without `HEAD`, since it is then checked more strictly; a notice says so.
    pub fn verify(self) -> Result<Vec<String>> {
        let Some(staged) = &self.staged else {
            return self.base.verify().map(|()| Vec::new()).context("cannot read the base revision");
        };
        staged.index.verify().context("cannot read what is staged")?;
        let notice = |error| format!("cannot read all of HEAD, so guards were not compared with it: {error:#}");
        let excused = self.excused.into_inner().expect("no holder panics");
        Ok(self.base.verify().err().map(notice).into_iter().chain(excused).collect())
    }
}
