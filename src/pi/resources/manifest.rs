//! A package's `package.json`, and the files that the package offers.

use std::cell::RefCell;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::discovery::{Found, ScanKind};
use super::{FileScanner, Pattern, PatternAction, PatternList, Resource};
use crate::glob::Glob;
use crate::json::{Document, Value};
use crate::tree::{self, Entry, PathKind, Tree};

#[derive(Debug)]
pub struct Manifest(Document);

impl Manifest {
    pub const FILE_NAME: &str = "package.json";

    pub fn read(tree: &dyn Tree, dir: &Path) -> Option<Self> {
        let document = tree.read_json(&dir.join(Self::FILE_NAME))?;
        document.object().is_some().then_some(Self(document))
    }

    /// A string at a path such as `version`.
    pub fn text(&self, path: &[&str]) -> Option<&str> {
        path.iter().try_fold(self.0.root()?, |value, name| value.get(name))?.as_str()
    }

    /// The patterns for the members of its workspace. yarn and bun also take them inside an object.
    pub fn workspaces(&self) -> Vec<&str> {
        let Some(list) = self.0.root().and_then(|root| root.get("workspaces")) else { return Vec::new() };
        list.get("packages").unwrap_or(list).strings().map(|(text, _)| text).collect()
    }

    /// What its `pi` block lists, if it has a list of strings for this kind.
    pub fn entries(&self, resource: Resource) -> Option<Vec<&str>> {
        let list = self.0.root()?.get("pi")?.get(resource.name()).filter(|list| list.is_list())?;
        list.items().map(Value::as_str).collect()
    }

    /// Whether its `pi` block has a list of any kind.
    pub fn lists_resources(&self) -> bool {
        Resource::ALL.into_iter().any(|resource| self.entries(resource).is_some())
    }
}

/// The manifests of one file's packages. Several rules need each of them, and it is read once. Clones share them.
#[derive(Clone, Default)]
pub struct Manifests(Rc<RefCell<FxHashMap<OsString, Option<Rc<Manifest>>>>>);

impl Manifests {
    pub fn read(&self, tree: &dyn Tree, dir: &Path) -> Option<Rc<Manifest>> {
        let (real, PathKind::File) = tree.resolve(&dir.join(Manifest::FILE_NAME)) else { return None };
        self.0.borrow_mut().entry(real.into()).or_insert_with(|| Manifest::read(tree, dir).map(Rc::new)).clone()
    }

    /// The name of the package in `dir`.
    pub fn name(&self, tree: &dyn Tree, dir: &Path) -> Option<String> {
        self.read(tree, dir)?.text(&["name"]).map(String::from)
    }
}

/// Whether the manifest lists resources, or the package has a directory such as `extensions`.
pub fn has_resources(tree: &dyn Tree, dir: &Path, manifest: Option<&Manifest>) -> bool {
    manifest.is_some_and(Manifest::lists_resources)
        || Resource::ALL.into_iter().any(|resource| tree.kind(&dir.join(resource.name())) != PathKind::Missing)
}

/// The entries that a filter chooses from: those of the manifest, or else the usual directory.
pub fn filtered_entries(manifest: Option<&Manifest>, resource: Resource) -> Vec<&str> {
    let listed = manifest.and_then(|manifest| manifest.entries(resource)).filter(|list| !list.is_empty());
    listed.unwrap_or_else(|| vec![resource.name()])
}

/// The files that entries of a manifest bring in. Here a glob finds files, which it does not do in the settings.
pub fn find_files(scanner: &FileScanner, dir: &Path, resource: Resource, entries: &[&str]) -> Found {
    let mut found = Found::default();
    let entries = entries.iter().map(|entry| Pattern::parse(entry));
    let (sources, patterns): (Vec<_>, Vec<_>) = entries.partition(|entry| entry.action == PatternAction::Include);
    let mut seen = FxHashSet::default();
    for source in sources {
        let paths = if source.has_wildcard() {
            expand_glob(scanner, dir, source.body)
        } else {
            tree::join(dir, source.body).map(|path| vec![path])
        };
        let Some(paths) = scanner.count(1).and(paths) else {
            found.unseen.push(dir.join(source.body));
            continue;
        };
        for path in paths.into_iter().filter(|path| seen.insert(path.clone())) {
            scanner.scan(resource, ScanKind::Named, &path, &mut found);
        }
    }
    if !patterns.is_empty() {
        let patterns = PatternList::new(patterns);
        found.files.retain(|file| {
            let is_on =
                scanner.count(patterns.glob_count()).and_then(|()| patterns.enables(&tree::relative_string(dir, file)));
            if is_on.is_none() {
                found.unseen.push(file.clone());
            }
            is_on == Some(true)
        });
    }
    found
}

/// The files and directories that match, in sorted order and without hidden ones. None if they cannot be worked out.
fn expand_glob(scanner: &FileScanner, dir: &Path, glob: &str) -> Option<Vec<PathBuf>> {
    let fixed = &glob[..glob.find(['*', '?', '[', '{', '('])?];
    let (start, rest) = glob.split_at(fixed.rfind('/').map_or(0, |slash| slash + 1));
    let (start, only_dirs, rest) = (tree::join(dir, start)?, rest.ends_with('/'), rest.trim_end_matches('/'));
    let is_hidden = |name: &OsStr| name.as_encoded_bytes().starts_with(b".") && name != "..";
    if tree::relative(dir, &start).iter().any(is_hidden) {
        return Some(Vec::new());
    }
    let max_depth = (!rest.contains("**")).then(|| rest.split('/').count());
    // A final `**` also matches the directory that it stands in.
    let (glob, parent_glob) = (Glob::new(rest)?, rest.strip_suffix("/**").and_then(Glob::new));
    let mut matches = if rest == "**" { vec![start.clone()] } else { Vec::new() };
    let mut pending = vec![(start.clone(), 1)];
    while let Some((parent, depth)) = pending.pop() {
        let real_parent = scanner.tree.resolve(&parent).0;
        for name in scanner.list(&parent)?.into_iter().filter(|name| !is_hidden(name)) {
            let path = parent.join(&name);
            let (relative, is_dir) = (tree::relative_string(&start, &path), scanner.tree.kind(&path) == PathKind::Dir);
            // Neither `**` nor a final slash follows a link.
            let is_real_dir = scanner.tree.entry(&real_parent.join(name)) == Entry::Dir;
            let is_parent = is_dir && parent_glob.as_ref().is_some_and(|glob| glob.matches(&relative) == Some(true));
            if is_parent || ((is_real_dir || !only_dirs) && glob.matches(&relative)?) {
                matches.push(path.clone());
            }
            let goes_deeper = match max_depth {
                Some(max_depth) => is_dir && depth < max_depth,
                None => is_real_dir,
            };
            if goes_deeper {
                pending.push((path, depth + 1));
            }
        }
    }
    matches.sort_by_cached_key(|path| tree::to_slash(path));
    Some(matches)
}
