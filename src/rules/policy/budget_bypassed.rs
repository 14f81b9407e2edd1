use super::reporting::report;
use crate::rules::prelude::*;
use crate::stack::blocking::{Blocker, hides_spending};
use crate::stack::name_of;
use crate::words::counted;

pub const RULE: Rule = Rule {
    id: "budget-bypassed",
    severity: Severity::Warning,
    summary: "a setting lets spending get past the provider budgets",
    why: "pi-stack works out what was spent from the transcripts of recent sessions. It does not see spending that is \
          older than the look-back, or sessions that pi's `sessionDir` puts in another directory. It also lets \
          through any goal or prompt that contains the override token, even as a part of a word, so a very short \
          token turns the block off.",
    evidence: "pi-stack: analyzeQuota and parseBudgetOverrideReason",
    bad: r#"{"piStack": {"guardrailsCore": {"providerBudgetGovernor": {"enabled": true, "lookbackDays": 7}}, "quotaVisibility": {"providerBudgets": {"openai-codex": {"monthlyQuotaCostUsd": 100}}}}}"#,
    good: r#"{"piStack": {"guardrailsCore": {"providerBudgetGovernor": {"enabled": true, "lookbackDays": 30}}, "quotaVisibility": {"providerBudgets": {"openai-codex": {"monthlyQuotaCostUsd": 100}}}}}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

/// A run of letters up to this long is likely to be a word, or a part of one, in an ordinary goal.
const MAX_COMMON_WORD: usize = 5;

fn check(cx: &Context, out: &mut Findings) {
    if cx.root.at("piStack.quotaVisibility.providerBudgets").is_none() {
        return;
    }
    let Some(first) = cx.blockers().first() else { return };
    let Some(period) = cx.budgets().longest_period() else { return };
    for &Blocker { lookback, override_token, .. } in cx.blockers() {
        if let Some(days) = lookback.number().filter(|days| *days < period.days().into()) {
            let message = format!("a {period} budget sees only {} of spending", counted(days as usize, "day"));
            report(cx, out, &[lookback], message, format!("set {} to {} or more", name_of(lookback), period.days()));
        }
        if let Some(token) = override_token
            && let Some(text) = token.text().filter(|text| is_in_ordinary_text(text))
        {
            let message = format!("any text that contains {} overrides the provider budgets", quoted(text));
            report(
                cx,
                out,
                &[token],
                message,
                "use a token that nobody writes by chance, such as \"budget-override:\"",
            );
        }
    }
    let session_dir = cx.settings().at("sessionDir");
    if hides_spending(session_dir) {
        let message = "provider budgets do not count the sessions in this directory";
        let help = "pi-stack reads spending only from pi's default session directory; remove `sessionDir`";
        report(cx, out, &[session_dir, first.switch], message, help);
    }
}

fn is_in_ordinary_text(token: &str) -> bool {
    let length = token.chars().count();
    length == 1 || (length <= MAX_COMMON_WORD && token.chars().all(char::is_alphabetic))
}
