use super::reporting::{active_gate, report};
use crate::rules::prelude::*;
use crate::schema::Generation;
use crate::stack::Gate;

pub const RULE: Rule = Rule {
    id: "gate-without-models",
    severity: Severity::Warning,
    summary: "the model gate is on, but lists no model",
    why: "In pi-stack 0.8 the gate stops only the models in `gatedModelRefs`, which is empty by default. It no \
          longer knows the Spark model by its name.",
    evidence: "pi-stack: the model stage of colony-pilot",
    bad: r#"{"piStack": {"colonyPilot": {"modelPolicy": {"modelGateEnabled": true}}}}"#,
    good: r#"{"piStack": {"colonyPilot": {"modelPolicy": {"modelGateEnabled": true, "gatedModelRefs": ["openai-codex/gpt-6-astra"]}}}}"#,
    files: &[],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let Some((policy, gate)) = active_gate(cx) else { return };
    let Some(list) = gate.models() else { return };
    let has_items = list.written().is_some_and(|list| list.items().next().is_some());
    // Beside the old switch, this is a rename that is half done.
    if !has_items && !Gate::new(policy.models.block, Generation::SparkGate).is_on {
        let help = "list the reserved models in `gatedModelRefs`, each as provider/model";
        report(cx, out, &[gate.switch(), list], "the gate is on but lists no model, so it stops nothing", help);
    }
}
