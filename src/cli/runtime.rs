//! The flags that say which runtime the settings are checked for.

use std::path::PathBuf;

use crate::schema::{Generation, Version};
use crate::workspace::WorkspaceOptions;

// A doc comment here would replace the first line of each command's help.
#[derive(clap::Args)]
#[command(next_help_heading = "Runtime")]
pub struct RuntimeArgs {
    /// Also read your own pi files on this machine, and check them together with the project's
    #[arg(long)]
    with_user: bool,

    /// The version of pi [default: from the config, package.json or a lockfile, else the newest]
    #[arg(long, value_name = "X.Y.Z")]
    pi_version: Option<Version>,

    /// The version of pi-stack [default: from `packages` or the config]
    #[arg(long, value_name = "0.7|0.8")]
    pi_stack_version: Option<Generation>,

    /// Use this config and no other [default: the nearest pilot-lint.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl RuntimeArgs {
    pub fn options(&self) -> WorkspaceOptions {
        WorkspaceOptions {
            with_user: self.with_user,
            pi_version: self.pi_version,
            pi_stack_version: self.pi_stack_version,
            config: self.config.clone(),
            ..WorkspaceOptions::default()
        }
    }
}
