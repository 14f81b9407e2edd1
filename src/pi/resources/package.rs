//! An entry of `packages`, and what a local package offers.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use super::{PackageSource, Pattern, PatternAction, Resource, is_enabled};
use crate::json::{Document, Value};
use crate::tree::{self, Tree};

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

    /// Whether the entry's filters let a file of the package load, given as `extensions/a.ts`.
    pub fn loads(&self, resource: Resource, file: &str) -> bool {
        let Some(filter) = self.filter(resource) else { return self.autoloads() };
        let patterns: Vec<_> = filter.strings().map(|(text, _)| Pattern::parse(text)).collect();
        if self.autoloads() {
            return !patterns.is_empty() && is_enabled(file, &patterns);
        }
        let last = patterns.iter().rfind(|pattern| pattern.matches(file));
        last.is_some_and(|pattern| matches!(pattern.action, PatternAction::Include | PatternAction::ForceOn))
    }
}

/// A `package.json`.
#[derive(Debug)]
pub struct Manifest(Document);

impl Manifest {
    pub fn read(tree: &dyn Tree, dir: &Path) -> Option<Self> {
        let document = Document::parse(tree.read(&dir.join("package.json")).ok()?).ok()?;
        document.object().is_some().then_some(Self(document))
    }

    /// A string at a path such as `version`.
    pub fn text(&self, path: &[&str]) -> Option<&str> {
        path.iter().try_fold(self.0.root()?, |value, name| value.get(name))?.as_str()
    }

    /// What its `pi` block lists, if it has a list of this kind.
    pub fn entries(&self, resource: Resource) -> Option<Vec<&str>> {
        let list = self.0.root()?.get("pi")?.get(resource.name()).filter(|list| list.is_list())?;
        Some(list.strings().map(|(text, _)| text).collect())
    }
}

/// A package that is a directory of the repository.
pub struct LocalPackage<'a> {
    pub package: Package<'a>,
    pub dir: PathBuf,
    tree: &'a dyn Tree,
    manifest: OnceCell<Option<Manifest>>,
}

impl<'a> LocalPackage<'a> {
    pub fn new(package: Package<'a>, dir: PathBuf, tree: &'a dyn Tree) -> Self {
        Self { package, dir, tree, manifest: OnceCell::new() }
    }

    pub fn manifest(&self) -> Option<&Manifest> {
        self.manifest.get_or_init(|| Manifest::read(self.tree, &self.dir)).as_ref()
    }

    /// The files that its filters choose from, relative to the package. None where we cannot tell.
    pub fn files(&self, resource: Resource) -> Option<Vec<String>> {
        let listed = self.manifest().and_then(|manifest| manifest.entries(resource)).filter(|list| !list.is_empty());
        let mut files = Vec::new();
        for entry in listed.unwrap_or_else(|| vec![resource.name()]).into_iter().map(Pattern::parse) {
            if entry.action == PatternAction::Include {
                let path = tree::join(&self.dir, entry.body).filter(|_| entry.is_plain_path())?;
                let found = resource.files_at(self.tree, &path)?;
                // What is missing here may be built, or installed, before pi starts.
                if found.is_empty() && self.tree.is_ignored(&path) {
                    return None;
                }
                files.extend(found.iter().map(|file| tree::to_slash(&tree::relative(&self.dir, file))));
            }
        }
        Some(files)
    }
}
