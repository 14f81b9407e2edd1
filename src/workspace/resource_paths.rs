//! A named extension, or a named directory of resources, is checked through the directory of pi's that loads it.

use std::path::{Path, PathBuf};

use super::target::{Target, TargetOrigin};
use super::{CheckOptions, Workspace};
use crate::kind::{FileKind, SETTINGS_FILE};
use crate::pi::dirs::installed_name;
use crate::pi::resources::{Resource, may_be_script};
use crate::tree::{Tree, dir_of};

/// The paths to check for those that the user named. A script is replaced, because it would be read as settings.
pub fn paths_to_check(workspace: &Workspace, options: &CheckOptions) -> Vec<PathBuf> {
    let mut paths = Vec::with_capacity(options.paths.len());
    for named in &options.paths {
        let dir = loading_dir(workspace, options, named);
        if dir.is_none() || workspace.repositories.cwd.join(named).is_dir() {
            paths.push(named.clone());
        }
        paths.extend(dir);
    }
    paths
}

/// The nearest of pi's directories in the same repository, if `named` is among its resources.
fn loading_dir(workspace: &Workspace, options: &CheckOptions, named: &Path) -> Option<PathBuf> {
    // A hook may name thousands of JSON files, and this keeps them from the disk.
    if options.scope.is_some() || FileKind::from_path(named).is_some() {
        return None;
    }
    let is_script = |path: &Path| path.extension().is_some() && may_be_script(path) && path.is_file();
    let absolute = workspace.repositories.absolute(named).ok().filter(|path| path.is_dir() || is_script(path))?;
    let (disk, path) = workspace.repositories.locate(&absolute);
    let is_skipped =
        || workspace.configs.excludes(&*disk, &path) || path.ancestors().any(|dir| workspace.is_installed(&*disk, dir));
    if options.force_exclude && is_skipped() {
        return None;
    }
    let is_pi_dir = |dir: &Path| {
        Target::on_disk(workspace, &dir.join(SETTINGS_FILE), TargetOrigin::Expected).pi_dir(workspace).is_some()
    };
    let is_repository_root = |dir: &Path| disk.is_repository() && dir == disk.root();
    let inside = absolute.ancestors().take_while(|dir| !is_pi_dir(dir) && !is_repository_root(dir)).last()?;
    let name = installed_name(inside.file_name()?);
    let holds_resources = Resource::ALL.iter().any(|resource| resource.name() == name);
    (holds_resources && is_pi_dir(dir_of(inside))).then(|| dir_of(inside).into())
}
