//! The core's only view of a repository. Paths are relative to its root, and nothing outside it is ever opened.

mod ignore;
mod ignore_file;
pub mod links;
mod overlay;
mod paths;
mod unignored;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use ignore::{IgnoreCache, IgnoreRules};
pub use overlay::Overlay;
pub use paths::{dir_of, join, path_in, relative, relative_string, to_slash, to_slash_os};
pub use unignored::Unignored;

use crate::id::Id;
use crate::json::Document;
use crate::text::Source;

pub const MAX_FILE_BYTES: u64 = 16 << 20;

/// The names in a directory. They are shared, since thousands of projects may each ask for those of one directory.
pub type Names = Arc<[OsString]>;

/// What stands at a path. A link is not followed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entry {
    Missing,
    File,
    Dir,
    Link(PathBuf),
    /// A device, a pipe or a socket.
    Special,
    /// We cannot look inside: a submodule in the index, or a directory that may not be read.
    Opaque,
}

/// What a path leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathKind {
    Missing,
    File,
    Dir,
    Special,
    Opaque,
    /// The path leaves the repository, by `..` or by a link.
    Outside,
    Loop,
}

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("there is no such file")]
    Missing,
    #[error("it is a directory")]
    Dir,
    #[error("it is a device or a pipe, not a file")]
    Special,
    #[error("it leads out of the repository, and is not opened")]
    Outside,
    #[error("its symbolic links go round in a loop")]
    Loop,
    #[error("it is larger than 16 MiB, which no settings file needs")]
    TooLarge,
    #[error("{0}")]
    Failed(String),
}

pub trait Tree: Send + Sync {
    /// The disk, the index and a revision have the same root and paths, so caches tell them apart by this.
    fn id(&self) -> Id;

    /// The id of the tree without any fixes laid over it, for caches of files that no fix changes.
    fn base_id(&self) -> Id {
        self.id()
    }

    /// The absolute path by which the repository is named in reports.
    fn root(&self) -> &Path;

    /// `path` has no link before its last part.
    fn entry(&self, path: &Path) -> Entry;

    /// Follows links, within the repository, to the real path and what is there.
    fn resolve(&self, path: &Path) -> (PathBuf, PathKind) {
        links::resolve(self, path)
    }

    /// The bytes of an [`Entry::File`], refused above [`MAX_FILE_BYTES`].
    fn content(&self, path: &Path) -> Result<Vec<u8>, ReadError>;

    /// The content of `real`, to which the links in `path` lead. The disk needs both, since pi's lock is beside `path`.
    fn resolved_content(&self, _path: &Path, real: &Path) -> Result<Vec<u8>, ReadError> {
        self.content(real)
    }

    /// The content of a file that a revision does not hold, because it is in a submodule or an installed package.
    fn installed_content(&self, _path: &Path) -> Option<Vec<u8>> {
        None
    }

    /// The names in an [`Entry::Dir`], in any order.
    fn names(&self, dir: &Path) -> Names;

    /// False for a plain directory, in which nothing is tracked.
    fn is_repository(&self) -> bool {
        true
    }

    /// Where to keep the `.gitignore` files once they are parsed, for a tree that is asked often.
    fn ignore_cache(&self) -> Option<&IgnoreCache> {
        None
    }

    /// Whether git tracks the file, or something in the directory, at `path`.
    fn is_tracked(&self, path: &Path) -> bool;
}

impl dyn Tree + '_ {
    pub fn kind(&self, path: &Path) -> PathKind {
        self.resolve(path).1
    }

    pub fn read(&self, path: &Path) -> Result<Arc<Source>, ReadError> {
        match self.resolve(path) {
            (real, PathKind::File) => Ok(Source::new(self.root(), path, self.resolved_content(path, &real)?)),
            (_, PathKind::Missing) => Err(ReadError::Missing),
            (_, PathKind::Dir) => Err(ReadError::Dir),
            (_, PathKind::Special) => Err(ReadError::Special),
            (_, PathKind::Opaque) => Err(ReadError::Failed("a directory on the way cannot be read".into())),
            (_, PathKind::Outside) => Err(ReadError::Outside),
            (_, PathKind::Loop) => Err(ReadError::Loop),
        }
    }

    /// None if the file cannot be read, or is too large to parse. The document may still have syntax errors.
    pub fn read_json(&self, path: &Path) -> Option<Document> {
        Document::parse(self.read(path).ok()?).ok()
    }

    /// Like `read`, for a file that may come from a submodule or an installed package.
    pub fn read_or_installed(&self, path: &Path) -> Result<Arc<Source>, ReadError> {
        self.read(path).or_else(|error| Ok(Source::new(self.root(), path, self.installed_content(path).ok_or(error)?)))
    }

    /// The sorted names in a directory; none if it is no directory.
    pub fn list(&self, dir: &Path) -> Vec<OsString> {
        let mut names = self.list_unsorted(dir).to_vec();
        names.sort();
        names
    }

    /// The same names, in any order.
    pub fn list_unsorted(&self, dir: &Path) -> Names {
        let (real, PathKind::Dir) = self.resolve(dir) else { return Names::default() };
        self.names(&real)
    }
}
