//! Finds the repository that a path belongs to, and opens each one once.

use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::{Disk, normalize, real_path};
use crate::cache::Cache;
use crate::tree::{Tree, dir_of, path_in};

pub struct Repositories {
    /// The directory at which relative paths start. It is absolute.
    pub cwd: PathBuf,
    /// The repository around each directory. The files of one run share most of their ancestors.
    around: Cache<OsString, Option<Arc<Disk>>>,
    /// `cwd` as the tree of the files in it that are in no repository.
    plain_dir: Arc<Disk>,
}

impl Repositories {
    pub fn new(cwd: PathBuf) -> Self {
        let cwd = normalize(cwd);
        Self { plain_dir: Arc::new(Disk::new(&cwd)), cwd, around: Cache::default() }
    }

    /// The repository around the current directory. Outside a repository, it is that directory itself.
    pub fn current(&self) -> Arc<Disk> {
        self.repository_around(&self.cwd).unwrap_or_else(|| self.plain_dir.clone())
    }

    /// The result has no `..`. Only the disk can undo one, since the directory before it may be a link.
    pub fn absolute(&self, path: &Path) -> io::Result<PathBuf> {
        let path = normalize(self.cwd.join(path));
        if !path.components().any(|part| part == Component::ParentDir) {
            return Ok(path.components().collect());
        }
        let climb = path.ancestors().find(|part| part.ends_with("..")).unwrap_or(&path);
        Ok(real_path(climb)?.iter().chain(path_in(climb, &path)).collect())
    }

    /// The tree that holds a file, and its path there. `file` comes from [`Repositories::absolute`].
    pub fn locate(&self, file: &Path) -> (Arc<Disk>, PathBuf) {
        let tree = self.tree_of_dir(dir_of(file));
        let path = path_in(tree.root(), file).into();
        (tree, path)
    }

    /// A `.pi` belongs to the project around it, even if it is a repository of its own.
    pub fn tree_of_dir(&self, dir: &Path) -> Arc<Disk> {
        let project = if dir.ends_with(".pi") { dir_of(dir) } else { dir };
        match self.repository_around(project) {
            Some(repository) => repository,
            None if project.starts_with(&self.cwd) => self.plain_dir.clone(),
            None => Arc::new(Disk::new(project)),
        }
    }

    fn repository_around(&self, dir: &Path) -> Option<Arc<Disk>> {
        self.around.get_or_insert_with(dir.as_os_str(), || {
            if dir.join(".git").exists() {
                Some(Arc::new(Disk::work_tree(dir)))
            } else {
                self.repository_around(dir.parent()?)
            }
        })
    }
}
