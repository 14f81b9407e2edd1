//! The changes to what really runs: another model or another thinking level, for the session, a role or a monitor.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::hash::Hash;

use serde_json::Value as Json;

use super::SettingChange;
use crate::finding::Location;
use crate::json;
use crate::pi::settings::compare::Direction;
use crate::rules::Context;
use crate::rules::assignments::{self, AssignedThinking, Assignment, Consumer};
use crate::rules::prices::{NoPrice, PricePair, price_of};
use crate::schema::models::{ModelRef, Price};
use crate::stack::dollars;
use crate::words::{all_of, counted, quoted};

/// A move to a model that costs fewer times as much than this is minor.
const MIN_MAJOR_RATIO: f64 = 2.0;

/// One cause, with all that it affects.
pub struct ModelChange {
    /// The first is the one that the change is reported for.
    pub consumers: Vec<Consumer>,
    /// The two models, prices or levels, the earlier first. None where the files name no model.
    pub values: [Option<String>; 2],
    pub locations: [Location; 2],
    pub effect: Effect,
}

pub enum Effect {
    Price(PricePair),
    /// The reason for each of the two models, if it is one that has no price.
    UnknownPrice([Option<NoPrice>; 2]),
    /// The model stays, but `models.json` gives it another price.
    Repriced(String),
    Thinking {
        is_higher: bool,
        /// Whether the settings ask for this. If not, the cause is the levels that the model supports.
        is_asked_for: bool,
    },
}

/// What one consumer gets before and after the change.
type AssignmentPair<'a> = (&'a Assignment, &'a Assignment);

pub fn between(base: &Context, head: &Context) -> Vec<ModelChange> {
    let (before, after) = (assignments::all(base), assignments::all(head));
    let before: HashMap<_, _> = before.iter().map(|old| (&old.consumer, old)).collect();
    let pairs = Vec::from_iter(after.iter().filter_map(|new| Some((*before.get(&new.consumer)?, new))));

    let mut changes = by_cause(&pairs, |(old, new)| {
        Some(((chooser(new), &old.model, &new.model), ModelChange::from_models(base, old, head, new)?))
    });
    changes.extend(by_cause(&pairs, |(old, new)| Some((&new.model, ModelChange::from_prices(base, old, head, new)?))));
    changes.extend(by_cause(&pairs, |(old, new)| {
        let later = new.thinking.as_ref()?;
        let change = ModelChange::from_levels(old.thinking.as_ref()?, later)?;
        // Each monitor has its level in a file of its own, so monitors are grouped by the level.
        let cause = if chooser(new) == &Consumer::Monitors { later.level.name() } else { &later.location.pointer };
        Some(((cause, change.direction(), change.is_minor()), change))
    }));
    changes
}

