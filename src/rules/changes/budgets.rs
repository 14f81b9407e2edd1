//! The changes to provider budgets. They are compared as pi-stack resolves them, and for each day of their period.

use std::collections::{HashMap, HashSet};

use serde_json::Value as Json;

use super::{Revisions, SettingChange};
use crate::json::{self, Value};
use crate::pi::settings::Setting;
use crate::pi::settings::compare::{Difference, Direction};
use crate::stack::blocking::{Blocker, hides_spending};
use crate::stack::name_of;
use crate::stack::quotas::{BudgetFault, Limit, Period, ProviderBudget, ProviderBudgets};

const BLOCK: &str = "/piStack/quotaVisibility";
const MAX_DAYS_IN_MONTH: f64 = 31.0;
/// A share may give the same limit as an amount, except for the error of its arithmetic.
const TOLERANCE: f64 = 1.0 + 1e-9;

/// Corrects the direction of a key that matters only through the budgets.
pub fn refine(revisions: &Revisions, difference: &Difference, change: &mut SettingChange) {
    let Difference { before, after, .. } = *difference;
    let budgets = || ProviderBudgets::new(revisions.after);
    match after.key.name {
        "lookbackDays" | "providerBudgetLookbackDays" if change.is_looser() => {
            let is_weekly = budgets().longest_period() == Some(Period::Weekly);
            let needed = if is_weekly { Period::Weekly.days().into() } else { MAX_DAYS_IN_MONTH };
            if after.number() >= Some(needed) {
                change.direction = Direction::Different;
            } else {
                change.detail = Some("older spending no longer counts against a provider's budget".into());
            }
        }
        "sessionDir" if hides_spending(before) != hides_spending(after) => {
            let is_blocking = !Blocker::all(revisions.after, revisions.head.stack_extensions()).is_empty();
            if is_blocking && budgets().that_can_block().next().is_some() {
                change.direction = if hides_spending(after) { Direction::Looser } else { Direction::Stricter };
                change.detail = Some("budgets count only the sessions in pi's default directory".into());
            }
        }
        _ if after.key.path.contains(".providerBudgets.") => change.direction = Direction::Different,
        // A total with shares is compared through their budgets. Without shares, its removal frees nothing.
        _ if change.pointer.starts_with(BLOCK) && after.key.stricter.is_some() && change.is_looser() => {
            let is_shared = ProviderBudgets::new(revisions.before).has_share_of(before);
            if is_shared || after.number().is_none() {
                change.direction = Direction::Different;
            }
        }
        _ => {}
    }
}

/// Adds the budgets that got looser or stricter, in place of the changes to their keys.
pub fn add_changes(revisions: &Revisions, changes: &mut Vec<SettingChange>) {
    let [old_block, new_block] = [revisions.before, revisions.after].map(|root| root.at("piStack.quotaVisibility"));
    if old_block.is_written_like(new_block) {
        return;
    }
    let (before, after) = (ProviderBudgets::new(revisions.before), ProviderBudgets::new(revisions.after));
    let (earlier, later) = (Index::new(&before), Index::new(&after));
    let mut found = Vec::new();
    let mut explained = HashSet::new();
    for old in before.that_can_block() {
        let lost: Vec<_> = old.limits.iter().filter(|limit| !later.keeps(old, limit)).collect();
        if !lost.is_empty() {
            explained.insert(pointer(old));
            explained.extend(later.successor(old).map(pointer));
            found.extend(loosenings(old, &lost, later.successor(old), after.block));
        }
    }
    for new in after.that_can_block() {
        if new.limits.iter().any(|limit| !earlier.keeps(new, limit)) && explained.insert(pointer(new)) {
            explained.extend(earlier.successor(new).map(pointer));
            found.push(tightening(earlier.successor(new), new, before.block));
        }
    }
    // One total can raise several budgets.
    let mut pointers = HashSet::new();
    found.retain(|change| pointers.insert(change.pointer.clone()));
    changes.retain(|change| {
        let parent = change.pointer.rsplit_once('/').unwrap_or_default().0;
        !explained.contains(parent) && !pointers.contains(&change.pointer)
    });
    changes.append(&mut found);
}

