//! Replays answers that `scripts/ask-stack` recorded from pi-stack's own functions.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use crate::support::{BINARY, Output, SETTINGS, Sandbox};

/// Recorded from aretw0/agents-lab: 0.7 at commit 5460a447, and 0.8 at 89f33b0d.
const RECORDED: [&str; 2] = [include_str!("stack-verdicts/0.7.jsonl"), include_str!("stack-verdicts/0.8.jsonl")];

/// Calls `check` with pilot-lint's JSON output, pi-stack's answer and the case, for each case of a subject.
fn replay(subject: &str, check: impl Fn(&Value, &Map<String, Value>, &Value)) {
    let cases = RECORDED.iter().flat_map(|file| file.lines()).map(|line| line.parse::<Value>().unwrap());
    let cases: Vec<_> = cases.filter(|case| case["subject"] == subject).collect();
    assert!(!cases.is_empty());
    let sandbox = Sandbox::dir();
    for case in cases {
        sandbox.write(SETTINGS, case["settings"].to_string());
        let mut command = sandbox.command(BINARY, &[]);
        command.args(case["args"].as_array().unwrap().iter().filter_map(Value::as_str));
        command.args(["--format", "json", "--pi-stack-version", case["version"].as_str().unwrap()]);
        command.envs(case["key_variable"].as_str().map(|name| (name, "made-up")));
        let input = case.get("payload").map(Value::to_string).unwrap_or_default();
        check(&Output::new(&mut command, input).json(), case["expected"].as_object().unwrap(), &case);
    }
}

#[test]
fn launches() {
    replay("launches", |verdict, expected, case| {
        for (field, value) in expected {
            assert_eq!(verdict[field], *value, "{field} of {case}");
        }
    });
}

/// The order, the repeats and the letter case of a list's items are not compared.
fn comparable(value: &Value) -> Value {
    let Some(items) = value.as_array() else { return value.clone() };
    let texts: BTreeSet<_> = items.iter().filter_map(Value::as_str).map(str::to_lowercase).collect();
    texts.into_iter().collect()
}

#[test]
fn values_in_force() {
    replay("values", |shown, expected, case| {
        let keys = shown["settings"].as_array().unwrap();
        for (pointer, value) in expected {
            let key = keys.iter().find(|key| key["pointer"] == *pointer).expect(pointer);
            let is_folded = value.is_string() && ["Trigger", "forceNowPrefix"].iter().any(|end| pointer.ends_with(end));
            let actual =
                if is_folded { key["value"].as_str().map(str::to_lowercase).into() } else { key["value"].clone() };
            assert_eq!(comparable(&actual), comparable(value), "{pointer} of {case}");
        }
    });
}

#[test]
fn provider_budgets() {
    replay("budgets", |shown, expected, case| {
        let budgets = shown["provider_budgets"].as_array().unwrap();
        assert_eq!(budgets.len(), expected.len(), "{case}");
        for budget in budgets {
            let parts: Vec<_> = ["provider", "model", "account"].iter().filter_map(|it| budget[it].as_str()).collect();
            for (field, value) in expected[&parts.join("/")].as_object().unwrap() {
                let is_same =
                    budget[field] == *value || (value.is_number() && budget[field].as_f64() == value.as_f64());
                assert!(is_same, "{field} is {} in {case}", budget[field]);
            }
        }
    });
}
