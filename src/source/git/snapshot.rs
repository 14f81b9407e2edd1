//! The index, or a revision, as a [`Tree`].

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow};
use gix::ObjectId;
use gix::bstr::ByteSlice;
use gix::index::State;
use gix::index::entry::Mode;
use gix::objs::Kind;

use super::Repository;
use super::attributes::Attributes;
use super::dir::{Children, Dir, GitNode, children_in_index, children_in_tree};
use super::filters::Filter;
use crate::id::Id;
use crate::tree::{self, Entry, IgnoreCache, Names, ReadError, Tree};

pub struct Snapshot {
    id: Id,
    pub(super) repository: Arc<Repository>,
    pub(super) index: Option<State>,
    pub(super) top: GitNode,
    ignore_cache: IgnoreCache,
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
            ignore_cache: IgnoreCache::default(),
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
        head.record_failure(tree);
        head
    }

    pub fn merge_base(repository: &Arc<Repository>, revision: &str) -> Result<Self> {
        Ok(Self::new(repository, Dir::from_tree(Some(repository.merge_base_tree(revision)?)), None))
    }

    pub fn empty(repository: &Arc<Repository>) -> Self {
        Self::new(repository, Dir::default(), None)
    }

    pub fn commit(repository: &Arc<Repository>, commit: ObjectId) -> Result<Self> {
        Ok(Self::new(repository, Dir::from_tree(Some(repository.commit_tree(commit)?)), None))
    }

    /// Whether all that was looked at so far could be read.
    pub fn verify(&self) -> Result<()> {
        self.failure.get().map_or(Ok(()), |failure| Err(anyhow!("{failure}")))
    }

    pub(super) fn record_failure<T>(&self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.failure.set(format!("{error:#}"))).ok()
    }

    /// The files in the index that are wanted, each by its path and whether it is a link.
    pub fn staged_paths(&self, is_wanted: impl Fn(&[u8], bool) -> bool) -> Vec<(PathBuf, bool)> {
        let Some(index) = &self.index else { return Vec::new() };
        let mut paths = Vec::new();
        for entry in index.entries() {
            let (path, is_link) = (entry.path(index), entry.mode == Mode::SYMLINK);
            if entry.mode == Mode::DIR {
                paths.extend(self.paths_below(&native_path(path), &is_wanted));
            } else if is_wanted(path, is_link) {
                paths.push((native_path(path), is_link));
            }
        }
        paths
    }

    /// The same for the files below `dir`. It reads each tree, so it also serves what a sparse index has collapsed.
    pub fn paths_below(&self, dir: &Path, is_wanted: &impl Fn(&[u8], bool) -> bool) -> Vec<(PathBuf, bool)> {
        let mut paths = Vec::new();
        let mut pending = Vec::from_iter(self.node(dir).map(|node| (dir.to_path_buf(), node)));
        while let Some((path, node)) = pending.pop() {
            let is_link = matches!(node, GitNode::Link(_));
            if let GitNode::Dir(dir) = node {
                pending.extend(self.children(dir).iter().map(|(name, node)| (path.join(native_path(name)), node)));
            } else if is_wanted(path.as_os_str().as_encoded_bytes(), is_link) {
                paths.push((path, is_link));
            }
        }
        paths
    }

    pub(super) fn children<'a>(&self, dir: &'a Dir) -> &'a Children {
        dir.children.get_or_init(|| match (&self.index, dir.entries.clone(), dir.id) {
            (Some(index), Some((range, prefix)), _) => children_in_index(index, range, prefix),
            (_, _, Some(id)) => {
                let tree = self.repository.object(Kind::Tree, id);
                self.record_failure(tree.and_then(|bytes| children_in_tree(&bytes, id.kind()))).unwrap_or_default()
            }
            _ => Children::default(),
        })
    }

    pub(super) fn node(&self, path: &Path) -> Option<&GitNode> {
        path.iter().try_fold(&self.top, |node, name| match node {
            GitNode::Dir(dir) => self.children(dir).get(name.as_encoded_bytes().as_bstr()),
            _ => None,
        })
    }

    /// The bytes that git stores for a file with a filter. LFS is left out, since its server gets the real text.
    pub fn filtered_blob(&self, path: &Path) -> Option<Vec<u8>> {
        let GitNode::File(id) = self.node(path)? else { return None };
        let filter = Attributes::new(&self.repository, self, path).filter?;
        if filter == "lfs" { None } else { self.blob(*id).ok() }
    }

    fn decoded(&self, path: &Path, id: ObjectId) -> Result<Vec<u8>, ReadError> {
        let stored = self.blob(id)?;
        let Some(name) = Attributes::new(&self.repository, self, path).filter else { return Ok(stored) };
        let filter = Filter { repository: &self.repository, name: &name, path };
        match &self.top {
            // A file that a revision seems to lack would hide what a change does to it.
            GitNode::Dir(top) if self.index.is_none() => filter.decode(id, stored, top.id).inspect_err(|error| {
                _ = self.failure.set(format!("{}: {error}", tree::to_slash(path)));
            }),
            _ => filter.decode(id, stored, None),
        }
    }

    fn blob(&self, id: ObjectId) -> Result<Vec<u8>, ReadError> {
        self.repository.blob(id).inspect_err(|error| {
            if let ReadError::Failed(failure) = error {
                _ = self.failure.set(failure.clone());
            }
        })
    }
}

pub(super) fn native_path(path: &[u8]) -> PathBuf {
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
            Some(GitNode::Link(id)) => self.blob(*id).map_or(Entry::Opaque, |target| Entry::Link(native_path(&target))),
            Some(GitNode::Submodule(_)) => Entry::Opaque,
        }
    }

    fn content(&self, path: &Path) -> Result<Vec<u8>, ReadError> {
        match self.node(path) {
            Some(GitNode::File(id)) => self.decoded(path, *id),
            Some(GitNode::Unmerged) => {
                Err(ReadError::Failed("it is unmerged; resolve the conflict and `git add` it".into()))
            }
            _ => Err(ReadError::Missing),
        }
    }

    fn installed_content(&self, path: &Path) -> Option<Vec<u8>> {
        self.read_installed(path)
    }

    fn names(&self, dir: &Path) -> Names {
        let Some(GitNode::Dir(dir)) = self.node(dir) else { return Names::default() };
        self.children(dir).keys().map(|name| native_path(name).into()).collect()
    }

    fn ignore_cache(&self) -> Option<&IgnoreCache> {
        Some(&self.ignore_cache)
    }

    fn is_tracked(&self, path: &Path) -> bool {
        self.node(path).is_some()
    }
}
