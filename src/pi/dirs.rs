//! The directories from which pi reads files, and how each is recognised.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::settings::Scope;
use crate::json::{Document, Value};
use crate::schema::{KeyScope, ROOT};
use crate::tree::Tree;

/// What chezmoi may put before a name, in the order in which it writes them.
const CHEZMOI_PREFIXES: [&str; 6] = ["create_", "exact_", "private_", "readonly_", "empty_", "executable_"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PiDir {
    /// The `.pi` of a project.
    Project,
    /// An agent directory: it holds one user's own files, as `~/.pi/agent` does.
    Agent,
    /// A project's `.pi` that is also given to pi as its agent directory.
    ProjectAndAgent,
}

impl PiDir {
    /// What the path alone makes certain.
    pub fn from_path(dir: &Path) -> Option<Self> {
        match &*installed_name(dir.file_name()?) {
            ".pi" => Some(Self::Project),
            "agent" if matches!(&*installed_name(dir.parent()?.file_name()?), ".pi" | "pi") => Some(Self::Agent),
            _ => None,
        }
    }

    pub fn scope(self) -> Scope {
        if self == Self::Agent { Scope::User } else { Scope::Project }
    }
}

impl From<Scope> for PiDir {
    fn from(scope: Scope) -> Self {
        if scope == Scope::User { Self::Agent } else { Self::Project }
    }
}

/// The name that a file or directory of a dotfiles repository gets when chezmoi or stow installs it.
pub fn installed_name(name: &OsStr) -> Cow<'_, str> {
    let written = name.to_str().unwrap_or_default();
    let name = CHEZMOI_PREFIXES.iter().fold(written, |name, prefix| name.strip_prefix(prefix).unwrap_or(name));
    match name.strip_prefix("dot_").or(name.strip_prefix("dot-")) {
        Some(rest) => format!(".{rest}").into(),
        None => name.into(),
    }
}

/// The file in `dir` that has this name once it is installed.
pub fn find_file(tree: &dyn Tree, dir: &Path, name: &str) -> Option<PathBuf> {
    tree.list_unsorted(dir)
        .iter()
        .filter(|written| installed_name(written) == name)
        .min()
        .map(|written| dir.join(written))
}

/// Whether people give an agent directory this name. Other tools use such names too, so the settings decide.
pub fn may_be_agent_dir(dir: &Path) -> bool {
    let name = |dir: &Path| installed_name(dir.file_name().unwrap_or_default()).into_owned();
    match name(dir).as_str() {
        "pi" => true,
        // A fork of pi has the same keys, and keeps them in a hidden directory with its own name.
        "agent" => dir.parent().map(name).is_none_or(|parent| !parent.starts_with('.') || parent.starts_with(".pi")),
        _ => false,
    }
}

/// Whether these settings are clearly written for pi. Words such as `theme` are keys of many programs.
pub fn has_pi_keys(settings: &Document) -> bool {
    let Some(root) = settings.root() else {
        // A file that is too broken to be read is the one that most needs a check.
        let text = String::from_utf8_lossy(settings.source().bytes());
        return text.split('"').any(is_unique_to_pi);
    };
    let names: Vec<_> = root.members().map(|(name, _)| name).filter(|name| *name != "$schema").collect();
    let known: Vec<_> = names.iter().filter(|name| ROOT.member(name).is_some()).collect();
    let is_mostly_known = known.len() * 2 > names.len() && known.iter().any(|name| name.contains(char::is_uppercase));
    is_mostly_known || names.iter().copied().any(is_unique_to_pi) || has_pi_packages(root)
}

/// Whether the settings hold a key that pi reads from, or writes to, a user's file only.
pub fn has_user_keys(settings: &Document) -> bool {
    let mut keys = settings.root().into_iter().flat_map(Value::members).filter_map(|(name, _)| ROOT.member(name));
    keys.any(|key| key.state || key.scope == KeyScope::User)
}

/// A name of three words, such as `defaultThinkingLevel`, is not shared by chance.
fn is_unique_to_pi(name: &str) -> bool {
    name == "piStack" || (name.matches(char::is_uppercase).count() >= 2 && ROOT.member(name).is_some())
}

fn has_pi_packages(root: Value) -> bool {
    let entries = root.get("packages").into_iter().flat_map(Value::items);
    let mut sources = entries.filter_map(|entry| entry.get("source").unwrap_or(entry).as_str());
    sources.any(|source| source.starts_with("npm:") || source.starts_with("git:"))
}
