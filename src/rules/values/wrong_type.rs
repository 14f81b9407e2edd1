use crate::rules::prelude::*;
use crate::schema::ViolationKind;

pub const RULE: Rule = Rule {
    id: "wrong-type",
    severity: Severity::Error,
    summary: "a value has the wrong type for its key",
    why: "Neither pi nor pi-stack validates the file. Depending on the key, a value of the wrong type crashes pi, is \
          misread (the string \"false\" counts as true), or is replaced by the default (a cap of \"5\" in quotes \
          becomes $20). If the value still works as you meant, this is a note.",
    evidence: "pi: SettingsManager's getters; pi-stack: each extension's config resolver",
    bad: r#"{"compaction": {"enabled": "false"}}"#,
    good: r#"{"compaction": {"enabled": false}}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let kinds = [ViolationKind::Type, ViolationKind::Null, ViolationKind::Blank, ViolationKind::Tolerated];
    super::effect::report(cx, out, &kinds);
}
