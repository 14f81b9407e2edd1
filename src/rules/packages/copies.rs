//! The packages that bring in extensions, each with the name by which a second copy of it is recognised.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::json::{NodeId, Value};
use crate::pi::resources::{
    Item, ItemOrigin, Listing, PackageContents, PackageSource, Packages, Resource, Setup, Switch, UsedPackage,
};
use crate::pi::settings::Scope;
use crate::tree;

pub struct PackageCopy<'a> {
    /// The name in its manifest, or else the one in its source.
    pub name: String,
    pub kind: CopyKind<'a>,
    pub scope: Scope,
    /// None for a directory that pi finds by itself.
    pub entry: Option<Value<'a>>,
    /// Its real directory, if that was read.
    pub dir: Option<PathBuf>,
    /// The extensions that are on, by their path in the package. None if they are not known.
    scripts: Option<FxHashSet<PathBuf>>,
    /// Whether a filter chooses among its extensions.
    is_filtered: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum CopyKind<'a> {
    Npm,
    /// A directory with a manifest.
    Checkout,
    /// A repository that was not read. Its name is only probably that of the package.
    Repository {
        owner: &'a str,
    },
    /// The same for a directory.
    UnseenDir,
}

impl<'a> PackageCopy<'a> {
    /// The copies that may collide: those of the entries, and then the extensions that are directories with a manifest.
    pub fn candidates(setup: &Setup<'a, '_>, listing: &Listing<'a>) -> Vec<Self> {
        let loaded = LoadedItems::new(listing);
        let extensions: Vec<_> = loaded.others.iter().filter_map(|item| Self::from_extension(setup, item)).collect();
        let mut copies = Self::from_packages(setup, &loaded, &setup.readable_packages());
        if setup.home.is_none() {
            // Most remote packages share their name with nothing else, so they need no closer look.
            let names = || copies.iter().chain(&extensions).map(Self::base_name);
            let with_remote = |packages: &Packages<'a>| {
                let entries = packages.local_and_namesakes(names());
                if entries.len() > packages.local.len() { entries } else { Vec::new() }
            };
            let packages = setup.packages_among(with_remote);
            if !packages.is_empty() {
                copies = Self::from_packages(setup, &loaded, &packages);
            }
        }
        copies.extend(extensions);
        copies
    }

    fn from_packages(setup: &Setup<'a, '_>, loaded: &LoadedItems, packages: &[UsedPackage<'a>]) -> Vec<Self> {
        let loading = packages.iter().filter(|used| used.package.may_load_extensions());
        loading.filter_map(|used| Self::from_package(setup, used, loaded.of_package(used))).collect()
    }

    fn from_package(setup: &Setup, used: &UsedPackage<'a>, items: &[&Item]) -> Option<Self> {
        let UsedPackage { package, scope, contents } = used;
        let dir = if let PackageContents::Dir(dir) = contents { Some(dir) } else { None };
        let (name, kind) = match (&package.source, contents) {
            (PackageSource::Npm { name, .. }, _) => (name.to_string(), CopyKind::Npm),
            (_, PackageContents::Dir(dir)) => (setup.manifests.name(setup.tree, dir)?, CopyKind::Checkout),
            (PackageSource::Git { path, .. }, _) => {
                let (owner, name) = path.rsplit_once('/')?;
                (name.into(), CopyKind::Repository { owner })
            }
            (PackageSource::Local(path), PackageContents::Unseen) => {
                (Path::new(path).file_name()?.to_str()?.into(), CopyKind::UnseenDir)
            }
            (PackageSource::Local(_), _) => return None,
        };
        Some(Self {
            name,
            kind,
            scope: *scope,
            entry: Some(package.written),
            dir: dir.map(|dir| setup.tree.resolve(dir).0),
            scripts: dir.map(|dir| items.iter().map(|item| tree::relative(dir, &item.path)).collect()),
            is_filtered: package.filter(Resource::Extensions).is_some(),
        })
    }

    /// A script directly in `extensions/` belongs to no package, whatever manifest stands above it.
    fn from_extension(setup: &Setup, item: &Item<'a>) -> Option<Self> {
        let is_outer = |dir: &Path| dir == "" || dir.ends_with(Resource::Extensions.name());
        let mut dirs = item.path.ancestors().skip(1).take(2).take_while(|dir| !is_outer(dir));
        let (dir, name) = dirs.find_map(|dir| Some((dir, setup.manifests.name(setup.tree, dir)?)))?;
        let manifest_names_it = || {
            let manifest = setup.manifests.read(setup.tree, dir)?;
            let mut scripts = manifest.entries(Resource::Extensions)?.into_iter().filter_map(|it| tree::join(dir, it));
            scripts.any(|script| script == item.path).then_some(())
        };
        if item.path.with_extension("") != dir.join("index") {
            manifest_names_it()?;
        }
        let dir = Some(setup.tree.resolve(dir).0);
        let (scope, entry) = (item.scope, item.origin.entry());
        Some(Self { name, kind: CopyKind::Checkout, scope, entry, dir, scripts: None, is_filtered: false })
    }

    /// The name without its scope, which a repository and a directory do not have.
    pub fn base_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }

    pub fn has_certain_name(&self) -> bool {
        matches!(self.kind, CopyKind::Npm | CopyKind::Checkout)
    }

    /// Whether the two have the same [`Self::base_name`] because they are one package, and may load the same script.
    pub fn collides_with(&self, other: &Self) -> bool {
        let is_same_dir = self.dir.is_some() && self.dir == other.dir;
        let have_other_scripts = match (&self.scripts, &other.scripts) {
            (Some(own), Some(others)) => {
                own.is_empty()
                    || others.is_empty()
                    || (self.is_filtered && other.is_filtered && own.is_disjoint(others))
            }
            _ => false,
        };
        let is_same_package = match (self.has_certain_name(), other.has_certain_name()) {
            (true, true) => self.name == other.name,
            (true, false) => other.may_hold(self),
            (false, true) => self.may_hold(other),
            (false, false) => false,
        };
        is_same_package && !is_same_dir && !have_other_scripts
    }

    /// Many people call a repository `pi-tools`, so a scope must be the repository's owner.
    fn may_hold(&self, package: &Self) -> bool {
        let scope = package.name.strip_prefix('@').and_then(|name| name.split('/').next());
        let has_other_owner = match (self.kind, scope) {
            (CopyKind::Repository { owner }, Some(scope)) => !owner.eq_ignore_ascii_case(scope),
            _ => false,
        };
        let loads_nothing = package.scripts.as_ref().is_some_and(FxHashSet::is_empty);
        !has_other_owner && !loads_nothing && !self.is_filtered && !package.is_filtered
    }
}

/// The extensions that are not turned off, by where they come from.
struct LoadedItems<'l, 'a> {
    by_package: FxHashMap<(bool, NodeId), Vec<&'l Item<'a>>>,
    others: Vec<&'l Item<'a>>,
}

impl<'l, 'a> LoadedItems<'l, 'a> {
    fn new(listing: &'l Listing<'a>) -> Self {
        let mut by_package: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let mut others = Vec::new();
        for item in listing.items.iter().filter(|item| !matches!(item.switch, Switch::Off(_))) {
            match item.origin {
                ItemOrigin::Package(entry) => by_package.entry(key(item.scope, entry)).or_default().push(item),
                ItemOrigin::Listed(_) | ItemOrigin::Discovered => others.push(item),
                ItemOrigin::BuiltIn => {}
            }
        }
        Self { by_package, others }
    }

    fn of_package(&self, used: &UsedPackage) -> &[&'l Item<'a>] {
        self.by_package.get(&key(used.scope, used.package.written)).map_or(&[], Vec::as_slice)
    }
}

fn key(scope: Scope, entry: Value) -> (bool, NodeId) {
    (scope == Scope::User, entry.id())
}
