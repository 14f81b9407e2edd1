use super::reporting::report;
use crate::pi::settings::Setting;
use crate::rules::prelude::*;
use crate::schema::Generation;
use crate::stack::{Delivery, Gate, Policy, name_of};

pub const RULE: Rule = Rule {
    id: "guard-not-enabled",
    severity: Severity::Warning,
    summary: "a colony guard is configured but not switched on",
    why: "The budget policy, the delivery policy and the model gate are off until their switch is true, whatever \
          else their block says. The model policy's switch also turns off the gate and `roleModels`. Otherwise, where \
          the file itself says false, this is only a note.",
    evidence: "pi-stack: the policy resolvers of colony-pilot",
    bad: r#"{"piStack": {"colonyPilot": {"budgetPolicy": {"hardCapUsd": 5}}}}"#,
    good: r#"{"piStack": {"colonyPilot": {"budgetPolicy": {"enabled": true, "hardCapUsd": 5}}}}"#,
    files: &[],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let Some(policy) = cx.policy() else { return };
    let Policy { budget, models, delivery, .. } = policy;
    if !budget.is_on {
        let mut guards =
            ["hardCapUsd", "defaultMaxCostUsd", "minMaxCostUsd"].map(|name| budget.block.at(name)).to_vec();
        guards.extend(Some(budget.block.at("enforceProviderBudgetBlock")).filter(|block| block.flag()));
        let enabled = budget.block.at("enabled");
        let switch = if enabled.flag() { budget.block.at("enforceOnAntColonyTool") } else { enabled };
        idle(cx, out, switch, &guards, "a launch may cost any amount", usual_level(switch));
    }
    if !models.is_on {
        let mut guards = vec![models.gate.switch(), models.block.at("requireExplicitRoleModels")];
        guards.retain(|guard| guard.flag());
        let lists = ["allowedProviders", "allowedProvidersByRole", "roleModels"].map(|name| models.block.at(name));
        let is_filled = |list: &Setting| list.written().is_some_and(|it| it.children().next().is_some());
        guards.extend(lists.into_iter().filter(is_filled));
        // Whoever switches the checks off hardly means to lose the gate and the roles' models with them.
        let has_role_models = is_filled(&models.block.at("roleModels"));
        let loses_more = models.gate.is_on || (has_role_models && models.block.at("autoInjectRoleModels").flag());
        let level = if loses_more { Severity::Warning } else { Severity::Note };
        idle(cx, out, models.block.at("enabled"), &guards, "no model is checked, gated or put in", level);
    } else if !models.gate.is_on
        && let Some(list) = models.gate.models().filter(|list| !list.texts().is_empty())
        && !Gate::new(models.block, Generation::SparkGate).is_on
    {
        let switch = models.gate.switch();
        idle(cx, out, switch, &[list], "any goal may use the listed models", usual_level(switch));
    }
    let switch = delivery.block.at("enabled");
    if !delivery.is_on && switch.written().is_none() && delivery.mode().text() != Some(Delivery::BRANCH_MODE) {
        idle(cx, out, switch, &[delivery.mode()], "a goal that asks for the branch is not refused", Severity::Note);
    }
}

fn usual_level(switch: Setting) -> Severity {
    if switch.written().is_some() { Severity::Note } else { Severity::Warning }
}

fn idle(cx: &Context, out: &mut Findings, switch: Setting, guards: &[Setting], effect: &str, level: Severity) {
    let mut settings: Vec<_> = guards.iter().copied().filter(|guard| guard.written().is_some()).collect();
    let Some(&first) = settings.first() else { return };
    let state = if switch.written().is_some() { "is false" } else { "is off by default" };
    let message = format!("{} is not enforced: {} {state}, so {effect}", name_of(first), name_of(switch));
    let change = format!("set {} to true", name_of(switch));
    settings.push(switch);
    if let Some(finding) = report(cx, out, &settings, message, change.as_str()) {
        let block = switch.written_or_parent().filter(|_| level == Severity::Warning && switch.written().is_none());
        let patch = block.map(|block| Patch::set(block, &[switch.key.name], NewValue::json(true)));
        finding.severity(level).fix(patch.map(|patch| Fix::new_unsafe(change, [patch])));
    }
}
