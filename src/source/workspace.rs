//! Which repository a path on the command line belongs to.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::Disk;
use super::recent::Recent;
use crate::tree::{Tree, dir_of, path_in};

pub struct Workspace {
    pub cwd: PathBuf,
    /// For each directory asked about, the repository around it. Files in one run share most of their ancestors.
    around: Recent<Option<Arc<Disk>>>,
    /// By root, so that each is opened once.
    repositories: Mutex<FxHashMap<PathBuf, Arc<Disk>>>,
    plain_dir: Arc<Disk>,
}

impl Workspace {
    pub fn new(cwd: PathBuf) -> Self {
        let plain_dir = Arc::new(Disk::new(&cwd).seen_from(&cwd));
        Self { cwd, around: Recent::new(), repositories: Mutex::default(), plain_dir }
    }

    /// The repository around the current directory, or outside one that directory itself.
    pub fn current(&self) -> Arc<Disk> {
        self.repository_around(&self.cwd).unwrap_or_else(|| self.plain_dir.clone())
    }

    /// Without `..`, which only the disk can undo when the directory before it is a link.
    pub fn absolute(&self, path: &Path) -> io::Result<PathBuf> {
        let is_plain = |text: &str| cfg!(unix) && text.split('/').all(|step| !matches!(step, "" | "." | ".."));
        let (is_plain, path) = (path.to_str().is_some_and(is_plain), self.cwd.join(path));
        if is_plain {
            return Ok(path);
        }
        match path.ancestors().find(|part| part.components().next_back() == Some(Component::ParentDir)) {
            Some(climb) => Ok(climb.canonicalize()?.iter().chain(path.iter().skip(climb.iter().count())).collect()),
            None => Ok(path.components().collect()),
        }
    }

    /// The tree that holds a file or directory, and its path there. `absolute` comes from [`Workspace::absolute`].
    pub fn locate(&self, absolute: &Path, is_dir: bool) -> (Arc<Disk>, PathBuf) {
        let tree = self.tree_of(absolute, is_dir);
        let path = path_in(tree.root(), absolute).into();
        (tree, path)
    }

    pub fn tree_of(&self, absolute: &Path, is_dir: bool) -> Arc<Disk> {
        let dir = if is_dir { absolute } else { dir_of(absolute) };
        // A project is asked about once, so that answer is not kept.
        let project = dir.ends_with(".pi").then(|| dir_of(dir));
        let around = project.map_or_else(|| self.repository_around(dir), |project| self.look_around(project));
        around.unwrap_or_else(|| match project.unwrap_or(dir) {
            top if top.starts_with(&self.cwd) => self.plain_dir.clone(),
            top => Arc::new(Disk::new(top)),
        })
    }

    fn repository_around(&self, dir: &Path) -> Option<Arc<Disk>> {
        self.around.get_or(dir, || self.look_around(dir))
    }

    fn look_around(&self, dir: &Path) -> Option<Arc<Disk>> {
        match dir.join(".git").exists() {
            true => Some(self.work_tree(dir)),
            false => self.repository_around(dir.parent()?),
        }
    }

    /// The one tree for a directory that holds `.git`.
    pub(super) fn work_tree(&self, root: &Path) -> Arc<Disk> {
        let open = || Arc::new(Disk::work_tree(root).seen_from(&self.cwd));
        self.repositories.lock().expect("no holder panics").entry(root.into()).or_insert_with(open).clone()
    }
}
