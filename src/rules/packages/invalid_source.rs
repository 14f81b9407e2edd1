use super::sub_path;
use crate::pi::resources::{AddressFault, PackageSource, is_npm_spec};
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "invalid-source",
    severity: Severity::Warning,
    summary: "a package has no source, or one that cannot be installed",
    why: "pi does not start if an object in `packages` has no `source`; that is an error. A name that npm does not allow, or \
          a git address without its host, fails when pi tries to install it. So does an address with `#`, or that of a \
          web page such as `.../tree/main/tools`: pi takes a branch only after `@`, and cannot install one directory.",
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
                    .short_message("pi cannot install this package: its name is not valid for npm")
                    .help(help);
            }
            PackageSource::Git { host, path, reference, fault: Some(fault) } => {
                report_address(package.written, &format!("{host}/{path}"), reference, fault, out);
            }
            _ => {}
        }
    }
}

fn report_address(written: Value, repository: &str, reference: Option<&str>, fault: AddressFault, out: &mut Findings) {
    let (reason, dir) = match fault {
        AddressFault::Shorthand => ("it cannot clone this form of address", ""),
        // A branch can have a slash too, but more often this is a directory.
        AddressFault::Fragment(text) if text.contains('/') => ("it leaves the `#` in the address", text),
        AddressFault::Fragment(_) => ("it leaves the `#` in the address", ""),
        AddressFault::Page(dir) => ("the address is not that of a repository", dir),
    };
    let finding = out.at(written, format!("pi cannot install this package: {reason}"));
    // Before a `#`, the address stays as it is, since it may choose SSH or a port.
    let before_fragment = written.as_str().and_then(|text| text.split_once('#')).map(|(address, _)| address);
    let mut meant = match before_fragment.map(|address| (address, PackageSource::parse(address))) {
        Some((address, PackageSource::Git { reference: None, fault: None, .. })) => address.into(),
        _ => format!("git:{repository}"),
    };
    if !dir.is_empty() {
        finding.help(format!("write {}, with any branch after an `@`; {}", quoted(&meant), sub_path::help(dir)));
        return;
    }
    if let Some(name) = reference.and_then(|name| name.split('#').next()).filter(|name| !name.is_empty()) {
        meant = format!("{meant}@{name}");
    }
    finding.fix_with_help(Fix::write(Safety::Unsafe, written, &meant));
}
