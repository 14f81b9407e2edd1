use super::reporting::{active_gate, report};
use crate::rules::prelude::*;
use crate::stack::{Gate, RenamedKey, name_of};

pub const RULE: Rule = Rule {
    id: "scout-trigger-idle",
    severity: Severity::Warning,
    summary: "the scout-only trigger keeps nothing to the scout",
    why: "A goal opens the gate through the list of triggers. The scout-only trigger narrows that to the scout only \
          if it is in the list too, and never when \"planning recovery\" matches. Every other trigger opens the gated \
          models to all roles.",
    evidence: "pi-stack: the model stage of colony-pilot",
    bad: r#"{"piStack": {"colonyPilot": {"modelPolicy": {"modelGateEnabled": true, "gatedModelRefs": ["openai-codex/gpt-6-astra"], "gatedModelScoutOnlyTrigger": "recon"}}}}"#,
    good: r#"{"piStack": {"colonyPilot": {"modelPolicy": {"modelGateEnabled": true, "gatedModelRefs": ["openai-codex/gpt-6-astra"], "gatedModelGoalTriggers": ["outage", "recon"], "gatedModelScoutOnlyTrigger": "recon"}}}}"#,
    files: &[],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let Some((policy, gate)) = active_gate(cx) else { return };
    let (triggers, scout) = (gate.trigger_words(), gate.scout_words());
    let settings = [gate.scout_trigger(), gate.triggers()];
    if !triggers.contains(&scout) {
        // A trigger that is still under its other name is reported as that.
        let is_half_renamed =
            |pair: &RenamedKey| !pair.agrees() && pair.other_than(gate.generation).written().is_some();
        if RenamedKey::for_gate(policy.models.block)[1..].iter().any(is_half_renamed) {
            return;
        }
        let message = format!(
            "the scout-only trigger {} is not listed, so every trigger opens the gate for all roles",
            quoted(&scout)
        );
        let help = format!("add it to {}, or make one of those the scout-only trigger", name_of(gate.triggers()));
        report(cx, out, &settings, message, help);
    } else if scout.contains(Gate::RECOVERY_TRIGGER) && triggers.iter().any(|it| it == Gate::RECOVERY_TRIGGER) {
        let message = format!(
            "{} always opens the gate for all roles, so it cannot be scout-only",
            quoted(Gate::RECOVERY_TRIGGER)
        );
        report(cx, out, &settings, message, "choose other words for the scout-only trigger");
    }
}
