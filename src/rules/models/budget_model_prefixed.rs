use super::mentions::{ModelStatus, budget_provider, respell, status};
use crate::rules::prelude::*;
use crate::schema::TextKind;
use crate::schema::models::ModelRef;

pub const RULE: Rule = Rule {
    id: "budget-model-prefixed",
    severity: Severity::Error,
    summary: "a provider budget's `model` repeats its provider, or is a wildcard",
    why: "This is the one model in `piStack` that must be a bare id: pi-stack puts the rule's provider before it. \
          Otherwise it matches no usage, and the budget never blocks.",
    evidence: "pi-stack: the quota visibility extension",
    bad: r#"{"piStack": {"quotaVisibility": {"providerBudgets": {"openai-codex": {"model": "openai-codex/gpt-6-sol", "weeklyQuotaCostUsd": 10}}}}}"#,
    good: r#"{"piStack": {"quotaVisibility": {"providerBudgets": {"openai-codex": {"model": "gpt-6-sol", "weeklyQuotaCostUsd": 10}}}}}"#,
    files: &[],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    for named in cx.validation().named.iter().filter(|named| named.holds == TextKind::BareModel && cx.reads(named.key))
    {
        if named.text.contains(['*', '?']) {
            out.at(named.written, "this budget counts nothing and never blocks: wildcards are not expanded here")
                .help("name one model, or leave `model` out to cover the whole provider");
            continue;
        }
        let Some((provider, split)) = budget_provider(named).zip(ModelRef::parse(named.text)) else { continue };
        let whole = status(cx, ModelRef { provider, id: named.text });
        if split.provider.eq_ignore_ascii_case(provider) && !matches!(whole, ModelStatus::Known | ModelStatus::Retired)
        {
            let is_certain = whole == ModelStatus::Unknown;
            out.at(
                named.written,
                format!("this budget counts nothing and never blocks: pi-stack looks for {provider}/{}", named.text),
            )
            .severity(if is_certain { Severity::Error } else { Severity::Warning })
            .help(format!("write {}", quoted(split.id)))
            .fix(respell(named, split.id, Safety::safe_if(is_certain)))
            .precise();
        }
    }
}
