//! Finds the files to check after an edit, for callers that see every edit and do not know which files are pi's.

use std::path::{Path, PathBuf};

use anyhow::anyhow;

use super::target::{Target, TargetOrigin};
use super::targets::Targets;
use super::{Workspace, dirs};
use crate::kind::{FileKind, SETTINGS_FILE};
use crate::tree::{ReadError, Tree, dir_of};

/// The files whose findings an edit at these paths can change. The paths need not exist.
pub fn targets(workspace: &Workspace, edited: &[PathBuf]) -> Targets {
    let mut named = Vec::new();
    let mut around = Vec::new();
    let mut errors = Vec::new();
    for given in edited {
        // Only the disk can tell where `..` leads, so the directory before it has to exist.
        let path = match workspace.repositories.absolute(given) {
            Ok(path) => path,
            Err(error) => {
                errors.push(anyhow!("cannot find {}: {}", given.display(), ReadError::from(error)));
                continue;
            }
        };
        around.extend(files_around(workspace, &path));
        if FileKind::from_path(&path) == Some(FileKind::Config) && dir_of(&path).is_dir() {
            named.push(dir_of(&path).into());
        } else if path.is_file() && is_checked_by_name(workspace, &path) {
            named.push(path);
        }
    }
    let mut targets = if named.is_empty() { Targets::default() } else { Targets::on_disk(workspace, &named, None) };
    targets.list.extend(around);
    targets.errors.extend(errors);
    targets.force_exclude(workspace, false, false);
    targets
}

/// Any other file would be taken for settings if it were named. `force_exclude` then drops the files of other tools.
fn is_checked_by_name(workspace: &Workspace, absolute: &Path) -> bool {
    let (tree, path) = workspace.repositories.locate(absolute);
    FileKind::searched(&path).is_some() || workspace.configs.includes(&*tree, &path)
}

/// The files of the nearest of pi's directories that holds this path. It does not look above a repository.
fn files_around(workspace: &Workspace, absolute: &Path) -> Vec<Target> {
    for ancestor in absolute.ancestors() {
        let settings = Target::on_disk(workspace, &ancestor.join(SETTINGS_FILE), TargetOrigin::Expected);
        let (tree, dir): (&dyn Tree, _) = (&*settings.tree, dir_of(&settings.path));
        if settings.pi_dir(workspace).is_some() {
            let files = dirs::files_in(dir, &tree.names(dir));
            return files.iter().map(|file| Target::in_tree(settings.tree.clone(), file, settings.origin)).collect();
        }
        if tree.is_repository() && dir.as_os_str().is_empty() {
            break;
        }
    }
    Vec::new()
}
