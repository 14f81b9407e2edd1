use super::reporting::{active_gate, report};
use crate::rules::prelude::*;
use crate::schema::Generation;
use crate::stack::Gate;

pub const RULE: Rule = Rule {
    id: "gate-without-models",
    severity: Severity::Warning,
    summary: "the model gate is on, but lists no model",
    why: "In pi-stack 0.8, the model gate blocks only the models in `gatedModelRefs`, and that list is empty by \
          default. Unlike 0.7, it does not recognize the Spark model by its name.",
    evidence: "pi-stack: the model stage of colony-pilot",
    bad: r#"{"piStack": {"colonyPilot": {"modelPolicy": {"modelGateEnabled": true}}}}"#,
    good: r#"{"piStack": {"colonyPilot": {"modelPolicy": {"modelGateEnabled": true, "gatedModelRefs": ["openai-codex/gpt-6-astra"]}}}}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let Some((policy, gate)) = active_gate(cx) else { return };
    let Some(list) = gate.models() else { return };
    let has_items = list.written().is_some_and(|list| list.items().next().is_some());
    // If the old switch is on too, `stack-key-renamed` reports the unfinished rename.
    if !has_items && !Gate::new(policy.models.block, Generation::SparkGate).is_on {
        let help = "list the reserved models in `gatedModelRefs`, each as provider/model";
        report(cx, out, &[gate.switch(), list], "the model gate is on but lists no model, so it blocks nothing", help);
    }
}
