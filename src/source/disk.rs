//! A repository, or a plain directory, as it is on the disk.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::{self, File, FileType};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::git::{Repository, Snapshot, may_be_sparse};
use super::listing::{DirListing, read_entries};
use super::lock::read_settled;
use crate::cache::Cache;
use crate::id::Id;
use crate::tree::{Entry, IgnoreCache, MAX_FILE_BYTES, Names, ReadError, Tree};

/// It remembers what it saw, so it serves one run. What a sparse checkout leaves off the disk comes from the index.
pub struct Disk {
    id: Id,
    root: PathBuf,
    is_repository: bool,
    ignore_cache: IgnoreCache,
    entries: Cache<OsString, Entry>,
    /// None for a directory that cannot be read.
    listings: Cache<OsString, Option<Arc<DirListing>>>,
    repository: OnceLock<Option<Arc<Repository>>>,
    index: OnceLock<Option<Snapshot>>,
    may_be_sparse: OnceLock<bool>,
    /// The index of a review that compares these files with a revision.
    reviewed: OnceLock<Arc<Snapshot>>,
}

impl Disk {
    /// A directory outside any repository. `root` is absolute.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self {
            id: Id::unique(),
            root: root.into(),
            is_repository: false,
            ignore_cache: IgnoreCache::default(),
            entries: Cache::default(),
            listings: Cache::default(),
            repository: OnceLock::new(),
            index: OnceLock::new(),
            may_be_sparse: OnceLock::new(),
            reviewed: OnceLock::new(),
        }
    }

    /// A directory that holds `.git`, which is not opened until it is needed.
    pub fn work_tree(root: impl Into<PathBuf>) -> Self {
        Self { is_repository: true, ..Self::new(root) }
    }

    pub fn repository(&self) -> Option<&Arc<Repository>> {
        self.repository.get_or_init(|| self.is_repository.then(|| Repository::at(&self.root).ok())?).as_ref()
    }

    /// None if git cannot be read. The files on the disk can still be checked.
    pub fn index(&self) -> Option<&Snapshot> {
        match self.reviewed.get() {
            Some(index) => Some(index),
            None => self.index.get_or_init(|| Snapshot::index(self.repository()?).ok()).as_ref(),
        }
    }

    /// From now on, files are read through git's filters and encodings, as `git diff` reads them.
    pub fn start_review(&self, index: &Arc<Snapshot>) {
        if index.root() == self.root {
            self.reviewed.get_or_init(|| index.clone());
        }
    }

    /// Keeps the entries of a directory that the caller has read, so that the disk is not asked for them again.
    pub fn remember_listing(&self, dir: &Path, entries: Vec<(OsString, FileType)>) {
        self.listings.get_or_insert_with(dir.as_os_str(), || Some(Arc::new(DirListing::new(entries))));
    }

    fn sparse_index(&self) -> Option<&Snapshot> {
        if *self.may_be_sparse.get_or_init(|| self.is_repository && may_be_sparse(&self.root)) {
            self.index()
        } else {
            None
        }
    }

    /// The index, if it stands in for a path that is not on the disk.
    fn stand_in(&self, path: &Path) -> Option<&Snapshot> {
        self.sparse_index().filter(|index| index.is_outside_checkout(path))
    }

    /// Turns the result of reading the disk at `path` into what git takes for that file.
    fn as_git_sees(&self, path: &Path, saved: Result<Vec<u8>, ReadError>) -> Result<Vec<u8>, ReadError> {
        match (saved, self.reviewed.get()) {
            (Err(ReadError::Missing), _) => self.stand_in(path).ok_or(ReadError::Missing)?.content(path),
            (Ok(bytes), Some(index)) => index.as_committed(self, path, bytes),
            (saved, _) => saved,
        }
    }

    fn look_up(&self, path: &Path) -> Entry {
        // Git's own files are no part of the repository's content, and in CI they hold a token.
        if path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(".git")) {
            return Entry::Opaque;
        }
        let listed = || self.listings.get(path.parent()?.as_os_str())??.entry(path.file_name()?);
        match listed().unwrap_or_else(|| self.stat(path)) {
            Entry::Missing => self.stand_in(path).map_or(Entry::Missing, |index| index.entry(path)),
            entry => entry,
        }
    }

    fn stat(&self, path: &Path) -> Entry {
        let absolute = self.root.join(path);
        match fs::symlink_metadata(&absolute).map(|metadata| metadata.file_type()) {
            Ok(_) if self.is_repository && self.is_found_by_other_name(path) => Entry::Missing,
            Ok(kind) if kind.is_file() => Entry::File,
            Ok(kind) if kind.is_dir() => Entry::Dir,
            Ok(kind) if kind.is_symlink() => fs::read_link(&absolute).map_or(Entry::Opaque, Entry::Link),
            Ok(_) => Entry::Special,
            Err(error) if error.kind() == ErrorKind::PermissionDenied => Entry::Opaque,
            Err(_) => Entry::Missing,
        }
    }

    /// Windows and macOS find `tools` under the name `Tools` too, but a clone on Linux does not.
    fn is_found_by_other_name(&self, path: &Path) -> bool {
        // macOS may list an accent in another form than the one that git stores.
        if !(cfg!(windows) || (cfg!(target_os = "macos") && path.as_os_str().is_ascii())) {
            return false;
        }
        let (Some(dir), Some(name)) = (path.parent(), path.file_name()) else { return false };
        self.listing(dir).is_some_and(|listing| !listing.contains(name))
    }

    fn listing(&self, dir: &Path) -> Option<Arc<DirListing>> {
        let read = || read_entries(&self.root.join(dir)).ok().map(DirListing::new).map(Arc::new);
        self.listings.get_or_insert_with(dir.as_os_str(), read)
    }
}

