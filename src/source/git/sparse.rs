//! A sparse checkout, in which git keeps some tracked files off the disk.

use std::path::Path;

use gix::bstr::ByteSlice;
use gix::index::Entry;
use gix::index::entry::Flags;

use super::Snapshot;
use crate::tree::{self, Tree};

/// Whether the work tree at `root` may be sparse. This costs far less than opening the repository.
pub fn may_be_sparse(root: &Path) -> bool {
    const PATTERNS: &str = "info/sparse-checkout";
    let dot_git = root.join(".git");
    match dot_git.join(PATTERNS).try_exists() {
        Ok(true) => true,
        Ok(false) if cfg!(unix) => false,
        // In a linked work tree or a submodule, `.git` is a file that names the real directory.
        _ => gix::discover::path::from_gitdir_file(&dot_git).is_ok_and(|dir| dir.join(PATTERNS).exists()),
    }
}

impl Snapshot {
    /// Whether the index has the file, or something in the directory, and git leaves it off the disk on purpose.
    pub fn is_outside_checkout(&self, path: &Path) -> bool {
        let Some(index) = &self.index else { return false };
        if !self.is_tracked(path) {
            return false;
        }
        let is_skipped = |entry: &Entry| entry.flags.contains(Flags::SKIP_WORKTREE);
        let name = tree::to_slash(path);
        if let Some(file) = index.entry_by_path(name.as_bytes().as_bstr()) {
            return is_skipped(file);
        }
        match index.prefixed_entries(format!("{name}/").as_bytes().as_bstr()) {
            Some(inside) if !inside.is_empty() => inside.iter().any(is_skipped),
            // A tracked path with no entry is in a directory that a sparse index has collapsed.
            _ => true,
        }
    }
}
