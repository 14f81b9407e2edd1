use crate::rules::prelude::*;
use crate::schema::ViolationKind;

pub const RULE: Rule = Rule {
    id: "out-of-range",
    severity: Severity::Error,
    summary: "a number is outside the range of its key",
    why: "The runtime silently uses the nearest allowed number, or the default. For a few of pi's keys, pi does not \
          start. Zero never means \"no limit\": a cap of 0 becomes $20, and a retention of 0 days becomes one day.",
    evidence: "pi: SettingsManager's getters; pi-stack: each extension's config resolver",
    bad: r#"{"piStack": {"colonyPilot": {"candidateRetention": {"maxEntries": 1000}}}}"#,
    good: r#"{"piStack": {"colonyPilot": {"candidateRetention": {"maxEntries": 500}}}}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    super::effect::report(cx, out, &[ViolationKind::Low, ViolationKind::High, ViolationKind::Fraction]);
}
