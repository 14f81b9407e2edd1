//! Whether a pattern selects any of a set of files, and if not, why not. Shared by top-level lists and package filters.

use std::collections::HashSet;

use crate::pi::resources::{Pattern, PatternAction};
use crate::rules::prelude::*;

/// A pattern that can match nothing whatever the files are, with the one that was meant.
pub fn hopeless(pattern: Pattern) -> Option<(&'static str, Option<String>)> {
    match (pattern.action, pattern.body.strip_prefix("./")) {
        (PatternAction::ForceOff, _) if pattern.has_wildcard() => {
            Some(("`-` takes an exact path", Some(format!("!{}", pattern.target()))))
        }
        (PatternAction::ForceOn, _) if pattern.has_wildcard() => Some(("`+` takes an exact path", None)),
        (PatternAction::Exclude, Some(rest)) => {
            Some(("only `+` and `-` allow a leading `./`", Some(format!("!{rest}"))))
        }
        (PatternAction::Include, Some(rest)) => Some(("only `+` and `-` allow a leading `./`", Some(rest.into()))),
        _ => None,
    }
}

/// Patterns may also name a file by its absolute path, which depends on the machine.
pub fn can_be_checked(pattern: Pattern) -> bool {
    !pattern.body.starts_with(['/', '~', '!'])
        && !pattern.body.contains(['\\', ':'])
        && crate::glob::is_supported(pattern.body)
}

pub struct Files {
    paths: Vec<String>,
    /// So that a long list of literal patterns is not matched against each file in turn.
    by_exact_path: HashSet<String>,
    by_any_name: HashSet<String>,
}

impl Files {
    pub fn new(paths: Vec<String>) -> Self {
        let names = |action| {
            paths.iter().flat_map(|path| Pattern { action, body: "" }.names_for(path)).map(String::from).collect()
        };
        Self { by_exact_path: names(PatternAction::ForceOn), by_any_name: names(PatternAction::Include), paths }
    }

    pub fn is_empty(&self) -> bool {
        self.paths.is_empty()
    }

    pub fn any_match(&self, pattern: Pattern) -> bool {
        match (pattern.is_literal(), pattern.is_exact()) {
            (true, true) => self.by_exact_path.contains(pattern.target()),
            (true, false) => self.by_any_name.contains(pattern.target()),
            // A glob that starts with `**` also meets the directories above the repository.
            (false, _) => {
                self.paths.iter().any(|path| pattern.matches(path) || pattern.matches(&format!("root/.pi/{path}")))
            }
        }
    }

    /// The entry that would select what this one seems to aim at.
    pub fn meant(&self, pattern: Pattern) -> Option<String> {
        let sign = ["", "!", "+", "-"][pattern.action as usize];
        let target = pattern.target().trim_end_matches('/');
        if self.paths.iter().any(|path| path.strip_prefix(target).is_some_and(|rest| rest.starts_with('/'))) {
            return (pattern.action != PatternAction::ForceOn)
                .then(|| format!("{}{target}/**", sign.replace('-', "!")));
        }
        let stem = |path: &'_ str| {
            let name = path.strip_suffix("/SKILL.md").unwrap_or(path).rsplit('/').next().unwrap_or(path);
            name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_lowercase()
        };
        let mut alike = self.paths.iter().filter(|path| stem(path) == stem(target));
        alike.next().filter(|_| alike.next().is_none()).map(|path| format!("{sign}{path}"))
    }
}

/// Adds the advice, and the fix that goes with it.
pub fn advise(finding: &mut crate::finding::Finding, item: Value, meant: Option<String>, otherwise: &str) {
    match meant {
        Some(meant) => finding.suggest(Safety::Unsafe, item, &meant),
        None => finding.help(otherwise),
    };
}