/// The budgets of one revision, by what they count and by the name that is written.
struct Index<'b, 'a> {
    by_subject: HashMap<String, &'b ProviderBudget<'a>>,
    by_name: HashMap<String, &'b ProviderBudget<'a>>,
}

impl<'b, 'a> Index<'b, 'a> {
    fn new(budgets: &'b ProviderBudgets<'a>) -> Self {
        Self {
            by_subject: budgets.in_force.iter().map(|budget| (budget.subject(), budget)).collect(),
            by_name: budgets.in_force.iter().map(|budget| (budget.name.to_lowercase(), budget)).collect(),
        }
    }

    /// The budget that stands for one of the other revision.
    fn successor(&self, other: &ProviderBudget) -> Option<&'b ProviderBudget<'a>> {
        self.by_subject.get(&other.subject()).or_else(|| self.by_name.get(&other.name.to_lowercase())).copied()
    }

    /// Whether a budget here blocks no later than a limit of the other revision. One for the whole provider may do so.
    fn keeps(&self, other: &ProviderBudget, limit: &Limit) -> bool {
        let is_as_strict = |budget: &&ProviderBudget| {
            budget.limit(limit.quota.unit).is_some_and(|own| {
                own.per_day() * budget.block_percent <= limit.per_day() * other.block_percent * TOLERANCE
                    && (own.is_of_remainder || !limit.is_of_remainder)
            })
        };
        let candidates = [&other.subject(), &other.provider].map(|subject| self.by_subject.get(subject));
        candidates.into_iter().flatten().filter(|budget| budget.fault().is_none()).any(is_as_strict)
    }
}

fn pointer(budget: &ProviderBudget) -> String {
    format!("{BLOCK}/providerBudgets/{}", json::pointer_step(budget.name))
}

fn loosenings(
    old: &ProviderBudget,
    lost: &[&Limit],
    new: Option<&ProviderBudget>,
    block: Setting,
) -> Vec<SettingChange> {
    let subject = old.subject();
    let mut changes = match new {
        None => {
            let more = if old.limits.len() > 1 { " and more" } else { "" };
            vec![whole_budget(old, block, format!("the {subject} budget ({}{more}) was removed", old.limits[0]))]
        }
        Some(new) if new.fault() == Some(BudgetFault::SlashInProvider) => {
            vec![whole_budget(old, block, format!("pi-stack 0.7 ignores the {subject} budget"))]
        }
        Some(new) if new.subject() != subject || new.coverage != old.coverage => {
            let mut change =
                at_key(old, new, "model", format!("the {subject} budget now counts only {}", new.subject()));
            change.detail = Some("other usage of this provider no longer counts against it".into());
            vec![change]
        }
        Some(new) => lost.iter().flat_map(|limit| limit_loosenings(old, limit, new, block)).collect(),
    };
    for change in &mut changes {
        change.direction = Direction::Looser;
        if let Some(new) = new.filter(|new| !new.name.eq_ignore_ascii_case(old.name)) {
            change.detail =
                Some(format!("`{}` and `{}` name the same budget, and the last one counts", old.name, new.name));
        }
    }
    changes
}

