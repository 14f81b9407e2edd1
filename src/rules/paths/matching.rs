//! Whether a pattern selects any of a set of files, and if not, why not. Shared by top-level lists and package filters.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::finding::Finding;
use crate::glob::Glob;
use crate::pi::resources::{
    FileScanner, MAX_GLOBS, MAX_SCANNED_ENTRIES, Pattern, PatternAction, all_names, exact_names,
};
use crate::rules::prelude::*;
use crate::tree::Tree;

/// Why a pattern can never match, whatever the files are, and the pattern that was probably meant.
pub fn never_matches(pattern: Pattern) -> Option<(&'static str, Option<String>)> {
    match (pattern.action, pattern.body.strip_prefix("./")) {
        (PatternAction::ForceOff, _) if pattern.has_wildcard() => {
            Some(("`-` takes an exact path", Some(format!("!{}", pattern.target()))))
        }
        (PatternAction::ForceOn, _) if pattern.has_wildcard() => Some(("`+` takes an exact path", None)),
        (PatternAction::Exclude, Some(rest)) => Some(("it starts with `./`", Some(format!("!{rest}")))),
        (PatternAction::Include, Some(rest)) => Some(("it starts with `./`", Some(rest.into()))),
        _ => None,
    }
}

/// Patterns may also name a file by its absolute path, which depends on the machine.
pub fn can_be_checked(pattern: Pattern) -> bool {
    !pattern.body.starts_with(['/', '~', '!']) && !pattern.body.contains(['\\', ':'])
}

/// Matches the patterns of one rule against files, within limits that keep the time linear.
pub struct Matcher<'a> {
    pub scanner: FileScanner<'a>,
    globs_seen: Cell<usize>,
    /// The first pattern that was not checked because of a limit.
    first_skipped: OnceCell<Value<'a>>,
    too_complex: RefCell<Vec<Value<'a>>>,
}

impl<'a> Matcher<'a> {
    pub fn new(tree: &'a dyn Tree) -> Self {
        Self {
            scanner: FileScanner::new(tree),
            globs_seen: Cell::new(0),
            first_skipped: OnceCell::new(),
            too_complex: RefCell::default(),
        }
    }

    /// Whether it is certain that the pattern, written at `item`, matches none of the files.
    pub fn matches_none(&self, pattern: Pattern, item: Value<'a>, files: Option<&FileSet>) -> bool {
        let Some(files) = files else {
            if self.scanner.is_exhausted() {
                self.first_skipped.get_or_init(|| item);
            }
            return false;
        };
        if !pattern.is_literal() {
            self.globs_seen.set(self.globs_seen.get() + 1);
            if self.globs_seen.get() > MAX_GLOBS {
                self.first_skipped.get_or_init(|| item);
                return false;
            }
        }
        let any_match = files.any_match(pattern);
        if any_match.is_none() {
            self.too_complex.borrow_mut().push(item);
        }
        any_match == Some(false)
    }

    /// Says so if a limit was reached.
    pub fn report_skipped(&self, out: &mut Findings) {
        for item in self.too_complex.take() {
            out.at(item, "this glob was not checked, because it is too complex")
                .severity(Severity::Note)
                .help("write several simple globs, with no range such as `{1..9}` and no class such as `[[:digit:]]`");
        }
        if let Some(&item) = self.first_skipped.get() {
            out.at(item, "this pattern and some later ones were not checked").severity(Severity::Note).help(format!(
                "pilot-lint checks up to {MAX_GLOBS} globs against up to {MAX_SCANNED_ENTRIES} files; use fewer entries"
            ));
        }
    }
}

/// The files that patterns choose from, indexed so that a literal pattern needs one lookup.
pub struct FileSet {
    paths: BTreeSet<String>,
    exact_names: FxHashSet<String>,
    all_names: FxHashSet<String>,
    /// The path with each [`stem`], or None if several have it.
    by_stem: OnceCell<FxHashMap<String, Option<String>>>,
}

impl FileSet {
    pub fn new(paths: Vec<String>) -> Self {
        Self {
            exact_names: paths.iter().flat_map(|path| exact_names(path)).map(String::from).collect(),
            all_names: paths.iter().flat_map(|path| all_names(path)).map(String::from).collect(),
            paths: paths.into_iter().collect(),
            by_stem: OnceCell::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.paths.is_empty()
    }

    /// None if the glob is too complex to match.
    fn any_match(&self, pattern: Pattern) -> Option<bool> {
        if pattern.is_exact() {
            return Some(self.exact_names.contains(pattern.target()));
        }
        if pattern.is_literal() {
            return Some(self.all_names.contains(pattern.target()));
        }
        let glob = Glob::new(pattern.body)?.with_hidden_names();
        for path in &self.paths {
            // pi also tries the absolute path, so a glob that starts with `**` can match the directories above.
            let absolute = format!("root/.pi/{}", path.trim_start_matches("../"));
            if glob.matches_any(all_names(path).chain(exact_names(&absolute)))? {
                return Some(true);
            }
        }
        Some(false)
    }

    /// The entry that was probably meant by a pattern that matches nothing.
    pub fn suggestion(&self, pattern: Pattern) -> Option<String> {
        let target = pattern.target().trim_end_matches('/');
        let dir = format!("{target}/");
        if self.paths.range(dir.clone()..).next().is_some_and(|path| path.starts_with(&dir)) {
            return match pattern.action {
                PatternAction::Include => Some(format!("{dir}**")),
                PatternAction::Exclude | PatternAction::ForceOff => Some(format!("!{dir}**")),
                PatternAction::ForceOn => None,
            };
        }
        let by_stem = self.by_stem.get_or_init(|| {
            let mut by_stem = FxHashMap::default();
            for path in &self.paths {
                by_stem.entry(stem(path)).and_modify(|only| *only = None).or_insert_with(|| Some(path.clone()));
            }
            by_stem
        });
        Some(format!("{}{}", pattern.action.sign(), by_stem.get(&stem(target))?.as_ref()?))
    }
}

/// The name of a file or skill, in lower case and without its ending.
fn stem(path: &str) -> String {
    let name = path.strip_suffix("/SKILL.md").unwrap_or(path).rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_lowercase()
}

/// Suggests `meant` with an unsafe fix, or else gives `otherwise` as the help.
pub fn suggest_or_help(finding: &mut Finding, item: Value, meant: Option<String>, otherwise: &str) {
    match meant {
        Some(meant) => finding.suggest(Safety::Unsafe, item, &meant),
        None => finding.help(otherwise),
    };
}
