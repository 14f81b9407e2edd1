//! The `packages` list of one file: the entries that need checks, and the duplicates that pi drops.
//!
//! Most entries are remote, well formed and unlike all others. Only the hash of their name is kept, which halves the
//! time for a list of 5 MB.

use std::borrow::Cow;
use std::collections::hash_map::Entry;
use std::hash::BuildHasher;
use std::path::Path;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Package, PackageSource, PathTarget};
use crate::json::{NodeId, Value};
use crate::pi::settings::Scope;
use crate::tree;

/// The kind of source or the git host, and the name within it. Versions and filters make no difference.
pub(super) type Identity<'a> = (&'a str, Cow<'a, str>);

/// No git host has a colon in its name, so this cannot be confused with one.
const NPM: &str = "npm:";

/// Each list is in the order written.
pub struct Packages<'a> {
    /// The entries that pi treats as paths.
    pub local: Vec<Package<'a>>,
    /// The entries that are objects.
    pub with_filters: Vec<Package<'a>>,
    /// The remote entries that cannot be installed.
    pub malformed: Vec<Package<'a>>,
    /// Each entry that pi drops as a duplicate, with the one that it keeps instead.
    pub dropped: Vec<(Package<'a>, Value<'a>)>,
    /// Whether some entry names a git repository.
    pub has_git: bool,
    root: Value<'a>,
    dir: &'a Path,
    /// Each remote entry, after the hash of its [last name](PackageSource::last_name). The list is sorted.
    remote: Vec<(u32, NodeId)>,
    /// The entry that pi keeps for each identity that may have several.
    kept: FxHashMap<Identity<'a>, Package<'a>>,
}

impl<'a> Packages<'a> {
    /// `dir` holds the settings file.
    pub fn new(root: Value<'a>, dir: &'a Path, scope: Scope) -> Self {
        let (mut local, mut with_filters, mut malformed) = (Vec::new(), Vec::new(), Vec::new());
        let (mut remote, mut has_git) = (Vec::new(), false);
        for package in Package::all(root) {
            has_git |= matches!(package.source, PackageSource::Git { .. });
            if package.entry.is_object() {
                with_filters.push(package.clone());
            }
            if !package.source.is_remote() {
                local.push(package);
                continue;
            }
            remote.push((hash(package.source.last_name()), package.entry.id()));
            if !package.source.is_installable() {
                malformed.push(package);
            }
        }
        remote.sort_unstable_by_key(|&(hash, _)| hash);
        let (dropped, kept) = Default::default();
        let mut packages = Self { local, with_filters, malformed, dropped, has_git, root, dir, remote, kept };
        packages.drop_duplicates(scope);
        packages
    }

    /// In a project file the last of two entries wins, in a user file the first.
    fn drop_duplicates(&mut self, scope: Scope) {
        let mut losers = Vec::new();
        for package in self.local_and_namesakes([]) {
            match self.kept.entry(identity(&package.source, self.dir)) {
                Entry::Vacant(slot) => _ = slot.insert(package),
                Entry::Occupied(_) if scope == Scope::User => losers.push(package),
                Entry::Occupied(mut slot) => losers.push(slot.insert(package)),
            }
        }
        losers.sort_unstable_by_key(|loser| loser.entry.id());
        for loser in losers {
            let winner = self.kept[&identity(&loser.source, self.dir)].entry;
            self.dropped.push((loser, winner));
        }
    }

    /// Each entry that names a source.
    pub fn all(&self) -> impl Iterator<Item = Package<'a>> + use<'a> {
        Package::all(self.root)
    }

    /// The local entries, and the remote ones that may share their last name with another entry or with one of `names`.
    pub fn local_and_namesakes<'n>(&self, names: impl IntoIterator<Item = &'n str>) -> Vec<Package<'a>> {
        let repeated = self.remote.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() > 1);
        let named = names.into_iter().map(|name| self.remote_named(name)).filter(|group| group.len() == 1);
        let remote = repeated.chain(named).flat_map(|group| self.parse(group));
        let mut found: Vec<_> = self.local.iter().cloned().chain(remote).collect();
        found.sort_unstable_by_key(|package| package.entry.id());
        found.dedup_by_key(|package| package.entry.id());
        found
    }

    /// The entry that pi keeps for an npm package.
    pub fn npm(&self, name: &str) -> Option<Package<'a>> {
        let wanted = PackageSource::Npm { name, version: None };
        let is_wanted = |package: &Package| identity(&package.source, self.dir) == identity(&wanted, self.dir);
        self.parse(self.remote_named(wanted.last_name()))
            .find(|package| is_wanted(package) && !self.is_dropped(package))
    }

    /// Whether an entry names this path, however it is written.
    pub fn has_local(&self, path: &str) -> bool {
        self.kept.contains_key(&identity(&PackageSource::Local(path), self.dir))
    }

    /// False for most of the remote packages that only one entry names.
    pub fn may_repeat(&self, source: &PackageSource) -> bool {
        self.kept.contains_key(&identity(source, self.dir))
    }

    pub fn is_dropped(&self, package: &Package) -> bool {
        self.dropped.binary_search_by_key(&package.entry.id(), |(loser, _)| loser.entry.id()).is_ok()
    }

    fn remote_named(&self, last_name: &str) -> &[(u32, NodeId)] {
        let wanted = hash(last_name);
        let rest = &self.remote[self.remote.partition_point(|&(hash, _)| hash < wanted)..];
        &rest[..rest.partition_point(|&(hash, _)| hash == wanted)]
    }

    fn parse(&self, group: &[(u32, NodeId)]) -> impl Iterator<Item = Package<'a>> {
        group.iter().filter_map(|&(_, id)| Package::parse(self.root.document().value(id)))
    }
}

/// Two names with the same hash only cost a closer look.
fn hash(name: &str) -> u32 {
    FxBuildHasher.hash_one(name) as u32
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

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::json::Document;
    use crate::text::Source;

    #[test]
    fn two_names_with_the_same_hash_are_two_packages() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut by_hash = FxHashMap::default();
        let mut names = std::iter::repeat_with(|| format!("kit-{}", rng.u64(..)));
        let (first, second) = names.find_map(|name| Some((by_hash.insert(hash(&name), name.clone())?, name))).unwrap();
        let list = [&first, &second, &first].map(|name| format!("npm:{name}"));
        let document = Document::parse(Source::named("file", json!({"packages": list}).to_string())).unwrap();

        let packages = Packages::new(document.root().unwrap(), Path::new(".pi"), Scope::Project);
        let dropped: Vec<_> = packages.dropped.iter().map(|(loser, _)| loser.entry.pointer()).collect();
        assert_eq!(dropped, ["/packages/0"]);
        let kept = [first, second].map(|name| packages.npm(&name).unwrap().entry.pointer());
        assert_eq!(kept, ["/packages/2", "/packages/1"]);
    }
}
