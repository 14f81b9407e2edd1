use std::collections::HashSet;

use crate::pi::resources::Package;
use crate::rules::prelude::*;
use crate::schema::{Code, ROOT};

pub const RULE: Rule = Rule {
    id: "new-remote-code",
    severity: Severity::Note,
    summary: "a change adds a remote package, or a command that pi will run",
    why: "pi installs a project's packages and runs its commands with the permissions of the person who starts it. \
          That code is not visible in the diff. `--staged` and `--since` report each package or command that the \
          base revision did not have. A different version of a package counts too. Below, the accepted example is \
          the base revision of the reported one.",
    evidence: "pi: DefaultPackageManager",
    bad: r#"{"packages": ["npm:pi-web-access@1.0.0"]}"#,
    good: r#"{"packages": []}"#,
    files: &[],
    kinds: &[FileKind::Settings],
    check: Check::Change(check),
};

fn check(change: &Change, out: &mut Findings) {
    let Change::Settings { base, head, .. } = change else { return };
    let base_packages: Vec<_> = Package::all(base.root).collect();
    let base_sources: HashSet<_> = base_packages.iter().map(|package| &package.source).collect();
    for package in Package::all(head.root) {
        if !package.source.is_remote() || base_sources.contains(&package.source) {
            continue;
        }
        let message = format!("pi will install and run a new package, {}", package.written.to_json());
        out.at(package.written, message).help("check that you trust its source");
    }

    let is_command = |key: &&Key| key.runs_code == Some(Code::Command) && head.reads(key);
    for key in ROOT.children.iter().filter(is_command) {
        let Some(command) = head.root.get(key.name) else { continue };
        let is_unchanged = base.root.get(key.name).is_some_and(|old| old.same_as(command));
        if command.is_truthy() && !is_unchanged {
            let message = format!("new command in {}: pi will run {}", code(key.name), command.to_json());
            out.at(command, message).help("check that you trust it");
        }
    }
}
