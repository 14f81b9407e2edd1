//! Reads what `--with-user` adds: this machine's agent directory, and which credentials its environment has.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rustc_hash::FxHashSet;

use super::Workspace;
use crate::json::{self, Document};
use crate::kind::{FileKind, MCP_FILE, MODELS_FILE, SETTINGS_FILE};
use crate::pi::models::CredentialStore;
use crate::pi::resources::Machine;
use crate::rules::UserLayer;
use crate::schema::models::Provider;
use crate::source::{Disk, normalize};
use crate::tree::{ReadError, dir_of};

impl Workspace {
    pub(super) fn read_user_layer(&self) -> Result<UserLayer> {
        let file = self.user_file.as_ref().context("--with-user needs a home directory; set HOME")?;
        let stack_file = home_dir().map(|home| home.join(".pi/agent").join(SETTINGS_FILE));
        let read = |name| self.read_if_present(&file.with_file_name(name));
        Ok(UserLayer {
            machine: machine(dir_of(file)),
            settings: self.read_if_present(file)?,
            stack_settings: stack_file.map(|file| self.read_if_present(&file)).transpose()?.flatten(),
            models: read(MODELS_FILE)?,
            mcp: read(MCP_FILE)?,
            // This file is only a cache, so pi too goes on without it.
            downloaded_models: read("models-store.json").unwrap_or_default(),
            trust: read("trust.json")?,
            credentials: CredentialStore { stored: read("auth.json")?, environment: environment() },
        })
    }

    fn read_if_present(&self, absolute: &Path) -> Result<Option<Document>> {
        let kind = FileKind::searched(absolute).unwrap_or(FileKind::Settings);
        let document = match self.read_named(absolute) {
            Err(ReadError::Missing) => return Ok(None),
            read => read.map_err(anyhow::Error::from).and_then(|source| Ok(kind.parse(source)?)),
        };
        document.map(Some).with_context(|| format!("cannot read {}", absolute.display()))
    }
}

fn machine(agent_dir: &Path) -> Option<Machine> {
    let home = home_dir()?;
    Some(Machine { tree: Box::new(Disk::new(home.ancestors().last()?)), agent_dir: agent_dir.into(), home })
}

pub fn home_dir() -> Option<PathBuf> {
    env::home_dir().map(normalize)
}

/// The agent directory that pi would use on this machine.
pub fn live_agent_dir() -> Option<PathBuf> {
    let chosen = env::var_os("PI_CODING_AGENT_DIR").filter(|dir| !dir.is_empty());
    expand_home(chosen.unwrap_or_else(|| "~/.pi/agent".into()).into())
}

fn expand_home(path: PathBuf) -> Option<PathBuf> {
    match path.strip_prefix("~") {
        Ok(rest) => Some(home_dir()?.join(rest)),
        Err(_) => Some(path),
    }
}

/// Only names are kept. pi takes a blank variable for one that is not set.
fn environment() -> FxHashSet<String> {
    let set = env::vars_os().filter(|(_, value)| !json::trim(&value.to_string_lossy()).is_empty());
    let mut names: FxHashSet<_> = set.filter_map(|(name, _)| name.into_string().ok()).collect();
    for name in Provider::in_catalog_order().flat_map(Provider::credential_sets).flatten() {
        if name.strip_prefix("file:").and_then(credential_file).is_some_and(|file| file.exists()) {
            names.insert(name.into());
        }
    }
    names
}

/// `written` is a path, or `$NAME` for a variable that holds one.
fn credential_file(written: &str) -> Option<PathBuf> {
    match written.strip_prefix('$') {
        Some(variable) => expand_home(env::var_os(variable)?.into()),
        None => expand_home(written.into()),
    }
}
