//! What every command takes from the flags and from this machine before it looks at a file.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};

use super::configs::Configs;
use crate::config::{Config, Date};
use crate::json::Document;
use crate::pi::settings;
use crate::rules::{Options, UserLayer};
use crate::schema::{Generation, Version};
use crate::source::{Workspace, read_file};
use crate::stack::profile::Profile;
use crate::text::Source;
use crate::tree::{self, ReadError, Tree};

// Shared by every command that judges settings. A doc comment would replace the first line of their help.
#[derive(clap::Args, Default)]
#[command(next_help_heading = "Runtime")]
pub struct RuntimeArgs {
    /// Also read this machine's user settings and models.json, and judge the layers together
    #[arg(long)]
    pub with_user: bool,

    /// The pi to judge for [default: from the config or package.json, else the newest]
    #[arg(long, value_name = "X.Y.Z")]
    pub pi_version: Option<Version>,

    /// The pi-stack to judge for [default: from the config or `packages`]
    #[arg(long, value_name = "0.7|0.8")]
    pub pi_stack_version: Option<Generation>,

    /// Use this config and no other [default: the nearest pilot-lint.toml]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

pub struct Session {
    pub workspace: Workspace,
    pub options: Options,
    /// Where pi looks for this machine's user settings.
    pub user_file: Option<PathBuf>,
    pub configs: Configs,
}

impl Session {
    pub fn new(args: &RuntimeArgs) -> Result<Self> {
        let workspace = Workspace::new(env::current_dir().context("cannot tell the current directory")?);
        let user_file = agent_dir().and_then(|dir| workspace.absolute(&dir.join(settings::FILE_NAME)).ok());
        let options = Options {
            pi_version: args.pi_version,
            pi_stack_version: args.pi_stack_version,
            today: today(),
            ..Options::default()
        };
        let mut session = Self { configs: Configs::new(&workspace.cwd), workspace, options, user_file };
        if let Some(path) = &args.config {
            let source = session.read_argument(path)?;
            session.configs.choose(&*session.workspace.tree_of(&source.absolute_path(), false), source)?;
        }
        if args.with_user {
            let file = session.user_file.as_ref().context("--with-user needs a home directory; set HOME")?;
            let (settings, models) = (session.optional(file)?, session.optional(&file.with_file_name("models.json"))?);
            let stack_file = env::home_dir().map(|home| home.join(".pi/agent/settings.json"));
            let stack_settings = stack_file.map(|file| session.optional(&file)).transpose()?.flatten();
            session.options.user = Some(UserLayer { settings, stack_settings, models });
        }
        Ok(session)
    }

    /// The config that governs a settings file.
    pub fn config(&self, tree: &dyn Tree, file: &Path) -> Result<&Arc<Config>> {
        self.configs.governing(tree, file)
    }

    /// A profile that is named on the command line.
    pub fn profile(&self, name: &str) -> Result<Profile> {
        if !Profile::is_file_name(name) {
            return Ok(Profile::built_in(name)?);
        }
        let profile = Profile::from_team_file(name, self.read_argument(Path::new(name))?);
        profile.map_err(|error| anyhow!("{}", error.seen_from(&self.workspace.cwd)))
    }

    fn read_argument(&self, path: &Path) -> Result<Arc<Source>> {
        let absolute = self.workspace.absolute(path).map_err(ReadError::from);
        absolute
            .and_then(|absolute| self.read_named(&absolute))
            .with_context(|| format!("cannot read {}", path.display()))
    }

    /// A path as the user would type it here.
    pub fn shown(&self, absolute: &Path) -> String {
        tree::relative_string(&self.workspace.cwd, absolute)
    }

    /// Reads a file that the user named, wherever its links lead. `absolute` comes from [`Workspace::absolute`].
    pub fn read_named(&self, absolute: &Path) -> Result<Arc<Source>, ReadError> {
        let bytes = read_file(absolute)?;
        let (tree, path) = self.workspace.locate(absolute, false);
        Ok(Source::new(tree.root(), path, bytes))
    }

    fn optional(&self, absolute: &Path) -> Result<Option<Document>> {
        let document = match self.read_named(absolute) {
            Err(ReadError::Missing) => return Ok(None),
            read => read.map_err(anyhow::Error::from).and_then(|source| Ok(Document::parse(source)?)),
        };
        document.map(Some).with_context(|| format!("cannot read {}", absolute.display()))
    }
}

/// In UTC, so that a laptop and CI agree on when an ignore ends.
fn today() -> Option<Date> {
    let date = jiff::tz::Offset::UTC.to_datetime(jiff::Timestamp::now()).date();
    Some(Date { year: date.year().try_into().ok()?, month: date.month() as u8, day: date.day() as u8 })
}

fn agent_dir() -> Option<PathBuf> {
    let chosen = env::var_os("PI_CODING_AGENT_DIR").filter(|dir| !dir.is_empty());
    let dir = PathBuf::from(chosen.unwrap_or_else(|| "~/.pi/agent".into()));
    match dir.strip_prefix("~") {
        Ok(rest) => Some(env::home_dir()?.join(rest)),
        Err(_) => Some(dir),
    }
}
