//! Which files pi loads from a directory.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::Manifest;
use crate::tree::{self, PathKind, Tree};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resource {
    Extensions,
    Skills,
    Prompts,
    Themes,
}

impl Resource {
    pub const ALL: [Self; 4] = [Self::Extensions, Self::Skills, Self::Prompts, Self::Themes];

    /// Its key in the settings and in a manifest, and the directory in which pi looks unasked.
    pub fn name(self) -> &'static str {
        ["extensions", "skills", "prompts", "themes"][self as usize]
    }

    fn endings(self) -> &'static [&'static str] {
        match self {
            Self::Extensions => &["ts", "js"],
            Self::Skills | Self::Prompts => &["md"],
            Self::Themes => &["json"],
        }
    }

    /// The files that an entry brings in: the file itself, or those found in the directory.
    /// None if part of it is out of our sight.
    pub fn files_at(self, tree: &dyn Tree, path: &Path) -> Option<Vec<PathBuf>> {
        let mut scan = Scan { resource: self, tree, files: Vec::new(), seen: HashSet::new() };
        scan.visit(path, 0)?;
        Some(scan.files)
    }
}

struct Scan<'a> {
    resource: Resource,
    tree: &'a dyn Tree,
    files: Vec<PathBuf>,
    /// Real paths, since links may lead round in a circle.
    seen: HashSet<PathBuf>,
}

impl Scan<'_> {
    fn visit(&mut self, path: &Path, depth: usize) -> Option<()> {
        match self.tree.resolve(path) {
            (_, PathKind::File) => {
                let has_ending =
                    self.resource.endings().iter().any(|ending| path.extension().is_some_and(|e| e == *ending));
                let is_loose_skill = self.resource == Resource::Skills && depth > 1;
                self.files.extend((depth == 0 || (has_ending && !is_loose_skill)).then(|| path.into()));
            }
            (real, PathKind::Dir) => {
                return if self.seen.insert(real) { self.dir(path, depth) } else { Some(()) };
            }
            (_, PathKind::Outside | PathKind::Opaque) => return None,
            (_, PathKind::Missing | PathKind::Special | PathKind::Loop) => {}
        }
        Some(())
    }

    fn dir(&mut self, dir: &Path, depth: usize) -> Option<()> {
        let whole = match self.resource {
            Resource::Extensions => entry_points(self.tree, dir),
            Resource::Skills => existing(self.tree, [dir.join("SKILL.md")]).collect(),
            Resource::Prompts | Resource::Themes => Vec::new(),
        };
        if !whole.is_empty() || (self.resource == Resource::Extensions && depth > 0) {
            self.files.extend(whole);
            return Some(());
        }
        let names = self.tree.list(dir);
        let mut shown =
            names.iter().filter(|name| !name.as_encoded_bytes().starts_with(b".") && *name != "node_modules");
        shown.try_for_each(|name| self.visit(&dir.join(name), depth + 1))
    }
}

/// The scripts that make a directory one extension: those in its manifest, or else its index.
fn entry_points(tree: &dyn Tree, dir: &Path) -> Vec<PathBuf> {
    let manifest = Manifest::read(tree, dir);
    let listed = manifest.iter().flat_map(|manifest| manifest.entries(Resource::Extensions).unwrap_or_default());
    let listed: Vec<_> = existing(tree, listed.filter_map(|entry| tree::join(dir, entry))).collect();
    if !listed.is_empty() {
        return listed;
    }
    existing(tree, ["index.ts", "index.js"].map(|index| dir.join(index))).take(1).collect()
}

fn existing(tree: &dyn Tree, paths: impl IntoIterator<Item = PathBuf>) -> impl Iterator<Item = PathBuf> {
    paths.into_iter().filter(move |path| tree.kind(path) != PathKind::Missing)
}
