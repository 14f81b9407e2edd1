use crate::rules::prelude::*;
use crate::schema::ViolationKind;

pub const RULE: Rule = Rule {
    id: "invalid-choice",
    severity: Severity::Error,
    summary: "a value is none of its key's choices",
    why: "Most choices are compared exactly, letter case included, and anything else silently gives the default. An \
          unknown thinking level gives the model's lowest.",
    evidence: "pi: SettingsManager's getters; pi-stack: each extension's config resolver",
    bad: r#"{"defaultThinkingLevel": "High"}"#,
    good: r#"{"defaultThinkingLevel": "high"}"#,
    files: &[],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    super::effect::report(cx, out, |kind| kind == ViolationKind::Choice);
}
