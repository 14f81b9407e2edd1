//! `pilot-lint init`: a first `pilot-lint.toml`, from what the repository already has.

use std::path::PathBuf;

use anyhow::Result;

use super::{Console, Outcome};
use crate::words::counted;
use crate::workspace::init::{self, InitResult};

#[derive(clap::Args)]
pub struct InitArgs {
    /// Add an ignore for each current finding, so that only new ones are reported; the config may already exist
    #[arg(long)]
    accept: bool,

    /// Write this file, for use with --config [default: pilot-lint.toml at the repository's root]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

pub fn run(args: &InitArgs, console: &Console) -> Result<Outcome> {
    let InitResult { path, existed, findings, has_secret, other_projects } =
        init::run(args.config.as_deref(), args.accept)?;
    let count = counted(findings, "finding");
    console.eprintln(match (args.accept, findings) {
        (_, 0) if existed => format!("There is no finding to accept, so {path} is unchanged"),
        (_, 0) => format!("Wrote {path}"),
        (true, _) if existed => format!("Added ignores for {count} to {path}"),
        (true, _) => format!("Wrote {path}, which accepts {count}"),
        (false, _) => format!("Wrote {path}. `pilot-lint` now reports {count}, which `init --accept` would accept"),
    });
    if args.accept && has_secret {
        console
            .eprintln("A secret is among them. It is not in the config, but it is still in the repository: revoke it");
    }
    if other_projects > 0 {
        let projects = counted(other_projects, "project");
        console.eprintln(format!("It does not apply to {projects} with a config or a repository of its own"));
    }
    Ok(Outcome::Passed)
}