impl Tree for Disk {
    fn id(&self) -> Id {
        self.id
    }

    fn root(&self) -> &Path {
        &self.root
    }

    fn entry(&self, path: &Path) -> Entry {
        self.entries.get_or_insert_with(path.as_os_str(), || self.look_up(path))
    }

    fn content(&self, path: &Path) -> Result<Vec<u8>, ReadError> {
        self.as_git_sees(path, read_file(&self.root.join(path)))
    }

    fn resolved_content(&self, path: &Path, real: &Path) -> Result<Vec<u8>, ReadError> {
        self.as_git_sees(real, read_settled(&self.root.join(path), || read_once(&self.root.join(real))))
    }

    fn names(&self, dir: &Path) -> Names {
        // A directory that cannot be read offers nothing to pi either.
        let on_disk = self.listing(dir).map(|listing| listing.names.clone()).unwrap_or_default();
        let Some(index) = self.sparse_index() else { return on_disk };
        let in_index = index.names(dir);
        let left_off = in_index.iter().filter(|name| index.is_outside_checkout(&dir.join(name)));
        BTreeSet::from_iter(on_disk.iter().chain(left_off)).into_iter().cloned().collect()
    }

    fn ignore_cache(&self) -> Option<&IgnoreCache> {
        Some(&self.ignore_cache)
    }

    fn is_repository(&self) -> bool {
        self.is_repository
    }

    fn is_tracked(&self, path: &Path) -> bool {
        self.index().is_some_and(|index| index.is_tracked(path))
    }
}

/// Reads a file, and waits first if pi is in the middle of saving it.
pub fn read_file(path: &Path) -> Result<Vec<u8>, ReadError> {
    read_settled(path, || read_once(path))
}

fn read_once(path: &Path) -> Result<Vec<u8>, ReadError> {
    let file = File::open(path)?;
    read_stream(&file, file.metadata()?.len())
}

/// Reads to the end, or to the limit on a file's size. `expected_length` only says how much memory to reserve.
pub fn read_stream(input: impl Read, expected_length: u64) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::with_capacity(expected_length.min(MAX_FILE_BYTES) as usize);
    input.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_BYTES { Err(ReadError::TooLarge) } else { Ok(bytes) }
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::NotFound => Self::Missing,
            ErrorKind::IsADirectory => Self::Dir,
            _ => Self::Failed(error.to_string()),
        }
    }
}
