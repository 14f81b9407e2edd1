//! Describes what the runtime does with an invalid value, for `wrong-type`, `invalid-choice` and `out-of-range`.

use super::repair;
use crate::finding::subject;
use crate::rules::prelude::*;
use crate::schema::{OnBad, Scalar, SchemaViolation, ViolationKind};

/// A longer value is named by its type, so that the message stays short.
const MAX_SHOWN_LENGTH: usize = 40;

/// Reports each violation whose kind is one of `kinds`.
pub fn report(cx: &Context, out: &mut Findings, kinds: &[ViolationKind]) {
    for violation in &cx.validation().violations {
        if !kinds.contains(&violation.kind) || !cx.reads(violation.key) {
            continue;
        }
        let problem = describe(violation);
        let Some((severity, message)) = effect(cx, violation, &problem) else { continue };
        let short_message = message.replacen(&problem, &describe_briefly(violation), 1);
        let help = match violation.kind {
            ViolationKind::Blank => "fill it in, or remove it".into(),
            _ => format!("write {}", violation.key.expectation()),
        };
        out.at(violation.written, message)
            .short_message(short_message)
            .severity(severity)
            .help(help)
            .fix(repair::for_violation(violation))
            .general();
    }
}

/// Says what is written, as in: `enabled` is the string "false".
pub fn describe(violation: &SchemaViolation) -> String {
    let SchemaViolation { key, written, kind, .. } = *violation;
    let length = written.as_str().map_or(written.bytes().len(), str::len);
    let value = match written.as_str() {
        _ if written.is_list() || written.is_object() || length > MAX_SHOWN_LENGTH => written.kind().noun().into(),
        Some(_) if kind == ViolationKind::Blank => "blank".into(),
        Some(text) if kind == ViolationKind::Choice || key.takes(Kind::String) => quoted(text),
        Some(text) => format!("the string {}", quoted(text)),
        None => written.source().text(written.span()).into_owned(),
    };
    format!("{} is {value}", subject(written))
}

/// As [`describe`], but without the key and the value.
fn describe_briefly(violation: &SchemaViolation) -> String {
    match violation.kind {
        ViolationKind::Type | ViolationKind::Null | ViolationKind::Tolerated => {
            format!("this is {}", violation.written.kind().noun())
        }
        _ => "this is not valid".into(),
    }
}

/// Returns `None` if there is nothing to report.
fn effect(cx: &Context, violation: &SchemaViolation, problem: &str) -> Option<(Severity, String)> {
    let SchemaViolation { key, written, in_force, .. } = *violation;
    // `legacy-skills` reports the old form of a key.
    let is_old_form = written.is_object() && key.children.iter().any(|child| child.lifecycle.migrated);
    if violation.outcome() == OnBad::Unread || is_old_form {
        return None;
    }
    if let Some(value) = in_force {
        return Some(converted(violation, problem, value));
    }
    let reader = key.reader();
    let message = match violation.outcome() {
        _ if violation.stops_pi() => format!("pi will not start: {problem}"),
        OnBad::Spread if !written.is_truthy() => return ignored(cx, violation, problem),
        OnBad::Spread if written.kind() == Kind::String => format!("{problem}, so pi splits it into characters"),
        OnBad::Throws if map_entry_name(violation).is_some_and(|model| !model.contains('/')) => {
            format!("{problem}, so pi fails once this entry applies")
        }
        OnBad::Throws | OnBad::Spread => format!("pi throws an error when it needs this: {problem}"),
        OnBad::Misread => format!("{problem}, so pi {}", key.hints.effect.unwrap_or("misreads it")),
        OnBad::Unchecked if let (ViolationKind::Low, Some(effect)) = (violation.kind, key.hints.effect) => {
            return Some((Severity::Warning, format!("{problem}, so {reader} {effect}")));
        }
        OnBad::Unchecked => {
            return Some((Severity::Warning, format!("{problem}, which {reader} uses without checking it")));
        }
        _ => return ignored(cx, violation, problem),
    };
    Some((Severity::Error, message))
}

/// The runtime converts or clamps what is written, and uses `value`.
fn converted(violation: &SchemaViolation, problem: &str, value: Scalar) -> (Severity, String) {
    let reader = violation.key.reader();
    let intended = intended_value(violation);
    if violation.kind == ViolationKind::Tolerated || intended == Some(value) {
        (Severity::Note, format!("{problem}, which {reader} reads as {value}"))
    } else if violation.outcome() == OnBad::Truthy {
        let severity = if intended.is_some() { Severity::Error } else { Severity::Warning };
        (severity, format!("{problem}, which pi treats as {value}"))
    } else {
        let severity = if violation.kind == ViolationKind::Fraction { Severity::Warning } else { Severity::Error };
        (severity, format!("{problem}, but {reader} uses {value}"))
    }
}

/// The runtime ignores what is written, and uses the default.
fn ignored(cx: &Context, violation: &SchemaViolation, problem: &str) -> Option<(Severity, String)> {
    let SchemaViolation { key, written, kind, .. } = *violation;
    let generation = cx.settings().generation;
    let default = key.default_in(generation);
    let is_list_item = written.key().is_none();
    let asks_for_default = key.is_asked_for_default(kind, generation) && !is_list_item;
    if asks_for_default && !key.is_stack() {
        return None;
    }
    let works_as_intended = asks_for_default || (default.is_some() && default == intended_value(violation));
    let reader = key.reader();
    let effect = match default {
        Some(Scalar::Flag(is_on)) => format!("it stays {}", if is_on { "on" } else { "off" }),
        Some(Scalar::Texts([])) => format!("{reader} ignores it"),
        Some(Scalar::Texts(_)) => format!("{reader} uses the default list"),
        Some(default) => format!("{reader} uses {default}"),
        None if !key.children.is_empty() && !is_list_item => format!("{reader} uses the defaults for this block"),
        None => format!("{reader} ignores it"),
    };
    let severity = if works_as_intended { Severity::Note } else { Severity::Error };
    Some((severity, format!("{problem}, so {effect}")))
}

fn intended_value(violation: &SchemaViolation) -> Option<Scalar<'static>> {
    repair::intended_value(violation.key, violation.written).map(|intended| intended.value)
}

/// The name of the map entry that contains the value, if it is inside a map.
fn map_entry_name<'a>(violation: &SchemaViolation<'a>) -> Option<&'a str> {
    let levels_up = violation.key.path.rsplit('.').position(|name| name == "*")?;
    violation.written.ancestry().nth(levels_up)?.key()
}
