use super::reporting::{active_gate, describe_roles, is_placeholder_provider, report};
use crate::rules::prelude::*;
use crate::stack::{ColonyRole, ModelSource};

pub const RULE: Rule = Rule {
    id: "default-model-gated",
    severity: Severity::Warning,
    summary: "a role's default model is gated, so ordinary goals are refused",
    why: "The model gate allows a reserved (gated) model only if the goal contains a trigger phrase. It checks the \
          model of every role, including the queen. If `roleModels` or the session uses a gated model, the goal \
          needs a trigger even when the call names no model.",
    evidence: "pi-stack: the model stage of colony-pilot",
    bad: r#"{"piStack": {"colonyPilot": {"modelPolicy": {"modelGateEnabled": true, "gatedModelRefs": ["openai-codex/gpt-6-astra"], "roleModels": {"worker": "openai-codex/gpt-6-astra"}}}}}"#,
    good: r#"{"piStack": {"colonyPilot": {"modelPolicy": {"modelGateEnabled": true, "gatedModelRefs": ["openai-codex/gpt-6-astra"], "roleModels": {"worker": "openai-codex/gpt-6-sol"}}}}}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let Some((policy, gate)) = active_gate(cx) else { return };
    let Some(role_models) = policy.models.check(&policy.goal_only()).0 else { return };
    let mut gate_settings = vec![gate.switch()];
    gate_settings.extend(gate.models());

    let (mut roles, mut entries) = (Vec::new(), Vec::new());
    for role in gate.gated_roles(&role_models) {
        let Some(assigned) = role_models.get(role) else { continue };
        if assigned.provider().is_none_or(|provider| is_placeholder_provider(cx, provider)) {
            continue;
        }
        if role == ColonyRole::Queen {
            let settings = [policy.session_origin.as_slice(), &gate_settings].concat();
            let message = "the session model is gated, so a goal without a trigger is refused";
            let help = format!(
                "choose a session model that is not gated; the scout-only trigger does not allow {}",
                assigned.model
            );
            report(cx, out, &settings, message, help);
        } else if assigned.source == ModelSource::RoleModels {
            roles.push(role);
            entries.extend(policy.origin_of(role, assigned.source));
        }
    }
    if !roles.is_empty() {
        let message = format!("ordinary goals are refused: {} would use a gated model", describe_roles(&roles));
        let help = "use an ordinary model in `roleModels`, and name the gated model only in the calls that need it";
        report(cx, out, &[entries, gate_settings].concat(), message, help);
    }
}
