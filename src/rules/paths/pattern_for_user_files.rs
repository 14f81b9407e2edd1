use std::collections::BTreeSet;

use super::matching::never_matches;
use crate::json;
use crate::pi::resources::{PathStatus, PathTarget, PatternAction, Resource};
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "pattern-for-user-files",
    severity: Severity::Warning,
    summary: "a project's pattern names a file of the user, on which it has no effect",
    why: "A `!`, `+` or `-` entry applies only to the files that its own settings file brings in. To switch off one \
          of the user's skills for a project, list its path and then exclude it.",
    evidence: "pi: DefaultPackageManager.addAutoDiscoveredResources",
    bad: r#"{"skills": ["-~/.agents/skills/review"]}"#,
    good: r#"{"skills": ["~/.agents/skills/review", "-~/.agents/skills/review"]}"#,
    files: &[],
    kinds: &[FileKind::Settings],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    if cx.job.is_agent_dir {
        return;
    }
    for resource in Resource::ALL.into_iter().filter(|resource| !cx.patterns(*resource).is_empty()) {
        let entries = cx.path_entries().iter().filter(|entry| entry.resource == Some(resource));
        let outside = entries.filter(|entry| !matches!(entry.status, PathStatus::File(_) | PathStatus::Dir(_)));
        let listed: BTreeSet<_> = outside.filter_map(|entry| in_home(cx, json::trim(entry.text))).collect();
        for &(pattern, item) in cx.patterns(resource) {
            let Some(path) = in_home(cx, pattern.body) else { continue };
            if pattern.action == PatternAction::Include || never_matches(pattern).is_some() || is_listed(&listed, path)
            {
                continue;
            }
            let fixed_part = pattern.body.split(['*', '?', '{', '[']).next().unwrap_or_default();
            let to_list =
                if pattern.is_literal() { pattern.body } else { fixed_part.rsplit_once('/').unwrap_or_default().0 };
            let kind = resource.name();
            out.at(item, format!("this pattern has no effect: it cannot reach the user's {kind}")).help(format!(
                "it applies only to the project's {kind}; add {} to this list too, or move it to the user's settings",
                quoted(to_list)
            ));
        }
    }
}

/// If the path leads to a hidden directory of a home, such as `.agents`, this is the path from that directory on.
fn in_home<'t>(cx: &Context, path: &'t str) -> Option<&'t str> {
    let start = match PathTarget::new(path, cx.dir()) {
        PathTarget::Inside(_) => return None,
        // One `..` leads only to the project, even for a file that is checked away from its place.
        PathTarget::Outside if !path.starts_with("../../") => return None,
        PathTarget::Home => path.starts_with("~/.").then_some(1)?,
        PathTarget::Outside | PathTarget::Absolute => {
            ["/.agents", "/.pi/agent", "/.claude", "/.codex"].iter().find_map(|dir| path.find(dir))?
        }
    };
    Some(path[start + 1..].trim_end_matches('/'))
}

/// Whether a listed path may bring in a file that the pattern names.
fn is_listed(listed: &BTreeSet<&str>, pattern: &str) -> bool {
    let fixed_part = pattern.split(['*', '?', '{', '[', '(']).next().unwrap_or_default();
    let is_inside_listed = fixed_part.match_indices('/').any(|(slash, _)| listed.contains(&fixed_part[..slash]));
    is_inside_listed || listed.range(fixed_part..).next().is_some_and(|path| path.starts_with(fixed_part))
}
