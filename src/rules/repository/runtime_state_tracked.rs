use std::path::Path;

use crate::rules::prelude::*;
use crate::rules::secrets::credential_tracked;
use crate::text::{Source, Span};
use crate::tree::{self, Tree};

pub const RULE: Rule = Rule {
    id: "runtime-state-tracked",
    severity: Severity::Warning,
    summary: "git tracks something under `.pi/` that pi or pi-stack writes as it runs",
    why: "Files such as those in `.pi/colony-retention/` change with every run and belong to one machine. pi and \
          pi-stack save credentials in some of them, such as `session-web-runtime.json`. When such a file holds a \
          credential, `credential-tracked` reports it instead.",
    evidence: "pi-stack: web-session-gateway, colony-pilot",
    bad: ".pi/colony-retention/run-1.json",
    good: ".pi/prompts/review.md",
    files: &[],
    kinds: &[FileKind::State],
    check: Check::Dir(check),
};

/// The files that will hold a credential when they are in use, by their path inside `.pi`.
const LOGIN_FILES: [&str; 2] = ["session-web-runtime.json", "agent/auth.json"];

const FILES: [&str; 4] =
    ["deferred-intents.json", "long-run-loop-state.json", "guardrails-loop-evidence.json", "settings.lock"];

/// A dotfiles repository tracks the rest of `agent` on purpose.
const DIRS: [&str; 8] =
    ["colony-retention", "snapshots", "reports", "monitors", "npm", "cache", "agent-runs", "agent/sessions"];

/// Looks in the directory that the settings were read from, and asks git only about what is there.
fn check(job: &Job, dir: &Path, out: &mut Findings) {
    let tree = job.tree;
    if !tree.is_repository() || !dir.ends_with(".pi") {
        return;
    }
    let mut names = tree.list_unsorted(dir);
    if names.iter().any(|name| name == "agent") {
        names.extend(tree.list(&dir.join("agent")).iter().map(|name| format!("agent/{}", name.display()).into()));
    }
    for name in names {
        let is_among = |known: &[&str]| known.iter().any(|known| name == **known);
        let is_draft = name.as_encoded_bytes().starts_with(b"settings.json.tmp-");
        let path = dir.join(&name);
        if is_among(&DIRS) && holds_tracked_state(tree, &path) {
            report(tree, &path, "this directory, which belongs to one machine", out);
        } else if (is_draft || is_among(&FILES)) && is_tracked_file(tree, &path) {
            report(tree, &path, "this file, which belongs to one machine", out);
        } else if is_among(&LOGIN_FILES) && is_tracked_file(tree, &path) && !credential_tracked::reports(tree, &path) {
            report(tree, &path, "this file, in which pi saves credentials", out);
        }
    }
}

fn is_tracked_file(tree: &dyn Tree, path: &Path) -> bool {
    tree.is_tracked(path) && tree.entry(path) != tree::Entry::Missing
}

/// pi itself leaves a `.gitignore` in `npm`, to be committed.
fn holds_tracked_state(tree: &dyn Tree, dir: &Path) -> bool {
    let names = tree.list(dir).into_iter().filter(|name| name != ".gitignore" && name != ".gitkeep");
    names.map(|name| dir.join(name)).any(|path| tree.is_tracked(&path))
}

fn report(tree: &dyn Tree, path: &Path, what: &str, out: &mut Findings) {
    let location = Location::in_text(&Source::new(tree.root(), path, ""), Span::default());
    out.at_location(location, quoted(&tree::to_slash(path)), format!("git tracks {what}"))
        .help("remove it with `git rm -r --cached`, and add it to .gitignore");
}
