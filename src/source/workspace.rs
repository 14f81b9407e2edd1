//! Which repository a path on the command line belongs to.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, RwLock};

use rustc_hash::FxHashMap;

use super::Disk;
use crate::text::pieces;
use crate::tree::{Tree, below};

pub struct Workspace {
    pub cwd: PathBuf,
    /// For each folder asked about, the repository around it. Files in one run share most of their ancestors.
    repositories: RwLock<FxHashMap<std::ffi::OsString, Option<Arc<Disk>>>>,
    plain_folder: Arc<Disk>,
}

impl Workspace {
    pub fn new(cwd: PathBuf) -> Self {
        Self { plain_folder: Arc::new(Disk::new(cwd.as_path()).seen_from(&cwd)), cwd, repositories: RwLock::default() }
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
        let folder = if is_folder { absolute } else { absolute.parent().unwrap_or(absolute) };
        let project = folder.parent().filter(|_| folder.ends_with(".pi")).unwrap_or(folder);
        let tree = self.repository_around(project).unwrap_or_else(|| {
            if project.starts_with(&self.cwd) { self.plain_folder.clone() } else { Arc::new(Disk::new(project)) }
        });
        let path = absolute.strip_prefix(tree.root()).unwrap_or(absolute).into();
        (tree, path)
    }

    fn repository_around(&self, folder: &Path) -> Option<Arc<Disk>> {
        if let Some(known) = self.repositories.read().expect("no holder panics").get(folder.as_os_str()) {
            return known.clone();
        }
        let found = if below(folder.strip_prefix(&self.cwd).unwrap_or(folder), ".git").exists() {
            Some(Arc::new(Disk::work_tree(folder).seen_from(&self.cwd)))
        } else {
            folder.parent().and_then(|parent| self.repository_around(parent))
        };
        self.repositories.write().expect("no holder panics").entry(folder.into()).or_insert(found).clone()
    }
}
