//! Checks a file that several projects share through links.
//!
//! It is checked for each project, and fixed for the first one only if that harms none of the others.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::runner::{FileResult, Runner};
use super::target::{Target, TargetOrigin};
use crate::engine;
use crate::finding::{Finding, SeenFindings};
use crate::text::Source;
use crate::tree::Tree;

/// Gives a result for `target` and for each of its sharers. No finding is in two of them.
pub fn check(runner: &Runner, target: &Target) -> Vec<FileResult> {
    let mut first = runner.catch(target, check_first(runner, target));
    let mut seen = SeenFindings::new();
    let mut retain_new = |target: &Target, findings: &mut Vec<Finding>| {
        let tree: &dyn Tree = &*target.tree;
        seen.retain_new(findings, |finding| (tree.resolve(&finding.location.source.path).0, finding.severity));
    };
    retain_new(target, &mut first.findings);
    let mut results = Vec::new();
    for sharer in &target.sharers {
        let mut result = runner.catch(sharer, check_sharer(runner, sharer, &first));
        retain_new(sharer, &mut result.findings);
        result.is_checked &= !first.is_checked || !result.findings.is_empty();
        results.push(result);
    }
    results.insert(0, first);
    results
}

fn check_first(runner: &Runner, target: &Target) -> Result<FileResult> {
    let source = runner.read(target)?;
    let harmed = match &source {
        Some(source) => harmed_by_fix(runner, target, source).with_context(|| runner.cannot("fix", target))?,
        None => None,
    };
    let may_fix = harmed.is_none() && target.origin != TargetOrigin::UserLayer;
    let mut result = runner.check(target, source, may_fix)?;
    result.is_input = target.origin == TargetOrigin::Input;
    if !may_fix {
        result.withdraw_fixes();
    }
    if let Some(other) = harmed {
        let (own, other) = (target.display_path(runner.workspace), other.display_path(runner.workspace));
        result.notice = Some(format!("{own} is not fixed: {other} is the same file, and the fix would be wrong there"));
    }
    Ok(result)
}

/// Checks the text that `first` left, so that a preview and a real fix agree.
fn check_sharer(runner: &Runner, sharer: &Target, first: &FileResult) -> Result<FileResult> {
    let source = match &first.source {
        Some(shared) => Some(sharer.source_with(shared.bytes())),
        None => runner.read(sharer)?,
    };
    let mut result = runner.check(sharer, source, false)?;
    let mut fixes = result.findings.iter().filter_map(|finding| finding.fix.as_ref());
    if first.notice.is_none() && runner.fixer.is_some_and(|fixer| fixes.any(|fix| fix.safety <= fixer.options.safety)) {
        let own = sharer.display_path(runner.workspace);
        result.notice =
            Some(format!("{own} is not fixed: its file is shared; name it alone to fix it for this project"));
    }
    result.withdraw_fixes();
    Ok(result)
}

/// Finds a sharer for which the fix would bring a finding that the first project does not get.
fn harmed_by_fix<'t>(runner: &Runner, target: &'t Target, source: &Arc<Source>) -> Result<Option<&'t Target>> {
    let (Some(fixer), workspace) = (runner.fixer, runner.workspace) else { return Ok(None) };
    let config = workspace.configs.for_file(&*target.tree, &target.path)?;
    let fixed = engine::fix(&target.job(workspace, &config, runner.scope), source.clone(), fixer.options.safety)?;
    let Some(change) = fixed.changes.iter().find(|change| change.after.path == source.path) else { return Ok(None) };
    for sharer in &target.sharers {
        let config = workspace.configs.for_file(&*sharer.tree, &sharer.path)?;
        let job = sharer.job(workspace, &config, runner.scope);
        let mut after = engine::lint(&job, sharer.source_with(change.after.bytes()))?;
        let mut seen = SeenFindings::new();
        seen.retain_new(&mut fixed.remaining.clone(), |_| ());
        seen.retain_new(&mut engine::lint(&job, sharer.source_with(source.bytes()))?, |_| ());
        seen.retain_new(&mut after, |_| ());
        if !after.is_empty() {
            return Ok(Some(sharer));
        }
    }
    Ok(None)
}
