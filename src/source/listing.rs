//! The entries of one directory on the disk. One listing answers many questions that would each be a system call.

use std::cmp::Ordering;
use std::ffi::{OsStr, OsString};
use std::fs::{self, FileType};
use std::io;
use std::path::Path;

use crate::tree::{Entry, Names};

pub struct DirListing {
    /// Sorted without regard to case.
    pub names: Names,
    /// The type of each, in the same order.
    types: Vec<FileType>,
}

impl DirListing {
    pub fn new(mut entries: Vec<(OsString, FileType)>) -> Self {
        entries.sort_unstable_by(|(a, _), (b, _)| compare_ignoring_case(a, b));
        let types = entries.iter().map(|&(_, file_type)| file_type).collect();
        Self { names: entries.into_iter().map(|(name, _)| name).collect(), types }
    }

    /// Whether an entry has exactly this name.
    pub fn contains(&self, name: &OsStr) -> bool {
        let first = self.names.partition_point(|listed| compare_ignoring_case(listed, name).is_lt());
        self.names[first..].iter().take_while(|listed| listed.eq_ignore_ascii_case(name)).any(|listed| listed == name)
    }

    /// None where only the system can tell: some file systems ignore case, or the form of an accent.
    pub fn entry(&self, name: &OsStr) -> Option<Entry> {
        match self.names.binary_search_by(|listed| compare_ignoring_case(listed, name)) {
            Ok(index) if self.names[index] == name && self.types[index].is_file() => Some(Entry::File),
            Ok(index) if self.names[index] == name && self.types[index].is_dir() => Some(Entry::Dir),
            Err(_) if name.is_ascii() => Some(Entry::Missing),
            _ => None,
        }
    }
}

/// The name and type of each entry, in the order of the file system.
pub fn read_entries(dir: &Path) -> io::Result<Vec<(OsString, FileType)>> {
    fs::read_dir(dir)?.map(|entry| entry.and_then(|entry| Ok((entry.file_name(), entry.file_type()?)))).collect()
}

fn compare_ignoring_case(a: &OsStr, b: &OsStr) -> Ordering {
    let lower = |byte: &u8| byte.to_ascii_lowercase();
    a.as_encoded_bytes().iter().map(lower).cmp(b.as_encoded_bytes().iter().map(lower))
}
