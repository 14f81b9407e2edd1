use std::collections::BTreeMap;

use super::enabled;
use super::mentions::{self, Mention, ModelStatus, location_of, respell};
use crate::finding::Finding;
use crate::pi::models::ModelPattern;
use crate::rules::prelude::*;
use crate::schema::models::{ModelRef, Provider};
use crate::schema::{KNOWN_PI, TextKind, spelling};

pub const RULE: Rule = Rule {
    id: "unknown-model",
    severity: Severity::Warning,
    summary: "a provider has no model with this id",
    why: "Ids must match exactly, and a display name is not an id. If pi does not find the default model, it silently \
          starts another one. The `models.json` beside the settings adds to the models that pi bundles. This is never \
          an error, and its fix is unsafe, because a user's own files, an extension or a newer catalog may add the id. \
          List such models under `models` in pilot-lint.toml. A provider whose models we cannot see is not checked.",
    evidence: "pi: its bundled model catalog",
    bad: r#"{"defaultProvider": "anthropic", "defaultModel": "claude-sonet-4-6"}"#,
    good: r#"{"defaultProvider": "anthropic", "defaultModel": "claude-sonnet-4-6"}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

/// The places that name one unknown model, and have the same kind of effect.
#[derive(Default)]
struct Places<'a> {
    mentions: Vec<Mention<'a>>,
    /// The items of `enabledModels`.
    entries: Vec<Value<'a>>,
}

fn check(cx: &Context, out: &mut Findings) {
    for places in places_by_model(cx) {
        let Some((first, others)) = places.mentions.split_first() else { continue };
        let Mention { model, named } = first;
        let message = format!("{} has no model {}, so {}", model.provider, quoted(model.id), consequence(first));
        let finding = out
            .at_location(location_of(named), quoted(named.text), message)
            .short_message(format!("this model is not known, so {}", consequence(first)))
            .general();
        let other_locations = others.iter().map(|other| location_of(&other.named));
        for location in other_locations.chain(places.entries.iter().map(|item| Location::from(*item))) {
            finding.related(location, "also named here");
        }
        add_advice(cx, finding, first, &places);
    }
}

/// The unknown models that this rule reports together with their entries in `enabledModels`.
pub fn models_with_entries<'a>(cx: &Context<'a>) -> impl Iterator<Item = ModelRef<'a>> {
    unknown_mentions(cx).filter(|mention| !mentions::blocks_once_corrected(&mention.named)).map(|it| it.model)
}

fn unknown_mentions<'a>(cx: &Context<'a>) -> impl Iterator<Item = Mention<'a>> {
    cx.models_that_are(ModelStatus::Unknown).filter(|mention| !mentions::is_placeholder(cx, mention.model.id))
}

/// A gate entry or a budget is reported apart, because its correction begins to block launches.
fn places_by_model<'a>(cx: &Context<'a>) -> impl Iterator<Item = Places<'a>> {
    let mut places: BTreeMap<_, Places> = BTreeMap::new();
    for mention in unknown_mentions(cx) {
        let key = (mention.model.provider, mention.model.id, mentions::blocks_once_corrected(&mention.named));
        places.entry(key).or_default().mentions.push(mention);
    }
    for (pattern, item) in enabled::entries(cx.root) {
        if let Some(model) = pattern.exact()
            && let Some(places) = places.get_mut(&(model.provider, model.id, false))
            && !enabled::selects_any(cx, pattern)
        {
            places.entries.push(item);
        }
    }
    places.into_values()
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

fn add_advice(cx: &Context, finding: &mut Finding, first: &Mention, places: &Places) {
    let ModelRef { provider, id } = first.model;
    let models = cx.catalog().models(provider);
    let ids = || models.iter().map(|model| model.reference.id);
    if let (without_level, Some(_)) = ModelPattern::new(id).split_level()
        && ids().any(|known| known == without_level)
    {
        let name = quoted(&first.with_id(without_level));
        finding.help(format!("write {name}; a thinking level goes in `defaultThinkingLevel` or `modelThinkingLevels`"));
    } else if let Some(model) = models.iter().find(|model| model.name == id) {
        let name = quoted(&first.with_id(model.reference.id));
        finding.help(format!("this is a display name; write the id, {name}")).fix(places.fix(model.reference.id));
    } else if let Some(nearest) = spelling::nearest_with_same_digits(id, ids()) {
        finding.help(format!("did you mean {}?", quoted(&first.with_id(nearest)))).fix(places.fix(nearest));
    } else if let Some(built_in) = Provider::named(provider) {
        finding.help(advice_for_built_in(cx, built_in, id));
    } else {
        finding.help(format!("add it to models.json, or choose {}", either(ids().map(quoted))));
    }
}

fn advice_for_built_in(cx: &Context, provider: &Provider, id: &str) -> String {
    let other_providers = mentions::providers_offering(cx, id);
    if other_providers.is_empty() {
        let closest = quoted(provider.closest(id).unwrap_or_default());
        format!("the closest id in pi {KNOWN_PI} is {closest}; list a custom model under `models` in pilot-lint.toml")
    } else {
        format!("this id is offered by {}", all_of(other_providers))
    }
}

impl Places<'_> {
    /// Writes `id` in each place where that is possible.
    fn fix(&self, id: &str) -> Option<Fix> {
        let mut fixes = self.mentions.iter().filter_map(|it| respell(&it.named, &it.with_id(id), Safety::Unsafe));
        let mut fix = fixes.next()?;
        fix.patches.extend(fixes.flat_map(|other| other.patches));
        let provider = self.mentions.first()?.model.provider;
        for item in &self.entries {
            let (_, level) = ModelPattern::new(item.as_str()?).split_level();
            let suffix = level.map(|level| format!(":{level}")).unwrap_or_default();
            fix.patches.push(Patch::replace(*item, format!("{provider}/{id}{suffix}").as_str()));
        }
        Some(fix)
    }
}
