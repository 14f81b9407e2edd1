use super::reporting::{describe, has_invalid_value, report};
use crate::rules::prelude::*;
use crate::stack::name_of;
use crate::stack::quotas::ProviderBudget;

pub const RULE: Rule = Rule {
    id: "budget-without-quota",
    severity: Severity::Warning,
    summary: "a provider budget, or one of its quotas, can never block the provider",
    why: "An entry of `providerBudgets` uses only the quotas of its own period, weekly or monthly. A share (a \
          percentage of a total) works only if that total is set directly under `quotaVisibility`. An entry with no \
          working quota never blocks its provider.",
    evidence: "pi-stack: the provider budgets of quota-visibility",
    bad: r#"{"piStack": {"quotaVisibility": {"providerBudgets": {"openai-codex": {"period": "weekly", "monthlyQuotaCostUsd": 100}}}}}"#,
    good: r#"{"piStack": {"quotaVisibility": {"providerBudgets": {"openai-codex": {"period": "monthly", "monthlyQuotaCostUsd": 100}}}}}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    if cx.root.at("piStack.quotaVisibility.providerBudgets").is_some() {
        for budget in cx.budgets().written() {
            check_budget(cx, budget, out);
        }
    }
}

fn check_budget(cx: &Context, budget: &ProviderBudget, out: &mut Findings) {
    let (rule, period) = (budget.rule, budget.period);
    let Some(written) = rule.written().filter(|written| written.is_object()) else { return };
    let limits = &budget.quotas;
    let mut ignored: Vec<_> =
        limits.iter().filter(|limit| limit.period != period || limit.amount().is_none()).collect();
    let never_blocks = ignored.len() == limits.len();
    if ignored.is_empty() && !never_blocks {
        return;
    }
    // Other rules report a quota that is misspelled or has the wrong type.
    if written.members().any(|(name, _)| rule.member(name).is_none_or(has_invalid_value)) {
        return;
    }
    if limits.is_empty() && !cx.job.is_example() {
        let finding = out.at(written, format!("this budget has no {period} quota, so it never blocks the provider"));
        finding.help(format!("add `{period}QuotaCostUsd`, `{period}QuotaTokens` or `{period}QuotaRequests`"));
        if let Some(period) = rule.at("period").written() {
            finding.related(period, describe(rule.at("period")));
        }
    }
    if never_blocks {
        // The whole budget is one mistake, so it gets one finding.
        ignored.truncate(1);
    }
    let effect = if never_blocks { "this budget never blocks" } else { "this limit is ignored" };
    for limit in ignored {
        if limit.period == period
            && let Some(total) = limit.total
        {
            let message = format!("{effect}, because {} is not set", name_of(total));
            let help = format!("this is a share of a total; set {} directly under `quotaVisibility`", name_of(total));
            report(cx, out, &[limit.setting, total], message, help);
        } else {
            let message = format!("{effect}: a {period} budget uses only {period} quotas");
            let help = format!("write a {period} quota, or change `period`");
            report(cx, out, &[limit.setting, rule.at("period")], message, help);
        }
    }
}
