//! The tables made at build time agree with a real validator on the schemas that they are made from.

use std::collections::BTreeSet;

use crate::json::{self, Document};
use crate::schema::{Key, ROOT, Validation};
use crate::text::Source;
use serde_json::Value;

use super::for_each_seed;
use super::generate;

fn validators() -> Vec<jsonschema::Validator> {
    let schemas =
        [include_str!("../../../schemas/pi.schema.json"), include_str!("../../../schemas/pi-stack.schema.json")];
    schemas.iter().map(|text| jsonschema::validator_for(&serde_json::from_str(text).unwrap()).unwrap()).collect()
}

fn key_of(value: json::Value) -> Option<&'static Key> {
    let Some(container) = value.parent() else { return Some(&ROOT) };
    let around = key_of(container)?;
    value.key().map_or(around.shape().items, |name| around.member(name))
}

fn assert_agreement(validators: &[jsonschema::Validator], settings: &Value) {
    let document = Document::parse(Source::named("settings.json", settings.to_string())).unwrap();
    let validation = Validation::as_if(&ROOT, document.root().unwrap());
    let faulty = validation
        .violations
        .iter()
        .map(|violation| violation.written)
        .chain(validation.incomplete.iter().map(|(_, object)| *object));
    let ours: BTreeSet<_> = faulty.map(|value| value.pointer()).collect();
    let errors = validators.iter().flat_map(|validator| validator.iter_errors(settings));
    let theirs: BTreeSet<_> = errors.map(|error| error.instance_path().to_string()).collect();

    // The tables do not look inside a value that is wrong as a whole, and do look inside a key's second spelling.
    let is_inside = |pointer: &str, outer: &str| pointer.strip_prefix(outer).is_some_and(|rest| rest.starts_with('/'));
    let aliases: Vec<_> = document
        .values()
        .filter(|value| key_of(*value).is_some_and(|key| key.relations.alias_of.is_some()))
        .map(|value| value.pointer())
        .collect();
    let outermost = |pointers: &BTreeSet<String>| -> Vec<String> {
        let is_outermost = |pointer: &&String| !pointers.iter().chain(&aliases).any(|outer| is_inside(pointer, outer));
        pointers.iter().filter(is_outermost).cloned().collect()
    };
    assert_eq!(outermost(&ours), outermost(&theirs), "{settings}");
}

#[test]
fn whole_files_are_faulty_at_the_same_places() {
    let validators = validators();
    for_each_seed(1000, |rng| assert_agreement(&validators, &generate::settings(rng)));
}

#[test]
fn every_key_takes_the_same_values() {
    let (validators, keys) = (validators(), ROOT.descendants());
    for_each_seed(15, |rng| {
        for key in &keys {
            let wrap = |inner: Value, step: &str| match step.strip_suffix("[]") {
                Some(list) => serde_json::json!({ list: [inner] }),
                None => serde_json::json!({ step: inner }),
            };
            assert_agreement(&validators, &key.steps().into_iter().rev().fold(generate::value(rng, key), wrap));
        }
    });
}

#[test]
fn every_key_is_described_and_its_references_lead_somewhere() {
    for key in ROOT.descendants() {
        assert!(!key.description.is_empty() || key.path.ends_with("[]"), "{} has no description", key.path);
        for other in key.lifecycle.replaced_by.iter().chain(&key.relations.alias_of) {
            assert!(Key::find(other).is_some(), "{} refers to {other}", key.path);
        }
        if let Some(default) = key.defaults.value {
            let document = Document::parse(Source::named("default", default.to_string())).unwrap();
            assert!(
                Validation::as_if(key, document.root().unwrap()).violations.is_empty(),
                "{}'s default does not fit",
                key.path
            );
        }
    }
}
