use super::moves::{Move, with_emptied_holder};
use crate::rules::prelude::*;
use crate::schema::spelling::{self, Misspelling};

pub const RULE: Rule = Rule {
    id: "config-outside-namespace",
    severity: Severity::Error,
    summary: "a pi-stack extension's config is not under `piStack`",
    why: "pi-stack's extensions read `piStack.<extension>` and nothing else. A block at the top level, or inside one of \
          pi's keys, is never read, so the guards in it are off and nothing says so.",
    evidence: "pi-stack: each extension's settings reader",
    bad: r#"{"colonyPilot": {"budgetPolicy": {"enabled": true, "hardCapUsd": 5}}}"#,
    good: r#"{"piStack": {"colonyPilot": {"budgetPolicy": {"enabled": true, "hardCapUsd": 5}}}}"#,
    files: &[],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let strays = cx.validation().unknown.iter().filter(|(parent, _)| !parent.is_stack()).map(|(_, member)| *member);
    let odd_items = cx
        .validation()
        .violations
        .iter()
        .filter(|violation| violation.key.path.ends_with("[]") && !violation.key.is_stack());
    let blocks = strays.chain(odd_items.flat_map(|item| item.written.members()).map(|(_, member)| member));
    for block in blocks {
        let Some((key, is_named_so)) = meant_by(block) else { continue };
        // Another extension may have chosen the same name for a block of its own.
        let is_ours = is_named_so && (block.members().next().is_none() || has_keys_of(block, key));
        let is_in_item = block.parent().and_then(Value::parent).is_some_and(Value::is_list);
        // pi-stack may be reading a block in `extensions`, so that one has the first claim to the place.
        let must_wait = cx.root.get("extensions").is_some_and(|holder| holder.get(key.name).is_some());
        let fix = Move::fix(cx.root, block, &key.steps(), Safety::safe_if(is_ours))
            .map(|fix| with_emptied_holder(fix, block, is_in_item))
            .filter(|_| !must_wait);
        let name = code(block.key().unwrap_or_default());
        out.at_key(block, format!("pi-stack never reads {name} here, so none of it is in force"))
            .severity(if is_ours { Severity::Error } else { Severity::Warning })
            .help(format!("move it to `{}`", key.path))
            .fix(fix)
            .precise();
    }
}

/// The first-party block that this one stands for, and whether it has that name, letter case aside.
fn meant_by(block: Value) -> Option<(&'static Key, bool)> {
    let name = block.key().filter(|_| block.is_object())?;
    if let Some(key) = Key::first_party(name) {
        return Some((key, true));
    }
    let (near, slip) = spelling::nearest(name, Key::find("piStack")?.children.iter().map(|key| key.name))?;
    Key::first_party(near).filter(|key| has_keys_of(block, key)).map(|key| (key, slip == Misspelling::Case))
}

fn has_keys_of(block: Value, key: &'static Key) -> bool {
    block.members().any(|(name, _)| key.member(name).is_some())
}
