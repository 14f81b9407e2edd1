//! The files of one kind that pi loads, in its order, as its package manager works them out.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::discovery::{Found, ScanKind};
use super::switches::{FileNames, Switches};
use super::{
    FileScanner, Layer, Manifest, PackageContents, Pattern, PatternAction, Resource, Setup, SkipReason, Switch,
    UsedPackage, manifest,
};
use crate::json::Value;
use crate::pi::settings::Scope;
use crate::schema::Key;
use crate::tree::{PathKind, Tree};

#[derive(Default)]
pub struct Listing<'a> {
    /// In order of precedence. A file that several entries or links lead to is here once.
    pub items: Vec<Item<'a>>,
    /// The files that look like resources, but that pi passes over.
    pub skipped: Vec<(Item<'a>, SkipReason)>,
    /// The entries that lead out of the tree. Packages are not among them; see [`Setup::packages`].
    pub unseen_entries: Vec<Value<'a>>,
    /// The paths that could not be looked into.
    pub unseen_paths: Vec<PathBuf>,
    /// Whether the search stopped at its limit.
    pub is_cut: bool,
}

#[derive(Clone)]
pub struct Item<'a> {
    /// A file, a directory that pi imports as one extension, or a name such as `builtin:mcp`.
    pub path: PathBuf,
    pub scope: Scope,
    pub origin: ItemOrigin<'a>,
    pub switch: Switch<'a>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ItemOrigin<'a> {
    /// This entry of a top-level list names it, or its directory.
    Listed(Value<'a>),
    /// It is in a directory that pi always searches.
    Discovered,
    /// It is part of the package with this source.
    Package(Value<'a>),
    BuiltIn,
}

impl<'a> ItemOrigin<'a> {
    pub fn entry(self) -> Option<Value<'a>> {
        match self {
            Self::Listed(entry) | Self::Package(entry) => Some(entry),
            Self::Discovered | Self::BuiltIn => None,
        }
    }
}

impl Item<'_> {
    /// The lowest loads first, and wins if two skills or prompts have the same name.
    fn precedence(&self) -> u8 {
        match (self.origin, self.scope) {
            (ItemOrigin::Listed(_), Scope::Project) => 0,
            (ItemOrigin::Discovered, Scope::Project) => 1,
            (ItemOrigin::Listed(_), Scope::User) => 2,
            (ItemOrigin::Discovered, Scope::User) => 3,
            (ItemOrigin::Package(_), _) => 4,
            (ItemOrigin::BuiltIn, _) => 5,
        }
    }
}

/// Names such as `builtin:mcp`.
pub fn built_in_extensions() -> impl Iterator<Item = &'static str> {
    let examples = Key::find("extensions[]").map_or(&[][..], |key| key.hints.examples);
    examples.iter().map(|example| Pattern::parse(example).body)
}

impl<'a> Setup<'a, '_> {
    pub fn list(&self, resource: Resource) -> Listing<'a> {
        let mut lister = Lister {
            setup: self,
            resource,
            scanner: FileScanner::new(self.tree),
            listing: Listing::default(),
            added: FxHashSet::default(),
        };
        for package in self.readable_packages() {
            lister.add_package(&package);
        }
        for layer in &self.layers {
            lister.add_listed(layer);
        }
        for layer in &self.layers {
            lister.add_discovered(layer);
        }
        lister.finish()
    }
}

struct Lister<'s, 'a, 't> {
    setup: &'s Setup<'a, 't>,
    resource: Resource,
    scanner: FileScanner<'t>,
    listing: Listing<'a>,
    /// The first entry that brings in a path decides whether it is on.
    added: FxHashSet<OsString>,
}

