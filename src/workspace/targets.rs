//! Turns the paths that the user gave into the files to check.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use rustc_hash::FxHashMap;

use super::search::Search;
use super::target::{Target, TargetOrigin};
use super::{Input, Workspace, dirs};
use crate::kind::{CONFIG_FILE, FileKind, PROJECT_SETTINGS, SETTINGS_FILE};
use crate::pi::dirs::PiDir;
use crate::source::{Disk, real_path};
use crate::tree::{self, Entry, PathKind, ReadError, Tree};
use crate::{config, parallel};

/// What a path that the user gave stands for. Each path is inside the tree that was asked.
pub enum PathArg {
    File(PathBuf),
    /// The settings that the named file is checked with. They may be absent.
    Owner(PathBuf),
    Dir(PathBuf),
}

impl PathArg {
    pub fn new(workspace: &Workspace, tree: &dyn Tree, path: &Path, is_dir: impl FnOnce() -> bool) -> Self {
        match FileKind::from_path(path) {
            Some(FileKind::Config) => Self::Dir(tree::dir_of(path).into()),
            Some(kind) if kind.checked_with() != kind => {
                let dir = path.ancestors().skip(1).find(|dir| workspace.pi_dir(tree, dir).is_some());
                Self::Owner(dirs::settings_in(tree, dir.unwrap_or(tree::dir_of(path))))
            }
            Some(kind) if kind.is_searched() => Self::File(path.into()),
            _ if is_dir() => Self::Dir(path.into()),
            _ => Self::File(path.into()),
        }
    }
}

/// The files of a run, and the reasons why some are missing from it.
#[derive(Default)]
pub struct Targets {
    pub list: Vec<Target>,
    pub errors: Vec<anyhow::Error>,
    /// These say what was left out on purpose.
    pub notices: Vec<String>,
    /// The directories that were searched, by absolute path.
    pub searched: Vec<PathBuf>,
}

impl Targets {
    /// With no path and no input, it searches the repository.
    pub fn on_disk(workspace: &Workspace, paths: &[PathBuf], input: Option<&Input>) -> Self {
        let mut all = Self::default();
        let gather =
            |path: &PathBuf| Self::named(workspace, path).with_context(|| format!("cannot read {}", path.display()));
        for named in parallel::map(paths, gather) {
            match named {
                Ok(Self { list, errors, notices, searched }) => {
                    all.list.extend(list);
                    all.errors.extend(errors);
                    all.notices.extend(notices);
                    all.searched.extend(searched);
                }
                Err(error) => all.errors.push(error),
            }
        }
        match input.map(|input| input_target(workspace, input).context("cannot check the input")) {
            Some(Ok(target)) => all.list.push(target),
            Some(Err(error)) => all.errors.push(error),
            None if paths.is_empty() => {
                return Self::search(workspace, &workspace.repositories.current(), Path::new(""));
            }
            None => {}
        }
        all
    }

    fn one(target: Target) -> Self {
        Self { list: vec![target], ..Self::default() }
    }

    fn named(workspace: &Workspace, named: &Path) -> Result<Self> {
        let absolute = workspace.repositories.absolute(named).map_err(ReadError::from)?;
        let (tree, path) = workspace.repositories.locate(&absolute);
        Ok(match PathArg::new(workspace, &*tree, &path, || absolute.is_dir()) {
            PathArg::File(file) => Self::one(named_file(tree, &file)),
            _ if !absolute.exists() => bail!(ReadError::Missing),
            PathArg::Owner(file) => Self::one(Target::in_tree(tree, &file, TargetOrigin::Expected)),
            PathArg::Dir(dir) => Self::named_dir(workspace, &tree.root().join(dir))?,
        })
    }

    fn named_dir(workspace: &Workspace, absolute: &Path) -> Result<Self> {
        let disk = workspace.repositories.tree_of_dir(absolute);
        let dir = tree::path_in(disk.root(), absolute);
        if disk.resolve(dir) == (dir.into(), PathKind::Dir) {
            return Ok(Self::search(workspace, &disk, dir));
        }
        // The name of the link is what makes the files behind it pi's.
        if PiDir::from_path(absolute).is_some() && absolute.join(SETTINGS_FILE).exists() {
            let files = dirs::files_in(dir, &disk.names(dir));
            return Ok(Self {
                list: files.iter().map(|file| named_file(disk.clone(), file)).collect(),
                ..Self::default()
            });
        }
        let real = real_path(absolute)?;
        let disk = workspace.repositories.tree_of_dir(&real);
        Ok(Self::search(workspace, &disk, tree::path_in(disk.root(), &real)))
    }

