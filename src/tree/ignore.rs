//! What `.gitignore` files cover.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, RwLock};

use gix::glob::pattern::Case;
use gix::ignore::Search;
use rustc_hash::FxHashMap;

use super::{Entry, PathKind, Tree, to_slash};

const FILE_NAME: &str = ".gitignore";

/// The patterns of each ignore file that was read.
#[derive(Default)]
pub struct IgnoreFiles(RwLock<FxHashMap<OsString, Arc<Search>>>);

/// The ignore files in force in a directory, the weakest first.
#[derive(Clone, Default)]
pub struct IgnoreRules(Vec<Arc<Search>>);

impl IgnoreRules {
    /// For a file that is kept outside the work tree, and applies to all of it.
    pub fn add_text(&mut self, text: &[u8]) {
        self.0.push(parse(text, Path::new(FILE_NAME)));
    }

    /// Adds the directory's own file, if it has one. Like git, we read none that is a link.
    pub fn enter(&mut self, tree: &dyn Tree, dir: &Path) {
        let file = dir.join(FILE_NAME);
        if tree.entry(&file) != Entry::File {
            return;
        }
        let kept = tree.ignore_files().map(|files| &files.0);
        let known = kept.and_then(|kept| kept.read().expect("no holder panics").get(file.as_os_str()).cloned());
        self.0.extend(known.or_else(|| {
            let patterns = parse(&tree.content(&file).ok()?, &file);
            if let Some(kept) = kept {
                kept.write().expect("no holder panics").insert(file.into(), patterns.clone());
            }
            Some(patterns)
        }));
    }

    /// Whether a pattern covers the path itself, whatever holds for the directories around it.
    pub fn cover(&self, path: &Path, is_dir: impl FnOnce() -> bool) -> bool {
        if self.0.is_empty() {
            return false;
        }
        let (path, is_dir) = (to_slash(path), Some(is_dir()));
        let last_match = |patterns: &Arc<Search>| {
            let found = patterns.pattern_matching_relative_path(path.as_str().into(), is_dir, Case::Sensitive)?;
            Some(!found.pattern.is_negative())
        };
        self.0.iter().rev().find_map(last_match).unwrap_or(false)
    }
}

fn parse(text: &[u8], file: &Path) -> Arc<Search> {
    let mut patterns = Search::default();
    // Patterns that cannot be read ignore nothing.
    _ = patterns.add_patterns_buffer(text, file, Some(Path::new("")), Default::default());
    Arc::new(patterns)
}

impl dyn Tree + '_ {
    /// By the repository's own files: a user's global rules do not count, since CI has none.
    /// A missing path may be a directory, so it is matched as one.
    pub fn is_ignored(&self, path: &Path) -> bool {
        let (mut rules, mut so_far) = (IgnoreRules::default(), PathBuf::with_capacity(path.as_os_str().len()));
        let mut can_enter = true;
        path.components().any(|part| {
            can_enter = can_enter && (so_far.as_os_str().is_empty() || self.entry(&so_far) == Entry::Dir);
            if can_enter {
                rules.enter(self, &so_far);
            }
            so_far.push(part);
            rules.cover(&so_far, || so_far != path || self.kind(path) != PathKind::File)
        })
    }
}
