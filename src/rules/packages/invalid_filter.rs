use crate::finding::subject;
use crate::pi::resources::{Package, Resource};
use crate::rules::prelude::*;
use crate::rules::values::repair;
use crate::schema::SchemaViolation;

pub const RULE: Rule = Rule {
    id: "invalid-filter",
    severity: Severity::Error,
    summary: "a package's filter is not a list of strings",
    why: "pi reads a string one character at a time, so it matches nothing and all files of that kind are off. With any \
          other type, pi does not start once the package is installed, or silently stops loading a local package.",
    evidence: "pi: DefaultPackageManager.applyPackageFilter",
    bad: r#"{"packages": [{"source": "npm:pi-example-tools", "extensions": "status.ts"}]}"#,
    good: r#"{"packages": [{"source": "npm:pi-example-tools", "extensions": ["status.ts"]}]}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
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
                (Severity::Warning, format!("{fact}, but pi drops this entry anyway"))
            }
            Some(package) if written.is_null() && written.key().is_some() && !package.autoloads() => {
                (Severity::Note, format!("{fact}, so it selects nothing"))
            }
            _ if written.kind() == Kind::String => {
                (Severity::Error, format!("{fact}, so pi loads none of the package's {name}"))
            }
            Some(package) if !package.source.is_remote() => {
                (Severity::Error, format!("{fact}, so pi stops loading this package"))
            }
            _ => (Severity::Error, format!("{fact}, so pi fails once this is installed")),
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
