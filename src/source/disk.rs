//! A repository, or a plain folder, as it is on the disk.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::Path;
use std::sync::Arc;

use crate::tree::{Entry, MAX_FILE_BYTES, ReadError, Tree};

pub struct Disk {
    root: Arc<Path>,
}

impl Disk {
    /// `root` is absolute.
    pub fn new(root: impl Into<Arc<Path>>) -> Self {
        Self { root: root.into() }
    }
}

impl Tree for Disk {
    fn root(&self) -> &Arc<Path> {
        &self.root
    }

    fn entry(&self, path: &Path) -> Entry {
        let path = self.root.join(path);
        match fs::symlink_metadata(&path).map(|metadata| metadata.file_type()) {
            Ok(kind) if kind.is_file() => Entry::File,
            Ok(kind) if kind.is_dir() => Entry::Folder,
            Ok(kind) if kind.is_symlink() => fs::read_link(&path).map_or(Entry::Opaque, Entry::Link),
            Ok(_) => Entry::Special,
            Err(error) if error.kind() == ErrorKind::PermissionDenied => Entry::Opaque,
            Err(_) => Entry::Missing,
        }
    }

    fn content(&self, path: &Path) -> Result<Vec<u8>, ReadError> {
        read_limited(File::open(self.root.join(path))?)
    }

    fn names(&self, folder: &Path) -> Vec<OsString> {
        fs::read_dir(self.root.join(folder)).into_iter().flatten().flatten().map(|entry| entry.file_name()).collect()
    }

    fn is_tracked(&self, _path: &Path) -> bool {
        false
    }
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
