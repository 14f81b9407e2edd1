use std::cell::LazyCell;
use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::mentions::{self, ModelStatus, status};
use super::unknown_provider::{self, intended_provider};
use super::{enabled, unknown_model};
use crate::pi::models::{Candidate, ModelPattern};
use crate::rules::prelude::*;
use crate::schema::models::{ModelRef, PROVIDERS, Provider};
use crate::schema::thinking::ThinkingLevel;
use crate::schema::{KNOWN_PI, spelling};
use crate::words::counted;

pub const RULE: Rule = Rule {
    id: "enabled-model-unmatched",
    severity: Severity::Warning,
    summary: "an entry of `enabledModels` does not select the models that it seems to",
    why: "An entry is `provider/id`, a part of a name, or a glob in which `*` does not match a slash. It may end \
          with a colon and a thinking level. `!` does not exclude models. If no entry matches anything, every model \
          is allowed. If an extension may add models, only entries that name a known provider are checked.",
    evidence: "pi: resolveModelScope",
    bad: r#"{"enabledModels": ["groq/*"]}"#,
    good: r#"{"enabledModels": ["groq/**"]}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let may_have_unseen_models = LazyCell::new(|| may_have_unseen_models(cx));
    let reported_elsewhere = LazyCell::new(|| models_of_other_rules(cx));
    let mut missed_by_star = FxHashMap::default();
    for (pattern, item) in enabled::entries(cx.root) {
        let is_listed = pattern.exact().is_some_and(|model| status(cx, model).is_listed());
        // The id of a custom model may look like a glob, or end like a thinking level.
        let mut names = pattern.exact().into_iter().chain(ModelRef::parse(pattern.text));
        if is_listed
            || names.any(|model| reported_elsewhere.contains(&model))
            || mentions::is_placeholder(cx, pattern.text)
        {
            continue;
        }
        if pattern.text.trim_start().starts_with('!') {
            let effect = if pattern.is_glob() { "adds all other models" } else { "matches no model" };
            out.at(item, format!("`!` does not exclude models, so this entry {effect}"))
                .help("list the models that you want instead");
        } else if let Some(provider) = provider_with_star(pattern)
            && let Some(effect) = missed_by_star.entry(provider).or_insert_with(|| star_effect(cx, provider))
        {
            let message = format!("{} {effect}: `*` stops at a slash", quoted(pattern.text));
            out.at(item, message).short_message(format!("this entry {effect}: `*` stops at a slash")).suggest(
                Safety::Unsafe,
                item,
                &pattern.text.replacen("/*", "/**", 1),
            );
        } else if enabled::selects_any(cx, pattern) {
            check_ambiguity(cx, pattern, item, out);
        } else if pattern.prefix().map_or_else(|| !*may_have_unseen_models, |name| is_checked(cx, name, pattern)) {
            report_no_match(cx, pattern, item, out);
        }
    }
}

/// The unknown models that are named in other places too, and a default model that we cannot see.
fn models_of_other_rules<'a>(cx: &Context<'a>) -> FxHashSet<ModelRef<'a>> {
    let unseen_default = cx.session_model().filter(|model| status(cx, *model) == ModelStatus::Unseen);
    unknown_model::models_with_entries(cx).chain(unseen_default).collect()
}

/// Whether we know all the models of the provider that `pattern` starts with, or that its name is a mistake.
fn is_checked(cx: &Context, name: &str, pattern: ModelPattern) -> bool {
    if mentions::is_provider_in_config(cx, name) || mentions::is_dropped_provider(cx, name) {
        return false;
    }
    match pattern.provider() {
        Some(provider) => !provider.is_open_ended,
        None if unknown_provider::is_declared(cx, name) => mentions::has_own_list(cx, name),
        None => intended_provider(cx, name, pattern.exact().map(|model| model.id)).is_some(),
    }
}

fn report_no_match(cx: &Context, pattern: ModelPattern, item: Value, out: &mut Findings) {
    if let Some((before, level)) = pattern.text.rsplit_once(':')
        && enabled::selects_any(cx, ModelPattern::new(before))
    {
        return report_invalid_level(ModelPattern::new(before), level, item, out);
    }
    if mentions::is_older_pi(cx) && selects_retired(pattern) {
        return;
    }
    let text = quoted(pattern.text);
    let (message, short) = (format!("{text} matches none of pi's models"), "this entry matches none of pi's models");
    let is_custom = pattern.provider().is_none() && pattern.prefix().is_some();
    // The search for a correction is most of the cost of an entry.
    if !out.is_only_counting()
        && let Some((wrong, right)) = correction(cx, pattern)
    {
        out.at(item, message).short_message(short).suggest(
            Safety::Unsafe,
            item,
            &pattern.text.replacen(wrong, right, 1),
        );
    } else if is_custom {
        out.at(item, message).short_message(short).help("correct it, or add the model to models.json");
    } else if mentions::is_older_pi(cx) {
        out.at(item, format!("{text} matches no model of pi {KNOWN_PI}"))
            .short_message(format!("this entry matches no model of pi {KNOWN_PI}"))
            .severity(Severity::Note)
            .help(format!("pi {} may have such a model; otherwise correct the entry", cx.pi_version().oldest()));
    } else {
        out.at(item, message)
            .short_message(short)
            .help("correct it; if it is a custom model, list it under `models` in pilot-lint.toml");
    }
}

