use std::cell::LazyCell;

use super::matching::{Files, advise, can_be_checked, hopeless};
use crate::pi::resources::{PathStatus, Pattern, PatternAction, Resource};
use crate::rules::prelude::*;
use crate::tree::{self, PathKind};

pub const RULE: Rule = Rule {
    id: "pattern-matches-nothing",
    severity: Severity::Warning,
    summary: "a glob, or a `!`, `+` or `-` entry, selects no file",
    why: "These entries never bring a file in. A glob only filters the plain entries beside it, and switches off those \
          that it does not match; `!`, `+` and `-` switch files that pi has already found. An exclusion with nothing to \
          exclude is only a note.",
    evidence: "pi: applyPatterns",
    bad: r#"{"extensions": ["local/*.js"]}"#,
    good: r#"{"extensions": ["local"]}"#,
    files: &[(".pi/local/audit.js", "")],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    for resource in Resource::ALL {
        let patterns = cx.patterns(resource);
        if patterns.is_empty() || cx.job.role == Role::Example {
            continue;
        }
        let has_plain_entry = cx.path_entries().iter().any(|entry| entry.resource == Some(resource));
        let listed = LazyCell::new(|| files(cx, resource, false));
        let all = LazyCell::new(|| files(cx, resource, true));
        for &(pattern, item) in patterns {
            if pattern.body.starts_with("builtin:") && resource == Resource::Extensions {
                check_built_in(pattern, item, out);
            } else if pattern.action == PatternAction::Include {
                let is_judged =
                    || can_be_checked(pattern) && listed.as_ref().is_some_and(|files| !files.any_match(pattern));
                if !has_plain_entry || pattern.body.starts_with("./") || is_judged() {
                    report_glob(pattern, item, has_plain_entry, out);
                }
            } else if let Some((reason, meant)) = hopeless(pattern) {
                let message = format!("{} matches nothing: {reason}", item.to_json());
                advise(out.at(item, message), item, meant, "name each file");
            } else if let Some(files) =
                all.as_ref().filter(|files| can_be_checked(pattern) && !files.any_match(pattern))
            {
                report_idle(cx, resource, pattern, item, files, out);
            }
        }
    }
}

fn report_glob(pattern: Pattern, item: Value, has_plain_entry: bool, out: &mut Findings) {
    let harm = if has_plain_entry { ", and switches off the other entries that it does not match" } else { "" };
    let message = format!("{} loads nothing{harm}: a glob only filters the plain entries of its list", item.to_json());
    let dir = pattern.body.split(['*', '?']).next().and_then(|start| start.rsplit_once('/'));
    advise(out.at(item, message), item, dir.map(|(dir, _)| dir.into()), "name the directory, or each file");
}

fn report_idle(cx: &Context, resource: Resource, pattern: Pattern, item: Value, files: &Files, out: &mut Findings) {
    let Some(path) = tree::join(cx.dir(), pattern.target()).filter(|path| !cx.job.tree.is_ignored(path)) else {
        return;
    };
    let kind = cx.job.tree.kind(&path);
    // To exclude a file that pi would not load anyway does no harm.
    if kind == PathKind::File && pattern.action != PatternAction::ForceOn {
        return;
    }
    let text = item.to_json();
    let meant = files.meant(pattern);
    if pattern.action == PatternAction::ForceOn {
        let is_unlisted = kind != PathKind::Missing && !path.starts_with(cx.dir().join(resource.name()));
        let finding =
            out.at(item, format!("{text} loads nothing: `+` only switches on a file that pi has already found"));
        return advise(
            finding,
            item,
            if is_unlisted { Some(pattern.body.into()) } else { meant },
            "correct the path, or remove the entry",
        );
    }
    let finding = out.at(
        item,
        format!("{text} switches nothing off: it matches none of the {} that this file reaches", resource.name()),
    );
    if meant.is_none() && (!pattern.is_literal() || files.is_empty()) {
        finding.severity(Severity::Note);
    }
    advise(finding, item, meant, "correct the pattern or remove it; a package's files are filtered in its own entry");
}

fn check_built_in(pattern: Pattern, item: Value, out: &mut Findings) {
    let examples = Key::find("extensions[]").map_or(&[][..], |key| key.examples);
    let built_ins = || examples.iter().map(|example| Pattern::parse(example).body);
    if !built_ins().any(|name| pattern.matches(name)) {
        out.at(item, format!("{} matches none of pi's built-in extensions", item.to_json()))
            .help(format!("they are {}", all_of(built_ins().map(code))));
    }
}

/// What the patterns of a list choose from. None if some of it is out of our sight.
fn files(cx: &Context, resource: Resource, with_discovered: bool) -> Option<Files> {
    let tree = cx.tree()?;
    let mut places = Vec::new();
    for entry in cx.path_entries().iter().filter(|entry| entry.resource == Some(resource)) {
        match &entry.status {
            PathStatus::File(path) | PathStatus::Dir(path) => places.push((cx.dir().to_path_buf(), path.clone())),
            PathStatus::SwitchedOff | PathStatus::NoPath | PathStatus::Remote(_) => {}
            _ => return None,
        }
    }
    if with_discovered {
        places.push((cx.dir().into(), cx.dir().join(resource.name())));
        // Skills are also found in the `.agents` directories around the project, each of which is its own base.
        let shared =
            cx.project_dir().ancestors().map(|dir| dir.join(".agents")).filter(|_| resource == Resource::Skills);
        places.extend(shared.map(|base| (base.clone(), base.join(resource.name()))));
    }
    let mut paths = Vec::new();
    for (base, location) in places {
        let found = resource.files_at(tree, &location).filter(|_| !tree.is_ignored(&location))?;
        paths.extend(found.iter().map(|file| tree::relative_string(&base, file)));
    }
    Some(Files::new(paths))
}
