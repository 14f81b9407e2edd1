//! Which paths the `.gitignore` files cover.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, RwLock};

use rustc_hash::FxHashMap;

use super::ignore_file::IgnoreFile;
use super::{Entry, PathKind, Tree, to_slash};

const FILE_NAME: &str = ".gitignore";

/// No path is longer on Linux, so the parts beyond this length are not matched.
const MAX_PATH_BYTES: usize = 4096;

/// A cache of the parsed ignore files of one tree.
#[derive(Default)]
pub struct IgnoreFiles(RwLock<FxHashMap<OsString, Arc<IgnoreFile>>>);

impl IgnoreFiles {
    fn get_or_read(&self, file: &Path, read: impl FnOnce() -> Arc<IgnoreFile>) -> Arc<IgnoreFile> {
        if let Some(known) = self.0.read().expect("no holder panics").get(file.as_os_str()) {
            return known.clone();
        }
        let parsed = read();
        self.0.write().expect("no holder panics").insert(file.into(), parsed.clone());
        parsed
    }
}

/// The ignore files that apply in a directory. A later one overrides an earlier one.
#[derive(Clone, Default)]
pub struct IgnoreRules(Vec<Arc<IgnoreFile>>);

impl IgnoreRules {
    /// Adds a file that is kept outside the work tree and applies to all of it, such as `.git/info/exclude`.
    pub fn add_text(&mut self, text: &[u8]) {
        self.0.push(Arc::new(IgnoreFile::parse(Path::new(""), text)));
    }

    /// Adds the directory's own file, if it has one. Like git, this does not follow a link.
    pub fn enter(&mut self, tree: &dyn Tree, dir: &Path) {
        let file = dir.join(FILE_NAME);
        if tree.entry(&file) != Entry::File {
            return;
        }
        let read = || Arc::new(IgnoreFile::parse(dir, &tree.content(&file).unwrap_or_default()));
        self.0.push(match tree.ignore_files() {
            Some(cache) => cache.get_or_read(&file, read),
            None => read(),
        });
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
        let (mut rules, mut prefix) = (IgnoreRules::default(), PathBuf::new());
        let mut is_real_dir = true;
        for part in path.components() {
            is_real_dir = is_real_dir && (prefix.as_os_str().is_empty() || self.entry(&prefix) == Entry::Dir);
            if is_real_dir {
                rules.enter(self, &prefix);
            }
            prefix.push(part);
            if prefix.as_os_str().len() > MAX_PATH_BYTES {
                break;
            }
            if rules.cover(&prefix, || prefix != path || self.kind(path) != PathKind::File) {
                return true;
            }
        }
        false
    }
}
