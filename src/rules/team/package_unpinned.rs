use crate::pi::resources::PackageSource;
use crate::rules::prelude::*;
use crate::schema::Version;

pub const RULE: Rule = Rule {
    id: "package-unpinned",
    severity: Severity::Warning,
    summary: "a remote package has no fixed version (off unless the config gives it a level)",
    why: "pi installs the packages of a project and runs their code. Without an exact version, tag or commit, two \
          people with the same settings can get different code, and a new release arrives without a review.",
    evidence: "pi: DefaultPackageManager",
    bad: r#"{"packages": ["npm:pi-subagents"]}"#,
    good: r#"{"packages": ["npm:pi-subagents@1.4.2"]}"#,
    files: &[("pilot-lint.toml", "[rules]\npackage-unpinned = \"warning\"\n")],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::OnRequest(check),
};

/// Any ref could be a branch, but only these names are almost always one.
const BRANCHES: [&str; 6] = ["", "HEAD", "main", "master", "develop", "trunk"];

fn check(cx: &Context, out: &mut Findings) {
    for package in cx.packages().all() {
        let (name, help) = match package.source {
            PackageSource::Npm { name, version } if !version.is_some_and(is_exact) => {
                (name, format!("name an exact version, as in `npm:{name}@1.2.3`"))
            }
            PackageSource::Git { path, reference, .. } if reference.is_none_or(|name| BRANCHES.contains(&name)) => {
                (path, "add `@` and a tag or a commit at the end".into())
            }
            _ => continue,
        };
        out.at(package.written, format!("{} is not pinned, so pi installs the newest version", code(name)))
            .short_message("this package is not pinned, so pi installs the newest version")
            .help(help);
    }
}

/// npm treats `1.2` as a range, so an exact version has three numbers.
fn is_exact(version: &str) -> bool {
    let release = version.trim_start_matches(['=', 'v']).split(['-', '+']).next().unwrap_or_default();
    release.matches('.').count() == 2 && release.parse::<Version>().is_ok() && !version.contains([' ', '|'])
}
