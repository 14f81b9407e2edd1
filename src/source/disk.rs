//! A repository, or a plain directory, as it is on the disk.

use std::cell::RefCell;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::FxHashMap;
use walkdir::FileType;
use walkdir::cursor::{Dir, ReadDirBuffer};

use super::git::{Repository, Snapshot};
use super::lock::read_settled;
use super::recent::Recent;
use crate::tree::{Entry, IgnoreFiles, MAX_FILE_BYTES, ReadError, Tree};

/// It remembers what it saw, so it serves one run.
// Aligned away from the counts of its `Arc`, which every thread keeps changing.
#[repr(align(64))]
pub struct Disk {
    root: PathBuf,
    /// The root as it is handed to the system: empty if it is the current directory, which saves a walk on each call.
    base: PathBuf,
    is_repository: bool,
    ignore_files: IgnoreFiles,
    recent: Recent<Entry>,
    /// The names in the `.pi` directories that a search listed.
    listed: Mutex<FxHashMap<OsString, Vec<OsString>>>,
    repository: OnceLock<Option<Arc<Repository>>>,
    index: OnceLock<Option<Snapshot>>,
    index_bytes: OnceLock<u64>,
    listings: AtomicU64,
}

impl Disk {
    /// A directory outside any repository. `root` is absolute.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        let root = root.into();
        Self {
            base: root.clone(),
            root,
            is_repository: false,
            ignore_files: IgnoreFiles::default(),
            recent: Recent::new(),
            listed: Mutex::default(),
            repository: OnceLock::new(),
            index: OnceLock::new(),
            index_bytes: OnceLock::new(),
            listings: AtomicU64::new(0),
        }
    }

    /// `cwd` is the current directory of the process.
    pub fn seen_from(self, cwd: &Path) -> Self {
        Self { base: self.root.strip_prefix(cwd).unwrap_or(&self.root).into(), ..self }
    }

    /// A directory that holds `.git`, which is not opened until it is needed.
    pub fn work_tree(root: impl Into<PathBuf>) -> Self {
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
    pub(super) fn remember(&self, dir: &Path, names: Vec<OsString>) {
        self.listed.lock().expect("no holder panics").insert(dir.into(), names);
    }

    fn look_up(&self, path: &Path) -> Entry {
        // Git's own files are no part of the repository's content, and in CI they hold a token.
        let may_be_git = matches!(path.as_os_str().as_encoded_bytes(), [.., b'.', _, _, _]);
        if may_be_git && path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(".git")) {
            return Entry::Opaque;
        }
        let full = self.base.join(path);
        match fs::symlink_metadata(&full).map(|metadata| metadata.file_type()) {
            Ok(kind) if kind.is_file() => Entry::File,
            Ok(kind) if kind.is_dir() => Entry::Dir,
            Ok(kind) if kind.is_symlink() => fs::read_link(&full).map_or(Entry::Opaque, Entry::Link),
            Ok(_) => Entry::Special,
            Err(error) if error.kind() == ErrorKind::PermissionDenied => Entry::Opaque,
            Err(_) => Entry::Missing,
        }
    }
}

impl Tree for Disk {
    fn root(&self) -> &Path {
        &self.root
    }

    fn entry(&self, path: &Path) -> Entry {
        self.recent.get_or(path, || self.look_up(path))
    }

    fn content(&self, path: &Path) -> Result<Vec<u8>, ReadError> {
        read_file(&self.base.join(path))
    }

    fn resolved_content(&self, path: &Path, real: &Path) -> Result<Vec<u8>, ReadError> {
        read_settled(&self.base.join(path), || read_once(&self.base.join(real)))
    }

    fn names(&self, dir: &Path) -> Vec<OsString> {
        let mut names = Vec::new();
        // A directory that cannot be read offers nothing to pi either.
        let full = self.base.join(dir);
        _ = list(if full.as_os_str().is_empty() { &self.root } else { &full }, |name, _| names.push(name.into()));
        names
    }

    fn is_surely_missing(&self, path: &Path) -> bool {
        // The system follows them.
        self.entry(path) == Entry::Missing
    }

    fn ignore_files(&self) -> Option<&IgnoreFiles> {
        Some(&self.ignore_files)
    }

    fn is_repository(&self) -> bool {
        self.is_repository
    }

    /// One project is quickest to list. For many, the index is: it is read once the listings have cost as much.
    fn maybe_tracked(&self, dir: &Path) -> Vec<OsString> {
        const INDEX_BYTES_PER_LISTING: u64 = 4096;
        if let Some(Some(index)) = self.index.get() {
            return index.names(dir);
        }
        if let Some(names) = self.listed.lock().expect("no holder panics").get(dir.as_os_str()) {
            return names.clone();
        }
        let listings = self.listings.fetch_add(1, Ordering::Relaxed);
        let index_bytes =
            || *self.index_bytes.get_or_init(|| self.repository().map_or(u64::MAX, |it| it.index_bytes()));
        // Asked only now and then, so that the other threads go on listing while one reads it.
        let is_due = listings % 64 == 63 && listings * INDEX_BYTES_PER_LISTING > index_bytes();
        is_due.then(|| self.index()).flatten().map_or_else(|| self.names(dir), |index| index.names(dir))
    }

    fn is_tracked(&self, path: &Path) -> bool {
        self.index().is_some_and(|index| index.is_tracked(path))
    }
}

/// Visits each entry of a directory, with no system call and no allocation for it.
pub(super) fn list(dir: &Path, mut visit: impl FnMut(&OsStr, FileType)) -> io::Result<()> {
    let mut entries = Dir::open(dir)?.read_dir(ReadDirBuffer::new())?;
    while let Some(entry) = entries.next() {
        let entry = entry?;
        visit(entry.file_name(), entry.file_type());
    }
    Ok(())
}

/// Reads a file, and waits first if pi is in the middle of saving it.
pub fn read_file(path: &Path) -> Result<Vec<u8>, ReadError> {
    read_settled(path, || read_once(path))
}

fn read_once(path: &Path) -> Result<Vec<u8>, ReadError> {
    // Nearly every file ends before this, and to ask for its length first would cost more than reading it.
    const USUAL_BYTES: usize = 16 << 10;
    thread_local!(static START: RefCell<Vec<u8>> = RefCell::new(Vec::with_capacity(USUAL_BYTES)));
    let file = File::open(path)?;
    START.with_borrow_mut(|start| {
        start.clear();
        match (&file).take(USUAL_BYTES as u64).read_to_end(start)? {
            USUAL_BYTES => read_stream(start.chain(&file), file.metadata()?.len()),
            _ => Ok(start.clone()),
        }
    })
}

/// Reads to the end, or to the limit on a file's size. Room is made for the `likely` length at once.
pub fn read_stream(input: impl Read, likely: u64) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::with_capacity(likely.min(MAX_FILE_BYTES) as usize);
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
