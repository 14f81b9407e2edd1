//! Finds the files to check below a directory. It lists one level of directories at a time, in parallel.

use std::ffi::OsString;
use std::fs::{self, FileType};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::target::{Target, TargetOrigin};
use super::{Workspace, dirs};
use crate::kind::CONFIG_FILE;
use crate::parallel;
use crate::pi::dirs::PiDir;
use crate::source::{Disk, read_entries};
use crate::tree::{Entry, IgnoreRules, PathKind, Tree};

#[derive(Default)]
pub struct Search {
    pub targets: Vec<Target>,
    /// The directories that could not be listed, by absolute path.
    pub unreadable: Vec<(PathBuf, io::Error)>,
    pending: Vec<PendingDir>,
    ignored: Vec<IgnoredPath>,
}

#[derive(Clone)]
struct PendingDir {
    tree: Arc<Disk>,
    path: PathBuf,
    rules: IgnoreRules,
    /// It is an ignored `.pi`, or inside one, and is entered only for pi's own files.
    is_ignored: bool,
    /// Its config includes files other than pi's.
    has_includes: bool,
}

/// A file or directory that the search passed over because git ignores it.
struct IgnoredPath {
    tree: Arc<Disk>,
    path: PathBuf,
    has_includes: bool,
}

impl Search {
    /// `dir` has no link in it, and is searched even if it is ignored.
    pub fn run(workspace: &Workspace, tree: &Arc<Disk>, dir: &Path) -> Self {
        let mut all = Self::default();
        let mut level = vec![PendingDir::start(workspace, tree.clone(), dir)];
        while !level.is_empty() {
            for Self { targets, unreadable, pending, ignored } in parallel::map(&level, |dir| dir.visit(workspace)) {
                all.targets.extend(targets);
                all.unreadable.extend(unreadable);
                all.pending.extend(pending);
                all.ignored.extend(ignored);
            }
            level = std::mem::take(&mut all.pending);
        }
        all.add_tracked_in_ignored(workspace);
        all
    }

    /// Git ignores no file that it tracks, whatever the patterns say.
    fn add_tracked_in_ignored(&mut self, workspace: &Workspace) {
        while let Some(IgnoredPath { tree, path, has_includes }) = self.ignored.pop() {
            let Some(index) = tree.index().filter(|index| index.is_tracked(&path)) else { continue };
            match index.entry(&path) {
                Entry::Dir if workspace.is_installed(&*tree, &path) => {}
                Entry::Dir => {
                    if PiDir::from_path(&path).is_some() {
                        self.add_dirs_behind(workspace, &tree, &path);
                    }
                    let inside = |name| IgnoredPath { tree: tree.clone(), path: path.join(name), has_includes };
                    self.ignored.extend(index.names(&path).iter().map(inside));
                }
                entry => {
                    if entry != Entry::File || dirs::is_pi_file(path.as_os_str().as_encoded_bytes()) {
                        self.add_dirs_behind(workspace, &tree, &path);
                    }
                    let is_file = || (&*tree as &dyn Tree).kind(&path) == PathKind::File;
                    if has_includes && is_file() && workspace.configs.includes(&*tree, &path) {
                        self.targets.push(Target::in_tree(tree.clone(), &path, TargetOrigin::Expected));
                    }
                }
            }
        }
    }

    /// Adds the files of each of pi's directories that a file is in, or that a link stands for.
    fn add_dirs_behind(&mut self, workspace: &Workspace, disk: &Arc<Disk>, path: &Path) {
        let tree: &dyn Tree = &**disk;
        for dir in dirs::candidates(path) {
            let is_near = dir.starts_with(path) || path.parent() == Some(&dir);
            if !is_near {
                continue;
            }
            let Some(pi_dir) = workspace.pi_dir(tree, &dir) else { continue };
            for file in dirs::files_in(&dir, &tree.list(&dir)) {
                self.targets.push(Target::in_tree(disk.clone(), &file, TargetOrigin::Expected).with_dir(pi_dir));
            }
        }
    }
}

impl PendingDir {
    /// The directory at which the search of a tree starts.
    fn start(workspace: &Workspace, tree: Arc<Disk>, path: &Path) -> Self {
        let mut rules = IgnoreRules::default();
        for file in tree.repository().map(|repository| repository.exclude_files()).unwrap_or_default() {
            rules.add_text(&fs::read(file).unwrap_or_default());
        }
        let parents: Vec<_> = path.ancestors().skip(1).collect();
        for parent in parents.into_iter().rev() {
            rules.enter(&*tree, parent);
        }
        let has_includes = workspace.configs.has_includes(&*tree, path);
        Self { tree, path: path.into(), rules, is_ignored: false, has_includes }
    }

