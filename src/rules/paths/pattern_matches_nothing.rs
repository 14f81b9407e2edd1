use std::cell::LazyCell;
use std::collections::BTreeSet;

use super::matching::{FileSet, Matcher, can_be_checked, never_matches, suggest_or_help};
use crate::pi::resources::{FileScanner, PathStatus, Pattern, PatternAction, Resource, built_in_extensions};
use crate::rules::prelude::*;
use crate::tree::{self, PathKind};

pub const RULE: Rule = Rule {
    id: "pattern-matches-nothing",
    severity: Severity::Warning,
    summary: "a glob, or a `!`, `+` or `-` entry, selects no file",
    why: "These entries never add a file. A glob only filters the plain entries beside it, and switches off those \
          that it does not match; `!`, `+` and `-` switch on or off the files that pi has already found. An exclusion with nothing to \
          exclude is only a note.",
    evidence: "pi: applyPatterns",
    bad: r#"{"extensions": ["local/*.js"]}"#,
    good: r#"{"extensions": ["local"]}"#,
    files: &[(".pi/local/audit.js", "")],
    kinds: &[FileKind::Settings],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let matcher = Matcher::new(cx.job.tree);
    for resource in Resource::ALL {
        let patterns = cx.patterns(resource);
        if patterns.is_empty() {
            continue;
        }
        let has_plain_entry = cx.path_entries().iter().any(|entry| entry.resource == Some(resource));
        let listed = LazyCell::new(|| files(cx, &matcher.scanner, resource, false));
        let all = LazyCell::new(|| files(cx, &matcher.scanner, resource, true));
        for &(pattern, item) in patterns {
            if pattern.body.starts_with("builtin:") && resource == Resource::Extensions {
                check_built_in(pattern, item, out);
            } else if pattern.action == PatternAction::Include {
                let cannot_match = !has_plain_entry || pattern.body.starts_with("./");
                if cannot_match || (can_be_checked(pattern) && matcher.matches_none(pattern, item, listed.as_ref())) {
                    report_glob(pattern, item, has_plain_entry, out);
                }
            } else if let Some((reason, meant)) = never_matches(pattern) {
                let message = format!("{} matches nothing: {reason}", item.to_json());
                suggest_or_help(
                    out.at(item, message).short_message("this pattern matches nothing"),
                    item,
                    meant,
                    "name each file",
                );
            } else if can_be_checked(pattern)
                && matcher.matches_none(pattern, item, all.as_ref())
                && let Some(files) = all.as_ref()
            {
                report_unmatched(cx, resource, pattern, item, files, out);
            }
        }
    }
    matcher.report_skipped(out);
}

fn report_glob(pattern: Pattern, item: Value, has_plain_entry: bool, out: &mut Findings) {
    let harm = if has_plain_entry { " and disables other entries" } else { "" };
    let message = format!("the glob {} loads nothing{harm}", item.to_json());
    let dir = pattern.body.split(['*', '?']).next().and_then(|start| start.rsplit_once('/'));
    let finding = out.at(item, message).short_message(format!("this glob loads nothing{harm}"));
    let reason = "a glob only filters the plain entries of its list";
    match dir {
        Some((dir, _)) => {
            finding.help(format!("{reason}; did you mean {}?", quoted(dir))).fix(Fix::write(Safety::Unsafe, item, dir))
        }
        None => finding.help(format!("{reason}; name the directory, or each file")),
    };
}

fn report_unmatched(
    cx: &Context,
    resource: Resource,
    pattern: Pattern,
    item: Value,
    files: &FileSet,
    out: &mut Findings,
) {
    let Some(path) = tree::join(cx.dir(), pattern.target()).filter(|path| !cx.job.tree.is_ignored(path)) else {
        return;
    };
    let kind = cx.job.tree.kind(&path);
    // To exclude a file that pi would not load anyway does no harm.
    if kind == PathKind::File && pattern.action != PatternAction::ForceOn {
        return;
    }
    let text = item.to_json();
    let meant = files.suggestion(pattern);
    if pattern.action == PatternAction::ForceOn {
        let is_unlisted = kind != PathKind::Missing && !path.starts_with(cx.dir().join(resource.name()));
        let finding = out
            .at(item, format!("{text} loads nothing: `+` cannot add a new file"))
            .short_message("this entry loads nothing: `+` cannot add a new file");
        return suggest_or_help(
            finding,
            item,
            if is_unlisted { Some(pattern.body.into()) } else { meant },
            "correct the path, or remove the entry",
        );
    }
    if resource == Resource::Extensions && built_in_extensions().any(|name| pattern.matches(name) == Some(true)) {
        return;
    }
    let finding = out
        .at(item, format!("{text} matches none of the {} of this file", resource.name()))
        .short_message(format!("this pattern matches none of the {} of this file", resource.name()));
    // With no skills of its own, a project means those of the user or of a package, unless it shuts out a directory.
    if resource == Resource::Skills && files.is_empty() && !cx.job.is_agent_dir && !pattern.body.ends_with("/**") {
        finding.help(
            "it does not reach the skills of the user or of a package; to switch off one of the user's, \
             list its path and then exclude it, as in [\"~/.agents/skills/NAME\", \"!NAME\"]",
        );
        return;
    }
    if meant.is_none() && (!pattern.is_literal() || files.is_empty()) {
        finding.severity(Severity::Note);
    }
    suggest_or_help(
        finding,
        item,
        meant,
        "correct the pattern or remove it; a package's files are filtered in its own entry",
    );
}

fn check_built_in(pattern: Pattern, item: Value, out: &mut Findings) {
    if built_in_extensions().all(|name| pattern.matches(name) == Some(false)) {
        out.at(item, format!("{} matches none of pi's built-in extensions", item.to_json()))
            .short_message("this pattern matches none of pi's built-in extensions")
            .help(format!("they are {}", all_of(built_in_extensions().map(code))));
    }
}

/// What the patterns of a list choose from. None if some of them cannot be read.
fn files(cx: &Context, scanner: &FileScanner, resource: Resource, with_discovered: bool) -> Option<FileSet> {
    let tree = cx.tree()?;
    let mut places = BTreeSet::new();
    for entry in cx.path_entries().iter().filter(|entry| entry.resource == Some(resource)) {
        match &entry.status {
            PathStatus::File(path) | PathStatus::Dir(path) => _ = places.insert((cx.dir().to_path_buf(), path.clone())),
            PathStatus::CommentedOut | PathStatus::NotAPath | PathStatus::Remote(_) => {}
            _ => return None,
        }
    }
    if with_discovered {
        places.insert((cx.dir().into(), cx.dir().join(resource.name())));
        if resource == Resource::Skills {
            // pi also finds skills in the `.agents` directories above the project. Their patterns start there.
            for base in cx.project_dir().ancestors().map(|dir| dir.join(".agents")) {
                places.insert((base.clone(), base.join(resource.name())));
            }
        }
    }
    let mut paths = Vec::new();
    for (base, location) in places {
        if tree.is_ignored(&location) {
            return None;
        }
        let found = scanner.files_at(resource, &location)?;
        paths.extend(found.iter().map(|file| tree::relative_string(&base, file)));
    }
    Some(FileSet::new(paths))
}
