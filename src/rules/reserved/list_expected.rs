use super::moves::{Move, with_emptied_holder};
use crate::pi::resources::Resource;
use crate::rules::prelude::*;
use crate::rules::values::repair;

pub const RULE: Rule = Rule {
    id: "list-expected",
    severity: Severity::Error,
    summary: "`extensions`, `skills`, `prompts`, `themes` or `packages` is not a list",
    why: "pi loops over these five keys without looking at them first. An object ends its start with a stack trace that \
          names neither file nor key, and a string is read one character at a time. An extension's config belongs under \
          `piStack.<name>`.",
    evidence: "pi: DefaultPackageManager.resolve",
    bad: r#"{"extensions": {"colonyPilot": {"candidateRetention": {"maxEntries": 25}}}}"#,
    good: r#"{"piStack": {"colonyPilot": {"candidateRetention": {"maxEntries": 25}}}}"#,
    files: &[],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let is_reserved = |path: &str| path == "packages" || Resource::ALL.iter().any(|resource| resource.name() == path);
    for violation in cx
        .validation()
        .violations
        .iter()
        .filter(|violation| is_reserved(violation.key.path) && !violation.written.is_null())
    {
        let (name, written) = (violation.key.name, violation.written);
        let holds_config = written.members().any(|(member, _)| Key::first_party(member).is_some());
        let fact = format!("`{name}` is {}, not a list", written.kind().noun());
        let message = match written.as_str() {
            Some(text) if name == "packages" && !text.contains('/') => {
                format!("pi takes each character for a path: {fact}")
            }
            Some(_) if !matches!(name, "extensions" | "packages") => {
                format!("pi takes each character for a path, and fails to start if it discovers any {name}: {fact}")
            }
            // pi still knows an old form of `skills`, which `legacy-skills` is about.
            None if name == "skills" && written.is_object() && !holds_config => continue,
            None if name == "skills" && written.is_object() => format!("pi drops this: {fact}"),
            _ => format!("pi will not start: {fact}"),
        };
        let finding = out.at(written, message).precise();
        let blocks: Vec<_> = written
            .members()
            .filter(|&(member, value)| {
                (name == "extensions" && !names_files(member, value)) || Key::first_party(member).is_some()
            })
            .collect();
        if let Some(stack) = written.get("piStack").filter(|stack| stack.is_object()) {
            let fix = Move::fix(cx.root, stack, &["piStack"], Safety::Safe);
            finding.help(format!("move `piStack` to the top level; `{name}` only lists what to load"));
            finding.fix(fix.map(|fix| with_emptied_holder(fix, stack, true)));
        } else if blocks.is_empty() {
            finding.help(format!("write {}", violation.key.expectation())).fix(repair::for_violation(violation));
        } else {
            let names = all_of(blocks.iter().map(|(member, _)| code(member)));
            finding.help(format!("move {names} under `piStack`; `{name}` only lists what to load"));
            finding.fix(move_blocks(cx.root, written, &blocks));
        }
    }
}

/// What to load, which would be lost under `piStack`: `"../a.js": true`, or a list of paths.
fn names_files(member: &str, value: Value) -> bool {
    let is_path = |text: &str| text.starts_with(['.', '/', '~']) || text.ends_with(".ts") || text.ends_with(".js");
    !value.is_object() && (is_path(member) || value.strings().any(|(text, _)| is_path(text)))
}

/// Blocks with a free place go first, on their own, so that a taken place does not hold them up.
fn move_blocks(root: Value, holder: Value, blocks: &[(&str, Value)]) -> Option<Fix> {
    let mut moves = Vec::new();
    for &(name, block) in blocks {
        let plan = Move::plan(root, block, &["piStack", name])?;
        moves.push((plan.safety.max(Safety::safe_if(block.is_object())), name, block, plan.patches));
    }
    let safety = moves.iter().map(|(safety, ..)| *safety).min()?;
    moves.retain(|(each, ..)| *each == safety);

    let places = all_of(moves.iter().map(|(_, name, ..)| format!("piStack.{name}")));
    let is_taken = |name| root.get("piStack").is_some_and(|stack| stack.get(name).is_some());
    let title = if safety == Safety::Safe || !moves.iter().any(|(_, name, ..)| is_taken(name)) {
        format!("move to {places}")
    } else {
        format!("merge into {places}, which wins where they differ")
    };
    let removals: Vec<_> = if moves.len() == holder.children().count() {
        vec![Patch::remove(holder)]
    } else {
        moves.iter().map(|(_, _, block, _)| Patch::remove(*block)).collect()
    };
    Some(Fix::new(safety, title, moves.into_iter().flat_map(|(.., patches)| patches).chain(removals)))
}
