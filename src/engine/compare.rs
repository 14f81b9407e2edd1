//! The one comparison with a base revision: which findings are new, and what the change itself gives reason for.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::Side;
use crate::config::{Config, Date};
use crate::finding::Finding;
use crate::rules::repository::{guard_loosened, new_remote_code};
use crate::rules::{Context, Findings};

/// Of `findings`, which are `head`'s, keeps those that `base` lacks and all in the files that are `reported_in_full`.
/// Then adds each guard that got looser, and each new source of code.
pub fn compare(
    base: &Side,
    head: &Side,
    mut findings: Vec<Finding>,
    reported_in_full: impl Fn(&Path) -> bool,
) -> Vec<Finding> {
    let mut earlier = LazyCell::new(|| Tally::new(base.findings().unwrap_or_default()));
    findings.retain(|finding| reported_in_full(&finding.location.source.path) || !earlier.take(finding));
    findings.extend(base.in_force(|old| head.in_force(|new| review(old, new, head.loss()))));
    findings
}

fn review(old: &Context, new: &Context, loss: Option<&str>) -> Vec<Finding> {
    let mut findings = Vec::new();
    guard_loosened::check(old, new, loss, &mut Findings::new(&guard_loosened::RULE, &mut findings));
    new_remote_code::check(old, new, &mut Findings::new(&new_remote_code::RULE, &mut findings));
    old.job.config.apply_levels_and_ignores(&mut findings, old.job.options.today);
    findings
}

/// What `head` asks less than `base`. Here too the base judges, so that a change cannot silence its own review.
pub fn compare_configs(base: &Config, head: &Config, today: Option<Date>) -> Vec<Finding> {
    let mut findings = Vec::new();
    guard_loosened::check_config(base, head, &mut Findings::new(&guard_loosened::RULE, &mut findings));
    base.apply_levels_and_ignores(&mut findings, today);
    findings
}

/// How often each finding occurs, so that a second copy of an old mistake is new.
struct Tally(HashMap<(&'static str, PathBuf, String, String), usize>);

impl Tally {
    fn new(findings: Vec<Finding>) -> Self {
        let mut counts = HashMap::new();
        findings.iter().for_each(|finding| *counts.entry(identity(finding)).or_default() += 1);
        Self(counts)
    }

    fn take(&mut self, finding: &Finding) -> bool {
        self.0.get_mut(&identity(finding)).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
    }
}

/// Positions in lists are left out of the pointer, so an item is known by its value wherever it moves.
fn identity(finding: &Finding) -> (&'static str, PathBuf, String, String) {
    let steps = finding.location.pointer.split('/').map(|step| if step.parse::<usize>().is_ok() { "-" } else { step });
    (finding.rule, finding.location.source.path.clone(), steps.collect::<Vec<_>>().join("/"), finding.value.clone())
}
