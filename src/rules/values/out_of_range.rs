use crate::rules::prelude::*;
use crate::schema::ViolationKind;

pub const RULE: Rule = Rule {
    id: "out-of-range",
    severity: Severity::Error,
    summary: "a number is outside its key's range",
    why: "The runtime clamps the number or uses the default, without a word; a few of pi's keys end its start instead. \
          Zero never means \"no limit\": a cap of 0 is 20, and a retention of 0 days is one day.",
    evidence: "pi: SettingsManager's getters; pi-stack: each extension's config resolver",
    bad: r#"{"piStack": {"colonyPilot": {"candidateRetention": {"maxEntries": 1000}}}}"#,
    good: r#"{"piStack": {"colonyPilot": {"candidateRetention": {"maxEntries": 500}}}}"#,
    files: &[],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    super::effect::report(cx, out, |kind| {
        matches!(kind, ViolationKind::Low | ViolationKind::High | ViolationKind::Fraction)
    });
}
