use super::reporting::report;
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "cap-optional",
    severity: Severity::Warning,
    summary: "a launch that gives no cost is not limited by the cost cap",
    why: "pi-stack compares the cap with the `maxCost` of the call. If `maxCost` is not required and no default is \
          added, a call without it runs with no cost limit.",
    evidence: "pi-stack: the budget stage of colony-pilot",
    bad: r#"{"piStack": {"colonyPilot": {"budgetPolicy": {"enabled": true, "requireMaxCost": false, "autoInjectMaxCost": false}}}}"#,
    good: r#"{"piStack": {"colonyPilot": {"budgetPolicy": {"enabled": true, "requireMaxCost": false}}}}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let Some(budget) = cx.policy().map(|policy| &policy.budget) else { return };
    if budget.is_on && !budget.requires_cost && !budget.injects {
        let mut settings = vec![budget.block.at("requireMaxCost"), budget.block.at("autoInjectMaxCost")];
        let cap = budget.block.at("hardCapUsd");
        if cap.written().is_some() {
            settings.push(cap);
        }
        let message = "a launch without `maxCost` is not checked against the cap and has no limit";
        let help = "turn on `requireMaxCost` or `autoInjectMaxCost`";
        report(cx, out, &settings, message, help);
    }
}
