use super::reporting::report;
use crate::pi::settings::Setting;
use crate::rules::prelude::*;
use crate::schema::Generation;
use crate::stack::{Delivery, Gate, Policy, name_of};

pub const RULE: Rule = Rule {
    id: "guard-not-enabled",
    severity: Severity::Warning,
    summary: "a colony guard is configured but not turned on",
    why: "The budget policy, the delivery policy and the model gate are off until their switch is set to true. Until \
          then, their other keys have no effect. Turning off the model policy also turns off the model gate and \
          `roleModels`. In other cases, if the file sets the switch to false itself, this is only a note.",
    evidence: "pi-stack: the policy resolvers of colony-pilot",
    bad: r#"{"piStack": {"colonyPilot": {"budgetPolicy": {"hardCapUsd": 5}}}}"#,
    good: r#"{"piStack": {"colonyPilot": {"budgetPolicy": {"enabled": true, "hardCapUsd": 5}}}}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let Some(policy) = cx.policy() else { return };
    let Policy { budget, models, delivery, .. } = policy;
    if !budget.is_on {
        let mut guards =
            ["hardCapUsd", "defaultMaxCostUsd", "minMaxCostUsd"].map(|name| budget.block.at(name)).to_vec();
        let provider_block = budget.block.at("enforceProviderBudgetBlock");
        if provider_block.flag() {
            guards.push(provider_block);
        }
        let enabled = budget.block.at("enabled");
        let switch = if enabled.flag() { budget.block.at("enforceOnAntColonyTool") } else { enabled };
        report_disabled(cx, out, switch, &guards, "a launch may cost any amount", default_severity(switch));
    }
    if !models.is_on {
        let mut guards = vec![models.gate.switch(), models.block.at("requireExplicitRoleModels")];
        guards.retain(|guard| guard.flag());
        let lists = ["allowedProviders", "allowedProvidersByRole", "roleModels"].map(|name| models.block.at(name));
        let is_filled = |list: &Setting| list.written().is_some_and(|it| it.children().next().is_some());
        guards.extend(lists.into_iter().filter(is_filled));
        // Someone who turns off the checks probably does not expect to lose the model gate and `roleModels` too.
        let has_role_models = is_filled(&models.block.at("roleModels"));
        let loses_more = models.gate.is_on || (has_role_models && models.block.at("autoInjectRoleModels").flag());
        let severity = if loses_more { Severity::Warning } else { Severity::Note };
        report_disabled(
            cx,
            out,
            models.block.at("enabled"),
            &guards,
            "models are not checked and `roleModels` is not used",
            severity,
        );
    } else if !models.gate.is_on
        && let Some(list) = models.gate.models().filter(|list| !list.texts().is_empty())
        && !Gate::new(models.block, Generation::SparkGate).is_on
    {
        let switch = models.gate.switch();
        report_disabled(cx, out, switch, &[list], "any goal may use the listed models", default_severity(switch));
    }
    let switch = delivery.block.at("enabled");
    if !delivery.is_on && switch.written().is_none() && delivery.mode().text() != Some(Delivery::BRANCH_MODE) {
        report_disabled(
            cx,
            out,
            switch,
            &[delivery.mode()],
            "a goal that asks to change the branch is not refused",
            Severity::Note,
        );
    }
}

fn default_severity(switch: Setting) -> Severity {
    if switch.written().is_some() { Severity::Note } else { Severity::Warning }
}

fn report_disabled(
    cx: &Context,
    out: &mut Findings,
    switch: Setting,
    guards: &[Setting],
    effect: &str,
    severity: Severity,
) {
    let mut settings: Vec<_> = guards.iter().copied().filter(|guard| guard.written().is_some()).collect();
    let Some(&first) = settings.first() else { return };
    let state = if switch.written().is_some() { "is false" } else { "is not set" };
    let message = format!("{} has no effect: {} {state}", name_of(first), name_of(switch));
    let change = format!("set {} to true", name_of(switch));
    settings.push(switch);
    if let Some(finding) = report(cx, out, &settings, message, format!("{change}; until then, {effect}")) {
        finding.severity(severity).short_message(format!("a guard has no effect: {} {state}", name_of(switch)));
        if severity == Severity::Warning
            && switch.written().is_none()
            && let Some(block) = switch.written_or_parent()
        {
            finding.fix(Fix::new_unsafe(change, [Patch::set(block, &[switch.key.name], NewValue::json(true))]));
        }
    }
}
