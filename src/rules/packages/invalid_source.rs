use crate::pi::resources::{PackageSource, is_npm_spec};
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "invalid-source",
    severity: Severity::Warning,
    summary: "a package has no source, or one that cannot be installed",
    why: "pi does not start if an object in `packages` has no `source`; that is an error. A name that npm does not allow, or \
          a git address without its host, fails when pi tries to install it.",
    evidence: "pi: DefaultPackageManager.parseSource",
    bad: r#"{"packages": ["git:example-org/pi-tools"]}"#,
    good: r#"{"packages": ["git:github.com/example-org/pi-tools"]}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    for &(key, entry) in &cx.validation().incomplete {
        out.at(entry, format!("pi will not start: this package has no `{}`", key.name))
            .severity(Severity::Error)
            .help(r#"write {"source": "npm:name"}, or the source alone as a string"#);
    }
    for package in &cx.packages().malformed {
        match package.source {
            PackageSource::Npm { name, .. } if !crate::rules::models::mentions::is_placeholder(cx, name) => {
                let help = match name.split_once('/') {
                    Some(_) if is_npm_spec(&format!("@{name}")) => {
                        format!("write \"npm:@{name}\" or \"git:github.com/{name}\"")
                    }
                    _ => "write `npm:name` or `npm:@scope/name`, with an optional `@version`".into(),
                };
                out.at(package.written, format!("pi cannot install {}: it is not a valid npm name", quoted(name)))
                    .help(help);
            }
            PackageSource::Git { host, path, reference, is_clonable: false } => {
                let meant =
                    format!("git:{host}/{path}{}", reference.map_or_else(String::new, |name| format!("@{name}")));

                out.at(package.written, "pi cannot install this package: it cannot clone this form of address")
                    .fix_with_help(Fix::write(Safety::Unsafe, package.written, &meant));
            }
            _ => {}
        }
    }
}
