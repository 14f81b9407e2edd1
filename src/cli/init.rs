//! `pilot-lint init`: a first `pilot-lint.toml`, from what the repository already has.

mod draft;

use std::path::PathBuf;

use anyhow::{Context as _, Result, anyhow, ensure};

use super::session::{RuntimeArgs, Session};
use super::targets::{Target, Targets};
use super::{Console, Outcome};
use crate::config::{self, Config};
use crate::engine;
use crate::finding;
use crate::json::Document;
use crate::rules::secrets::secret;
use crate::rules::{Context, Job};
use crate::source::write_back;
use crate::text::Source;
use crate::tree::Tree;
use crate::words::counted;

#[derive(clap::Args)]
pub struct Args {
    /// Record today's findings as ignores, each bound to its value, so that only new ones are reported
    #[arg(long)]
    accept: bool,

    /// Write this file, for use with --config [default: pilot-lint.toml at the repository's root]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

pub fn run(args: &Args, console: &Console) -> Result<Outcome> {
    let session = Session::new(&RuntimeArgs::default())?;
    let file = args.config.clone().unwrap_or_else(|| session.workspace.current().root().join(config::FILE_NAME));
    let file = session.workspace.absolute(&file).with_context(|| format!("cannot write {}", file.display()))?;
    let (tree, path) = session.workspace.locate(&file, false);
    let name = session.shown(&file);
    ensure!(
        file.symlink_metadata().is_err(),
        "{name} is already there, and was left alone; move it away to start afresh"
    );

    let (files, elsewhere) = governed(&session, args.config.is_some())?;
    let absent = Config::default();
    let documents = files.iter().filter_map(|(target, document)| Some((target, document.as_ref()?)));
    let contexts = documents.filter_map(|(target, document)| Context::new(job(&session, target, &absent), document));
    let mut text = draft::policy(&contexts.collect::<Vec<_>>());

    let config = Config::read(&*tree, Source::new(tree.root().clone(), path, text.as_str()))
        .map_err(|mistake| anyhow!("{}; please report this", mistake.seen_from(&session.workspace.cwd)))?;
    let lint = |(target, document): &(Target, Option<Document>)| match document {
        Some(document) => engine::lint_document(&job(&session, target, &config), document),
        None => engine::lint_absent(&job(&session, target, &config), &target.path),
    };
    let mut findings: Vec<_> = files.iter().flat_map(lint).collect();
    finding::sort(&mut findings);
    if args.accept {
        let day = session.options.today.map(|today| format!(" on {today}")).unwrap_or_default();
        text += &config::ignores_for(&config, &findings, &format!("already there when pilot-lint was adopted{day}"));
    }
    write_back(&file, None, text.as_bytes()).with_context(|| format!("cannot write {name}"))?;

    let count = counted(findings.len(), "finding");
    console.say(match (args.accept, findings.len()) {
        (_, 0) => format!("Wrote {name}"),
        (true, _) => format!("Wrote {name}, which accepts {count}"),
        (false, _) => format!("Wrote {name}. `pilot-lint` now reports {count}"),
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

type Files = Vec<(Target, Option<Document>)>;

/// The files that the new config will govern, and how many others there are.
fn governed(session: &Session, governs_all: bool) -> Result<(Files, usize)> {
    let mut targets = Targets::on_disk(session, &[], None);
    targets.remove_repeats();
    targets.errors.into_iter().next().map_or(Ok(()), Err)?;
    let (count, mut files) = (targets.list.len(), Vec::new());
    for target in targets.list {
        let is_ours = target.tree.root() == session.workspace.current().root();
        if governs_all || (is_ours && session.config(&*target.tree, &target.path)?.source.is_none()) {
            let read = || anyhow::Ok(target.read()?.map(Document::parse).transpose()?);
            let document = read().with_context(|| format!("cannot read {}", session.shown(&target.absolute_path())))?;
            files.push((target, document));
        }
    }
    let elsewhere = count - files.len();
    Ok((files, elsewhere))
}

fn job<'a>(session: &'a Session, target: &'a Target, config: &'a Config) -> Job<'a> {
    let (scope, role) = target.scope_and_role(session, None);
    Job { tree: &*target.tree, config, options: &session.options, scope, role }
}
