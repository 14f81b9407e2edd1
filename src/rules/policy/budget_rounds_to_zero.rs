use super::reporting::report;
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "budget-rounds-to-zero",
    severity: Severity::Error,
    summary: "a cost in the budget policy is so small that pi-stack rounds it to 0",
    why: "pi-stack rounds costs to four decimals and ignores a cost that becomes 0. So a very small cap means that \
          there is no cap. pi-stack 0.8 then rounds to cents, which can make the default cost 0.",
    evidence: "pi-stack: the budget resolver of colony-pilot",
    bad: r#"{"piStack": {"colonyPilot": {"budgetPolicy": {"enabled": true, "hardCapUsd": 1e-05}}}}"#,
    good: r#"{"piStack": {"colonyPilot": {"budgetPolicy": {"enabled": true, "hardCapUsd": 5}}}}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let Some(budget) = cx.policy().map(|policy| &policy.budget).filter(|budget| budget.is_on) else { return };
    let help = "write an amount in US dollars, 0.01 or more";
    if budget.cap.is_none() {
        let message = "this cap rounds to 0 and is ignored, so a launch has no cost limit";
        report(cx, out, &[budget.block.at("hardCapUsd")], message, help);
    }
    if budget.injects && budget.default.is_none_or(|cost| cost == 0.0) {
        let effect = if budget.check(None).1.is_empty() { "has no limit" } else { "is refused" };
        let message = format!("this cost rounds to 0, so a launch without `maxCost` {effect}");
        report(cx, out, &[budget.block.at("defaultMaxCostUsd")], message, help);
    }
}