    fn visit(&self, workspace: &Workspace) -> Search {
        let absolute = self.tree.root().join(&self.path);
        let entries = match read_entries(&absolute) {
            Ok(entries) => entries,
            // pi's lock is a directory that exists only for a moment.
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Search::default(),
            Err(error) => return Search { unreadable: vec![(absolute, error)], ..Search::default() },
        };
        let holds = |wanted: &str| entries.iter().any(|(name, _)| name == wanted);
        // A repository inside this one has its own root and rules, but pi's directories belong to the one around them.
        if holds(".git") && self.path.file_name().is_some() && PiDir::from_path(&self.path).is_none() {
            let nested = workspace.repositories.tree_of_dir(&absolute);
            if nested.root() == absolute {
                return Self::start(workspace, nested, Path::new("")).visit(workspace);
            }
        }
        let mut here = self.clone();
        if holds(".gitignore") {
            here.rules.enter(&*self.tree, &self.path);
        }
        if holds(CONFIG_FILE) {
            here.has_includes = workspace.configs.has_includes(&*self.tree, &self.path);
        }
        let mut search = Search { targets: here.pi_files(workspace, &entries), ..Search::default() };
        for (name, kind) in &entries {
            if kind.is_dir() && name != ".git" {
                here.visit_subdir(workspace, self.path.join(name), &mut search);
            } else if kind.is_symlink() && !dirs::is_pi_file(name.as_encoded_bytes()) {
                search.add_dirs_behind(workspace, &self.tree, &self.path.join(name));
            } else if kind.is_file() && here.has_includes {
                here.visit_other_file(workspace, self.path.join(name), &mut search);
            }
        }
        // The rules will ask about these directories. To keep all the others would only cost memory.
        if !search.targets.is_empty() || holds(".pi") {
            self.tree.remember_listing(&self.path, entries);
        }
        search
    }

    /// The files to check here, if this is one of pi's directories.
    fn pi_files(&self, workspace: &Workspace, entries: &[(OsString, FileType)]) -> Vec<Target> {
        let has_pi_file = entries.iter().any(|(name, _)| dirs::is_pi_file(name.as_encoded_bytes()));
        if !has_pi_file && PiDir::from_path(&dirs::path_for_names(&*self.tree, &self.path)).is_none() {
            return Vec::new();
        }
        let Some(pi_dir) = workspace.pi_dir(&*self.tree, &self.path) else { return Vec::new() };
        let names: Vec<_> = entries.iter().map(|(name, _)| name.clone()).collect();
        let target = |file: PathBuf| {
            let is_regular = entries.iter().any(|(name, kind)| file.ends_with(name) && kind.is_file());
            let origin = if is_regular { TargetOrigin::Listed } else { TargetOrigin::Expected };
            Target::in_tree(self.tree.clone(), &file, origin).with_dir(pi_dir)
        };
        dirs::files_in(&self.path, &names).into_iter().map(target).collect()
    }

    fn visit_subdir(&self, workspace: &Workspace, path: PathBuf, search: &mut Search) {
        if workspace.is_installed(&*self.tree, &path) {
            return;
        }
        let is_ignored = self.is_ignored || self.rules.cover(&path, || true);
        let is_entered = match (is_ignored, self.is_ignored) {
            (false, _) => true,
            (true, false) => path.ends_with(".pi"),
            (true, true) => path.ends_with("agent") && !self.rules.cover(&path, || true),
        };
        if is_entered {
            search.pending.push(Self { path, is_ignored, tree: self.tree.clone(), rules: self.rules.clone(), ..*self });
        } else {
            search.ignored.push(self.ignored(path));
        }
    }

    fn visit_other_file(&self, workspace: &Workspace, path: PathBuf, search: &mut Search) {
        if self.rules.cover(&path, || false) {
            search.ignored.push(self.ignored(path));
        } else if workspace.configs.includes(&*self.tree, &path) {
            search.targets.push(Target::in_tree(self.tree.clone(), &path, TargetOrigin::Listed));
        }
    }

    fn ignored(&self, path: PathBuf) -> IgnoredPath {
        IgnoredPath { tree: self.tree.clone(), path, has_includes: self.has_includes }
    }
}
