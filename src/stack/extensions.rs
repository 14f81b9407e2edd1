//! Whether the extension of pi-stack that reads a block of `piStack` loads. A guard counts only if it does.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::json::Value;
use crate::pi::resources::{
    LocalPackage, Manifest, Package, PackageFilter, PackageSource, Packages, PathTarget, Pattern, PatternAction,
    PatternList, Resource,
};
use crate::schema::{Key, Version};
use crate::tree::{self, PathKind, Tree};

pub const STACK_PACKAGE: &str = "@aretw0/pi-stack";

/// The blocks of `piStack` whose extension enforces guards, each with a description of those guards.
pub const ENFORCERS: [(&str, &str); 3] = [
    ("colonyPilot", "the colony's model, budget and delivery policies"),
    ("guardrailsCore", "the guardrails and the provider budget governor"),
    ("schedulerGovernance", "scheduler governance"),
];

#[derive(Clone, Copy, Debug)]
pub enum Loading<'a> {
    Yes,
    No(Unloaded<'a>),
    /// The file does not name pi-stack, which the user's settings may do, or it names a copy that we cannot see.
    Unknown,
}

/// An extension that does not load. It is displayed as a clause that says why.
#[derive(Clone, Copy, Debug)]
pub struct Unloaded<'a> {
    /// Its path in the package.
    pub file: &'static str,
    pub reason: UnloadReason,
    /// The filter, or else the source of the package.
    pub written: Value<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnloadReason {
    Filtered,
    NotInRelease(Version),
    NotInManifest,
    FileMissing,
}

impl fmt::Display for Unloaded<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let file = self.file;
        match self.reason {
            UnloadReason::Filtered => write!(f, "`packages` filters out {file}"),
            UnloadReason::NotInRelease(version) => write!(f, "pi-stack {version} has no {file}"),
            UnloadReason::NotInManifest => write!(f, "pi-stack's package.json does not list {file}"),
            UnloadReason::FileMissing => write!(f, "the pi-stack directory has no {file}"),
        }
    }
}

/// The copies of pi-stack that one settings file loads. There may be two, such as a checkout and an emptied release.
pub struct StackExtensions<'a> {
    root: Value<'a>,
    tree: &'a dyn Tree,
    /// Those that we can see come first.
    copies: Vec<StackCopy<'a>>,
}

struct StackCopy<'a> {
    package: Package<'a>,
    filter: PackageFilter<'a>,
    version: Option<Version>,
    checkout: Option<Checkout<'a>>,
}

/// A copy whose files are in the repository.
struct Checkout<'a> {
    tree: &'a dyn Tree,
    dir: PathBuf,
    /// The extensions that its manifest lists. None if pi searches the directory instead.
    listed: Option<Vec<String>>,
}

impl<'a> StackExtensions<'a> {
    pub fn new(root: Value<'a>, packages: &Packages<'a>, local: &[LocalPackage<'a>], tree: &'a dyn Tree) -> Self {
        let mut copies: Vec<_> = local.iter().filter_map(|local| StackCopy::from_local(local, tree)).collect();
        if let Some(package) = packages.npm(STACK_PACKAGE)
            && let PackageSource::Npm { version, .. } = package.source
        {
            copies.push(StackCopy::new(package, version.and_then(Version::from_npm_range), None));
        }
        if copies.iter().all(|copy| copy.package.source.is_remote()) {
            let unseen = packages.local.iter().filter(|package| package.source.is_checkout_of("pi-stack"));
            copies.extend(unseen.map(|package| StackCopy::new(package.clone(), None, None)));
        }
        copies.retain(|copy| !packages.is_dropped(&copy.package));
        Self { root, tree, copies }
    }

    /// The entry of `packages` that brings in pi-stack.
    pub fn package(&self) -> Option<&Package<'a>> {
        self.main_copy().map(|copy| &copy.package)
    }

    /// That entry and its version, if the version can be seen.
    pub fn release(&self) -> Option<(&Package<'a>, Version)> {
        let copy = self.main_copy()?;
        Some((&copy.package, copy.version?))
    }

    /// An emptied entry beside another one only silences an installed copy.
    fn main_copy(&self) -> Option<&StackCopy<'a>> {
        self.copies.iter().find(|copy| copy.package.may_load_extensions()).or(self.copies.first())
    }

    /// Whether the extension that reads this block of `piStack` loads.
    pub fn loading(&self, block: &str) -> Loading<'a> {
        let Some(key) = Key::first_party(block) else { return Loading::Unknown };
        let Some(file) = key.relations.read_by else { return Loading::Unknown };
        let mut answers: Vec<_> = self.copies.iter().map(|copy| copy.loading(file, key.relations.read_since)).collect();
        answers.extend(self.loading_by_path(file));
        let precedence = |answer: &Loading| match answer {
            Loading::Yes => 0,
            Loading::Unknown => 1,
            Loading::No(_) => 2,
        };
        answers.into_iter().min_by_key(precedence).unwrap_or(Loading::Unknown)
    }

    pub fn unloaded(&self, block: &str) -> Option<Unloaded<'a>> {
        if let Loading::No(unloaded) = self.loading(block) { Some(unloaded) } else { None }
    }

    pub fn may_load(&self, block: &str) -> bool {
        self.unloaded(block).is_none()
    }

    /// The required capability that does not load. `sessionWeb` is the only one that pi-stack itself provides.
    pub fn missing_capability(&self, required: &[&str]) -> Option<(&'static str, Unloaded<'a>)> {
        if !required.contains(&"sessionWeb") {
            return None;
        }
        Some(("sessionWeb", self.unloaded("webSessionGateway")?))
    }

    /// The answer of the top-level `extensions` list, if that names the file and leaves it on.
    fn loading_by_path(&self, file: &str) -> Option<Loading<'a>> {
        let entries = self.root.get(Resource::Extensions.name())?.strings().map(|(text, _)| Pattern::parse(text));
        let (paths, overrides): (Vec<_>, Vec<_>) = entries.partition(|entry| entry.action == PatternAction::Include);
        let path = paths.iter().find(|path| path.body.ends_with(file))?.body;
        if PatternList::new(overrides).enables(path) == Some(false) {
            return None;
        }
        match PathTarget::new(path, tree::dir_of(&self.root.source().path)) {
            PathTarget::Inside(path) if self.tree.kind(&path) == PathKind::Missing => Some(Loading::Unknown),
            _ => Some(Loading::Yes),
        }
    }
}

