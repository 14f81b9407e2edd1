//! Which paths matter in a history, so that most commits are passed over without reading a file.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use crate::config::Config;
use crate::kind::CONFIG_FILE;
use crate::pi::resources::Package;
use crate::schema::Key;
use crate::source::git::{ChangeKind, Commit, Repository, Snapshot};
use crate::stack::ENFORCERS;
use crate::stack::profile::Profile;
use crate::tree::{self, Tree};
use crate::workspace::review::affected;
use crate::workspace::{Workspace, dirs};

/// Each set covers all the commits of the range, so it may name more than any one of them has.
#[derive(Default)]
pub struct Watched {
    /// The directories that may be pi's.
    dirs: BTreeSet<PathBuf>,
    /// Configs, the profiles and schemas that they name, and the files that links lead to.
    dependencies: BTreeSet<PathBuf>,
    /// The directories of local packages, any of which may be pi-stack.
    packages: BTreeSet<PathBuf>,
    configs_with_includes: Vec<Arc<Config>>,
}

/// What has to be compared for one commit.
#[derive(Default)]
pub struct Touched {
    pub dirs: BTreeSet<PathBuf>,
    pub included: BTreeSet<PathBuf>,
}

impl Touched {
    pub fn is_empty(&self) -> bool {
        self.dirs.is_empty() && self.included.is_empty()
    }
}

impl Watched {
    pub fn new(workspace: &Workspace, repository: &Arc<Repository>, commits: &[Commit]) -> Result<Self> {
        let mut watched = Self::default();
        for commit in commits {
            let dirs = dirs_of(commit);
            if !dirs.is_empty() {
                watched.add(workspace, &Snapshot::commit(repository, commit.id)?, dirs);
            }
        }
        // A range need not hold the commits that added its projects.
        if let Some(oldest) = commits.last().and_then(|commit| commit.parents.first()) {
            let snapshot = Snapshot::commit(repository, *oldest)?;
            let paths = snapshot.paths_below(Path::new(""), &affected::may_lead_to_pi_files);
            watched.add(workspace, &snapshot, paths.iter().flat_map(|(path, _)| affected::dirs_for(path)).collect());
        }
        Ok(watched)
    }

    fn add(&mut self, workspace: &Workspace, tree: &dyn Tree, dirs: BTreeSet<PathBuf>) {
        for dir in dirs.into_iter().filter(|dir| workspace.pi_dir(tree, dir).is_some()) {
            let settings = dirs::settings_in(tree, &dir);
            if let Some(document) = tree.read_json(&settings) {
                let sources = document.object().into_iter().flat_map(Package::all).filter_map(|it| it.written.as_str());
                self.packages.extend(sources.filter_map(|source| tree::join(&dir, source)));
                let (real, _) = tree.resolve(&settings);
                if real != settings {
                    self.dependencies.insert(real);
                }
            }
            if let Ok(config) = workspace.configs.for_file(tree, &settings) {
                self.add_config(config);
            }
            self.dirs.insert(dir);
        }
    }

    fn add_config(&mut self, config: Arc<Config>) {
        let Some(source) = &config.source else { return };
        let schemas = config.schemas.iter().filter_map(|schema| tree::join(tree::dir_of(&source.path), &schema.name));
        let profiles = config.profiles.iter().filter_map(Profile::source).map(|profile| profile.path.clone());
        // A profile in a submodule changes when the submodule does, so the directories above it count too.
        for file in schemas.chain(profiles) {
            self.dependencies.extend(file.ancestors().map(Into::into));
        }
        let is_same = |known: &Arc<Config>| {
            known.source.as_ref().is_some_and(|it| it.path == source.path && it.bytes() == source.bytes())
        };
        if config.has_includes() && !self.configs_with_includes.iter().any(is_same) {
            self.configs_with_includes.push(config);
        }
    }

    pub fn touched_by(&self, commit: &Commit) -> Touched {
        let mut touched = Touched { dirs: dirs_of(commit), ..Touched::default() };
        if commit.paths.iter().any(|(path, kind)| self.may_affect_any_project(path, *kind)) {
            touched.dirs.extend(self.dirs.iter().cloned());
        }
        for config in &self.configs_with_includes {
            let Some(source) = &config.source else { continue };
            let included = commit.paths.iter().filter(|(path, _)| config.includes(&source.root, path));
            touched.included.extend(included.map(|(path, _)| path.clone()));
        }
        touched
    }

    fn may_affect_any_project(&self, path: &Path, kind: ChangeKind) -> bool {
        let mut guards = ENFORCERS.iter().filter_map(|(block, _)| Key::first_party(block)?.relations.read_by);
        let decides_what_loads =
            path.ends_with("package.json") || (kind == ChangeKind::Replaced && guards.any(|file| path.ends_with(file)));
        path.ends_with(CONFIG_FILE)
            || self.dependencies.contains(path)
            || (decides_what_loads && path.ancestors().any(|dir| self.packages.contains(dir)))
    }
}

fn dirs_of(commit: &Commit) -> BTreeSet<PathBuf> {
    commit.paths.iter().flat_map(|(path, _)| affected::dirs_for(path)).collect()
}
