use crate::rules::prelude::*;
use crate::schema::ViolationKind;

pub const RULE: Rule = Rule {
    id: "wrong-type",
    severity: Severity::Error,
    summary: "a value is not of the type that its key takes",
    why: "Neither pi nor pi-stack validates the file. Depending on the key, a value of another type crashes pi, is \
          misread (the string \"false\" is true), or gives way to the default (a quoted cap of \"5\" is 20). Where it \
          happens to work as meant, this is a note.",
    evidence: "pi: SettingsManager's getters; pi-stack: each extension's config resolver",
    bad: r#"{"compaction": {"enabled": "false"}}"#,
    good: r#"{"compaction": {"enabled": false}}"#,
    files: &[],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    super::effect::report(cx, out, |kind| {
        matches!(kind, ViolationKind::Type | ViolationKind::Null | ViolationKind::Blank | ViolationKind::Tolerated)
    });
}
