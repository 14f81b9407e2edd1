//! New content for some files of another tree. The fix loop uses it to check a change before anything is written.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Entry, IgnoreCache, Names, ReadError, Tree};
use crate::id::Id;

pub struct Overlay<'a> {
    id: Id,
    base: &'a dyn Tree,
    files: BTreeMap<PathBuf, Vec<u8>>,
}

impl<'a> Overlay<'a> {
    pub fn over(base: &'a dyn Tree) -> Self {
        Self { id: Id::unique(), base, files: BTreeMap::new() }
    }

    /// As a write would, it replaces the content of the file that any links lead to.
    pub fn insert(&mut self, path: &Path, bytes: impl Into<Vec<u8>>) {
        self.files.insert(self.base.resolve(path).0, bytes.into());
    }
}

impl Tree for Overlay<'_> {
    fn id(&self) -> Id {
        self.id
    }

    fn base_id(&self) -> Id {
        self.base.base_id()
    }

    fn root(&self) -> &Path {
        self.base.root()
    }

    fn entry(&self, path: &Path) -> Entry {
        self.base.entry(path)
    }

    fn content(&self, path: &Path) -> Result<Vec<u8>, ReadError> {
        self.files.get(path).map_or_else(|| self.base.content(path), |bytes| Ok(bytes.clone()))
    }

    fn names(&self, dir: &Path) -> Names {
        self.base.names(dir)
    }

    fn is_repository(&self) -> bool {
        self.base.is_repository()
    }

    fn ignore_cache(&self) -> Option<&IgnoreCache> {
        self.base.ignore_cache()
    }

    fn is_tracked(&self, path: &Path) -> bool {
        self.base.is_tracked(path)
    }
}