    fn search(workspace: &Workspace, tree: &Arc<Disk>, dir: &Path) -> Self {
        let configs = &workspace.configs;
        // A config is checked even where it applies to no file yet.
        let mut errors = Vec::from_iter(configs.for_file(&**tree, &dir.join(PROJECT_SETTINGS)).err());
        let Search { targets: mut list, unreadable, .. } = Search::run(workspace, tree, dir);
        let is_excluded = |absolute: &Path| configs.excludes(&**tree, tree::path_in(tree.root(), absolute));
        let is_left_out = |target: &Target| {
            let is_in_excluded_repository = target.tree.root() != tree.root() && is_excluded(target.tree.root());
            let is_left_out = is_in_excluded_repository || configs.excludes(&*target.tree, &target.path);
            if is_left_out {
                log::debug!("{}: skipped, because the config excludes it", target.display_path(workspace));
            }
            is_left_out
        };
        let mut left_out = parallel::map(&list, is_left_out).into_iter();
        list.retain(|_| left_out.next() == Some(false));
        for (dir, error) in unreadable.into_iter().filter(|(dir, _)| !is_excluded(dir)) {
            errors.push(anyhow!("cannot search {}/: {error}", workspace.display_path(&dir)));
        }
        Self { list, errors, notices: Vec::new(), searched: vec![tree.root().join(dir)] }
    }

    /// Leaves out the named files that a search would leave out. A review still has to look at an excluded file.
    pub fn force_exclude(&mut self, workspace: &Workspace, has_scope: bool, is_review: bool) {
        self.list.retain_mut(|target| {
            let (tree, path) = (&*target.tree, &target.path);
            let has_pi_name = FileKind::searched(path).is_some();
            let is_foreign = has_pi_name
                && !has_scope
                && target.pi_dir(workspace).is_none()
                && !workspace.configs.includes(tree, path);
            let reason = if is_foreign || path.ancestors().any(|dir| workspace.is_installed(tree, dir)) {
                "it is not in one of pi's directories"
            } else if !workspace.configs.excludes(tree, path) {
                return true;
            } else if is_review && target.origin != TargetOrigin::Input {
                target.origin = TargetOrigin::Expected;
                return true;
            } else {
                "the config excludes it"
            };
            log::debug!("{}: skipped, because {reason}", target.display_path(workspace));
            false
        });
    }

    /// The user's files are fixed only when they are named, so this origin wins over that of a search.
    pub fn add_user_layer(&mut self, workspace: &Workspace) {
        let Some(user) = &workspace.options.user else { return };
        for file in [&user.settings, &user.models, &user.mcp].into_iter().flatten() {
            self.list.push(Target::on_disk(workspace, &file.source().absolute_path(), TargetOrigin::UserLayer));
        }
    }

    /// Sorts the files by path, and keeps each one once.
    pub fn sort_and_dedup(&mut self) {
        let with_path = |target: Target| (tree::to_slash_os(target.absolute_path()), target);
        let mut sorted: Vec<_> = self.list.drain(..).map(with_path).collect();
        sorted.sort_by(|a, b| (&a.0, a.1.origin).cmp(&(&b.0, b.1.origin)));
        sorted.dedup_by(|a, b| a.0 == b.0);
        self.list.extend(sorted.into_iter().map(|(_, target)| target));
    }

    /// Groups the targets that are one file: under its own name if that is a target, or else under the first link.
    /// Named files are grouped only for a fix, since looking for links in their paths costs more than checking them.
    pub fn group_shared(&mut self, is_fixing: bool) {
        let link_target = |target: &Target| match target.origin {
            TargetOrigin::Expected | TargetOrigin::NamedInIndex => target.link_target(),
            TargetOrigin::Named if is_fixing => target.link_target(),
            _ => None,
        };
        let mut linked = Vec::new();
        for target in std::mem::take(&mut self.list) {
            match link_target(&target) {
                Some(real) => linked.push((real, target)),
                None => self.list.push(target),
            }
        }
        if linked.is_empty() {
            return;
        }
        let mut positions: FxHashMap<_, _> = self.list.iter().map(Target::absolute_path).zip(0..).collect();
        for (real, target) in linked {
            let position = *positions.entry(real).or_insert(self.list.len());
            match self.list.get_mut(position) {
                Some(first) => first.sharers.push(target),
                None => self.list.push(target),
            }
        }
    }
}

fn input_target(workspace: &Workspace, input: &Input) -> Result<Target> {
    let absolute = workspace.repositories.absolute(&input.path)?;
    let (tree, path) = workspace.repositories.locate(&absolute);
    let PathArg::File(file) = PathArg::new(workspace, &*tree, &path, || false) else {
        bail!("stdin cannot stand for a monitor, a config or pi's state; save the file and name it instead");
    };
    ensure!(input.bytes.len() as u64 <= tree::MAX_FILE_BYTES, ReadError::TooLarge);
    Ok(Target::in_tree(tree, &file, TargetOrigin::Input).with_input(&input.bytes))
}

/// A named file may be behind a link that leaves the repository. If it has a config there, it is a project of its own.
fn named_file(disk: Arc<Disk>, file: &Path) -> Target {
    let tree: &dyn Tree = &*disk;
    let config_dir =
        config::nearest_dir(file).ancestors().find(|dir| tree.entry(&dir.join(CONFIG_FILE)) != Entry::Missing);
    match config_dir.filter(|dir| tree.kind(dir) == PathKind::Outside) {
        Some(dir) => {
            Target::in_tree(Arc::new(Disk::new(tree.root().join(dir))), tree::path_in(dir, file), TargetOrigin::Named)
        }
        None => Target::in_tree(disk, file, TargetOrigin::Named),
    }
}
