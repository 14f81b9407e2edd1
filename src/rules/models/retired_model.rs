use std::collections::BTreeMap;

use super::enabled::ModelPattern;
use super::mentions::{ModelStatus, location_of, status};
use crate::rules::prelude::*;
use crate::schema::KNOWN_PI;
use crate::schema::models::{ModelRef, Provider};

pub const RULE: Rule = Rule {
    id: "retired-model",
    severity: Severity::Warning,
    summary: "a model is no longer in pi's catalog",
    why: "The id worked in an older pi. Now pi silently starts another model, and a launch that names the model is \
          refused. Each model is reported once. It is not reported if only the model gate names it, or if the \
          project uses an older pi.",
    evidence: "pi: its bundled model catalogs, old and new",
    bad: r#"{"defaultProvider": "openai-codex", "defaultModel": "gpt-5.4"}"#,
    good: r#"{"defaultProvider": "openai-codex", "defaultModel": "gpt-6-sol"}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    for ((provider, id), locations) in locations_by_model(cx) {
        // `unknown-provider` reports a provider that was removed.
        let Some(provider) = Provider::named(provider).filter(|provider| !provider.is_retired) else { continue };
        let Some((first, others)) = locations.split_first() else { continue };
        let name = format!("{}/{id}", provider.name);
        let effect = if first.pointer == "/defaultModel" { "starts another model" } else { "cannot use it" };
        let finding = out.at_location(first.clone(), quoted(&name), format!("{name} is retired, so pi {effect}"));
        finding.help(format!(
            "choose a model of pi {KNOWN_PI}, such as {}; if you use an older pi, set `pi-version` in pilot-lint.toml",
            quoted(provider.closest(id).unwrap_or_default())
        ));
        for location in others {
            finding.related(location.clone(), "also named here");
        }
    }
}

/// The places that name each retired model, by provider and id.
fn locations_by_model<'a>(cx: &Context<'a>) -> BTreeMap<(&'a str, &'a str), Vec<Location>> {
    let mut locations: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let mut add =
        |model: ModelRef<'a>, location| locations.entry((model.provider, model.id)).or_default().push(location);
    for mention in cx.models_that_are(ModelStatus::Retired).filter(|mention| !mention.is_gated()) {
        add(mention.model, location_of(&mention.named));
    }
    for entry in ModelPattern::all(cx.root) {
        if let Some(model) = entry.exact().filter(|model| status(cx, *model) == ModelStatus::Retired) {
            add(model, entry.item.into());
        }
    }
    locations
}
