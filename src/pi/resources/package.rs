//! An entry of `packages`, and what a local package offers.

use std::cell::OnceCell;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{
    FileScanner, Manifest, Manifests, PackageSource, PathEntry, PathStatus, Pattern, PatternAction, PatternList,
    Resource, discovery, manifest,
};
use crate::json::Value;
use crate::tree::{self, PathKind, Tree};

#[derive(Clone, Debug)]
pub struct Package<'a> {
    /// The item of the list: a string, or an object with filters.
    pub entry: Value<'a>,
    /// The string that names the source.
    pub written: Value<'a>,
    pub source: PackageSource<'a>,
}

impl<'a> Package<'a> {
    pub fn parse(entry: Value<'a>) -> Option<Self> {
        let written = if entry.is_object() { entry.get("source")? } else { entry };
        Some(Self { entry, written, source: PackageSource::parse(written.as_str()?) })
    }

    /// The entries of a settings file that name a source.
    pub fn all(root: Value<'a>) -> impl Iterator<Item = Self> + use<'a> {
        root.get("packages").into_iter().flat_map(Value::items).filter_map(Self::parse)
    }

    pub fn filter(&self, resource: Resource) -> Option<Value<'a>> {
        self.entry.get(resource.name())
    }

    pub fn autoloads(&self) -> bool {
        self.entry.get("autoload").and_then(Value::as_bool) != Some(false)
    }

    /// Whether the entry leaves any of the package's extensions on.
    pub fn may_load_extensions(&self) -> bool {
        self.filter(Resource::Extensions).map_or(self.autoloads(), |filter| filter.items().next().is_some())
    }
}

/// Which files of one kind the entry of a package lets load.
pub enum PackageFilter<'a> {
    /// The entry has no filter, and loads all files or none.
    Absent {
        autoloads: bool,
    },
    Patterns(PatternList<'a>),
    /// Only what a pattern names is loaded, and the last match decides.
    InTurn(Vec<Pattern<'a>>),
}

impl<'a> PackageFilter<'a> {
    pub fn new(package: &Package<'a>, resource: Resource) -> Self {
        let Some(filter) = package.filter(resource) else { return Self::Absent { autoloads: package.autoloads() } };
        let patterns: Vec<_> = filter.strings().map(|(text, _)| Pattern::parse(text)).collect();
        if package.autoloads() && !patterns.is_empty() {
            Self::Patterns(PatternList::new(patterns))
        } else {
            Self::InTurn(patterns)
        }
    }

    /// `file` is given as `extensions/a.ts`. None if a glob is too complex to match.
    pub fn loads(&self, file: &str) -> Option<bool> {
        match self {
            Self::Absent { autoloads } => Some(*autoloads),
            Self::Patterns(list) => Some(list.decide(&[file])?.is_on),
            Self::InTurn(patterns) => {
                for pattern in patterns.iter().rev() {
                    if pattern.matches(file)? {
                        return Some(!pattern.is_exclusion());
                    }
                }
                Some(false)
            }
        }
    }
}

/// A package that is a directory of the repository.
pub struct LocalPackage<'a> {
    pub package: Package<'a>,
    pub dir: PathBuf,
    tree: &'a dyn Tree,
    manifest: Option<Rc<Manifest>>,
    /// All entries that lead to the same directory share the answer.
    is_importable: Rc<OnceCell<bool>>,
}

impl<'a> LocalPackage<'a> {
    pub fn new(package: Package<'a>, dir: PathBuf, tree: &'a dyn Tree, manifests: &Manifests) -> Self {
        Self { package, manifest: manifests.read(tree, &dir), dir, tree, is_importable: Rc::default() }
    }

    /// The entries that are packages and lead to a directory.
    pub fn all(entries: &[PathEntry<'a>], tree: &'a dyn Tree, manifests: &Manifests) -> Vec<Self> {
        let mut by_real_dir: FxHashMap<OsString, Rc<OnceCell<bool>>> = FxHashMap::default();
        let mut packages = Vec::new();
        for entry in entries {
            if let (Some(package), PathStatus::Dir(dir)) = (&entry.package, &entry.status) {
                let is_importable = by_real_dir.entry(tree.resolve(dir).0.into()).or_default().clone();
                packages.push(Self { is_importable, ..Self::new(package.clone(), dir.clone(), tree, manifests) });
            }
        }
        packages
    }

    pub fn manifest(&self) -> Option<&Manifest> {
        self.manifest.as_deref()
    }

    /// Whether its manifest lists resources, or it has a directory such as `extensions`.
    pub fn has_resources(&self) -> bool {
        manifest::has_resources(self.tree, &self.dir, self.manifest())
    }

    pub fn index_script(&self) -> Option<PathBuf> {
        discovery::index_script(self.tree, &self.dir)
    }

    /// Whether pi finds no resources in the directory, then tries to import it as a script, and fails.
    pub fn fails_to_import(&self) -> bool {
        let is_importable = || {
            self.has_resources()
                || self.manifest().is_some_and(|manifest| manifest.text(&["main"]).is_some())
                || self.tree.list_unsorted(&self.dir).iter().any(|name| discovery::is_index(Path::new(name)))
        };
        // If the entry has filters, pi loads only what they select.
        !self.package.entry.is_object() && !self.is_importable.get_or_init(is_importable)
    }

    /// The files that its filters choose from, relative to the package. None if they are not known.
    pub fn files(&self, scanner: &FileScanner, resource: Resource) -> Option<Vec<String>> {
        let entries = manifest::filtered_entries(self.manifest(), resource);
        scanner.count(entries.len())?;
        // An ignored path that is missing here may be built or installed before pi starts.
        let may_appear = |path: PathBuf| self.tree.is_ignored(&path) && self.tree.kind(&path) != PathKind::File;
        let mut sources =
            entries.iter().map(|entry| Pattern::parse(entry)).filter(|it| it.action == PatternAction::Include);
        if sources.any(|source| source.has_wildcard() || tree::join(&self.dir, source.body).is_none_or(may_appear)) {
            return None;
        }
        let found = manifest::find_files(scanner, &self.dir, resource, &entries);
        found.unseen.is_empty().then(|| found.files.iter().map(|file| tree::relative_string(&self.dir, file)).collect())
    }
}
