//! Finds the files that a change to a repository affects, including deleted and newly excluded ones.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::kind::{CONFIG_FILE, PROJECT_SETTINGS};
use crate::parallel;
use crate::pi::dirs::PiDir;
use crate::pi::pins;
use crate::pi::resources::may_be_script;
use crate::source::git::{ChangeKind, Changes, Snapshot};
use crate::tree::{Entry, Tree, dir_of};
use crate::workspace::{Workspace, dirs};

/// Files to check, each with what pi uses its directory for. A file that only the config includes has no such use.
pub type AffectedFiles = BTreeMap<PathBuf, Option<PiDir>>;

/// The files whose findings the changes may alter. `trees` are the base, and then the index or the disk.
pub fn changed_files(
    workspace: &Workspace,
    trees: [&dyn Tree; 2],
    index: &Snapshot,
    changes: &Changes,
) -> AffectedFiles {
    if changes.is_empty() {
        return AffectedFiles::new();
    }
    let mut tracked = tracked_paths(index);
    // A config can name any file as a profile or a schema, and a link can lead to any file.
    let has_config = has_config(workspace, &tracked, changes);
    if !has_config && !changes.iter().any(|(path, kind)| may_affect_others(path, *kind)) {
        tracked.retain(|(_, is_link)| *is_link);
    }
    files_for(workspace, trees, &tracked, changes, has_config)
}

/// Every file that the index or the base has, whether or not it changed.
pub fn all_files(workspace: &Workspace, trees: [&dyn Tree; 2], index: &Snapshot, changes: &Changes) -> AffectedFiles {
    let [base, _] = trees;
    let tracked = tracked_paths(index);
    let mut files = files_for(workspace, trees, &tracked, changes, has_config(workspace, &tracked, changes));
    // An included file that was deleted only on the disk is among neither the changes nor the results of a search.
    let paths = tracked.iter().map(|(path, _)| path).chain(changes.keys());
    let mut config_dirs =
        paths.filter(|path| path.ends_with(CONFIG_FILE)).map(|path| dir_of(path)).chain([Path::new("")]);
    if config_dirs.any(|dir| workspace.configs.has_includes(base, dir)) {
        for (file, _) in index.staged_paths(|_, is_link| !is_link) {
            let was_included = workspace.configs.includes(base, &file);
            if was_included && is_included(workspace, trees, &file) && !is_left_out(workspace, trees, &file) {
                files.entry(file).or_insert(None);
            }
        }
    }
    files
}

/// The paths in the index that may lead to pi's files, each with whether it is a link.
fn tracked_paths(index: &Snapshot) -> Vec<(PathBuf, bool)> {
    index.staged_paths(may_lead_to_pi_files)
}

pub fn may_lead_to_pi_files(path: &[u8], is_link: bool) -> bool {
    is_link || dirs::is_pi_file(path) || path.ends_with(CONFIG_FILE.as_bytes())
}

/// The directories that may be pi's, and that are reviewed when `path` changes.
pub fn dirs_for(path: &Path) -> Vec<PathBuf> {
    let mut found = dirs::candidates(path);
    // A config is reviewed even where it applies to no settings.
    if path.ends_with(CONFIG_FILE) {
        found.extend(path.with_file_name(PROJECT_SETTINGS).parent().map(Path::to_path_buf));
    }
    found
}

fn has_config(workspace: &Workspace, tracked: &[(PathBuf, bool)], changes: &Changes) -> bool {
    let mut paths = tracked.iter().map(|(path, _)| path).chain(changes.keys());
    workspace.configs.chosen().is_some() || paths.any(|path| path.ends_with(CONFIG_FILE))
}

/// Rules ask whether any path exists, but outside pi's directories they read only the kinds of file named here.
fn may_affect_others(path: &Path, kind: ChangeKind) -> bool {
    let name = path.file_name().unwrap_or_default();
    kind == ChangeKind::Replaced
        || (path.extension().is_some() && may_be_script(path))
        || name.to_str().is_some_and(pins::may_name_version)
        || name.as_encoded_bytes().ends_with(b"ignore")
}

fn files_for(
    workspace: &Workspace,
    trees: [&dyn Tree; 2],
    tracked: &[(PathBuf, bool)],
    changes: &Changes,
    has_config: bool,
) -> AffectedFiles {
    let paths = changes.keys().chain(tracked.iter().map(|(path, _)| path));
    let candidates = Vec::from_iter(paths.flat_map(|path| dirs_for(path)).collect::<BTreeSet<_>>());
    let mut files = AffectedFiles::new();
    if has_config {
        let included = changes.keys().filter(|file| is_included(workspace, trees, file));
        files.extend(included.filter(|file| !is_left_out(workspace, trees, file)).map(|file| (file.clone(), None)));
    }
    files.extend(parallel::map(&candidates, |dir| files_in(workspace, trees, dir)).into_iter().flatten());
    files
}

pub fn files_in(workspace: &Workspace, trees @ [base, head]: [&dyn Tree; 2], dir: &Path) -> AffectedFiles {
    let Some(pi_dir) = workspace.pi_dir(head, dir).or_else(|| workspace.pi_dir(base, dir)) else {
        return AffectedFiles::new();
    };
    let names = [base.list(dir), head.list(dir)].concat();
    let files = dirs::files_in(dir, &names).into_iter().filter(|file| !is_left_out(workspace, trees, file));
    files.map(|file| (file, Some(pi_dir))).collect()
}

pub fn is_included(workspace: &Workspace, [base, head]: [&dyn Tree; 2], file: &Path) -> bool {
    let holder = if head.entry(file) == Entry::Missing { base } else { head };
    holder.entry(file) == Entry::File && workspace.configs.includes(holder, file)
}

pub fn is_left_out(workspace: &Workspace, trees @ [_, head]: [&dyn Tree; 2], file: &Path) -> bool {
    file.ancestors().any(|dir| workspace.is_installed(head, dir))
        || trees.into_iter().rev().all(|tree| workspace.configs.excludes(tree, file))
}
