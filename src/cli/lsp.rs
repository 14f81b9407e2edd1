//! `pilot-lint lsp`: the language server.

use std::io;

use anyhow::{Context, Result};

use super::Outcome;
use super::runtime::RuntimeArgs;
use crate::lsp;

#[derive(clap::Args)]
pub struct LspArgs {
    /// Accepted because some editors always pass it; stdio is the only transport
    #[arg(long)]
    stdio: bool,

    #[command(flatten)]
    runtime: RuntimeArgs,
}

pub fn run(args: &LspArgs) -> Result<Outcome> {
    let was_shut_down =
        lsp::serve(&args.runtime.options(), io::stdin(), io::stdout()).context("cannot write to the editor")?;
    Ok(Outcome::failed_if(!was_shut_down))
}
