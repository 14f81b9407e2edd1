//! Which paths the `.gitignore` files cover.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use super::ignore_file::IgnoreFile;
use super::{Entry, PathKind, Tree, to_slash};
use crate::cache::Cache;

const FILE_NAME: &str = ".gitignore";

/// No path is longer on Linux, so the parts beyond this length are not matched.
const MAX_PATH_BYTES: usize = 4096;

/// What is known about each directory of one tree, so that a path costs one look-up and not one for each of its parts.
#[derive(Default)]
pub struct IgnoreCache(Cache<OsString, DirIgnores>);

#[derive(Clone, Default)]
struct DirIgnores {
    is_ignored: bool,
    /// Like git, we read no ignore file behind a link.
    is_behind_link: bool,
    rules: IgnoreRules,
}

/// The ignore files that apply in a directory. A later one overrides an earlier one.
#[derive(Clone, Default)]
pub struct IgnoreRules(Vec<Arc<IgnoreFile>>);

impl IgnoreRules {
    /// Adds a file that is kept outside the work tree and applies to all of it, such as `.git/info/exclude`.
    pub fn add_text(&mut self, text: &[u8]) {
        self.0.push(Arc::new(IgnoreFile::parse(Path::new(""), text)));
    }

    /// Adds the directory's own file, if it has one that is not a link.
    pub fn enter(&mut self, tree: &dyn Tree, dir: &Path) {
        let file = dir.join(FILE_NAME);
        if tree.entry(&file) == Entry::File {
            self.0.push(Arc::new(IgnoreFile::parse(dir, &tree.content(&file).unwrap_or_default())));
        }
    }

    /// Whether a pattern covers the path itself. The directories above it are not checked.
    pub fn cover(&self, path: &Path, is_dir: impl FnOnce() -> bool) -> bool {
        if self.0.is_empty() {
            return false;
        }
        let (path, is_dir) = (to_slash(path), is_dir());
        self.0.iter().rev().find_map(|file| file.ignores(&path, is_dir)).unwrap_or(false)
    }
}

impl dyn Tree + '_ {
    /// Whether the repository's own files ignore the path. A user's global rules do not count, because CI has none.
    /// A missing path may be a directory, so it is matched as one.
    pub fn is_ignored(&self, path: &Path) -> bool {
        let path = path.ancestors().find(|part| part.as_os_str().len() <= MAX_PATH_BYTES).unwrap_or(path);
        let Some(dir) = path.parent() else { return false };
        let around = self.ignores_in(dir);
        around.is_ignored || around.rules.cover(path, || self.kind(path) != PathKind::File)
    }

    /// Whether only this clone has the path. Git ignores no file that it tracks.
    pub fn is_private(&self, path: &Path) -> bool {
        self.is_ignored(path) && !self.is_tracked(path)
    }

    fn ignores_in(&self, dir: &Path) -> DirIgnores {
        let work_out = || {
            let mut here = dir.parent().map(|parent| self.ignores_in(parent)).unwrap_or_default();
            if dir.parent().is_some() {
                here.is_ignored = here.is_ignored || here.rules.cover(dir, || true);
                here.is_behind_link = here.is_behind_link || self.entry(dir) != Entry::Dir;
            }
            if !here.is_ignored && !here.is_behind_link {
                here.rules.enter(self, dir);
            }
            here
        };
        match self.ignore_cache() {
            Some(IgnoreCache(cache)) => cache.get_or_insert_with(dir.as_os_str(), work_out),
            None => work_out(),
        }
    }
}