impl<'a> StackCopy<'a> {
    fn new(package: Package<'a>, version: Option<Version>, checkout: Option<Checkout<'a>>) -> Self {
        Self { filter: PackageFilter::new(&package, Resource::Extensions), package, version, checkout }
    }

    fn from_local(local: &LocalPackage<'a>, tree: &'a dyn Tree) -> Option<Self> {
        let manifest = local.manifest().filter(|manifest| manifest.text(&["name"]) == Some(STACK_PACKAGE))?;
        let package = local.package.clone();
        // An ignored directory may hold something else on another machine.
        if tree.is_ignored(&local.dir) {
            return Some(Self::new(package, None, None));
        }
        let checkout = Checkout { tree, dir: local.dir.clone(), listed: listed_extensions(manifest, &package) };
        let version = manifest.text(&["version"]).and_then(Version::from_npm_range);
        Some(Self::new(package, version, Some(checkout)))
    }

    fn loading(&self, file: &'static str, since: Option<Version>) -> Loading<'a> {
        let package = &self.package;
        let no = |reason, written| Loading::No(Unloaded { file, reason, written });
        let filter = package.filter(Resource::Extensions);
        if filter.is_some_and(|filter| !filter.is_list()) {
            return Loading::Unknown;
        }
        let Some(passes_filter) = self.filter.loads(file) else { return Loading::Unknown };
        if !passes_filter {
            return no(UnloadReason::Filtered, filter.or(package.entry.get("autoload")).unwrap_or(package.entry));
        }
        match (&self.checkout, self.version) {
            (Some(checkout), _) if checkout.has_other_layout(file) => Loading::Unknown,
            (Some(checkout), _) if !checkout.lists(file) => no(UnloadReason::NotInManifest, package.written),
            (Some(checkout), _) if checkout.has(file) => Loading::Yes,
            // Without any extensions, the directory is only a part of the package, as in a sparse checkout.
            (Some(checkout), _) if !checkout.has(Resource::Extensions.name()) => Loading::Unknown,
            (Some(_), _) => no(UnloadReason::FileMissing, package.written),
            (None, Some(version)) if Some(version) < since => no(UnloadReason::NotInRelease(version), package.written),
            (None, _) if package.source.is_remote() => Loading::Yes,
            (None, _) => Loading::Unknown,
        }
    }
}

/// pi keeps to a manifest that lists any resources. Only a filter falls back on the directory if no extension is listed.
fn listed_extensions(manifest: &Manifest, package: &Package) -> Option<Vec<String>> {
    let listed = manifest.entries(Resource::Extensions).unwrap_or_default();
    let lists_any = Resource::ALL.into_iter().any(|resource| manifest.entries(resource).is_some());
    if listed.is_empty() && (!lists_any || package.filter(Resource::Extensions).is_some()) {
        return None;
    }
    Some(listed.into_iter().map(|entry| entry.trim_start_matches("./").to_owned()).collect())
}

impl Checkout<'_> {
    fn patterns(&self) -> impl Iterator<Item = Pattern<'_>> {
        self.listed.iter().flatten().map(|entry| Pattern::parse(entry))
    }

    fn lists(&self, file: &str) -> bool {
        let (sources, overrides): (Vec<_>, Vec<_>) =
            self.patterns().partition(|pattern| pattern.action == PatternAction::Include);
        let brings_in = |source: &Pattern| {
            if source.has_wildcard() {
                return source.matches(file) != Some(false);
            }
            tree::join(Path::new(""), source.body).is_some_and(|path| Path::new(file).starts_with(path))
        };
        self.listed.is_none()
            || (sources.iter().any(brings_in) && PatternList::new(overrides).enables(file) != Some(false))
    }

    /// Whether the manifest lists the extension under another path, such as that of a compiled copy.
    fn has_other_layout(&self, file: &str) -> bool {
        let is_namesake = |pattern: Pattern| {
            pattern.action == PatternAction::Include
                && !pattern.body.ends_with(file)
                && Path::new(pattern.body).file_stem() == Path::new(file).file_stem()
        };
        self.patterns().any(is_namesake)
    }

    fn has(&self, path: &str) -> bool {
        self.tree.kind(&self.dir.join(path)) != PathKind::Missing
    }
}
