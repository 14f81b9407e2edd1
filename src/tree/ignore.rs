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

/// What is known about the paths of one tree, so that each is matched against the patterns once.
#[derive(Default)]
pub struct IgnoreCache {
    dirs: Cache<OsString, DirIgnores>,
    /// Only the paths that some ignore file applies to are here.
    paths: Cache<OsString, bool>,
}

#[derive(Clone, Default)]
struct DirIgnores {
    is_ignored: bool,
    /// Like git, we read no ignore file behind a link.
    is_behind_link: bool,
    rules: IgnoreRules,
}

/// The ignore files that apply in a directory. A later one overrides an earlier one.
#[derive(Clone, Default)]
pub struct IgnoreRules(Arc<[Arc<IgnoreFile>]>);

impl IgnoreRules {
    /// Adds a file that is kept outside the work tree and applies to all of it, such as `.git/info/exclude`.
    pub fn add_text(&mut self, text: &[u8]) {
        self.push(IgnoreFile::parse(Path::new(""), text));
    }

    /// Adds the directory's own file, if it has one that is not a link.
    pub fn enter(&mut self, tree: &dyn Tree, dir: &Path) {
        let file = dir.join(FILE_NAME);
        if tree.entry(&file) == Entry::File {
            self.push(IgnoreFile::parse(dir, &tree.content(&file).unwrap_or_default()));
        }
    }

    fn push(&mut self, file: IgnoreFile) {
        self.0 = self.0.iter().cloned().chain([Arc::new(file)]).collect();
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
    pub fn is_ignored(&self, mut path: &Path) -> bool {
        let cache = self.ignore_cache().map(|cache| &cache.paths);
        if let Some(known) = cache.and_then(|cache| cache.get(path.as_os_str())) {
            return known;
        }
        while path.as_os_str().len() > MAX_PATH_BYTES {
            path = path.parent().unwrap_or(Path::new(""));
        }
        let Some(dir) = path.parent() else { return false };
        let around = self.ignores_in(dir);
        if around.is_ignored || around.rules.0.is_empty() {
            return around.is_ignored;
        }
        let is_covered = || around.rules.cover(path, || self.kind(path) != PathKind::File);
        cache.map_or_else(is_covered, |cache| cache.get_or_insert_with(path.as_os_str(), is_covered))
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
            Some(cache) => cache.dirs.get_or_insert_with(dir.as_os_str(), work_out),
            None => work_out(),
        }
    }
}
