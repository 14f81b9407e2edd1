//! Operations on paths that `std` lacks. Nothing here looks at a tree.

use std::path::{Component, Path, PathBuf, is_separator};

/// Joins as Node's `path.resolve` does: `..` cancels a name without a look at the disk. None if that leaves the root.
pub fn join(dir: &Path, relative: &str) -> Option<PathBuf> {
    if relative.starts_with(is_separator) || (cfg!(windows) && relative.contains(':')) {
        return None;
    }
    let mut path = dir.to_path_buf();
    for step in relative.split(is_separator) {
        match step {
            "" | "." => {}
            ".." => path.pop().then_some(())?,
            name => path.push(name),
        }
    }
    Some(path)
}

/// The path from the directory `from` to `to`. Both must start at the same place, and hold no `..`.
pub fn relative(from: &Path, to: &Path) -> PathBuf {
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    from.components().skip(shared).map(|_| Component::ParentDir).chain(to.components().skip(shared)).collect()
}

/// A path as settings, git and reports write it, with `/` on every platform.
pub fn to_slash(path: &Path) -> String {
    let text = path.to_string_lossy();
    if cfg!(windows) { text.replace('\\', "/") } else { text.into_owned() }
}

/// The [`relative`] path, written with `/`.
pub fn relative_string(from: &Path, to: &Path) -> String {
    to_slash(&relative(from, to))
}

/// The parent of a path. A root is its own parent.
pub fn dir_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// The part of `path` that is inside `dir`, or all of it if it is elsewhere.
pub fn path_in<'a>(dir: &Path, path: &'a Path) -> &'a Path {
    path.strip_prefix(dir).unwrap_or(path)
}
