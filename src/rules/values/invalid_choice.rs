use crate::rules::prelude::*;
use crate::schema::ViolationKind;

pub const RULE: Rule = Rule {
    id: "invalid-choice",
    severity: Severity::Error,
    summary: "a value is not one of the choices for its key",
    why: "Most choices must match exactly, including letter case. For any other value, the runtime silently uses the \
          default. For an unknown thinking level, pi uses the lowest level of the model.",
    evidence: "pi: SettingsManager's getters; pi-stack: each extension's config resolver",
    bad: r#"{"defaultThinkingLevel": "High"}"#,
    good: r#"{"defaultThinkingLevel": "high"}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    super::effect::report(cx, out, &[ViolationKind::Choice]);
}
