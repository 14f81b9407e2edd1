use std::path::Path;

use crate::rules::prelude::*;
use crate::text::{Source, Span};
use crate::tree::{self, Tree};

pub const RULE: Rule = Rule {
    id: "runtime-state-tracked",
    severity: Severity::Warning,
    summary: "git tracks something under `.pi/` that pi or pi-stack writes as it runs",
    why: "Files such as those in `.pi/colony-retention/` change with every run and belong to one machine. Some hold \
          secrets: `session-web-runtime.json` has the access token of the web gateway in it. \
          pilot-lint never reads them.",
    evidence: "pi-stack: web-session-gateway, colony-pilot",
    bad: "",
    good: "",
    files: &[],
    check: Check::Engine,
};

/// By path inside `.pi`, each with the secret that it holds.
const SECRETS: [(&str, &str); 2] =
    [("session-web-runtime.json", "the web gateway's access token"), ("agent/auth.json", "the providers' credentials")];

const FILES: [&str; 4] =
    ["deferred-intents.json", "long-run-loop-state.json", "guardrails-loop-evidence.json", "settings.lock"];

/// A dotfiles repository tracks the rest of `agent` on purpose.
const DIRS: [&str; 8] =
    ["colony-retention", "snapshots", "reports", "monitors", "npm", "cache", "agent-runs", "agent/sessions"];

/// Looks in the directory that the settings were read from, and asks git only about what is there.
pub fn check(job: &Job, document: &Document, out: &mut Findings) {
    let (tree, dir) = (job.tree, tree::dir_of(&document.source().path));
    if !tree.is_repository() || !dir.ends_with(".pi") {
        return;
    }
    let mut names = tree.maybe_tracked(dir);
    if names.iter().any(|name| name == "agent") {
        names.extend(tree.list(&dir.join("agent")).iter().map(|name| format!("agent/{}", name.display()).into()));
    }
    for name in names.iter().map(Path::new) {
        let is = |known: &&str| name.as_os_str() == *known;
        let secret = SECRETS.iter().find(|(known, _)| is(known)).map(|(_, secret)| secret);
        let is_draft = name.as_os_str().as_encoded_bytes().starts_with(b"settings.json.tmp-");
        let is_tracked = if DIRS.iter().any(is) {
            holds_tracked_state(tree, &dir.join(name))
        } else {
            (secret.is_some() || is_draft || FILES.iter().any(is)) && tree.is_tracked(&dir.join(name))
        };
        if is_tracked && tree.entry(&dir.join(name)) != tree::Entry::Missing {
            report(tree, &dir.join(name), secret.copied(), out);
        }
    }
}

/// pi itself leaves a `.gitignore` in `npm`, to be committed.
fn holds_tracked_state(tree: &dyn Tree, dir: &Path) -> bool {
    let names = tree.list(dir).into_iter().filter(|name| name != ".gitignore" && name != ".gitkeep");
    names.map(|name| dir.join(name)).any(|path| tree.is_tracked(&path))
}

fn report(tree: &dyn Tree, path: &Path, secret: Option<&str>, out: &mut Findings) {
    let location = Location::in_text(&Source::new(tree.root(), path, ""), Span::default());
    let name = tree::to_slash(path);
    let untrack = String::from("take it out with `git rm -r --cached`, and add it to .gitignore");
    let (message, help) = match secret {
        Some(secret) => (
            format!("git tracks {}, which holds {secret}", code(&name)),
            format!("{untrack}; if it was ever pushed, replace the secret"),
        ),
        None => (format!("git tracks {}, which is rewritten as pi runs on one machine", code(&name)), untrack),
    };
    out.at_location(location, quoted(&name), message).help(help);
}
