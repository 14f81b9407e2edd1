//! A repository, or a plain directory, as it is on the disk.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::git::{Repository, Snapshot};
use super::lock::read_settled;
use crate::cache::Cache;
use crate::id::Id;
use crate::tree::{Entry, IgnoreFiles, MAX_FILE_BYTES, ReadError, Tree};

/// It remembers what it saw, so it serves one run.
pub struct Disk {
    id: Id,
    root: PathBuf,
    is_repository: bool,
    ignore_files: IgnoreFiles,
    entries: Cache<OsString, Entry>,
    repository: OnceLock<Option<Arc<Repository>>>,
    index: OnceLock<Option<Snapshot>>,
}

impl Disk {
    /// A directory outside any repository. `root` is absolute.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self {
            id: Id::unique(),
            root: root.into(),
            is_repository: false,
            ignore_files: IgnoreFiles::default(),
            entries: Cache::default(),
            repository: OnceLock::new(),
            index: OnceLock::new(),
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
        self.index.get_or_init(|| Snapshot::index(self.repository()?).ok()).as_ref()
    }

    fn look_up(&self, path: &Path) -> Entry {
        // Git's own files are no part of the repository's content, and in CI they hold a token.
        if path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(".git")) {
            return Entry::Opaque;
        }
        let absolute = self.root.join(path);
        match fs::symlink_metadata(&absolute).map(|metadata| metadata.file_type()) {
            Ok(kind) if kind.is_file() => Entry::File,
            Ok(kind) if kind.is_dir() => Entry::Dir,
            Ok(kind) if kind.is_symlink() => fs::read_link(&absolute).map_or(Entry::Opaque, Entry::Link),
            Ok(_) => Entry::Special,
            Err(error) if error.kind() == ErrorKind::PermissionDenied => Entry::Opaque,
            Err(_) => Entry::Missing,
        }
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
        read_file(&self.root.join(path))
    }

    fn resolved_content(&self, path: &Path, real: &Path) -> Result<Vec<u8>, ReadError> {
        read_settled(&self.root.join(path), || read_once(&self.root.join(real)))
    }

    fn names(&self, dir: &Path) -> Vec<OsString> {
        // A directory that cannot be read offers nothing to pi either.
        fs::read_dir(self.root.join(dir)).into_iter().flatten().flatten().map(|entry| entry.file_name()).collect()
    }

    fn ignore_files(&self) -> Option<&IgnoreFiles> {
        Some(&self.ignore_files)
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
