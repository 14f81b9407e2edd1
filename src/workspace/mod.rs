//! The application: it finds files, resolves their configs, and checks, fixes and reviews them.
//!
//! Options go in and a [`Report`] comes out. Nothing here parses a command line or prints.

mod affected;
mod check;
mod configs;
mod dirs;
mod error;
mod fixer;
pub mod in_force;
pub mod init;
pub mod launch;
pub mod overview;
pub mod payload;
pub mod profile;
pub mod project;
pub mod replace;
pub mod report;
mod resource_paths;
mod review;
mod root_paths;
mod runner;
mod search;
mod shared;
mod target;
mod targets;
mod user_layer;
mod verbose;

use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

pub use check::{Base, CheckOptions, FixMode, FixOptions, Input};
pub use error::Error;
pub use report::Report;
pub use review::{History, LogEntry};
pub use user_layer::live_agent_dir;

use crate::config::Date;
use crate::json::Document;
use crate::kind::SETTINGS_FILE;
use crate::rules::Options;
use crate::schema::{Generation, Version};
use crate::secrets::Mask;
use crate::source::{Repositories, read_file};
use crate::stack::profile::Profile;
use crate::text::Source;
use crate::tree::{self, ReadError, Tree};
use configs::Configs;

/// What holds for every file of a run.
#[derive(Clone, Debug, Default)]
pub struct WorkspaceOptions {
    /// The directory at which relative paths start. The default is the current directory.
    pub dir: Option<PathBuf>,
    /// Also read this machine's user files, and check the layers together.
    pub with_user: bool,
    /// The pi to check for, in place of the one that the repository names.
    pub pi_version: Option<Version>,
    /// The pi-stack to check for, in place of the one that the repository names.
    pub pi_stack_version: Option<Generation>,
    /// A config that takes the place of every `pilot-lint.toml`.
    pub config: Option<PathBuf>,
    /// Profiles to report drift from: built-in names, or paths of a team's `.json` files.
    pub profiles: Vec<String>,
}

/// The files of one run. It remembers what it has read, so make a new one to see later changes.
pub struct Workspace {
    repositories: Repositories,
    options: Options,
    /// Where pi looks for this machine's user settings.
    user_file: Option<PathBuf>,
    configs: Configs,
}

impl Workspace {
    /// Reads the files that the options name.
    pub fn new(options: &WorkspaceOptions) -> Result<Self, Error> {
        Ok(Self::open(options)?)
    }

    fn open(options: &WorkspaceOptions) -> Result<Self> {
        let cwd = options.dir.as_ref().map_or_else(env::current_dir, std::path::absolute);
        let repositories = Repositories::new(cwd.context("cannot find the current directory")?);
        let mut workspace = Self {
            user_file: live_agent_dir().and_then(|dir| repositories.absolute(&dir.join(SETTINGS_FILE)).ok()),
            configs: Configs::new(&repositories.cwd),
            repositories,
            options: Options {
                pi_version: options.pi_version,
                pi_stack_version: options.pi_stack_version,
                today: today(),
                ..Options::default()
            },
        };
        if let Some(path) = &options.config {
            let source = workspace.read_argument(path)?;
            let (tree, _) = workspace.repositories.locate(&source.absolute_path());
            workspace.configs.choose(&*tree, source)?;
        }
        if options.with_user {
            workspace.options.user = Some(workspace.read_user_layer()?);
        }
        workspace.options.profiles =
            options.profiles.iter().map(|name| workspace.profile(name)).collect::<Result<_>>()?;
        Ok(workspace)
    }

    /// A built-in profile, or the team profile at a path that the user gave.
    fn profile(&self, name: &str) -> Result<Profile> {
        if !Profile::is_file_name(name) {
            return Ok(Profile::built_in(name)?);
        }
        let profile = Profile::from_team_file(name, self.read_argument(Path::new(name))?);
        Ok(profile.map_err(|error| error.seen_from(&self.repositories.cwd))?)
    }

    /// A path as the user would type it here.
    pub(crate) fn display_path(&self, absolute: &Path) -> String {
        tree::relative_string(&self.repositories.cwd, absolute)
    }

    /// The files that `--with-user` read. Their values may be printed, so their secrets must be known.
    pub(crate) fn user_sources(&self) -> impl Iterator<Item = &Arc<Source>> {
        let user =
            self.options.user.iter().flat_map(|user| [&user.settings, &user.stack_settings, &user.models, &user.mcp]);
        user.flatten().map(Document::source)
    }

    /// A mask that knows the secrets of the user's files and of `sources`.
    fn mask<'a>(&'a self, sources: impl IntoIterator<Item = &'a Arc<Source>>) -> Mask {
        let mut mask = Mask::default();
        mask.learn_all(&Vec::from_iter(self.user_sources().chain(sources).map(Arc::as_ref)));
        mask
    }

    fn read_argument(&self, path: &Path) -> Result<Arc<Source>> {
        let read = || self.read_named(&self.repositories.absolute(path)?);
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    /// Reads a file that the user named, wherever its links lead.
    fn read_named(&self, absolute: &Path) -> Result<Arc<Source>, ReadError> {
        let bytes = read_file(absolute)?;
        let (tree, path) = self.repositories.locate(absolute);
        Ok(Source::new(tree.root(), path, bytes))
    }
}

/// The date is taken in UTC, so that a laptop and CI agree on when an ignore ends.
fn today() -> Option<Date> {
    let date = jiff::tz::Offset::UTC.to_datetime(jiff::Timestamp::now()).date();
    Some(Date { year: date.year().try_into().ok()?, month: date.month() as u8, day: date.day() as u8 })
}
