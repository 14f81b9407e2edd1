use std::cell::LazyCell;
use std::collections::HashSet;

use crate::pi::resources::Package;
use crate::rules::prelude::*;
use crate::schema::{Code, ROOT};

pub const RULE: Rule = Rule {
    id: "new-remote-code",
    severity: Severity::Note,
    summary: "a change adds a remote package, or a command that pi will run",
    why: "pi installs a project's packages and runs its commands with the rights of whoever starts it, and neither is \
          in the diff to be read. `--staged` and `--since` point out each one that the base revision did not have; \
          another version of a package is other code, so it counts. The accepted example is the base of the reported one.",
    evidence: "pi: DefaultPackageManager",
    bad: r#"{"packages": ["npm:pi-web-access@1.0.0"]}"#,
    good: r#"{"packages": []}"#,
    files: &[],
    check: Check::Engine,
};

pub fn check(base: &Context, head: &Context, out: &mut Findings) {
    for package in new_packages(base, head).filter(|package| package.source.is_remote()) {
        let message = format!("new remote package {}: pi will install it and run its code", package.written.to_json());
        out.at(package.written, message).help("check that you trust its source");
    }

    let is_command = |key: &&Key| key.runs_code == Some(Code::Command) && head.reads(key);
    for key in ROOT.children.iter().filter(is_command) {
        let command = head.root.get(key.name).filter(|command| command.is_truthy());
        if let Some(command) = command.filter(|new| !base.root.get(key.name).is_some_and(|old| old.same_as(*new))) {
            let message = format!("new command in {}: pi will run {}", code(key.name), command.to_json());
            out.at(command, message).help("check that you trust it");
        }
    }
}

/// The two lists are walked side by side, so that only an entry at which they part is looked up.
fn new_packages<'a>(base: &Context, head: &Context<'a>) -> impl Iterator<Item = Package<'a>> {
    let dropped: LazyCell<HashSet<_>, _> =
        LazyCell::new(|| base.packages().dropped.iter().map(|(package, _)| &package.source).collect());
    let mut expected = base.root.get("packages").and_then(|list| list.items().next());
    head.root.get("packages").into_iter().flat_map(Value::items).filter_map(move |entry| {
        if let Some(twin) = expected.filter(|twin| twin.bytes() == entry.bytes()) {
            expected = twin.next_sibling();
            return None;
        }
        let package = Package::parse(entry)?;
        let Some(old) = base.packages().kept_for(&package) else { return Some(package) };
        expected = old.entry.next_sibling();
        (old.source != package.source && !dropped.contains(&package.source)).then_some(package)
    })
}
