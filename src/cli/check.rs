//! `pilot-lint check`: lint, and fix if asked.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::output::{self, OutputArgs};
use super::session::{RuntimeArgs, Session};
use super::targets::Target;
use super::{Console, Outcome};
use crate::engine;
use crate::finding::{self, Safety, Severity};
use crate::report::Report;
use crate::rules::Job;
use crate::settings::Scope;
use crate::source::write_back;

#[derive(clap::Args)]
pub struct Args {
    /// Files to lint and folders to search; `-` is stdin [default: search the repository]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Apply the safe fixes, then report what is left
    #[arg(long, help_heading = "Fixing")]
    fix: bool,

    /// With --fix or --diff: also the fixes that guess, or that drop something written
    #[arg(long, help_heading = "Fixing")]
    unsafe_fixes: bool,

    /// Print what --fix would change, and write nothing
    #[arg(long, help_heading = "Fixing")]
    diff: bool,

    /// Fail on warnings too
    #[arg(long)]
    strict: bool,

    /// Which kind of file this is [default: from its path]
    #[arg(long)]
    scope: Option<Scope>,

    /// The path that stdin stands for [default: .pi/settings.json]
    #[arg(long, value_name = "PATH")]
    stdin_filename: Option<PathBuf>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    runtime: RuntimeArgs,
}

pub fn run(args: Args, console: &Console) -> Result<Outcome> {
    let session = Session::new(&args.runtime)?;
    let mut report = Report { is_preview: args.diff, ..Report::default() };
    let mut outcome = Outcome::Passed;
    for path in &args.paths {
        let target = match path.to_str() {
            Some("-") => Target::stdin(&session, args.stdin_filename.as_ref(), args.scope),
            _ => Target::named(&session, path, args.scope),
        };
        if let Err(error) = target.and_then(|target| lint(&args, &session, &target, &mut report)) {
            console.error(&error);
            report.unread += 1;
            outcome = Outcome::CouldNotRun;
        }
    }
    finding::sort(&mut report.findings);
    output::emit(&report, &args.output, &session.workspace.cwd, console)?;
    let failing = if args.strict { Severity::Warning } else { Severity::Error };
    Ok(outcome.max(Outcome::failed_if(report.findings.iter().any(|finding| finding.severity >= failing))))
}

fn lint(args: &Args, session: &Session, target: &Target, report: &mut Report) -> Result<()> {
    let name = || session.shown(&target.source.absolute_path());
    let config = session.config(&*target.tree, &target.source.path)?;
    let job =
        Job { tree: &*target.tree, config: &config, options: &session.options, scope: target.scope, role: target.role };
    if args.fix || args.diff {
        let allowed = Safety::safe_if(!args.unsafe_fixes);
        let fixed =
            engine::fix(&job, target.source.clone(), allowed).with_context(|| format!("cannot fix {}", name()))?;
        for change in fixed.changes.iter().filter(|_| !args.diff) {
            write_back(&change.before.absolute_path(), Some(change.before.bytes()), change.after.bytes())
                .with_context(|| format!("cannot fix {}", name()))?;
        }
        report.findings.extend(fixed.remaining);
        report.fixed.extend(fixed.applied);
        report.changes.extend(fixed.changes);
    } else {
        report
            .findings
            .extend(engine::lint(&job, target.source.clone()).with_context(|| format!("cannot lint {}", name()))?);
    }
    report.files += 1;
    Ok(())
}
