//! Prints what a run of the linter came to.

use std::path::Path;

use anyhow::Result;

use super::Console;
use crate::report::{self, Format, Report};

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// How to print the findings [default: human; github in GitHub Actions]
    #[arg(long)]
    pub format: Option<Format>,

    /// Print the findings and nothing else
    #[arg(long, short)]
    pub quiet: bool,
}

/// The findings are in the order of [`crate::finding::sort`].
pub fn emit(report: &Report, _args: &OutputArgs, cwd: &Path, console: &Console) -> Result<()> {
    console.print(report::json(report, cwd))
}
