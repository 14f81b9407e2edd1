use std::collections::BTreeMap;

use super::enabled::Entry;
use super::mentions::{ModelStatus, location_of, status};
use crate::rules::prelude::*;
use crate::schema::KNOWN_PI;
use crate::schema::models::Provider;

pub const RULE: Rule = Rule {
    id: "retired-model",
    severity: Severity::Warning,
    summary: "a model has left pi's catalog",
    why: "The id worked in an older pi. Now the session silently starts on another model, and a launch that names it is \
          refused. Each model is reported once, and not at all where it is only gated, or the project is on an older pi.",
    evidence: "pi: its bundled model catalogs, old and new",
    bad: r#"{"defaultProvider": "openai-codex", "defaultModel": "gpt-5.4"}"#,
    good: r#"{"defaultProvider": "openai-codex", "defaultModel": "gpt-6-sol"}"#,
    files: &[],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let named = cx.models_that_are(ModelStatus::Retired).filter(|mention| !mention.is_gated());
    let enabled = Entry::all(cx.root).filter_map(|entry| Some((entry.exact()?, entry.item)));
    let enabled = enabled.filter(|(model, _)| status(cx, *model) == ModelStatus::Retired);

    let mut places: BTreeMap<_, Vec<Location>> = BTreeMap::new();
    for (model, location) in named
        .map(|mention| (mention.model, location_of(&mention.named)))
        .chain(enabled.map(|(model, item)| (model, item.into())))
    {
        places.entry((model.provider, model.id)).or_default().push(location);
    }
    for ((provider, id), places) in places {
        // A provider that is gone has its own finding.
        let Some(provider) = Provider::named(provider).filter(|provider| !provider.is_retired) else { continue };
        let (name, mut places) = (format!("{}/{id}", provider.name), places.into_iter());
        let Some(first) = places.next() else { continue };
        let effect =
            if first.pointer == "/defaultModel" { "so pi starts another model" } else { "so pi cannot use it" };
        let finding = out.at_location(first, quoted(&name), format!("{name} is no longer in pi {KNOWN_PI}, {effect}"));
        let nearest = provider.closest(id).unwrap_or_default();
        finding.help(format!(
            "choose a current model, such as {}; on an older pi, set `pi-version` in pilot-lint.toml",
            quoted(nearest)
        ));
        places.for_each(|location| _ = finding.related(location, "also named here"));
    }
}
