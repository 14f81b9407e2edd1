//! A repository, or a plain folder, as it is on the disk.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use rustc_hash::FxHashMap;
use walkdir::FileType;
use walkdir::cursor::{Dir, ReadDirBuffer};

use super::git::{Repository, Snapshot};
use crate::tree::{Entry, IgnoreFiles, MAX_FILE_BYTES, ReadError, Tree, below};

type Recent = FxHashMap<OsString, Entry>;

/// Most questions are about the project at hand, and a small table stays in the processor's cache.
const MOST_RECENT: usize = 256;

/// On a cache line of its own.
#[derive(Default)]
#[repr(align(128))]
struct PerThread(Mutex<Recent>);

/// It remembers what it saw, so it serves one run.
pub struct Disk {
    root: Arc<Path>,
    /// The root as it is handed to the system: empty if it is the current folder, which saves a walk on each call.
    base: Arc<Path>,
    is_repository: bool,
    ignore_files: IgnoreFiles,
    recent: [PerThread; 16],
    /// The names in the folders that a search listed.
    listed: Mutex<FxHashMap<OsString, Vec<OsString>>>,
    repository: OnceLock<Option<Arc<Repository>>>,
    index: OnceLock<Option<Snapshot>>,
    index_bytes: OnceLock<u64>,
    listings: AtomicU64,
}

impl Disk {
    /// A folder outside any repository. `root` is absolute.
    pub fn new(root: impl Into<Arc<Path>>) -> Self {
        let (root, (recent, listed, ignore_files, repository, index, index_bytes, listings)) =
            (root.into(), Default::default());
        Self {
            base: Arc::clone(&root),
            root,
            is_repository: false,
            ignore_files,
            recent,
            listed,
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

    /// Takes over what a search saw.
    pub(super) fn remember(&self, folder: &Path, names: Vec<OsString>) {
        self.listed.lock().expect("no holder panics").insert(folder.into(), names);
    }

    fn recent(&self) -> MutexGuard<'_, Recent> {
        let thread = rayon::current_thread_index().unwrap_or(0);
        self.recent[thread % self.recent.len()].0.lock().expect("no holder panics")
    }

    fn look_up(&self, path: &Path) -> Entry {
        // Git's own files are no part of the repository's content, and in CI they hold a token.
        let may_be_git = matches!(path.as_os_str().as_encoded_bytes(), [.., b'.', _, _, _]);
        if may_be_git && path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(".git")) {
            return Entry::Opaque;
        }
        let full = below(&self.base, path);
        match fs::symlink_metadata(&full).map(|metadata| metadata.file_type()) {
            Ok(kind) if kind.is_file() => Entry::File,
            Ok(kind) if kind.is_dir() => Entry::Folder,
            Ok(kind) if kind.is_symlink() => fs::read_link(&full).map_or(Entry::Opaque, Entry::Link),
            Ok(_) => Entry::Special,
            Err(error) if error.kind() == ErrorKind::PermissionDenied => Entry::Opaque,
            Err(_) => Entry::Missing,
        }
    }
}

impl Tree for Disk {
    fn root(&self) -> &Arc<Path> {
        &self.root
    }

    fn entry(&self, path: &Path) -> Entry {
        let mut recent = self.recent();
        if let Some(entry) = recent.get(path.as_os_str()) {
            return entry.clone();
        }
        let entry = self.look_up(path);
        if recent.len() == MOST_RECENT {
            recent.clear();
        }
        recent.insert(path.into(), entry.clone());
        entry
    }

    fn content(&self, path: &Path) -> Result<Vec<u8>, ReadError> {
        read_limited(File::open(below(&self.base, path))?)
    }

    fn names(&self, folder: &Path) -> Vec<OsString> {
        if let Some(names) = self.listed.lock().expect("no holder panics").get(folder.as_os_str()) {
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
        if let Some(Some(index)) = self.index.get() {
            return index.names(folder);
        }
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
