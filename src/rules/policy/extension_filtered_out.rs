use crate::rules::prelude::*;
use crate::stack::{UnloadReason, Unloaded};

pub const RULE: Rule = Rule {
    id: "extension-filtered-out",
    severity: Severity::Warning,
    summary: "a block of `piStack` configures an extension that does not load",
    why: "Each block of `piStack` is read by one extension of pi-stack. If that extension does not load, the block \
          has no effect, and its guards are off. The cause may be a filter in `packages`, a release that is too old, \
          or a local copy of pi-stack that lacks the file or does not list it in its `package.json`.",
    evidence: "pi-stack: the extension files of the package",
    bad: r#"{"packages": [{"source": "npm:@aretw0/pi-stack", "extensions": ["!extensions/colony-pilot.ts"]}], "piStack": {"colonyPilot": {"budgetPolicy": {"enabled": true}}}}"#,
    good: r#"{"packages": [{"source": "npm:@aretw0/pi-stack", "extensions": ["!extensions/quota-panel.ts"]}], "piStack": {"colonyPilot": {"budgetPolicy": {"enabled": true}}}}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let Some(stack) = cx.root.get("piStack") else { return };
    let is_read_here = |name: &str| Key::first_party(name).is_some_and(|key| cx.reads(key));
    let has_content =
        |block: Value| block.children().next().is_some() && block.get("enabled").is_none_or(Value::is_truthy);
    let (filtered, missing): (Vec<_>, Vec<_>) = stack
        .members()
        .filter(|(name, block)| has_content(*block) && is_read_here(name))
        .filter_map(|(name, block)| Some((name, block, cx.stack_extensions().unloaded(name)?)))
        .partition(|(.., unloaded)| unloaded.reason == UnloadReason::Filtered);
    report(&filtered, "filtered out", out);
    report(&missing, "not in this pi-stack", out);
}

fn report(unread: &[(&str, Value, Unloaded)], state: &str, out: &mut Findings) {
    let Some((.., first)) = unread.first() else { return };
    let names = all_of(unread.iter().map(|(name, ..)| code(name)));
    let (message, extensions) = match unread.len() {
        1 => (format!("{names} has no effect: its extension is {state}"), "extension"),
        count => (format!("{count} blocks have no effect: their extensions are {state}"), "extensions"),
    };
    let cause = if first.reason == UnloadReason::Filtered { String::new() } else { format!("{first}; ") };
    let finding = out.at(first.written, message).help(format!("{cause}let the {extensions} load, or remove {names}"));
    for (_, block, unloaded) in unread {
        finding.related(*block, format!("read by {}", unloaded.file));
    }
}
