//! How one file is to be checked: its repository, its config, its kind, and the options of the run.

use super::PiVersions;
use crate::config::{Config, Date};
use crate::json::Document;
use crate::kind::FileKind;
use crate::pi::models::CredentialStore;
use crate::pi::resources::Machine;
use crate::pi::settings::Scope;
use crate::schema::{Generation, KeyScope, Version};
use crate::stack::profile::Profile;
use crate::tree::Tree;

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub tree: &'a dyn Tree,
    pub config: &'a Config,
    pub options: &'a Options,
    pub kind: FileKind,
    pub scope: Scope,
    /// Whether pi reads a user's files from this file's directory. A project's `.pi` can be used in that way too.
    pub is_agent_dir: bool,
    /// Whether pi reads the file where it is, so that the paths in it can be checked.
    /// That is not so for a copy in a dotfiles repository, or for an example in a document.
    pub is_in_place: bool,
}

impl Job<'_> {
    /// An example shows a part of the settings, and its names may be placeholders.
    pub fn is_example(&self) -> bool {
        self.kind == FileKind::Markdown
    }

    /// pi reads `models.json` only from an agent directory.
    pub fn is_read_by_pi(&self) -> bool {
        self.kind != FileKind::Models || self.is_agent_dir
    }

    /// The keys that pi does not read from this file.
    pub fn unread_keys(&self) -> Option<KeyScope> {
        match self.scope {
            Scope::Project if self.is_agent_dir => None,
            Scope::Project => Some(KeyScope::User),
            Scope::User => Some(KeyScope::Project),
        }
    }

    /// The pi that the flag names, or else the config.
    pub fn stated_pi(&self) -> Option<Version> {
        self.options.pi_version.or(self.config.pi_version)
    }

    /// The pi-stack that the flag names, or else the config.
    pub fn stated_stack(&self) -> Option<Generation> {
        self.options.pi_stack_version.or(self.config.pi_stack_version)
    }
}

/// What every file of a run shares, which is mostly what the command line says.
#[derive(Debug, Default)]
pub struct Options {
    pub pi_version: Option<Version>,
    pub pi_stack_version: Option<Generation>,
    /// Set by `--with-user`.
    pub user: Option<UserLayer>,
    /// From `--profile`. They come after those of the config.
    pub profiles: Vec<Profile>,
    /// Without it, no ignore expires.
    pub today: Option<Date>,
    /// What the run has found out about the versions of pi that its projects use.
    pub pi_versions: PiVersions,
}

/// This machine's own configuration.
#[derive(Debug, Default)]
pub struct UserLayer {
    /// None if there is no home directory.
    pub machine: Option<Machine>,
    pub settings: Option<Document>,
    /// `~/.pi/agent/settings.json`, which pi-stack reads whatever `PI_CODING_AGENT_DIR` says.
    pub stack_settings: Option<Document>,
    /// `models.json`, which adds providers and models.
    pub models: Option<Document>,
    /// `models-store.json`, in which pi saves the newer catalogs that it downloads.
    pub downloaded_models: Option<Document>,
    /// `trust.json`, in which pi saves whether the user trusts each project.
    pub trust: Option<Document>,
    pub credentials: CredentialStore,
    /// `mcp.json`, whose servers a project may change.
    pub mcp: Option<Document>,
}
