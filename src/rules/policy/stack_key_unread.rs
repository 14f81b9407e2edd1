use crate::rules::prelude::*;
use crate::schema::OnBad;

pub const RULE: Rule = Rule {
    id: "stack-key-unread",
    severity: Severity::Note,
    summary: "no extension of pi-stack reads this block",
    why: "pi-stack's installer writes `claudeCodeAdapter`, but no extension reads it. Its request cap has no effect.",
    evidence: "pi-stack: the installer's baseline",
    bad: r#"{"piStack": {"claudeCodeAdapter": {"sessionRequestCap": 20}}}"#,
    good: r#"{"piStack": {}}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let Some(stack) = cx.root.get("piStack") else { return };
    let blocks = Key::find("piStack").map_or(&[][..], |key| key.children);
    for key in blocks.iter().filter(|key| key.on_bad == OnBad::Unread && cx.reads(key)) {
        if let Some(block) = stack.get(key.name) {
            out.at_key(block, format!("no extension of pi-stack reads `{}`, so it has no effect", key.name))
                .help("remove it, unless a tool of your own reads it");
        }
    }
}
