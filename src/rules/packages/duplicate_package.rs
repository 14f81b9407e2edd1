use std::borrow::Cow;
use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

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
    let place = match cx.job.scope {
        Scope::Project => "the last entry for it wins",
        Scope::User => "in a user file the first entry for it wins",
    };
    for (package, winner) in dropped(cx) {
        let is_same = package.entry.same_as(winner.entry) && !package.entry.hides_duplicates();
        out.at(package.entry, format!("pi drops this entry: the package is listed twice, and {place}"))
            .related(winner.entry, "this one counts")
            .help("keep one entry, with the version and the filters that you want")
            .fix(Fix::new(Safety::safe_if(is_same), "remove the entry that pi drops", [Patch::remove(package.entry)]));
    }
}

/// A test of whether pi drops an entry, so that its other mistakes do no harm. It costs nothing until it is used.
pub fn dropped_test(cx: &Context) -> impl Fn(&Package) -> bool {
    let places: LazyCell<HashSet<_>, _> =
        LazyCell::new(|| dropped(cx).iter().map(|(package, _)| package.entry.span()).collect());
    move |package| places.contains(&package.entry.span())
}

/// Each entry that pi drops, with the one that it keeps instead.
fn dropped<'c, 'a>(cx: &'c Context<'a>) -> Vec<(&'c Package<'a>, &'c Package<'a>)> {
    let packages = cx.packages();
    if packages.len() < 2 {
        return Vec::new();
    }
    let last_wins = cx.job.scope == Scope::Project;
    let mut winners = HashMap::with_capacity_and_hasher(packages.len(), rustc_hash::FxBuildHasher);
    (0..packages.len())
        .map(|turn| &packages[if last_wins { packages.len() - 1 - turn } else { turn }])
        .map(|package| (package, *winners.entry(identity(cx, package)).or_insert(package)))
        .filter(|(package, winner)| winner.entry != package.entry)
        .collect()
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
