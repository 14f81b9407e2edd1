//! A repository in memory, which tracks all that it holds and does not ignore.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::id::Id;
use crate::tree::{Entry, Names, ReadError, Tree};

pub struct MemoryTree {
    id: Id,
    /// Each file or link, with the bytes of a file.
    files: BTreeMap<PathBuf, (Entry, Vec<u8>)>,
}

impl MemoryTree {
    pub fn new() -> Self {
        Self { id: Id::unique(), files: BTreeMap::new() }
    }

    pub fn insert(&mut self, path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) {
        self.files.insert(path.into(), (Entry::File, bytes.into()));
    }

    pub fn insert_link(&mut self, path: impl Into<PathBuf>, target: impl Into<PathBuf>) {
        self.files.insert(path.into(), (Entry::Link(target.into()), Vec::new()));
    }

    /// The rest of each path that starts with `dir`.
    fn paths_in(&self, dir: &Path) -> impl Iterator<Item = &Path> {
        self.files.range(dir.to_path_buf()..).map_while(move |(file, _)| file.strip_prefix(dir).ok())
    }
}

impl Tree for MemoryTree {
    fn id(&self) -> Id {
        self.id
    }

    fn root(&self) -> &Path {
        Path::new("/repository")
    }

    fn entry(&self, path: &Path) -> Entry {
        match self.files.get(path) {
            Some((entry, _)) => entry.clone(),
            None if self.paths_in(path).next().is_some() => Entry::Dir,
            None => Entry::Missing,
        }
    }

    fn content(&self, path: &Path) -> Result<Vec<u8>, ReadError> {
        self.files.get(path).map(|(_, bytes)| bytes.clone()).ok_or(ReadError::Missing)
    }

    fn names(&self, dir: &Path) -> Names {
        let names: BTreeSet<_> = self.paths_in(dir).filter_map(|rest| rest.iter().next()).collect();
        names.into_iter().map(OsString::from).collect()
    }

    fn is_tracked(&self, path: &Path) -> bool {
        self.paths_in(path).next().is_some() && !(self as &dyn Tree).is_ignored(path)
    }
}
