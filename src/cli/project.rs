//! The flags of the commands that work on one project: `show`, `launch` and `profile`.

use std::path::PathBuf;

use anyhow::Result;

use super::Console;
use super::output::{OutputArgs, ReportFormat};
use super::runtime::RuntimeArgs;
use crate::workspace::Workspace;
use crate::workspace::project::{IfMissing, Project};

#[derive(clap::Args)]
pub struct ProjectArgs {
    /// The settings file [default: .pi/settings.json in this directory]
    #[arg(long, value_name = "FILE")]
    settings: Option<PathBuf>,

    /// How to print the result
    #[arg(long, default_value = "human", help_heading = "Output")]
    pub format: OutputFormat,

    #[command(flatten)]
    runtime: RuntimeArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum OutputFormat {
    Human,
    Json,
}

impl ProjectArgs {
    pub fn workspace(&self) -> Result<Workspace> {
        Ok(Workspace::new(&self.runtime.options())?)
    }

    /// Loads the project even if pi would not use its file.
    pub fn load(&self, if_missing: IfMissing) -> Result<Project> {
        Project::load(self.workspace()?, self.settings.as_deref(), if_missing)
    }

    /// None where pi or pi-stack would not use the file. The reason is then printed, and the command has failed.
    pub fn open(&self, if_missing: IfMissing, console: &mut Console) -> Result<Option<Project>> {
        let project = self.load(if_missing)?;
        console.hide_secrets_of(project.workspace.user_sources().chain([&project.source]));
        if let Some(report) = project.fatal_report() {
            let format = if self.format == OutputFormat::Json { ReportFormat::Json } else { ReportFormat::Human };
            OutputArgs { format: Some(format), quiet: false }.print(&report, console)?;
            return Ok(None);
        }
        // The mark does no harm until there is something for pi-stack to read.
        if if_missing == IfMissing::StartEmpty && project.source.has_bom() {
            console.eprintln(
                "pilot-lint: pi-stack reads a file with a byte-order mark as empty; save it without one first",
            );
            return Ok(None);
        }
        Ok(Some(project))
    }
}
