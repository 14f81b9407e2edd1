use super::moves::{self, Destination};
use crate::rules::prelude::*;
use crate::schema::spelling::{self, Misspelling};

pub const RULE: Rule = Rule {
    id: "config-outside-namespace",
    severity: Severity::Error,
    summary: "the config of a pi-stack extension is not under `piStack`",
    why: "pi-stack's extensions read only `piStack.<extension>`. They silently ignore a block at the top level or \
          inside one of pi's keys, so the guards in that block are off.",
    evidence: "pi-stack: each extension's settings reader",
    bad: r#"{"colonyPilot": {"budgetPolicy": {"enabled": true, "hardCapUsd": 5}}}"#,
    good: r#"{"piStack": {"colonyPilot": {"budgetPolicy": {"enabled": true, "hardCapUsd": 5}}}}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let validation = cx.validation();
    for &(parent, member) in &validation.unknown {
        if !parent.is_stack() {
            check_block(cx, member, out);
        }
    }
    // An object in one of pi's lists of strings may hold such a block too.
    for violation in &validation.violations {
        if violation.key.path.ends_with("[]") && !violation.key.is_stack() {
            for (_, member) in violation.written.members() {
                check_block(cx, member, out);
            }
        }
    }
}

fn check_block(cx: &Context, block: Value, out: &mut Findings) {
    let Some((key, has_same_name)) = intended_key(block) else { return };
    // Another extension may use the same name for a block of its own.
    let is_certain = has_same_name && (block.members().next().is_none() || has_member_of(block, key));
    let finding = out
        .at_key(block, format!("pi-stack ignores `{}` outside `piStack`", block.key().unwrap_or_default()))
        .severity(if is_certain { Severity::Error } else { Severity::Warning })
        .help(format!("move it to `{}`", key.path))
        .precise();

    // pi-stack may be reading a block of this name in `extensions`, so that block must move first.
    if cx.root.get("extensions").is_some_and(|extensions| extensions.get(key.name).is_some()) {
        return;
    }
    moves::offer(finding, block, Destination { base: cx.root, path: &key.steps(), key }, Safety::safe_if(is_certain));
    let is_in_list_item = block.parent().and_then(Value::parent).is_some_and(Value::is_list);
    if is_in_list_item {
        moves::remove_emptied_parent(finding, block);
    }
}

/// The block of `piStack` that this one was meant to be, and whether their names differ at most in letter case.
fn intended_key(block: Value) -> Option<(&'static Key, bool)> {
    if !block.is_object() {
        return None;
    }
    let name = block.key()?;
    if let Some(key) = Key::first_party(name) {
        return Some((key, true));
    }
    let (nearest, misspelling) = spelling::nearest(name, Key::find("piStack")?.children.iter().map(|key| key.name))?;
    let key = Key::first_party(nearest)?;
    has_member_of(block, key).then_some((key, misspelling == Misspelling::Case))
}

fn has_member_of(block: Value, key: &'static Key) -> bool {
    block.members().any(|(name, _)| key.member(name).is_some())
}
