use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::repoint::repointed;
use crate::pi::resources::{PathStatus, Resource};
use crate::rules::prelude::*;
use crate::tree;

pub const RULE: Rule = Rule {
    id: "path-from-root",
    severity: Severity::Error,
    summary: "a path is written from the project root, but pi starts it at `.pi/`",
    why: "Relative paths start at the directory that holds the settings file, and pi skips a missing one without a word. It \
          is a warning where the target is missing too, or where pi finds it by itself.",
    evidence: "pi: DefaultPackageManager.resolveLocalEntries",
    bad: r#"{"extensions": ["./tools/audit.js"]}"#,
    good: r#"{"extensions": ["../tools/audit.js"]}"#,
    files: &[("tools/audit.js", "")],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let found_unasked = Resource::ALL.map(|_| OnceCell::new());
    let shared = tree::Unignored(cx.job.tree);
    for entry in cx.path_entries() {
        let PathStatus::FromRoot { meant, target } = &entry.status else { continue };
        let loads_anyway = target.as_ref().zip(entry.resource).is_some_and(|(target, resource)| {
            let searched = cx.dir().join(resource.name());
            let found = || resource.files_at(&shared, &searched).map(FxHashSet::from_iter);
            let is_found = |file| {
                found_unasked[resource as usize].get_or_init(found).as_ref().is_none_or(|all| all.contains(&file))
            };
            target.starts_with(&searched) && resource.files_at(&shared, target).into_iter().flatten().all(is_found)
        });
        let looked_at = tree::join(cx.dir(), crate::json::trim(entry.text)).unwrap_or_default();
        let message = format!(
            "pi skips this entry: paths start at the settings directory, so it looks for {}",
            tree::to_slash(&looked_at)
        );
        let aside = if loads_anyway { ", or remove the entry: pi searches that directory anyway" } else { "" };

        out.at(entry.written, message)
            .severity(if target.is_none() || loads_anyway { Severity::Warning } else { Severity::Error })
            .help(format!("write {}{aside}", quoted(meant)))
            .fix(target.as_ref().map(|_| repointed(cx, entry, meant, true)));
    }
}
