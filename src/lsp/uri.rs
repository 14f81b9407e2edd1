//! Converts between `file:` URIs and paths.

use std::path::{Path, PathBuf};

use gen_lsp_types::Uri;
use percent_encoding::percent_decode_str;

use crate::escape;
use crate::tree;

/// None for what is not a local file, such as the old side of a diff.
pub fn to_path(uri: &Uri) -> Option<PathBuf> {
    let path = percent_decode_str(uri.0.strip_prefix("file://")?).decode_utf8().ok()?;
    // `/C:/project` names a drive.
    let path = if cfg!(windows) { path.strip_prefix('/')? } else { &path };
    Path::new(path).is_absolute().then(|| path.into())
}

pub fn from_path(absolute: &Path) -> Uri {
    Uri(format!("file:///{}", escape::uri_path(tree::to_slash(absolute).trim_start_matches('/'))))
}
