//! Applies a profile: makes the smallest edit that leaves no drift, and removes what the profile contradicts.

use std::collections::HashSet;
use std::fmt;

use serde_json::{Value as Json, json};

use super::{Drift, Profile, drift, pins};
use crate::json::{Batch, Document, Kind, LimitError, NewValue, Patch, Value};
use crate::pi::settings::{Setting, compare};
use crate::schema::models::ModelRef;
use crate::stack::{ColonyRole, Policy};

/// What the user chose on the command line. It wins over the profile.
#[derive(Clone, Default)]
pub struct Choices<'a> {
    pub session_model: Option<ModelRef<'a>>,
    pub roles: Vec<(ColonyRole, ModelRef<'a>)>,
    /// The pointers of the values that stay as they are.
    pub kept: HashSet<String>,
}

pub struct Applied {
    pub document: Document,
    pub removed: Vec<Removed>,
    /// If this is set, the document must not be written.
    pub obstacle: Option<Obstacle>,
}

#[derive(Debug, PartialEq)]
pub enum Obstacle {
    /// The profile needs an object at `path`, and the file has another kind of value there, which would be lost.
    NotAnObject { path: String, found: Kind },
    /// A model that was kept or chosen would get launches refused. The text says why.
    LaunchesRefused(String),
    /// The stricter values that were kept do not fit the rest of the profile. The text says how.
    KeptValuesConflict(String),
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotAnObject { path, found } => {
                write!(f, "`{path}` would be overwritten, because it is {} and not an object", found.noun())
            }
            Self::LaunchesRefused(reason) => f.write_str(reason),
            Self::KeptValuesConflict(problem) => write!(f, "the stricter values would get launches refused: {problem}"),
        }
    }
}

#[derive(serde::Serialize)]
pub struct Removed {
    pub pointer: String,
    pub value: Json,
}

impl Removed {
    pub fn name(&self) -> String {
        compare::name(&self.pointer)
    }
}

/// `settings` is the root of `document`, which is a project file that parses.
pub fn apply(
    profile: &Profile,
    choices: &Choices,
    document: &Document,
    settings: Setting,
) -> Result<Applied, LimitError> {
    let mut editor = ProfileEditor::default();
    for drift in drift([profile], settings) {
        if !choices.kept.contains(&drift.pin.pointer) {
            editor.undo(&drift);
        }
    }
    if let Some(model) = choices.session_model {
        editor.set(&["defaultProvider"], model.provider.into());
        editor.set(&["defaultModel"], model.id.into());
    }
    for (role, model) in &choices.roles {
        editor.set(&["piStack", "colonyPilot", "modelPolicy", "roleModels", role.name()], model.to_string().into());
    }
    let mut document = editor.apply_to(document)?;

    let pinned: HashSet<_> = pins([profile], settings.generation).into_iter().map(|pin| pin.pointer).collect();
    if pinned.iter().any(|pointer| pointer.contains("Providers")) {
        // The lists go first, because each role model is checked against the lists that remain.
        for find_conflicts in [conflicting_lists, conflicting_role_models] {
            let conflicts = find_conflicts(&Policy::new(settings.with_project(document.root())), choices);
            for member in conflicts.into_iter().filter_map(Setting::written) {
                let pointer = member.pointer();
                if !pinned.contains(&pointer) || choices.kept.contains(&pointer) {
                    editor.remove(member);
                }
            }
            document = editor.apply_to(&document)?;
        }
    }

    Ok(Applied { document, removed: editor.removed, obstacle: editor.obstacle })
}

/// The file with the profiles' value at each drift, and no other change.
pub fn without_drift(drift: &[Drift], document: &Document) -> Result<Document, LimitError> {
    let mut editor = ProfileEditor::default();
    for drift in drift {
        editor.undo(drift);
    }
    editor.apply_to(document)
}

/// Collects values to write and members to remove, and applies them in one edit.
#[derive(Default)]
struct ProfileEditor {
    values: Json,
    patches: Vec<Patch>,
    removed: Vec<Removed>,
    obstacle: Option<Obstacle>,
}

impl ProfileEditor {
    fn undo(&mut self, drift: &Drift) {
        match (drift.pin.written, drift.anchor) {
            (Some(value), _) => self.set(&drift.pin.path, value.to_json()),
            (None, Some(member)) => self.remove(member),
            (None, None) => {}
        }
    }

