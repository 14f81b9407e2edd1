//! `pilot-lint show`: what pi will do here, and where each value comes from.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::project::{OutputFormat, ProjectArgs};
use super::{Console, Outcome};
use crate::stack::Launch;
use crate::workspace::in_force::caveats;
use crate::workspace::launch::launch_policy;
use crate::workspace::overview::{Overview, Survey};
use crate::workspace::project::IfMissing;

#[derive(clap::Args)]
pub struct ShowArgs {
    /// Search these directories, and print one row for each project in them
    #[arg(value_name = "PATH", conflicts_with = "settings")]
    paths: Vec<PathBuf>,

    /// Also list every key of pi and pi-stack
    #[arg(long)]
    all: bool,

    #[command(flatten)]
    project: ProjectArgs,
}

pub fn run(args: &ShowArgs, console: &mut Console) -> Result<Outcome> {
    if !args.paths.is_empty() {
        let workspace = Arc::new(args.project.workspace()?);
        console.hide_secrets_of(workspace.user_sources());
        return print_survey(&Survey::new(&workspace, &args.paths, args.all), args.project.format, console);
    }
    let Some(project) = args.project.open(IfMissing::UseUserFile, console)? else { return Ok(Outcome::Failed) };
    let cx = project.context();
    let policy = launch_policy(&project, &cx, &Launch::default());
    console.eprint_lines(caveats(&cx, &policy));
    let overview = Overview::new(&project, &cx, &policy, args.all);
    console.hide_secrets_of(&overview.quoted);
    match args.project.format {
        OutputFormat::Json => console.print_json(overview.json())?,
        OutputFormat::Human => console.print(overview.text(console.tables()))?,
    }
    Ok(Outcome::Passed)
}

fn print_survey(survey: &Survey, format: OutputFormat, console: &mut Console) -> Result<Outcome> {
    console.hide_secrets_of(survey.projects.iter().flat_map(|project| &project.quoted));
    match format {
        OutputFormat::Json => console.print_json(survey.json())?,
        OutputFormat::Human => console.print(survey.text(console.tables()))?,
    }
    console.eprint_lines(survey.errors.iter().map(|error| format!("pilot-lint: {error:#}")));
    console.eprintln(format!("pilot-lint: {}", survey.total()));
    Ok(if survey.errors.is_empty() { Outcome::failed_if(survey.broken() > 0) } else { Outcome::CouldNotRun })
}
