use super::reporting::report;
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "cap-optional",
    severity: Severity::Warning,
    summary: "a launch escapes the cost cap by giving no cost",
    why: "The cap is compared with the call's `maxCost`. If that is neither required nor filled in, a call that \
          leaves it out runs with no limit at all.",
    evidence: "pi-stack: the budget stage of colony-pilot",
    bad: r#"{"piStack": {"colonyPilot": {"budgetPolicy": {"enabled": true, "requireMaxCost": false, "autoInjectMaxCost": false}}}}"#,
    good: r#"{"piStack": {"colonyPilot": {"budgetPolicy": {"enabled": true, "requireMaxCost": false}}}}"#,
    files: &[],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let Some(budget) = cx.policy().map(|policy| &policy.budget) else { return };
    if budget.is_on && !budget.requires_cost && !budget.injects {
        let cap = Some(budget.block.at("hardCapUsd")).filter(|cap| cap.written().is_some());
        let switches = ["requireMaxCost", "autoInjectMaxCost"].map(|name| budget.block.at(name));
        let message = "a launch that leaves out `maxCost` escapes the cap, and runs with no cost limit";
        let help = "turn on `requireMaxCost` or `autoInjectMaxCost`";
        report(cx, out, &switches.into_iter().chain(cap).collect::<Vec<_>>(), message, help);
    }
}
