use super::startup;
use crate::rules::prelude::*;
use crate::rules::values::guards;
use crate::schema::{ROOT, Version};
use crate::text::{BOM, Edit, Span};

pub const RULE: Rule = Rule {
    id: "byte-order-mark",
    severity: Severity::Error,
    summary: "the file has a byte-order mark, which pi-stack and an older pi cannot read",
    why: "A byte-order mark is an invisible character that some editors put at the start of a file. pi skips it \
          since version 0.84.3. pi-stack does not, and treats the file as empty: every `piStack` setting gets its \
          default, and the budget policy is off.",
    evidence: "pi-stack: each extension's settings reader",
    bad: "\u{feff}{\"piStack\": {\"quotaPanel\": {\"mode\": \"on\"}}}",
    good: r#"{"piStack": {"quotaPanel": {"mode": "on"}}}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

const SKIPPED_SINCE: Version = Version(0, 84, 3);

fn check(cx: &Context, out: &mut Findings) {
    let source = cx.document.source();
    if !source.has_bom() {
        return;
    }
    let stack = cx.root.get("piStack").filter(|stack| stack.members().next().is_some());
    let version = cx.pi_version().oldest();
    let (message, safety) = if version < SKIPPED_SINCE {
        let message = format!("pi ignores this whole file: pi {version} cannot read a byte-order mark");
        (message, startup::safety_of_repair(cx.root, &cx.job))
    } else if stack.is_some() {
        ("pi-stack treats this file as empty, because it starts with a byte-order mark".into(), Safety::Safe)
    } else {
        return;
    };
    let fix = Fix::new(safety, "remove the byte-order mark", [Patch::Bytes(Edit::new(0..BOM.len(), ""))]);
    let finding = out.at_location(Location::in_text(source, Span::new(BOM.len(), BOM.len())), quoted("BOM"), message);
    // Of several releases that may be in use, the newer ones read the file.
    if stack.is_none() && cx.pi_version().newest() >= SKIPPED_SINCE {
        finding.severity(Severity::Warning);
    }
    finding.help("save the file as UTF-8 without a byte-order mark");
    finding.fix(guards::with_launch_notice(fix, &ROOT, cx.root));
    if let Some(stack) = stack {
        finding.related(stack, "these settings have no effect");
    }
}
