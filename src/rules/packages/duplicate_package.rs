use std::borrow::Cow;
use std::collections::HashMap;

use crate::resources::{Location, Package, PackageSource};
use crate::rules::prelude::*;
use crate::tree;

pub const RULE: Rule = Rule {
    id: "duplicate-package",
    severity: Severity::Warning,
    summary: "a package is listed twice, and pi keeps one entry",
    why: "Entries with the same npm name, git repository or folder are one package, whatever their versions and filters. \
          In a project file the last wins, in a user file the first.",
    evidence: "pi: DefaultPackageManager.dedupePackages",
    bad: r#"{"packages": ["npm:pi-example-memory@1.2.3", "npm:pi-example-memory"]}"#,
    good: r#"{"packages": ["npm:pi-example-memory@1.2.3"]}"#,
    files: &[],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let packages = cx.packages();
    if packages.len() < 2 {
        return;
    }
    let last_wins = cx.job.scope == Scope::Project;
    let mut winners = HashMap::with_capacity_and_hasher(packages.len(), rustc_hash::FxBuildHasher);
    for turn in 0..packages.len() {
        let package = &packages[if last_wins { packages.len() - 1 - turn } else { turn }];
        let winner: &Package = winners.entry(identity(cx, package)).or_insert(package);
        if winner.entry == package.entry {
            continue;
        }
        let is_same = package.entry.same_as(winner.entry) && !package.entry.hides_duplicates();
        let place = if last_wins { "the last entry for it wins" } else { "in a user file the first entry for it wins" };
        out.at(package.entry, format!("pi drops this entry: the package is listed twice, and {place}"))
            .related(winner.entry, "this one counts")
            .help("keep one entry, with the version and the filters that you want")
            .fix(Fix::new(Safety::safe_if(is_same), "remove the entry that pi drops", [Patch::remove(package.entry)]));
    }
}

/// The kind of source, or the git host; and the name within it.
fn identity<'a>(cx: &Context, package: &Package<'a>) -> (&'a str, Cow<'a, str>) {
    match package.source {
        PackageSource::Npm { name, .. } => ("", name.into()),
        PackageSource::Git { host, path, .. } => (host, path.into()),
        PackageSource::Local(text) => match Location::of(text, cx.folder()) {
            Location::Inside(path) => (".", tree::slashed(&path).into()),
            _ => ("/", text.trim_end_matches('/').into()),
        },
    }
}
