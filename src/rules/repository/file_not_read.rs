use std::path::Path;

use crate::kind::{PROJECT_SETTINGS, SETTINGS_FILE};
use crate::pi::dirs::{PiDir, installed_name};
use crate::pi::resources::Machine;
use crate::rules::prelude::*;
use crate::tree::{self, PathKind, Tree};

pub const RULE: Rule = Rule {
    id: "file-not-read",
    severity: Severity::Warning,
    summary: "a file is in a place where pi does not look for it",
    why: "pi reads a user's files from `~/.pi/agent/`, and only a few files from a project's `.pi/`. It silently \
          ignores a file in any other place. The usual mistake is `~/.pi/settings.json`, which counts only when pi is \
          started in the home directory. If you give pi this directory as its agent directory, list it under \
          `agent-dirs` in pilot-lint.toml.",
    evidence: "pi: config, SettingsManager",
    bad: ".pi/keybindings.json: {}",
    good: ".pi/agent/keybindings.json: {}",
    files: &[],
    kinds: &[FileKind::Settings],
    check: Check::Dir(check),
};

/// Beside `.pi`, one of these shows that the directory stands for a home directory.
const HOME_SIGNS: [&str; 5] = [".bashrc", ".bash_profile", ".zshrc", ".profile", ".gitconfig"];

const HOME_MESSAGE: &str = "pi does not read a user's settings from `~/.pi/settings.json`";
const HOME_HELP: &str =
    "move these settings into `agent/settings.json`; here they count only if pi starts in the home directory";

fn check(job: &Job, dir: &ListedDir, out: &mut Findings) {
    check_names(job, dir, out);
    if let Some(machine) = job.options.user.as_ref().and_then(|user| user.machine.as_ref()) {
        check_home(machine, &job.tree.root().join(dir.path), out);
    }
}

/// With `--with-user`, the real home directory is known. If `dir` is its `.pi`, pi is started there and reads the file.
fn check_home(machine: &Machine, dir: &Path, out: &mut Findings) {
    let (home_pi, file) = (machine.home.join(".pi"), machine.home.join(PROJECT_SETTINGS));
    let exists = machine.path_of(&file).is_some_and(|file| machine.tree.kind(file) == PathKind::File);
    if exists && home_pi != dir && home_pi != machine.agent_dir {
        let location = Location::from_path(&machine.home, Path::new(PROJECT_SETTINGS));
        out.at_location(location, quoted(PROJECT_SETTINGS), HOME_MESSAGE).help(HOME_HELP);
    }
}

fn check_names(job: &Job, ListedDir { path: dir, names }: &ListedDir, out: &mut Findings) {
    let tree = job.tree;
    let is_project_dir = PiDir::from_path(dir) == Some(PiDir::Project) && !job.is_agent_dir;
    let holds = |wanted: &str| names.iter().any(|name| installed_name(name) == wanted);
    for name in names.iter() {
        let (severity, message, help) = match &*installed_name(name) {
            SETTINGS_FILE if is_in_home_pi(job, dir, holds("agent")) => (Severity::Warning, HOME_MESSAGE, HOME_HELP),
            "keybindings.json" if is_project_dir => (
                Severity::Warning,
                "pi does not read key bindings from `.pi/`",
                "put the file in `~/.pi/agent/`, or list this directory under `agent-dirs` if it is your agent directory",
            ),
            "settings.jsonc" | "settings.json5" if !holds(SETTINGS_FILE) => (
                Severity::Warning,
                "pi does not read this file, and there is no `settings.json`",
                "rename it to `settings.json`, and remove any comments",
            ),
            "settings.local.json" if is_project_dir => (
                Severity::Note,
                "pi does not read `settings.local.json`",
                "put your own settings in `~/.pi/agent/settings.json`, unless an extension reads this file",
            ),
            _ => continue,
        };
        let path = dir.join(name);
        if tree.is_private(&path) {
            continue;
        }
        out.at_location(Location::from_path(tree.root(), &path), quoted(&tree::to_slash(&path)), message)
            .severity(severity)
            .help(help);
    }
}

/// Whether the directory is clearly a copy of `~/.pi`. A project may keep an agent directory in its `.pi` too.
fn is_in_home_pi(job: &Job, dir: &Path, has_agent_dir: bool) -> bool {
    match PiDir::from_path(dir) {
        Some(PiDir::Project) if job.is_agent_dir => false,
        // Only the tools that manage a home directory write the name in another way.
        Some(PiDir::Project) if !dir.ends_with(".pi") => true,
        Some(PiDir::Project) => has_agent_dir && is_home(job.tree, tree::dir_of(dir)),
        Some(_) => false,
        None => job.is_agent_dir && has_agent_dir && holds_name(job.tree, &dir.join("agent"), &[SETTINGS_FILE]),
    }
}

/// With stow, a directory that is named after a program holds that program's part of the home directory.
fn is_home(tree: &dyn Tree, dir: &Path) -> bool {
    dir.ends_with("pi") || dir.ends_with("home") || holds_name(tree, dir, &HOME_SIGNS)
}

fn holds_name(tree: &dyn Tree, dir: &Path, wanted: &[&str]) -> bool {
    tree.list_unsorted(dir).iter().any(|name| wanted.contains(&&*installed_name(name)))
}
