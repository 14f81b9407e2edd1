use super::mentions::ModelStatus;
use super::uses;
use crate::rules::keys::removed_key::removed_keys;
use crate::rules::prelude::*;
use crate::schema::KNOWN_PI;
use crate::words::counted;

pub const RULE: Rule = Rule {
    id: "lost-on-upgrade",
    severity: Severity::Note,
    summary: "a model or key works with the pi in use, but the newest pi lacks it",
    why: "Nothing is wrong today. After an upgrade, pi silently starts another model or ignores the key. One note \
          lists all that the file will lose. Our list of past models is not complete, so it also names a model that \
          we have never seen, which the older pi may have.",
    evidence: "pi: its changelog, and its bundled model catalogs, old and new",
    bad: r#"{"defaultProvider": "openai-codex", "defaultModel": "gpt-5.4", "enableInstallTelemetry": false}"#,
    good: r#"{"defaultProvider": "anthropic", "defaultModel": "claude-haiku-4-5"}"#,
    files: &[("package.json", "{\"devDependencies\": {\"@earendil-works/pi-coding-agent\": \"0.79.4\"}}\n")],
    kinds: &[FileKind::Settings, FileKind::Monitor],
    check: Check::Settings(check),
};

/// A longer name does not fit in the headline.
const MAX_NAME_IN_MESSAGE: usize = 45;

struct Loss {
    /// A model or a key.
    name: String,
    location: Location,
}

fn check(cx: &Context, out: &mut Findings) {
    let (models, keys) = (lost_models(cx), lost_keys(cx));
    let losses: Vec<_> = models.iter().chain(&keys).collect();
    let Some((first, others)) = losses.split_first() else { return };
    let names: Vec<_> = losses.iter().map(|loss| loss.name.as_str()).collect();
    let lost = if others.is_empty() && first.name.len() <= MAX_NAME_IN_MESSAGE {
        first.name.clone()
    } else {
        let counts = [(models.len(), "model"), (keys.len(), "key")];
        all_of(counts.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(count, noun)))
    };
    let message = format!("an upgrade to pi {KNOWN_PI} will lose {lost}");
    let finding = out.at_location(first.location.clone(), serde_json::json!(names).to_string(), message);
    let in_use = cx.pi_version().oldest();
    finding.help(format!("this was checked for pi {in_use}; when you upgrade, replace or remove {}", all_of(names)));
    for loss in others {
        finding.related(loss.location.clone(), "this is lost too");
    }
}

/// The default model comes first, since it matters most.
fn lost_models(cx: &Context) -> Vec<Loss> {
    let uses = uses::by_model(cx, ModelStatus::OnlyInOlderPi).into_iter();
    let mut losses: Vec<_> =
        uses.filter_map(|(name, places)| Some(Loss { name, location: places.into_iter().next()? })).collect();
    losses.sort_by_key(|loss| loss.location.pointer != "/defaultModel");
    losses
}

fn lost_keys(cx: &Context) -> Vec<Loss> {
    let still_read = removed_keys(cx).filter(|(_, _, removed)| cx.pi_version().oldest() < *removed);
    still_read.map(|(key, written, _)| Loss { name: code(key.path), location: Location::key_of(written) }).collect()
}
