//! The `packages` list, sorted out in one pass. Plain remote entries, of which there may be very many, are only indexed.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::path::Path;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

use super::{Location, Package, PackageSource};
use crate::json::{Document, NodeId, Value};
use crate::settings::Scope;
use crate::tree;

/// The kind of source, or the git host; and the name within it. Versions and filters make no difference.
type Identity<'a> = (&'a str, Cow<'a, str>);

/// No host has a colon in its name.
const NPM: &str = "npm:";

pub struct Packages<'a> {
    /// The entries that pi takes for paths.
    pub local: Vec<Package<'a>>,
    /// The entries that are objects.
    pub with_filters: Vec<Package<'a>>,
    /// The remote entries that cannot be installed.
    pub malformed: Vec<Package<'a>>,
    /// Each entry that pi drops as a duplicate, with the one that it keeps instead.
    pub dropped: Vec<(Package<'a>, Package<'a>)>,
    document: &'a Document,
    folder: &'a Path,
    /// The entry that pi keeps for each identity.
    kept: HashTable<NodeId>,
}

impl<'a> Packages<'a> {
    /// `folder` holds the settings file. In a project file the last of two entries wins, in a user file the first.
    pub fn of(root: Value<'a>, folder: &'a Path, scope: Scope) -> Self {
        let (document, list) = (root.document(), root.get("packages"));
        let count = list.map_or(0, |list| list.children().count());
        let at = |id: &NodeId| Package::parse(document.value(*id));
        let (local, with_filters, malformed, dropped) = Default::default();
        let mut all =
            Self { local, with_filters, malformed, dropped, document, folder, kept: HashTable::with_capacity(count) };
        let mut losers = Vec::new();
        for entry in list.into_iter().flat_map(Value::items) {
            let Some(package) = Package::parse(entry) else { continue };
            let ours = identity(&package, folder);
            let is_twin = |id: &NodeId| at(id).is_some_and(|other| identity(&other, folder) == ours);
            let hash_at = |id: &NodeId| at(id).map_or(0, |other| hash(&identity(&other, folder)));
            match all.kept.entry(hash(&ours), is_twin, hash_at) {
                Entry::Vacant(place) => _ = place.insert(package.entry.id()),
                Entry::Occupied(_) if scope == Scope::User => losers.push(package.entry.id()),
                Entry::Occupied(mut place) => losers.push(std::mem::replace(place.get_mut(), package.entry.id())),
            }
            if package.entry.is_object() {
                all.with_filters.push(package.clone());
            }
            if !package.source.is_remote() {
                all.local.push(package);
            } else if !package.source.is_installable() {
                all.malformed.push(package);
            }
        }
        losers.sort_unstable();
        let with_winner = |loser: Package<'a>| Some((loser.clone(), all.kept(identity(&loser, folder))?));
        all.dropped = losers.into_iter().filter_map(|id| with_winner(at(&id)?)).collect();
        all
    }

    /// The entry that pi keeps for an npm package.
    pub fn npm(&self, name: &str) -> Option<Package<'a>> {
        self.kept((NPM, name.into()))
    }

    pub fn is_dropped(&self, package: &Package) -> bool {
        self.dropped.binary_search_by_key(&package.entry.id(), |(loser, _)| loser.entry.id()).is_ok()
    }

    fn kept(&self, wanted: Identity) -> Option<Package<'a>> {
        let at = |id: &NodeId| Package::parse(self.document.value(*id));
        let is_wanted = |id: &NodeId| at(id).is_some_and(|package| identity(&package, self.folder) == wanted);
        self.kept.find(hash(&wanted), is_wanted).and_then(at)
    }
}

#[inline(always)]
fn hash((_, name): &Identity) -> u64 {
    FxBuildHasher.hash_one(name.as_bytes())
}

#[inline(always)]
fn identity<'a>(package: &Package<'a>, folder: &Path) -> Identity<'a> {
    match package.source {
        PackageSource::Npm { name, .. } => (NPM, name.into()),
        PackageSource::Git { host, path, .. } => (host, path.into()),
        PackageSource::Local(text) => match Location::of(text, folder) {
            Location::Inside(path) => (".", tree::slashed(&path).into()),
            _ => ("/", text.trim_end_matches('/').into()),
        },
    }
}