/// Keeps the first change that `compare` gives for each cause, with all the consumers that have this cause.
fn by_cause<'a, Cause: Eq + Hash>(
    pairs: &[AssignmentPair<'a>],
    compare: impl Fn(AssignmentPair<'a>) -> Option<(Cause, ModelChange)>,
) -> Vec<ModelChange> {
    let mut changes = Vec::new();
    let mut positions = HashMap::new();
    for &(old, new) in pairs {
        let Some((cause, change)) = compare((old, new)) else { continue };
        let position = *positions.entry(cause).or_insert(changes.len());
        if position == changes.len() {
            changes.push(change);
        }
        changes[position].consumers.push(new.consumer.clone());
    }
    changes
}

/// The consumer whose settings decide the model of this one.
fn chooser(assignment: &Assignment) -> &Consumer {
    match &assignment.consumer {
        _ if assignment.is_inherited => &Consumer::Session,
        Consumer::Monitor(_) => &Consumer::Monitors,
        own => own,
    }
}

/// Adds them to the changes of single keys. Where both are about one key, the key's own values are kept.
pub(super) fn add_changes(base: &Context, head: &Context, changes: &mut Vec<SettingChange>) {
    let mut positions: HashMap<_, usize> = changes.iter().map(|change| change.pointer.clone()).zip(0..).collect();
    for change in between(base, head).iter().map(ModelChange::to_setting_change) {
        match positions.remove(&change.pointer).map(|position| &mut changes[position]) {
            Some(key) if key.direction == Direction::Different => {
                *key = SettingChange { before: key.before.take(), after: key.after.take(), ..change };
            }
            _ => changes.push(change),
        }
    }
}

impl ModelChange {
    fn from_models(base: &Context, old: &Assignment, head: &Context, new: &Assignment) -> Option<Self> {
        if old.model == new.model {
            return None;
        }
        let models = old.model.as_ref().zip(new.model.as_ref());
        let effect = match models.and_then(|(old, new)| PricePair::new(base, old, head, new)) {
            Some(prices) => Effect::Price(prices),
            None => Effect::UnknownPrice([missing_price(base, old), missing_price(head, new)]),
        };
        let (values, locations) = ([old, new].map(|it| it.model.clone()), [old, new].map(|it| it.location.clone()));
        Some(Self { consumers: Vec::new(), values, locations, effect })
    }

    /// A lower price matters too: pi records less spending, and a later move to this model looks cheap.
    fn from_prices(base: &Context, old: &Assignment, head: &Context, new: &Assignment) -> Option<Self> {
        if old.model != new.model {
            return None;
        }
        let model = new.model.as_ref()?;
        let reference = ModelRef::parse(model)?;
        let prices = [base.catalog().get(reference)?, head.catalog().get(reference)?].map(|it| it.facts.price);
        if prices[0] == prices[1] {
            return None;
        }
        // The words leave out the prices of the cache, so they may be the same after all.
        let values = prices.map(|price| Some(price_in_words(price)));
        if values[0] == values[1] {
            return None;
        }
        let locations = [old, new].map(|it| it.location.clone());
        Some(Self { consumers: Vec::new(), values, locations, effect: Effect::Repriced(model.clone()) })
    }

    fn from_levels(old: &AssignedThinking, new: &AssignedThinking) -> Option<Self> {
        let order = new.level.cmp(&old.level);
        if order.is_eq() {
            return None;
        }
        Some(Self {
            consumers: Vec::new(),
            values: [old, new].map(|it| Some(it.level.to_string())),
            locations: [old, new].map(|it| it.location.clone()),
            effect: Effect::Thinking { is_higher: order.is_gt(), is_asked_for: new.wanted.cmp(&old.wanted) == order },
        })
    }

    /// A higher cost is `Looser`.
    pub fn direction(&self) -> Direction {
        match &self.effect {
            Effect::Price(prices) => match prices.ratio().total_cmp(&1.0) {
                Ordering::Greater => Direction::Looser,
                Ordering::Less => Direction::Stricter,
                Ordering::Equal => Direction::Different,
            },
            Effect::UnknownPrice(_) | Effect::Repriced(_) => Direction::Different,
            Effect::Thinking { is_higher: true, .. } => Direction::Looser,
            Effect::Thinking { .. } => Direction::Stricter,
        }
    }

    pub fn is_minor(&self) -> bool {
        match &self.effect {
            Effect::Price(prices) => prices.ratio() < MIN_MAJOR_RATIO,
            Effect::UnknownPrice(_) | Effect::Repriced(_) => true,
            Effect::Thinking { is_asked_for, .. } => !is_asked_for,
        }
    }

    /// "the session", "the worker role" or "3 monitors".
    pub fn subject(&self) -> String {
        match self.consumers.as_slice() {
            [Consumer::Role(_), _, ..] => counted(self.consumers.len(), "role"),
            [Consumer::Monitor(_), _, ..] => counted(self.consumers.len(), "monitor"),
            consumers => consumers.first().map(Consumer::to_string).unwrap_or_default(),
        }
    }

    /// The names of the roles or monitors that [`ModelChange::subject`] only counts.
    fn counted_names(&self) -> Vec<&'static str> {
        let name = |consumer: &Consumer| match consumer {
            Consumer::Role(role) => Some(role.name()),
            Consumer::Monitor(name) => Some(*name),
            _ => None,
        };
        let names: Option<Vec<_>> = self.consumers.iter().map(name).collect();
        names.filter(|names| names.len() > 1).unwrap_or_default()
    }

    /// Both values as people should read them.
    pub fn names(&self) -> [&str; 2] {
        self.values.each_ref().map(|value| value.as_deref().unwrap_or("not set"))
    }

    pub fn headline(&self) -> String {
        let (subject, [old, new]) = (self.subject(), self.names());
        match &self.effect {
            Effect::Price(prices) => {
                // The detail has the full names, which may not fit here.
                let id = ModelRef::parse(new).map_or(new, |model| model.id);
                format!("{subject} moved to {id}, at {}", ratio_in_words(prices.ratio()))
            }
            Effect::UnknownPrice(_) => match self.values {
                [None, _] => format!("the model of {subject} was set to {new}"),
                [_, None] => format!("the model of {subject} is no longer set; it was {old}"),
                _ => format!("{subject} moved from {old} to {new}"),
            },
            Effect::Repriced(model) => format!("models.json changes the price of {model}"),
            Effect::Thinking { is_higher, .. } => {
                format!(
                    "thinking was {} from {old} to {new} for {subject}",
                    if *is_higher { "raised" } else { "lowered" }
                )
            }
        }
    }

    /// The prices or the reason why there are none, and who is affected if the headline only counts them.
    pub fn detail(&self) -> Option<String> {
        let [old, new] = self.names();
        let mut parts = Vec::new();
        match &self.effect {
            Effect::Price(prices) => {
                let (before, after) = (price_in_words(prices.old), price_in_words(prices.new));
                parts.push(format!("for a million tokens, {old} costs {before}; {new} costs {after}"));
                if prices.ignores_models_file {
                    parts.push("the other prices in models.json would make this look cheaper".into());
                }
            }
            Effect::UnknownPrice(_) if self.values.contains(&None) => {}
            Effect::UnknownPrice(reasons) => parts.extend(why_no_price([old, new], *reasons)),
            Effect::Repriced(_) => {
                parts.push(format!("for a million tokens it was {old}, and is now {new}"));
                parts.push("caps and budgets count spending at this price".into());
            }
            Effect::Thinking { is_asked_for: false, .. } => parts.push("the model supports other levels now".into()),
            Effect::Thinking { .. } => {}
        }
        let names = self.counted_names();
        if !names.is_empty() {
            parts.push(format!("this affects {}", all_of(names)));
        }
        if parts.is_empty() { None } else { Some(parts.join("; ")) }
    }

    /// An ignore is bound to the new model, price or level.
    pub fn identity(&self) -> String {
        quoted(self.names()[1])
    }

    fn to_setting_change(&self) -> SettingChange {
        let [before, after] = self.values.clone().map(Json::from);
        SettingChange {
            pointer: self.locations[1].pointer.clone(),
            before,
            after,
            direction: self.direction(),
            is_minor: self.is_minor(),
            headline: self.headline(),
            detail: self.detail(),
            values: self.names().map(String::from),
            locations: self.locations.clone().map(Some),
            identity: self.identity(),
        }
    }
}

fn missing_price(cx: &Context, assignment: &Assignment) -> Option<NoPrice> {
    price_of(cx, assignment.model.as_ref()?).err()
}

fn why_no_price(models: [&str; 2], reasons: [Option<NoPrice>; 2]) -> Option<String> {
    let causes = match reasons {
        [None, None] => return None,
        [Some(old), Some(new)] if old == new => format!("both models are {}", old.reason()),
        _ => all_of(models.iter().zip(reasons).filter_map(|(model, it)| Some(format!("{model} is {}", it?.reason())))),
    };
    Some(format!("prices not compared: {causes}"))
}

/// "$0.10 in and $0.50 out".
pub fn price_in_words(price: Price) -> String {
    format!("{} in and {} out", dollars(price.input), dollars(price.output))
}

fn ratio_in_words(ratio: f64) -> String {
    match ratio.total_cmp(&1.0) {
        Ordering::Greater => format!("{} times the price", json::number(ratio)),
        Ordering::Equal => "the same price".into(),
        Ordering::Less if ratio == 0.0 => "less than 1% of the price".into(),
        Ordering::Less => format!("{:.0}% of the price", ratio * 100.0),
    }
}
