//! Advice for those who try to install one directory of a repository, which pi cannot do.

use crate::rules::prelude::*;
use crate::schema::spelling;

/// The names that other tools have for such a key.
const KEYS: [&str; 9] =
    ["path", "subpath", "subdir", "subdirectory", "subfolder", "dir", "directory", "folder", "root"];

/// The help for an unknown key of a package entry, if the key names a directory of the package.
pub fn help_for_key(block: &Key, member: Value) -> Option<String> {
    let is_sub_path = block.path == "packages[]"
        && member.parent()?.get("source").is_some()
        && spelling::nearest(member.key()?, KEYS).is_some();
    is_sub_path.then(|| help(member.as_str().unwrap_or("DIRECTORY")))
}

pub fn help(dir: &str) -> String {
    let filter = quoted(&format!("{}/**", dir.trim_start_matches("./").trim_matches('/')));
    format!(
        "pi installs the whole source and reads the package.json at its root; \
         to load only a part of what that offers, use a filter such as \"extensions\": [{filter}]"
    )
}
