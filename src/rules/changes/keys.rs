//! The changes to single keys. The schemas give each its direction, which counts only where the key has an effect.

use std::cell::LazyCell;

use super::launch_policy::Policies;
use super::{Revisions, SettingChange, budgets};
use crate::pi::settings::compare::{self, Difference, Direction};

pub fn changes(revisions: &Revisions) -> Vec<SettingChange> {
    let Revisions { base, head, before, after } = *revisions;
    let in_pi = compare::pi_differences(base.pi_settings(), head.pi_settings());
    let mut changes: Vec<_> = in_pi.iter().map(|difference| pi_change(revisions, difference)).collect();
    if !revisions.has_stack_settings() {
        return changes;
    }
    let is_version_known = base.stack_version().is_some() && head.stack_version().is_some();
    let policies = LazyCell::new(|| Policies::new(before, after));
    for difference in compare::differences("/piStack", before.at("piStack"), after.at("piStack"), is_version_known) {
        let mut change = SettingChange::from_difference(&difference);
        policies.refine(&difference, &mut change);
        budgets::refine(revisions, &difference, &mut change);
        weigh(revisions, &difference, &mut change);
        changes.push(change);
    }
    changes
}

/// Without pi-stack's settings nothing shows that a team guards this project, so pi's keys are a matter of taste.
fn pi_change(revisions: &Revisions, difference: &Difference) -> SettingChange {
    let mut change = SettingChange::from_difference(difference);
    if revisions.has_stack_settings() {
        budgets::refine(revisions, difference, &mut change);
    } else {
        change.direction = Direction::Different;
    }
    change
}

/// Takes account of the switches that a key depends on, and of whether its extension loads.
fn weigh(revisions: &Revisions, difference: &Difference, change: &mut SettingChange) {
    if change.direction == Direction::Different {
        return;
    }
    let block = difference.after.key.steps()[1];
    let [was_on, is_on] = difference.is_in_force;
    let [was_unloaded, unloaded] =
        [revisions.base.stack_extensions().unloaded(block), revisions.head.stack_extensions().unloaded(block)];
    let reason = match (was_unloaded, unloaded) {
        (None, None) if was_on && is_on => return,
        // The value will count as soon as the extension loads again, and that change will look stricter.
        (Some(_), Some(unloaded)) if was_on && is_on => Some(format!("this has no effect for now, because {unloaded}")),
        (_, None) if is_on && difference.before.written().is_some() => {
            Some("the old value had no effect; the same change puts this setting in force".into())
        }
        _ => None,
    };
    if change.is_looser() && reason.is_some() {
        (change.is_minor, change.detail) = (true, reason);
    } else {
        change.direction = Direction::Different;
        change.detail = (!is_on || unloaded.is_some()).then(|| "no effect: its guard is off or does not load".into());
    }
}
