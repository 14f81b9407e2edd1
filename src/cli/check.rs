//! `pilot-lint check`: lint, and fix if asked.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::fixing::{Fixer, Mode};
use super::output::{self, OutputArgs};
use super::review::{self, Review};
use super::session::{RuntimeArgs, Session};
use super::targets::{Origin, STDIN, Target, Targets};
use super::{Console, Outcome};
use crate::engine::{self, Change};
use crate::finding::{self, Finding, Safety, Severity};
use crate::report::{Cutoff, Format, Report, Tally};
use crate::rules::Job;
use crate::settings::Scope;
use crate::source::map_in_parallel;
use crate::text::Source;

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

    fn fixer(&self) -> Option<Fixer> {
        let mode = if self.diff { Mode::Preview } else { Mode::Write };
        (self.fix || self.diff).then(|| Fixer::new(mode, Safety::safe_if(!self.unsafe_fixes)))
    }
}

/// What one target came to.
#[derive(Default)]
pub(super) struct Verdict {
    /// Whether it counts as a file that was linted.
    pub is_linted: bool,
    pub findings: Vec<Finding>,
    pub only_counted: Vec<Tally>,
    pub fixed: Vec<Finding>,
    pub changes: Vec<Change>,
    /// The settings as they now stand.
    pub source: Option<Arc<Source>>,
    pub notice: Option<String>,
    pub error: Option<anyhow::Error>,
}

struct Run<'a> {
    session: &'a Session,
    scope: Option<Scope>,
    fixer: Option<Fixer>,
    review: Option<Review>,
}

pub fn run(mut args: Args, console: &Console) -> Result<Outcome> {
    if args.stdin_filename.is_some() && args.paths.is_empty() {
        args.paths.push(STDIN.into());
    }
    args.refuse_conflicts()?;
    if let Some(word) = args.paths.first().filter(|path| !args.staged && path.extension().is_none() && !path.exists())
        && let Some(hint) = super::command_hint(word)
    {
        console.say(format!("pilot-lint: `{}` is taken for a path; {hint}", word.display()));
    }
    let mut session = Session::new(&args.runtime)?;
    session.options.profiles = args.profile.iter().map(|name| session.profile(name)).collect::<Result<_>>()?;
    let (targets, review) = gather(&args, &session)?;
    let run = Run { session: &session, scope: args.scope, fixer: args.fixer(), review };
    let verdicts = run.judge_all(&targets.list, args.output.format() == Format::Human && !args.diff);

    // With `--fix -`, stdout belongs to the fixed text.
    let is_filter = args.fix && !args.diff && args.reads_stdin();
    let mut report = Report { is_preview: args.diff, is_staged: args.staged, ..Report::default() };
    let (mut errors, mut unwritten) = (targets.errors, 0);
    report.findings.reserve(verdicts.iter().map(|verdict| verdict.findings.len()).sum());
    let of_gathering = errors.len();
    for (target, verdict) in targets.list.iter().zip(verdicts) {
        if let Some(source) = verdict.source.filter(|_| is_filter && target.origin == Origin::Stdin) {
            console.print_verbatim(source.bytes())?;
        }
        report.files += usize::from(verdict.is_linted);
        report.findings.extend(verdict.findings);
        report.only_counted.extend(verdict.only_counted);
        report.fixed.extend(verdict.fixed);
        report.changes.extend(verdict.changes);
        verdict.notice.into_iter().for_each(|notice| console.say(format!("pilot-lint: {notice}")));
        // A file that could not be written back was checked all the same.
        unwritten += usize::from(verdict.is_linted && verdict.error.is_some());
        errors.extend(verdict.error);
    }
    errors.extend(run.review.as_ref().and_then(|review| review.finish(console).err()).filter(|_| errors.is_empty()));
    if run.review.is_none() {
        let searched = if errors.is_empty() { &targets.folders[..] } else { &[] };
        report.findings.extend(session.configs.findings(session.options.today, searched));
    }
    report.unread = say_errors(&errors, of_gathering, console) - unwritten;

    finding::sort(&mut report.findings);
    finding::remove_repeats(&mut report.findings);
    output::emit(&report, &args.output, &session.workspace.cwd, &console.aside_if(is_filter))?;

    let failing = if args.strict { Severity::Warning } else { Severity::Error };
    let has_diff = args.diff && !report.changes.is_empty();
    let has_failed = has_diff || report.findings.iter().any(|finding| finding.severity >= failing);
    // The process ends here, and freeing thousands of findings one by one would only delay that.
    std::mem::forget((report, run, targets.list));
    Ok(if errors.is_empty() { Outcome::failed_if(has_failed) } else { Outcome::CouldNotRun })
}

