//! Whether pi trusts a project. It reads nothing from the `.pi` of a project that it does not trust.

use std::path::Path;

use crate::json::{Document, Value};
use crate::tree::{PathKind, Tree, dir_of};

const NEEDS_TRUST: [&str; 8] =
    ["settings.json", "mcp.json", "extensions", "skills", "prompts", "themes", "SYSTEM.md", "APPEND_SYSTEM.md"];

/// Whether the project with this `.pi` has anything that pi reads only if it trusts the project.
pub fn is_needed(tree: &dyn Tree, pi_dir: &Path) -> bool {
    let exists = |path: &Path| tree.kind(path) != PathKind::Missing;
    NEEDS_TRUST.iter().any(|name| exists(&pi_dir.join(name)))
        || dir_of(pi_dir).ancestors().any(|dir| exists(&dir.join(".agents/skills")))
}

#[derive(Clone, Copy, Debug)]
pub enum Trust<'a> {
    Trusted,
    /// The value that decides is a member of `trust.json`, or else `defaultProjectTrust`.
    Refused(Value<'a>),
    /// pi asks in a terminal. Without one it does not trust the project.
    Undecided,
    /// pi does not start, because its `trust.json` is invalid.
    Invalid,
}

impl<'a> Trust<'a> {
    /// `dir` is the real, absolute path in which pi is started. A saved decision also covers the directories below it.
    pub fn new(dir: &Path, saved: Option<&'a Document>, user_settings: Option<Value<'a>>) -> Self {
        if let Some(saved) = saved {
            let is_decision = |(_, value): (&str, Value)| value.is_null() || value.as_bool().is_some();
            let Some(decisions) = saved.object().filter(|root| root.members().all(is_decision)) else {
                return Self::Invalid;
            };
            let mut nearest = dir.ancestors().filter_map(|dir| decision_for(dir, decisions));
            if let Some(decision) = nearest.find(|decision| !decision.is_null()) {
                return if decision.is_truthy() { Self::Trusted } else { Self::Refused(decision) };
            }
        }
        match user_settings.and_then(|root| root.get("defaultProjectTrust")) {
            Some(default) if default.as_str() == Some("always") => Self::Trusted,
            Some(default) if default.as_str() == Some("never") => Self::Refused(default),
            _ => Self::Undecided,
        }
    }

    pub fn is_trusted(self) -> bool {
        matches!(self, Self::Trusted)
    }
}

/// On Windows, pi compares the paths without regard to letter case or the kind of slash.
fn decision_for<'a>(dir: &Path, decisions: Value<'a>) -> Option<Value<'a>> {
    let dir = dir.to_str()?;
    if !cfg!(windows) {
        return decisions.get(dir);
    }
    let dir = dir.to_lowercase();
    let is_for_dir = |path: &str| Path::new(&path.to_lowercase()) == Path::new(&dir);
    decisions.members().find(|(path, decision)| is_for_dir(path) && !decision.is_null()).map(|(_, decision)| decision)
}
