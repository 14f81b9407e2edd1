use super::suggestion::{self, Suggestion, is_comment, is_open};
use crate::finding::Finding;
use crate::rules::paths::cannot_load::is_no_script;
use crate::rules::prelude::*;
use crate::rules::reserved::moves::{Move, with_emptied_holder};
use crate::schema::spelling::Misspelling;
use crate::schema::{Code, Validation};
use crate::tree;

pub const RULE: Rule = Rule {
    id: "unknown-key",
    severity: Severity::Warning,
    summary: "a key is misspelt or misplaced, so it is never read",
    why: "pi and pi-stack pass over keys that they do not know, so the default stays in force. At the top level and \
          directly under `piStack`, where other extensions keep their config, only near misses are reported.",
    evidence: "pi: SettingsManager; pi-stack: each extension's config resolver",
    bad: r#"{"piStack": {"colonyPilot": {"candidateRetention": {"maxEntires": 10}}}}"#,
    good: r#"{"piStack": {"colonyPilot": {"candidateRetention": {"maxEntries": 10}}}}"#,
    files: &[],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    for &(block, member) in cx.validation().unknown.iter().filter(|(block, _)| cx.reads(block)) {
        let name = member.key().unwrap_or_default();
        let suggestion = if is_comment(name) { continue } else { suggestion::for_member(block, member) };
        if suggestion.is_none() && is_open(block) {
            continue;
        }
        let location =
            member.parent().and_then(Value::key).map_or_else(String::new, |parent| format!(" in `{parent}`"));
        let reader = match &suggestion {
            Some(Suggestion::Respell(key, _) | Suggestion::Other(key, _)) => key.reader(),
            Some(Suggestion::Move(keys)) => keys[0].reader(),
            _ => block.reader(),
        };
        let finding =
            out.at_key(member, format!("{reader} does not read `{name}`{location}, so it has no effect")).general();
        match suggestion {
            Some(Suggestion::Respell(key, slip)) => {
                let safety = safety(cx, key, member, slip == Misspelling::Case);
                let fix = member.parent().and_then(|parent| Move::fix(parent, member, &[key.name], safety));
                finding.help(format!("did you mean `{}`?", key.name)).fix(fix);
                finding.severity(if key.is_stack() && slip == Misspelling::Case {
                    Severity::Error
                } else {
                    Severity::Warning
                });
            }
            Some(Suggestion::Other(key, value)) => offer_other(cx, finding, block, member, key, value),
            Some(Suggestion::Move(keys)) => offer_move(cx, finding, block, member, &keys),
            Some(Suggestion::Elsewhere(location)) => _ = finding.help(format!("this belongs {location}")),
            None => {
                finding.help(format!(
                    "the keys here are {}",
                    all_of(suggestion::keys_of(block).map(|key| code(key.name)))
                ));
                // Extensions do add keys of their own to pi's blocks.
                if !block.is_stack() && !block.path.ends_with("[]") && cx.loads_extensions() {
                    finding.severity(Severity::Note);
                }
            }
        }
    }
}

/// `value` is the member, or one inside it.
fn offer_other(cx: &Context, finding: &mut Finding, block: &'static Key, member: Value, key: &Key, value: Value) {
    let (base, path) = match member.parent() {
        Some(parent) if block.member(key.name).is_some_and(|own| std::ptr::eq(own, key)) => (parent, vec![key.name]),
        _ => (cx.root, key.steps()),
    };
    let fix = Move::fix(base, value, &path, Safety::Unsafe).map(|fix| with_emptied_holder(fix, value, value != member));
    finding.help(format!("did you mean `{}`?", path.join("."))).fix(fix);
}

fn offer_move(cx: &Context, finding: &mut Finding, block: &Key, member: Value, keys: &[&'static Key]) {
    let name = member.key().unwrap_or_default();
    let nested = if name.contains('.') { ", written as objects inside one another" } else { "" };
    finding.help(format!("it belongs at {}{nested}", either(keys.iter().map(|key| code(key.path)))));
    if let [key] = keys[..] {
        // A lone value among other extensions' keys may be theirs.
        let is_sure = !is_open(block) || name.contains('.') || (key.is_stack() && member.is_object());
        // Inside a block, `defaultModel` and the like may be meant for that block alone.
        let has_two_readings = name.starts_with("default") && !key.is_stack() && !block.path.is_empty();
        finding.fix(Move::fix(cx.root, member, &key.steps(), safety(cx, key, member, is_sure && !has_two_readings)));
        finding.severity(if key.is_stack() && is_sure { Severity::Error } else { Severity::Warning });
    }
}

/// A dead value does no harm. It is not safe to wake one that would then crash pi.
fn safety(cx: &Context, key: &'static Key, member: Value, is_sure: bool) -> Safety {
    let is_harmless = || {
        let validation = Validation::as_if(key, member);
        let is_mendable = |violation| {
            crate::rules::values::repair::for_violation(violation).is_some_and(|fix| fix.safety == Safety::Safe)
        };
        let fails_to_load = key.runs_code == Some(Code::Source)
            && member.strings().filter_map(|(text, _)| tree::join(cx.dir(), text)).any(|path| is_no_script(cx, &path));
        key.is_stack()
            || (validation.incomplete.is_empty() && validation.violations.iter().all(is_mendable) && !fails_to_load)
    };
    Safety::safe_if(is_sure && cx.reads(key) && is_harmless())
}
