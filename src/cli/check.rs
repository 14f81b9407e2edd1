//! `pilot-lint check`: lint, and fix if asked.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::fixing::{Fixer, Mode};
use super::output::{self, OutputArgs};
use super::review::Review;
use super::runner::Judge;
use super::session::{RuntimeArgs, Session};
use super::targets::{STDIN, Targets};
use super::verdict::Verdicts;
use super::{Console, Outcome};
use crate::finding::{self, Safety, Severity};
use crate::pi::settings::Scope;
use crate::report::{Format, Report};

#[derive(clap::Args)]
pub struct Args {
    /// Files to lint and directories to search; `-` is stdin [default: search the repository]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,

    /// Apply the safe fixes, then report what is left
    #[arg(long, help_heading = "Fixing")]
    fix: bool,

    /// With --fix or --diff: also the fixes that guess, or that drop something written
    #[arg(long, help_heading = "Fixing")]
    unsafe_fixes: bool,

    /// Print what --fix would change, and write nothing
    #[arg(long, help_heading = "Fixing")]
    diff: bool,

    /// Judge what is staged, not what is on the disk, and compare it with HEAD
    #[arg(long, help_heading = "Git")]
    staged: bool,

    /// Report only what is new since the merge base with REV
    #[arg(long, value_name = "REV", help_heading = "Git")]
    since: Option<String>,

    /// Fail on warnings too
    #[arg(long)]
    strict: bool,

    /// Report drift from this profile, or from a team's .json file; may be repeated
    #[arg(long, value_name = "NAME")]
    profile: Vec<String>,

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

impl Args {
    fn reads_stdin(&self) -> bool {
        self.paths.iter().any(|path| path.as_os_str() == STDIN)
    }

    fn refuse_conflicts(&self) -> Result<()> {
        ensure!(
            !(self.staged && self.fix),
            "--staged only reads the index, so it cannot fix. Run `pilot-lint --fix`, then `git add` the file"
        );
        ensure!(!(self.staged && self.since.is_some()), "--staged compares with HEAD; leave out --staged or --since");
        ensure!(!(self.staged && self.reads_stdin()), "--staged reads the index, not stdin; leave out --staged or `-`");
        ensure!(
            !self.unsafe_fixes || self.fix || self.diff,
            "--unsafe-fixes needs --fix to apply them, or --diff to show them"
        );
        ensure!(
            !(self.reads_stdin() && self.fix && !self.diff && self.paths.len() > 1),
            "`--fix -` prints the fixed text, so it takes no other path; fix the files in a second run"
        );
        Ok(())
    }

    fn hint_at_a_command(&self, console: &Console) {
        if let Some(word) =
            self.paths.first().filter(|path| !self.staged && path.extension().is_none() && !path.exists())
            && let Some(hint) = super::command_hint(word)
        {
            console.say(format!("pilot-lint: `{}` is taken for a path; {hint}", word.display()));
        }
    }

    fn is_failed_by(&self, report: &Report) -> bool {
        let failing = if self.strict { Severity::Warning } else { Severity::Error };
        (self.diff && !report.changes.is_empty()) || report.findings.iter().any(|finding| finding.severity >= failing)
    }

    fn fixer(&self) -> Option<Fixer> {
        let mode = if self.diff { Mode::Preview } else { Mode::Write };
        (self.fix || self.diff).then(|| Fixer::new(mode, Safety::safe_if(!self.unsafe_fixes)))
    }
}

pub fn run(mut args: Args, console: &Console) -> Result<Outcome> {
    if args.stdin_filename.is_some() && args.paths.is_empty() {
        args.paths.push(STDIN.into());
    }
    args.refuse_conflicts()?;
    args.hint_at_a_command(console);
    let mut session = Session::new(&args.runtime)?;
    session.options.profiles = args.profile.iter().map(|name| session.profile(name)).collect::<Result<_>>()?;

    let (mut targets, review) = gather(&args, &session)?;
    let runner = Judge { session: &session, scope: args.scope, fixer: args.fixer(), review: review.as_ref() };
    let mut verdicts = runner.all(&mut targets.list, args.output.format() == Format::Human && !args.diff);
    let is_whole = targets.errors.is_empty() && verdicts.errors.is_empty();
    match &review {
        Some(review) => verdicts.errors.extend(review.finish(console).err().filter(|_| is_whole)),
        None => {
            let searched = if is_whole { &targets.dirs[..] } else { &[] };
            verdicts.report.findings.extend(session.configs.findings(session.options.today, searched));
        }
    }
    print(&args, &targets, &mut verdicts, &session, console)?;

    let could_run = is_whole && verdicts.errors.is_empty();
    let outcome =
        if could_run { Outcome::failed_if(args.is_failed_by(&verdicts.report)) } else { Outcome::CouldNotRun };
    // The process ends here, and freeing thousands of findings one by one would only delay that.
    std::mem::forget((verdicts, targets, review, session, args));
    Ok(outcome)
}

fn print(args: &Args, targets: &Targets, verdicts: &mut Verdicts, session: &Session, console: &Console) -> Result<()> {
    // With `--fix -`, stdout belongs to the fixed text.
    let is_filter = args.fix && !args.diff && args.reads_stdin();
    if let Some(source) = verdicts.stdin.as_ref().filter(|_| is_filter) {
        console.print_verbatim(source.bytes())?;
    }
    console.hide_secrets_of(&verdicts.quoted);
    targets.notices.iter().chain(&verdicts.notices).for_each(|notice| console.say(format!("pilot-lint: {notice}")));
    let report = &mut verdicts.report;
    report.unread = say_errors(&targets.errors, &verdicts.errors, console) - verdicts.unwritten;
    (report.is_preview, report.is_staged) = (args.diff, args.staged);
    finding::sort(&mut report.findings);
    finding::remove_repeats(&mut report.findings);
    // Projects that share a monitor each preview its fix.
    report.changes.sort_by(|a, b| a.before.by_path(&b.before));
    report.changes.dedup_by(|a, b| a.before.by_path(&b.before).is_eq());
    output::emit(report, &args.output, &session.workspace, &console.aside_if(is_filter))
}

/// Says each once, since a faulty config fails alike for the search and for every file that it governs. Returns how
/// many files they stand for. The `early` ones came before any file was read.
fn say_errors(early: &[anyhow::Error], of_files: &[anyhow::Error], console: &Console) -> usize {
    let text = |error: &anyhow::Error| format!("{error:#}");
    let mut said = HashSet::new();
    early.iter().chain(of_files).filter(|error| said.insert(text(error))).for_each(|error| console.error(error));
    let repeated: HashSet<_> = of_files.iter().map(text).collect();
    of_files.len() + early.iter().filter(|error| !repeated.contains(&text(error))).count()
}

fn gather(args: &Args, session: &Session) -> Result<(Targets, Option<Review>)> {
    let stdin_name = args.stdin_filename.as_deref();
    let reviewed = match &args.since {
        _ if args.staged => Some(Review::staged(session, &args.paths)?),
        Some(revision) => Some(Review::since(session, revision, &args.paths, stdin_name)?),
        None => None,
    };
    let (targets, review) = reviewed.unzip();
    let mut targets = targets.unwrap_or_else(|| Targets::on_disk(session, &args.paths, stdin_name));
    targets.add_user_layer(session);
    targets.remove_repeats();
    targets.join_linked(session, args.fix || args.diff);
    Ok((targets, review))
}
