use super::reporting::report;
use crate::json;
use crate::rules::prelude::*;
use crate::stack::{Refusal, dollars};

pub const RULE: Rule = Rule {
    id: "default-cost-refused",
    severity: Severity::Warning,
    summary: "a launch that gives no cost is refused by the budget policy",
    why: "A call without `maxCost` gets `defaultMaxCostUsd`, and pi-stack checks that like any other cost. It does \
          not adjust the default to fit. For example, a cap of 1 refuses the built-in default of 2.",
    evidence: "pi-stack: the budget stage of colony-pilot",
    bad: r#"{"piStack": {"colonyPilot": {"budgetPolicy": {"enabled": true, "hardCapUsd": 1}}}}"#,
    good: r#"{"piStack": {"colonyPilot": {"budgetPolicy": {"enabled": true, "hardCapUsd": 1, "defaultMaxCostUsd": 0.5}}}}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let Some(budget) = cx.policy().map(|policy| &policy.budget) else { return };
    // If no cost passes at all, `refuses-every-launch` reports it.
    if !budget.accepts_some_cost() {
        return;
    }
    let Some(&refusal) = budget.check(None).1.first() else { return };
    let (block, default) = (budget.block, budget.block.at("defaultMaxCostUsd"));
    let (cost, side, limit, name) = match refusal {
        Refusal::MaxCostAboveCap { cost, cap } => (cost, "above the cap", cap, "hardCapUsd"),
        Refusal::MaxCostBelowMin { cost, min } if cost > 0.0 => (cost, "below the minimum", min, "minMaxCostUsd"),
        _ => {
            // A file that writes both keys asks for this refusal on purpose.
            let (injects, requires) = (block.at("autoInjectMaxCost"), block.at("requireMaxCost"));
            if !budget.injects && requires.written().is_none() {
                let message = "a launch without `maxCost` is refused, because no default is added";
                let help = "if you want this, write `\"requireMaxCost\": true`";
                if let Some(finding) = report(cx, out, &[injects, requires], message, help) {
                    finding.severity(Severity::Note);
                }
            }
            return;
        }
    };
    let message = format!("the default cost, {}, is {side} of {}", dollars(cost), dollars(limit));
    let change = format!("set `defaultMaxCostUsd` to {}", json::number(limit));
    let help = format!("a launch without `maxCost` gets this cost and is refused; {change}, or change `{name}`");
    let patch =
        block.written().map(|block| Patch::set(block, &[default.key.name], NewValue::json(json::number(limit))));
    if let Some(finding) = report(cx, out, &[default, block.at(name)], message, help) {
        finding.fix(Fix::new_unsafe(change, patch));
    }
}
