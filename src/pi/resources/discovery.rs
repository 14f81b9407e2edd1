//! Which files pi loads from a directory.

use std::cell::Cell;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::ignore_files::IgnoreFiles;
use super::{Manifest, may_be_script};
use crate::tree::{self, PathKind, Tree};

/// Links and nested directories can lead to the same files again and again, so one [`FileScanner`] stops after this many.
pub const MAX_SCANNED_ENTRIES: usize = 200_000;

pub const SKILL_FILE: &str = "SKILL.md";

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

/// Why pi looks at a path. That decides how deep the files of a directory may be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScanKind {
    /// The settings or a package name the path.
    Named,
    /// It is a directory such as `.pi/prompts`.
    Default,
    /// It is an `.agents/skills`, which other agents read too.
    SharedSkills,
}

/// Why pi passes over a file that looks like a resource.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SkipReason {
    /// This index script makes the whole directory one extension.
    HiddenBy(PathBuf),
    /// It is a script whose ending pi does not search for.
    Ending,
    /// It is `SKILL.md` in another letter case.
    LetterCase,
}

#[derive(Default)]
pub struct Found {
    pub files: Vec<PathBuf>,
    pub skipped: Vec<(PathBuf, SkipReason)>,
    /// The paths that could not be looked into.
    pub unseen: Vec<PathBuf>,
}

/// Finds the files that entries bring in, within a limit on its total work.
pub struct FileScanner<'a> {
    pub(super) tree: &'a dyn Tree,
    scanned: Cell<usize>,
}

impl<'a> FileScanner<'a> {
    pub fn new(tree: &'a dyn Tree) -> Self {
        Self { tree, scanned: Cell::new(0) }
    }

    /// The file at `path`, or the files that pi finds in that directory.
    /// None if a part of it cannot be read, or if the scanner [is exhausted](Self::is_exhausted).
    pub fn files_at(&self, resource: Resource, path: &Path) -> Option<Vec<PathBuf>> {
        let mut found = Found::default();
        self.scan(resource, ScanKind::Named, path, &mut found);
        found.unseen.is_empty().then_some(found.files)
    }

    /// Adds what is at `path` to `found`.
    pub(super) fn scan(&self, resource: Resource, kind: ScanKind, path: &Path, found: &mut Found) {
        let mut scan = Scan { scanner: self, resource, kind, top: path, found, seen: FxHashSet::default() };
        if scan.visit(path, 0, &IgnoreFiles::default()).is_none() {
            found.unseen.push(path.into());
        }
    }

    pub fn is_exhausted(&self) -> bool {
        self.scanned.get() > MAX_SCANNED_ENTRIES
    }

    /// Counts entries against the limit. None once it is passed.
    pub(super) fn count(&self, entries: usize) -> Option<()> {
        self.scanned.set(self.scanned.get().saturating_add(entries));
        (!self.is_exhausted()).then_some(())
    }

    /// The sorted names in a directory. None once the limit is passed.
    pub(super) fn list(&self, dir: &Path) -> Option<Vec<OsString>> {
        self.count(1)?;
        let names = self.tree.list(dir);
        self.count(names.len()).map(|()| names)
    }
}

/// Its methods give None when the scanner is exhausted.
struct Scan<'a> {
    scanner: &'a FileScanner<'a>,
    resource: Resource,
    kind: ScanKind,
    top: &'a Path,
    found: &'a mut Found,
    /// The real paths of the directories visited, because links may form a loop.
    seen: FxHashSet<OsString>,
}

