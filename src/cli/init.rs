//! `pilot-lint init`: a first `pilot-lint.toml`, from what the repository already has.

mod draft;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result, anyhow, ensure};

use super::session::{RuntimeArgs, Session};
use super::target::Target;
use super::targets::Targets;
use super::{Console, Outcome};
use crate::config::{self, Config};
use crate::engine;
use crate::finding::{self, Finding};
use crate::json::Document;
use crate::rules::Context;
use crate::rules::secrets::secret;
use crate::source::write_back;
use crate::text::Source;
use crate::tree::Tree;
use crate::words::counted;

#[derive(clap::Args)]
pub struct Args {
    /// Record today's findings as ignores, each bound to its value, so that only new ones are reported.
    /// They are added to a config that is already there
    #[arg(long)]
    accept: bool,

    /// Write this file, for use with --config [default: pilot-lint.toml at the repository's root]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

pub fn run(args: &Args, console: &Console) -> Result<Outcome> {
    let chosen = args.config.clone().filter(|file| args.accept && file.exists());
    let session = Session::new(&RuntimeArgs { config: chosen, ..RuntimeArgs::default() })?;
    let file = args.config.clone().unwrap_or_else(|| session.workspace.current().root().join(config::FILE_NAME));
    let file = session.workspace.absolute(&file).with_context(|| format!("cannot write {}", file.display()))?;
    let (tree, path) = session.workspace.locate(&file, false);
    let name = session.shown(&file);
    let exists = file.symlink_metadata().is_ok();
    ensure!(
        args.accept || !exists,
        "{name} is already there, and was left alone; `pilot-lint init --accept` adds today's findings to it"
    );

    let (files, elsewhere) = governed(&session, &file, args.config.is_some())?;
    let start = match (exists, &args.config) {
        (true, Some(_)) => session.read_named(&file),
        (true, None) => <dyn Tree>::read(&*tree, &path),
        (false, _) => Ok(Source::new(tree.root(), path, first_policy(&session, &files))),
    };
    let start = start.with_context(|| format!("cannot read {name}"))?;
    let read =
        |source| Config::read(&*tree, source).map_err(|error| anyhow!("{}", error.seen_from(&session.workspace.cwd)));
    let config = read(start.clone())?;
    let findings = findings_under(&config, &session, &files)?;

    let mut text = start.bytes().to_vec();
    if args.accept && !findings.is_empty() {
        let day = session.options.today.map(|today| format!(" on {today}")).unwrap_or_default();
        let ignores =
            config::ignores_for(&config, &findings, &format!("already there when pilot-lint was adopted{day}"));
        let line_end = if text.contains(&b'\r') { "\r\n" } else { "\n" };
        text.extend(ignores.replace('\n', line_end).bytes());
        read(start.with_bytes(text.as_slice()))
            .with_context(|| format!("{name} was left alone, since `[[ignore]]` tables cannot be added to it"))?;
    }
    if !exists || text != start.bytes() {
        write_back(&file, exists.then(|| start.bytes()), &text).with_context(|| format!("cannot write {name}"))?;
    }

    let count = counted(findings.len(), "finding");
    console.say(match (args.accept, findings.len()) {
        (_, 0) if exists => format!("There is no finding to accept, so {name} is unchanged"),
        (_, 0) => format!("Wrote {name}"),
        (true, _) if exists => format!("Added ignores for {count} to {name}"),
        (true, _) => format!("Wrote {name}, which accepts {count}"),
        (false, _) => format!("Wrote {name}. `pilot-lint` now reports {count}, which `init --accept` would accept"),
    });
    if args.accept && findings.iter().any(|finding| finding.rule == secret::RULE.id) {
        console.say("A secret is among them. It is not in the config, but it is still in the repository: revoke it");
    }
    if elsewhere > 0 {
        console.say(format!(
            "It does not govern {} with a config or a repository of its own",
            counted(elsewhere, "project")
        ));
    }
    Ok(Outcome::Passed)
}

type Files = Vec<(Target, Option<Arc<Source>>)>;

/// The files that the config at `file` governs, or will, and how many others there are.
fn governed(session: &Session, file: &Path, governs_all: bool) -> Result<(Files, usize)> {
    let mut targets = Targets::on_disk(session, &[], None);
    targets.remove_repeats();
    targets.errors.into_iter().next().map_or(Ok(()), Err)?;
    let (count, mut files) = (targets.list.len(), Vec::new());
    for target in targets.list {
        let (tree, path) = target.locate(session);
        let is_ours = tree.root() == session.workspace.current().root();
        let is_nearest = |config: &Arc<Config>| config.source.as_ref().is_none_or(|it| it.absolute_path() == file);
        if governs_all || (is_ours && is_nearest(session.config(tree, path)?)) {
            let source = target.read(session).with_context(|| cannot_read(session, &target))?;
            files.push((target, source));
        }
    }
    let elsewhere = count - files.len();
    Ok((files, elsewhere))
}

fn first_policy(session: &Session, files: &Files) -> String {
    let absent = Config::default();
    let parsed = files.iter().filter_map(|(target, source)| Some((target, Document::parse(source.clone()?).ok()?)));
    let parsed: Vec<_> = parsed.collect();
    let contexts =
        parsed.iter().filter_map(|(target, document)| Context::new(target.job(session, &absent, None), document));
    draft::policy(&contexts.collect::<Vec<_>>())
}

fn findings_under(config: &Config, session: &Session, files: &Files) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    for (target, source) in files {
        let job = target.job(session, config, None);
        findings.extend(match source {
            Some(source) => engine::lint(&job, source.clone()).with_context(|| cannot_read(session, target))?,
            None => engine::lint_absent(&job, target.locate(session).1),
        });
    }
    finding::sort(&mut findings);
    Ok(findings)
}

fn cannot_read(session: &Session, target: &Target) -> String {
    format!("cannot read {}", session.shown(&target.absolute))
}
