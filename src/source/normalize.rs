//! One way to write each path. Windows accepts many for the same file, and paths are compared as text.

use std::io;
use std::path::{Component, Path, PathBuf, Prefix};

/// Like [`Path::canonicalize`], but without the `\\?\` that makes a path on Windows differ from all others.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().map(with_plain_prefix)
}

/// An absolute path with each name as the disk has it. No link is followed, and the path need not exist.
///
/// On Windows, `c:/work/.PI`, `\\?\C:\Work\.pi` and the short form `C:\WORK\PI~1` all become `C:\Work\.pi`.
pub fn normalize(absolute: PathBuf) -> PathBuf {
    if !cfg!(windows) {
        return absolute;
    }
    let plain = with_plain_prefix(absolute);
    // Windows itself cancels `..` without a look at the disk.
    with_stored_names(&std::path::absolute(&plain).unwrap_or(plain))
}

fn with_stored_names(path: &Path) -> PathBuf {
    let (Some(dir), Some(name)) = (path.parent(), path.file_name()) else { return path.into() };
    match real_path(path) {
        Ok(real) if real == path => real,
        Ok(real) if !path.is_symlink() => with_stored_names(dir).join(real.file_name().unwrap_or(name)),
        _ => with_stored_names(dir).join(name),
    }
}

/// The `dunce` crate keeps `\\?\` on long paths and on network shares. std adds it again where Windows needs it.
fn with_plain_prefix(path: PathBuf) -> PathBuf {
    let mut parts = path.components();
    let Some(Component::Prefix(prefix)) = parts.next() else { return path };
    let plain = match prefix.kind() {
        Prefix::Disk(letter) | Prefix::VerbatimDisk(letter) => format!("{}:", char::from(letter)),
        Prefix::VerbatimUNC(server, share) => format!(r"\\{}\{}", server.display(), share.display()),
        _ => return path,
    };
    Path::new(&plain).components().chain(parts).collect()
}

#[cfg(all(test, windows))]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn each_way_to_write_a_prefix_gives_the_plain_one() {
        for (written, plain) in
            [("c:/a/b", r"C:\a\b"), (r"\\?\c:\a", r"C:\a"), (r"\\?\UNC\server\share\a", r"\\server\share\a")]
        {
            assert_eq!(with_plain_prefix(written.into()).as_os_str(), plain);
        }
    }

    #[test]
    fn names_get_the_letter_case_that_the_disk_has() {
        let top = tempfile::tempdir().unwrap();
        let top = real_path(top.path()).unwrap();
        fs::create_dir(top.join("Shop")).unwrap();
        assert_eq!(normalize(top.join("gone/../sHOP/New.json")).as_os_str(), top.join(r"Shop\New.json"));
    }
}
