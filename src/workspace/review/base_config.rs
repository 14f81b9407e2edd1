//! Finds the config that applied to a file at the base revision, also where the file or its config has moved.

use std::path::Path;
use std::sync::Arc;

use super::Review;
use crate::config::{self, Config};
use crate::kind::{CONFIG_FILE, PROJECT_SETTINGS};
use crate::text::Source;
use crate::tree;
use crate::workspace::Workspace;
use crate::workspace::target::Target;

impl Review {
    /// A target with no file stands for its config. None if that config has moved, and is compared at its new path.
    fn base_config_of_absent(&self, workspace: &Workspace, file: &Path) -> Option<Arc<Config>> {
        let beside = config::nearest_dir(file).join(CONFIG_FILE);
        let old_path = self.moves.old_path(&beside)?;
        let config = self.base_config(workspace, &old_path.with_file_name(PROJECT_SETTINGS));
        let has_moved_away =
            |source: &Arc<Source>| source.path != old_path && self.moves.old_path(&source.path).is_none();
        if config.source.as_ref().is_some_and(has_moved_away) { None } else { Some(config) }
    }

    /// The base's counterpart of the target's `config`, unless another target has already given this pair.
    pub(super) fn config_to_compare(
        &self,
        workspace: &Workspace,
        target: &Target,
        [existed, exists]: [bool; 2],
        config: &Config,
    ) -> Option<Arc<Config>> {
        let old = match self.moves.old_path(&target.path) {
            Some(old_path) if existed || exists => self.base_config(workspace, old_path),
            _ => self.base_config_of_absent(workspace, &target.path)?,
        };
        // Without a config or settings at the base, there was nothing to loosen.
        if !existed && old.source.is_none() {
            return None;
        }
        let pair = [&*old, config].map(|config| config.source.as_ref().map(|source| source.id));
        let is_new_pair = self.compared.lock().expect("no holder panics").insert(pair);
        is_new_pair.then(|| self.with_moved_ignores(&old, config).map_or(old, Arc::new))
    }

    /// An ignore that follows its file to a new path hides nothing new. None if there is nothing to follow.
    fn with_moved_ignores(&self, old: &Config, new: &Config) -> Option<Config> {
        if self.moves.is_empty() || old.ignores().is_empty() {
            return None;
        }
        let (old_file, new_file) = (old.source.as_ref()?, new.source.as_ref()?);
        let mut moved = Config::read(&self.base, old_file.clone()).ok()?;
        moved.move_ignores(|path| {
            let path = self.moves.new_path(&tree::dir_of(&old_file.path).join(path));
            path.strip_prefix(tree::dir_of(&new_file.path)).ok().map(tree::to_slash)
        });
        Some(moved)
    }

    /// A config that cannot be read counts as none, so that a commit can fix it.
    pub(super) fn base_config(&self, workspace: &Workspace, file: &Path) -> Arc<Config> {
        self.chosen_config.clone().or_else(|| workspace.configs.for_file(&self.base, file).ok()).unwrap_or_default()
    }
}