    fn set(&mut self, path: &[&str], value: Json) {
        let mut target = &mut self.values;
        for name in path {
            if !target.is_object() {
                *target = json!({});
            }
            target = &mut target[name];
        }
        *target = value;
    }

    fn remove(&mut self, member: Value) {
        let Some(block) = member.parent() else { return };
        self.removed.push(Removed { pointer: member.pointer(), value: member.to_json() });
        // An earlier member with the same name would take its place, so all of them go.
        self.patches.extend(block.children().filter(|other| other.key() == member.key()).map(Patch::remove));
    }

    /// Applies the changes that were collected since the last call.
    fn apply_to(&mut self, document: &Document) -> Result<Document, LimitError> {
        if let (Some(root), values @ Json::Object(_)) = (document.root(), self.values.take()) {
            self.merge(root, values);
        }
        let patches = std::mem::take(&mut self.patches);
        Document::parse(document.source().edited(&Batch::edits_of(document, &patches)))
    }

    fn merge(&mut self, written: Value, new: Json) {
        match new {
            Json::Object(members) if written.is_object() => {
                for (name, value) in members {
                    match written.get(&name) {
                        Some(member) => self.merge(member, value),
                        None => self.patches.push(Patch::Append(written.id(), Some(name), NewValue::json(value))),
                    }
                }
            }
            new if written.to_json() == new => {}
            new => {
                // A `null` holds nothing that could be lost.
                if new.is_object() && !written.is_null() {
                    self.obstacle = Some(Obstacle::NotAnObject { path: dotted_path(written), found: written.kind() });
                }
                self.patches.push(Patch::replace(written, new));
            }
        }
    }
}

fn dotted_path(member: Value) -> String {
    let mut names: Vec<_> = member.ancestry().filter_map(Value::key).collect();
    names.reverse();
    names.join(".")
}

/// The lists of roles that have no provider in common with `allowedProviders`. Such a role could use no model.
fn conflicting_lists<'a>(policy: &Policy<'a>, _: &Choices) -> Vec<Setting<'a>> {
    let models = &policy.models;
    let for_all_roles = models.providers(None);
    let mut lists = Vec::new();
    for role in ColonyRole::ALL {
        // `allowedProviders` limits the queen only if she must use the same provider as the other roles.
        if role == ColonyRole::Queen && models.allows_mixing {
            continue;
        }
        let own = models.providers(Some(role));
        if !own.is_empty() && !for_all_roles.is_empty() && !own.iter().any(|name| for_all_roles.contains(name)) {
            lists.push(models.provider_list(Some(role)));
        }
    }
    lists
}

/// The role models whose provider is not allowed, or would be a second provider when mixing is off.
fn conflicting_role_models<'a>(policy: &Policy<'a>, choices: &Choices) -> Vec<Setting<'a>> {
    let models = &policy.models;
    let mut conflicting = Vec::new();
    let mut in_use = Vec::new();
    for role in ColonyRole::ants() {
        let Some(model) = models.role_model(role).and_then(ModelRef::parse) else { continue };
        if !models.permits(role, model.provider) {
            conflicting.push(role);
        } else if models.is_active(role) {
            in_use.push((role, model.provider));
        }
    }
    if !models.allows_mixing {
        let kept = provider_to_keep(policy, choices, &in_use);
        conflicting.extend(in_use.iter().filter(|(_, provider)| Some(*provider) != kept).map(|(role, _)| *role));
    }
    conflicting.retain(|role| !choices.roles.iter().any(|(chosen, _)| chosen == role));
    conflicting.into_iter().filter_map(|role| models.block.at("roleModels").member(role.name())).collect()
}

/// Prefers the provider that the user chose, then that of the session if a role uses it, then that of the first role.
fn provider_to_keep<'a>(
    policy: &Policy<'a>,
    choices: &Choices<'a>,
    in_use: &[(ColonyRole, &'a str)],
) -> Option<&'a str> {
    if let Some(chosen) = choices.session_model.or(choices.roles.first().map(|(_, model)| *model)) {
        return Some(chosen.provider);
    }
    let session_provider = policy.settings.session_model().map(|model| model.provider);
    let shared = in_use.iter().find(|(_, provider)| Some(*provider) == session_provider);
    shared.or(in_use.first()).map(|(_, provider)| *provider)
}
