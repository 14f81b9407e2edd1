//! Every rule's headlines fit in a line, also when the names in its examples and fixtures are long.

use std::collections::BTreeSet;
use std::fs;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::audit::TestRepository;
use super::{fixtures, rule_examples};
use crate::config::Config;
use crate::engine;
use crate::finding::Finding;
use crate::kind::CONFIG_FILE;
use crate::parallel;
use crate::pi::settings::Scope;
use crate::rules::{self, Check};
use crate::schema::{Key, ROOT};
use crate::text::Source;
use crate::tree::Tree;

/// This makes a name as long as the longest that are in use, such as the ids of models on Amazon Bedrock.
const PADDING: &str = "with-a-name-as-long-as-those-of-big-teams-and-clouds";

/// pi's catalog has this model, so the rules about known models see it too.
const LONG_MODEL: &str = "amazon-bedrock/global.anthropic.claude-sonnet-4-5-20250929-v1:0";

/// The text itself, and one text for each way to make one of its names long.
fn with_long_names(text: &str) -> BTreeSet<String> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[A-Za-z][\w-]*").unwrap());
    static MODEL: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#""[a-z][\w-]*/[\w.-]+""#).unwrap());
    let mut texts = BTreeSet::from([text.into()]);
    for name in NAME.find_iter(text).filter(|name| !matches!(name.as_str(), "true" | "false" | "null")) {
        // All copies change together, so that a name which is repeated on purpose stays repeated.
        texts.insert(text.replace(name.as_str(), &format!("{}-{PADDING}", name.as_str())));
    }
    texts.extend(MODEL.find_iter(text).map(|model| text.replace(model.as_str(), &format!("\"{LONG_MODEL}\""))));
    texts
}

#[track_caller]
fn assert_all_fit(findings: impl IntoIterator<Item = Finding>) {
    let findings = Vec::from_iter(findings);
    assert!(!findings.is_empty());
    let headline = |it: &Finding| format!("{}[{}]: {}\n", it.severity.name(), it.rule, it.headline());
    let too_long = BTreeSet::from_iter(findings.iter().filter(|it| !it.fits_in_headline(it.headline())).map(headline));
    assert!(too_long.is_empty(), "shorten these, or give them a short message:\n{}", String::from_iter(too_long));
}

/// A longer name often makes a config invalid, and then there are no findings.
fn read_config(text: &str) -> Option<Config> {
    let repository = TestRepository::new(Scope::Project, []);
    let source = Source::new(repository.tree.root(), CONFIG_FILE, text);
    Config::read(&repository.tree, source).ok()
}

#[test]
fn the_headlines_of_each_rules_example_fit() {
    let findings = parallel::map(rules::ALL, |rule| {
        let mut texts = with_long_names(rule.bad);
        texts.retain(|text| text == rule.bad || !matches!(rule.check, Check::Config(_)) || read_config(text).is_some());
        Vec::from_iter(texts.iter().flat_map(|text| rule_examples::findings(rule, text)))
    });
    assert_all_fit(findings.into_iter().flatten());
}

/// Each is also reviewed, as a change that brings in the file and as one that empties it.
#[test]
fn the_headlines_of_each_fixture_fit() {
    let findings = parallel::map(&Vec::from_iter(fixtures::checked_rules()), |rule| {
        let mut findings = Vec::new();
        for case in fixtures::cases_of(rule) {
            let repository = fixtures::repository_of(rule, &case);
            let original = String::from_utf8_lossy(&fs::read(case).unwrap()).into_owned();
            findings.extend(with_long_names(&original).iter().flat_map(|text| repository.lint(text)));
            findings.extend(rule_examples::findings_in_change(&repository, "{}", &original));
            findings.extend(rule_examples::findings_in_change(&repository, &original, "{}"));
        }
        findings
    });
    assert_all_fit(findings.into_iter().flatten());
}

#[test]
fn the_headlines_for_each_key_with_each_type_of_value_fit() {
    let repository = TestRepository::new(Scope::Project, []);
    let values = [
        "null",
        "true",
        "-1.5",
        "1e12",
        "[0]",
        r#"{"a": 0}"#,
        r#""""#,
        r#""False""#,
        r#""openai-codex/gpt-5.3-codex-spark""#,
    ];
    let findings =
        parallel::map(&ROOT.descendants(), |key| values.map(|value| repository.lint(settings_with(key, value))));
    assert_all_fit(findings.into_iter().flatten().flatten());
}

fn settings_with(key: &Key, value: &str) -> String {
    key.path.rsplit('.').fold(value.into(), |inner, step| match step.strip_suffix("[]") {
        Some(list) => format!(r#"{{"{list}": [{inner}]}}"#),
        None => format!(r#"{{"{}": {inner}}}"#, step.replace('*', LONG_MODEL)),
    })
}

#[test]
fn the_headlines_for_a_weaker_config_fit() {
    let base = read_config("allowed-models = [\"openai/*\"]\n").unwrap();
    let head = format!("exclude = [\"{PADDING}/**\"]\nallowed-models = [\"{LONG_MODEL}\"]\n");
    assert_all_fit(engine::compare_configs(&base, &read_config(&head).unwrap(), None));
}
