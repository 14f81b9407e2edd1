//! Drift from a profile, with the directions that a review would give it. Some depend on more than one key.

use std::collections::{HashMap, HashSet};

use super::{SettingChange, between};
use crate::pi::settings::Origin;
use crate::pi::settings::compare::Direction;
use crate::rules::Context;
use crate::stack::profile::{self, Drift, Profile};

/// The blocks in which a limit is the result of several keys, such as a quota and its period.
const SPENDING_BLOCKS: [&str; 2] = ["/piStack/colonyPilot/budgetPolicy/", "/piStack/quotaVisibility/"];
/// The keys of a provider budget that have no effect on when it blocks.
const BUDGET_LABELS: [&str; 2] = ["owner", "unit"];

pub fn from_profiles<'a>(profiles: impl IntoIterator<Item = &'a Profile>, cx: &Context<'a>) -> Vec<Drift<'a>> {
    let mut drift = profile::drift(profiles, cx.settings());
    let comparison = ProfileComparison::new(&drift, cx);
    for found in &mut drift {
        found.direction = comparison.direction(found);
    }
    drift
}

/// The pointers of the values that are stricter than the profile. A default counts only where it has an effect.
pub fn stricter_pointers(profile: &Profile, cx: &Context) -> HashSet<String> {
    let mut drift = profile::drift([profile], cx.settings());
    let comparison = ProfileComparison::new(&drift, cx);
    drift.retain(|found| {
        let counts = found.origin != Origin::Default || comparison.is_stricter(found);
        counts && comparison.direction(found) == Direction::Stricter
    });
    drift.into_iter().map(|found| found.pin.pointer).collect()
}

/// The pointers are in lower case, because a profile and a file may write the name of a budget differently.
type ChangesByPointer = HashMap<String, SettingChange>;

/// The file and the same file without its drift, compared both ways.
#[derive(Default)]
struct ProfileComparison {
    to_file: ChangesByPointer,
    to_profile: ChangesByPointer,
}

impl ProfileComparison {
    fn new(drift: &[Drift], cx: &Context) -> Self {
        if !drift.is_empty()
            && let Ok(document) = profile::without_drift(drift, cx.document)
            && let Some(pinned) = Context::new(cx.job, &document)
        {
            return Self { to_file: by_pointer(&pinned, cx), to_profile: by_pointer(cx, &pinned) };
        }
        Self::default()
    }

    fn direction(&self, drift: &Drift) -> Direction {
        let is_spending = SPENDING_BLOCKS.iter().any(|block| drift.pin.pointer.starts_with(block));
        let loosens = |changes| change_at(changes, drift).is_some_and(|it| it.is_looser() && !it.is_minor);
        match drift.direction {
            _ if is_spending && self.is_stricter(drift) => Direction::Stricter,
            Direction::Stricter if is_spending && loosens(&self.to_file) => Direction::Looser,
            // A switch has two values, so if the profile's is looser, the file's is stricter.
            Direction::Different if drift.actual.is_boolean() && loosens(&self.to_profile) => Direction::Stricter,
            direction => direction,
        }
    }

    fn is_stricter(&self, drift: &Drift) -> bool {
        change_at(&self.to_file, drift).is_some_and(|change| change.direction == Direction::Stricter)
    }
}

fn by_pointer(base: &Context, head: &Context) -> ChangesByPointer {
    between(base, head).into_iter().map(|change| (change.pointer.to_lowercase(), change)).collect()
}

/// The change to the key, or to the provider budget that the key belongs to.
fn change_at<'c>(changes: &'c ChangesByPointer, drift: &Drift) -> Option<&'c SettingChange> {
    let pointer = &drift.pin.pointer;
    let (parent, name) = pointer.rsplit_once('/')?;
    let is_part_of_budget = parent.contains("/providerBudgets/") && !BUDGET_LABELS.contains(&name);
    let at = |pointer: &str| changes.get(&pointer.to_lowercase());
    at(pointer).or_else(|| if is_part_of_budget { at(parent) } else { None })
}
