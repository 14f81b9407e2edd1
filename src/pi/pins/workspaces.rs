//! The members of a workspace: the directories that its `package.json` or `pnpm-workspace.yaml` lists.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::glob;
use crate::pi::resources::Manifest;
use crate::tree::{Entry, Tree};

pub const PNPM_FILE: &str = "pnpm-workspace.yaml";

/// `**` is followed this deep, since members lie near the root and the repository may be large.
const MAX_DEPTH: usize = 3;
/// No real workspace has more patterns, and each one costs a search.
const MAX_PATTERNS: usize = 200;

pub fn members(tree: &dyn Tree, root: &Path, manifest: &Manifest) -> BTreeSet<PathBuf> {
    let pnpm_file = tree.read(&root.join(PNPM_FILE)).ok();
    let pnpm_text = pnpm_file.as_ref().map(|source| String::from_utf8_lossy(source.bytes())).unwrap_or_default();
    let patterns = manifest.workspaces().into_iter().chain(pnpm_patterns(&pnpm_text)).take(MAX_PATTERNS);
    let (excluding, including): (Vec<_>, Vec<_>) = patterns.partition(|pattern| pattern.starts_with('!'));
    let excluded: BTreeSet<_> = excluding.iter().flat_map(|pattern| expand(tree, root, &pattern[1..])).collect();
    including.iter().flat_map(|pattern| expand(tree, root, pattern)).filter(|dir| !excluded.contains(dir)).collect()
}

/// The items of the list under `packages:`.
fn pnpm_patterns(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.lines().skip_while(|line| !line.starts_with("packages:")).skip(1);
    let items = lines.take_while(|line| !line.starts_with(char::is_alphabetic));
    items.filter_map(|line| Some(line.trim().strip_prefix('-')?.split(" #").next()?.trim().trim_matches(['"', '\''])))
}

fn expand(tree: &dyn Tree, root: &Path, pattern: &str) -> BTreeSet<PathBuf> {
    let mut dirs = BTreeSet::from([root.to_path_buf()]);
    let mut has_descended = false;
    for part in pattern.split('/').filter(|part| !["", "."].contains(part)) {
        if part != "**" {
            dirs = subdirectories(tree, &dirs, part);
        } else if !has_descended {
            has_descended = true;
            let mut level = dirs.clone();
            for _ in 0..MAX_DEPTH {
                level = subdirectories(tree, &level, "*");
                dirs.extend(level.iter().cloned());
            }
        }
    }
    dirs
}

fn subdirectories(tree: &dyn Tree, parents: &BTreeSet<PathBuf>, pattern: &str) -> BTreeSet<PathBuf> {
    let is_wanted = |name: &str| name != "node_modules" && name != ".git" && glob::matches(pattern, name);
    let mut found = BTreeSet::new();
    for parent in parents {
        let names = tree.list_unsorted(parent);
        let wanted = names.iter().filter(|name| name.to_str().is_some_and(is_wanted));
        found.extend(wanted.map(|name| parent.join(name)).filter(|dir| tree.entry(dir) == Entry::Dir));
    }
    found
}
