//! Whether the patterns of a list leave a file on, and which entry decides that.

use std::path::Path;

use super::{FileScanner, MAX_GLOBS, Pattern, PatternAction, PatternList, Setup};
use crate::json::Value;
use crate::tree;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Switch<'a> {
    On,
    /// With the pattern, or the filter, that switches it off.
    Off(Value<'a>),
    /// A pattern is too complex, or depends on the machine.
    Unknown,
}

/// The ways in which a pattern can name a file.
pub struct FileNames(Vec<String>);

impl FileNames {
    /// `base` is the directory at which the patterns start.
    pub fn new(setup: &Setup, base: &Path, file: &Path) -> Self {
        // Without the machine, a fixed root keeps the result the same in every clone.
        let root = if setup.home.is_some() { setup.tree.root() } else { Path::new("/repository") };
        let mut names = vec![tree::relative_string(base, file), tree::to_slash(&root.join(file))];
        if let Some(in_home) = setup.home.and_then(|home| file.strip_prefix(home).ok()) {
            names.push(format!("~/{}", tree::to_slash(in_home)));
        }
        Self(names)
    }

    pub fn built_in(name: &str) -> Self {
        Self(vec![name.into()])
    }
}

pub struct Switches<'a> {
    patterns: PatternList<'a>,
    entries: Vec<Value<'a>>,
    uses_home: bool,
    /// The last part of each pattern that names a path on some machine, as an exclusion.
    doubts: PatternList<'a>,
}

impl<'a> Switches<'a> {
    pub fn new(setup: &Setup, patterns: &[(Pattern<'a>, Value<'a>)]) -> Self {
        let bodies = patterns.iter().map(|(pattern, _)| pattern.body);
        let elsewhere = bodies.clone().filter(|body| setup.home.is_none() && depends_on_machine(body));
        let last_parts = elsewhere.filter_map(|body| body.rsplit(['/', '\\']).next());
        Self {
            patterns: PatternList::new(patterns.iter().map(|(pattern, _)| *pattern)),
            entries: patterns.iter().map(|(_, entry)| *entry).collect(),
            uses_home: bodies.into_iter().any(|body| body.starts_with('~')),
            doubts: PatternList::new(last_parts.map(|body| Pattern { action: PatternAction::Exclude, body })),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn switch(&self, scanner: &FileScanner, names: &FileNames) -> Switch<'a> {
        self.decide(scanner, names).map_or(Switch::Unknown, |(switch, _)| switch)
    }

    /// The switch, if a pattern matches the file or may do so.
    pub fn switch_if_matched(&self, scanner: &FileScanner, names: &FileNames) -> Option<Switch<'a>> {
        match self.decide(scanner, names) {
            Some((switch, is_matched)) => is_matched.then_some(switch),
            None => Some(Switch::Unknown),
        }
    }

    fn decide(&self, scanner: &FileScanner, FileNames(names): &FileNames) -> Option<(Switch<'a>, bool)> {
        if self.patterns.glob_count() > MAX_GLOBS {
            return None;
        }
        scanner.count(self.patterns.glob_count())?;
        let names: Vec<_> =
            names.iter().map(String::as_str).filter(|name| self.uses_home || !name.starts_with("~/")).collect();
        let decision = self.patterns.decide(&names)?;
        self.doubts.decide(&names).filter(|doubt| doubt.is_on)?;
        let switch = if decision.is_on { Switch::On } else { Switch::Off(self.entries[decision.position?]) };
        Some((switch, decision.is_matched))
    }
}

fn depends_on_machine(pattern: &str) -> bool {
    pattern.starts_with(['/', '~']) || pattern.contains('\\') || pattern.contains(":/")
}
