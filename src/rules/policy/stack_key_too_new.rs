use super::involved::{gateless_pin, is_misread, listed, report};
use crate::rules::prelude::*;
use crate::schema::Generation;
use crate::stack::{Gate, Policy, RenamedKey, name_of};

pub const RULE: Rule = Rule {
    id: "stack-key-too-new",
    severity: Severity::Error,
    summary: "pi-stack 0.7 does not read the keys of the 0.8 gate",
    why: "`modelGateEnabled` and the `gatedModel*` keys came with 0.8. Under 0.7 they do nothing, unless the \
          `spark*` keys say the same, and only the Spark model can be gated at all. `requireOperatorClose` is read \
          only by the last builds of 0.7.",
    evidence: "pi-stack: the resolvers of 0.7 and 0.8",
    bad: r#"{"packages": ["npm:@aretw0/pi-stack@0.7.0"], "piStack": {"colonyPilot": {"modelPolicy": {"modelGateEnabled": true, "gatedModelRefs": ["openai-codex/gpt-6-astra"]}}}}"#,
    good: r#"{"packages": ["npm:@aretw0/pi-stack@0.8.0"], "piStack": {"colonyPilot": {"modelPolicy": {"modelGateEnabled": true, "gatedModelRefs": ["openai-codex/gpt-6-astra"]}}}}"#,
    files: &[],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let Some(policy) = cx.policy().filter(|policy| policy.settings.generation == Generation::SparkGate) else { return };
    gate(cx, policy, out);
    let close =
        RenamedKey::new(policy.settings, policy.settings.at("piStack.colonyPilot.projectTaskSync.requireHumanClose"));
    if let Some(pair) = close.filter(|pair| is_lost(pair)) {
        let message = "most builds of pi-stack 0.7 ignore `requireOperatorClose`, and read `requireHumanClose`";
        if let Some(finding) = report(cx, out, &[pair.new, pair.old], message, "give both keys the same value") {
            finding.severity(Severity::Warning).fix(add_old_keys(&[pair]));
        }
    }
}

fn gate(cx: &Context, policy: &Policy, out: &mut Findings) {
    let (all, list) = (RenamedKey::for_gate(policy.models.block), policy.models.block.at("gatedModelRefs"));
    let (is_on, is_meant) = (all[0].old.flag(), all[0].new.flag());
    let differing: Vec<_> = all.into_iter().filter(|pair| is_lost(pair)).collect();
    let models = if is_meant { list.texts() } else { Vec::new() };
    let others: Vec<_> = models.iter().copied().filter(|model| !Gate::is_spark(model)).collect();
    let has_other_triggers = differing.iter().any(|pair| pair.new.key.path != all[0].new.key.path);

    let (subject, effect) = match differing.first() {
        _ if is_meant && !is_on => (all[0].new, "the gate is off".into()),
        _ if !others.is_empty() => (list, format!("it does not gate {}", listed(&others))),
        Some(pair) => (pair.new, format!("{} decides", name_of(pair.old))),
        None => return,
    };
    let can_be_said = others.is_empty() && gateless_pin(cx).is_none();
    let help = match can_be_said {
        true => "make the `spark*` keys say the same, or move to pi-stack 0.8",
        false => "move to pi-stack 0.8, which can gate any model",
    };
    let involved =
        differing.iter().flat_map(|pair| [pair.new, pair.old]).chain([list]).filter(|it| it.written().is_some());
    let settings: Vec<_> = [subject].into_iter().chain(involved).collect();
    let message = format!("pi-stack 0.7 ignores {}, so {effect}", name_of(subject));
    let Some(finding) = report(cx, out, &settings, message, help) else { return };
    if !(is_meant || (is_on && has_other_triggers)) {
        finding.severity(Severity::Note);
    } else if can_be_said && (is_on || !models.is_empty()) {
        finding.fix(add_old_keys(&differing));
    }
}

/// The new key is given a value, and the old one has another.
fn is_lost(pair: &RenamedKey) -> bool {
    pair.new.written().is_some_and(|new| !new.is_null()) && !pair.agrees()
}

/// None if one of them is written already.
fn add_old_keys(pairs: &[RenamedKey]) -> Option<Fix> {
    let add = |pair: &RenamedKey| {
        let new = pair.new.written().filter(|_| !is_misread(pair.new))?;
        Patch::add(new.parent()?, &[pair.old.key.name], NewValue::copy(new))
    };
    let names = all_of(pairs.iter().map(|pair| code(pair.old.key.name)));
    Some(Fix::safe(format!("add {names}"), pairs.iter().map(add).collect::<Option<Vec<_>>>()?))
}
