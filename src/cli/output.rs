//! Prints what a run of the linter came to.

use std::env;
use std::fs::OpenOptions;
use std::io::Write;

use anyhow::Result;

use super::Console;
use crate::finding::Severity;
use crate::report::{self, Format, Printer, Report};
use crate::source::Workspace;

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

impl OutputArgs {
    pub fn format(&self) -> Format {
        let is_in_actions = || env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true");
        self.format.unwrap_or_else(|| if is_in_actions() { Format::Github } else { Format::Human })
    }
}

/// The findings are in the order of [`crate::finding::sort`].
pub fn emit(report: &Report, args: &OutputArgs, workspace: &Workspace, console: &Console) -> Result<()> {
    let format = args.format();
    console.hide_secrets_of(report::sources(report.findings.iter().chain(&report.fixed)));

    if report.is_preview {
        console.print_diff(&report.changes, workspace)?;
        // stdout is the patch, so what would be left is told beside it.
        let left = report.findings.iter().filter(|finding| finding.severity > Severity::Note);
        let left = console.with_printer(workspace, |printer| Printer { color: false, ..printer }.concise(left));
        if !left.is_empty() {
            console.say(left.trim_end());
        }
    } else {
        console.print_verbatim(console.with_printer(workspace, |printer| printer.findings(report, format)))?;
    }
    if format == Format::Github {
        append_job_summary(report, workspace, console);
    }
    if !args.quiet {
        let mut lines = console.with_printer(workspace, |printer| printer.summary(report));
        // The log of a workflow has its total already.
        lines.truncate(lines.len() - usize::from(format == Format::Github && !report.is_preview));
        lines.into_iter().for_each(|line| console.say(line));
    }
    Ok(())
}

/// The verdict does not depend on the summary, so a failure here is only told.
fn append_job_summary(report: &Report, workspace: &Workspace, console: &Console) {
    let Some(path) = env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) else { return };
    let summary = console.with_printer(workspace, |printer| printer.job_summary(report));
    let file = OpenOptions::new().create(true).append(true).open(&path);
    if let Err(error) = file.and_then(|mut file| file.write_all(summary.as_bytes())) {
        console.say(format!("pilot-lint: cannot write the job summary to {}: {error}", path.display()));
    }
}
