use std::path::Path;

use crate::pi::dirs::installed_name;
use crate::rules::prelude::*;
use crate::rules::secrets::credential_tracked;
use crate::tree::{self, Entry, Tree};

pub const RULE: Rule = Rule {
    id: "runtime-state-tracked",
    severity: Severity::Warning,
    summary: "git tracks something that pi or pi-stack writes as it runs",
    why: "Files such as `trust.json`, `models-store.json` and those in `.pi/colony-retention/` change as you work, and \
          belong to one machine. So do the programs and packages that pi downloads. pi and pi-stack save credentials \
          in some of these files. When such a file holds a credential, `credential-tracked` reports it instead.",
    evidence: "pi: config; pi-stack: web-session-gateway, colony-pilot",
    bad: ".pi/colony-retention/run-1.json",
    good: ".pi/prompts/review.md",
    files: &[],
    kinds: &[FileKind::State],
    check: Check::Dir(check),
};

/// What a name in one of pi's directories stands for.
#[derive(Clone, Copy)]
enum StateEntry {
    File,
    /// A file that holds a credential when it is in use.
    Login,
    /// A directory in which everything is state.
    Dir,
    /// A directory in which people also keep files of their own. Only these names in it are state.
    DirWith(&'static [&'static str]),
}

fn in_project(name: &str) -> Option<StateEntry> {
    match name {
        "session-web-runtime.json" => Some(StateEntry::Login),
        "deferred-intents.json" | "long-run-loop-state.json" | "guardrails-loop-evidence.json" | "settings.lock" => {
            Some(StateEntry::File)
        }
        "colony-retention" | "snapshots" | "reports" | "monitors" | "npm" | "cache" | "agent-runs" => {
            Some(StateEntry::Dir)
        }
        _ => name.starts_with("settings.json.tmp-").then_some(StateEntry::File),
    }
}

fn in_agent_dir(name: &str) -> Option<StateEntry> {
    match name {
        "auth.json" | "mcp-auth.json" | "oauth.json" => Some(StateEntry::Login),
        "trust.json" | "models-store.json" | "crashes.json" | "mcp.log" | "pi-debug.log" => Some(StateEntry::File),
        "sessions" => Some(StateEntry::Dir),
        "bin" => Some(StateEntry::DirWith(&["fd", "rg", "fd.exe", "rg.exe"])),
        "npm" => Some(StateEntry::DirWith(&["node_modules"])),
        "git" => Some(StateEntry::DirWith(&["github.com", "gitlab.com"])),
        _ => None,
    }
}

/// Git's index is opened only if a name in the directory calls for it.
fn check(job: &Job, dir: &ListedDir, out: &mut Findings) {
    let tree = job.tree;
    if !tree.is_repository() {
        return;
    }
    let is_project_dir = dir.path.ends_with(".pi");
    for name in dir.names.iter() {
        let installed = installed_name(name);
        let entry = match (is_project_dir, job.is_agent_dir) {
            (true, true) => in_project(&installed).or(in_agent_dir(&installed)),
            (true, false) => in_project(&installed),
            (false, true) => in_agent_dir(&installed),
            (false, false) => None,
        };
        let Some(entry) = entry else { continue };
        let path = dir.path.join(name);
        let what = match entry {
            StateEntry::File if is_tracked_file(tree, &path) => "this file, which belongs to one machine",
            StateEntry::Login if is_tracked_file(tree, &path) && !credential_tracked::reports(tree, &path) => {
                "this file, in which pi saves credentials"
            }
            StateEntry::Dir if tracks_in(tree, &path, is_content) => "this directory, which belongs to one machine",
            StateEntry::DirWith(names) if tracks_in(tree, &path, |name| names.contains(&name)) => {
                "what pi downloads into this directory"
            }
            _ => continue,
        };
        out.at_location(
            Location::from_path(tree.root(), &path),
            quoted(&tree::to_slash(&path)),
            format!("git tracks {what}"),
        )
        .help("remove it with `git rm -r --cached`, and add it to .gitignore");
    }
}

fn is_tracked_file(tree: &dyn Tree, path: &Path) -> bool {
    tree.is_tracked(path) && tree.entry(path) != Entry::Missing
}

fn tracks_in(tree: &dyn Tree, dir: &Path, is_state: impl Fn(&str) -> bool) -> bool {
    tree.list_unsorted(dir).iter().any(|name| is_state(&installed_name(name)) && tree.is_tracked(&dir.join(name)))
}

/// pi itself leaves a `.gitignore` in some of these directories, to be committed.
fn is_content(name: &str) -> bool {
    !matches!(name, ".gitignore" | ".gitkeep" | ".keep")
}
