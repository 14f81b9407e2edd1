use std::cell::LazyCell;

use super::enabled::ModelPattern;
use super::mentions::{self, ModelStatus, status};
use super::unknown_provider::intended_provider;
use crate::rules::prelude::*;
use crate::schema::models::{ModelRef, PROVIDERS, Provider};
use crate::schema::spelling;

pub const RULE: Rule = Rule {
    id: "enabled-model-unmatched",
    severity: Severity::Warning,
    summary: "an entry of `enabledModels` does not select the models that it seems to",
    why: "An entry is `provider/id`, a part of a name, or a glob in which `*` does not match a slash. It may end \
          with a colon and a thinking level. `!` does not exclude models. If no entry matches anything, every model \
          is allowed. If you seem to have custom providers, only entries that name a built-in provider are checked.",
    evidence: "pi: resolveModelScope",
    bad: r#"{"enabledModels": ["groq/*"]}"#,
    good: r#"{"enabledModels": ["groq/**"]}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let may_have_custom_models = LazyCell::new(|| may_have_custom_models(cx));
    let custom_default = LazyCell::new(|| cx.session_model().filter(|model| status(cx, *model) == ModelStatus::Unseen));
    for entry in ModelPattern::all(cx.root) {
        let is_listed = entry.exact().is_some_and(|model| status(cx, model).is_listed());
        // The rules on the default model report whatever is wrong with that one.
        if is_listed
            || mentions::is_placeholder(cx, entry.pattern)
            || custom_default.is_some_and(|model| entry.is_written_as(model))
        {
            continue;
        }
        if entry.pattern.starts_with('!') {
            let effect = if entry.is_glob() { "adds all other models" } else { "matches no model" };
            out.at(entry.item, format!("`!` does not exclude models, so this entry {effect}"))
                .help("list the models that you want instead");
        } else if needs_double_star(entry) {
            let message = format!("{} matches no model, because `*` stops at a slash", quoted(entry.text()));
            out.at(entry.item, message).suggest(Safety::Unsafe, entry.item, &entry.text().replacen("/*", "/**", 1));
        } else if entry.selects_any() {
            check_ambiguity(cx, entry, out);
        } else {
            let is_about_catalog = match (entry.provider(), entry.pattern.split_once('/')) {
                (Some(provider), _) => !provider.is_open_ended && !mentions::is_declared_provider(cx, provider.name),
                (None, Some((name, _))) => intended_provider(name, entry.exact().map(|model| model.id)).is_some(),
                (None, None) => !*may_have_custom_models,
            };
            if is_about_catalog && !(mentions::is_older_pi(cx) && selects_retired(entry)) {
                report_no_match(entry, out);
            }
        }
    }
}

fn report_no_match(entry: ModelPattern, out: &mut Findings) {
    if let Some((without_level, level)) = entry.split_suffix()
        && without_level.selects_any()
    {
        return report_invalid_level(without_level, level, out);
    }
    let finding = out.at(entry.item, format!("{} matches none of pi's models", quoted(entry.text())));
    match correction(entry) {
        Some((wrong, right)) => finding.suggest(Safety::Unsafe, entry.item, &entry.text().replacen(wrong, right, 1)),
        None => finding.help("correct it; if it is a custom model, list it under `models` in pilot-lint.toml"),
    };
}

/// The part of the entry that is probably wrong, and the text to put in its place.
fn correction(entry: ModelPattern<'_>) -> Option<(&str, &'static str)> {
    let (name, id) = entry.pattern.split_once('/')?;
    match entry.provider() {
        Some(provider) if provider.is_retired => Some((name, provider.renamed_to?)),
        Some(provider) => spelling::nearest(id, provider.models()).map(|(nearest, _)| (id, nearest)),
        None => intended_provider(name, None).map(|provider| (name, provider)),
    }
}

fn report_invalid_level(entry: ModelPattern, level: &str, out: &mut Findings) {
    let effect = if entry.is_glob() { "this entry matches no model" } else { "pi uses the default level" };
    let finding = out.at(entry.item, format!("{} is not a thinking level, so {effect}", quoted(level)));
    let lower = level.to_lowercase();
    if mentions::is_thinking_level(&lower) {
        // A glob that begins to match can change the model that pi starts with.
        let safety = Safety::safe_if(!entry.is_glob());
        finding.fix_with_help(Fix::write(safety, entry.item, &format!("{}:{lower}", entry.pattern)));
    } else if let Some(key) = Key::find("defaultThinkingLevel") {
        finding.help(format!("write {}", key.expectation()));
    }
}

/// A vendor's subscription and its pay-per-use API share model ids, and people often have credentials for both.
fn check_ambiguity(cx: &Context, entry: ModelPattern, out: &mut Findings) {
    let id = entry.pattern;
    if id.contains('/') || entry.is_glob() || cx.root.get("defaultProvider").is_some() {
        return;
    }
    let providers: Vec<_> = Provider::offering(id).map(|provider| provider.name).collect();
    for subscription in &providers {
        if let Some(api) = subscription.strip_suffix("-codex").filter(|api| providers.contains(api)) {
            out.at(entry.item, format!("pi may start {} from {api} or from {subscription}", quoted(id)))
                .help(format!("write \"{api}/{id}\" or \"{subscription}/{id}\""));
        }
    }
}

/// Whether the entry is `provider/*`, for a provider whose ids all contain a slash.
fn needs_double_star(entry: ModelPattern) -> bool {
    let (Some(provider), Some((_, "*"))) = (entry.provider(), entry.pattern.split_once('/')) else { return false };
    provider.models().next().is_some() && provider.models().all(|id| id.contains('/'))
}

fn selects_retired(entry: ModelPattern) -> bool {
    let mut providers = entry.provider().into_iter().chain(PROVIDERS);
    providers
        .any(|provider| provider.retired_models().any(|id| entry.selects(ModelRef { provider: provider.name, id })))
}

/// Looks for signs of a `models.json`, or of an extension that may register models.
fn may_have_custom_models(cx: &Context) -> bool {
    let has_models_file = cx.job.options.user.as_ref().is_some_and(|user| user.models.is_some());
    if cx.loads_extensions() || has_models_file || !cx.job.config.models.is_empty() {
        return true;
    }
    ModelPattern::all(cx.root)
        .filter_map(|entry| Some(entry.pattern.split_once('/')?.0))
        .chain(cx.pi_settings().at("defaultProvider").text())
        .any(|name| Provider::named(&name.to_ascii_lowercase()).is_none_or(|provider| provider.is_open_ended))
}
