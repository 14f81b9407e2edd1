//! Converts between `file:` URIs and paths.

use std::path::{Path, PathBuf};

use gen_lsp_types::Uri;
use url::Url;

use crate::source::normalize;

/// The path as a report gives it. None for what is not a file, such as the old side of a diff.
pub fn to_path(uri: &Uri) -> Option<PathBuf> {
    parse(uri).map(normalize)
}

/// Only Windows has paths for files on another host.
fn parse(uri: &Uri) -> Option<PathBuf> {
    Url::parse(&uri.0).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok()
}

/// None for a path that is not absolute, such as the name of a built-in profile.
pub fn from_path(path: &Path) -> Option<Uri> {
    Url::from_file_path(path).ok().map(|url| Uri(url.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn path(uri: &str) -> Option<PathBuf> {
        parse(&Uri(uri.into()))
    }

    #[test]
    #[cfg(unix)]
    fn only_a_file_on_this_machine_has_a_path() {
        for local in ["file:///a%20b/c", "file:/a%20b/c", "file://localhost/a%20b/c", "FILE:///a b/d/../c"] {
            assert_eq!(path(local), Some("/a b/c".into()), "{local}");
        }
        for other in ["file://server/c", "file://localhost2/c", "git:///c", "untitled:c", "/c", ""] {
            assert_eq!(path(other), None, "{other}");
        }
    }

    #[test]
    #[cfg(windows)]
    fn a_path_starts_with_a_drive_or_a_share() {
        for local in ["file:///C:/a%20b", "file:///c%3A/a%20b", "file:/c:/a%20b", "file://localhost/C:/a%20b"] {
            assert_eq!(path(local), Some(r"C:\a b".into()), "{local}");
        }
        assert_eq!(path("file://server/share/a"), Some(r"\\server\share\a".into()));
        assert_eq!(from_path(Path::new(r"\\server\share\a")), Some(Uri("file://server/share/a".into())));
        assert_eq!([path("file:///a"), path("git:///C:/a")], [None, None]);
    }

    #[test]
    fn a_path_with_special_characters_goes_there_and_back() {
        let file = std::env::temp_dir().join("a b#c%20é");
        assert_eq!(parse(&from_path(&file).unwrap()), Some(file));
        assert_eq!(from_path(Path::new("relative")), None);
    }
}
