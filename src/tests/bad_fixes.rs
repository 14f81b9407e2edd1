//! Gives the audit fixes that are wrong on purpose, to show that each of its checks can fail.

use super::audit::promises::{self, BrokenPromise, Content};
use crate::finding::{Finding, Fix, Location, Severity};
use crate::json::{Document, Patch, Value};
use crate::text::{Edit, Source};

fn parse(text: &str) -> Document {
    Document::parse(Source::named("settings.json", text)).unwrap()
}

fn finding(rule: &'static str, location: Location, patches: Vec<Patch>) -> Finding {
    let mut finding = Finding::new(rule, Severity::Error, location, String::new(), String::new());
    finding.fix(Fix::safe("a bad fix", patches));
    finding
}

/// Audits a safe fix for the value at `subject` that turns the text `before` into `after`.
fn audit(before: &str, subject: &str, after: &str) -> Result<(), BrokenPromise> {
    let document = parse(before);
    let patch = Patch::Bytes(Edit::new(0..before.len(), after));
    promises::check(&finding("wrong-type", document.root().unwrap().at(subject).unwrap().into(), vec![patch]))
}

/// Audits a safe repair of the last syntax error in `before`.
fn audit_repair(before: &str, after: &str) -> Result<(), BrokenPromise> {
    let document = parse(before);
    let location = Location::in_text(document.source(), document.errors().last().unwrap().span);
    promises::check(&finding("invalid-json", location, vec![Patch::Bytes(Edit::new(0..before.len(), after))]))
}

fn loses_scalar(text: &str) -> Result<(), BrokenPromise> {
    Err(BrokenPromise::Loses(Content::Scalar(text.into())))
}

#[test]
fn a_fix_must_change_the_text_and_parse() {
    assert_eq!(audit(r#"{"a": "1"}"#, "a", r#"{"a": 1}"#), Ok(()));
    assert_eq!(audit(r#"{"a": "1"}"#, "a", r#"{"a": "1"}"#), Err(BrokenPromise::ChangesNothing));
    assert_eq!(audit(r#"{"a": "1"}"#, "a", r#"{"a": 1,}"#), Err(BrokenPromise::DoesNotParse));
}

#[test]
fn a_fix_that_rewrites_other_bytes_fails() {
    let before = r#"{"a": "1", "b": 1.50,  "\u0063": ["\u00e9"]} "#;
    let good = before.replace(r#""1""#, "1");
    assert_eq!(audit(before, "a", &good), Ok(()));
    for (old, new, pointer) in [
        ("1.50", "1.5", "/b"),
        (r"\u00e9", "é", "/c"),
        (r"\u0063", "c", "/c"),
        (",  ", ", ", "/b"),
        (r#""b": "#, r#""b":"#, "/b"),
        ("} ", "}", ""),
    ] {
        let result = audit(before, "a", &good.replace(old, new));
        assert_eq!(result, Err(BrokenPromise::ChangesOtherBytes(pointer.into())), "{old} to {new}");
    }
    assert_eq!(audit_repair(r#"{"a": 1.50,}"#, r#"{"a": 1.50}"#), Ok(()));
    assert_eq!(
        audit_repair(r#"{"a": 1.50, "b": 2,}"#, r#"{"a": 1.5, "b": 2}"#),
        Err(BrokenPromise::ChangesOtherBytes("/a".into()))
    );
}

#[test]
fn a_safe_fix_that_loses_a_value_a_name_or_a_comment_fails() {
    assert_eq!(audit(r#"{"a": "1", "b": [true, true]}"#, "a", r#"{"a": 1, "b": [true]}"#), loses_scalar(r#""1""#));
    assert_eq!(audit(r#"{"a": {"b": [true, true]}}"#, "a", r#"{"c": {"b": [true]}}"#), loses_scalar("true"));
    assert_eq!(audit(r#"{"a": true, "b": true}"#, "a", r#"{"b": true}"#), loses_scalar("true"));
    assert_eq!(audit(r#"{"a": "1", "b": "X"}"#, "a", r#"{"a": 1, "b": "x"}"#), loses_scalar(r#""X""#));
    assert_eq!(
        audit(r#"{"a": {"b": 1, "empty": {}}}"#, "a", r#"{"c": {"b": 1}}"#),
        Err(BrokenPromise::Loses(Content::Name("empty".into())))
    );
    assert_eq!(
        audit_repair(r#"{/* why */ "a": 1,}"#, r#"{"a": 1}"#),
        Err(BrokenPromise::Loses(Content::Comment("why".into())))
    );
}

#[test]
fn a_safe_fix_may_delete_only_an_exact_copy() {
    let remove_first = |text: &str| {
        let document = parse(text);
        let members: Vec<Value> = document.root().unwrap().children().collect();
        let mut finding = finding("duplicate-key", Location::key_of(members[0]), vec![Patch::remove(members[0])]);
        finding.related(Location::key_of(members[1]), "this one is used");
        promises::check(&finding)
    };
    assert_eq!(remove_first(r#"{"a": [1.0], "a": [1]}"#), Ok(()));
    assert_eq!(remove_first(r#"{"a": [1, 1], "a": [1]}"#), loses_scalar("1"));
    assert_eq!(
        remove_first(r#"{"a": 1234567890123456789, "a": 1234567890123456788}"#),
        loses_scalar("1234567890123456789")
    );
}
