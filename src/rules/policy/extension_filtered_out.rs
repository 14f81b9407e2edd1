use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "extension-filtered-out",
    severity: Severity::Warning,
    summary: "a block of `piStack` configures an extension that `packages` filters out",
    why: "Each block is read by one extension of pi-stack. If the package's filter keeps that extension from \
          loading, the block does nothing, and neither does any guard in it.",
    evidence: "pi-stack: the extension files of the package",
    bad: r#"{"packages": [{"source": "npm:@aretw0/pi-stack", "extensions": ["!extensions/colony-pilot.ts"]}], "piStack": {"colonyPilot": {"budgetPolicy": {"enabled": true}}}}"#,
    good: r#"{"packages": [{"source": "npm:@aretw0/pi-stack", "extensions": ["!extensions/quota-panel.ts"]}], "piStack": {"colonyPilot": {"budgetPolicy": {"enabled": true}}}}"#,
    files: &[],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let Some(stack) = cx.root.get("piStack") else { return };
    let Some(filter) = cx.stack_filter() else { return };
    let is_read_here = |name: &str| Key::first_party(name).is_some_and(|key| cx.reads(key));
    let has_content =
        |block: Value| block.children().next().is_some() && block.get("enabled").is_none_or(Value::is_truthy);
    let idle: Vec<_> = stack
        .members()
        .filter_map(|(name, block)| Some((name, block, filter.dropped_reader(name)?)))
        .filter(|(name, block, _)| has_content(*block) && is_read_here(name))
        .collect();
    if idle.is_empty() {
        return;
    }
    let names = all_of(idle.iter().map(|(name, ..)| code(name)));
    let (whose, them) = if idle.len() == 1 { ("its extension", "it") } else { ("their extensions", "them") };
    let finding = out.at(filter.written, format!("nothing reads {names}: this filter keeps {whose} from loading"));
    finding.help(format!("let {them} load, or remove what configures {them}"));
    for (_, block, file) in idle {
        finding.related(block, format!("read by {file}"));
    }
}
