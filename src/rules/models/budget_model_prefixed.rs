use super::mentions::{budget_provider, respell, status};
use super::repeated_prefix;
use crate::rules::prelude::*;
use crate::schema::TextKind;
use crate::schema::models::ModelRef;

pub const RULE: Rule = Rule {
    id: "budget-model-prefixed",
    severity: Severity::Error,
    summary: "the `model` of a provider budget repeats its provider, or has a wildcard",
    why: "This is the only model in `piStack` that must be an id without a provider, because pi-stack adds the \
          budget's provider to it. Any other form matches no usage, so the budget never blocks a launch.",
    evidence: "pi-stack: the quota visibility extension",
    bad: r#"{"piStack": {"quotaVisibility": {"providerBudgets": {"openai-codex": {"model": "openai-codex/gpt-6-sol", "weeklyQuotaCostUsd": 10}}}}}"#,
    good: r#"{"piStack": {"quotaVisibility": {"providerBudgets": {"openai-codex": {"model": "gpt-6-sol", "weeklyQuotaCostUsd": 10}}}}}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    for named in cx.validation().named.iter().filter(|named| named.holds == TextKind::BareModel && cx.reads(named.key))
    {
        if named.text.contains(['*', '?']) {
            out.at(named.written, "wildcards do not work here, so this budget never blocks a launch")
                .help("name one model, or remove `model` to cover every model of the provider");
            continue;
        }
        let (Some(provider), Some(split)) = (budget_provider(named), ModelRef::parse(named.text)) else { continue };
        let status = status(cx, ModelRef { provider, id: named.text });
        if !split.provider.eq_ignore_ascii_case(provider) || status.is_listed() {
            continue;
        }
        let (severity, safety) = repeated_prefix::assess(cx, status, ModelRef { provider, id: split.id });
        out.at(named.written, "`model` repeats the provider, so this budget never blocks a launch")
            .severity(severity)
            .help(format!("write {}; pi-stack now counts the usage of {provider}/{}", quoted(split.id), named.text))
            .fix(respell(named, split.id, safety))
            .precise();
    }
}
