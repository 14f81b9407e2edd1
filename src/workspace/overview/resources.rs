//! The extensions, skills and prompts that pi loads, and why it leaves out the others.

use std::path::Path;

use serde::Serialize;

use super::session::{locate, short_path};
use crate::json::Value;
use crate::pi::resources::{
    DefaultExport, Item, ItemOrigin, MAX_SCANNED_ENTRIES, NamedItem, PackageContents, Resource, Setup, Switch,
    imported_script, named_items,
};
use crate::pi::settings::Scope;
use crate::rules::Context;
use crate::workspace::project::Project;

#[derive(Default, Serialize)]
pub struct Resources {
    /// Whether the user's files, installed packages and files that git ignores were read too.
    pub exact: bool,
    pub extensions: Vec<ResourceRow>,
    pub skills: Vec<ResourceRow>,
    pub prompts: Vec<ResourceRow>,
    /// The packages, entries and paths whose contents are not in the lists.
    pub not_read: Vec<NotRead>,
}

#[derive(Serialize)]
pub struct ResourceRow {
    pub name: String,
    pub path: String,
    pub layer: &'static str,
    /// `settings`, `directory`, `package` or `built-in`.
    pub origin: &'static str,
    /// The entry that brings it in, or the directory in which pi finds it.
    pub from: String,
    /// Whether the patterns leave it on. None if that is not known.
    pub enabled: Option<bool>,
    pub switched_off_by: Option<ListEntry>,
    /// The path of the one with the same name that pi uses instead.
    pub shadowed_by: Option<String>,
    /// Why pi cannot load it, although it is on.
    pub fault: Option<&'static str>,
}

#[derive(Serialize)]
pub struct ListEntry {
    pub value: serde_json::Value,
    pub pointer: String,
    /// `path:line`.
    pub location: String,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct NotRead {
    pub source: String,
    pub reason: String,
}

impl Resources {
    pub fn new(project: &Project, cx: &Context) -> Self {
        let mut setup = cx.machine_setup().unwrap_or_else(|| cx.resources().setup());
        if project.is_untrusted() {
            setup.layers.retain(|layer| layer.scope == Scope::User);
        }
        let reader = Reader { project, cx, setup };
        let mut resources = Self { exact: reader.is_exact(), not_read: reader.unread_packages(), ..Self::default() };
        let mut not_read = Vec::new();
        resources.extensions = reader.rows(Resource::Extensions, &mut not_read);
        resources.skills = reader.rows(Resource::Skills, &mut not_read);
        resources.prompts = reader.rows(Resource::Prompts, &mut not_read);
        not_read.sort();
        not_read.dedup();
        resources.not_read.extend(not_read);
        resources
    }
}

struct Reader<'r, 'a> {
    project: &'r Project,
    cx: &'r Context<'a>,
    setup: Setup<'a, 'r>,
}

impl<'a> Reader<'_, 'a> {
    fn is_exact(&self) -> bool {
        self.setup.home.is_some()
    }

    fn unread_packages(&self) -> Vec<NotRead> {
        let mut unread = Vec::new();
        for used in self.setup.packages().iter().filter(|used| used.contents == PackageContents::Unseen) {
            let layer = layer_name(used.scope);
            let reason = match (used.package.source.is_remote(), self.is_exact()) {
                (true, true) => format!("a {layer} package that pi has not installed yet"),
                (true, false) => format!("a {layer} package that pi installs"),
                (false, _) => format!("a {layer} package at a path that was not read"),
            };
            unread.push(NotRead { source: text_of(used.package.written), reason });
        }
        unread
    }

    fn rows(&self, resource: Resource, not_read: &mut Vec<NotRead>) -> Vec<ResourceRow> {
        let listing = self.setup.list(resource);
        let entries = listing.unseen_entries.iter().map(|entry| text_of(*entry));
        let unseen = entries.chain(listing.unseen_paths.iter().map(|path| self.display(path)));
        not_read.extend(unseen.map(|source| NotRead { source, reason: format!("may hold more {}", resource.name()) }));
        if listing.is_cut {
            let reason = format!("the search stopped after {MAX_SCANNED_ENTRIES} directory entries");
            not_read.push(NotRead { source: resource.name().into(), reason });
        }
        named_items(self.setup.tree, resource, &listing.items).into_iter().map(|it| self.row(resource, it)).collect()
    }

    fn row(&self, resource: Resource, named: NamedItem<'_, 'a>) -> ResourceRow {
        let item = named.item;
        let (origin, from) = match item.origin {
            ItemOrigin::Listed(entry) => ("settings", text_of(entry)),
            ItemOrigin::Package(entry) => ("package", text_of(entry)),
            ItemOrigin::Discovered => ("directory", self.display(searched_dir(resource, &item.path))),
            ItemOrigin::BuiltIn => ("built-in", "built in".into()),
        };
        let (enabled, switched_off_by) = match item.switch {
            Switch::On => (Some(true), None),
            Switch::Off(entry) => (Some(false), Some(self.entry(entry))),
            Switch::Unknown => (None, None),
        };
        let is_built_in = item.origin == ItemOrigin::BuiltIn;
        let fault = match resource {
            _ if item.switch != Switch::On || is_built_in => None,
            Resource::Extensions if self.stops_pi(item) => Some("it exports no function, so pi does not start"),
            _ => named.lacks_description.then_some("it has no description"),
        };
        ResourceRow {
            name: named.name,
            path: if is_built_in { item.path.display().to_string() } else { self.display(&item.path) },
            layer: layer_name(item.scope),
            origin,
            from,
            enabled,
            switched_off_by,
            shadowed_by: named.shadowed_by.map(|winner| self.display(&winner.path)),
            fault,
        }
    }

    fn stops_pi(&self, extension: &Item) -> bool {
        let script = imported_script(self.setup.tree, &extension.path);
        script.is_some_and(|script| DefaultExport::from_file(self.setup.tree, &script) <= DefaultExport::Object)
    }

    fn entry(&self, entry: Value) -> ListEntry {
        ListEntry { value: entry.to_json(), pointer: entry.pointer(), location: locate(entry, &self.project.workspace) }
    }

    fn display(&self, path: &Path) -> String {
        let written = if self.is_exact() { path.into() } else { self.cx.resources().written(path) };
        short_path(&self.setup.tree.root().join(written), &self.project.workspace)
    }
}

/// The directory such as `.pi/skills` that holds a file which pi finds by itself.
fn searched_dir(resource: Resource, file: &Path) -> &Path {
    file.ancestors().skip(1).find(|dir| dir.ends_with(resource.name())).unwrap_or(file)
}

fn text_of(entry: Value) -> String {
    entry.as_str().unwrap_or_default().into()
}

fn layer_name(scope: Scope) -> &'static str {
    if scope == Scope::User { "user" } else { "project" }
}
