//! `pilot-lint check`: lint, and fix if asked.

use std::env;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::input::{self, STDIN};
use super::output::OutputArgs;
use super::runtime::RuntimeArgs;
use super::{Console, Outcome};
use crate::finding::{Safety, Severity};
use crate::kind::PROJECT_SETTINGS;
use crate::pi::settings::Scope;
use crate::workspace::{Base, CheckOptions, Error, FixMode, FixOptions, Input, Report, Workspace, WorkspaceOptions};

#[derive(clap::Args)]
pub struct CheckArgs {
    /// Files to check and directories to search; `-` is stdin [default: search the repository]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Apply the safe fixes, then report what is left
    #[arg(long, help_heading = "Fixing")]
    fix: bool,

    /// With --fix or --diff: also apply the fixes that guess, or that drop something you wrote
    #[arg(long, help_heading = "Fixing")]
    unsafe_fixes: bool,

    /// Print what --fix would change, and write nothing
    #[arg(long, help_heading = "Fixing")]
    diff: bool,

    /// Check what is staged, not what is on the disk, and compare it with HEAD
    #[arg(long, help_heading = "Git")]
    staged: bool,

    /// Report only what is new since the merge base with REV
    #[arg(long, value_name = "REV", help_heading = "Git")]
    since: Option<String>,

    /// Approve the change: looser guards and higher costs become notes [env: PILOT_LINT_ALLOW_LOOSENED=1]
    #[arg(long, help_heading = "Git")]
    allow_loosened: bool,

    /// Fail on warnings too
    #[arg(long)]
    strict: bool,

    /// Report differences from this profile, or from a team's .json file; may be repeated
    #[arg(long, value_name = "NAME")]
    profile: Vec<String>,

    /// Whose settings these are [default: from the path]
    #[arg(long)]
    scope: Option<ScopeArg>,

    /// Skip a named file if it is excluded, or is another tool's settings.json, models.json or mcp.json
    #[arg(long)]
    force_exclude: bool,

    /// Check only the pi files that belong with this edited file, if any; may be repeated
    #[arg(long, value_name = "PATH", conflicts_with_all = ["paths", "staged", "since", "stdin_filename"])]
    affected_by: Vec<PathBuf>,

    /// The path that stdin stands for [default: .pi/settings.json]
    #[arg(long, value_name = "PATH")]
    stdin_filename: Option<PathBuf>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    runtime: RuntimeArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ScopeArg {
    /// A project's .pi/settings.json
    Project,
    /// A user's ~/.pi/agent/settings.json
    User,
}

pub fn run(args: &CheckArgs, console: &mut Console) -> Result<Outcome> {
    args.refuse_conflicts()?;
    args.hint_at_a_command(console);
    let workspace = Workspace::new(&WorkspaceOptions { profiles: args.profile.clone(), ..args.runtime.options() })
        .inspect_err(|error| args.annotate(error, console))?;
    let options = args.options()?;
    let report = workspace.check(&options).inspect_err(|error| args.annotate(error, console))?;
    if let Some(input) = options.input.as_ref().filter(|_| args.is_filter()) {
        console.print_verbatim(report.fixed_input().unwrap_or(&input.bytes))?;
        console.results_to_stderr = true;
    }
    args.output.print(&report, console)?;
    let outcome = args.outcome(&report);
    // The process ends here, and freeing thousands of findings one by one would only delay that.
    std::mem::forget((report, workspace));
    Ok(outcome)
}

impl CheckArgs {
    fn reads_stdin(&self) -> bool {
        self.paths.iter().any(|path| path == STDIN) || (self.paths.is_empty() && self.stdin_filename.is_some())
    }

    /// With `--fix -`, stdout belongs to the fixed text.
    fn is_filter(&self) -> bool {
        self.reads_stdin() && self.fix && !self.diff
    }

    /// No annotation is printed where stdout belongs to a patch or to the fixed text.
    fn annotate(&self, error: &Error, console: &Console) {
        if !self.diff && !self.is_filter() {
            self.output.annotate(error, console);
        }
    }

    fn options(&self) -> Result<CheckOptions> {
        let mode = if self.diff { FixMode::Preview } else { FixMode::Write };
        let input_path = self.stdin_filename.clone().unwrap_or_else(|| PROJECT_SETTINGS.into());
        let input = if self.reads_stdin() { Some(input::read(STDIN.as_ref())?) } else { None };
        Ok(CheckOptions {
            paths: self.paths.iter().filter(|path| *path != STDIN).cloned().collect(),
            affected_by: self.affected_by.clone(),
            input: input.map(|bytes| Input { path: input_path, bytes }),
            fix: (self.fix || self.diff).then_some(FixOptions { mode, safety: Safety::safe_if(!self.unsafe_fixes) }),
            base: if self.staged { Some(Base::Staged) } else { self.since.clone().map(Base::Since) },
            scope: self.scope.map(|scope| match scope {
                ScopeArg::Project => Scope::Project,
                ScopeArg::User => Scope::User,
            }),
            force_exclude: self.force_exclude,
            allow_loosened: self.allow_loosened || env::var_os("PILOT_LINT_ALLOW_LOOSENED").is_some_and(|it| it == "1"),
        })
    }

    fn refuse_conflicts(&self) -> Result<()> {
        ensure!(!(self.staged && self.since.is_some()), "--staged compares with HEAD; leave out --staged or --since");
        ensure!(
            !self.unsafe_fixes || self.fix || self.diff,
            "--unsafe-fixes needs --fix to apply them, or --diff to show them"
        );
        ensure!(
            !(self.is_filter() && self.paths.len() > 1),
            "`--fix -` prints the fixed text, so it takes no other path; fix the files in a second run"
        );
        Ok(())
    }

    fn hint_at_a_command(&self, console: &Console) {
        if let Some(word) = self.paths.first()
            && !self.staged
            && word.extension().is_none()
            && !word.exists()
            && let Some(hint) = super::command_hint(word)
        {
            console.eprintln(format!("pilot-lint: `{}` is taken for a path; {hint}", word.display()));
        }
    }

    fn outcome(&self, report: &Report) -> Outcome {
        if report.errors().len() > 0 {
            return Outcome::CouldNotRun;
        }
        let failing = if self.strict { Severity::Warning } else { Severity::Error };
        Outcome::failed_if(report.worst_severity() >= Some(failing) || (self.diff && report.changes().len() > 0))
    }
}
