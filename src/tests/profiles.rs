//! Every built-in profile applied over every other, and the review of a config that asks less.

use super::audit::MemoryTree;
use crate::config::{self, Config};
use crate::engine;
use crate::finding::Severity;
use crate::json::Document;
use crate::kind::{CONFIG_FILE, FileKind};
use crate::pi::settings::{Scope, Setting};
use crate::rules::{Job, Options};
use crate::schema::Generation;
use crate::stack::profile::{self, Choices, Profile};
use crate::text::Source;
use crate::tree::Tree;
use serde_json::json;

fn apply(profile: &Profile, document: &Document, generation: Generation) -> Document {
    let settings = Setting::root(document.root(), None, generation);
    let applied = profile::apply(profile, &Choices::default(), document, settings).unwrap();
    assert_eq!(applied.obstacle, None);
    applied.document
}

#[test]
fn every_profile_over_every_other_leaves_no_drift_and_no_error_and_keeps_the_gate() {
    let gates = [
        (Generation::SparkGate, json!({"sparkGateEnabled": true, "sparkAllowedGoalTriggers": ["scout burst"]})),
        (
            Generation::ModelGate,
            json!({"modelGateEnabled": true, "gatedModelRefs": ["openai-codex/gpt-5.3-codex-spark"]}),
        ),
    ];
    let (tree, config) = (MemoryTree::new(), Config::default());
    for (generation, gate) in gates {
        let options = Options { pi_stack_version: Some(generation), ..Options::default() };
        let job = Job {
            tree: &tree,
            config: &config,
            options: &options,
            kind: FileKind::Settings,
            scope: Scope::Project,
            is_agent_dir: false,
            is_in_place: true,
        };
        let text = format!("{:#}\n", json!({"piStack": {"colonyPilot": {"modelPolicy": gate}}}));
        let start = Document::parse(Source::new(tree.root(), ".pi/settings.json", text)).unwrap();
        let profiles: Vec<_> = Profile::all_built_in().filter(|profile| profile.is_in(generation)).collect();
        for (first, second) in profiles.iter().flat_map(|first| profiles.iter().map(move |second| (first, second))) {
            let case = format!("{} over {} in {generation}", second.name(), first.name());
            let result = apply(second, &apply(first, &start, generation), generation);

            assert!(profile::drift([second], Setting::root(result.root(), None, generation)).is_empty(), "{case}");
            let findings = engine::lint_document(&job, &result);
            let error = findings.iter().find(|finding| finding.severity == Severity::Error);
            assert_eq!(error.map(|error| &error.message), None, "{case}");
            let policy = result.object().unwrap().at("piStack.colonyPilot.modelPolicy").unwrap().to_json();
            assert!(gate.as_object().unwrap().iter().all(|(key, value)| policy[key] == *value), "{case}");
            assert_eq!(apply(second, &result, generation).source().bytes(), result.source().bytes(), "{case}");
        }
    }
}

/// Each side is a config, and the `team.json` beside it.
fn weakenings(sides: [(&str, &str); 2]) -> Vec<String> {
    let [before, after] = sides.map(|(config, team)| {
        let mut tree = MemoryTree::new();
        tree.insert("team.json", team);
        Config::read(&tree, Source::new(tree.root(), CONFIG_FILE, config)).unwrap()
    });
    let found = config::weakenings(&before, &after);
    found.into_iter().map(|found| found.headline).collect()
}

#[test]
fn a_config_that_asks_less_is_weaker_and_the_reverse_is_not() {
    let ignore = |keys: &str| format!("[[ignore]]\nrule = 'secret'\nreason = 'test'\n{keys}");
    let cases = [
        ("", "rules.secret = 'note'", "`secret` was lowered from error to note"),
        ("rules.package-unpinned = 'note'", "", "the rule `package-unpinned` was turned off"),
        ("allowed-providers = ['a']", "allowed-providers = ['a', 'b']", r#"`allowed-providers` now also allows "b""#),
        ("allowed-providers = ['a']", "", "`allowed-providers` no longer limits anything"),
        ("exclude = ['a/b/**']", "exclude = ['a/**']", r#"`exclude` now leaves out "a/**""#),
        ("include = ['*.md']", "", r#"`include` no longer covers "*.md""#),
        ("", "models = ['a/*']", r#"models that match "a/*" are no longer checked"#),
        ("pi-version = '1.2.0'", "pi-version = '1.1.0'", "`pi-version` was lowered from 1.2.0 to 1.1.0"),
        ("pi-stack-version = '0.8'", "pi-stack-version = '0.7'", "`pi-stack-version` was lowered from 0.8 to 0.7"),
        ("", "pi-stack-version = '0.7'", "`pi-stack-version` was set to the older release 0.7"),
        ("", "pi-version = '1.1.0'", "`pi-version` was set to the older release 1.1.0"),
        ("profiles = ['codex']", "", "the profile `codex` is no longer pinned"),
        ("profiles = ['factory-strict']", "profiles = ['codex']", "the profile `factory-strict` is no longer pinned"),
        ("schemas.'/a' = 'team.json'", "", r#"the schema for "/a" was removed"#),
        ("", &ignore(""), "`secret` is now ignored"),
        (&ignore("pointer = '/a/b'"), &ignore("pointer = '/a'"), "`secret` at /a is now ignored"),
        (&ignore("path = 'a/b'"), &ignore("path = 'a/*'"), "`secret` in a/* is now ignored"),
        (&ignore("value = 1"), &ignore(""), "`secret` is now ignored"),
        (&ignore("until = 2030-01-01"), &ignore("until = 2031-01-01"), "`secret` is now ignored until 2031-01-01"),
    ];
    for (strict, lax, expected) in cases {
        assert_eq!(weakenings([(strict, "{}"), (lax, "{}")]), [expected]);
        assert_eq!(weakenings([(lax, "{}"), (strict, "{}")]), [""; 0], "{strict}");
        assert_eq!(weakenings([(lax, "{}"), (lax, "{}")]), [""; 0], "{lax}");
    }
}

#[test]
fn a_team_profile_is_weaker_where_it_loosens_or_drops_a_key() {
    let budget = |keys| json!({"piStack": {"colonyPilot": {"budgetPolicy": keys}}}).to_string();
    let changed = |keys| {
        let config = "profiles = ['team.json']";
        weakenings([(config, &budget(json!({"hardCapUsd": 5}))), (config, &budget(keys))])
    };
    assert_eq!(changed(json!({"hardCapUsd": 9})), ["`hardCapUsd` in team.json changed from 5 to 9"]);
    assert_eq!(changed(json!({})), ["team.json no longer pins `hardCapUsd` to 5"]);
    assert!(changed(json!({"hardCapUsd": 4, "enabled": true})).is_empty());
}
