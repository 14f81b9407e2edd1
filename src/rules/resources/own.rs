//! What one settings file and its directory load, as far as the repository shows it.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::finding::Finding;
use crate::pi::dirs::PiDir;
use crate::pi::resources::{
    DefaultExport, InstalledNames, Item, ItemOrigin, Layer, Listing, Manifests, Packages, PathEntry, PathStatus,
    Resource, Setup, SkipReason, Switch,
};
use crate::rules::prelude::*;
use crate::text::{Source, Span};
use crate::tree::{self, PathKind, Tree, Unignored};

pub struct OwnResources<'a> {
    job: Job<'a>,
    tree: InstalledNames<Unignored<'a>>,
    manifests: Manifests,
    layer: Layer<'a>,
    /// Whether some entry of `packages` is a path that may exist.
    pub has_local_packages: bool,
    listings: [OnceCell<Listing<'a>>; Resource::ALL.len()],
}

impl<'a> OwnResources<'a> {
    fn new(cx: &Context<'a>) -> Self {
        Self {
            job: cx.job,
            tree: InstalledNames::new(Unignored(cx.job.tree), cx.dir()),
            manifests: cx.manifests.clone(),
            layer: cx.layer(cx.dir().into()),
            has_local_packages: cx.path_entries().iter().any(may_be_package),
            listings: Default::default(),
        }
    }

    pub fn tree(&self) -> &dyn Tree {
        &self.tree
    }

    pub fn setup(&self) -> Setup<'a, '_> {
        let (layers, is_in_place) = (vec![self.layer.clone()], self.job.is_in_place);
        Setup {
            tree: &self.tree,
            manifests: self.manifests.clone(),
            layers,
            home: None,
            top: PathBuf::new(),
            is_in_place,
        }
    }

    /// The files to check. It is empty, at the cost of one look at the disk, for most settings.
    pub fn listing(&self, resource: Resource) -> &Listing<'a> {
        self.listings[resource as usize].get_or_init(|| {
            if self.job.is_example() || !self.may_have(resource) {
                return Listing::default();
            }
            let mut listing = self.setup().list(resource);
            // A file that the user names can stand anywhere, and pi does not search the directories beside it.
            if !self.job.is_agent_dir && PiDir::from_path(&self.layer.dir).is_none() {
                listing.items.retain(|item| item.origin != ItemOrigin::Discovered);
                listing.skipped.retain(|(item, _)| item.origin != ItemOrigin::Discovered);
            }
            listing
        })
    }

    fn may_have(&self, resource: Resource) -> bool {
        self.has_local_packages
            || self.layer.settings.is_some_and(|root| root.get(resource.name()).is_some())
            || self.tree.renames()
            || self.job.tree.kind(&self.layer.dir.join(resource.name())) == PathKind::Dir
    }

    /// The scripts that pi passes over for a `wanted` reason, although they are extensions that nothing else loads.
    pub fn unused_extensions(&self, wanted: impl Fn(&SkipReason) -> bool) -> Vec<&(Item<'a>, SkipReason)> {
        let listing = self.listing(Resource::Extensions);
        let mut unused: Vec<_> = listing.skipped.iter().collect();
        unused.retain(|(item, reason)| {
            wanted(reason)
                && item.switch == Switch::On
                && DefaultExport::from_file(self.tree(), &item.path) == DefaultExport::Present
        });
        if !unused.is_empty() {
            let scripts = listing.items.iter().chain(listing.skipped.iter().map(|(item, _)| item));
            let imported = self.imported_names(scripts);
            unused.retain(|(item, _)| !imported.contains(import_name(&item.path)));
        }
        unused
    }

    /// The names in all relative paths that the scripts quote, each without its ending.
    fn imported_names<'i>(&self, scripts: impl Iterator<Item = &'i Item<'i>>) -> FxHashSet<String> {
        let mut names = FxHashSet::default();
        for source in scripts.filter_map(|script| self.tree().read(&script.path).ok()) {
            let texts = source.as_str().unwrap_or_default().split(['"', '\'', '`']);
            let steps = texts.filter(|text| text.starts_with('.')).flat_map(|path| path.split('/'));
            names.extend(steps.map(|step| import_name(Path::new(step)).to_owned()));
        }
        names
    }

    /// The path as the repository writes it.
    pub fn written(&self, path: &Path) -> PathBuf {
        self.tree.written(path)
    }

    pub fn display(&self, path: &Path) -> String {
        tree::to_slash(&self.written(path))
    }

    /// A whole file, of which nothing is quoted.
    pub fn location(&self, file: &Path) -> Location {
        Location::in_text(&Source::new(self.tree.root(), self.tree.written(file), ""), Span::default())
    }

    /// Reports at the entry that brings in `file`, or in the file itself if pi finds it without an entry.
    pub fn report<'f>(
        &self,
        out: &'f mut Findings,
        origin: ItemOrigin,
        file: &Path,
        message: String,
    ) -> &'f mut Finding {
        let location = origin.entry().map_or_else(|| self.location(file), Location::from);
        out.at_location(location, quoted(&self.display(file)), message)
    }
}

impl<'a> Context<'a> {
    pub fn resources(&self) -> &OwnResources<'a> {
        self.resources.get_or_init(|| OwnResources::new(self))
    }

    /// Both layers, with all files of this machine. None without `--with-user`, or if pi does not read this file here.
    pub fn machine_setup(&self) -> Option<Setup<'a, 'a>> {
        if !self.job.is_in_place {
            return None;
        }
        let machine = self.job.options.user.as_ref()?.machine.as_ref()?;
        let root = machine.path_of(self.job.tree.root())?;
        let mut layers = vec![self.layer(root.join(self.dir()))];
        if self.job.scope == Scope::Project {
            let dir = machine.path_of(&machine.agent_dir)?;
            let packages = self.user_root().map(|root| Rc::new(Packages::new(root, dir, Scope::User)));
            layers.push(Layer { scope: Scope::User, settings: self.user_root(), dir: dir.into(), packages });
        }
        let top = if self.job.tree.is_repository() { root.into() } else { PathBuf::new() };
        Some(Setup {
            tree: &*machine.tree,
            manifests: Manifests::default(),
            layers,
            home: Some(machine.path_of(&machine.home)?),
            top,
            is_in_place: true,
        })
    }

    /// This file as a layer, whose directory has the path `dir` in the tree that is used.
    fn layer(&self, dir: PathBuf) -> Layer<'a> {
        Layer { scope: self.job.scope, settings: Some(self.root), dir, packages: Some(self.packages().clone()) }
    }
}

fn may_be_package(entry: &PathEntry) -> bool {
    entry.package.is_some() && !matches!(entry.status, PathStatus::Missing(_))
}

/// The last name by which an import refers to a script.
fn import_name(script: &Path) -> &str {
    let named = if script.file_stem().is_some_and(|stem| stem == "index") { tree::dir_of(script) } else { script };
    named.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

/// The name of a file, with its directory if the name alone says little.
pub fn short_name(file: &Path) -> String {
    let is_generic = file.file_stem().is_some_and(|stem| stem == "index" || stem.eq_ignore_ascii_case("skill"));
    let dir = tree::dir_of(file);
    code(tree::relative_string(if is_generic { tree::dir_of(dir) } else { dir }, file))
}
