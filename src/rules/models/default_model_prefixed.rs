use super::mentions::{self, ModelStatus, status};
use super::repeated_prefix::{self, is_gateway};
use crate::rules::prelude::*;
use crate::schema::models::{ModelRef, Provider};

pub const RULE: Rule = Rule {
    id: "default-model-prefixed",
    severity: Severity::Error,
    summary: "`defaultModel` is written as `provider/model`, so pi starts another model",
    why: "pi looks for the exact pair of `defaultProvider` and `defaultModel`, so `defaultModel` must be the id \
          alone. If pi does not find the pair, it silently starts another model that it has credentials for, often \
          from another vendor. Ids that really contain a slash, such as OpenRouter's, are not reported.",
    evidence: "pi: findInitialModel",
    bad: r#"{"defaultProvider": "anthropic", "defaultModel": "anthropic/claude-haiku-4-5"}"#,
    good: r#"{"defaultProvider": "anthropic", "defaultModel": "claude-haiku-4-5"}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let Some(written) = cx.root.get("defaultModel") else { return };
    let Some(text) = written.as_str().filter(|text| !mentions::is_placeholder(cx, text)) else { return };
    let Some(split) = ModelRef::parse(text) else { return };
    let Some(session) = cx.session_model() else {
        return check_without_provider(cx, written, split, out);
    };
    let status = status(cx, session);
    if status.is_listed() {
        return;
    }
    if split.provider == session.provider {
        let (severity, safety) = repeated_prefix::assess(cx, status, split);
        out.at(written, "`defaultModel` repeats the provider, so pi starts another model")
            .severity(severity)
            .fix_with_help(Fix::write(safety, written, split.id))
            .precise();
    } else if status == ModelStatus::Unknown && names_second_provider(session, split) {
        let finding = out.at(written, "`defaultModel` names a second provider, so pi starts another model");
        finding.precise().severity(Severity::Warning);
        finding.help(format!("{}, or choose a model of {}", write_as_pair(split), session.provider));
        if let Some(provider) = cx.pi_settings().at("defaultProvider").written() {
            finding.related(provider, "pi looks for the model at this provider");
        }
    }
}

fn check_without_provider(cx: &Context, written: Value, split: ModelRef, out: &mut Findings) {
    if is_id_with_slash(split) {
        return;
    }
    // A project's user file may set a provider that has the complete text as an id.
    let sees_user_file = cx.job.scope == Scope::User || cx.job.options.user.is_some();
    let finding = out.at(written, "pi starts another model: the provider belongs in `defaultProvider`");
    finding.severity(if sees_user_file { Severity::Error } else { Severity::Warning }).help(write_as_pair(split));
    if let Some(add_provider) = Patch::add(cx.root, &["defaultProvider"], NewValue::json(split.provider)) {
        // An unknown text may be one id of a gateway, which a project names as the provider.
        let is_in_catalog = Provider::named(split.provider).is_some_and(|provider| provider.knows(split.id));
        let safety = Safety::safe_if(cx.job.scope == Scope::User && is_in_catalog);
        let patches = [Patch::replace(written, split.id), add_provider];
        finding.fix(Fix::new(safety, "split it into provider and id", patches));
    }
}

fn write_as_pair(model: ModelRef) -> String {
    format!(r#"write "defaultProvider": {} and "defaultModel": {}"#, quoted(model.provider), quoted(model.id))
}

/// Whether the complete text is the id of a model, and the part before the slash is not a provider.
pub fn is_id_with_slash(split: ModelRef) -> bool {
    Provider::named(split.provider).is_none() && Provider::any_knows(&split.to_string())
}

/// At a gateway, which any custom provider may be, a prefix names the vendor of the model and not a second provider.
fn names_second_provider(session: ModelRef, split: ModelRef) -> bool {
    Provider::named(split.provider).is_some() && Provider::named(session.provider).is_some_and(|it| !is_gateway(it))
}