impl<'a> Lister<'_, 'a, '_> {
    fn add_package(&mut self, used: &UsedPackage<'a>) {
        let (dir, manifest) = match &used.contents {
            PackageContents::Dir(dir) if self.scanner.count(1).is_some() => {
                (dir, self.setup.manifests.read(self.setup.tree, dir))
            }
            PackageContents::File(script) => return self.add_script_package(used, script),
            _ => return,
        };
        let (package, manifest, resource) = (&used.package, manifest.as_deref(), self.resource);
        let is_plain = !package.entry.is_object();
        if is_plain && !package.source.is_remote() && !manifest::has_resources(self.setup.tree, dir, manifest) {
            return self.add_script_package(used, dir);
        }
        let filter = package.filter(resource);
        let entries = match manifest.and_then(|manifest| manifest.entries(resource)) {
            _ if filter.is_some() => manifest::filtered_entries(manifest, resource),
            _ if !package.autoloads() => return,
            Some(listed) => listed,
            // A manifest hides the usual directories only from an entry that is a plain string.
            None if is_plain && manifest.is_some_and(Manifest::lists_resources) => return,
            None => vec![resource.name()],
        };
        let found = manifest::find_files(&self.scanner, dir, resource, &entries);
        let patterns = patterns_in(filter);
        let origin = ItemOrigin::Package(package.written);
        match filter {
            Some(_) if !package.autoloads() => self.add_chosen(&found, used.scope, origin, dir, &patterns),
            Some(filter) if patterns.is_empty() => {
                for path in found.files {
                    self.add(Item { path, scope: used.scope, origin, switch: Switch::Off(filter) });
                }
            }
            _ => self.add_found(found, used.scope, origin, dir, &Switches::new(self.setup, &patterns)),
        }
    }

    /// pi imports such a package whatever its filters say.
    fn add_script_package(&mut self, used: &UsedPackage<'a>, path: &Path) {
        if self.resource == Resource::Extensions {
            let origin = ItemOrigin::Package(used.package.written);
            self.add(Item { path: path.into(), scope: used.scope, origin, switch: Switch::On });
        }
    }

    /// With `"autoload": false`, only the files that a pattern matches are added.
    fn add_chosen(
        &mut self,
        found: &Found,
        scope: Scope,
        origin: ItemOrigin<'a>,
        base: &Path,
        patterns: &[(Pattern<'a>, Value<'a>)],
    ) {
        let names: Vec<_> = found.files.iter().map(|file| FileNames::new(self.setup, base, file)).collect();
        for (index, switch) in self.switch_in_turn(&names, patterns) {
            self.add(Item { path: found.files[index].clone(), scope, origin, switch });
        }
        self.listing.unseen_paths.extend_from_slice(&found.unseen);
    }

    /// Applies patterns in the order written, so that the last match decides. Gives the matched files by position.
    fn switch_in_turn(&self, files: &[FileNames], patterns: &[(Pattern<'a>, Value<'a>)]) -> Vec<(usize, Switch<'a>)> {
        let (mut order, mut switches) = (Vec::new(), vec![Switch::Unknown; files.len()]);
        let mut is_matched = vec![false; files.len()];
        for pattern in patterns {
            if self.scanner.count(files.len()).is_none() {
                return (0..files.len()).map(|index| (index, Switch::Unknown)).collect();
            }
            let single = Switches::new(self.setup, &[*pattern]);
            for (index, names) in files.iter().enumerate() {
                let Some(switch) = single.switch_if_matched(&self.scanner, names) else { continue };
                switches[index] = switch;
                if !std::mem::replace(&mut is_matched[index], true) {
                    order.push(index);
                }
            }
        }
        order.into_iter().map(|index| (index, switches[index])).collect()
    }

    fn add_listed(&mut self, layer: &Layer<'a>) {
        let (paths, patterns): (Vec<_>, Vec<_>) =
            self.entries(layer).into_iter().partition(|(it, _)| it.is_plain_path());
        let switches = Switches::new(self.setup, &patterns);
        let mut scanned = FxHashSet::default();
        for (pattern, entry) in paths {
            match self.setup.locate(pattern.body, layer) {
                Some(path) if scanned.insert(path.clone()) => {
                    let found = self.scan(ScanKind::Named, &path);
                    self.add_found(found, layer.scope, ItemOrigin::Listed(entry), &layer.dir, &switches);
                }
                Some(_) => {}
                None => self.listing.unseen_entries.push(entry),
            }
        }
    }

    fn add_discovered(&mut self, layer: &Layer<'a>) {
        let switches = Switches::new(self.setup, &self.signed_entries(layer));
        let found = self.scan(ScanKind::Default, &layer.dir.join(self.resource.name()));
        self.add_found(found, layer.scope, ItemOrigin::Discovered, &layer.dir, &switches);
        if self.resource == Resource::Skills {
            for base in self.dirs_with_shared_skills(layer).into_iter().map(|dir| dir.join(".agents")) {
                let found = self.scan(ScanKind::SharedSkills, &base.join(self.resource.name()));
                self.add_found(found, layer.scope, ItemOrigin::Discovered, &base, &switches);
            }
        }
    }

