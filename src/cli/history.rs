//! `pilot-lint log`: who changed which guard or model, and when.

use anyhow::Result;

use super::project::OutputFormat;
use super::{Console, Outcome};
use crate::workspace::{Workspace, WorkspaceOptions};

#[derive(clap::Args)]
pub struct LogArgs {
    /// The commits to read, written as for git, such as `v1.0..main` [default: the history of HEAD]
    range: Option<String>,

    /// Show only the changes that loosen a guard or raise a cost
    #[arg(long)]
    looser: bool,

    /// How to print the result
    #[arg(long, default_value = "human", help_heading = "Output")]
    format: OutputFormat,
}

pub fn run(args: &LogArgs, console: &mut Console) -> Result<Outcome> {
    let mut history = Workspace::new(&WorkspaceOptions::default())?.history(args.range.as_deref())?;
    console.hide_secrets_of(&history.quoted);
    if args.looser {
        history.retain_looser();
    }
    match args.format {
        OutputFormat::Json => console.print_json(history.json())?,
        OutputFormat::Human => console.print(history.text(console.tables()))?,
    }
    console.eprint_lines(history.notices.iter().map(|notice| format!("pilot-lint: {notice}")));
    console.eprintln(format!("pilot-lint: {}", history.total()));
    Ok(Outcome::Passed)
}
