use std::path::{Path, PathBuf};

use crate::rules::prelude::*;
use crate::tree::{self, Entry, PathKind};

pub const RULE: Rule = Rule {
    id: "link-not-followed",
    severity: Severity::Warning,
    summary: "the file is behind a link that leaves the repository, loops or leads nowhere",
    why: "pilot-lint opens nothing outside the repository unless you name it, so that it is safe on a stranger's pull \
          request. A file behind such a link is not checked, and it differs from one machine to the next.",
    evidence: "pi: SettingsManager",
    bad: ".pi/settings.json -> ../../team/settings.json",
    good: ".pi/settings.json -> ../team/settings.json\nteam/settings.json",
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Models, FileKind::Mcp],
    check: Check::Absent(check),
};

fn check(job: &Job, path: &Path, out: &mut Findings) {
    let Some((link, target)) = first_link(job, path) else { return };
    let (real, kind) = job.tree.resolve(path);
    let (problem, advice) = match kind {
        PathKind::Outside => (
            "leads out of the repository, so its file is not checked",
            "keep the file in the repository, or name it on the command line to check it",
        ),
        PathKind::Loop => ("is part of a loop, so pi runs without this file", "point it at a file, or remove it"),
        PathKind::Missing if link == path && !job.tree.is_ignored(&real) => {
            ("leads nowhere, so pi runs without this file", "point it at a file, or remove it")
        }
        PathKind::Opaque => ("leads where pilot-lint does not look", "name the file on the command line to check it"),
        _ => return,
    };
    let target = quoted(&tree::to_slash(&target));
    let finding =
        out.at_location(Location::from_path(job.tree.root(), link), target.clone(), format!("this link {problem}"));
    finding.help(format!("it points at {target}; {advice}"));
    if kind == PathKind::Opaque {
        finding.severity(Severity::Note);
    }
}

/// The first link on the way to `path`, with its target.
/// A link that is only called `pi` or `agent` is most likely something else, so it does not count.
fn first_link<'a>(job: &Job, path: &'a Path) -> Option<(&'a Path, PathBuf)> {
    let steps: Vec<_> = path.ancestors().collect();
    let (link, target) = steps.into_iter().rev().skip(1).find_map(|step| match job.tree.entry(step) {
        Entry::Link(target) => Some((step, target)),
        _ => None,
    })?;
    (link == path || (job.scope == Scope::Project && link.ends_with(".pi"))).then_some((link, target))
}
