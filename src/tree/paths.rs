//! Operations on paths that `std` lacks. Nothing here looks at a tree.

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

/// In settings, these are ordinary characters of a name, as on Linux. Windows would take them for a separator and a
/// drive, so there a path holds a character for private use in their place. Cygwin and WSL use the same ones.
const WINDOWS_STAND_INS: [(&str, &str); 2] = [("\\", "\u{f05c}"), (":", "\u{f03a}")];

/// Joins as Node's `path.resolve` does on Linux: `..` cancels a name without a look at the disk, and only `/` separates
/// names. None if that leaves the root.
pub fn join(dir: &Path, relative: &str) -> Option<PathBuf> {
    if relative.starts_with('/') {
        return None;
    }
    let mut path = PathBuf::with_capacity(dir.as_os_str().len() + 1 + relative.len());
    path.push(dir);
    for step in relative.split('/') {
        match step {
            "" | "." => {}
            ".." => path.pop().then_some(())?,
            name if cfg!(windows) => path.push(
                WINDOWS_STAND_INS.iter().fold(name.to_owned(), |name, (real, stand_in)| name.replace(real, stand_in)),
            ),
            name => path.push(name),
        }
    }
    Some(path)
}

/// The path from the directory `from` to `to`. Both must start at the same place, and hold no `..`.
/// No such path leads to another drive, so then the result is `to`.
pub fn relative(from: &Path, to: &Path) -> PathBuf {
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 && to.is_absolute() {
        return to.into();
    }
    from.components().skip(shared).map(|_| Component::ParentDir).chain(to.components().skip(shared)).collect()
}

/// A path as settings, git and reports write it, with `/` on every platform.
pub fn to_slash(path: &Path) -> String {
    let text = path.to_string_lossy();
    if !cfg!(windows) {
        return text.into_owned();
    }
    WINDOWS_STAND_INS.iter().fold(text.replace('\\', "/"), |text, (real, stand_in)| text.replace(stand_in, real))
}

/// Like [`to_slash`], but it keeps a Unix name that is not UTF-8.
pub fn to_slash_os(path: PathBuf) -> OsString {
    if cfg!(windows) { to_slash(&path).into() } else { path.into() }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_slash_separates_names_on_every_platform() {
        for name in [r"..\tools", r"\tools", "C:", "C:tools", "github:me"] {
            let path = join(Path::new(".pi"), name).unwrap();
            assert_eq!((path.components().count(), to_slash(&path)), (2, format!(".pi/{name}")));
        }
    }

    #[cfg(windows)]
    #[test]
    fn a_path_on_another_drive_stays_absolute() {
        assert_eq!(relative_string(Path::new(r"C:\work"), Path::new(r"D:\work\.pi")), "D:/work/.pi");
    }
}
