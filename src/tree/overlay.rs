//! Files held in memory on top of another tree, for a pass of the fix loop; or on top of nothing, for tests.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::{Entry, PathKind, ReadError, Tree};

pub struct Overlay<'a> {
    base: Option<&'a dyn Tree>,
    root: PathBuf,
    files: BTreeMap<PathBuf, Vec<u8>>,
}

impl<'a> Overlay<'a> {
    pub fn over(base: &'a dyn Tree) -> Self {
        Self { base: Some(base), root: base.root().into(), files: BTreeMap::new() }
    }

    /// A repository that holds, and tracks, only what is inserted.
    pub fn empty(root: &Path) -> Self {
        Self { base: None, root: root.into(), files: BTreeMap::new() }
    }

    /// As a write would, it replaces the file that any links lead to.
    pub fn insert(&mut self, path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) {
        let path = path.into();
        let real = self.base.map(|base| base.resolve(&path)).filter(|(_, kind)| *kind == PathKind::File);
        self.files.insert(real.map_or(path, |(real, _)| real), bytes.into());
    }

    /// The rest of each inserted path that starts with `path`.
    fn below(&self, path: &Path) -> impl Iterator<Item = &Path> {
        self.files.range(path.to_path_buf()..).map_while(move |(file, _)| file.strip_prefix(path).ok())
    }
}

impl Tree for Overlay<'_> {
    fn root(&self) -> &Path {
        &self.root
    }

    fn entry(&self, path: &Path) -> Entry {
        if self.files.contains_key(path) {
            return Entry::File;
        }
        match self.base.map_or(Entry::Missing, |base| base.entry(path)) {
            Entry::Missing if self.below(path).next().is_some() => Entry::Dir,
            entry => entry,
        }
    }

    fn content(&self, path: &Path) -> Result<Vec<u8>, ReadError> {
        match self.files.get(path) {
            Some(bytes) => Ok(bytes.clone()),
            None => self.base.ok_or(ReadError::Missing)?.content(path),
        }
    }

    fn names(&self, dir: &Path) -> Vec<OsString> {
        let ours = self.below(dir).filter_map(|rest| rest.iter().next().map(OsString::from));
        let all: BTreeSet<_> = ours.chain(self.base.into_iter().flat_map(|base| base.names(dir))).collect();
        all.into_iter().collect()
    }

    fn is_repository(&self) -> bool {
        self.base.is_none_or(Tree::is_repository)
    }

    fn ignore_files(&self) -> Option<&super::IgnoreFiles> {
        self.base?.ignore_files()
    }

    fn maybe_tracked(&self, dir: &Path) -> Vec<OsString> {
        self.base.map_or_else(|| self.names(dir), |base| base.maybe_tracked(dir))
    }

    fn is_tracked(&self, path: &Path) -> bool {
        self.base.map_or_else(|| self.below(path).next().is_some(), |base| base.is_tracked(path))
    }
}
