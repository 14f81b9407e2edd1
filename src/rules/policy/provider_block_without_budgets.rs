use super::reporting::report;
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "provider-block-without-budgets",
    severity: Severity::Warning,
    summary: "blocking of providers is on, but no provider has a budget",
    why: "`enforceProviderBudgetBlock` and `providerBudgetGovernor` block a provider after it has used up its budget \
          in `quotaVisibility.providerBudgets`. If there are no budgets, they never block anything.",
    evidence: "pi-stack: the provider budget stage of colony-pilot, and guardrails-core",
    bad: r#"{"piStack": {"guardrailsCore": {"providerBudgetGovernor": {"enabled": true}}}}"#,
    good: r#"{"piStack": {"guardrailsCore": {"providerBudgetGovernor": {"enabled": true}}, "quotaVisibility": {"providerBudgets": {"openai-codex": {"weeklyQuotaCostUsd": 25}}}}}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let Some(stack) = cx.root.get("piStack") else { return };
    if stack.at("quotaVisibility.providerBudgets").is_some_and(|rules| rules.children().next().is_some()) {
        return;
    }
    let mut settings: Vec<_> = cx.blockers().iter().map(|blocker| blocker.switch).collect();
    if !settings.is_empty() {
        settings.push(cx.settings().at("piStack.quotaVisibility.providerBudgets"));
        let message = "no provider has a budget, so this setting blocks nothing";
        report(cx, out, &settings, message, "give each provider a quota in `piStack.quotaVisibility.providerBudgets`");
    }
}
