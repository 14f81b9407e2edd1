//! Paths as text: nothing here looks at a tree.

use std::path::{Component, Path, PathBuf, is_separator};

use gix::bstr::ByteSlice;

use crate::scan::pieces;

/// Joins as Node's `path.resolve` does: `..` cancels a name without a look at the disk. None if that leaves the root.
pub fn join(folder: &Path, relative: &str) -> Option<PathBuf> {
    let mut path = PathBuf::with_capacity(folder.as_os_str().len() + relative.len() + 1);
    path.extend(Some(folder).filter(|folder| !folder.as_os_str().is_empty()));
    let is_anchored = relative.starts_with(is_separator) || (cfg!(windows) && relative.contains(':'));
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

/// `Path::ends_with` for one name, and a path with no `.` or closing slash. It takes a tenth of the time.
#[inline]
pub fn is_named(path: &Path, name: &str) -> bool {
    let before = path.as_os_str().as_encoded_bytes().strip_suffix(name.as_bytes());
    before.is_some_and(|before| before.last().is_none_or(|&byte| is_separator(byte.into())))
}

/// `Path::parent`, likewise.
pub fn parent(path: &Path) -> Option<&Path> {
    let bytes = path.as_os_str().as_encoded_bytes();
    match bytes.iter().rposition(|&byte| byte == b'/') {
        Some(slash @ 1..) if cfg!(unix) && slash + 1 < bytes.len() => bytes[..slash].to_path().ok(),
        None if cfg!(unix) && !bytes.is_empty() => Some(Path::new("")),
        _ => path.parent(),
    }
}

/// Its [`parent`], or itself if it has none.
pub fn folder_of(path: &Path) -> &Path {
    parent(path).unwrap_or(path)
}

/// `Path::ancestors`, by [`parent`].
pub fn upwards(path: &Path) -> impl Iterator<Item = &Path> {
    std::iter::successors(Some(path), |path| parent(path))
}

/// `Path::strip_prefix`, likewise; all of `path` if it is not in `folder`. Both are absolute.
pub fn inside<'a>(folder: &Path, path: &'a Path) -> &'a Path {
    match path.as_os_str().as_encoded_bytes().strip_prefix(folder.as_os_str().as_encoded_bytes()) {
        Some([b'/', rest @ ..]) if let Ok(rest) = rest.to_path() => rest,
        _ => path.strip_prefix(folder).unwrap_or(path),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_forms_agree_with_the_standard_ones() {
        let paths = ["", "/", ".pi", "a.pi", "a/.pi", "/a", "/a/.pi", "/a/.pi/b", "/ab/.pi"].map(Path::new);
        for path in paths {
            assert_eq!(is_named(path, ".pi"), path.ends_with(".pi"), "{path:?}");
            assert_eq!(parent(path).map(Path::as_os_str), path.parent().map(Path::as_os_str), "{path:?}");
            for folder in paths.into_iter().filter(|folder| folder.has_root()) {
                assert_eq!(inside(folder, path), path.strip_prefix(folder).unwrap_or(path), "{path:?} in {folder:?}");
            }
        }
    }
}
