//! What the settings beside a `models.json` or an `mcp.json` say about the extensions that load.

use super::prelude::*;
use crate::kind::SETTINGS_FILE;
use crate::pi::dirs::find_file;
use crate::pi::resources::Resource;
use crate::tree;

/// The entries of `packages` and `extensions`, and the names in the `extensions` directory.
/// Under `--with-user`, the entries of the user's settings are among them.
pub fn extension_names(job: &Job, document: &Document) -> Vec<String> {
    let dir = tree::dir_of(&document.source().path);
    let beside = find_file(job.tree, dir, SETTINGS_FILE).and_then(|file| job.tree.read_json(&file));
    let user = job.options.user.as_ref().and_then(|user| user.settings.as_ref());

    let discovered = job.tree.list(&dir.join(Resource::Extensions.name()));
    let mut names: Vec<_> = discovered.iter().map(|name| name.to_string_lossy().into_owned()).collect();
    for root in beside.iter().chain(user).filter_map(Document::root) {
        let entries = ["packages", "extensions"].into_iter().filter_map(|list| root.get(list)).flat_map(Value::items);
        names.extend(entries.filter_map(|entry| entry.get("source").unwrap_or(entry).as_str()).map(String::from));
    }
    names
}