impl Scan<'_> {
    fn visit(&mut self, path: &Path, depth: usize, ignores: &IgnoreFiles) -> Option<()> {
        let (real, kind) = self.scanner.tree.resolve(path);
        if ignores.cover(self.top, path, kind == PathKind::Dir) {
            return Some(());
        }
        match kind {
            PathKind::File => self.visit_file(path, depth),
            PathKind::Dir if self.resource == Resource::Extensions && depth > 0 => self.visit_extension_dir(path)?,
            PathKind::Dir if self.kind == ScanKind::Default && self.resource != Resource::Skills && depth > 0 => {}
            PathKind::Dir if self.seen.insert(real.into()) => self.visit_dir(path, depth, ignores)?,
            PathKind::Outside | PathKind::Opaque => self.found.unseen.push(path.into()),
            PathKind::Dir | PathKind::Missing | PathKind::Special | PathKind::Loop => {}
        }
        Some(())
    }

    fn visit_file(&mut self, file: &Path, depth: usize) {
        let is_at_right_depth = match (self.resource, self.kind) {
            (Resource::Skills, ScanKind::SharedSkills) => depth > 1,
            (Resource::Skills, _) => depth == 1,
            _ => true,
        };
        let is_named_itself = depth == 0 && self.kind == ScanKind::Named;
        if is_named_itself || (self.has_ending(file) && is_at_right_depth) {
            self.found.files.push(file.into());
        } else if self.resource == Resource::Extensions && file.extension().is_some() && may_be_script(file) {
            self.found.skipped.push((file.into(), SkipReason::Ending));
        } else if self.resource == Resource::Skills && is_skill_file_in_other_case(file) {
            self.found.skipped.push((file.into(), SkipReason::LetterCase));
        }
    }

    fn visit_dir(&mut self, dir: &Path, depth: usize, ignores: &IgnoreFiles) -> Option<()> {
        let tree = self.scanner.tree;
        let mut names = self.scanner.list(dir)?;
        let ignores = ignores.with_files_in(tree, self.top, dir, &names);
        names.retain(|name| !name.as_encoded_bytes().starts_with(b".") && name != "node_modules");
        let is_one_resource = match self.resource {
            Resource::Extensions => self.add_manifest_scripts(dir)? || self.add_index(dir, &names),
            Resource::Skills => names.iter().any(|name| name == SKILL_FILE) && self.add_skill(dir, &ignores),
            Resource::Prompts | Resource::Themes => false,
        };
        if !is_one_resource {
            for name in names {
                self.visit(&dir.join(name), depth + 1, &ignores)?;
            }
        }
        Some(())
    }

    /// Below the top, a directory loads only the scripts in its manifest, or else its index.
    fn visit_extension_dir(&mut self, dir: &Path) -> Option<()> {
        if !self.add_manifest_scripts(dir)? && !self.add_index(dir, &[]) {
            let others = self.scanner.list(dir)?.into_iter().map(|name| dir.join(name)).filter(|file| is_index(file));
            self.found.skipped.extend(others.map(|file| (file, SkipReason::Ending)));
        }
        Some(())
    }

    /// Whether the directory has a manifest that names a script which exists.
    fn add_manifest_scripts(&mut self, dir: &Path) -> Option<bool> {
        let tree = self.scanner.tree;
        let manifest = Manifest::read(tree, dir);
        let listed = manifest.as_ref().and_then(|manifest| manifest.entries(Resource::Extensions)).unwrap_or_default();
        self.scanner.count(listed.len() + 1)?;
        let before = self.found.files.len();
        let scripts = listed.iter().filter_map(|entry| tree::join(dir, entry));
        self.found.files.extend(scripts.filter(|script| exists(tree, script)));
        Some(self.found.files.len() > before)
    }

    /// Whether the directory has an index, which then hides the extensions among `names`.
    fn add_index(&mut self, dir: &Path, names: &[OsString]) -> bool {
        let tree = self.scanner.tree;
        let Some(index) = index_script(tree, dir) else { return false };
        for path in names.iter().map(|name| dir.join(name)).filter(|path| !is_index(path)) {
            let hidden = if self.has_ending(&path) { Some(path) } else { index_script(tree, &path) };
            self.found.skipped.extend(hidden.map(|script| (script, SkipReason::HiddenBy(index.clone()))));
        }
        self.found.files.push(index);
        true
    }

    fn add_skill(&mut self, dir: &Path, ignores: &IgnoreFiles) -> bool {
        let file = dir.join(SKILL_FILE);
        let may_be_file =
            matches!(self.scanner.tree.kind(&file), PathKind::File | PathKind::Outside | PathKind::Opaque);
        let is_skill = may_be_file && !ignores.cover(self.top, &file, false);
        if is_skill {
            self.found.files.push(file);
        }
        is_skill
    }

    fn has_ending(&self, file: &Path) -> bool {
        file.extension().is_some_and(|own| self.resource.endings().iter().any(|ending| own == *ending))
    }
}

pub(super) fn index_script(tree: &dyn Tree, dir: &Path) -> Option<PathBuf> {
    ["index.ts", "index.js"].into_iter().map(|index| dir.join(index)).find(|index| exists(tree, index))
}

pub(super) fn is_index(file: &Path) -> bool {
    file.file_stem().is_some_and(|stem| stem == "index") && may_be_script(file)
}

fn is_skill_file_in_other_case(file: &Path) -> bool {
    file.file_name().is_some_and(|name| name.eq_ignore_ascii_case(SKILL_FILE) && name != SKILL_FILE)
}

fn exists(tree: &dyn Tree, path: &Path) -> bool {
    !matches!(tree.kind(path), PathKind::Missing | PathKind::Loop)
}
