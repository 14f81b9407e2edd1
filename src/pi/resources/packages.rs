//! The `packages` list, sorted out. Scalar remote entries, of which there may be very many, are only indexed.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::path::Path;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

use super::{Package, PackageSource, PathTarget};
use crate::json::{Document, NodeId, Value};
use crate::parallel::{self, Sum};
use crate::pi::settings::Scope;
use crate::tree;

/// The kind of source, or the git host; and the name within it. Versions and filters make no difference.
type Identity<'a> = (&'a str, Cow<'a, str>);

/// No host has a colon in its name.
const NPM: &str = "npm:";

/// So many values take about as long as a file does.
const RUN: usize = 512;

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
    dir: &'a Path,
    /// The entry that pi keeps for each identity.
    kept: HashTable<Hashed>,
}

/// An entry, with the hash of its identity.
type Hashed = (u32, NodeId);

/// What can be told of each entry on its own.
#[derive(Default)]
struct Sorted<'a> {
    hashed: Vec<Vec<Hashed>>,
    local: Vec<Package<'a>>,
    with_filters: Vec<Package<'a>>,
    malformed: Vec<Package<'a>>,
}

impl<'a> Sorted<'a> {
    fn add(&mut self, entries: impl Iterator<Item = Value<'a>>, dir: &Path) {
        let mut hashed = Vec::with_capacity(entries.size_hint().1.unwrap_or(0));
        for entry in entries {
            let Some(package) = Package::parse(entry) else { continue };
            hashed.push((hash(&identity(&package, dir)), package.entry.id()));
            if package.entry.is_object() {
                self.with_filters.push(package.clone());
            }
            if !package.source.is_remote() {
                self.local.push(package);
            } else if !package.source.is_installable() {
                self.malformed.push(package);
            }
        }
        self.hashed.push(hashed);
    }
}

impl Sum for Sorted<'_> {
    fn absorb(&mut self, later: Self) {
        self.hashed.absorb(later.hashed);
        self.local.absorb(later.local);
        self.with_filters.absorb(later.with_filters);
        self.malformed.absorb(later.malformed);
    }
}

impl<'a> Packages<'a> {
    /// `dir` holds the settings file. In a project file the last of two entries wins, in a user file the first.
    pub fn new(root: Value<'a>, dir: &'a Path, scope: Scope) -> Self {
        let runs: Vec<_> = root.get("packages").into_iter().flat_map(|list| list.item_runs(RUN)).collect();
        let Sorted { hashed, local, with_filters, malformed } =
            parallel::fold(&runs, |sorted: &mut Sorted, run| sorted.add(run.clone(), dir));
        let kept = HashTable::with_capacity(hashed.iter().map(Vec::len).sum());
        let document = root.document();
        let mut all = Self { local, with_filters, malformed, dropped: Vec::new(), document, dir, kept };

        let at = |id: NodeId| Package::parse(document.value(id));
        let identity_at = |id| at(id).map(|package| identity(&package, dir));
        let mut losers = Vec::new();
        for &(hash, id) in hashed.iter().flatten() {
            let is_twin = |other: &Hashed| other.0 == hash && identity_at(other.1) == identity_at(id);
            match all.kept.entry(widened(hash), is_twin, |other| widened(other.0)) {
                Entry::Vacant(index) => _ = index.insert((hash, id)),
                Entry::Occupied(_) if scope == Scope::User => losers.push(id),
                Entry::Occupied(mut index) => losers.push(std::mem::replace(&mut index.get_mut().1, id)),
            }
        }
        losers.sort_unstable();
        let with_winner = |loser: Package<'a>| Some((loser.clone(), all.kept_for(&loser)?));
        all.dropped = losers.into_iter().filter_map(|id| with_winner(at(id)?)).collect();
        all
    }

    /// The entry that pi keeps for an npm package.
    pub fn npm(&self, name: &str) -> Option<Package<'a>> {
        self.kept((NPM, name.into()))
    }

    /// The entry that pi keeps for the same package, in any version.
    pub fn kept_for(&self, package: &Package) -> Option<Package<'a>> {
        self.kept(identity(package, self.dir))
    }

    pub fn is_dropped(&self, package: &Package) -> bool {
        self.dropped.binary_search_by_key(&package.entry.id(), |(loser, _)| loser.entry.id()).is_ok()
    }

    fn kept(&self, wanted: Identity) -> Option<Package<'a>> {
        let at = |(_, id): &Hashed| Package::parse(self.document.value(*id));
        let is_wanted = |entry: &Hashed| at(entry).is_some_and(|package| identity(&package, self.dir) == wanted);
        self.kept.find(widened(hash(&wanted)), is_wanted).and_then(at)
    }
}

#[inline(always)]
fn hash((host, name): &Identity) -> u32 {
    FxBuildHasher.hash_one((host.as_bytes(), name.as_bytes())) as u32
}

/// The table reads both ends of a hash.
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

#[inline(always)]
fn identity<'a>(package: &Package<'a>, dir: &Path) -> Identity<'a> {
    match package.source {
        PackageSource::Npm { name, .. } => (NPM, name.into()),
        PackageSource::Git { host, path, .. } => (host, path.into()),
        PackageSource::Local(text) => match PathTarget::new(text, dir) {
            PathTarget::Inside(path) => (".", tree::to_slash(&path).into()),
            _ => ("/", text.trim_end_matches('/').into()),
        },
    }
}
