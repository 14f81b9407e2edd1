//! The core's only view of a repository. Paths are relative to its root, and nothing outside it is ever opened.

mod ignore;
mod overlay;

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

pub use ignore::IgnoreFiles;
pub use overlay::Overlay;

use crate::text::{Source, pieces};

pub const MAX_FILE_BYTES: u64 = 16 << 20;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// What stands at a path. A link is not followed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entry {
    Missing,
    File,
    Folder,
    Link(PathBuf),
    /// A device, a pipe or a socket.
    Special,
    /// We cannot look inside: a submodule in the index, or a folder that may not be read.
    Opaque,
}

/// What a path leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathKind {
    Missing,
    File,
    Folder,
    Special,
    Opaque,
    /// By `..` or by a link.
    Outside,
    Loop,
}

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("there is no such file")]
    Missing,
    #[error("it is a folder")]
    Folder,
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

pub trait Tree: Sync {
    /// The absolute path by which the repository is named in reports.
    fn root(&self) -> &Arc<Path>;

    /// `path` has no link before its last part.
    fn entry(&self, path: &Path) -> Entry;

    /// The bytes of an [`Entry::File`], refused above [`MAX_FILE_BYTES`].
    fn content(&self, path: &Path) -> Result<Vec<u8>, ReadError>;

    /// The names in an [`Entry::Folder`], in any order.
    fn names(&self, folder: &Path) -> Vec<OsString>;

    /// False for a plain folder, in which nothing is tracked.
    fn is_repository(&self) -> bool {
        true
    }

    /// Where to keep the `.gitignore` files once they are parsed, for a tree that is asked often.
    fn ignore_files(&self) -> Option<&IgnoreFiles> {
        None
    }

    /// At least those names in a folder that git tracks.
    fn maybe_tracked(&self, folder: &Path) -> Vec<OsString> {
        self.names(folder)
    }

    /// Whether git tracks the file, or something in the folder, at `path`.
    fn is_tracked(&self, path: &Path) -> bool;
}

impl dyn Tree + '_ {
    /// Follows links, within the repository, to the real path and what is there.
    pub fn resolve(&self, path: &Path) -> (PathBuf, PathKind) {
        let mut real = PathBuf::with_capacity(path.as_os_str().len());
        let kind = self.follow(&mut real, path, &mut 0);
        (real, kind)
    }

    fn follow(&self, real: &mut PathBuf, path: &Path, links: &mut usize) -> PathKind {
        let mut kind = PathKind::Folder;
        for part in path.components() {
            kind = match (kind, part) {
                (PathKind::File | PathKind::Special, _) => return PathKind::Missing,
                (PathKind::Folder, Component::CurDir) => kind,
                (PathKind::Folder, Component::ParentDir) if real.pop() => kind,
                (PathKind::Folder, Component::Normal(name)) => {
                    real.push(name);
                    match self.entry(real) {
                        Entry::Missing => PathKind::Missing,
                        Entry::File => PathKind::File,
                        Entry::Folder => PathKind::Folder,
                        Entry::Special => PathKind::Special,
                        Entry::Opaque => PathKind::Opaque,
                        Entry::Link(_) if *links == MAX_LINKS => PathKind::Loop,
                        Entry::Link(target) => {
                            *links += 1;
                            real.pop();
                            let inside = target.strip_prefix(self.root()).inspect(|_| real.clear());
                            self.follow(real, inside.unwrap_or(&target), links)
                        }
                    }
                }
                (PathKind::Folder, _) => PathKind::Outside,
                _ => break,
            };
        }
        kind
    }

    pub fn kind(&self, path: &Path) -> PathKind {
        self.resolve(path).1
    }

    pub fn read(&self, path: &Path) -> Result<Arc<Source>, ReadError> {
        match self.resolve(path) {
            (real, PathKind::File) => Ok(Source::new(self.root().clone(), path, self.content(&real)?)),
            (_, PathKind::Missing) => Err(ReadError::Missing),
            (_, PathKind::Folder) => Err(ReadError::Folder),
            (_, PathKind::Special) => Err(ReadError::Special),
            (_, PathKind::Opaque) => Err(ReadError::Failed("a folder on the way cannot be read".into())),
            (_, PathKind::Outside) => Err(ReadError::Outside),
            (_, PathKind::Loop) => Err(ReadError::Loop),
        }
    }

    /// The sorted names in a folder; none if it is no folder.
    pub fn list(&self, folder: &Path) -> Vec<OsString> {
        let (real, PathKind::Folder) = self.resolve(folder) else { return Vec::new() };
        let mut names = self.names(&real);
        names.sort();
        names
    }
}

/// Joins as Node's `path.resolve` does: `..` cancels a name without a look at the disk. None if that leaves the root.
pub fn join(folder: &Path, relative: &str) -> Option<PathBuf> {
    let mut path = PathBuf::with_capacity(folder.as_os_str().len() + relative.len() + 1);
    path.extend(Some(folder).filter(|folder| !folder.as_os_str().is_empty()));
    let is_anchored = relative.starts_with(std::path::is_separator) || (cfg!(windows) && relative.contains(':'));
    for step in pieces(Some(relative).filter(|_| !is_anchored)?, [b'/', std::path::MAIN_SEPARATOR as u8]) {
        match step {
            "" | "." => {}
            ".." => path.pop().then_some(())?,
            name => path.push(name),
        }
    }
    Some(path)
}

/// `Path::join` in one allocation, for the paths that are made for every file.
pub fn below(folder: &Path, rest: impl AsRef<Path>) -> PathBuf {
    let mut path = PathBuf::with_capacity(folder.as_os_str().len() + rest.as_ref().as_os_str().len() + 1);
    path.extend([folder, rest.as_ref()].into_iter().filter(|part| !part.as_os_str().is_empty()));
    path
}

/// The way from the folder `from` to `to`. Both start at the same place, and hold no `..`.
pub fn relative(from: &Path, to: &Path) -> PathBuf {
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    from.components().skip(shared).map(|_| Component::ParentDir).chain(to.components().skip(shared)).collect()
}

/// A path as settings, git and reports write it, with `/` on every platform.
pub fn slashed(path: &Path) -> String {
    let text = path.to_string_lossy();
    if cfg!(windows) { text.replace('\\', "/") } else { text.into_owned() }
}

/// [`relative`], and [`slashed`].
pub fn way(from: &Path, to: &Path) -> String {
    slashed(&relative(from, to))
}
