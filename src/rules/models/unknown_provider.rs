use super::mentions::{self, location_of, respell};
use crate::rules::prelude::*;
use crate::schema::models::{ModelRef, PROVIDERS, Provider};
use crate::schema::spelling::{self, Misspelling};
use crate::schema::{KNOWN_PI, Matching, Named, TextKind};

pub const RULE: Rule = Rule {
    id: "unknown-provider",
    severity: Severity::Warning,
    summary: "a provider is a near miss of a built-in one, or is gone",
    why: "Providers are compared exactly, letter case included, and a renamed one has no alias. Any other name may be a \
          provider of your own, and is left alone.",
    evidence: "pi: its bundled model catalog",
    bad: r#"{"defaultProvider": "Anthropic", "defaultModel": "claude-haiku-4-5"}"#,
    good: r#"{"defaultProvider": "anthropic", "defaultModel": "claude-haiku-4-5"}"#,
    files: &[],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    for named in cx.validation().named.iter().filter(|named| cx.reads(named.key)) {
        let (written, id) = match named.holds {
            TextKind::Provider if named.key.path == "defaultProvider" => {
                (named.text, cx.root.get("defaultModel").and_then(Value::as_str))
            }
            TextKind::Provider => (named.text, None),
            TextKind::Budget => (named.text.split('/').next().unwrap_or_default(), None),
            TextKind::Model if let Some(model) = ModelRef::parse(named.text) => (model.provider, Some(model.id)),
            _ => continue,
        };
        check_name(cx, named, written, id, out);
    }
}

fn check_name(cx: &Context, named: &Named, written: &str, id: Option<&str>, out: &mut Findings) {
    let provider = Provider::named(written);
    if provider.is_some_and(|provider| !provider.is_retired) || mentions::is_declared_provider(cx, written) {
        return;
    }
    let (problem, meant) = match provider {
        Some(_) if mentions::is_older_pi(cx) => return,
        Some(gone) => (
            format!("pi {KNOWN_PI} no longer has the provider {}", quoted(written)),
            gone.renamed_to.map(|name| (name, Safety::Safe)),
        ),
        None => match near_miss(written, id) {
            Some((_, Misspelling::Case)) if matches!(named.key.matching, Matching::Fold | Matching::Lower) => return,
            Some((name, slip)) => (
                format!("pi has no built-in provider {}", quoted(written)),
                Some((name, Safety::safe_if(slip == Misspelling::Case))),
            ),
            None => return,
        },
    };
    let effect =
        if named.key.path == "defaultProvider" { "so it starts another model" } else { "so this matches no model" };
    let finding = out.at_location(location_of(named), quoted(named.text), format!("{problem}, {effect}"));
    match meant {
        Some((name, safety)) => finding.help(format!("did you mean {}?", quoted(name))).fix(respell(
            named,
            &named.text.replacen(written, name, 1),
            safety,
        )),
        None => finding.help("choose a current provider; on an older pi, set `pi-version` in pilot-lint.toml"),
    };
}

/// A guess needs more than likeness, since people name their own providers freely: a long name, and a model that fits.
pub fn near_miss(written: &str, id: Option<&str>) -> Option<(&'static str, Misspelling)> {
    let current = || PROVIDERS.iter().filter(|provider| !provider.is_retired);
    let shortened = || {
        let is_its_end = |provider: &&Provider| provider.name.split_once('-').is_some_and(|(_, end)| end == written);
        let mut longer = current().filter(|provider| written.len() > 4 && is_its_end(provider));
        longer.next().map(|provider| (provider.name, Misspelling::Typo(provider.name.len() - written.len())))
    };
    let (name, slip) = spelling::nearest(written, current().map(|provider| provider.name)).or_else(shortened)?;
    let provider = Provider::named(name)?;
    let is_likely = name.len() > 5 && !provider.is_open_ended && id.is_none_or(|id| provider.knows(id));
    (slip == Misspelling::Case || is_likely).then_some((name, slip))
}
