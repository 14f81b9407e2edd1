use super::mentions::{self, Mention, ModelStatus, is_thinking_level, location_of, respell};
use crate::rules::prelude::*;
use crate::schema::KNOWN_PI;
use crate::schema::models::Provider;
use crate::schema::spelling::{self, Misspelling};

pub const RULE: Rule = Rule {
    id: "unknown-model",
    severity: Severity::Warning,
    summary: "a built-in provider has no model of this name",
    why: "Ids are compared exactly, and on a miss pi silently starts another model. It is never an error, since \
          `models.json`, an extension or a newer catalog may add the id: list such models under `models` in \
          pilot-lint.toml. Providers of your own are not checked.",
    evidence: "pi: its bundled model catalog",
    bad: r#"{"defaultProvider": "anthropic", "defaultModel": "claude-sonet-4-6"}"#,
    good: r#"{"defaultProvider": "anthropic", "defaultModel": "claude-sonnet-4-6"}"#,
    files: &[],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    for mention in cx.models_that_are(ModelStatus::Unknown) {
        let Mention { model, named } = mention;
        let Some(provider) = Provider::named(model.provider).filter(|_| !mentions::is_placeholder(cx, model.id)) else {
            continue;
        };
        let effect = match () {
            _ if mention.is_session() => "so pi starts another model",
            _ if mention.is_gated() => "so this gates nothing",
            _ if named.is_map_name() || named.holds == crate::schema::TextKind::BareModel => {
                "so this entry never applies"
            }
            _ => "so pi cannot start it",
        };
        let message = format!("{} has no model {} in pi {KNOWN_PI}, {effect}", provider.name, quoted(model.id));
        let finding = out.at_location(location_of(&named), quoted(named.text), message).general();

        let with_level = model.id.rsplit_once(':').filter(|(id, level)| is_thinking_level(level) && provider.has(id));
        let digits = |id: &str| id.chars().filter(char::is_ascii_digit).collect::<String>();
        // Another version number is another model, not a slip.
        let version = digits(model.id);
        let near = spelling::nearest(model.id, provider.models().filter(|id| digits(id) == version));
        let elsewhere: Vec<_> = Provider::offering(model.id).map(|other| other.name).collect();
        match (with_level, near) {
            (Some((id, _)), _) => finding.help(format!(
                "write {}; a thinking level goes in `defaultThinkingLevel` or `modelThinkingLevels`",
                quoted(&mention.with_id(id))
            )),
            (_, Some((id, slip))) => finding
                .help(format!("did you mean {}?", quoted(&mention.with_id(id))))
                .fix(respell(&named, &mention.with_id(id), Safety::safe_if(slip == Misspelling::Case))),
            _ if !elsewhere.is_empty() => finding.help(format!("this id is offered by {}", all_of(elsewhere))),
            _ => finding.help(format!(
                "the nearest id is {}; if this one is your own, list it under `models` in pilot-lint.toml",
                quoted(provider.closest(model.id).unwrap_or_default())
            )),
        };
    }
}
