//! Adopting a profile: the smallest edit that leaves no drift, and nothing that the profile contradicts.

use std::collections::HashSet;

use serde_json::{Value as Json, json};

use super::{Profile, drift, pins};
use crate::json::{Batch, Document, LimitError, NewValue, Patch, Value};
use crate::pi::settings::{Setting, compare};
use crate::schema::models::ModelRef;
use crate::stack::{ColonyRole, ModelSource, Policy, Refusal};

const POLICY: [&str; 3] = ["piStack", "colonyPilot", "modelPolicy"];

/// What the user asks for beside the profile. It wins over the profile.
#[derive(Default)]
pub struct Choices<'a> {
    pub session_model: Option<ModelRef<'a>>,
    pub roles: Vec<(ColonyRole, ModelRef<'a>)>,
}

pub struct Applied {
    pub document: Document,
    pub removed: Vec<Removed>,
    /// Why the result must not be written: a model that was kept or chosen would get launches refused.
    pub obstacle: Option<String>,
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

/// `settings` is the root of `document`, a project file that parses.
pub fn apply(
    profile: &Profile,
    choices: &Choices,
    document: &Document,
    settings: Setting,
) -> Result<Applied, LimitError> {
    let mut removed = Vec::new();
    let mut wanted = Wanted::default();
    for drift in drift([profile], settings) {
        match drift.pin.written {
            Some(value) => wanted.set(&drift.pin.path, value.to_json()),
            None => wanted.remove(drift.anchor, &mut removed),
        }
    }
    if let Some(model) = choices.session_model {
        wanted.set(&["defaultProvider"], model.provider.into());
        wanted.set(&["defaultModel"], model.id.into());
    }
    for (role, model) in &choices.roles {
        wanted.set(&[&POLICY[..], &["roleModels", role.name()]].concat(), model.to_string().into());
    }
    let mut document = wanted.write(document)?;

    let pinned: HashSet<_> = pins([profile], settings.generation).into_iter().map(|pin| pin.pointer).collect();
    let governs_models = pinned.iter().any(|pointer| pointer.starts_with("/piStack/colonyPilot/modelPolicy/"));
    let limits_providers = pinned.iter().any(|pointer| pointer.contains("Providers"));
    // The lists go first, since a role model is judged by the list that remains.
    for contradicted in [stale_lists, stale_models].into_iter().filter(|_| limits_providers) {
        let mut wanted = Wanted::default();
        for setting in contradicted(&Policy::new(settings.with_project(document.root())), choices) {
            wanted.remove(setting.written().filter(|value| !pinned.contains(&value.pointer())), &mut removed);
        }
        if !wanted.removals.is_empty() {
            document = wanted.write(&document)?;
        }
    }

    let obstacle = {
        let policy = Policy::new(settings.with_project(document.root()));
        let is_concerned = governs_models || choices.session_model.is_some() || !choices.roles.is_empty();
        (is_concerned && policy.models.is_on).then(|| obstacle(&policy, choices)).flatten()
    };
    Ok(Applied { document, removed, obstacle })
}

/// Values to write and members to remove, all in one edit.
#[derive(Default)]
struct Wanted {
    values: Json,
    removals: Vec<Patch>,
}

impl Wanted {
    fn set(&mut self, path: &[&str], value: Json) {
        let location = path.iter().fold(&mut self.values, |block, name| {
            if !block.is_object() {
                *block = json!({});
            }
            &mut block[name]
        });
        *location = value;
    }

    fn remove(&mut self, member: Option<Value>, removed: &mut Vec<Removed>) {
        let Some((member, block)) = member.and_then(|member| Some((member, member.parent()?))) else { return };
        removed.push(Removed { pointer: member.pointer(), value: member.to_json() });
        // A duplicate that it hides would take its place.
        self.removals.extend(block.children().filter(|twin| twin.key() == member.key()).map(Patch::remove));
    }

