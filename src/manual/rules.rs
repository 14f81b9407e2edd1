//! A rule's page: for the terminal, for scripts, and as Markdown for the reference and for SARIF.

use serde_json::{Value, json};

use crate::rules::{Check, Rule};

/// The level that a rule has unless the config gives it one.
pub fn level(rule: &Rule) -> &'static str {
    if matches!(rule.check, Check::OnRequest(_)) { "off" } else { rule.severity.name() }
}

/// The labelled examples, without those that a rule leaves empty.
fn examples(rule: &Rule) -> impl Iterator<Item = (String, &'static str)> {
    let files = rule.files.iter().map(|&(path, content)| (format!("With `{path}`"), content));
    files.chain([("Reported".into(), rule.bad), ("Accepted".into(), rule.good)]).filter(|(_, text)| !text.is_empty())
}

/// A sentence that lists the example files whose content does not matter.
fn empty_files(rule: &Rule) -> Option<String> {
    let paths = rule.files.iter().filter(|(_, content)| content.is_empty()).map(|(path, _)| crate::words::code(path));
    let paths = crate::words::all_of(paths);
    (!paths.is_empty()).then(|| format!("The repository contains {paths}.\n\n"))
}

pub fn page(rule: &Rule) -> String {
    let mut out =
        format!("{} ({}): {}\n\n{}\n\n", rule.id, level(rule), rule.summary, textwrap::fill(rule.why, super::WIDTH));
    out.extend(empty_files(rule));
    for (label, text) in examples(rule) {
        out += &format!("{label}:\n    {}\n\n", text.trim_end().replace('\n', "\n    "));
    }
    out + &format!("Source: {}\n", rule.evidence)
}

pub fn to_json(rule: &Rule) -> Value {
    let Rule { id, summary, why, evidence, bad, good, .. } = rule;
    json!({"id": id, "severity": level(rule), "summary": summary, "why": why, "evidence": evidence, "bad": bad, "good": good})
}

pub fn markdown_body(rule: &Rule) -> String {
    let mut out = format!("{}\n\n", rule.why);
    out.extend(empty_files(rule));
    for (label, text) in examples(rule) {
        // Not marked as JSON: pilot-lint would lint the faulty examples.
        out += &format!("{label}:\n\n```text\n{}\n```\n\n", text.trim_end());
    }
    out + &format!("Source: {}\n", rule.evidence)
}
