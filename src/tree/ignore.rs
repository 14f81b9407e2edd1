//! Whether the repository's own `.gitignore` files cover a path. A user's global rules do not count, since CI has none.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, RwLock};

use gix::bstr::ByteSlice;
use gix::glob::pattern::{Case, Mode};
use gix::ignore::Search;
use rustc_hash::FxHashMap;

use super::{Entry, PathKind, Tree, below, slashed};

/// The rules of each ignore file that was read.
#[derive(Default)]
pub struct IgnoreFiles(RwLock<FxHashMap<OsString, Arc<Search>>>);

impl dyn Tree + '_ {
    /// A pattern that ends in `/` covers no file. A missing path may be a folder, so it is matched as one.
    pub fn is_ignored(&self, path: &Path) -> bool {
        let (mut files, mut so_far) = (Vec::new(), PathBuf::with_capacity(path.as_os_str().len()));
        // Like git, we read no ignore file behind a link.
        let mut is_folder = true;
        path.components().any(|part| {
            is_folder = is_folder && (so_far.as_os_str().is_empty() || self.entry(&so_far) == Entry::Folder);
            files.extend(is_folder.then(|| self.ignore_rules(&so_far)).flatten());
            so_far.push(part);
            let text = if files.is_empty() { return false } else { slashed(&so_far) };
            let verdict = |rules: &Arc<Search>| {
                let matching = |as_folder| {
                    rules.pattern_matching_relative_path(text.as_bytes().as_bstr(), Some(as_folder), Case::Sensitive)
                };
                let found = matching(true)?;
                let is_only_for_folders = found.pattern.mode.contains(Mode::MUST_BE_DIR);
                let is_file = is_only_for_folders && so_far == path && self.kind(path) == PathKind::File;
                let found = if is_file { matching(false)? } else { found };
                Some(!found.pattern.is_negative())
            };
            files.iter().rev().find_map(verdict).unwrap_or(false)
        })
    }

    fn ignore_rules(&self, folder: &Path) -> Option<Arc<Search>> {
        let file = Some(below(folder, ".gitignore")).filter(|file| self.entry(file) == Entry::File)?;
        let kept = self.ignore_files().map(|files| &files.0);
        if let Some(rules) = kept.and_then(|kept| kept.read().expect("no holder panics").get(file.as_os_str()).cloned())
        {
            return Some(rules);
        }
        let mut rules = Search::default();
        // Patterns that cannot be read ignore nothing.
        _ = rules.add_patterns_buffer(&self.content(&file).ok()?, &file, Some(Path::new("")), Default::default());
        let rules = Arc::new(rules);
        if let Some(kept) = kept {
            kept.write().expect("no holder panics").insert(file.into(), rules.clone());
        }
        Some(rules)
    }
}
