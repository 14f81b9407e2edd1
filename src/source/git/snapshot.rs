//! The index, or a revision, as a [`Tree`].

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow};
use gix::ObjectId;
use gix::bstr::ByteSlice;
use gix::index::State;
use gix::index::entry::Mode;
use gix::objs::Kind;

use super::Repository;
use super::dir::{Children, Dir, GitNode, children_in_index, children_in_tree};
use crate::id::Id;
use crate::tree::{Entry, IgnoreFiles, ReadError, Tree};

pub struct Snapshot {
    id: Id,
    repository: Arc<Repository>,
    index: Option<State>,
    pub(super) top: GitNode,
    ignore_files: IgnoreFiles,
    /// Why part of it could not be read. That part looks empty, so no verdict stands without [`Snapshot::verify`].
    failure: OnceLock<String>,
}

impl Snapshot {
    fn new(repository: &Arc<Repository>, top: Dir, index: Option<State>) -> Self {
        Self {
            id: Id::unique(),
            repository: repository.clone(),
            index,
            top: GitNode::Dir(top.into()),
            ignore_files: IgnoreFiles::default(),
            failure: OnceLock::new(),
        }
    }

    pub fn index(repository: &Arc<Repository>) -> Result<Self> {
        let index = repository.index().context("cannot read the git index")?;
        Ok(Self::new(repository, Dir::from_index(&index), Some(index)))
    }

    /// Empty before the first commit, and where `HEAD` cannot be read.
    pub fn head(repository: &Arc<Repository>) -> Self {
        let tree = repository.head_tree();
        let head = Self::new(repository, Dir::from_tree(tree.as_ref().ok().copied().flatten()), None);
        head.noting(tree);
        head
    }

    pub fn merge_base(repository: &Arc<Repository>, revision: &str) -> Result<Self> {
        Ok(Self::new(repository, Dir::from_tree(Some(repository.merge_base_tree(revision)?)), None))
    }

    /// Whether all that was looked at so far could be read.
    pub fn verify(&self) -> Result<()> {
        self.failure.get().map_or(Ok(()), |failure| Err(anyhow!("{failure}")))
    }

    fn noting<T>(&self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.failure.set(format!("{error:#}"))).ok()
    }

    /// The entries of the index that are wanted, each by its path and whether it is a link.
    /// What a sparse index has collapsed is left out.
    pub fn staged_paths(&self, is_wanted: impl Fn(&[u8], bool) -> bool) -> Vec<(PathBuf, bool)> {
        let Some(index) = &self.index else { return Vec::new() };
        let all = index.entries().iter().map(|entry| (entry.path(index), entry.mode == Mode::SYMLINK));
        all.filter(|(path, is_link)| is_wanted(path, *is_link)).map(|(path, is_link)| (native(path), is_link)).collect()
    }

    pub(super) fn children<'a>(&self, dir: &'a Dir) -> &'a Children {
        dir.children.get_or_init(|| match (&self.index, dir.entries.clone(), dir.id) {
            (Some(index), Some((range, prefix)), _) => children_in_index(index, range, prefix),
            (_, _, Some(id)) => {
                let tree = self.repository.object(Kind::Tree, id);
                self.noting(tree.and_then(|bytes| children_in_tree(&bytes, id.kind()))).unwrap_or_default()
            }
            _ => Children::default(),
        })
    }

    fn node(&self, path: &Path) -> Option<&GitNode> {
        path.iter().try_fold(&self.top, |node, name| match node {
            GitNode::Dir(dir) => self.children(dir).get(name.as_encoded_bytes().as_bstr()),
            _ => None,
        })
    }

    fn blob(&self, id: ObjectId) -> Result<Vec<u8>, ReadError> {
        self.repository.blob(id).inspect_err(|error| {
            if let ReadError::Failed(failure) = error {
                _ = self.failure.set(failure.clone());
            }
        })
    }
}

pub(super) fn native(path: &[u8]) -> PathBuf {
    path.to_path_lossy().into_owned()
}

impl Tree for Snapshot {
    fn id(&self) -> Id {
        self.id
    }

    fn root(&self) -> &Path {
        &self.repository.root
    }

    fn entry(&self, path: &Path) -> Entry {
        match self.node(path) {
            None => Entry::Missing,
            Some(GitNode::File(_) | GitNode::Unmerged) => Entry::File,
            Some(GitNode::Dir(_)) => Entry::Dir,
            Some(GitNode::Link(id)) => self.blob(*id).map_or(Entry::Opaque, |target| Entry::Link(native(&target))),
            Some(GitNode::Submodule) => Entry::Opaque,
        }
    }

    fn content(&self, path: &Path) -> Result<Vec<u8>, ReadError> {
        match self.node(path) {
            Some(GitNode::File(id)) => self.blob(*id),
            Some(GitNode::Unmerged) => {
                Err(ReadError::Failed("it is unmerged; resolve the conflict and `git add` it".into()))
            }
            _ => Err(ReadError::Missing),
        }
    }

    fn names(&self, dir: &Path) -> Vec<OsString> {
        let Some(GitNode::Dir(dir)) = self.node(dir) else { return Vec::new() };
        self.children(dir).keys().map(|name| native(name).into()).collect()
    }

    fn ignore_files(&self) -> Option<&IgnoreFiles> {
        Some(&self.ignore_files)
    }

    fn is_tracked(&self, path: &Path) -> bool {
        self.node(path).is_some()
    }
}
