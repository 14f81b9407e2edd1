//! Which pi a file is checked for.

use std::collections::BTreeSet;
use std::fmt;
use std::path::PathBuf;
use std::sync::Mutex;

use super::{Context, Job};
use crate::id::Id;
use crate::json::Document;
use crate::kind::{FileKind, SETTINGS_FILE};
use crate::pi::dirs::find_file;
use crate::pi::pins::{PinFinder, Releases, VersionPin};
use crate::pi::settings::Scope;
use crate::schema::Version;
use crate::text::Source;
use crate::tree::{self, Tree};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PiVersion {
    /// None if the project installs a pi whose version we cannot read.
    releases: Option<Releases>,
    pub origin: VersionOrigin,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum VersionOrigin {
    Flag,
    Config,
    /// A manifest or a lockfile.
    File(PathBuf),
    LastRun,
    Default,
}

impl PiVersion {
    fn exactly(version: Version, origin: VersionOrigin) -> Self {
        Self { releases: Some(Releases::exactly(version)), origin }
    }

    /// The oldest pi that may be in use. What still works there is not reported as gone.
    pub fn oldest(&self) -> Version {
        self.releases.map_or_else(Version::newest_pi, |releases| releases.oldest)
    }

    /// The newest pi that may be in use. A fault of older releases is certain only if this one has it too.
    pub fn newest(&self) -> Version {
        self.releases.map_or_else(Version::newest_pi, |releases| releases.newest)
    }

    /// Whether it may be older than the pi that our schemas and catalog describe.
    pub fn is_older(&self) -> bool {
        self.oldest() < Version::newest_pi()
    }

    /// If the version cannot be read, we assume the newest, but offer no fix that would harm an older pi.
    pub fn is_unreadable(&self) -> bool {
        self.releases.is_none()
    }
}

impl fmt::Display for PiVersion {
    /// Gives the version and its reason, as in "0.79.4, because yarn.lock names it".
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}, because ", self.oldest())?;
        match &self.origin {
            VersionOrigin::Flag => f.write_str("--pi-version says so"),
            VersionOrigin::Config => f.write_str("the config says so"),
            VersionOrigin::File(path) if self.is_unreadable() => {
                write!(f, "the version in {} cannot be read", tree::to_slash(path))
            }
            VersionOrigin::File(path) if self.oldest() < self.newest() => {
                write!(f, "it is the oldest that {} allows", tree::to_slash(path))
            }
            VersionOrigin::File(path) => write!(f, "{} names it", tree::to_slash(path)),
            VersionOrigin::LastRun => f.write_str("the user's `lastChangelogVersion` names it"),
            VersionOrigin::Default => f.write_str("nothing names a version"),
        }
    }
}

/// What the files of one run share about versions of pi.
#[derive(Debug, Default)]
pub struct PiVersions {
    finder: PinFinder,
    /// The older or unreadable versions that a rule has relied on, each with the tree that it was for.
    assumed: Mutex<Vec<(Id, PiVersion)>>,
}

impl PiVersions {
    /// Takes the older or unreadable versions that were assumed. Those of other trees, such as a base, are dropped.
    pub fn take_assumed<'t>(&self, trees: impl Iterator<Item = &'t dyn Tree>) -> BTreeSet<PiVersion> {
        let assumed = std::mem::take(&mut *self.assumed.lock().expect("no holder panics"));
        if assumed.is_empty() {
            return BTreeSet::new();
        }
        let ids: rustc_hash::FxHashSet<_> = trees.map(Tree::base_id).collect();
        assumed.into_iter().filter(|(id, _)| ids.contains(id)).map(|(_, version)| version).collect()
    }
}

impl Job<'_> {
    /// The pi that reads a `models.json` or an `mcp.json`. It is the one that reads the settings beside that file.
    pub fn pi_version_for(&self, file: &Source) -> PiVersion {
        let dir = tree::dir_of(&file.path);
        let settings = find_file(self.tree, dir, SETTINGS_FILE).and_then(|path| self.tree.read_json(&path));
        let document = settings.filter(|it| it.object().is_some());
        let document = document.unwrap_or_else(|| Document::empty_object(self.tree.root(), &dir.join(SETTINGS_FILE)));
        let context = Context::new(Job { kind: FileKind::Settings, ..*self }, &document).expect("it holds an object");
        context.pi_version().clone()
    }
}

impl Context<'_> {
    /// This may read a large lockfile, and the summary of the run names the answer. So ask only if a result needs it.
    pub fn pi_version(&self) -> &PiVersion {
        self.pi_version.get_or_init(|| {
            let version = self.find_pi_version();
            if version.is_older() || version.is_unreadable() {
                let mut assumed = self.job.options.pi_versions.assumed.lock().expect("no holder panics");
                assumed.push((self.job.tree.base_id(), version.clone()));
            }
            version
        })
    }

    /// The version, if a rule has already asked for it.
    pub fn pi_version_if_known(&self) -> Option<&PiVersion> {
        self.pi_version.get()
    }

    pub(super) fn find_pi_version(&self) -> PiVersion {
        if let Some(version) = self.job.options.pi_version {
            PiVersion::exactly(version, VersionOrigin::Flag)
        } else if let Some(version) = self.job.config.pi_version {
            PiVersion::exactly(version, VersionOrigin::Config)
        } else if let Some(pin) = self.pi_pin() {
            PiVersion { releases: pin.releases, origin: VersionOrigin::File(pin.file) }
        } else if let Some(version) = self.pi_last_run() {
            PiVersion::exactly(version, VersionOrigin::LastRun)
        } else {
            PiVersion::exactly(Version::newest_pi(), VersionOrigin::Default)
        }
    }

    fn pi_pin(&self) -> Option<VersionPin> {
        let start = match self.job.scope {
            Scope::Project if self.job.is_example() => self.dir(),
            Scope::Project if self.job.is_in_place => self.project_dir(),
            _ => return None,
        };
        self.job.options.pi_versions.finder.find(self.job.tree, start)
    }

    fn pi_last_run(&self) -> Option<Version> {
        let user = if self.job.is_agent_dir { self.root } else { self.user_root()? };
        Version::from_npm_range(user.get("lastChangelogVersion")?.as_str()?)
    }
}
