use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::repoint::Repointer;
use crate::pi::resources::{FileScanner, PathStatus, Resource};
use crate::rules::prelude::*;
use crate::{json, tree};

pub const RULE: Rule = Rule {
    id: "path-from-root",
    severity: Severity::Error,
    summary: "a path is written from the project root, but pi starts it at `.pi/`",
    why: "Relative paths start at the directory that holds the settings file, and pi silently skips a missing one. This \
          is only a warning if the target is missing too, or if pi finds it without the entry.",
    evidence: "pi: DefaultPackageManager.resolveLocalEntries",
    bad: r#"{"extensions": ["./tools/audit.js"]}"#,
    good: r#"{"extensions": ["../tools/audit.js"]}"#,
    files: &[("tools/audit.js", "export default function () {}")],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let committed = tree::Unignored(cx.job.tree);
    let mut defaults = DefaultFiles::new(FileScanner::new(&committed), cx.dir());
    let mut repointer = Repointer::new(cx);
    for entry in cx.path_entries() {
        let PathStatus::FromRoot { meant, target } = &entry.status else { continue };
        let loads_anyway = match (entry.resource, target) {
            (Some(resource), Some(target)) => defaults.include(resource, target),
            _ => false,
        };
        let searched = tree::join(cx.dir(), json::trim(entry.text)).unwrap_or_default();
        let alternative = if loads_anyway { ", or remove the entry: pi searches that directory anyway" } else { "" };
        out.at(entry.written, format!("pi skips this entry: it looks for {}", tree::to_slash(&searched)))
            .short_message("pi skips this entry, because it looks in another directory")
            .severity(if target.is_none() || loads_anyway { Severity::Warning } else { Severity::Error })
            .help(format!("paths start at the settings directory, so write {}{alternative}", quoted(meant)))
            .fix(target.as_ref().map(|_| repointer.fix(entry, meant, true)));
    }
}

/// The files that pi finds without any entry, in directories such as `.pi/extensions`.
struct DefaultFiles<'a> {
    scanner: FileScanner<'a>,
    settings_dir: &'a Path,
    /// The value is None if the directory could not be read completely.
    found: FxHashMap<Resource, Option<FxHashSet<PathBuf>>>,
    answers: FxHashMap<(Resource, &'a Path), bool>,
}

impl<'a> DefaultFiles<'a> {
    fn new(scanner: FileScanner<'a>, settings_dir: &'a Path) -> Self {
        Self { scanner, settings_dir, found: FxHashMap::default(), answers: FxHashMap::default() }
    }

    /// Whether they may include all the files at `target`.
    fn include(&mut self, resource: Resource, target: &'a Path) -> bool {
        let dir = self.settings_dir.join(resource.name());
        if !target.starts_with(&dir) {
            return false;
        }
        let scan = |path| self.scanner.files_at(resource, path);
        let found = self.found.entry(resource).or_insert_with(|| scan(&dir).map(FxHashSet::from_iter));
        let Some(found) = found else { return true };
        let has_all = || scan(target).unwrap_or_default().iter().all(|file| found.contains(file));
        *self.answers.entry((resource, target)).or_insert_with(has_all)
    }
}
