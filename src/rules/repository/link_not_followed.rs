use std::path::Path;

use crate::rules::prelude::*;
use crate::text::{Source, Span};
use crate::tree::{self, Entry, PathKind};

pub const RULE: Rule = Rule {
    id: "link-not-followed",
    severity: Severity::Warning,
    summary: "the settings are behind a link that leaves the repository, loops or leads nowhere",
    why: "pilot-lint opens nothing outside the repository unless you name it, so that it is safe on a stranger's pull \
          request. Settings behind such a link are not checked, and they differ from one machine to the next.",
    evidence: "pi: SettingsManager",
    bad: ".pi/settings.json -> ../../team/settings.json",
    good: ".pi/settings.json -> ../team/settings.json\nteam/settings.json",
    files: &[],
    kinds: &[FileKind::Settings],
    check: Check::Absent(check),
};

/// `path` is a place at which pi would look for settings, and at which there is no file to read.
fn check(job: &Job, path: &Path, out: &mut Findings) {
    let Some(link) = first_link(job, path) else { return };
    let (real, kind) = job.tree.resolve(path);
    let (effect, help) = match kind {
        PathKind::Outside => (
            "leads out of the repository, so the settings behind it are not checked",
            "keep the file in the repository, or name it on the command line to lint it",
        ),
        PathKind::Loop => {
            ("goes round in a loop, so pi runs without these settings", "point it at a file, or remove it")
        }
        PathKind::Missing if link.0 == path && !job.tree.is_ignored(&real) => {
            ("leads to no file, so pi runs without these settings", "point it at a file, or remove it")
        }
        PathKind::Opaque => {
            ("leads where pilot-lint does not look, so the settings are not checked", "name the file to lint it")
        }
        _ => return,
    };
    let location = Location::in_text(&Source::new(job.tree.root(), link.0, ""), Span::default());
    let target = quoted(&tree::to_slash(&link.1));
    let finding = out.at_location(location, target.clone(), format!("this link to {target} {effect}")).help(help);
    if kind == PathKind::Opaque {
        finding.severity(Severity::Note);
    }
}

/// With its target. A link that is merely called `pi` or `agent` is most likely something else.
fn first_link<'a>(job: &Job, path: &'a Path) -> Option<(&'a Path, std::path::PathBuf)> {
    let steps: Vec<_> = path.ancestors().collect();
    let (link, target) = steps.into_iter().rev().skip(1).find_map(|step| match job.tree.entry(step) {
        Entry::Link(target) => Some((step, target)),
        _ => None,
    })?;
    (link == path || (job.scope == Scope::Project && link.ends_with(".pi"))).then_some((link, target))
}
