//! The manual against the rules and the schemas that it is made from.

use std::{env, fs};

use serde_json::{Value, json};

use crate::kind::FileKind;
use crate::manual::{self, keys};
use crate::rules::{self, Check};
use crate::schema::ROOT;

#[test]
fn every_key_is_found_by_the_path_that_its_page_shows() {
    for key in ROOT.descendants() {
        assert!(matches!(keys::find(key.path)[..], [found] if found.path == key.path), "{}", key.path);
    }
}

#[test]
fn the_schema_for_editors_accepts_each_good_example() {
    let validator = jsonschema::validator_for(&json!(manual::schema::for_editors())).unwrap();
    for rule in rules::for_kind(FileKind::Settings).filter(|rule| matches!(rule.check, Check::Settings(_))) {
        assert!(validator.is_valid(&serde_json::from_str::<Value>(rule.good).unwrap()), "{}", rule.id);
    }
}

#[test]
fn the_rule_reference_is_up_to_date() {
    let (file, text) = (concat!(env!("CARGO_MANIFEST_DIR"), "/docs/rules.md"), reference());
    if env::var_os("BLESS").is_some() {
        fs::write(file, &text).unwrap();
    }
    assert!(fs::read_to_string(file).unwrap() == text, "docs/rules.md is stale; run `BLESS=1 cargo test --lib`");
}

/// The text of `docs/rules.md`.
fn reference() -> String {
    let mut out = String::from(
        "# Rules\n\n<!-- Generated: `BLESS=1 cargo test --lib` rewrites this page. -->\n\n\
         `pilot-lint explain RULE` prints any of these pages. The table shows each rule's usual level. A finding can have a \
         different level if its effect is more or less serious, and `[rules]` in `pilot-lint.toml` overrides both.\n\n\
         | Rule | Level | Reports that |\n|---|---|---|\n",
    );
    for rule @ rules::Rule { id, summary, .. } in rules::ALL {
        out += &format!("| [`{id}`](#{id}) | {} | {} |\n", manual::rules::level(rule), summary.replace('|', "\\|"));
    }
    out.extend(rules::ALL.iter().map(|rule| format!("\n## {}\n\n{}", rule.id, manual::rules::markdown_body(rule))));
    out
}
