//! A repository, or a plain folder, as it is on the disk.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::hash::BuildHasher;
use std::io::{self, ErrorKind, Read};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use rustc_hash::{FxBuildHasher, FxHashMap};
use walkdir::FileType;
use walkdir::cursor::{Dir, ReadDirBuffer};

use super::git::{Repository, Snapshot};
use crate::tree::{Entry, IgnoreFiles, MAX_FILE_BYTES, ReadError, Tree, below};

/// What is asked about again and again. A file seldom is.
enum Seen {
    Missing,
    /// With its names, if a search kept them.
    Folder(Option<Vec<OsString>>),
}

type Folders = FxHashMap<OsString, Seen>;

/// It remembers the folders and the gaps that it saw, so it serves one run.
pub struct Disk {
    root: Arc<Path>,
    /// The root as it is handed to the system: empty if it is the current folder, which saves a walk on each call.
    base: Arc<Path>,
    is_repository: bool,
    ignore_files: IgnoreFiles,
    /// In shards, so that threads seldom wait for one another.
    folders: [Mutex<Folders>; 16],
    repository: OnceLock<Option<Arc<Repository>>>,
    index: OnceLock<Option<Snapshot>>,
    index_bytes: OnceLock<u64>,
    listings: AtomicU64,
}

impl Disk {
    /// A folder outside any repository. `root` is absolute.
    pub fn new(root: impl Into<Arc<Path>>) -> Self {
        let (root, (folders, ignore_files, repository, index, index_bytes, listings)) =
            (root.into(), Default::default());
        Self {
            base: Arc::clone(&root),
            root,
            is_repository: false,
            ignore_files,
            folders,
            repository,
            index,
            index_bytes,
            listings,
        }
    }

    /// `cwd` is the current folder of the process.
    pub fn seen_from(self, cwd: &Path) -> Self {
        Self { base: self.root.strip_prefix(cwd).unwrap_or(&self.root).into(), ..self }
    }

    /// A folder that holds `.git`, which is not opened until it is needed.
    pub fn work_tree(root: impl Into<Arc<Path>>) -> Self {
        Self { is_repository: true, ..Self::new(root) }
    }

    pub(super) fn repository(&self) -> Option<&Arc<Repository>> {
        self.repository.get_or_init(|| self.is_repository.then(|| Repository::at(&self.root).ok())?).as_ref()
    }

    /// None if git cannot be read: the files on the disk can be linted all the same.
    pub fn index(&self) -> Option<&Snapshot> {
        self.index.get_or_init(|| Snapshot::index(self.repository()?).ok()).as_ref()
    }

    /// Takes over what a search saw: a folder with no link on the way to it.
    pub(super) fn remember(&self, folder: &Path, names: Vec<OsString>) {
        self.shard(folder).insert(folder.into(), Seen::Folder(Some(names)));
        for parent in folder.ancestors().skip(1) {
            let mut shard = self.shard(parent);
            if shard.contains_key(parent.as_os_str()) {
                break;
            }
            shard.insert(parent.into(), Seen::Folder(None));
        }
    }

    fn shard(&self, path: &Path) -> MutexGuard<'_, Folders> {
        let hash = FxBuildHasher.hash_one(path.as_os_str()) >> 24;
        self.folders[hash as usize % self.folders.len()].lock().expect("no holder panics")
    }
}

impl Tree for Disk {
    fn root(&self) -> &Arc<Path> {
        &self.root
    }

    fn entry(&self, path: &Path) -> Entry {
        match self.shard(path).get(path.as_os_str()) {
            Some(Seen::Folder(_)) => return Entry::Folder,
            Some(Seen::Missing) => return Entry::Missing,
            None => {}
        }
        // Git's own files are no part of the repository's content, and in CI they hold a token.
        if path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(".git")) {
            return Entry::Opaque;
        }
        let full = below(&self.base, path);
        match fs::symlink_metadata(&full).map(|metadata| metadata.file_type()) {
            Ok(kind) if kind.is_file() => Entry::File,
            Ok(kind) if kind.is_dir() => {
                self.shard(path).entry(path.into()).or_insert(Seen::Folder(None));
                Entry::Folder
            }
            Ok(kind) if kind.is_symlink() => fs::read_link(&full).map_or(Entry::Opaque, Entry::Link),
            Ok(_) => Entry::Special,
            Err(error) if error.kind() == ErrorKind::PermissionDenied => Entry::Opaque,
            Err(_) => {
                self.shard(path).insert(path.into(), Seen::Missing);
                Entry::Missing
            }
        }
    }

    fn content(&self, path: &Path) -> Result<Vec<u8>, ReadError> {
        read_limited(File::open(below(&self.base, path))?)
    }

    fn names(&self, folder: &Path) -> Vec<OsString> {
        if let Some(Seen::Folder(Some(names))) = self.shard(folder).get(folder.as_os_str()) {
            return names.clone();
        }
        let mut names = Vec::new();
        // A folder that cannot be read offers nothing to pi either.
        let full = below(&self.base, folder);
        _ = list(if full.as_os_str().is_empty() { &self.root } else { &full }, |name, _| names.push(name.into()));
        names
    }

    fn ignore_files(&self) -> Option<&IgnoreFiles> {
        Some(&self.ignore_files)
    }

    fn is_repository(&self) -> bool {
        self.is_repository
    }

    /// One project is quickest to list. For many, the index is: it is read once the listings have cost as much.
    fn maybe_tracked(&self, folder: &Path) -> Vec<OsString> {
        const INDEX_BYTES_PER_LISTING: u64 = 4096;
        let listings = self.listings.fetch_add(1, Ordering::Relaxed);
        let index_bytes =
            || *self.index_bytes.get_or_init(|| self.repository().map_or(u64::MAX, |it| it.index_bytes()));
        let is_due = listings > 64 && listings * INDEX_BYTES_PER_LISTING > index_bytes();
        is_due.then(|| self.index()).flatten().map_or_else(|| self.names(folder), |index| index.names(folder))
    }

    fn is_tracked(&self, path: &Path) -> bool {
        self.index().is_some_and(|index| index.is_tracked(path))
    }
}

/// Visits each entry of a folder, with no system call and no allocation for it.
pub(super) fn list(folder: &Path, mut visit: impl FnMut(&OsStr, FileType)) -> io::Result<()> {
    let mut entries = Dir::open(folder)?.read_dir(ReadDirBuffer::new())?;
    while let Some(entry) = entries.next() {
        let entry = entry?;
        visit(entry.file_name(), entry.file_type());
    }
    Ok(())
}

/// Reads to the end, or to the limit on a file's size.
pub fn read_limited(input: impl Read) -> Result<Vec<u8>, ReadError> {
    // Most settings files fit, so that one read gets them whole.
    let mut bytes = Vec::with_capacity(8192);
    input.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_BYTES { Err(ReadError::TooLarge) } else { Ok(bytes) }
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::NotFound => Self::Missing,
            ErrorKind::IsADirectory => Self::Folder,
            _ => Self::Failed(error.to_string()),
        }
    }
}
