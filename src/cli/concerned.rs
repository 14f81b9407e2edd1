//! Which settings files a change to a repository concerns, deleted and newly excluded ones included.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::session::Session;
use super::targets::PROJECT_FILE;
use crate::config::FILE_NAME;
use crate::parallel;
use crate::source::git::{ChangeKind, Changes, Snapshot};
use crate::source::search::{is_installed, may_lead_to_settings, settings_behind};
use crate::tree::{Entry, Tree};

/// `head` is the index or the disk. Unless `takes_all`, only the files whose findings the changes may alter.
pub fn files(
    session: &Session,
    [base, head]: [&dyn Tree; 2],
    index: &Snapshot,
    changes: &Changes,
    takes_all: bool,
) -> Vec<PathBuf> {
    if changes.is_empty() && !takes_all {
        return Vec::new();
    }
    let changed = || changes.keys().map(PathBuf::as_path);
    let mut listed = index
        .staged_paths(|path, is_link| is_link || may_lead_to_settings(path) || path.ends_with(FILE_NAME.as_bytes()));
    // A config can name any file as a profile or a schema, and a link can lead to any.
    let has_config = session.configs.chosen().is_some()
        || listed.iter().map(|(path, _)| path.as_path()).chain(changed()).any(|path| path.ends_with(FILE_NAME));
    if !takes_all && !has_config && !changes.iter().any(|(path, difference)| may_reach_others(path, *difference)) {
        listed.retain(|(_, is_link)| *is_link);
    }
    let links = listed.iter().filter(|(_, is_link)| *is_link).map(|(path, _)| path.as_path());
    let beside = changed().chain(links).filter_map(|path| path.ancestors().find(|dir| dir.ends_with(".pi")));
    let paths = changed().chain(beside).chain(listed.iter().map(|(path, _)| path.as_path()));
    let paths: FxHashSet<_> = paths.map(Path::as_os_str).collect();
    let projects = paths.into_iter().flat_map(|path| projects_of(base.root(), Path::new(path)));

    let holder = |file: &Path| match head.entry(file) {
        Entry::Missing => Some(base).filter(|base| base.entry(file) == Entry::File),
        entry => Some(head).filter(|_| entry == Entry::File),
    };
    let included =
        changed().filter(|file| has_config && holder(file).is_some_and(|it| session.configs.include(it, file)));
    let is_left_out = |file: &Path| {
        file.ancestors().any(is_installed) || [head, base].into_iter().all(|tree| session.configs.exclude(tree, file))
    };
    let mut files: Vec<_> = projects.chain(included.map(PathBuf::from)).map(PathBuf::into_os_string).collect();
    files.sort_unstable();
    files.dedup();
    let kept = parallel::map(&files, |file| Some(PathBuf::from(file)).filter(|it| !is_left_out(it)));
    kept.into_iter().flatten().collect()
}

/// A config is reviewed even where it governs no settings.
fn projects_of(root: &Path, path: &Path) -> Vec<PathBuf> {
    if path.ends_with(FILE_NAME) { vec![path.with_file_name(PROJECT_FILE)] } else { settings_behind(root, path) }
}

/// Rules ask whether any path exists, but beyond `.pi` they read only manifests and ignore files.
fn may_reach_others(path: &Path, difference: ChangeKind) -> bool {
    let is_read = |name: &OsStr| name == "package.json" || name.as_encoded_bytes().ends_with(b"ignore");
    difference == ChangeKind::Replaced || path.file_name().is_some_and(is_read)
}
