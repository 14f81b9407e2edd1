use crate::config::{self, Config, Weakening};
use crate::rules::changes::{self, SettingChange};
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "guard-loosened",
    severity: Severity::Warning,
    summary: "a change allows something that a guard used to block",
    why: "A guard is a setting that limits cost, models or actions. A higher cap or an empty provider list is valid \
          JSON, and easy to miss in review. `--staged` and `--since` compare the effective values with those of the \
          base revision, and report each change to a guard that cannot be shown to be stricter. A deleted or \
          unreadable file counts as `{}`. It also counts if the extension that enforces a guard no longer loads, or \
          if `pilot-lint.toml` or a team profile gets weaker. A change that lets nothing cost more than before is \
          only a note. The config of the base revision sets this rule's level and ignores, so a change cannot turn \
          off its own review; `--allow-loosened` approves it. Below, the accepted example is the base revision of \
          the reported one.",
    evidence: "pi-stack: colony-pilot, guardrails-core, scheduler-governance",
    bad: r#"{"piStack": {"colonyPilot": {"budgetPolicy": {"enabled": true, "hardCapUsd": 60}}}}"#,
    good: r#"{"piStack": {"colonyPilot": {"budgetPolicy": {"enabled": true, "hardCapUsd": 20}}}}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Config],
    check: Check::Change(check),
};

pub const HELP: &str = "if this is intended, approve it with `--allow-loosened`, PILOT_LINT_ALLOW_LOOSENED=1 or the \
                    action's input `allow-loosened`";

fn check(change: &Change, out: &mut Findings) {
    match change {
        Change::Json { .. } => {}
        Change::Settings { base, head, loss, .. } => check_settings(base, head, *loss, out),
        Change::Config { base, head } => check_config(base, head, out),
    }
}

/// If the file was deleted or cannot be read, `loss` says so and `head` is empty. Findings then point at the base.
fn check_settings(base: &Context, head: &Context, loss: Option<&str>, out: &mut Findings) {
    for change in changes::in_keys_and_guards(base, head).into_iter().filter(SettingChange::is_looser) {
        let short_message = short_message(&change.pointer);
        let [before, after] = change.locations;
        let shown = if loss.is_some() { before } else { after };
        let in_this_file = shown.filter(|location| location.source.path == head.document.source().path);
        let location = Location { pointer: change.pointer, ..in_this_file.unwrap_or_else(|| head.root.into()) };
        let help = match (loss, change.detail) {
            (Some(loss), _) => format!("this is because {loss}; {HELP}"),
            (None, Some(detail)) if change.is_minor => detail,
            (None, Some(detail)) => format!("{detail}; {HELP}"),
            (None, None) => HELP.into(),
        };
        let [old, new] = change.values;
        let finding = out
            .at_location(location, change.identity, change.headline)
            .short_message(short_message)
            .help(help)
            .change(old, new);
        if change.is_minor {
            finding.severity(Severity::Note);
        }
    }
}

/// Only a key of the schema is named, since a name that the user chose may be long.
fn short_message(pointer: &str) -> String {
    match Key::find(&pointer.trim_start_matches('/').replace('/', ".")) {
        Some(key) => format!("{} was loosened", code(key.name)),
        None => "this change loosens a guard".into(),
    }
}

fn check_config(base: &Config, head: &Config, out: &mut Findings) {
    for Weakening { location, subject, headline, .. } in config::weakenings(base, head) {
        if let Some(location) = location {
            out.at_location(location, quoted(&subject), format!("weaker policy: {headline}"))
                .short_message("this change makes the policy weaker")
                .help(HELP);
        }
    }
}
