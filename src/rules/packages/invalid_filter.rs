use crate::finding::subject;
use crate::pi::resources::{Package, Resource};
use crate::rules::prelude::*;
use crate::rules::values::repair;
use crate::schema::SchemaViolation;

pub const RULE: Rule = Rule {
    id: "invalid-filter",
    severity: Severity::Error,
    summary: "a package's filter is not a list of strings",
    why: "A string is read one character at a time, and matches nothing, which switches off all files of that kind. Any \
          other type ends pi's start once the package is installed; a local package is cut short without a word.",
    evidence: "pi: DefaultPackageManager.applyPackageFilter",
    bad: r#"{"packages": [{"source": "npm:pi-example-tools", "extensions": "status.ts"}]}"#,
    good: r#"{"packages": [{"source": "npm:pi-example-tools", "extensions": ["status.ts"]}]}"#,
    files: &[],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let is_dropped = |package: &Package| cx.packages().is_dropped(package);
    for violation @ &SchemaViolation { key, written, .. } in &cx.validation().violations {
        let Some(name) = key.path.strip_prefix("packages[].").map(|name| name.trim_end_matches("[]")) else { continue };
        if !Resource::ALL.iter().any(|resource| resource.name() == name) {
            continue;
        }
        let package = written.ancestry().skip(1).find(|around| around.is_object()).and_then(Package::parse);
        let fact = format!("{} is {}", subject(written), written.kind().noun());
        let (severity, message) = match package {
            Some(package) if is_dropped(&package) => {
                (Severity::Warning, format!("{fact}, which does no harm only because pi drops this entry"))
            }
            Some(package) if written.is_null() && written.key().is_some() && !package.autoloads() => {
                (Severity::Note, format!("{fact}, which here selects nothing"))
            }
            _ if written.kind() == Kind::String => {
                (Severity::Error, format!("{fact}, so pi switches off all of the package's {name}"))
            }
            Some(package) if !package.source.is_remote() => {
                (Severity::Error, format!("{fact}, so pi stops loading this package without a word"))
            }
            _ => (Severity::Error, format!("pi will not start once this package is installed: {fact}")),
        };
        out.at(written, message)
            .severity(severity)
            .help(format!(
                "write a list of patterns; `[]` loads none of the {name}, and leaving the key out loads them all"
            ))
            .fix(repair::for_violation(violation))
            .precise();
    }
}
