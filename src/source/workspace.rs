//! Which repository a path on the command line belongs to.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::Disk;
use super::recent::Recent;
use crate::scan::pieces;
use crate::tree::{Tree, below, folder_of, inside, is_named, parent};

pub struct Workspace {
    pub cwd: PathBuf,
    /// For each folder asked about, the repository around it. Files in one run share most of their ancestors.
    around: Recent<Option<Arc<Disk>>>,
    /// By root, so that each is opened once.
    repositories: Mutex<FxHashMap<PathBuf, Arc<Disk>>>,
    plain_folder: Arc<Disk>,
}

impl Workspace {
    pub fn new(cwd: PathBuf) -> Self {
        let plain_folder = Arc::new(Disk::new(&cwd).seen_from(&cwd));
        Self { cwd, around: Recent::new(), repositories: Mutex::default(), plain_folder }
    }

    /// The repository around the current folder, or outside one that folder itself.
    pub fn current(&self) -> Arc<Disk> {
        self.repository_around(&self.cwd).unwrap_or_else(|| self.plain_folder.clone())
    }

    /// Without `..`, which only the disk can undo when the folder before it is a link.
    pub fn absolute(&self, path: &Path) -> io::Result<PathBuf> {
        let is_plain = |text: &str| cfg!(unix) && pieces(text, *b"/").all(|step| !matches!(step, "" | "." | ".."));
        let (is_plain, path) = (path.to_str().is_some_and(is_plain), below(&self.cwd, path));
        if is_plain {
            return Ok(path);
        }
        match path.ancestors().find(|part| part.components().next_back() == Some(Component::ParentDir)) {
            Some(climb) => Ok(climb.canonicalize()?.iter().chain(path.iter().skip(climb.iter().count())).collect()),
            None => Ok(path.components().collect()),
        }
    }

    /// The tree that holds a file or folder, and its path there. `absolute` comes from [`Workspace::absolute`].
    pub fn locate(&self, absolute: &Path, is_folder: bool) -> (Arc<Disk>, PathBuf) {
        let tree = self.tree_of(absolute, is_folder);
        let path = inside(tree.root(), absolute).into();
        (tree, path)
    }

    pub fn tree_of(&self, absolute: &Path, is_folder: bool) -> Arc<Disk> {
        let folder = if is_folder { absolute } else { folder_of(absolute) };
        // A project is asked about once, so that answer is not kept.
        let project = is_named(folder, ".pi").then(|| folder_of(folder));
        let around = project.map_or_else(|| self.repository_around(folder), |project| self.look_around(project));
        around.unwrap_or_else(|| match project.unwrap_or(folder) {
            top if top.starts_with(&self.cwd) => self.plain_folder.clone(),
            top => Arc::new(Disk::new(top)),
        })
    }

    fn repository_around(&self, folder: &Path) -> Option<Arc<Disk>> {
        self.around.get_or(folder, || self.look_around(folder))
    }

    fn look_around(&self, folder: &Path) -> Option<Arc<Disk>> {
        match below(inside(&self.cwd, folder), ".git").exists() {
            true => Some(self.work_tree(folder)),
            false => self.repository_around(parent(folder)?),
        }
    }

    /// The one tree for a folder that holds `.git`.
    pub(super) fn work_tree(&self, root: &Path) -> Arc<Disk> {
        let open = || Arc::new(Disk::work_tree(root).seen_from(&self.cwd));
        self.repositories.lock().expect("no holder panics").entry(root.into()).or_insert_with(open).clone()
    }
}
