//! Finds the launches that would be refused once a profile is applied, because of values that the profile leaves.

use super::drift::Pin;
use super::{Choices, Profile, pins};
use crate::schema::models::ModelRef;
use crate::stack::{ColonyRole, MissingTools, ModelPolicy, ModelSource, Policy, Refusal};

/// A problem that `mixed` has, although neither the file nor the profile that it is made from has it.
pub fn refusal_of_mixture(mixed: &Policy, file: &Policy, profile: &Policy) -> Option<String> {
    let is_new =
        |has_problem: &dyn Fn(&Policy) -> bool| has_problem(mixed) && !has_problem(file) && !has_problem(profile);
    if is_new(&|policy| policy.models.provider_conflict().is_some()) {
        return Some("the provider lists have no provider in common".into());
    }
    if is_new(&|policy| policy.budget.refuses_all()) {
        return Some("`minMaxCostUsd` is above `hardCapUsd`".into());
    }
    let refusal = goal_only_refusals(mixed).into_iter().find(|refusal| {
        is_new(&|policy| goal_only_refusals(policy).iter().any(|other| other.to_string() == refusal.to_string()))
    })?;
    Some(mixed.advise(refusal, &mixed.goal_only()).problem)
}

fn goal_only_refusals<'p>(policy: &'p Policy) -> Vec<Refusal<'p>> {
    let verdict = policy.check(&policy.goal_only(), &MissingTools::default());
    [verdict.refusals, verdict.later].concat()
}

/// Why the session model or a chosen model would get launches refused under `policy`, the result of applying `profile`.
pub fn refusal_of_models(profile: &Profile, choices: &Choices, policy: &Policy) -> Option<String> {
    let sets_model_policy = |pin: &Pin| pin.pointer.starts_with("/piStack/colonyPilot/modelPolicy/");
    let changes_models = choices.session_model.is_some()
        || !choices.roles.is_empty()
        || pins([profile], policy.settings.generation).iter().any(sets_model_policy);
    if !changes_models || !policy.models.is_on {
        return None;
    }
    refusal_of_chosen_roles(&policy.models, choices).or_else(|| refusal_of_session_model(policy))
}

fn refusal_of_chosen_roles(models: &ModelPolicy, choices: &Choices) -> Option<String> {
    for (role, model) in &choices.roles {
        if !models.permits(*role, model.provider) {
            return Some(format!("the {role} may not use `{}`, so {model} would get launches refused", model.provider));
        }
        if !models.allows_mixing && choices.roles.iter().any(|(_, other)| other.provider != model.provider) {
            return Some("providers may not be mixed, so these role models would get launches refused".into());
        }
    }
    None
}

fn refusal_of_session_model(policy: &Policy) -> Option<String> {
    let models = &policy.models;
    let session = ModelRef::parse(policy.session_model.as_deref()?)?;
    let launch = policy.goal_only();
    let (Some(role_models), refusals) = models.check(&launch) else { return None };
    let uses_session_model = |role| role_models.get(role).is_some_and(|model| model.source == ModelSource::Session);
    // When mixing is off, a role must use the session's provider even if the call names a model for it.
    let refused_role = ColonyRole::ALL.into_iter().find(|&role| {
        let needs_provider = models.is_active(role) && (uses_session_model(role) || !models.allows_mixing);
        needs_provider && !models.permits(role, session.provider)
    });
    let is_gated = refusals.contains(&Refusal::GateTriggerMissing)
        && models.gate.gated_roles(&role_models).contains(&ColonyRole::Queen);

    let cause = if let Some(role) = refused_role {
        let relation = match role {
            ColonyRole::Queen => "runs it",
            _ if uses_session_model(role) => "uses it by default",
            _ => "must use the same provider",
        };
        format!("the {role} {relation}, but may not use `{}`", session.provider)
    } else if refusals.contains(&Refusal::MixedProviders) {
        "providers may not be mixed, and the roles use another one".into()
    } else if is_gated {
        "the model gate blocks it, so every goal would need a trigger".into()
    } else {
        return None;
    };
    let origin = if policy.is_session_from_list() { ", which `enabledModels` selects," } else { "" };
    Some(format!("the session model {session}{origin} would get launches refused: {cause}"))
}
