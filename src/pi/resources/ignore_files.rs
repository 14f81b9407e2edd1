//! The ignore files that pi obeys inside a directory of resources. It reads them a little differently from git.

use std::ffi::OsString;
use std::path::Path;

use crate::tree::{self, IgnoreRules, Tree};

const FILE_NAMES: [&str; 3] = [".gitignore", ".ignore", ".fdignore"];

/// Its paths start at the directory where the search began. Letter case makes no difference.
#[derive(Clone, Default)]
pub struct IgnoreFiles(Option<IgnoreRules>);

impl IgnoreFiles {
    /// Adds the files of `dir`, which holds `names`. `top` is the directory where the search began.
    pub fn with_files_in(&self, tree: &dyn Tree, top: &Path, dir: &Path, names: &[OsString]) -> Self {
        let mut rules = self.0.clone();
        for name in FILE_NAMES.into_iter().filter(|wanted| names.iter().any(|name| name == wanted)) {
            let Ok(source) = tree.read(&dir.join(name)) else { continue };
            let relative = tree::path_in(top, dir);
            let prefix = if relative == "" { String::new() } else { tree::to_slash(relative) + "/" };
            let text = String::from_utf8_lossy(source.bytes());
            let lines: String = text.lines().filter_map(|line| with_prefix(line, &prefix)).collect();
            rules.get_or_insert_default().add_text(lines.to_lowercase().as_bytes());
        }
        Self(rules)
    }

    /// `top` is the directory where the search began.
    pub fn cover(&self, top: &Path, path: &Path, is_dir: bool) -> bool {
        let Some(rules) = &self.0 else { return false };
        rules.cover(Path::new(&tree::to_slash(tree::path_in(top, path)).to_lowercase()), || is_dir)
    }
}

/// pi drops a leading slash, and puts the directory before each pattern. None for a comment or a blank line.
fn with_prefix(line: &str, prefix: &str) -> Option<String> {
    if line.trim().is_empty() || line.trim().starts_with('#') {
        return None;
    }
    let (sign, pattern) = line.strip_prefix('!').map_or(("", line), |pattern| ("!", pattern));
    Some(format!("{sign}{prefix}{}\n", pattern.strip_prefix('/').unwrap_or(pattern)))
}
