//! Whether the repository's own `.gitignore` files cover a path. A user's global rules do not count, since CI has none.

use std::path::Path;

use gix::bstr::ByteSlice;
use gix::glob::pattern::Case;
use gix::ignore::Search;

use super::{Tree, slashed};

impl dyn Tree + '_ {
    /// A missing path may be a folder, so it is matched as one.
    pub fn is_ignored(&self, path: &Path) -> bool {
        let mut rules = Search::default();
        let mut so_far = std::path::PathBuf::new();
        path.components().any(|part| {
            let file = so_far.join(".gitignore");
            if let Ok(source) = self.read(&file) {
                // Patterns that cannot be read ignore nothing.
                _ = rules.add_patterns_buffer(source.bytes(), file, Some(Path::new("")), Default::default());
            }
            so_far.push(part);
            let text = slashed(&so_far);
            let found = rules.pattern_matching_relative_path(text.as_bytes().as_bstr(), Some(true), Case::Sensitive);
            found.is_some_and(|found| !found.pattern.is_negative())
        })
    }
}