/// Says each once, since a faulty config fails alike for the search and for every file that it governs. Returns how
/// many files they stand for. The first `of_gathering` came before any file was read.
fn say_errors(errors: &[anyhow::Error], of_gathering: usize, console: &Console) -> usize {
    let text = |error: &anyhow::Error| format!("{error:#}");
    let mut said = HashSet::new();
    errors.iter().filter(|error| said.insert(text(error))).for_each(|error| console.error(error));
    let (early, of_files) = errors.split_at(of_gathering);
    let repeated: HashSet<_> = of_files.iter().map(text).collect();
    of_files.len() + early.iter().filter(|error| !repeated.contains(&text(error))).count()
}

fn gather(args: &Args, session: &Session) -> Result<(Targets, Option<Review>)> {
    let on_disk = || Targets::on_disk(session, &args.paths, args.stdin_filename.as_deref());
    let (mut targets, review) = match &args.since {
        _ if args.staged => Review::staged(session, &args.paths).map(|(targets, review)| (targets, Some(review)))?,
        Some(revision) => Review::since(session, revision, on_disk).map(|(targets, review)| (targets, Some(review)))?,
        None => (on_disk(), None),
    };
    targets.add_user_layer(session);
    targets.remove_repeats();
    Ok((targets, review))
}

impl Run<'_> {
    /// Where output `is_capped`, the first files tell which findings of the later ones will only be counted.
    fn judge_all(&self, targets: &[Target], is_capped: bool) -> Vec<Verdict> {
        const FIRST: usize = 128;
        let (first, later) = targets.split_at(targets.len().min(FIRST));
        let mut verdicts = map_in_parallel(first, |target| self.judge(target));
        // Findings in other files, such as a shared config, may be repeats.
        let is_own =
            |target: &Target, finding: &Finding| finding.place.source.path.as_os_str() == target.path.as_os_str();
        let so_far = first
            .iter()
            .zip(&verdicts)
            .flat_map(|(target, verdict)| verdict.findings.iter().filter(move |it| is_own(target, it)));
        let cutoff = (is_capped && !later.is_empty()).then(|| Cutoff::among(so_far)).flatten();
        verdicts.extend(map_in_parallel(later, |target| {
            let mut verdict = self.judge(target);
            let is_hidden =
                |it: &mut Finding| is_own(target, it) && cutoff.as_ref().is_some_and(|cutoff| cutoff.hides(it));
            verdict.only_counted =
                verdict.findings.extract_if(.., is_hidden).map(|finding| Tally::of(&finding)).collect();
            verdict.findings.shrink_to_fit();
            verdict
        }));
        verdicts
    }

    fn judge(&self, target: &Target) -> Verdict {
        self.try_judge(target).unwrap_or_else(|error| {
            let is_excused = self.review.as_ref().is_some_and(|review| review.excuses(self.session, target, &error));
            Verdict { error: Some(error).filter(|_| !is_excused), ..Verdict::default() }
        })
    }

    fn try_judge(&self, target: &Target) -> Result<Verdict> {
        let session = self.session;
        let failed_to = |action| format!("cannot {action} {}", session.shown(&target.absolute_path()));
        let config = session.config(&*target.tree, &target.path)?;
        let (scope, role) = target.scope_and_role(session, self.scope);
        let job = Job { tree: &*target.tree, config: &config, options: &session.options, scope, role };

        let is_excluded = || self.review.is_some() && review::is_excluded(session, target);
        let fixer = self.fixer.as_ref().filter(|_| target.origin != Origin::UserLayer && !is_excluded());
        let mut verdict = match (target.read().with_context(|| failed_to("read"))?, fixer) {
            (None, _) => Verdict { findings: engine::lint_absent(&job, &target.path), ..Verdict::default() },
            (Some(source), Some(fixer)) => {
                fixer.fix(session, &job, source, target.origin).with_context(|| failed_to("fix"))?
            }
            (Some(source), None) => {
                let findings = engine::lint(&job, source.clone()).with_context(|| failed_to("lint"))?;
                Verdict { is_linted: true, findings, source: Some(source), ..Verdict::default() }
            }
        };
        if target.origin == Origin::UserLayer {
            // `--fix` leaves this file alone, so none is offered.
            verdict.findings.iter_mut().for_each(|finding| finding.fix = None);
        }
        if let Some(review) = &self.review {
            review.compare(session, target, &job, &mut verdict);
        }
        // Thousands of clean files need not stay in memory.
        verdict.source.take_if(|_| target.origin != Origin::Stdin);
        Ok(verdict)
    }
}
