use std::cell::OnceCell;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::pi::resources::{LocalPackage, Pattern, Resource};
use crate::rules::paths::matching::{FileSet, Matcher, can_be_checked, never_matches, suggest_or_help};
use crate::rules::prelude::*;
use crate::tree::{self, Tree};

pub const RULE: Rule = Rule {
    id: "filter-matches-nothing",
    severity: Severity::Warning,
    summary: "a pattern in a package's filter selects no file",
    why: "Patterns start at the root of the package. A plain one keeps only what it matches, so if it matches nothing, \
          all files of that kind are off. Only a package in the repository can be checked; an exclusion with nothing \
          to exclude is a note.",
    evidence: "pi: applyPatterns",
    bad: r#"{"packages": [{"source": "../kit", "extensions": ["./extensions/status.ts"]}]}"#,
    good: r#"{"packages": [{"source": "../kit", "extensions": ["extensions/status.ts"]}]}"#,
    files: &[("kit/extensions/status.ts", "")],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    for package in &cx.packages().with_filters {
        let filters = Resource::ALL.into_iter().filter_map(|resource| package.filter(resource));
        for (text, item) in filters.flat_map(Value::strings) {
            if let Some((reason, meant)) = never_matches(Pattern::parse(text)) {
                let finding = out
                    .at(item, format!("{} matches nothing: {reason}", quoted(text)))
                    .short_message("this filter matches nothing");
                suggest_or_help(finding, item, meant, "name each file");
            }
        }
    }

    let tree = cx.job.tree;
    let mut checker =
        Checker { tree, matcher: Matcher::new(tree), offers: FxHashMap::default(), listings: FxHashMap::default() };
    for local in cx.local_packages().iter().filter(|local| local.package.entry.is_object()) {
        if !tree.is_ignored(&local.dir) {
            for resource in Resource::ALL {
                checker.check_filter(local, resource, out);
            }
        }
    }
    checker.matcher.report_skipped(out);
}

/// Checks filters against the files of local packages. It reads each directory once, however often it is listed.
struct Checker<'a> {
    tree: &'a dyn Tree,
    matcher: Matcher<'a>,
    offers: FxHashMap<(&'a Path, Resource), Offer<'a>>,
    /// The names in each real directory that was listed.
    listings: FxHashMap<PathBuf, FxHashSet<OsString>>,
}

/// The resources of one kind that a package has.
struct Offer<'a> {
    /// The entries of its manifest. A pattern that names one of them needs no search on the disk.
    declared: FxHashSet<&'a str>,
    files: OnceCell<Option<FileSet>>,
}

impl<'a> Checker<'a> {
    fn check_filter(&mut self, local: &'a LocalPackage, resource: Resource, out: &mut Findings) {
        let Some(filter) = local.package.filter(resource) else { return };
        let offer = self.offers.entry((&local.dir, resource)).or_insert_with(|| {
            let entries = local.manifest().and_then(|manifest| manifest.entries(resource)).unwrap_or_default();
            let declared = entries.into_iter().map(|entry| entry.trim_start_matches("./")).collect();
            Offer { declared, files: OnceCell::new() }
        });
        let mut is_file = |path: &str| {
            let (dir, name) = path.rsplit_once('/').unwrap_or(("", path));
            let Some(dir) = tree::join(&local.dir, dir) else { return false };
            let list = || self.tree.list_unsorted(&dir).iter().cloned().collect();
            name.contains('.')
                && self.listings.entry(self.tree.resolve(&dir).0).or_insert_with(list).contains(OsStr::new(name))
        };
        for (text, item) in filter.strings() {
            let pattern = Pattern::parse(text);
            let is_declared_file = offer.declared.contains(pattern.target()) && pattern.target().contains('.');
            if is_declared_file || never_matches(pattern).is_some() || !can_be_checked(pattern) {
                continue;
            }
            // It does no harm to exclude a file that the package would not load anyway.
            if pattern.is_exclusion() && is_file(pattern.target()) {
                continue;
            }
            let files = offer.files.get_or_init(|| local.files(&self.matcher.scanner, resource).map(FileSet::new));
            if self.matcher.matches_none(pattern, item, files.as_ref())
                && let Some(files) = files
            {
                report(pattern, item, resource, files, out);
            }
        }
    }
}

fn report(pattern: Pattern, item: Value, resource: Resource, files: &FileSet, out: &mut Findings) {
    let meant = files.suggestion(pattern);
    let finding = out
        .at(item, format!("{} matches none of the package's {}", item.to_json(), resource.name()))
        .short_message(format!("this filter matches none of the package's {}", resource.name()));
    if pattern.is_exclusion() && meant.is_none() && (!pattern.is_literal() || files.is_empty()) {
        finding.severity(Severity::Note);
    }
    suggest_or_help(finding, item, meant, "correct the pattern, which starts at the root of the package, or remove it");
}
