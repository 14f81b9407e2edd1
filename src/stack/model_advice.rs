//! The advice for refusals of the model stage.

use super::{Advice, ColonyRole, Gate, Launch, ModelSource, Policy, Refusal, RoleModels, name_of};
use crate::pi::settings::Setting;
use crate::words::{all_of, code, either, quoted};

impl<'a> Policy<'a> {
    pub(super) fn advise_on_models(&self, refusal: Refusal, launch: &Launch) -> Advice<'a> {
        let (models, gate) = (&self.models, &self.models.gate);
        let role_models = models.check(launch).0.unwrap_or_default();
        let model = |role| role_models.get(role).map_or("", |assigned| assigned.model);
        let provider =
            |role| quoted(role_models.get(role).and_then(|assigned| assigned.provider()).unwrap_or_default());
        let with_origins = |first: Setting<'a>, roles: &[ColonyRole]| {
            let is_ours = launch.models[0] == self.session_model.as_deref();
            let sources = roles.iter().filter_map(|&role| Some((role, role_models.get(role)?.source)));
            let ours = sources.filter(|(_, source)| is_ours || *source != ModelSource::Session);
            let mut settings = vec![first];
            for origin in ours.filter_map(|(role, source)| models.origin_of(role, source, self.settings)) {
                if settings.iter().all(|known| known.key.path != origin.key.path) {
                    settings.push(origin);
                }
            }
            settings
        };
        let pass = |role| self.model_to_pass(role, refusal, launch, &role_models);
        let (problem, settings, change) = match refusal {
            Refusal::ExplicitModelMissing(role) => (
                format!("the call must name the {role}'s model"),
                vec![models.block.at("requireExplicitRoleModels")],
                pass(role),
            ),
            Refusal::NoEffectiveModel(role) => (
                format!("the {role} has no model, and there is no session model to fall back on"),
                vec![models.block.at("roleModels").at(role.name())],
                pass(role),
            ),
            Refusal::ModelRefNotFull(role) | Refusal::ModelInvalid(role) => (
                format!("the {role}'s model {} is not of the form provider/model", quoted(model(role))),
                with_origins(models.block.at("enabled"), &[role]),
                pass(role),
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
                    format!("the {leader} is on {first}, but the {} would not be", all_of(&others)),
                    with_origins(models.block.at("allowMixedProviders"), &others),
                    format!("pass a model of {first} as {}, or set `allowMixedProviders` to true", fields(&others)),
                )
            }
            Refusal::GateTriggerMissing | Refusal::GateScoutOnly => {
                let mut gated = gate.gated_roles(&role_models);
                gated.retain(|&role| models.is_active(role) || launch.models[role as usize].is_some());
                let opens =
                    |trigger: &String| gate.check(&format!("{} {trigger}", launch.goal), &role_models).is_none();
                // Each try reads the whole list again, and a few are enough to choose from.
                let openers: Vec<_> = gate.trigger_words().into_iter().take(8).filter(opens).collect();
                let (fault, first) = if refusal == Refusal::GateScoutOnly {
                    gated.retain(|&role| role != ColonyRole::Scout);
                    (format!("{} opens it for the scout only", quoted(&gate.scout_words())), gate.scout_trigger())
                } else {
                    ("the goal has no trigger".into(), gate.switch())
                };
                let mut settings = with_origins(first, &gated);
                settings.splice(1..1, gate.models().into_iter().chain([gate.triggers()]));
                (
                    format!("the {} would run a gated model, and {fault}", all_of(&gated)),
                    settings,
                    gate_change(gate, &gated, &openers, refusal),
                )
            }
            _ => (
                "there is no session model for the queen".into(),
                vec![models.block.at("requireHealthyCurrentModel")],
                "set `defaultProvider` and `defaultModel`, or say which one the session runs with --session-model"
                    .into(),
            ),
        };
        Advice { problem, settings, change }
    }

    /// Prefers a model that the settings or the call name already, if that ends this refusal and brings no other.
    fn model_to_pass(&self, role: ColonyRole, refusal: Refusal, launch: &Launch, role_models: &RoleModels) -> String {
        let models = &self.models;
        let listed = [models.providers(Some(role)), models.providers(None)].into_iter().find(|list| !list.is_empty());
        let fits = |provider: &&&str| models.permits(role, provider);
        let providers = either(listed.unwrap_or_default().iter().take(8).filter(fits));
        if role == ColonyRole::Queen {
            return format!("run the session on a model of {providers}");
        }
        let before = models.check(launch).1;
        let helps = |model: &&str| {
            let after = models.check(&launch.with_model(role, Some(model))).1;
            after.iter().all(|left| *left != refusal && before.contains(left))
        };
        let field = role.payload_field();
        match models
            .role_model(role)
            .into_iter()
            .chain(role_models.iter().map(|(_, assigned)| assigned.model))
            .find(helps)
        {
            Some(model) => format!("pass {}: {}", quoted(&field), quoted(model)),
            None if listed.is_none() => format!("pass a provider/model as `{field}`"),
            None if providers.is_empty() => format!("let the {role}'s two provider lists share a provider"),
            None => format!("pass a model of {providers} as `{field}`"),
        }
    }
}

fn fields(roles: &[ColonyRole]) -> String {
    all_of(roles.iter().map(|role| code(role.payload_field())))
}

fn gate_change(gate: &Gate, gated: &[ColonyRole], openers: &[String], refusal: Refusal) -> String {
    let swap = match gated {
        [ColonyRole::Queen, ..] => "run the session on a model that is not gated".into(),
        _ => format!("pass a model that is not gated as {}", fields(gated)),
    };
    if !openers.is_empty() {
        return format!("add {} to the goal, or {swap}", either(openers.iter().map(|trigger| quoted(trigger))));
    }
    let scout = gate.scout_words();
    match gate.trigger_words().iter().find(|trigger| !trigger.contains(&scout)) {
        Some(other) if refusal == Refusal::GateScoutOnly => {
            format!("write {} in the goal in place of {}, or {swap}", quoted(other), quoted(&scout))
        }
        _ => swap,
    }
}
