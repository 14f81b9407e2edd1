//! Decides which directories are pi's, and which files in them are checked.
//!
//! The search, the review, named paths and the editor all ask here, so they agree.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::Workspace;
use crate::kind::{FileKind, MODELS_FILE, PI_FILES, SETTINGS_FILE};
use crate::pi::dirs::{self, PiDir};
use crate::tree::{Tree, dir_of};

/// Beside settings with pi's keys, one of these shows that a repository is itself an agent directory.
const AGENT_DIR_SIGNS: [&str; 3] = [MODELS_FILE, "keybindings.json", "extensions"];

impl Workspace {
    /// What pi uses a directory for. Only the path inside the tree counts, so the name of the clone does not matter.
    pub(super) fn pi_dir(&self, tree: &dyn Tree, dir: &Path) -> Option<PiDir> {
        let by_path = PiDir::from_path(&path_for_names(tree, dir));
        match (by_path, self.configs.declares_agent_dir(tree, dir)) {
            (Some(PiDir::Project), true) => Some(PiDir::ProjectAndAgent),
            (_, true) => Some(PiDir::Agent),
            (Some(known), false) => Some(known),
            (None, false) => has_user_settings(tree, dir).then_some(PiDir::Agent),
        }
    }

    /// Whether a directory holds other people's code: npm's, or the packages that pi installs beside its settings.
    pub(super) fn is_installed(&self, tree: &dyn Tree, dir: &Path) -> bool {
        let is_pi_install = dir.ends_with("npm") || dir.ends_with("git");
        dir.ends_with("node_modules") || (is_pi_install && self.pi_dir(tree, dir_of(dir)).is_some())
    }
}

/// The files to check in one of pi's directories, which holds `names`.
/// Its settings are always among them, since much can be wrong in the directory even when they are absent.
pub fn files_in(dir: &Path, names: &[OsString]) -> Vec<PathBuf> {
    let mut files: Vec<_> = names.iter().map(|name| dir.join(name)).collect();
    files.retain(|file| FileKind::searched(file).is_some());
    if !files.iter().any(|file| is_settings(file)) {
        files.push(dir.join(SETTINGS_FILE));
    }
    files
}

/// The settings file of a directory, under the name that it has there. It may be absent.
pub fn settings_in(tree: &dyn Tree, dir: &Path) -> PathBuf {
    dirs::find_file(tree, dir, SETTINGS_FILE).unwrap_or_else(|| dir.join(SETTINGS_FILE))
}

/// The directories that may be pi's, going by the path of a file or a link in them or to them.
pub fn candidates(path: &Path) -> Vec<PathBuf> {
    let is_named_like_one = |dir: &&Path| PiDir::from_path(dir).is_some() || dirs::may_be_agent_dir(dir);
    let mut found: Vec<PathBuf> = path.ancestors().filter(is_named_like_one).map(Into::into).collect();
    if found.first().is_some_and(|first| first == path) {
        found.push(path.join("agent"));
    }
    if is_pi_file(path.as_os_str().as_encoded_bytes()) {
        found.push(dir_of(path).into());
    }
    found
}

/// A quick test of the end of a path, which each file that stands directly in one of pi's directories passes.
pub fn is_pi_file(path: &[u8]) -> bool {
    // This sees each path in git's index, and few of them are JSON.
    path.ends_with(b".json") && PI_FILES.iter().any(|(name, _)| path.ends_with(name.as_bytes()))
}

fn is_settings(file: &Path) -> bool {
    FileKind::from_path(file) == Some(FileKind::Settings)
}

/// Outside a repository there is no clone, and the directories above the tree are the user's own.
pub fn path_for_names(tree: &dyn Tree, dir: &Path) -> PathBuf {
    if tree.is_repository() { dir.into() } else { tree.root().join(dir) }
}

fn has_user_settings(tree: &dyn Tree, dir: &Path) -> bool {
    let has_usual_name = dirs::may_be_agent_dir(&path_for_names(tree, dir));
    let is_repository_root = tree.is_repository() && dir.as_os_str().is_empty();
    if !has_usual_name && !is_repository_root {
        return false;
    }
    let Some(settings) = tree.read_json(&settings_in(tree, dir)) else {
        return false;
    };
    let has_sign = || tree.list_unsorted(dir).iter().any(|name| AGENT_DIR_SIGNS.iter().any(|sign| name == sign));
    dirs::has_pi_keys(&settings) && (has_usual_name || dirs::has_user_keys(&settings) || has_sign())
}