/// The part of the entry that is probably wrong, and the text to put in its place.
fn correction<'p, 'c>(cx: &'c Context, pattern: ModelPattern<'p>) -> Option<(&'p str, &'c str)> {
    let (name, id) = pattern.split_level().0.trim().split_once('/')?;
    let provider = match pattern.provider() {
        Some(provider) if provider.is_retired => return Some((name, provider.renamed_to?)),
        Some(provider) => provider.name,
        None if cx.catalog().has_provider(name) => name,
        None => return Some((name, intended_provider(cx, name, pattern.exact().map(|model| model.id))?)),
    };
    let ids = cx.catalog().models(provider).into_iter().map(|model| model.reference.id);
    spelling::nearest(id, ids).map(|(nearest, _)| (id, nearest))
}

/// `pattern` is the entry without its level.
fn report_invalid_level(pattern: ModelPattern, level: &str, item: Value, out: &mut Findings) {
    let effect = if pattern.is_glob() { "this entry matches no model" } else { "pi uses the default level" };
    let finding = out
        .at(item, format!("{} is not a thinking level, so {effect}", quoted(level)))
        .short_message("the part after the colon is not a thinking level");
    if let Some(intended) = ThinkingLevel::from_name(&level.to_lowercase()) {
        // A glob that begins to match can change the model that pi starts with.
        let safety = Safety::safe_if(!pattern.is_glob());
        finding.fix_with_help(Fix::write(safety, item, &format!("{}:{intended}", pattern.text)));
    } else {
        finding.help(format!("write {}", either(ThinkingLevel::ALL.map(|level| quoted(level.name())))));
    }
}

/// A vendor's subscription and its pay-per-use API share model ids, and people often have credentials for both.
fn check_ambiguity(cx: &Context, pattern: ModelPattern, item: Value, out: &mut Findings) {
    let id = pattern.split_level().0.trim();
    if id.contains('/') || pattern.is_glob() || cx.root.get("defaultProvider").is_some() {
        return;
    }
    let providers = mentions::providers_offering(cx, id);
    for subscription in &providers {
        if let Some(api) = subscription.strip_suffix("-codex").filter(|api| providers.contains(api)) {
            out.at(item, format!("pi may start {} from {api} or from {subscription}", quoted(id)))
                .short_message("pi may start this model from either of two providers")
                .help(format!("write \"{api}/{id}\" or \"{subscription}/{id}\""));
        }
    }
}

/// The provider, if the pattern is `provider/*`.
fn provider_with_star(pattern: ModelPattern<'_>) -> Option<&str> {
    let name = pattern.split_level().0.strip_suffix("/*").filter(|name| !name.contains('/'))?;
    Some(pattern.provider().map_or(name, |provider| provider.name))
}

/// Says how many models `provider/*` leaves out. None if it leaves out none, or if other entries add them all.
fn star_effect(cx: &Context, provider: &str) -> Option<String> {
    let mut missed = cx.catalog().candidates(provider);
    let total = missed.len();
    missed.retain(|candidate| candidate.model.id.contains('/'));
    if total > 0 && missed.len() == total {
        return Some("matches no model".into());
    }
    let may_add = |pattern: &ModelPattern| !pattern.text.starts_with('!') && cx.catalog().may_match(*pattern)(provider);
    for pattern in enabled::entries(cx.root).map(|(pattern, _)| pattern).filter(may_add) {
        if missed.is_empty() {
            break;
        }
        let selected: FxHashSet<_> = pattern.select(&missed).models.into_iter().collect();
        if pattern.is_glob() || pattern.exact().is_some_and(|model| selected.contains(&model)) {
            missed.retain(|candidate| !selected.contains(&candidate.model));
        }
    }
    (!missed.is_empty()).then(|| format!("leaves {} out", counted(missed.len(), "model")))
}

fn selects_retired(pattern: ModelPattern) -> bool {
    static BY_PROVIDER: LazyLock<Vec<Vec<Candidate>>> =
        LazyLock::new(|| PROVIDERS.iter().map(retired_candidates).filter(|models| !models.is_empty()).collect());
    BY_PROVIDER.iter().any(|models| !pattern.select(models).models.is_empty())
}

fn retired_candidates(provider: &Provider) -> Vec<Candidate<'static>> {
    provider.retired_models().map(|id| Candidate::new(ModelRef { provider: provider.name, id }, id)).collect()
}

/// Looks for signs of models that the catalog lacks: those of an extension, or of a `models.json` that we do not have.
fn may_have_unseen_models(cx: &Context) -> bool {
    if cx.loads_extensions() || cx.catalog().is_file_dropped() || !cx.job.config.models.is_empty() {
        return true;
    }
    let is_unseen = |name: &str| match Provider::named(&name.to_ascii_lowercase()) {
        Some(provider) => provider.is_open_ended,
        None => !mentions::has_own_list(cx, name),
    };
    let prefixes = enabled::entries(cx.root).filter_map(|(pattern, _)| pattern.prefix());
    prefixes.chain(cx.pi_settings().at("defaultProvider").text()).any(is_unseen)
}
