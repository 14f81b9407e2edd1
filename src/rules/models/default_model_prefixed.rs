use super::mentions::{self, ModelStatus, status};
use crate::rules::prelude::*;
use crate::schema::models::{ModelRef, Provider};

pub const RULE: Rule = Rule {
    id: "default-model-prefixed",
    severity: Severity::Error,
    summary: "`defaultModel` is written as `provider/model`, so pi starts another model",
    why: "The session model is the pair `defaultProvider` and a bare `defaultModel`, looked up exactly. On a miss pi \
          silently starts some model that it has credentials for, often another vendor's. An id that really holds a \
          slash, as OpenRouter's do, is fine.",
    evidence: "pi: findInitialModel",
    bad: r#"{"defaultProvider": "anthropic", "defaultModel": "anthropic/claude-haiku-4-5"}"#,
    good: r#"{"defaultProvider": "anthropic", "defaultModel": "claude-haiku-4-5"}"#,
    files: &[],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let Some(written) = cx.root.get("defaultModel") else { return };
    let Some(split) = written.as_str().filter(|text| !mentions::is_placeholder(cx, text)).and_then(ModelRef::parse)
    else {
        return;
    };

    let pair =
        format!(r#"write "defaultProvider": {} and "defaultModel": {}"#, quoted(split.provider), quoted(split.id));

    let Some(session) = cx.session_model() else {
        if is_one_id(split) {
            return;
        }
        // In a project, the user file may name a provider that has the whole text as an id.
        let is_alone = cx.job.scope == Scope::User || cx.job.options.user.is_some();
        let provider = Patch::add(cx.root, &["defaultProvider"], NewValue::json(split.provider));
        out.at(
            written,
            "pi ignores `defaultModel` and starts another model: it takes a bare id, and `defaultProvider` is not set",
        )
        .severity(if is_alone { Severity::Error } else { Severity::Warning })
        .help(pair)
        .fix(provider.map(|provider| {
            Fix::new(
                Safety::safe_if(cx.job.scope == Scope::User),
                "split it into provider and id",
                [Patch::replace(written, split.id), provider],
            )
        }));
        return;
    };
    let whole = status(cx, session);
    if matches!(whole, ModelStatus::Known | ModelStatus::Retired) {
        return;
    }
    if split.provider == session.provider {
        // A provider of the user's own may well have an id that starts with its name.
        let is_certain = whole == ModelStatus::Unknown;
        out.at(
            written,
            format!(
                "pi ignores `defaultModel` and starts another model: it takes the id without `{}/`",
                split.provider
            ),
        )
        .severity(if is_certain { Severity::Error } else { Severity::Warning })
        .fix_with_help(Fix::write(Safety::safe_if(is_certain), written, split.id))
        .precise();
    } else if whole == ModelStatus::Unknown && is_other_provider(session.provider, split) {
        let finding = out.at(
            written,
            format!(
                "pi ignores `defaultModel` and starts another model: {} has no model {}",
                session.provider,
                quoted(session.id)
            ),
        );
        finding
            .precise()
            .severity(Severity::Warning)
            .help(format!("{pair}, or choose one of {}'s models", session.provider));
        if let Some(provider) = cx.pi_settings().at("defaultProvider").written() {
            finding.related(provider, "the provider that pi asks");
        }
    }
}

/// The whole text is the id of some provider's model, and its first part names no provider.
pub fn is_one_id(split: ModelRef) -> bool {
    Provider::named(split.provider).is_none() && Provider::any_knows(&split.to_string())
}

/// Gateways put a vendor's name before each id, so there a prefix is not a second provider.
fn is_other_provider(session: &str, split: ModelRef) -> bool {
    let is_gateway = Provider::named(session).is_some_and(|provider| provider.models().any(|id| id.contains('/')));
    !is_gateway && Provider::named(split.provider).is_some()
}
