//! Prints a report.

use std::env;
use std::fs::OpenOptions;
use std::io::Write;

use anyhow::Result;

use super::Console;
use crate::finding::Severity;
use crate::report::{self, Format};
use crate::workspace::{Error, Report};

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// How to print the findings [default: human; github in GitHub Actions]
    #[arg(long)]
    pub format: Option<ReportFormat>,

    /// Print the findings and nothing else
    #[arg(long, short)]
    pub quiet: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum ReportFormat {
    /// Each finding with its lines of the file
    Human,
    /// One line for each finding
    Concise,
    /// For scripts
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}

impl OutputArgs {
    pub fn print(&self, report: &Report, console: &Console) -> Result<()> {
        let format = self.format();
        console.eprint_lines(report.notices().map(|notice| format!("pilot-lint: {notice}")));
        console.eprint_lines(report.errors().map(|error| format!("pilot-lint: {error}")));
        if report.is_preview() {
            print_preview(report, console)?;
        } else {
            console.print_verbatim(format.render(report, console.color))?;
        }
        if format == Format::Github {
            append_job_summary(report, console);
        }
        if !self.quiet {
            console.eprint_lines(report::fix_log(report));
            console.eprint_lines(report::assumed_versions(report));
            // The GitHub format ends with its own total.
            if format != Format::Github || report.is_preview() {
                console.eprintln(report::total(report));
            }
        }
        Ok(())
    }

    /// Shows on GitHub an error that ended the run before there was a report.
    pub fn annotate(&self, error: &Error, console: &Console) {
        if self.format() == Format::Github {
            // The same error goes to stderr next, so nothing is lost if stdout is gone.
            _ = console.print_verbatim(report::error_annotation(error));
        }
    }

    fn format(&self) -> Format {
        match self.format {
            None if env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true") => Format::Github,
            None | Some(ReportFormat::Human) => Format::Human,
            Some(ReportFormat::Concise) => Format::Concise,
            Some(ReportFormat::Json) => Format::Json,
            Some(ReportFormat::Github) => Format::Github,
            Some(ReportFormat::Sarif) => Format::Sarif,
        }
    }
}

/// The patch has stdout to itself, so the findings that would be left go to stderr.
fn print_preview(report: &Report, console: &Console) -> Result<()> {
    console.print_diff(report)?;
    let left = report::concise(report.diagnostics().filter(|left| left.severity() > Severity::Note), false);
    if !left.is_empty() {
        console.eprintln(left.trim_end());
    }
    Ok(())
}

/// The verdict does not depend on the summary, so a failure here does not end the run.
fn append_job_summary(report: &Report, console: &Console) {
    let Some(path) = env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) else { return };
    let file = OpenOptions::new().create(true).append(true).open(&path);
    if let Err(error) = file.and_then(|mut file| file.write_all(report::job_summary(report).as_bytes())) {
        console.eprintln(format!("pilot-lint: cannot write the job summary to {}: {error}", path.display()));
    }
}
