//! `pilot-lint model replace`: write another model wherever the settings name one.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::profile::full_model;
use super::runtime::RuntimeArgs;
use super::{Console, Outcome};
use crate::words::counted;
use crate::workspace::Workspace;
use crate::workspace::replace::{Action, ModelReplacement};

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

pub fn run(ModelCommand::Replace(args): &ModelCommand, console: &Console) -> Result<Outcome> {
    let (old, new) = (full_model(&args.old)?, full_model(&args.new)?);
    ensure!(old != new, "the old and the new model are the same");
    let workspace = Workspace::new(&args.runtime.options())?;
    let replaced = workspace.replace_model(ModelReplacement { old, new }, &args.paths, args.dry_run);

    let (mut changed, mut left, mut changed_files) = (Vec::new(), Vec::new(), 0);
    for file in &replaced.files {
        console.hide_secrets_of([&file.source]);
        let (path, earlier) = (workspace.display_path(&file.source.absolute_path()), changed.len());
        for occurrence in &file.occurrences {
            let place = format!("  {path}:{}", file.source.position(occurrence.span.start).line);
            let (key, text) = (occurrence.key.clone(), file.source.text(occurrence.span));
            match &occurrence.action {
                Action::Write(new) => changed.push([place, key, format!("{text} -> {new}")]),
                Action::Leave(reason) => left.push([place, key, format!("{text}: {reason}")]),
            }
        }
        changed_files += usize::from(changed.len() > earlier);
    }
    let verb = if args.dry_run { "Would change" } else { "Changed" };
    for (title, rows) in [(verb, &changed), ("Not changed", &left)] {
        if !rows.is_empty() {
            console.print(format!("{title}:\n{}\n", console.table(rows)))?;
        }
    }

    console.eprint_lines(replaced.errors.iter().map(|error| format!("pilot-lint: {error:#}")));
    console.eprint_lines(replaced.doubt.map(|doubt| format!("warning: {new} {doubt}")));
    let total = format!("{} in {}", counted(changed.len(), "place"), counted(changed_files, "file"));
    console.eprintln(match changed.len() {
        0 if left.is_empty() && replaced.errors.is_empty() => {
            format!("Nothing was changed, because no file names {old}")
        }
        0 => "Nothing was changed".into(),
        _ if args.dry_run => format!("Nothing was written; without --dry-run this changes {total}"),
        _ => format!("Changed {total}. Run `pilot-lint --since HEAD` to review the result."),
    });
    Ok(if replaced.errors.is_empty() { Outcome::Passed } else { Outcome::CouldNotRun })
}
