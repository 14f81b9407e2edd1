//! The text of a first `pilot-lint.toml`: the rules that the projects already follow.

use std::collections::{BTreeSet, HashSet};

use toml::Value as Toml;

use crate::config::is_provider_id;
use crate::pi::settings::{Scope, Setting};
use crate::rules::Context;
use crate::rules::team::allowed_providers;
use crate::secrets;
use crate::stack::Policy;
use crate::stack::profile::{self, Profile};

/// A config that adds no finding to these settings files.
pub fn policy(files: &[Context]) -> String {
    let projects: Vec<_> = files.iter().filter(|cx| cx.job.scope == Scope::Project).collect();
    let list = |names: Vec<String>| (!names.is_empty()).then(|| Toml::from(names));
    let keys = [
        ("This counts only where `packages` names no version.", "pi-stack-version", None, r#""0.8""#),
        (
            "Drift from these is an error. See `pilot-lint profile list`.",
            "profiles",
            list(profiles(&projects)),
            r#"["baseline"]"#,
        ),
        (
            "Every model that is named must come from one of these.",
            "allowed-providers",
            list(providers(files)),
            r#"["openai-codex"]"#,
        ),
        ("Every model in use must match one of these.", "allowed-models", None, r#"["openai-codex/*-luna"]"#),
        ("No thinking level may be higher than this.", "max-thinking", None, r#""medium""#),
        ("Models that pi's catalog does not list.", "models", None, r#"["my-gateway/*"]"#),
        ("Searched as well, for the settings examples in them.", "include", None, r#"["docs/**/*.md"]"#),
        ("Left out of a search.", "exclude", None, r#"["tests/fixtures/**"]"#),
    ];
    let entry = |(comment, key, value, example): (&str, &str, Option<Toml>, &str)| match value {
        Some(value) => format!("# {comment}\n{key} = {value}\n\n"),
        None => format!("# {comment}\n# {key} = {example}\n\n"),
    };
    keys.map(entry).concat()
        + "[rules]\n# off, note, warning or error. See `pilot-lint rules`.\n# package-unpinned = \"warning\"\n"
}

/// The built-in profiles that every project matches, without those that hold by default or that another one implies.
fn profiles(projects: &[&Context]) -> Vec<String> {
    let Some(generation) = projects.first().map(|cx| cx.settings().generation) else { return Vec::new() };
    let fits = |profile: &Profile, settings| profile::drift([profile], settings).is_empty();
    let mut matching: Vec<_> = Profile::all_built_in()
        .filter(|profile| !fits(profile, Setting::root(None, None, generation)))
        .filter(|profile| projects.iter().all(|cx| fits(profile, cx.settings())))
        .collect();
    matching.sort_by_cached_key(|profile| std::cmp::Reverse(profile::pins([profile], generation).len()));
    let mut pinned = HashSet::new();
    matching.retain(|profile| {
        let so_far = pinned.len();
        pinned.extend(profile::pins([profile], generation).into_iter().map(|pin| pin.pointer));
        pinned.len() > so_far
    });
    matching.iter().map(|profile| profile.name().into()).collect()
}

fn providers(files: &[Context]) -> Vec<String> {
    let mut names = BTreeSet::new();
    for cx in files {
        names.extend(Policy::new(cx.settings()).models.providers(None).iter().map(|name| name.to_string()));
        let written_out =
            allowed_providers::outside(cx, &[]).into_iter().filter(|found| found.text.starts_with(&found.provider));
        names.extend(written_out.map(|found| found.provider));
    }
    // A bare id adds a provider only if none of the others has it.
    let known: Vec<_> = names.iter().map(String::as_str).collect();
    let implied: Vec<_> = files.iter().flat_map(|cx| allowed_providers::outside(cx, &known)).collect();
    names.extend(implied.into_iter().map(|found| found.provider));
    let mut mask = secrets::Mask::default();
    for cx in files {
        mask.learn(cx.document.source());
    }
    let is_usable = names.iter().all(|name| is_provider_id(name) && mask.text(name) == name.as_str());
    if is_usable { names.into_iter().collect() } else { Vec::new() }
}
