//! `pilot-lint model replace`: write another model wherever the settings name one.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::profile::full_model;
use super::runtime::RuntimeArgs;
use super::{Console, Outcome};
use crate::view::replace::ReplacedView;
use crate::workspace::Workspace;
use crate::workspace::replace::ModelReplacement;

#[derive(clap::Subcommand)]
pub enum ModelCommand {
    /// Replace a model wherever settings, monitors and included Markdown name it
    Replace(ReplaceArgs),
}

#[derive(clap::Args)]
pub struct ReplaceArgs {
    /// The model to replace, as `provider/model`
    old: String,

    /// The model to write, as `provider/model`
    new: String,

    /// Files to change and directories to search [default: search the repository]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Print the changes, and write nothing
    #[arg(long)]
    dry_run: bool,

    #[command(flatten)]
    runtime: RuntimeArgs,
}

pub fn run(ModelCommand::Replace(args): &ModelCommand, console: &mut Console) -> Result<Outcome> {
    let (old, new) = (full_model(&args.old)?, full_model(&args.new)?);
    ensure!(old != new, "the old and the new model are the same");
    let workspace = Workspace::new(&args.runtime.options())?;
    let replaced = workspace.replace_model(ModelReplacement { old, new }, &args.paths, args.dry_run);

    console.hide_secrets_of(replaced.files.iter().map(|file| &file.source));
    let view = ReplacedView::new(&replaced, &workspace, args.dry_run);
    console.print(view.text(console.tables()))?;
    console.eprint_lines(replaced.errors.iter().map(|error| format!("pilot-lint: {error:#}")));
    console.eprint_lines(replaced.doubt.map(|doubt| format!("warning: {new} {doubt}")));
    console.eprintln(view.total(old));
    Ok(if replaced.errors.is_empty() { Outcome::Passed } else { Outcome::CouldNotRun })
}
