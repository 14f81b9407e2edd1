use super::reporting::{has_invalid_value, pin_without_gate, quoted_list, report};
use crate::rules::prelude::*;
use crate::schema::Generation;
use crate::stack::{Gate, Policy, RenamedKey, name_of};

pub const RULE: Rule = Rule {
    id: "stack-key-too-new",
    severity: Severity::Error,
    summary: "pi-stack 0.7 does not read the model gate keys of 0.8",
    why: "`modelGateEnabled` and the `gatedModel*` keys were added in pi-stack 0.8. Version 0.7 ignores them and \
          reads the `spark*` keys, which can gate only the Spark model. Only the last builds of 0.7 read \
          `requireOperatorClose`. The fix adds the old keys. It is unsafe, because it changes which launches pass or \
          who closes a task.",
    evidence: "pi-stack: the resolvers of 0.7 and 0.8",
    bad: r#"{"packages": ["npm:@aretw0/pi-stack@0.7.0"], "piStack": {"colonyPilot": {"modelPolicy": {"modelGateEnabled": true, "gatedModelRefs": ["openai-codex/gpt-6-astra"]}}}}"#,
    good: r#"{"packages": ["npm:@aretw0/pi-stack@0.8.0"], "piStack": {"colonyPilot": {"modelPolicy": {"modelGateEnabled": true, "gatedModelRefs": ["openai-codex/gpt-6-astra"]}}}}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let Some(policy) = cx.policy().filter(|policy| policy.settings.generation == Generation::SparkGate) else { return };
    check_gate(cx, policy, out);
    let close =
        RenamedKey::new(policy.settings, policy.settings.at("piStack.colonyPilot.projectTaskSync.requireHumanClose"));
    if let Some(pair) = close.filter(|pair| is_lost(pair)) {
        let message = "most builds of pi-stack 0.7 ignore `requireOperatorClose`";
        if let Some(finding) =
            report(cx, out, &[pair.new, pair.old], message, "give `requireHumanClose` the same value")
        {
            finding.severity(Severity::Warning).fix(add_old_keys(&[pair]));
        }
    }
}

fn check_gate(cx: &Context, policy: &Policy, out: &mut Findings) {
    let pairs @ [switch, ..] = RenamedKey::for_gate(policy.models.block);
    let list = policy.models.block.at("gatedModelRefs");
    let (is_on, is_wanted) = (switch.old.flag(), switch.new.flag());
    let lost: Vec<_> = pairs.into_iter().filter(is_lost).collect();
    let models = if is_wanted { list.texts() } else { Vec::new() };
    let other_models: Vec<_> = models.iter().copied().filter(|model| !Gate::is_spark(model)).collect();
    let loses_triggers = pairs[1..].iter().any(is_lost);

    let (subject, effect) = match lost.first() {
        _ if is_wanted && !is_on => (switch.new, "the model gate is off"),
        _ if !other_models.is_empty() => (list, "only Spark is gated"),
        Some(pair) => (pair.new, "it has no effect"),
        None => return,
    };
    let works_in_0_7 = other_models.is_empty() && pin_without_gate(cx).is_none();
    let help = if works_in_0_7 {
        "give the `spark*` keys the same values, or upgrade to pi-stack 0.8".into()
    } else if other_models.is_empty() {
        "upgrade to pi-stack 0.8, which can gate any model".into()
    } else {
        format!("upgrade to pi-stack 0.8, which can gate {}", quoted_list(&other_models))
    };
    let related = lost.iter().flat_map(|pair| [pair.new, pair.old]).chain([list]);
    let mut settings = vec![subject];
    settings.extend(related.filter(|setting| setting.written().is_some()));
    let message = format!("pi-stack 0.7 ignores {}, so {effect}", name_of(subject));
    let Some(finding) = report(cx, out, &settings, message, help) else { return };
    if !(is_wanted || (is_on && loses_triggers)) {
        finding.severity(Severity::Note);
    } else if works_in_0_7 && (is_on || !models.is_empty()) {
        finding.fix(add_old_keys(&lost));
    }
}

/// Whether the new key is written, and the old key has a different value.
fn is_lost(pair: &RenamedKey) -> bool {
    pair.new.written().is_some_and(|new| !new.is_null()) && !pair.agrees()
}

/// Returns `None` if one of the old keys is already written, or if a new key has an invalid value.
fn add_old_keys(pairs: &[RenamedKey]) -> Option<Fix> {
    let mut patches = Vec::new();
    for pair in pairs {
        if has_invalid_value(pair.new) {
            return None;
        }
        let new = pair.new.written()?;
        patches.push(Patch::add(new.parent()?, &[pair.old.key.name], NewValue::copy(new))?);
    }
    let names = all_of(pairs.iter().map(|pair| code(pair.old.key.name)));
    Some(Fix::new_unsafe(format!("add {names}"), patches))
}
