use rustc_hash::FxHashSet;

use crate::pi::resources::Package;
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "duplicate-package",
    severity: Severity::Warning,
    summary: "a package is listed twice, and pi keeps one entry",
    why: "Entries with the same npm name, git repository or directory are one package, whatever their versions and filters. \
          In a project file the last wins, in a user file the first.",
    evidence: "pi: DefaultPackageManager.dedupePackages",
    bad: r#"{"packages": ["npm:pi-example-memory@1.2.3", "npm:pi-example-memory"]}"#,
    good: r#"{"packages": ["npm:pi-example-memory@1.2.3"]}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let dropped = &cx.packages().dropped;
    let is_project = cx.job.scope == Scope::Project;
    let which = if is_project { "the last entry wins" } else { "the first entry wins" };
    let differing = dropped.iter().filter(|(package, winner)| !is_copy(package.entry, *winner));
    let winners_that_differ: FxHashSet<_> = differing.map(|(_, winner)| winner.id()).collect();
    let mut seen_winners = FxHashSet::default();
    for &(Package { entry, .. }, winner) in dropped {
        // pi loads a package at the position of its first entry, so removing that entry can change the order.
        let sets_position = is_project && seen_winners.insert(winner.id()) && entry.next_sibling() != Some(winner);
        let fix = if !sets_position {
            Fix::new(Safety::safe_if(is_copy(entry, winner)), "remove the entry that pi drops", [Patch::remove(entry)])
        } else if !winners_that_differ.contains(&winner.id()) && !winner.hides_duplicates() {
            Fix::safe("remove the later copy, which keeps the load order", [Patch::remove(winner)])
        } else {
            Fix::new_unsafe("remove the entry that pi drops", [Patch::remove(entry)])
        };
        out.at(entry, format!("pi drops this entry: it is a duplicate, and {which}"))
            .related(winner, "pi uses this one")
            .help("keep one entry, with the version and the filters that you want")
            .fix(fix);
    }
}

/// Whether `winner` says everything that `entry` does.
fn is_copy(entry: Value, winner: Value) -> bool {
    entry.same_as(winner) && !entry.hides_duplicates()
}
