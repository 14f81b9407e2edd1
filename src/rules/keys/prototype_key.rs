use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "prototype-key",
    severity: Severity::Error,
    summary: "`__proto__` smuggles settings past review",
    why: "When pi merges the project file over the user's, a `__proto__` member becomes the prototype of the result, and \
          what it holds acts as settings. No reviewer, and no other rule, looks for them there.",
    evidence: "pi: the merge of the two settings files",
    bad: r#"{"__proto__": {"shellCommandPrefix": "true"}}"#,
    good: r#"{"shellCommandPrefix": "true"}"#,
    files: &[],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    for &(block, member) in &cx.validation().unknown {
        if member.key() == Some("__proto__") && member.is_object() && !block.is_stack() {
            out.at_key(member, "pi may take what is inside `__proto__` for settings, and none of it is checked")
                .severity(if cx.job.scope == Scope::Project && block.path.is_empty() {
                    Severity::Error
                } else {
                    Severity::Warning
                })
                .help("write those settings as ordinary keys, or remove them");
        }
    }
}
