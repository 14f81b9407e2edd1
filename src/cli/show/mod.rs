//! `pilot-lint show`: what pi will do here, and where each value comes from. Each section has its own file.

mod colony;
mod keys;
mod resources;
mod session;
mod spending;
mod survey;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use serde_json::{Value as Json, json};

use super::project::{OutputFormat, ProjectArgs};
use super::{Console, Outcome};
use crate::escape;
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

pub fn run(args: &ShowArgs, console: &Console) -> Result<Outcome> {
    if !args.paths.is_empty() {
        let workspace = Arc::new(args.project.workspace()?);
        console.hide_secrets_of(workspace.user_sources());
        return survey::print(&Survey::new(&workspace, &args.paths, args.all), args.project.format, console);
    }
    let Some(project) = args.project.open(IfMissing::UseUserFile, console)? else { return Ok(Outcome::Failed) };
    let cx = project.context();
    let policy = launch_policy(&project, &cx, &Launch::default());
    console.eprint_lines(caveats(&cx, &policy));
    let overview = Overview::new(&project, &cx, &policy, args.all);
    console.hide_secrets_of(&overview.quoted);
    match args.project.format {
        OutputFormat::Json => console.print_json(overview.json())?,
        OutputFormat::Human => console.print(overview.human(console))?,
    }
    Ok(Outcome::Passed)
}

impl Overview {
    fn json(&self) -> Json {
        let mut all =
            json!({"version": 1, "path": self.path, "session": self.session.json(), "resources": self.resources});
        self.colony.add_json(&mut all);
        self.spending.add_json(&mut all);
        all["drift"] = json!(self.drift);
        if let Some(keys) = &self.all {
            all["settings"] = keys.iter().map(|(_, shown)| json!(shown)).collect();
        }
        all
    }

    fn human(&self, console: &Console) -> String {
        let path = escape::line(&self.path);
        let title =
            if self.exists { format!("{path}\n") } else { format!("Your own settings (there is no {path} here)\n") };
        let mut paragraphs = vec![title];
        paragraphs.extend(self.session.paragraphs(console));
        paragraphs.extend(self.resources.paragraphs(console));
        if self.colony.is_in_use {
            paragraphs.extend(self.colony.paragraphs(console));
        }
        paragraphs.extend(self.spending.paragraphs(console));
        if let Some(keys) = &self.all {
            paragraphs.push(keys::table(keys, console));
        }
        paragraphs.join("\n")
    }
}
