//! The names by which pi knows what it loads. Of two skills or prompts with one name, it keeps only the first.

use std::ffi::OsStr;
use std::path::Path;

use rustc_hash::FxHashMap;

use super::discovery::{SKILL_FILE, is_index};
use super::{Item, ItemOrigin, Resource, Switch};
use crate::tree::{self, Tree};

pub struct NamedItem<'l, 'a> {
    pub item: &'l Item<'a>,
    pub name: String,
    /// The earlier item with the same name, which pi uses instead.
    pub shadowed_by: Option<&'l Item<'a>>,
    /// pi skips a `SKILL.md` that has no description.
    pub lacks_description: bool,
}

/// Leaves out the Markdown files among the skills that are ordinary documents.
pub fn named_items<'l, 'a>(tree: &dyn Tree, resource: Resource, items: &'l [Item<'a>]) -> Vec<NamedItem<'l, 'a>> {
    let mut winners = FxHashMap::default();
    let mut named = Vec::new();
    for item in items {
        let (name, lacks_description) = match resource {
            Resource::Skills => skill_name(tree, &item.path),
            _ => (file_name(item), false),
        };
        if lacks_description && !item.path.ends_with(SKILL_FILE) {
            continue;
        }
        let mut shadowed_by = None;
        if resource != Resource::Extensions && item.switch == Switch::On && !lacks_description {
            shadowed_by = winners.get(&name).copied();
            winners.entry(name.clone()).or_insert(item);
        }
        named.push(NamedItem { item, name, shadowed_by, lacks_description });
    }
    named
}

fn file_name(item: &Item) -> String {
    match item.path.file_stem() {
        _ if item.origin == ItemOrigin::BuiltIn => tree::to_slash(&item.path).replace("builtin:", ""),
        _ if is_index(&item.path) => dir_name(&item.path),
        stem => lossy(stem),
    }
}

/// Also says whether the skill lacks a description.
fn skill_name(tree: &dyn Tree, file: &Path) -> (String, bool) {
    let Ok(source) = tree.read(file) else { return (dir_name(file), false) };
    let text = String::from_utf8_lossy(source.bytes());
    let name = front_matter_field(&text, "name").map_or_else(|| dir_name(file), String::from);
    (name, front_matter_field(&text, "description").is_none())
}

/// The first line of a field's value, if it has one. The YAML is not validated.
fn front_matter_field<'t>(text: &'t str, field: &str) -> Option<&'t str> {
    let (front_matter, _) = text.trim_start_matches('\u{feff}').strip_prefix("---")?.split_once("\n---")?;
    let mut lines = front_matter.lines();
    let value = lines.find_map(|line| line.strip_prefix(field)?.trim_start().strip_prefix(':'))?.trim();
    let value = if value.is_empty() || value.starts_with(['>', '|']) {
        lines.find(|line| !line.trim().is_empty()).filter(|line| line.starts_with([' ', '\t']))?.trim()
    } else {
        value.split(" #").next()?
    };
    let value = value.trim_matches(['"', '\'', ' ']);
    (!value.is_empty()).then_some(value)
}

fn dir_name(file: &Path) -> String {
    lossy(tree::dir_of(file).file_name())
}

fn lossy(name: Option<&OsStr>) -> String {
    name.unwrap_or_default().to_string_lossy().into_owned()
}
