//! `pilot-lint show`: what pi will do here, and where each value comes from. Each section has its own file.

mod colony;
mod keys;
mod resources;
mod session;

use anyhow::Result;
use serde_json::{Value as Json, json};

use super::project::{OutputFormat, ProjectArgs};
use super::{Console, Outcome};
use crate::escape;
use crate::stack::Launch;
use crate::workspace::in_force::caveats;
use crate::workspace::launch::launch_policy;
use crate::workspace::overview::Overview;
use crate::workspace::project::IfMissing;

#[derive(clap::Args)]
pub struct ShowArgs {
    /// Also list every key of pi and pi-stack
    #[arg(long)]
    all: bool,

    #[command(flatten)]
    project: ProjectArgs,
}

pub fn run(args: &ShowArgs, console: &Console) -> Result<Outcome> {
    let Some(project) = args.project.open(IfMissing::UseUserFile, console)? else { return Ok(Outcome::Failed) };
    let cx = project.context();
    let policy = launch_policy(&project, &cx, &Launch::default());
    console.eprint_lines(caveats(&cx, &policy));
    let overview = Overview::new(&project, &cx, &policy, args.all);
    console.hide_secrets_of(overview.colony.monitors.iter().flat_map(|monitor| &monitor.source));
    console.hide_secrets_of(cx.catalog().file().map(|file| file.source()));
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
        if let Some(keys) = &self.all {
            paragraphs.push(keys::table(keys, console));
        }
        paragraphs.join("\n")
    }
}
