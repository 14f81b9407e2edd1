use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "prototype-key",
    severity: Severity::Error,
    summary: "`__proto__` can hide settings from a review",
    why: "When pi merges the project file with the user file, the keys inside a `__proto__` object become settings. \
          Reviewers do not expect settings there, and no other rule checks them.",
    evidence: "pi: the merge of the two settings files",
    bad: r#"{"__proto__": {"shellCommandPrefix": "true"}}"#,
    good: r#"{"shellCommandPrefix": "true"}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    for &(block, member) in &cx.validation().unknown {
        if member.key() != Some("__proto__") || !member.is_object() || block.is_stack() {
            continue;
        }
        let is_certain = cx.job.scope == Scope::Project && block.path.is_empty();
        out.at_key(member, "pi may use the keys inside `__proto__` as settings, and they are not checked")
            .severity(if is_certain { Severity::Error } else { Severity::Warning })
            .help("write those settings as ordinary keys, or remove them");
    }
}
