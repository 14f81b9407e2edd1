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
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let location = match cx.job.scope {
        Scope::Project => "the last entry for it wins",
        Scope::User => "in a user file the first entry for it wins",
    };
    for (package, winner) in &cx.packages().dropped {
        let is_same = package.entry.same_as(winner.entry) && !package.entry.hides_duplicates();
        out.at(package.entry, format!("pi drops this entry: the package is listed twice, and {location}"))
            .related(winner.entry, "this one counts")
            .help("keep one entry, with the version and the filters that you want")
            .fix(Fix::new(Safety::safe_if(is_same), "remove the entry that pi drops", [Patch::remove(package.entry)]));
    }
}
