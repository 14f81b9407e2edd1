use super::reporting::{describe, has_invalid_value, report};
use crate::pi::settings::Setting;
use crate::rules::prelude::*;
use crate::stack::name_of;
use crate::stack::quotas::{Limit, limits, period};

pub const RULE: Rule = Rule {
    id: "budget-without-quota",
    severity: Severity::Warning,
    summary: "a provider budget, or one of its quotas, can never block",
    why: "A rule in `providerBudgets` counts only the quotas of its own period. A share counts only if the total \
          that it is a share of stands directly under `quotaVisibility`. A rule that is left with no quota never \
          blocks.",
    evidence: "pi-stack: the provider budgets of quota-visibility",
    bad: r#"{"piStack": {"quotaVisibility": {"providerBudgets": {"openai-codex": {"period": "weekly", "monthlyQuotaCostUsd": 100}}}}}"#,
    good: r#"{"piStack": {"quotaVisibility": {"providerBudgets": {"openai-codex": {"period": "monthly", "monthlyQuotaCostUsd": 100}}}}}"#,
    files: &[],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    if cx.root.at("piStack.quotaVisibility.providerBudgets").is_some() {
        let visibility = cx.settings().at("piStack.quotaVisibility");
        for (_, rule) in visibility.at("providerBudgets").entries() {
            check_rule(cx, rule, visibility, out);
        }
    }
}

fn check_rule(cx: &Context, rule: Setting, visibility: Setting, out: &mut Findings) {
    let Some(written) = rule.written().filter(|written| written.is_object()) else { return };
    let limits = limits(rule, visibility);
    let period = period(rule, &limits);
    let idle: Vec<_> = limits.iter().filter(|limit| !limit.counts_in(period)).collect();
    let never_blocks = idle.len() == limits.len();
    // A quota that is misspelt or of the wrong type is reported as that.
    let has_slip = || written.members().any(|(name, _)| rule.member(name).is_none_or(has_invalid_value));
    if (idle.is_empty() && !never_blocks) || has_slip() {
        return;
    }
    if limits.is_empty() && cx.job.role != Role::Example {
        let finding = out.at(written, format!("this budget has no {period} quota, so it never blocks"));
        finding.help(format!("add `{period}QuotaCostUsd`, `{period}QuotaTokens` or `{period}QuotaRequests`"));
        if let Some(period) = rule.at("period").written() {
            finding.related(period, describe(rule.at("period")));
        }
    }
    for limit in idle.into_iter().take(if never_blocks { 1 } else { usize::MAX }) {
        let Limit { setting, total, .. } = limit;
        let effect =
            if never_blocks { "this budget never blocks".into() } else { format!("{} is ignored", name_of(*setting)) };
        match total.filter(|_| limit.is_for_period(period)) {
            Some(total) => {
                let message = format!("{effect}: there is no {} to take a share of", name_of(total));
                report(
                    cx,
                    out,
                    &[*setting, total],
                    message,
                    format!("set {} directly under `quotaVisibility`", name_of(total)),
                );
            }
            None => {
                let message = format!("{effect}: the period is {period}, and only {period} quotas count");
                report(
                    cx,
                    out,
                    &[*setting, rule.at("period")],
                    message,
                    format!("write a {period} quota, or change `period`"),
                );
            }
        }
    }
}
