//! Which files pi loads from a directory.

use std::cell::Cell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::Manifest;
use crate::tree::{self, PathKind, Tree};

/// Links and nested directories can lead to the same files again and again, so one [`FileScanner`] stops after this many.
pub const MAX_SCANNED_ENTRIES: usize = 200_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Resource {
    Extensions,
    Skills,
    Prompts,
    Themes,
}

impl Resource {
    pub const ALL: [Self; 4] = [Self::Extensions, Self::Skills, Self::Prompts, Self::Themes];

    /// Its key in the settings and in a manifest, and the directory that pi searches by default.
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
}

/// Finds the files that entries bring in, within a limit on its total work.
pub struct FileScanner<'a> {
    tree: &'a dyn Tree,
    scanned: Cell<usize>,
}

impl<'a> FileScanner<'a> {
    pub fn new(tree: &'a dyn Tree) -> Self {
        Self { tree, scanned: Cell::new(0) }
    }

    /// The file at `path`, or the files that pi finds in that directory.
    /// None if a part of it cannot be read, or if the scanner [is exhausted](Self::is_exhausted).
    pub fn files_at(&self, resource: Resource, path: &Path) -> Option<Vec<PathBuf>> {
        let mut scan = Scan { scanner: self, resource, files: Vec::new(), seen: HashSet::new() };
        scan.visit(path, 0)?;
        Some(scan.files)
    }

    pub fn is_exhausted(&self) -> bool {
        self.scanned.get() > MAX_SCANNED_ENTRIES
    }

    /// Counts entries against the limit. None once it is passed.
    pub(super) fn count(&self, entries: usize) -> Option<()> {
        self.scanned.set(self.scanned.get() + entries);
        (!self.is_exhausted()).then_some(())
    }
}

struct Scan<'a> {
    scanner: &'a FileScanner<'a>,
    resource: Resource,
    files: Vec<PathBuf>,
    /// The real paths of the directories visited, because links may form a loop.
    seen: HashSet<PathBuf>,
}

impl Scan<'_> {
    fn visit(&mut self, path: &Path, depth: usize) -> Option<()> {
        match self.scanner.tree.resolve(path) {
            (_, PathKind::File) => {
                let has_ending =
                    self.resource.endings().iter().any(|ending| path.extension().is_some_and(|e| e == *ending));
                // Deeper down, only a file called `SKILL.md` is a skill.
                let is_too_deep = self.resource == Resource::Skills && depth > 1;
                if depth == 0 || (has_ending && !is_too_deep) {
                    self.files.push(path.into());
                }
            }
            (real, PathKind::Dir) => {
                if self.seen.insert(real) {
                    self.visit_dir(path, depth)?;
                }
            }
            (_, PathKind::Outside | PathKind::Opaque) => return None,
            (_, PathKind::Missing | PathKind::Special | PathKind::Loop) => {}
        }
        Some(())
    }

    fn visit_dir(&mut self, dir: &Path, depth: usize) -> Option<()> {
        let tree = self.scanner.tree;
        self.scanner.count(1)?;
        let main_files = match self.resource {
            Resource::Extensions => entry_points(self.scanner, dir)?,
            Resource::Skills => existing(tree, [dir.join("SKILL.md")]).collect(),
            Resource::Prompts | Resource::Themes => Vec::new(),
        };
        if !main_files.is_empty() || (self.resource == Resource::Extensions && depth > 0) {
            self.files.extend(main_files);
            return Some(());
        }
        let names = tree.list(dir);
        self.scanner.count(names.len())?;
        for name in names {
            if !name.as_encoded_bytes().starts_with(b".") && name != "node_modules" {
                self.visit(&dir.join(name), depth + 1)?;
            }
        }
        Some(())
    }
}

/// The scripts that make a directory one extension: those in its manifest, or else its index.
fn entry_points(scanner: &FileScanner, dir: &Path) -> Option<Vec<PathBuf>> {
    let manifest = Manifest::read(scanner.tree, dir);
    let listed = manifest.as_ref().and_then(|manifest| manifest.entries(Resource::Extensions)).unwrap_or_default();
    scanner.count(listed.len())?;
    let scripts: Vec<_> = existing(scanner.tree, listed.iter().filter_map(|entry| tree::join(dir, entry))).collect();
    Some(if scripts.is_empty() { Vec::from_iter(index_script(scanner.tree, dir)) } else { scripts })
}

pub(super) fn index_script(tree: &dyn Tree, dir: &Path) -> Option<PathBuf> {
    existing(tree, ["index.ts", "index.js"].map(|index| dir.join(index))).next()
}

fn existing(tree: &dyn Tree, paths: impl IntoIterator<Item = PathBuf>) -> impl Iterator<Item = PathBuf> {
    paths.into_iter().filter(move |path| tree.kind(path) != PathKind::Missing)
}
