use std::path::{Path, PathBuf};

use crate::pi::dirs::{PiDir, installed_name};
use crate::rules::prelude::*;
use crate::secrets::{self, Confidence, Secret};
use crate::tree::{Entry, PathKind, ReadError, Tree};

pub const RULE: Rule = Rule {
    id: "credential-tracked",
    severity: Severity::Error,
    summary: "git tracks a login file or a session transcript that holds a credential",
    why: "pi saves keys and tokens in `auth.json`, `oauth.json` and `mcp-auth.json`, and pi-stack saves one in \
          `session-web-runtime.json`. A transcript in `sessions/` holds everything that a session read or printed. \
          These files are checked in `.pi/` and in every agent directory, and their content is never printed. \
          A file that is empty, or only names variables and commands, is not reported. A file that is too large to \
          check is reported.",
    evidence: "pi: auth-storage, session-manager; pi-stack: web-session-gateway",
    bad: r#".pi/auth.json: {"gateway": {"type": "api_key", "key": "h0rse-battery-stap1e"}}"#,
    good: r#".pi/auth.json: {"gateway": {"type": "api_key", "key": "$GATEWAY_KEY"}}"#,
    files: &[],
    kinds: &[FileKind::State],
    check: Check::Dir(check),
};

const LOGIN_FILES: [&str; 4] = ["auth.json", "oauth.json", "mcp-auth.json", "session-web-runtime.json"];

const HELP: &str = "remove it with `git rm --cached` and add it to .gitignore; if it was pushed, revoke the credential";

#[derive(Clone, Copy, PartialEq)]
enum StateFile {
    Login,
    Transcript,
}

struct Leak {
    /// This changes with the credentials, so that `--since` reports a new credential in an old file.
    value: String,
    message: String,
}

fn check(job: &Job, dir: &ListedDir, out: &mut Findings) {
    let tree = job.tree;
    let is_pi_directory = job.is_agent_dir || PiDir::from_path(dir.path).is_some();
    if !tree.is_repository() || !is_pi_directory {
        return;
    }
    for name in dir.names.iter() {
        match &*installed_name(name) {
            "sessions" => {
                for path in tracked_transcripts(tree, dir.path.join(name)) {
                    check_file(tree, &path, StateFile::Transcript, out);
                }
            }
            login if LOGIN_FILES.contains(&login) => check_file(tree, &dir.path.join(name), StateFile::Login, out),
            _ => {}
        }
    }
}

/// Directories that git does not track are not listed, because they can hold thousands of transcripts.
fn tracked_transcripts(tree: &dyn Tree, sessions: PathBuf) -> Vec<PathBuf> {
    let (mut transcripts, mut pending) = (Vec::new(), vec![sessions]);
    while let Some(path) = pending.pop() {
        if !tree.is_tracked(&path) {
            continue;
        }
        if tree.entry(&path) == Entry::Dir {
            pending.extend(tree.list(&path).iter().map(|name| path.join(name)));
        } else if path.extension().is_some_and(|extension| extension == "jsonl") {
            transcripts.push(path);
        }
    }
    transcripts
}

fn check_file(tree: &dyn Tree, path: &Path, kind: StateFile, out: &mut Findings) {
    if let Some(Leak { value, message }) = find_leak(tree, path, kind) {
        let location = Location::from_path(tree.root(), path);
        out.at_location(location, quoted(&value), message).help(HELP);
    }
}

/// Whether this rule reports the login file at `path`.
pub fn reports(tree: &dyn Tree, path: &Path) -> bool {
    find_leak(tree, path, StateFile::Login).is_some()
}

fn find_leak(tree: &dyn Tree, path: &Path, kind: StateFile) -> Option<Leak> {
    // A link to a file that git does not track commits no credential.
    let (real, path_kind) = tree.resolve(path);
    if path_kind != PathKind::File || !tree.is_tracked(&real) {
        return None;
    }
    let source = match tree.read(path) {
        Ok(source) => source,
        Err(error) => {
            let reason = if matches!(error, ReadError::TooLarge) { "is too large to check" } else { "cannot be read" };
            let message = format!("this tracked file may hold credentials, and it {reason}");
            return Some(Leak { value: "not checked".into(), message });
        }
    };
    let text = source.bytes();
    let mut found = match kind {
        StateFile::Login => secrets::credentials_in_login_file(text),
        _ => secrets::credentials(text),
    };
    found.retain(|secret| is_credential(secret, text, kind));
    let surest = found.iter().max_by_key(|secret| secret.confidence)?;
    let line = source.position(surest.span.start).line;
    Some(Leak {
        value: secrets::fingerprint(found.iter().flat_map(|secret| &text[secret.span.range()])),
        message: format!("git tracks this file, and line {line} holds {}", surest.what),
    })
}

/// A login file exists to hold credentials. A transcript also quotes code, in which `password = input` is none.
fn is_credential(secret: &Secret, text: &[u8], kind: StateFile) -> bool {
    match secret.confidence {
        Confidence::Placeholder => false,
        Confidence::Possible => kind == StateFile::Login,
        Confidence::Likely => kind == StateFile::Login || secrets::is_random(&text[secret.span.range()]),
        Confidence::Certain => true,
    }
}
