use super::default_model_prefixed::is_one_id;
use crate::rules::prelude::*;
use crate::schema::models::{ModelRef, Provider};

pub const RULE: Rule = Rule {
    id: "default-model-unpaired",
    severity: Severity::Warning,
    summary: "only one of `defaultProvider` and `defaultModel` is set",
    why: "pi needs both, and otherwise picks a model by itself. In a project file this is a note, since each user's own \
          file may supply the other half; `--with-user` finds out.",
    evidence: "pi: findInitialModel",
    bad: r#"{"defaultModel": "claude-haiku-4-5"}"#,
    good: r#"{"defaultProvider": "anthropic", "defaultModel": "claude-haiku-4-5"}"#,
    files: &[],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let (provider, model) = (cx.root.get("defaultProvider"), cx.root.get("defaultModel"));
    if (provider.is_none() && model.is_none()) || cx.job.role == Role::Example || cx.session_model().is_some() {
        return;
    }
    let text = |half: Option<Value<'_>>| half.and_then(Value::as_str).is_some_and(|text| !text.is_empty());
    let is_misfit = |half: Option<Value>| half.is_some_and(|half| !half.is_null() && half.as_str().is_none());
    let (written, name, lacking) = match (provider, model) {
        _ if is_misfit(provider) || is_misfit(model) => return,
        (_, Some(written)) if text(model) => (written, "defaultModel", "defaultProvider"),
        (Some(written), _) if text(provider) => (written, "defaultProvider", "defaultModel"),
        _ => return,
    };
    let id = written.as_str().filter(|_| name == "defaultModel");
    // A prefixed model has a rule of its own.
    if id.and_then(ModelRef::parse).is_some_and(|split| !is_one_id(split)) {
        return;
    }
    let is_alone = cx.job.scope == Scope::User || cx.job.options.user.is_some() || cx.root.get(lacking).is_some();
    // With the layers judged together, each project says for itself whether it completes the pair.
    let is_lower_layer = cx.job.scope == Scope::User && cx.job.options.user.is_some() && name == "defaultProvider";
    let (severity, condition) = match is_alone {
        _ if is_lower_layer => (Severity::Note, format!("unless a project sets `{lacking}`")),
        true => (Severity::Warning, format!("without `{lacking}`")),
        false => (Severity::Note, format!("unless the user file sets `{lacking}`")),
    };
    let offering: Vec<_> = id.into_iter().flat_map(Provider::offering).map(|provider| quoted(provider.name)).collect();
    let choices = if offering.is_empty() { String::new() } else { format!(": {}", either(offering)) };
    out.at(written, format!("`{name}` has no effect {condition}, and pi picks a model by itself"))
        .severity(severity)
        .help(format!("set `{lacking}` too{choices}"));
}
