use std::cell::LazyCell;
use std::ffi::OsStr;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::pi::resources::{LocalPackage, Pattern, PatternAction, Resource};
use crate::rules::paths::matching::{Files, advise, can_be_checked, hopeless};
use crate::rules::prelude::*;
use crate::tree;

pub const RULE: Rule = Rule {
    id: "filter-matches-nothing",
    severity: Severity::Warning,
    summary: "a pattern in a package's filter selects no file",
    why: "Patterns start at the root of the package. A plain one keeps only what it matches, so if it matches nothing, \
          all files of that kind are off. Only a package in the repository can be looked into; an exclusion with nothing \
          to exclude is a note.",
    evidence: "pi: applyPatterns",
    bad: r#"{"packages": [{"source": "../kit", "extensions": ["./extensions/status.ts"]}]}"#,
    good: r#"{"packages": [{"source": "../kit", "extensions": ["extensions/status.ts"]}]}"#,
    files: &[("kit/extensions/status.ts", "")],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    for package in &cx.packages().with_filters {
        for (text, item) in
            Resource::ALL.into_iter().filter_map(|resource| package.filter(resource)).flat_map(Value::strings)
        {
            if let Some((reason, meant)) = hopeless(Pattern::parse(text)) {
                let harm =
                    if Pattern::parse(text).action == PatternAction::Include { ", so it keeps no file on" } else { "" };
                advise(
                    out.at(item, format!("{} matches nothing{harm}: {reason}", quoted(text))),
                    item,
                    meant,
                    "name each file",
                );
            }
        }
    }
    for local in cx.local_packages().iter().filter(|local| local.package.entry.is_object()) {
        Resource::ALL.into_iter().for_each(|resource| check_against_files(cx, local, resource, out));
    }
}

fn check_against_files(cx: &Context, local: &LocalPackage, resource: Resource, out: &mut Findings) {
    let Some(filter) = local.package.filter(resource) else { return };
    let declared = LazyCell::new(|| {
        let entries = local.manifest().and_then(|manifest| manifest.entries(resource)).unwrap_or_default();
        entries.into_iter().map(|entry| entry.trim_start_matches("./")).collect::<FxHashSet<_>>()
    });
    let files = LazyCell::new(|| local.files(resource).filter(|_| !cx.job.tree.is_ignored(&local.dir)).map(Files::new));
    let mut listings = FxHashMap::default();
    for (text, item) in filter.strings() {
        let pattern = Pattern::parse(text);
        if declared.contains(pattern.target()) && pattern.target().contains('.')
            || hopeless(pattern).is_some()
            || !can_be_checked(pattern)
        {
            continue;
        }
        let is_exclusion = matches!(pattern.action, PatternAction::Exclude | PatternAction::ForceOff);
        // To exclude a file that the package would not load anyway does no harm.
        let mut is_a_file = || {
            let (dir, name) = pattern.target().rsplit_once('/').unwrap_or(("", pattern.target()));
            let list = || tree::join(&local.dir, dir).map(|dir| cx.job.tree.list_unsorted(&dir)).unwrap_or_default();
            name.contains('.')
                && listings.entry(dir).or_insert_with(|| FxHashSet::from_iter(list())).contains(OsStr::new(name))
        };
        if is_exclusion && is_a_file() {
            continue;
        }
        let Some(files) = files.as_ref().filter(|files| !files.any_match(pattern)) else { continue };
        let effect = if is_exclusion { "switches nothing off" } else { "keeps no file on" };
        let meant = files.meant(pattern);
        let finding =
            out.at(item, format!("{} {effect}: it matches none of the package's {}", quoted(text), resource.name()));
        if is_exclusion && meant.is_none() && (!pattern.is_literal() || files.is_empty()) {
            finding.severity(Severity::Note);
        }
        advise(finding, item, meant, "correct the pattern, which starts at the root of the package, or remove it");
    }
}
