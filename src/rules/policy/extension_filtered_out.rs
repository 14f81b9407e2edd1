use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "extension-filtered-out",
    severity: Severity::Warning,
    summary: "a block of `piStack` configures an extension that `packages` filters out",
    why: "Each block of `piStack` is read by one extension of pi-stack. If the filter in `packages` stops that \
          extension from loading, the block has no effect, and its guards are off.",
    evidence: "pi-stack: the extension files of the package",
    bad: r#"{"packages": [{"source": "npm:@aretw0/pi-stack", "extensions": ["!extensions/colony-pilot.ts"]}], "piStack": {"colonyPilot": {"budgetPolicy": {"enabled": true}}}}"#,
    good: r#"{"packages": [{"source": "npm:@aretw0/pi-stack", "extensions": ["!extensions/quota-panel.ts"]}], "piStack": {"colonyPilot": {"budgetPolicy": {"enabled": true}}}}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let Some(stack) = cx.root.get("piStack") else { return };
    let Some(filter) = cx.stack_filter() else { return };
    let is_read_here = |name: &str| Key::first_party(name).is_some_and(|key| cx.reads(key));
    let has_content =
        |block: Value| block.children().next().is_some() && block.get("enabled").is_none_or(Value::is_truthy);
    let unread: Vec<_> = stack
        .members()
        .filter_map(|(name, block)| Some((name, block, filter.dropped_reader(name)?)))
        .filter(|(name, block, _)| has_content(*block) && is_read_here(name))
        .collect();
    if unread.is_empty() {
        return;
    }
    let names = all_of(unread.iter().map(|(name, ..)| code(name)));
    let (message, help) = if unread.len() == 1 {
        (
            format!("{names} has no effect: its extension is filtered out"),
            format!("let the extension load, or remove {names}"),
        )
    } else {
        (
            format!("{} blocks have no effect: their extensions are filtered out", unread.len()),
            format!("let the extensions load, or remove {names}"),
        )
    };
    let finding = out.at(filter.written, message).help(help);
    for (_, block, file) in unread {
        finding.related(block, format!("read by {file}"));
    }
}
