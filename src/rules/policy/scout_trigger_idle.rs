use super::reporting::{active_gate, report};
use crate::rules::prelude::*;
use crate::stack::{Gate, RenamedKey, name_of};

pub const RULE: Rule = Rule {
    id: "scout-trigger-idle",
    severity: Severity::Warning,
    summary: "the scout-only trigger does not limit gated models to the scout",
    why: "A goal may use gated models if it contains a phrase from the list of triggers. The scout-only trigger \
          limits those models to the scout, but only if it is also in that list and the goal does not match \
          \"planning recovery\". Every other trigger allows gated models for all roles.",
    evidence: "pi-stack: the model stage of colony-pilot",
    bad: r#"{"piStack": {"colonyPilot": {"modelPolicy": {"modelGateEnabled": true, "gatedModelRefs": ["openai-codex/gpt-6-astra"], "gatedModelScoutOnlyTrigger": "recon"}}}}"#,
    good: r#"{"piStack": {"colonyPilot": {"modelPolicy": {"modelGateEnabled": true, "gatedModelRefs": ["openai-codex/gpt-6-astra"], "gatedModelGoalTriggers": ["outage", "recon"], "gatedModelScoutOnlyTrigger": "recon"}}}}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let Some((policy, gate)) = active_gate(cx) else { return };
    let (triggers, scout) = (gate.trigger_words(), gate.scout_words());
    let settings = [gate.scout_trigger(), gate.triggers()];
    if !triggers.contains(&scout) {
        // Other rules report a trigger that is written under the key of the other version.
        let is_half_renamed =
            |pair: &RenamedKey| !pair.agrees() && pair.other_than(gate.generation).written().is_some();
        if RenamedKey::for_gate(policy.models.block)[1..].iter().any(is_half_renamed) {
            return;
        }
        let message = format!("the scout-only trigger {} is not in the trigger list", quoted(&scout));
        let help = format!(
            "every trigger now allows gated models for all roles; add this one to {}, or use one from that list",
            name_of(gate.triggers())
        );
        if let Some(finding) = report(cx, out, &settings, message, help) {
            finding.short_message("the scout-only trigger is not in the trigger list");
        }
    } else if scout.contains(Gate::RECOVERY_TRIGGER) && triggers.iter().any(|it| it == Gate::RECOVERY_TRIGGER) {
        let message = format!("{} cannot be scout-only: it always allows all roles", quoted(Gate::RECOVERY_TRIGGER));
        report(cx, out, &settings, message, "choose another phrase for the scout-only trigger");
    }
}
