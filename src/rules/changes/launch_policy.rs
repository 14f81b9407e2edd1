//! The keys of the launch policy whose direction depends on other keys.

use std::cmp::Ordering;

use super::SettingChange;
use crate::pi::settings::Setting;
use crate::pi::settings::compare::{self, Difference, Direction};
use crate::stack::{Budget, ColonyRole, Policy};
use crate::words::{code, either, quoted};

pub struct Policies<'a> {
    before: Policy<'a>,
    after: Policy<'a>,
}

impl<'a> Policies<'a> {
    pub fn new(before: Setting<'a>, after: Setting<'a>) -> Self {
        Self { before: Policy::new(before), after: Policy::new(after) }
    }

    pub fn refine(&self, difference: &Difference, change: &mut SettingChange) {
        let Some(path) = difference.after.key.path.strip_prefix("piStack.colonyPilot.") else { return };
        match path {
            "budgetPolicy.minMaxCostUsd" => self.minimum(change),
            "budgetPolicy.autoInjectMaxCost" => self.default_cost(change),
            "budgetPolicy.defaultMaxCostUsd" if !change.is_looser() => self.default_cost(change),
            "modelPolicy.specializedRolesEnabled" if !difference.after.flag() => self.specialists_off(change),
            _ if path.starts_with("modelPolicy.allowedProvidersByRole.") && self.is_role_still_limited(difference) => {
                change.direction = Direction::Different;
            }
            _ => {}
        }
    }

    fn minimum(&self, change: &mut SettingChange) {
        match self.after.budget.min.partial_cmp(&self.before.budget.min) {
            Some(Ordering::Less) => {
                (change.direction, change.is_minor) = (Direction::Looser, true);
                change.detail = Some("a launch with a smaller `maxCost` is no longer refused".into());
            }
            Some(Ordering::Greater) => change.direction = Direction::Stricter,
            _ => {}
        }
    }

    /// Compares what happens to a call that has no `maxCost`.
    fn default_cost(&self, change: &mut SettingChange) {
        let (old, new) = (cost_without_max_cost(&self.before.budget), cost_without_max_cost(&self.after.budget));
        if new < old {
            change.direction = Direction::Stricter;
        } else if new > old && new == Some(f64::INFINITY) {
            // If that key was turned off too, its own change says this.
            if !self.before.budget.requires_cost && self.before.budget.injects != self.after.budget.injects {
                change.direction = Direction::Looser;
                change.detail = Some("a launch without `maxCost` may now cost any amount".into());
            }
        } else if old.is_none() && new.is_some() && self.before.budget.is_on {
            (change.direction, change.is_minor) = (Direction::Looser, true);
            change.detail = Some("a launch without `maxCost` is no longer refused".into());
        }
    }

    /// A specialist that is not active needs no model, and may have another provider than the other roles.
    fn specialists_off(&self, change: &mut SettingChange) {
        let (old, new) = (&self.before.models, &self.after.models);
        let is_freed = |role: &ColonyRole| old.must_be_named(*role) && new.is_required(*role) && !new.is_active(*role);
        let freed: Vec<_> = ColonyRole::ants().filter(is_freed).collect();
        let (effect, detail) = if !freed.is_empty() {
            ("fewer roles need a model", format!("a launch no longer has to name the {} model", either(freed)))
        } else if !old.allows_mixing && !new.allows_mixing {
            ("providers can be mixed", "`allowMixedProviders` does not check a role that is not active".into())
        } else {
            return;
        };
        const NAME: &str = "specializedRolesEnabled";
        change.direction = Direction::Looser;
        change.headline = format!("{} was turned off, so {effect}", code(NAME));
        (change.detail, change.identity) = (Some(detail), quoted(NAME));
    }

    /// A role's provider must be in its own list and in `allowedProviders`, so a looser role list may change nothing.
    /// That does not hold for the queen, to which `allowedProviders` does not apply.
    fn is_role_still_limited(&self, difference: &Difference) -> bool {
        let all = compare::set(self.after.models.provider_list(None));
        let (old, new) = (compare::set(difference.before), compare::set(difference.after));
        let mut allowed = all.iter().filter(|name| new.is_empty() || new.contains(*name));
        difference.loosens
            && difference.after.key.name != ColonyRole::Queen.name()
            && !all.is_empty()
            && allowed.all(|name| old.contains(name))
    }
}

/// The most that a call without `maxCost` may spend. None if the call is refused.
fn cost_without_max_cost(budget: &Budget) -> Option<f64> {
    let (cost, refusals) = budget.check(None);
    refusals.is_empty().then(|| cost.unwrap_or(f64::INFINITY))
}
