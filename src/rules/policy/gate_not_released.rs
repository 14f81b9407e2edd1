use super::reporting::{pin_without_gate, report};
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "gate-not-released",
    severity: Severity::Warning,
    summary: "the pinned release of pi-stack has no Spark gate",
    why: "The `spark*` keys were read only by untagged builds between 0.7.0 and 0.8.0. No tagged release up to 0.7.0 \
          gates any model.",
    evidence: "pi-stack: the tag v0.7.0",
    bad: r#"{"packages": ["npm:@aretw0/pi-stack@0.7.0"], "piStack": {"colonyPilot": {"modelPolicy": {"sparkGateEnabled": true}}}}"#,
    good: r#"{"packages": ["npm:@aretw0/pi-stack@0.8.0"], "piStack": {"colonyPilot": {"modelPolicy": {"modelGateEnabled": true, "gatedModelRefs": ["openai-codex/gpt-6-astra"]}}}}"#,
    files: &[],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let Some(gate) = cx.policy().map(|policy| policy.models.gate).filter(|gate| gate.is_on) else { return };
    let Some(pin) = pin_without_gate(cx) else { return };
    let message = "the Spark model is probably not gated: no tagged release of pi-stack up to 0.7.0 has a gate";
    let help = "pin pi-stack 0.8 or later, then run `pilot-lint --fix` to rename the gate's keys";
    report(cx, out, &[gate.switch()], message, help).map(|finding| finding.related(pin, "the pinned release"));
}
