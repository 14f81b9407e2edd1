use super::reporting::report;
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "budget-rounds-to-zero",
    severity: Severity::Error,
    summary: "a budget figure is so small that pi-stack rounds it away",
    why: "Figures are rounded to four decimals, and one that comes to 0 is dropped: a tiny cap is no cap. pi-stack \
          0.8 rounds again to cents, which can leave a default cost of 0.",
    evidence: "pi-stack: the budget resolver of colony-pilot",
    bad: r#"{"piStack": {"colonyPilot": {"budgetPolicy": {"enabled": true, "hardCapUsd": 1e-05}}}}"#,
    good: r#"{"piStack": {"colonyPilot": {"budgetPolicy": {"enabled": true, "hardCapUsd": 5}}}}"#,
    files: &[],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let Some(budget) = cx.policy().map(|policy| &policy.budget).filter(|budget| budget.is_on) else { return };
    let help = "write a figure in US dollars, of at least a cent";
    if budget.cap.is_none() {
        let message = "this cap rounds to 0 and is dropped, so a launch may cost any amount";
        report(cx, out, &[budget.block.at("hardCapUsd")], message, help);
    }
    if budget.injects && budget.default.is_none_or(|cost| cost == 0.0) {
        let effect = if budget.check(None).1.is_empty() { "has no usable limit" } else { "is refused" };
        let message = format!("this default cost rounds to 0, so a launch without `maxCost` {effect}");
        report(cx, out, &[budget.block.at("defaultMaxCostUsd")], message, help);
    }
}
