use super::moves::Insertion;
use crate::pi::resources::Resource;
use crate::rules::prelude::*;
use crate::rules::values::{guards, repair};
use crate::schema::SchemaViolation;

pub const RULE: Rule = Rule {
    id: "list-expected",
    severity: Severity::Error,
    summary: "`extensions`, `skills`, `prompts`, `themes` or `packages` is not a list",
    why: "pi does not check the type of these five keys. With an object, pi stops at start-up with an error that \
          names neither the file nor the key. With a string, pi reads each character as one entry. The config of an \
          extension belongs under `piStack.<name>`.",
    evidence: "pi: DefaultPackageManager.resolve",
    bad: r#"{"extensions": {"colonyPilot": {"candidateRetention": {"maxEntries": 25}}}}"#,
    good: r#"{"piStack": {"colonyPilot": {"candidateRetention": {"maxEntries": 25}}}}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    for violation in cx.validation().violations.iter().filter(|violation| applies_to(violation)) {
        let Some(message) = message(violation) else { continue };
        let (help, fix) = help_and_fix(cx.root, violation);
        let finding = out.at(violation.written, message).precise().help(help).fix(fix);
        for block in config_blocks(violation) {
            if let Some(existing) = existing_block(cx.root, block) {
                finding.related(existing, "pi-stack uses this one");
            }
        }
    }
}

pub fn applies_to(violation: &SchemaViolation) -> bool {
    let path = violation.key.path;
    let is_reserved = path == "packages" || Resource::ALL.iter().any(|resource| resource.name() == path);
    is_reserved && !violation.written.is_null()
}

/// Returns `None` for the old form of `skills`, which `legacy-skills` reports.
fn message(violation: &SchemaViolation) -> Option<String> {
    let (name, written) = (violation.key.name, violation.written);
    if name == "skills" && written.is_object() {
        let holds_config = written.members().any(|(member, _)| Key::first_party(member).is_some());
        return holds_config.then(|| "pi ignores `skills`: it is an object, not a list".into());
    }
    Some(match written.as_str() {
        Some(text) if name == "packages" && !text.contains('/') => {
            "`packages` is a string, not a list, so pi reads each character as a path".into()
        }
        Some(_) if !matches!(name, "extensions" | "packages") => {
            format!("`{name}` is a string: pi misreads it, and fails to start if it finds {name}")
        }
        _ => format!("pi will not start: `{name}` is {}, not a list", written.kind().noun()),
    })
}

pub fn help_and_fix(root: Value, violation: &SchemaViolation) -> (String, Option<Fix>) {
    let blocks = config_blocks(violation);
    let change = match blocks[..] {
        [] => return (format!("write {}", violation.key.expectation()), repair::for_violation(violation)),
        [block] if is_namespace(block) => "move `piStack` to the top level".into(),
        _ => format!("move {} under `piStack`", all_of(blocks.iter().filter_map(|block| block.key()).map(code))),
    };
    (format!("{change}; `{}` only lists what to load", violation.key.name), move_blocks(root, violation, &blocks))
}

/// The members that are config for extensions. If `piStack` itself is among them, it moves first and alone.
fn config_blocks<'a>(violation: &SchemaViolation<'a>) -> Vec<Value<'a>> {
    if let Some(namespace) = violation.written.get("piStack").filter(|block| is_namespace(*block)) {
        return vec![namespace];
    }
    let is_config = |name: &str, value: Value| {
        Key::first_party(name).is_some() || (violation.key.name == "extensions" && !names_files(name, value))
    };
    violation.written.members().filter(|&(name, value)| is_config(name, value)).map(|(_, value)| value).collect()
}

fn is_namespace(block: Value) -> bool {
    block.key() == Some("piStack") && block.is_object()
}

/// Whether the member says what to load, as `"../a.js": true` or a list of paths does. pi would not see it in `piStack`.
fn names_files(name: &str, value: Value) -> bool {
    let is_path = |text: &str| text.starts_with(['.', '/', '~']) || text.ends_with(".ts") || text.ends_with(".js");
    !value.is_object() && (is_path(name) || value.strings().any(|(text, _)| is_path(text)))
}

fn new_path(block: Value<'_>) -> Vec<&str> {
    if is_namespace(block) { vec!["piStack"] } else { vec!["piStack", block.key().unwrap_or_default()] }
}

fn existing_block<'a>(root: Value<'a>, block: Value) -> Option<Value<'a>> {
    new_path(block).into_iter().try_fold(root, Value::get)
}

fn stack_key(block: Value) -> Option<&'static Key> {
    if is_namespace(block) { Key::find("piStack") } else { Key::first_party(block.key()?) }
}

/// Blocks that can move safely go first, in a fix of their own, so that they do not wait for an unsafe merge.
fn move_blocks(root: Value, violation: &SchemaViolation, blocks: &[Value]) -> Option<Fix> {
    // With any of the other keys pi does not start, so no guard is in force that a move could weaken.
    let pi_starts = violation.key.name == "skills";
    let mut moves = Vec::new();
    for &block in blocks {
        let mut insertion = Insertion::new(block, root, &new_path(block))?;
        let weakens_guard = pi_starts && stack_key(block).is_some_and(|key| guards::is_weakened_by_value(key, block));
        if !block.is_object() || weakens_guard {
            insertion.safety = Safety::Unsafe;
        }
        moves.push((block, insertion));
    }
    let safety = moves.iter().map(|(_, insertion)| insertion.safety).min()?;
    moves.retain(|(_, insertion)| insertion.safety == safety);

    let places = all_of(moves.iter().map(|(block, _)| code(new_path(*block).join("."))));
    let is_merge = safety == Safety::Unsafe && moves.iter().any(|(_, insertion)| insertion.existing.is_some());
    let title = if is_merge {
        format!("merge into {places}, which wins where they differ")
    } else {
        format!("move to {places}")
    };
    let mut fix = Fix::new(safety, title, moves.iter().flat_map(|(_, insertion)| insertion.patches.clone()));
    if moves.len() == violation.written.children().count() {
        fix.patches.push(Patch::remove(violation.written));
    } else {
        fix.patches.extend(moves.iter().map(|(block, _)| Patch::remove(*block)));
    }
    for (block, insertion) in &moves {
        if let (Some(key), None) = (stack_key(*block), insertion.existing) {
            fix = guards::with_launch_notice(fix, key, *block);
        }
    }
    Some(fix)
}
