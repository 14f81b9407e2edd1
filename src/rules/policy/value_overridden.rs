use super::reporting::report;
use crate::rules::prelude::*;
use crate::stack::{Override, name_of, overrides};

pub const RULE: Rule = Rule {
    id: "value-overridden",
    severity: Severity::Error,
    summary: "pi-stack changes a value because it conflicts with another key",
    why: "Some values must stay above or below another value. For example, a hard limit must not be below its \
          warning level, and a checkpoint must come before compaction. pi-stack silently changes a value that breaks \
          this order. If the result depends on the model, this is a warning.",
    evidence: "pi-stack: the resolvers of quota-visibility, guardrails-core, custom-footer and context-watchdog",
    bad: r#"{"piStack": {"quotaVisibility": {"providerBudgets": {"openai-codex": {"weeklyQuotaCostUsd": 25, "hardPct": 70}}}}}"#,
    good: r#"{"piStack": {"quotaVisibility": {"providerBudgets": {"openai-codex": {"weeklyQuotaCostUsd": 25, "warnPct": 60, "hardPct": 70}}}}}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    if cx.root.get("piStack").is_none() {
        return;
    }
    for Override { setting, because: (other, value), in_force, is_raised, depends_on_model, is_certain } in
        overrides(cx.settings(), || cx.certain_startup()?.model)
    {
        if !setting.written().is_some_and(|written| cx.holds(written)) {
            continue;
        }
        let (verb, undo) = if is_raised { ("raises", "lower") } else { ("lowers", "raise") };
        let whose = if depends_on_model { "the footer's " } else { "" };
        let by_default = if other.written().is_none() { " by default" } else { "" };
        let (name, other_name) = (name_of(setting), name_of(other));
        let message = format!("pi-stack {verb} {name} to {in_force} and ignores this value");
        let help = format!("write {in_force}, or {undo} {whose}{other_name}, which is {value}{by_default}");
        if let Some(finding) = report(cx, out, &[setting, other], message, help) {
            finding.short_message(format!("pi-stack {verb} this value to {in_force}"));
            finding.severity(if is_certain { Severity::Error } else { Severity::Warning });
            // The default can depend on the provider. The help has the right value, but the label may not.
            if other.written().is_none() {
                finding.related.clear();
            }
        }
    }
}
