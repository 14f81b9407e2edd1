//! Which release of pi a project installs, by its manifests, its lockfiles and its workspaces.

mod lockfile;
mod requirement;
mod workspaces;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lockfile::Lockfile;
use requirement::Requirement;

use super::resources::Manifest;
use crate::cache::Cache;
use crate::id::Id;
use crate::schema::Version;
use crate::tree::Tree;

/// The names under which npm has pi: the current one, and the former one.
const PI_PACKAGES: [&str; 2] = ["@earendil-works/pi-coding-agent", "@mariozechner/pi-coding-agent"];

/// Whether a file of this name can say which pi is installed.
pub fn may_name_version(file_name: &str) -> bool {
    [Manifest::FILE_NAME, workspaces::PNPM_FILE].contains(&file_name) || Lockfile::has_name(file_name)
}

/// The releases of pi that may be in use, from the oldest to the newest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Releases {
    pub oldest: Version,
    pub newest: Version,
}

impl Releases {
    pub fn exactly(version: Version) -> Self {
        Self { oldest: version, newest: version }
    }

    fn contains(self, version: Version) -> bool {
        (self.oldest..=self.newest).contains(&version)
    }

    fn union(self, other: Self) -> Self {
        Self { oldest: self.oldest.min(other.oldest), newest: self.newest.max(other.newest) }
    }
}

/// What the files of a project say about its pi.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VersionPin {
    /// None if the project installs pi, but we cannot tell which release.
    pub releases: Option<Releases>,
    /// The file that says so. Of several, it is the one with the oldest release.
    pub file: PathBuf,
}

impl VersionPin {
    /// Covers all of `pins`. A release that can be read says more than one that cannot.
    fn covering(pins: impl IntoIterator<Item = Self>) -> Option<Self> {
        pins.into_iter().reduce(|first, second| match (first.releases, second.releases) {
            (Some(ours), Some(theirs)) => {
                let file = if theirs.oldest < ours.oldest { second.file } else { first.file };
                Self { releases: Some(ours.union(theirs)), file }
            }
            (None, Some(_)) => second,
            (_, None) => first,
        })
    }
}

/// Finds pins, and remembers them, since all the projects of a repository may share one large lockfile.
#[derive(Default)]
pub struct PinFinder {
    pins: Cache<(Id, PathBuf), Option<VersionPin>>,
    lockfiles: Cache<(Id, PathBuf), Arc<[Lockfile]>>,
}

impl PinFinder {
    /// The pin of the nearest directory, from `start` upwards, that has one in itself or in its `.pi`.
    pub fn find(&self, tree: &dyn Tree, start: &Path) -> Option<VersionPin> {
        start.ancestors().find_map(|dir| {
            self.pins.get_or_insert_with(&(tree.base_id(), dir.into()), || {
                VersionPin::covering([dir, &dir.join(".pi")].into_iter().filter_map(|dir| self.pin_in(tree, dir)))
            })
        })
    }

    fn pin_in(&self, tree: &dyn Tree, dir: &Path) -> Option<VersionPin> {
        let manifest = read_manifest(tree, dir);
        if let Some(requirement) = manifest.as_ref().and_then(Requirement::from_manifest) {
            return Some(self.resolve(tree, dir, &requirement));
        }
        // A lockfile covers the members of a workspace too.
        let lockfiles = self.lockfiles_in(tree, dir);
        if let Some(pin) = VersionPin::covering(lockfiles.iter().filter_map(|lockfile| lockfile.pin(|_, _| true))) {
            return Some(pin);
        }
        VersionPin::covering(workspaces::members(tree, dir, &manifest?).into_iter().filter_map(|member| {
            let requirement = Requirement::from_manifest(&read_manifest(tree, &member)?)?;
            Some(VersionPin { releases: requirement.releases, file: member.join(Manifest::FILE_NAME) })
        }))
    }

    /// What the requirement of the manifest in `dir` installs. Other packages may bring their own copies of pi.
    fn resolve(&self, tree: &dyn Tree, dir: &Path, requirement: &Requirement) -> VersionPin {
        let declared = VersionPin { releases: requirement.releases, file: dir.join(Manifest::FILE_NAME) };
        if requirement.is_exact() {
            return declared;
        }
        for ancestor in dir.ancestors() {
            let lockfiles = self.lockfiles_in(tree, ancestor);
            let meeting = lockfiles.iter().filter_map(|it| it.pin(|name, version| requirement.allows(name, version)));
            if let Some(pin) = VersionPin::covering(meeting) {
                return pin;
            }
            // The package's own lockfile says what is installed, even if the range has changed since.
            if ancestor == dir
                && let Some(pin) = VersionPin::covering(lockfiles.iter().filter_map(|it| it.pin(|_, _| true)))
            {
                return pin;
            }
            if lockfiles.iter().any(Lockfile::is_unreadable) && requirement.is_open() {
                return VersionPin { releases: None, ..declared };
            }
        }
        declared
    }

    fn lockfiles_in(&self, tree: &dyn Tree, dir: &Path) -> Arc<[Lockfile]> {
        self.lockfiles.get_or_insert_with(&(tree.base_id(), dir.into()), || Lockfile::all_in(tree, dir).into())
    }
}

impl fmt::Debug for PinFinder {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("PinFinder").finish_non_exhaustive()
    }
}

/// A file that git ignores differs between machines, so it does not count.
fn read_manifest(tree: &dyn Tree, dir: &Path) -> Option<Manifest> {
    let manifest = Manifest::read(tree, dir)?;
    if tree.is_ignored(&dir.join(Manifest::FILE_NAME)) { None } else { Some(manifest) }
}
