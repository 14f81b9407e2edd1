use super::reporting::{active_gate, is_placeholder_provider, report};
use crate::rules::prelude::*;
use crate::stack::{ColonyRole, ModelSource};

pub const RULE: Rule = Rule {
    id: "default-model-gated",
    severity: Severity::Warning,
    summary: "a role's default model is gated, so ordinary goals are refused",
    why: "The gate looks at the model of every role, the queen's included, however the role came by it. With a gated \
          model in `roleModels` or as the session model, a goal needs a trigger even when the call names no model.",
    evidence: "pi-stack: the model stage of colony-pilot",
    bad: r#"{"piStack": {"colonyPilot": {"modelPolicy": {"modelGateEnabled": true, "gatedModelRefs": ["openai-codex/gpt-6-astra"], "roleModels": {"worker": "openai-codex/gpt-6-astra"}}}}}"#,
    good: r#"{"piStack": {"colonyPilot": {"modelPolicy": {"modelGateEnabled": true, "gatedModelRefs": ["openai-codex/gpt-6-astra"], "roleModels": {"worker": "openai-codex/gpt-6-sol"}}}}}"#,
    files: &[],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let Some((policy, gate)) = active_gate(cx) else { return };
    let Some(role_models) = policy.models.check(&policy.goal_only()).0 else { return };
    let mut gated = gate.gated_roles(&role_models);
    gated.retain(|role| {
        role_models.get(*role).is_some_and(|it| it.provider().is_some_and(|name| !is_placeholder_provider(cx, name)))
    });
    let reserving = || [gate.switch()].into_iter().chain(gate.models());

    if gated.contains(&ColonyRole::Queen) {
        let settings: Vec<_> = [policy.settings.at("defaultModel")].into_iter().chain(reserving()).collect();
        let message =
            "the session model is gated, so every colony goal needs a trigger, and the scout-only one is never enough";
        report(cx, out, &settings, message, "choose a session model that is not gated");
    }
    gated.retain(|role| role_models.get(*role).is_some_and(|assigned| assigned.source == ModelSource::RoleModels));
    if !gated.is_empty() {
        let entries =
            gated.iter().filter_map(|role| policy.models.origin_of(*role, ModelSource::RoleModels, policy.settings));
        let message =
            format!("a goal without a trigger is refused: `roleModels` gives the {} a gated model", all_of(&gated));
        let help = "put an ordinary model here, and name the gated one in the calls that need it";
        report(cx, out, &entries.chain(reserving()).collect::<Vec<_>>(), message, help);
    }
}
