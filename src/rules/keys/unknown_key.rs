use super::suggestion::{self, Suggestion, allows_other_keys, is_comment};
use crate::finding::Finding;
use crate::rules::packages::sub_path;
use crate::rules::prelude::*;
use crate::rules::reserved::moves::{self, Destination};
use crate::rules::values::repair;
use crate::schema::models::{ModelRef, Provider};
use crate::schema::spelling::Misspelling;
use crate::schema::{Code, KeyScope, Validation};

pub const RULE: Rule = Rule {
    id: "unknown-key",
    severity: Severity::Warning,
    summary: "a key is misspelled or in the wrong place, so it is never read",
    why: "pi and pi-stack silently ignore keys that they do not know, and use the default. Other extensions keep \
          their config at the top level and directly under `piStack`. In those two places, a key is reported only if \
          it is close to a known one.",
    evidence: "pi: SettingsManager; pi-stack: each extension's config resolver",
    bad: r#"{"piStack": {"colonyPilot": {"candidateRetention": {"maxEntires": 10}}}}"#,
    good: r#"{"piStack": {"colonyPilot": {"candidateRetention": {"maxEntries": 10}}}}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    for &(block, member) in cx.validation().unknown.iter().filter(|(block, _)| cx.reads(block)) {
        let name = member.key().unwrap_or_default();
        if is_comment(name) {
            continue;
        }
        let suggestion = suggestion::for_member(block, member);
        if suggestion.is_none() && allows_other_keys(block) {
            continue;
        }
        let reader = match &suggestion {
            Some(Suggestion::Misspelled(key, _) | Suggestion::Synonym(key, _)) => key.reader(),
            Some(Suggestion::Misplaced(keys)) => keys[0].reader(),
            _ => block.reader(),
        };
        let message = match member.parent().and_then(Value::key) {
            Some(parent) => format!("{reader} ignores the unknown key `{name}` in `{parent}`"),
            None => format!("{reader} ignores the unknown key `{name}`"),
        };
        let finding = out.at_key(member, message).short_message(format!("{reader} ignores this unknown key")).general();
        match suggestion {
            _ if let Some(help) = sub_path::help_for_key(block, member) => _ = finding.help(help),
            Some(Suggestion::Misspelled(key, misspelling)) => suggest_spelling(cx, finding, member, key, misspelling),
            Some(Suggestion::Synonym(key, value)) => suggest_synonym(cx, finding, block, member, key, value),
            Some(Suggestion::Misplaced(keys)) => suggest_move(cx, finding, block, member, &keys),
            Some(Suggestion::NotASetting(location)) => explain(cx, finding, block, format!("this belongs {location}")),
            None => {
                let names = all_of(suggestion::current_keys(block).map(|key| code(key.name)));
                explain(cx, finding, block, format!("the known keys here are {names}"));
            }
        }
    }
}

/// Gives the help for a key that is not a mistake for a known one.
fn explain(cx: &Context, finding: &mut Finding, block: &Key, help: String) {
    finding.help(help);
    // Some extensions add keys of their own to pi's blocks.
    let is_block_of_pi = !block.is_stack() && !block.path.is_empty() && !block.path.ends_with("[]");
    if is_block_of_pi && cx.loads_extensions() {
        finding.severity(Severity::Note);
    }
}

fn suggest_spelling(cx: &Context, finding: &mut Finding, member: Value, key: &'static Key, misspelling: Misspelling) {
    let is_certain = misspelling == Misspelling::Case;
    finding.help(format!("did you mean `{}`?", key.name));
    if is_certain && key.is_stack() {
        finding.severity(Severity::Error);
    }
    if let Some(parent) = member.parent() {
        let safety = Safety::safe_if(is_certain && is_safe_to_apply(cx, key, member));
        moves::offer(finding, member, Destination { base: parent, path: &[key.name], key }, safety);
    }
}

/// `value` is the member itself, or a member inside it.
fn suggest_synonym(
    cx: &Context,
    finding: &mut Finding,
    block: &'static Key,
    member: Value,
    key: &'static Key,
    value: Value,
) {
    let (base, path) = match member.parent() {
        Some(parent) if block.member(key.name).is_some_and(|own| own.path == key.path) => (parent, vec![key.name]),
        _ => (cx.root, key.steps()),
    };
    if !key.constraints.choices.is_empty() && !suggestion::is_plausible(key, value) {
        finding.help(format!("did you mean `{}`? It takes {}", path.join("."), key.expectation()));
        return;
    }
    finding.help(format!("did you mean `{}`?", path.join(".")));
    moves::offer(finding, value, Destination { base, path: &path, key }, Safety::Unsafe);
    if value != member {
        moves::remove_emptied_parent(finding, value);
    }
}

fn suggest_move(cx: &Context, finding: &mut Finding, block: &Key, member: Value, keys: &[&'static Key]) {
    let name = member.key().unwrap_or_default();
    let nested = if name.contains('.') { ", written as nested objects" } else { "" };
    finding.help(format!("it belongs at {}{nested}", either(keys.iter().map(|key| code(key.path)))));
    let [key] = keys[..] else { return };
    // A single value among the keys of other extensions may belong to one of them.
    let is_certain = !allows_other_keys(block) || name.contains('.') || (key.is_stack() && member.is_object());
    if is_certain && key.is_stack() {
        finding.severity(Severity::Error);
    }
    // Inside a block, a key such as `defaultModel` may be meant for that block only.
    let is_ambiguous = name.starts_with("default") && !key.is_stack() && !block.path.is_empty();
    let safety = Safety::safe_if(is_certain && !is_ambiguous && is_safe_to_apply(cx, key, member));
    moves::offer(finding, member, Destination { base: cx.root, path: &key.steps(), key }, safety);
}

/// A value that nobody reads does no harm. This says whether it is still harmless once it is read as `key`.
fn is_safe_to_apply(cx: &Context, key: &'static Key, member: Value) -> bool {
    if !cx.reads(key) || changes_what_runs(key, member) {
        return false;
    }
    // For an invalid value pi-stack uses the default, and these keys cannot hide a value of the user file.
    if key.scope == KeyScope::Project {
        return true;
    }
    if matches!(key.path, "defaultProvider" | "defaultModel") && !names_known_model(cx) {
        return false;
    }
    let validation = Validation::as_if(key, member);
    let has_safe_fix = |violation| repair::for_violation(violation).is_some_and(|fix| fix.safety == Safety::Safe);
    validation.incomplete.is_empty() && validation.violations.iter().all(has_safe_fix)
}

/// Whether pi would then install, load or run something else. Each key of a package decides what loads from it.
fn changes_what_runs(key: &Key, member: Value) -> bool {
    match key.runs_code {
        Some(Code::Command) => true,
        Some(Code::Source) => !member.is_list() || member.items().next().is_some(),
        None => key.path.starts_with("packages[]."),
    }
}

/// Whether the file has both keys of the default model, in any letter case, and they name a model of the catalog.
/// One key alone would be combined with the other key from the user file, and could break a pair that works.
fn names_known_model(cx: &Context) -> bool {
    let root = cx.root;
    let text_of = |wanted: &str| {
        let in_any_case = || root.members().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value);
        root.get(wanted).or_else(in_any_case)?.as_str()
    };
    let (Some(provider), Some(id)) = (text_of("defaultProvider"), text_of("defaultModel")) else { return false };
    // A project's users may each have another `models.json`.
    if cx.job.is_agent_dir {
        cx.catalog().contains(ModelRef { provider, id })
    } else {
        Provider::named(provider).is_some_and(|provider| provider.has(id))
    }
}
