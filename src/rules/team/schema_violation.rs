use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "schema-violation",
    severity: Severity::Error,
    summary: "a block does not match the JSON Schema that the config gives for it",
    why: "pilot-lint knows the keys of pi and pi-stack. To check the block of another extension too, name your own \
          schema for it under `[schemas]` in `pilot-lint.toml`.",
    evidence: "pilot-lint.toml: [schemas]",
    bad: r#"{"reviewBot": {"maxFiles": 0}}"#,
    good: r#"{"reviewBot": {"maxFiles": 20}}"#,
    files: &[
        ("pilot-lint.toml", "[schemas]\n\"/reviewBot\" = \"review-bot.json\"\n"),
        ("review-bot.json", r#"{"properties": {"maxFiles": {"type": "integer", "minimum": 1}}}"#),
    ],
    kinds: &[FileKind::Settings],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    for schema in &cx.job.config.schemas {
        for violation in schema.violations(cx.root) {
            let report = if violation.is_key { Findings::at_key } else { Findings::at };
            let finding = report(out, violation.value, violation.message);
            finding.short_message("this fails the check against the team's schema");
            finding.help = violation.help;
        }
    }
}
