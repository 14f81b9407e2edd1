//! The layers of settings that pi reads in one directory, where their paths lead, and which packages it uses.

use std::fmt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::packages::{Identity, identity};
use super::{Manifests, Package, PackageSource, Packages, PathTarget};
use crate::json::{self, Value};
use crate::pi::settings::Scope;
use crate::tree::{self, PathKind, Tree};

/// This computer's files, which only `--with-user` opens.
pub struct Machine {
    /// Its root is that of the file system.
    pub tree: Box<dyn Tree>,
    /// This and `agent_dir` are absolute.
    pub home: PathBuf,
    pub agent_dir: PathBuf,
}

impl Machine {
    /// The path in [`Self::tree`]. None for a path on another drive.
    pub fn path_of<'a>(&self, absolute: &'a Path) -> Option<&'a Path> {
        absolute.strip_prefix(self.tree.root()).ok()
    }
}

impl fmt::Debug for Machine {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Machine").field("home", &self.home).finish_non_exhaustive()
    }
}

#[derive(Clone)]
pub struct Layer<'a> {
    pub scope: Scope,
    /// None if there is no file that pi can read.
    pub settings: Option<Value<'a>>,
    /// The `.pi` of the project, or the agent directory.
    pub dir: PathBuf,
    /// None if there are no settings.
    pub packages: Option<Rc<Packages<'a>>>,
}

/// All that decides what pi loads. Every path is a path of `tree`.
pub struct Setup<'a, 't> {
    pub tree: &'t dyn Tree,
    pub manifests: Manifests,
    /// The project comes first. One that is not trusted has no layer.
    pub layers: Vec<Layer<'a>>,
    /// It is known only if `tree` is that of the [`Machine`]. Absolute paths and installed packages are then read too.
    pub home: Option<&'t Path>,
    /// The root of the project's repository, above which pi does not search for shared skills.
    pub top: PathBuf,
    /// False for a copy in a dotfiles repository, where only the paths inside the directory mean what they say.
    pub is_in_place: bool,
}

/// An entry of `packages` that pi does not drop as a duplicate.
pub struct UsedPackage<'a> {
    pub package: Package<'a>,
    pub scope: Scope,
    pub contents: PackageContents,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PackageContents {
    Dir(PathBuf),
    /// One script.
    File(PathBuf),
    /// pi skips the entry.
    Missing,
    /// It is a remote package that is not installed, or is where pilot-lint does not look.
    Unseen,
}

impl<'a> Setup<'a, '_> {
    /// Where a path in the settings leads. None if that is not in the tree.
    pub(super) fn locate(&self, text: &str, layer: &Layer) -> Option<PathBuf> {
        let text = json::trim(text);
        // For this machine alone, a backslash is a separator if the machine runs Windows.
        let text = &if self.home.is_some() { tree::to_slash(Path::new(text)) } else { text.into() };
        match PathTarget::new(text, &layer.dir) {
            PathTarget::Inside(path) => (self.is_in_place || path.starts_with(&layer.dir)).then_some(path),
            PathTarget::Outside => None,
            PathTarget::Home => tree::join(self.home?, text.get(2..).unwrap_or_default()),
            PathTarget::Absolute => {
                let absolute = Path::new(text.strip_prefix("file://").unwrap_or(text));
                let path = self.home.and(absolute.strip_prefix(self.tree.root()).ok())?;
                tree::join(Path::new(""), path.to_str()?)
            }
        }
    }

    /// The packages in the order in which pi loads them.
    pub fn packages(&self) -> Vec<UsedPackage<'a>> {
        self.packages_among(Packages::all)
    }

    /// The packages whose files pilot-lint may find.
    pub fn readable_packages(&self) -> Vec<UsedPackage<'a>> {
        if self.home.is_some() { self.packages() } else { self.packages_among(|packages| packages.local.clone()) }
    }

    /// A part of [`Setup::packages`]. Of the entries that name one package, `select` must give all or none.
    pub fn packages_among<I>(&self, select: impl Fn(&Packages<'a>) -> I) -> Vec<UsedPackage<'a>>
    where
        I: IntoIterator<Item = Package<'a>>,
    {
        let mut kept: Vec<UsedPackage> = Vec::new();
        let mut positions = FxHashMap::default();
        // The positions of the entries that only adjust one of the user's.
        let mut adjusting = FxHashSet::default();
        for layer in &self.layers {
            let Some(packages) = &layer.packages else { continue };
            for package in select(packages) {
                let position = if self.layers.len() > 1 || packages.may_repeat(&package.source) {
                    *positions.entry(self.identity(&package.source, layer)).or_insert(kept.len())
                } else {
                    kept.len()
                };
                let used = UsedPackage { contents: self.contents(&package.source, layer), package, scope: layer.scope };
                match kept.get_mut(position) {
                    None => kept.push(used),
                    Some(earlier) if layer.scope == Scope::Project => *earlier = used,
                    Some(earlier) if earlier.scope == Scope::Project && !earlier.package.autoloads() => {
                        if adjusting.insert(position) {
                            earlier.contents = used.contents.clone();
                        }
                        kept.push(used);
                    }
                    Some(_) => {}
                }
            }
        }
        kept
    }

    fn identity(&self, source: &PackageSource<'a>, layer: &Layer) -> Identity<'a> {
        match source {
            PackageSource::Local(text) if let Some(path) = self.locate(text, layer) => {
                (".", tree::to_slash(&path).into())
            }
            _ => identity(source, &layer.dir),
        }
    }

    fn contents(&self, source: &PackageSource, layer: &Layer) -> PackageContents {
        let PackageSource::Local(text) = source else {
            return self.installed_copy(source, layer).map_or(PackageContents::Unseen, PackageContents::Dir);
        };
        let Some(path) = self.locate(text, layer) else { return PackageContents::Unseen };
        match self.tree.kind(&path) {
            PathKind::Dir => PackageContents::Dir(path),
            PathKind::File => PackageContents::File(path),
            PathKind::Outside | PathKind::Opaque => PackageContents::Unseen,
            PathKind::Missing | PathKind::Special | PathKind::Loop => PackageContents::Missing,
        }
    }

    fn installed_copy(&self, source: &PackageSource, layer: &Layer) -> Option<PathBuf> {
        self.home?;
        let dir = match *source {
            PackageSource::Npm { name, version } => {
                let dir = tree::join(&layer.dir.join("npm/node_modules"), name)?;
                // pi replaces a copy that is not of the pinned version.
                let pin = version
                    .filter(|version| version.split('.').filter(|part| part.parse::<u64>().is_ok()).count() == 3);
                let manifest = self.manifests.read(self.tree, &dir)?;
                pin.is_none_or(|pin| manifest.text(&["version"]) == Some(pin)).then_some(dir)?
            }
            PackageSource::Git { host, path, .. } => tree::join(&layer.dir.join("git").join(host), path)?,
            PackageSource::Local(_) => return None,
        };
        (self.tree.kind(&dir) == PathKind::Dir).then_some(dir)
    }
}
