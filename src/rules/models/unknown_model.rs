use super::mentions::{self, Mention, ModelStatus, is_thinking_level, location_of, respell};
use super::older_pi::misspelled;
use crate::finding::Finding;
use crate::rules::prelude::*;
use crate::schema::models::Provider;
use crate::schema::{KNOWN_PI, TextKind};

pub const RULE: Rule = Rule {
    id: "unknown-model",
    severity: Severity::Warning,
    summary: "a built-in provider has no model with this id",
    why: "Ids must match exactly. If pi does not find the default model, it silently starts another one. This is \
          never an error, and its fix is unsafe, because `models.json`, an extension or a newer catalog may add the \
          id. List such models under `models` in pilot-lint.toml. Custom providers are not checked.",
    evidence: "pi: its bundled model catalog",
    bad: r#"{"defaultProvider": "anthropic", "defaultModel": "claude-sonet-4-6"}"#,
    good: r#"{"defaultProvider": "anthropic", "defaultModel": "claude-sonnet-4-6"}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    for mention in cx.models_that_are(ModelStatus::Unknown) {
        let Mention { model, named } = mention;
        let Some(provider) = Provider::named(model.provider) else { continue };
        if mentions::is_placeholder(cx, model.id) {
            continue;
        }
        let message = format!("{} has no model {}, so {}", provider.name, quoted(model.id), consequence(&mention));
        let finding = out.at_location(location_of(&named), quoted(named.text), message).general();
        add_advice(finding, &mention, provider);
    }
}

fn consequence(mention: &Mention) -> &'static str {
    if mention.is_session() {
        "pi starts another one"
    } else if mention.is_gated() {
        "this blocks nothing"
    } else if mention.named.is_map_name() || mention.named.holds == TextKind::BareModel {
        "this never applies"
    } else {
        "pi cannot start it"
    }
}

fn add_advice(finding: &mut Finding, mention: &Mention, provider: &Provider) {
    let id = mention.model.id;
    if let Some((without_level, level)) = id.rsplit_once(':')
        && is_thinking_level(level)
        && provider.has(without_level)
    {
        let name = quoted(&mention.with_id(without_level));
        finding.help(format!("write {name}; a thinking level goes in `defaultThinkingLevel` or `modelThinkingLevels`"));
        return;
    }
    if let Some(nearest) = misspelled(id, provider.models()) {
        let name = mention.with_id(nearest);
        finding.help(format!("did you mean {}?", quoted(&name))).fix(respell(&mention.named, &name, Safety::Unsafe));
        return;
    }
    let other_providers: Vec<_> = Provider::offering(id).map(|other| other.name).collect();
    if other_providers.is_empty() {
        let closest = quoted(provider.closest(id).unwrap_or_default());
        finding.help(format!(
            "the closest id in pi {KNOWN_PI} is {closest}; list a custom model under `models` in pilot-lint.toml"
        ));
    } else {
        finding.help(format!("this id is offered by {}", all_of(other_providers)));
    }
}
