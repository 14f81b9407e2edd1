use super::reporting::{pin_without_gate, report};
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "gate-not-released",
    severity: Severity::Warning,
    summary: "the pinned release of pi-stack has no model gate",
    why: "Only untagged builds between 0.7.0 and 0.8.0 read the `spark*` keys. The tagged releases up to 0.7.0 have \
          no model gate, so any goal can use the Spark model.",
    evidence: "pi-stack: the tag v0.7.0",
    bad: r#"{"packages": ["npm:@aretw0/pi-stack@0.7.0"], "piStack": {"colonyPilot": {"modelPolicy": {"sparkGateEnabled": true}}}}"#,
    good: r#"{"packages": ["npm:@aretw0/pi-stack@0.8.0"], "piStack": {"colonyPilot": {"modelPolicy": {"modelGateEnabled": true, "gatedModelRefs": ["openai-codex/gpt-6-astra"]}}}}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let Some(gate) = cx.policy().map(|policy| policy.models.gate).filter(|gate| gate.is_on) else { return };
    let Some(pin) = pin_without_gate(cx) else { return };
    let message = "Spark is probably not gated: releases up to 0.7.0 have no model gate";
    let help = "pin pi-stack 0.8 or later, then run `pilot-lint --fix` to rename the keys";
    if let Some(finding) = report(cx, out, &[gate.switch()], message, help) {
        finding.related(pin, "the pinned release");
    }
}
