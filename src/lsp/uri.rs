//! Converts between `file:` URIs and paths.

use std::path::{Path, PathBuf};

use gen_lsp_types::Uri;
use percent_encoding::percent_decode_str;

use crate::escape;
use crate::tree;

/// None for what is not a local file, such as the old side of a diff.
pub fn to_path(uri: &Uri) -> Option<PathBuf> {
    let path = uri.0.strip_prefix("file://")?;
    let path = percent_decode_str(path.strip_prefix("localhost").unwrap_or(path)).decode_utf8().ok()?;
    // `/C:/project` names a drive.
    let path = if cfg!(windows) { path.strip_prefix('/')? } else { &path };
    Path::new(path).is_absolute().then(|| path.into())
}

pub fn from_path(absolute: &Path) -> Uri {
    Uri(format!("file:///{}", escape::uri_path(tree::to_slash(absolute).trim_start_matches('/'))))
}

#[cfg(unix)]
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_file_on_this_machine_has_a_path() {
        let path = |text: &str| to_path(&Uri(text.into()));
        for local in ["file:///a%20b/c", "file://localhost/a%20b/c"] {
            assert_eq!(path(local), Some("/a b/c".into()), "{local}");
        }
        for other in ["file://server/c", "file://localhost2/c", "git:///c"] {
            assert_eq!(path(other), None, "{other}");
        }
    }
}
