use std::cell::LazyCell;

use super::enabled::Entry;
use super::mentions::{self, ModelStatus, status};
use super::unknown_provider::near_miss;
use crate::rules::paths::matching::suggest_or_help;
use crate::rules::prelude::*;
use crate::schema::models::{PROVIDERS, Provider};
use crate::schema::spelling;

pub const RULE: Rule = Rule {
    id: "enabled-model-unmatched",
    severity: Severity::Warning,
    summary: "an entry of `enabledModels` does not select what it seems to",
    why: "An entry is `provider/id`, part of a name, or a glob in which `*` stops at a slash; a thinking level may follow \
          a colon. `!` does not exclude. If no entry matches at all, every model is allowed. Where the file shows \
          providers of your own, an entry without a built-in provider is not judged.",
    evidence: "pi: resolveModelScope",
    bad: r#"{"enabledModels": ["groq/*"]}"#,
    good: r#"{"enabledModels": ["groq/**"]}"#,
    files: &[],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let may_have_own_models = LazyCell::new(|| may_have_own_models(cx));
    let unseen_default = LazyCell::new(|| cx.session_model().filter(|model| status(cx, *model) == ModelStatus::Unseen));
    for entry in Entry::all(cx.root).filter(|entry| !mentions::is_placeholder(cx, entry.pattern)) {
        let Entry { item, pattern } = entry;
        let text = || quoted(item.as_str().unwrap_or_default());
        if entry.exact().is_some_and(|model| matches!(status(cx, model), ModelStatus::Known | ModelStatus::Retired)) {
            continue;
        }
        // Of a default model that we cannot see, the rules on the default say what there is to say.
        if unseen_default.is_some_and(|model| entry.spells(model)) {
            continue;
        }
        if pattern.starts_with('!') {
            let effect = if entry.is_glob() { "adds every model that does not match it" } else { "matches no model" };
            out.at(item, format!("{} excludes nothing: it {effect}", text()))
                .help("list the models that you want instead");
        } else if let Some(provider) = entry.provider().filter(|provider| stops_at_slash(entry, provider)) {
            let finding = out.at(
                item,
                format!("{} matches none of {}'s models: `*` stops at the slash in their ids", text(), provider.name),
            );
            suggest_or_help(finding, item, item.as_str().map(|text| text.replacen("/*", "/**", 1)), "");
        } else if entry.selects_any() {
            check_ambiguity(cx, entry, out);
        } else {
            let is_ours = match (entry.provider(), pattern.split_once('/')) {
                (Some(provider), _) => !provider.is_open_ended && !mentions::is_declared_provider(cx, provider.name),
                (None, Some((name, _))) => near_miss(name, entry.exact().map(|model| model.id)).is_some(),
                (None, None) => !*may_have_own_models,
            };
            if is_ours && !(mentions::is_older_pi(cx) && selects_retired(entry)) {
                report_no_match(entry, out);
            }
        }
    }
}

fn report_no_match(entry @ Entry { item, pattern }: Entry, out: &mut Findings) {
    if let Some((rest, level)) =
        pattern.rsplit_once(':').filter(|(rest, _)| Entry { pattern: rest, ..entry }.selects_any())
    {
        let effect = if entry.is_glob() { "this entry matches no model" } else { "pi uses the default level" };
        let lower = level.to_lowercase();
        let finding = out.at(item, format!("{} is no thinking level, so {effect}", quoted(level)));
        let levels = Key::find("defaultThinkingLevel").map(Key::expectation).unwrap_or_default();
        if mentions::is_thinking_level(&lower) {
            let meant = format!("{rest}:{lower}");
            let title = format!("write {}", quoted(&meant));
            finding.help(title.as_str()).fix(Fix::safe(title, [Patch::replace(item, meant)]));
        } else {
            finding.help(format!("write {levels}"));
        }
        return;
    }
    let text = item.as_str().unwrap_or_default();
    let meant = match (entry.provider(), pattern.split_once('/')) {
        (Some(provider), Some((name, _))) if provider.is_retired => {
            provider.renamed_to.map(|new| text.replacen(name, new, 1))
        }
        (Some(provider), Some((_, id))) => {
            spelling::nearest(id, provider.models()).map(|(near, _)| text.replacen(id, near, 1))
        }
        (None, Some((name, _))) => near_miss(name, None).map(|(near, _)| text.replacen(name, near, 1)),
        _ => None,
    };
    let finding = out.at(item, format!("{} matches none of pi's models, so it enables nothing", quoted(text)));
    suggest_or_help(
        finding,
        item,
        meant,
        "correct it; if the model is your own, list it under `models` in pilot-lint.toml",
    );
}

/// A vendor's subscription and its pay-per-use API share ids, and people often have both.
fn check_ambiguity(cx: &Context, entry: Entry, out: &mut Findings) {
    if entry.pattern.contains('/') || entry.is_glob() || cx.root.get("defaultProvider").is_some() {
        return;
    }
    let offering: Vec<_> = Provider::offering(entry.pattern).map(|provider| provider.name).collect();
    let is_variant = |base: &str, other: &str| other.strip_prefix(base) == Some("-codex");
    if let Some((base, other)) =
        offering.iter().find_map(|base| Some((base, offering.iter().find(|other| is_variant(base, other))?)))
    {
        out.at(
            entry.item,
            format!(
                "both {base} and {other} offer {}, so with credentials for both pi may start the wrong one",
                quoted(entry.pattern)
            ),
        )
        .help(format!("write \"{base}/{0}\" or \"{other}/{0}\"", entry.pattern));
    }
}

fn stops_at_slash(entry: Entry, provider: &'static Provider) -> bool {
    let is_single_star = entry.pattern.split_once('/').is_some_and(|(_, rest)| rest == "*");
    is_single_star && provider.models().next().is_some() && provider.models().all(|id| id.contains('/'))
}

fn selects_retired(entry: Entry) -> bool {
    let selects = |provider: &Provider| {
        provider
            .retired_models()
            .any(|id| entry.selects(crate::schema::models::ModelRef { provider: provider.name, id }))
    };
    entry.provider().into_iter().chain(PROVIDERS).any(selects)
}

/// Signs of a `models.json`, or of an extension that may register models.
fn may_have_own_models(cx: &Context) -> bool {
    let is_own = |name: &str| Provider::named(&name.to_ascii_lowercase()).is_none_or(|provider| provider.is_open_ended);
    let prefixes = Entry::all(cx.root).filter_map(|entry| Some(entry.pattern.split_once('/')?.0));

    let has_list =
        !cx.job.config.models.is_empty() || cx.job.options.user.as_ref().is_some_and(|user| user.models.is_some());
    cx.loads_extensions() || has_list || prefixes.chain(cx.pi_settings().at("defaultProvider").text()).any(is_own)
}