/// Finds the keys that make `new` block later than one limit of `old`.
fn limit_loosenings(old: &ProviderBudget, limit: &Limit, new: &ProviderBudget, block: Setting) -> Vec<SettingChange> {
    let subject = old.subject();
    let Some(new_limit) = new.limit(limit.quota.unit) else { return vec![dropped_limit(old, limit, new, block)] };
    let mut changes = Vec::new();
    if new_limit.per_day() > limit.per_day() * TOLERANCE {
        let earlier = if old.period == new.period { limit.amount_text() } else { limit.to_string() };
        let headline = format!("the {subject} budget was raised from {earlier} to {new_limit}");
        let (old_key, new_key) = (limit.quota.setting, new_limit.quota.setting);
        let is_same_share = old_key.key.name == new_key.key.name && new_key.number() <= old_key.number();
        let change = match limit.quota.total.zip(new_limit.quota.total) {
            Some((old_total, new_total)) if is_same_share => at_total(old_total, new_total, headline),
            _ => at_key(old, new, new_key.key.name, headline),
        };
        changes.push(SettingChange { values: [limit.to_string(), new_limit.to_string()], ..change });
    }
    if new.block_percent > old.block_percent {
        let key = if new.rule.at("hardPct").number() == Some(new.block_percent) { "hardPct" } else { "warnPct" };
        let [earlier, later] = [old, new].map(|budget| json::number(budget.block_percent));
        changes.push(at_key(old, new, key, format!("the {subject} budget now blocks at {later}%, not at {earlier}%")));
    }
    if limit.is_of_remainder && !new_limit.is_of_remainder {
        let headline = format!("the {subject} budget no longer shrinks as requests are used");
        changes.push(at_key(old, new, "requestSharePolicy", headline));
    }
    changes
}

fn dropped_limit(old: &ProviderBudget, limit: &Limit, new: &ProviderBudget, block: Setting) -> SettingChange {
    let headline = format!("the {} budget lost its limit of {limit}", old.subject());
    let mut change = at_key(old, new, limit.quota.setting.key.name, headline.clone());
    let is_still_written = new.rule.at(limit.quota.setting.key.name).number().is_some();
    if is_still_written && new.period != old.period {
        change.detail =
            Some(format!("its period is now {}, so {} is ignored", new.period, name_of(limit.quota.setting)));
    } else if is_still_written && let Some(total) = limit.quota.total {
        change = at_total(total, block.at(total.key.name), headline);
        change.detail = Some(format!("the limit is a share of {}, which is no longer set", name_of(total)));
    }
    SettingChange { values: [limit.to_string(), "no limit".into()], ..change }
}

fn tightening(old: Option<&ProviderBudget>, new: &ProviderBudget, old_block: Setting) -> SettingChange {
    let subject = new.subject();
    let headline = match old {
        None => format!("a budget of {new} was added for {subject}"),
        Some(old) if old.to_string() == new.to_string() => format!("the {subject} budget ({new}) now blocks earlier"),
        Some(old) => format!("the {subject} budget is now {new}; it was {old}"),
    };
    let before = old.map_or(old_block.at("providerBudgets"), |old| old.rule);
    SettingChange {
        before: old.and_then(|old| old.rule.written()).map(Value::to_json).into(),
        direction: Direction::Stricter,
        values: [old.map_or("no limit".into(), ProviderBudget::to_string), new.to_string()],
        locations: [before.location(), new.rule.location()],
        ..SettingChange::new(pointer(new), new.rule, new.rule, headline)
    }
}

fn whole_budget(old: &ProviderBudget, new_block: Setting, headline: String) -> SettingChange {
    SettingChange {
        after: Json::Null,
        identity: Json::Null.to_string(),
        values: [old.to_string(), "no limit".into()],
        locations: [old.rule.location(), new_block.at("providerBudgets").location()],
        ..SettingChange::new(pointer(old), old.rule, old.rule, headline)
    }
}

fn at_key(old: &ProviderBudget, new: &ProviderBudget, key: &str, headline: String) -> SettingChange {
    SettingChange::new(format!("{}/{key}", pointer(new)), old.rule.at(key), new.rule.at(key), headline)
}

fn at_total(before: Setting, after: Setting, headline: String) -> SettingChange {
    SettingChange::new(format!("{BLOCK}/{}", after.key.name), before, after, headline)
}
