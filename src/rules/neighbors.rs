//! What the settings beside a `models.json` or an `mcp.json` say about the extensions that load.

use super::prelude::*;
use crate::pi::resources::Resource;
use crate::tree;

/// The entries of `packages` and `extensions`, and the names in the `extensions` directory.
/// Under `--with-user`, the entries of the user's settings are among them.
pub fn extension_names(job: &Job, document: &Document) -> Vec<String> {
    let dir = tree::dir_of(&document.source().path);
    let mut files = job.tree.list(dir).into_iter().map(|name| dir.join(name));
    let file = files.find(|file| FileKind::from_path(file) == Some(FileKind::Settings));
    let beside = file.and_then(|file| Document::parse(job.tree.read(&file).ok()?).ok());
    let user = job.options.user.as_ref().and_then(|user| user.settings.as_ref());

    let discovered = job.tree.list(&dir.join(Resource::Extensions.name()));
    let mut names: Vec<_> = discovered.iter().map(|name| name.to_string_lossy().into_owned()).collect();
    for root in beside.iter().chain(user).filter_map(Document::root) {
        let entries = ["packages", "extensions"].into_iter().filter_map(|list| root.get(list)).flat_map(Value::items);
        names.extend(entries.filter_map(|entry| entry.get("source").unwrap_or(entry).as_str()).map(String::from));
    }
    names
}
