use crate::rules::prelude::*;
use crate::schema::Version;
use crate::text::{BOM, Edit, Span};

pub const RULE: Rule = Rule {
    id: "byte-order-mark",
    severity: Severity::Error,
    summary: "a byte-order mark hides the file from pi-stack, or from an older pi",
    why: "pi has skipped the mark since 0.84.3, but pi-stack parses the file itself and takes it for empty. Every \
          `piStack` setting is then at its default, and the budget policy is off.",
    evidence: "pi-stack: each extension's settings reader",
    bad: "\u{feff}{\"piStack\": {\"quotaPanel\": {\"mode\": \"on\"}}}",
    good: r#"{"piStack": {"quotaPanel": {"mode": "on"}}}"#,
    files: &[],
    check: Check::Settings(check),
};

const SKIPPED_SINCE: Version = Version(0, 84, 3);

fn check(cx: &Context, out: &mut Findings) {
    let source = cx.document.source();
    if !source.has_bom() {
        return;
    }
    let stack = cx.root.get("piStack").filter(|stack| stack.members().next().is_some());
    let message = match stack {
        _ if cx.pi_version() < SKIPPED_SINCE => {
            format!(
                "pi ignores this whole file: it starts with a byte-order mark, which pi {} cannot read",
                cx.pi_version()
            )
        }
        Some(_) => "pi-stack takes this file for empty, because it starts with a byte-order mark".into(),
        None => return,
    };
    let finding = out.at_location(Location::in_text(source, Span::new(BOM.len(), BOM.len())), quoted("BOM"), message);
    finding.help("save the file as UTF-8 without a byte-order mark");
    finding.fix(Fix::safe("remove the byte-order mark", [Patch::Bytes(Edit::new(0..BOM.len(), ""))]));
    if let Some(stack) = stack {
        finding.related(stack, "none of this is in force");
    }
}