    fn write(self, document: &Document) -> Result<Document, LimitError> {
        let mut patches = self.removals;
        if let Some(root) = document.root().filter(|_| self.values.is_object()) {
            merge(root, self.values, &mut patches);
        }
        Document::parse(document.source().edited(&Batch::edits_of(document, &patches)))
    }
}

fn merge(written: Value, new: Json, patches: &mut Vec<Patch>) {
    match new {
        Json::Object(members) if written.is_object() => {
            for (name, value) in members {
                match written.get(&name) {
                    Some(member) => merge(member, value, patches),
                    None => patches.push(Patch::Append(written.id(), Some(name), NewValue::json(value))),
                }
            }
        }
        new if written.to_json() == new => {}
        new => patches.push(Patch::replace(written, new)),
    }
}

/// A role whose own list shares nothing with `allowedProviders` could use no model at all.
fn stale_lists<'a>(policy: &Policy<'a>, _: &Choices) -> Vec<Setting<'a>> {
    let models = &policy.models;
    let is_stale = |role: &ColonyRole| {
        let (own, overall) = (models.providers(Some(*role)), models.providers(None));
        let binds = *role != ColonyRole::Queen || !models.allows_mixing;
        binds && !own.is_empty() && !overall.is_empty() && !own.iter().any(|provider| overall.contains(provider))
    };
    ColonyRole::ALL.into_iter().filter(is_stale).map(|role| models.provider_list(Some(role))).collect()
}

/// Role models of a provider that is excluded, or that would be a second one where mixing is off.
fn stale_models<'a>(policy: &Policy<'a>, choices: &Choices) -> Vec<Setting<'a>> {
    let models = &policy.models;
    let named = ColonyRole::ants().filter_map(|role| Some((role, ModelRef::parse(models.role_model(role)?)?.provider)));
    let (permitted, mut stale): (Vec<_>, Vec<_>) = named.partition(|&(role, provider)| models.permits(role, provider));
    if !models.allows_mixing {
        let active = || permitted.iter().copied().filter(|(role, _)| models.is_active(*role));
        let chosen = choices.session_model.or(choices.roles.first().map(|(_, model)| *model));
        let session = policy.settings.session_model().filter(|model| active().any(|(_, used)| used == model.provider));
        let kept = chosen.or(session).map(|model| model.provider).or(active().next().map(|(_, provider)| provider));
        stale.extend(active().filter(|(_, provider)| Some(*provider) != kept));
    }
    stale.retain(|(role, _)| !choices.roles.iter().any(|(chosen, _)| chosen == role));
    stale.into_iter().filter_map(|(role, _)| models.block.at("roleModels").member(role.name())).collect()
}

fn obstacle(policy: &Policy, choices: &Choices) -> Option<String> {
    let models = &policy.models;
    for (role, model) in &choices.roles {
        let is_other = |(_, other): &(_, ModelRef)| other.provider != model.provider;
        if !models.permits(*role, model.provider) {
            return Some(format!("the {role} may not use `{}`, so {model} would get launches refused", model.provider));
        } else if !models.allows_mixing && choices.roles.iter().any(is_other) {
            return Some("providers may not be mixed, so these role models would get launches refused".into());
        }
    }

    let session = policy.settings.session_model()?;
    let launch = policy.goal_only();
    let (role_models, refusals) = models.check(&launch);
    let role_models = role_models?;
    let inherits = |role| role_models.get(role).is_some_and(|assigned| assigned.source == ModelSource::Session);
    // Where mixing is off, a role must share the session's provider even if the call names its model.
    let mut bound =
        ColonyRole::ALL.into_iter().filter(|&role| models.is_active(role) && (inherits(role) || !models.allows_mixing));
    let cause = if let Some(role) = bound.find(|&role| !models.permits(role, session.provider)) {
        let tie = match role {
            ColonyRole::Queen => "which runs it,",
            _ if inherits(role) => "which falls back on it,",
            _ => "which must share its provider,",
        };
        format!("the {role}, {tie} may not use `{}`", session.provider)
    } else if refusals.contains(&Refusal::MixedProviders) {
        "providers may not be mixed, and the roles use another".into()
    } else if refusals.contains(&Refusal::GateTriggerMissing)
        && models.gate.gated_roles(&role_models).contains(&ColonyRole::Queen)
    {
        "it is gated, so every goal would need a trigger".into()
    } else {
        return None;
    };
    Some(format!("the session model {session} would get launches refused: {cause}"))
}
