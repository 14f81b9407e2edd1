//! Writes a first config from what the repository already has, or adds ignores to the one that is there.

mod draft;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, Result, anyhow, ensure};

use super::runner::Runner;
use super::target::Target;
use super::targets::Targets;
use super::{Workspace, WorkspaceOptions};
use crate::config::{self, Config};
use crate::engine;
use crate::finding::{self, Finding};
use crate::kind::CONFIG_FILE;
use crate::rules::Context;
use crate::rules::secrets::is_about_secret;
use crate::source::write_back;
use crate::text::Source;
use crate::tree::Tree;

pub struct InitResult {
    /// The config, as the user would type its path.
    pub path: String,
    pub existed: bool,
    /// How many findings there are under the config, before any of them is accepted.
    pub findings: usize,
    pub has_secret: bool,
    /// How many projects have a config or a repository of their own.
    pub other_projects: usize,
}

/// `named` is a config for use with `--config`. With `accept`, today's findings become ignores.
pub fn run(named: Option<&Path>, accept: bool) -> Result<InitResult> {
    let existing = named.filter(|file| accept && file.exists()).map(Path::to_path_buf);
    let mut workspace = Workspace::open(&WorkspaceOptions { config: existing, ..WorkspaceOptions::default() })?;
    let file = named.map_or_else(|| workspace.repositories.current().root().join(CONFIG_FILE), Path::to_path_buf);
    let file = workspace.repositories.absolute(&file).with_context(|| format!("cannot write {}", file.display()))?;
    let name = workspace.display_path(&file);
    let existed = file.symlink_metadata().is_ok();
    ensure!(
        accept || !existed,
        "{name} is already there, and was left alone; `pilot-lint init --accept` adds today's findings to it"
    );

    let (targets, other_projects) = targets_under(&workspace, &file, named.is_some())?;
    let (tree, path) = workspace.repositories.locate(&file);
    let start = match (existed, named) {
        (true, Some(_)) => workspace.read_named(&file),
        (true, None) => (&*tree as &dyn Tree).read(&path),
        (false, _) => Ok(Source::new(tree.root(), path, first_config(&workspace, &targets))),
    };
    let start = start.with_context(|| format!("cannot read {name}"))?;
    let config = workspace.configs.choose(&*tree, start.clone())?;
    let findings = check(&workspace, &targets)?;

    let mut text = start.bytes().to_vec();
    if accept {
        append_ignores(&mut text, &workspace, &config, &findings);
        Config::read(&*tree, start.with_bytes(text.as_slice()))
            .map_err(|error| anyhow!("{}", error.seen_from(&workspace.repositories.cwd)))
            .with_context(|| format!("{name} was left alone, since `[[ignore]]` tables cannot be added to it"))?;
    }
    if !existed || text != start.bytes() {
        write_back(&file, existed.then(|| start.bytes()), &text).with_context(|| format!("cannot write {name}"))?;
    }
    let has_secret = findings.iter().any(is_about_secret);
    Ok(InitResult { path: name, existed, findings: findings.len(), has_secret, other_projects })
}

/// The files that the config at `file` applies to, and the number of other files.
fn targets_under(workspace: &Workspace, file: &Path, applies_to_all: bool) -> Result<(Vec<Target>, usize)> {
    let mut targets = Targets::on_disk(workspace, &[], None);
    targets.sort_and_dedup();
    if let Some(error) = targets.errors.into_iter().next() {
        return Err(error);
    }
    let (mut own, mut others) = (Vec::new(), 0);
    for target in targets.list {
        let is_nearest = |config: Arc<Config>| config.source.as_ref().is_none_or(|it| it.absolute_path() == file);
        let is_in_repository = target.tree.root() == workspace.repositories.current().root();
        if applies_to_all || (is_in_repository && is_nearest(workspace.configs.for_file(&*target.tree, &target.path)?))
        {
            own.push(target);
        } else {
            others += 1;
        }
    }
    Ok((own, others))
}

fn first_config(workspace: &Workspace, targets: &[Target]) -> String {
    let no_config = Config::default();
    let mut parsed = Vec::new();
    for target in targets {
        let job = target.job(workspace, &no_config, None);
        // A file that cannot be read is reported by the check that follows.
        if let Ok(Some(source)) = target.read()
            && let Ok(document) = engine::parse(&job, source)
        {
            parsed.push((job, document));
        }
    }
    draft::policy(&Vec::from_iter(parsed.iter().filter_map(|(job, document)| Context::new(*job, document))))
}

fn check(workspace: &Workspace, targets: &[Target]) -> Result<Vec<Finding>> {
    let runner = Runner { workspace, scope: None, fixer: None, review: None };
    let mut findings = Vec::new();
    for result in targets.iter().flat_map(|target| runner.run(target)) {
        if let Some(error) = result.error {
            return Err(error);
        }
        findings.extend(result.findings);
    }
    finding::sort(&mut findings);
    Ok(findings)
}

fn append_ignores(text: &mut Vec<u8>, workspace: &Workspace, config: &Config, findings: &[Finding]) {
    let day = workspace.options.today.map(|today| format!(" on {today}")).unwrap_or_default();
    let ignores = config::ignores_for(config, findings, &format!("already there when pilot-lint was adopted{day}"));
    let line_end = if text.contains(&b'\r') { "\r\n" } else { "\n" };
    text.extend(ignores.replace('\n', line_end).bytes());
}
