//! The `packages` list of one file: the entries that need checks, and the duplicates that pi drops.

use std::borrow::Cow;
use std::collections::hash_map::Entry;
use std::path::Path;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Package, PackageSource, PathTarget};
use crate::json::Value;
use crate::pi::settings::Scope;
use crate::tree;

/// The kind of source or the git host, and the name within it. Versions and filters make no difference.
pub(super) type Identity<'a> = (&'a str, Cow<'a, str>);

/// No git host has a colon in its name, so this cannot be confused with one.
const NPM: &str = "npm:";

pub struct Packages<'a> {
    /// Each entry that names a source, in the order written.
    pub all: Rc<Vec<Package<'a>>>,
    /// The entries that pi treats as paths.
    pub local: Vec<Package<'a>>,
    /// The entries that are objects.
    pub with_filters: Vec<Package<'a>>,
    /// The remote entries that cannot be installed.
    pub malformed: Vec<Package<'a>>,
    /// Each entry that pi drops as a duplicate, with the one that it keeps instead, in the order written.
    pub dropped: Vec<(Package<'a>, Value<'a>)>,
    dir: &'a Path,
    /// The position in `all` of the entry that pi keeps for each identity.
    kept: FxHashMap<Identity<'a>, usize>,
}

impl<'a> Packages<'a> {
    /// `dir` holds the settings file. In a project file the last of two entries wins, in a user file the first.
    pub fn new(root: Value<'a>, dir: &'a Path, scope: Scope) -> Self {
        let all: Vec<_> = Package::all(root).collect();
        let (mut local, mut with_filters, mut malformed) = (Vec::new(), Vec::new(), Vec::new());
        let (mut kept, mut losers) = (FxHashMap::default(), Vec::new());
        kept.reserve(all.len());
        for (position, package) in all.iter().enumerate() {
            match kept.entry(identity(&package.source, dir)) {
                Entry::Vacant(slot) => _ = slot.insert(position),
                Entry::Occupied(_) if scope == Scope::User => losers.push(position),
                Entry::Occupied(mut slot) => losers.push(slot.insert(position)),
            }
            if package.entry.is_object() {
                with_filters.push(package.clone());
            }
            if !package.source.is_remote() {
                local.push(package.clone());
            } else if !package.source.is_installable() {
                malformed.push(package.clone());
            }
        }
        losers.sort_unstable();
        let with_winner = |loser: &Package<'a>| (loser.clone(), all[kept[&identity(&loser.source, dir)]].entry);
        let dropped = losers.into_iter().map(|position| with_winner(&all[position])).collect();
        Self { all: all.into(), local, with_filters, malformed, dropped, dir, kept }
    }

    /// The entry that pi keeps for an npm package.
    pub fn npm(&self, name: &str) -> Option<Package<'a>> {
        self.kept(&(NPM, name.into()))
    }

    /// Whether an entry names this path, however it is written.
    pub fn has_local(&self, path: &str) -> bool {
        self.kept(&identity(&PackageSource::Local(path), self.dir)).is_some()
    }

    pub fn is_dropped(&self, package: &Package) -> bool {
        self.dropped.binary_search_by_key(&package.entry.id(), |(loser, _)| loser.entry.id()).is_ok()
    }

    fn kept(&self, identity: &Identity) -> Option<Package<'a>> {
        Some(self.all[*self.kept.get(identity)?].clone())
    }
}

pub(super) fn identity<'a>(source: &PackageSource<'a>, dir: &Path) -> Identity<'a> {
    match *source {
        PackageSource::Npm { name, .. } => (NPM, name.into()),
        PackageSource::Git { host, path, .. } => (host, path.into()),
        PackageSource::Local(text) => match PathTarget::new(text, dir) {
            PathTarget::Inside(path) => (".", tree::to_slash(&path).into()),
            _ => ("/", text.trim_end_matches('/').into()),
        },
    }
}