    /// The directories whose `.agents/skills` belong to a layer.
    fn dirs_with_shared_skills(&self, layer: &Layer) -> Vec<PathBuf> {
        let Setup { home, top, .. } = self.setup;
        if layer.scope == Scope::User {
            return home.iter().map(PathBuf::from).collect();
        }
        let in_repository = layer.dir.ancestors().skip(1).take_while(|dir| dir.starts_with(top));
        in_repository.filter(|dir| Some(*dir) != *home).map(PathBuf::from).collect()
    }

    /// A project's pattern for a built-in extension overrides the user's.
    fn add_built_in(&mut self) {
        let entries_of = |scope| {
            let layer = self.setup.layers.iter().find(|layer| layer.scope == scope);
            layer.map(|layer| self.signed_entries(layer)).unwrap_or_default()
        };
        let (project, user) = (entries_of(Scope::Project), Switches::new(self.setup, &entries_of(Scope::User)));
        for name in built_in_extensions() {
            let names = [FileNames::built_in(name)];
            let (scope, switch) = match self.switch_in_turn(&names, &project).pop() {
                Some((_, switch)) => (Scope::Project, switch),
                None => (Scope::User, user.switch(&self.scanner, &names[0])),
            };
            self.listing.items.push(Item { path: name.into(), scope, origin: ItemOrigin::BuiltIn, switch });
        }
    }

    fn entries(&self, layer: &Layer<'a>) -> Vec<(Pattern<'a>, Value<'a>)> {
        patterns_in(layer.settings.and_then(|root| root.get(self.resource.name())))
    }

    /// A glob without a sign has no effect on what pi finds by itself.
    fn signed_entries(&self, layer: &Layer<'a>) -> Vec<(Pattern<'a>, Value<'a>)> {
        self.entries(layer).into_iter().filter(|(pattern, _)| pattern.action != PatternAction::Include).collect()
    }

    fn scan(&self, kind: ScanKind, path: &Path) -> Found {
        let mut found = Found::default();
        self.scanner.scan(self.resource, kind, path, &mut found);
        found
    }

    fn add_found(&mut self, found: Found, scope: Scope, origin: ItemOrigin<'a>, base: &Path, switches: &Switches<'a>) {
        let item = |path: PathBuf| {
            let switch = if switches.is_empty() {
                Switch::On
            } else {
                switches.switch(&self.scanner, &FileNames::new(self.setup, base, &path))
            };
            Item { path, scope, origin, switch }
        };
        let new_files = found.files.into_iter().filter(|path| self.added.insert(path.into()));
        self.listing.items.extend(new_files.map(item));
        self.listing.skipped.extend(found.skipped.into_iter().map(|(path, reason)| (item(path), reason)));
        self.listing.unseen_paths.extend(found.unseen);
    }

    fn add(&mut self, item: Item<'a>) {
        if self.added.insert((&item.path).into()) {
            self.listing.items.push(item);
        }
    }

    fn finish(mut self) -> Listing<'a> {
        let tree = self.setup.tree;
        let mut real_paths = FxHashSet::default();
        self.listing.items.sort_by_key(Item::precedence);
        self.listing.items.retain(|item| real_paths.insert(real_path(tree, &item.path)));
        // Another entry may load a file that one search passes over.
        self.listing.skipped.retain(|(item, _)| real_paths.insert(real_path(tree, &item.path)));
        if self.resource == Resource::Extensions {
            self.add_built_in();
        }
        Listing { is_cut: self.scanner.is_exhausted(), ..self.listing }
    }
}

fn patterns_in(list: Option<Value<'_>>) -> Vec<(Pattern<'_>, Value<'_>)> {
    list.into_iter().flat_map(Value::strings).map(|(text, entry)| (Pattern::parse(text), entry)).collect()
}

/// A link that leaves the tree stands for itself.
fn real_path(tree: &dyn Tree, path: &Path) -> OsString {
    match tree.resolve(path) {
        (real, PathKind::File | PathKind::Dir) => real.into(),
        _ => path.into(),
    }
}
