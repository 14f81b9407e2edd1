//! Every change between two revisions of one settings file, as data. The review and `profile apply` are built on it.

mod budgets;
pub mod drift;
mod enforcers;
mod keys;
mod launch_policy;
pub mod models;
mod wording;

use serde_json::Value as Json;

use super::Context;
use crate::finding::Location;
use crate::pi::settings::Setting;
use crate::pi::settings::compare::{self, Difference, Direction};

#[derive(Clone, Debug)]
pub struct SettingChange {
    pub pointer: String,
    /// The values in force. Null stands for no value.
    pub before: Json,
    pub after: Json,
    /// A change to a guard that cannot be shown to be stricter is `Looser`. `Different` is neither looser nor stricter.
    pub direction: Direction,
    /// A minor change is looser in one respect, but lets nothing cost more than it could before, or only a little.
    pub is_minor: bool,
    /// One plain sentence that says what changed.
    pub headline: String,
    /// The cause or the effect, where the headline does not make it clear.
    pub detail: Option<String>,
    /// Both values as people should read them, the earlier first.
    pub values: [String; 2],
    /// Where each revision has the value, or else the block that would hold it.
    pub locations: [Option<Location>; 2],
    /// With the pointer, this is what an ignore is bound to.
    pub identity: String,
}

/// Compares what the runtime makes of two revisions, so a change of layout, order or spelling gives nothing.
pub fn between(base: &Context, head: &Context) -> Vec<SettingChange> {
    let mut changes = in_keys_and_guards(base, head);
    models::add_changes(base, head, &mut changes);
    changes
}

/// As [`between`], but a key that chooses a model or a thinking level has no direction.
pub fn in_keys_and_guards(base: &Context, head: &Context) -> Vec<SettingChange> {
    let revisions = Revisions { base, head, before: stack_settings(base), after: stack_settings(head) };
    let mut changes = keys::changes(&revisions);
    budgets::add_changes(&revisions, &mut changes);
    if head.document.source().has_bom() && !base.document.source().has_bom() {
        for change in changes.iter_mut().filter(|change| change.pointer.starts_with("/piStack/")) {
            change.detail = Some("the file now starts with a byte-order mark, so pi-stack reads it as empty".into());
        }
    }
    enforcers::add_changes(&revisions, &mut changes);
    changes
}

struct Revisions<'c, 'base, 'head> {
    base: &'c Context<'base>,
    head: &'c Context<'head>,
    /// The root settings of each, as pi-stack reads them.
    before: Setting<'c>,
    after: Setting<'c>,
}

impl Revisions<'_, '_, '_> {
    fn has_stack_settings(&self) -> bool {
        [self.before, self.after].iter().any(|root| root.at("piStack").written().is_some())
    }
}

/// pi-stack takes a file with a byte-order mark for empty.
fn stack_settings<'a>(cx: &Context<'a>) -> Setting<'a> {
    if cx.document.source().has_bom() { cx.settings().with_project(None) } else { cx.settings() }
}

impl SettingChange {
    /// A change to one key, which is neither looser nor stricter until the caller says so.
    fn new(pointer: String, before: Setting, after: Setting, headline: String) -> Self {
        let after_json = after.to_json();
        Self {
            pointer,
            identity: after_json.to_string(),
            before: before.to_json(),
            after: after_json,
            direction: Direction::Different,
            is_minor: false,
            headline,
            detail: None,
            values: [before, after].map(wording::value),
            locations: [before, after].map(Setting::location),
        }
    }

    fn from_difference(difference: &Difference) -> Self {
        let direction = if difference.loosens { Direction::Looser } else { difference.direction() };
        let headline = wording::headline(difference);
        Self { direction, ..Self::new(difference.pointer.clone(), difference.before, difference.after, headline) }
    }

    pub fn is_looser(&self) -> bool {
        self.direction == Direction::Looser
    }

    /// The key as people name it.
    pub fn name(&self) -> String {
        compare::name(&self.pointer)
    }
}
