//! `pilot-lint lsp`: the language server, judging each buffer as `check` would judge its file.

use std::path::Path;

use anyhow::Result;

use super::Outcome;
use super::session::{RuntimeArgs, Session};
use super::target::{Origin, Target};
use crate::lsp::{self, Setup};
use crate::pi::settings::{self, Scope};

#[derive(clap::Args)]
pub struct Args {
    /// Accepted because some editors always pass it; stdio is the only transport
    #[arg(long)]
    stdio: bool,

    #[command(flatten)]
    runtime: RuntimeArgs,
}

pub fn run(args: Args) -> Result<Outcome> {
    let was_shut_down = lsp::serve(&|path| setup(&args.runtime, path))?;
    Ok(Outcome::failed_if(!was_shut_down))
}

/// A session remembers what it has read, so each look at a buffer gets a new one.
fn setup(args: &RuntimeArgs, absolute: &Path) -> Result<Option<Setup>> {
    if !absolute.ends_with(settings::FILE_NAME) {
        return Ok(None);
    }
    let session = Session::new(args)?;
    if Scope::from_found_path(absolute).is_none() && session.user_file.as_deref() != Some(absolute) {
        return Ok(None);
    }
    let (tree, path) = session.workspace.locate(absolute, false);
    let config = session.config(&*tree, &path)?.clone();
    if session.configs.exclude(&*tree, &path) {
        return Ok(None);
    }
    let (scope, role) = Target::on_disk(absolute.into(), Origin::Expected).scope_and_role(&session, None);
    Ok(Some(Setup { tree, path, config, options: session.options, scope, role }))
}
