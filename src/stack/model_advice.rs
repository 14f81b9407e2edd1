//! The advice for refusals of the model stage.

use super::{Advice, ColonyRole, Gate, Launch, ModelSource, Policy, Refusal, RoleModels, name_of};
use crate::pi::settings::Setting;
use crate::schema::models::ModelRef;
use crate::words::{all_of, code, either, quoted};

/// How many triggers or providers to try. Each try reads the whole list, so this keeps the time linear.
const MAX_SUGGESTIONS: usize = 8;

impl<'a> Policy<'a> {
    pub(super) fn advise_on_models(&self, refusal: Refusal, launch: &Launch) -> Advice<'a> {
        let models = &self.models;
        let role_models = models.check(launch).0.unwrap_or_default();
        let model = |role| role_models.get(role).map_or("", |assigned| assigned.model);
        let provider =
            |role| quoted(role_models.get(role).and_then(|assigned| assigned.provider()).unwrap_or_default());
        let with_origins = |first, roles: &[ColonyRole]| self.with_origins(first, roles, launch, &role_models);
        let pass = |role| self.model_to_pass(role, refusal, launch, &role_models);
        let (problem, settings, change) = match refusal {
            Refusal::ExplicitModelMissing(role) => (
                format!("the call must name the {role}'s model"),
                vec![models.block.at("requireExplicitRoleModels")],
                pass(role),
            ),
            Refusal::NoEffectiveModel(role) => (
                format!("the {role} has no model, and there is no session model to use instead"),
                vec![models.block.at("roleModels").at(role.name())],
                pass(role),
            ),
            Refusal::ModelRefNotFull(role) | Refusal::ModelInvalid(role) => (
                format!("the {role}'s model {} is not of the form provider/model", quoted(model(role))),
                with_origins(models.block.at("enabled"), &[role]),
                pass(role),
            ),
            Refusal::MissingModel(role) => (
                format!("the {role} would run {}, which is retired", model(role)),
                self.origins(&[role], launch, &role_models),
                self.replacement(role, launch, &role_models).unwrap_or_else(|| pass(role)),
            ),
            Refusal::MissingAuth(role) => (
                format!("the {role} would run {}, whose provider has no credential", model(role)),
                self.origins(&[role], launch, &role_models),
                format!("give pi a credential for {}, or {}", provider(role), pass(role)),
            ),
            Refusal::ProviderNotAllowed(role) | Refusal::RoleProviderNotAllowed(role) => {
                let list = models.provider_list((refusal == Refusal::RoleProviderNotAllowed(role)).then_some(role));
                (
                    format!("the {role} would run {}, whose provider is not allowed", model(role)),
                    with_origins(list, &[role]),
                    format!("{}, or add {} to {}", pass(role), provider(role), name_of(list)),
                )
            }
            Refusal::MixedProviders => {
                let in_use: Vec<_> = models.providers_in_use(&role_models).collect();
                let (leader, first) = in_use[0];
                let others: Vec<_> =
                    in_use.iter().filter(|(_, other)| *other != first).map(|(role, _)| *role).collect();
                (
                    format!("the {leader} uses {first}, but the {} would not", all_of(&others)),
                    with_origins(models.block.at("allowMixedProviders"), &others),
                    format!("pass a model from {first} as {}, or set `allowMixedProviders` to true", fields(&others)),
                )
            }
            Refusal::GateTriggerMissing | Refusal::GateScoutOnly => {
                return self.advise_on_gate(refusal, launch, &role_models);
            }
            _ => (
                "there is no session model for the queen".into(),
                vec![models.block.at("requireHealthyCurrentModel")],
                "set `defaultProvider` and `defaultModel`, or pass --session-model".into(),
            ),
        };
        Advice { problem, settings, change }
    }

    fn advise_on_gate(&self, refusal: Refusal, launch: &Launch, role_models: &RoleModels) -> Advice<'a> {
        let gate = &self.models.gate;
        let mut gated = gate.gated_roles(role_models);
        gated.retain(|&role| self.models.is_active(role) || launch.models[role as usize].is_some());
        let mut working_triggers = gate.trigger_words();
        working_triggers.truncate(MAX_SUGGESTIONS);
        working_triggers.retain(|trigger| gate.check(&format!("{} {trigger}", launch.goal), role_models).is_none());
        let (reason, first) = if refusal == Refusal::GateScoutOnly {
            gated.retain(|&role| role != ColonyRole::Scout);
            (format!("{} allows it only for the scout", quoted(&gate.scout_words())), gate.scout_trigger())
        } else {
            ("the goal has no trigger".into(), gate.switch())
        };
        let mut settings = self.with_origins(first, &gated, launch, role_models);
        settings.splice(1..1, gate.models().into_iter().chain([gate.triggers()]));
        Advice {
            problem: format!("the {} would run a gated model, and {reason}", all_of(&gated)),
            settings,
            change: gate_change(gate, &gated, &working_triggers, refusal),
        }
    }

    /// Returns `first`, followed by the settings that give these roles their models.
    fn with_origins(
        &self,
        first: Setting<'a>,
        roles: &[ColonyRole],
        launch: &Launch,
        role_models: &RoleModels,
    ) -> Vec<Setting<'a>> {
        [vec![first], self.origins(roles, launch, role_models)].concat()
    }

    /// The settings that give these roles their models.
    fn origins(&self, roles: &[ColonyRole], launch: &Launch, role_models: &RoleModels) -> Vec<Setting<'a>> {
        let is_session_from_settings = launch.models[ColonyRole::Queen as usize] == self.session_model.as_deref();
        let mut settings: Vec<Setting> = Vec::new();
        for &role in roles {
            let Some(assigned) = role_models.get(role) else { continue };
            if assigned.source == ModelSource::Session && !is_session_from_settings {
                continue;
            }
            if let Some(origin) = self.origin_of(role, assigned.source)
                && settings.iter().all(|known| known.key.path != origin.key.path)
            {
                settings.push(origin);
            }
        }
        settings
    }

    /// Says how to move a role from its retired model to a similar one. None if the provider has no such model.
    fn replacement(&self, role: ColonyRole, launch: &Launch, role_models: &RoleModels) -> Option<String> {
        let assigned = role_models.get(role)?;
        let old = ModelRef::parse(assigned.model)?;
        let new = old.successor()?;
        Some(match assigned.source {
            _ if !self.origins(&[role], launch, role_models).is_empty() => {
                format!("run `pilot-lint model replace {old} {new}`")
            }
            ModelSource::Session => format!("run the session on {new}"),
            _ => format!("pass {}: {}", quoted(&role.payload_field()), quoted(&new.to_string())),
        })
    }

    /// Suggests a model for a role. It prefers one already in use, if that ends this refusal and causes no other.
    fn model_to_pass(&self, role: ColonyRole, refusal: Refusal, launch: &Launch, role_models: &RoleModels) -> String {
        let models = &self.models;
        let listed = [models.providers(Some(role)), models.providers(None)].into_iter().find(|list| !list.is_empty());

        let candidates = listed.unwrap_or_default().iter().take(MAX_SUGGESTIONS);
        let providers = either(candidates.filter(|provider| models.permits(role, provider)));
        if role == ColonyRole::Queen && providers.is_empty() {
            return "run the session on another model".into();
        }
        if role == ColonyRole::Queen {
            return format!("run the session on a model from {providers}");
        }
        let before = models.check(launch).1;
        let helps = |model: &&str| {
            let after = models.check(&launch.with_model(role, Some(model))).1;
            after.iter().all(|left| *left != refusal && before.contains(left))
        };
        let field = role.payload_field();
        let in_use = role_models.iter().map(|(_, assigned)| assigned.model);
        match models.role_model(role).into_iter().chain(in_use).find(helps) {
            Some(model) => format!("pass {}: {}", quoted(&field), quoted(model)),
            None if listed.is_none() => format!("pass a provider/model as `{field}`"),
            None if providers.is_empty() => {
                format!("add a provider to both `allowedProviders` and the {role}'s own list")
            }
            None => format!("pass a model from {providers} as `{field}`"),
        }
    }
}

fn fields(roles: &[ColonyRole]) -> String {
    all_of(roles.iter().map(|role| code(role.payload_field())))
}

fn gate_change(gate: &Gate, gated: &[ColonyRole], triggers: &[String], refusal: Refusal) -> String {
    let other_model = match gated {
        [ColonyRole::Queen, ..] => "run the session on a model that is not gated".into(),
        _ => format!("pass a model that is not gated as {}", fields(gated)),
    };
    if !triggers.is_empty() {
        return format!("add {} to the goal, or {other_model}", either(triggers.iter().map(|trigger| quoted(trigger))));
    }
    let scout = gate.scout_words();
    match gate.trigger_words().iter().find(|trigger| !trigger.contains(&scout)) {
        Some(other) if refusal == Refusal::GateScoutOnly => {
            format!("write {} in the goal instead of {}, or {other_model}", quoted(other), quoted(&scout))
        }
        _ => other_model,
    }
}
