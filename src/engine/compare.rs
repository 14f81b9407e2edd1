//! The comparison with a base revision: which findings are new, and what the change itself loosens or adds.

use std::path::Path;

use super::Analysis;
use crate::config::{Config, Date};
use crate::finding::{Finding, SeenFindings};
use crate::kind::FileKind;
use crate::rules::changes::{self, SettingChange};
use crate::rules::{self, Change, Check, Context, Findings};

/// Takes the findings of `head`, and keeps those that `base` lacks and those in files that are `reported_in_full`.
/// Then it adds the findings about the change.
pub fn compare(
    base: &Analysis,
    head: &Analysis,
    findings: Vec<Finding>,
    reported_in_full: impl Fn(&Path) -> bool,
) -> Vec<Finding> {
    let (mut kept, mut others): (Vec<_>, Vec<_>) =
        findings.into_iter().partition(|finding| reported_in_full(&finding.location.source.path));
    if !others.is_empty() {
        let mut seen = SeenFindings::new();
        seen.retain_new(&mut base.findings().unwrap_or_default(), |old| base.name_of(&old.location.source.path));
        seen.retain_new(&mut others, |new| head.name_of(&new.location.source.path));
        kept.append(&mut others);
    }
    if !head.job.kind.holds_settings() {
        if let Some(root) = head.object()
            && head.job.is_read_by_pi()
        {
            let change = Change::Json { kind: head.job.kind, base: base.object(), head: root };
            kept.extend(review(&change, head.job.kind, base.job.config, base.job.options.today));
        }
        return kept;
    }
    let about_change = base.with_effective_settings(|old| {
        head.with_effective_settings(|new| {
            let change = Change::Settings { base: old, head: new, loss: head.loss(), is_new: !base.has_file() };
            review(&change, head.job.kind, base.job.config, base.job.options.today)
        })
    });
    kept.extend(about_change.flatten().unwrap_or_default());
    kept
}

/// Every change to the values in force, whatever its direction and whatever the config says.
pub fn changes(base: &Analysis, head: &Analysis) -> Vec<SettingChange> {
    let with_causes = |old: &Context, new: &Context| {
        let mut changes = changes::between(old, new);
        let (earlier, later) = (old.settings().generation, new.settings().generation);
        for change in &mut changes {
            // A change without a pointer is in a monitor's file, which does not depend on the settings.
            if let Some(loss) = head.loss()
                && !change.pointer.is_empty()
            {
                change.detail = Some(loss.into());
            } else if earlier != later && base.loss().is_none() && change.pointer.starts_with("/piStack/") {
                change.detail.get_or_insert_with(|| format!("pi-stack went from {earlier} to {later}"));
            }
        }
        changes
    };
    let changes = base.with_effective_settings(|old| head.with_effective_settings(|new| with_causes(old, new)));
    changes.flatten().unwrap_or_default()
}

pub fn compare_configs(base: &Config, head: &Config, today: Option<Date>) -> Vec<Finding> {
    review(&Change::Config { base, head }, FileKind::Config, base, today)
}

/// The config of the base sets the levels and the ignores, so that a change cannot silence its own review.
fn review(change: &Change, kind: FileKind, base_config: &Config, today: Option<Date>) -> Vec<Finding> {
    let mut findings = Vec::new();
    Findings::collect(&mut findings, rules::for_kind(kind), |rule, out| {
        if let Check::Change(check) = rule.check {
            check(change, out);
        }
    });
    base_config.apply_levels_and_ignores(&mut findings, today);
    findings
}
