//! What the runtime does with a value that does not fit, in words. The three rules on values share it.

use super::repair;
use crate::finding::subject;
use crate::rules::prelude::*;
use crate::schema::{OnBad, Scalar, SchemaViolation, ViolationKind};

pub fn report(cx: &Context, out: &mut Findings, is_subject: fn(ViolationKind) -> bool) {
    for violation in
        cx.validation().violations.iter().filter(|violation| is_subject(violation.kind) && cx.reads(violation.key))
    {
        let Some((severity, message)) = effect(cx, violation) else { continue };
        let fix = repair::for_violation(violation);
        out.at(violation.written, message)
            .severity(severity)
            .help(if violation.kind == ViolationKind::Blank {
                "fill it in, or remove it".into()
            } else {
                format!("write {}", violation.key.expectation())
            })
            .fix(fix)
            .general();
    }
}

fn fact(SchemaViolation { written, kind, key, .. }: &SchemaViolation) -> String {
    let text = || written.as_str().map_or_else(|| written.source().text(written.span()).into_owned(), quoted);
    let what = match written.kind() {
        Kind::List | Kind::Object => written.kind().noun().into(),
        _ if written.as_str().map_or(written.bytes().len(), str::len) > 60 => written.kind().noun().into(),
        Kind::String if *kind == ViolationKind::Blank => "blank".into(),
        Kind::String if *kind != ViolationKind::Choice && !key.takes(Kind::String) => format!("the string {}", text()),
        _ => text(),
    };
    format!("{} is {what}", subject(*written))
}

fn effect(cx: &Context, violation: &SchemaViolation) -> Option<(Severity, String)> {
    let SchemaViolation { key, written, kind, in_force } = *violation;
    let (fact, reader) = (fact(violation), key.reader());
    let as_meant =
        |value: Option<Scalar>| value.is_some() && value == repair::meaning(key, written).map(|(meant, _)| meant);
    Some(match (violation.outcome(), in_force) {
        (OnBad::Unread, _) => return None,
        // An old form of the key, which has a rule of its own.
        _ if written.is_object() && key.children.iter().any(|child| child.migrated) => return None,
        (_, Some(value)) if kind == ViolationKind::Tolerated || as_meant(in_force) => {
            (Severity::Note, format!("{fact}, which {reader} reads as {value}"))
        }
        (OnBad::Truthy, Some(value)) => {
            let severity = if repair::meaning(key, written).is_some() { Severity::Error } else { Severity::Warning };
            (severity, format!("{fact}, which pi takes for {value}"))
        }
        (_, Some(value)) => {
            let severity = if kind == ViolationKind::Fraction { Severity::Warning } else { Severity::Error };
            (severity, format!("{fact}, but {reader} uses {value}"))
        }
        _ if violation.stops_pi() => (Severity::Error, format!("pi will not start: {fact}")),
        (OnBad::Spread, _) if !written.is_truthy() => return discarded(cx, violation, &fact, as_meant),
        (OnBad::Spread, _) if written.kind() == Kind::String => {
            (Severity::Error, format!("{fact}, so pi takes each character for an item"))
        }
        (OnBad::Throws, _) if map_key(violation).is_some_and(|model| !model.contains('/')) => {
            (Severity::Error, format!("{fact}, on which pi will fail once the model is named in full"))
        }
        (OnBad::Throws | OnBad::Spread, _) => {
            (Severity::Error, format!("pi throws whenever it needs this setting: {fact}"))
        }
        (OnBad::Misread, _) => (Severity::Error, format!("{fact}, so pi {}", key.effect.unwrap_or("misreads it"))),
        (OnBad::Unchecked, _) => {
            (Severity::Warning, format!("{fact}, which {reader} does not expect and passes on unchecked"))
        }
        _ => return discarded(cx, violation, &fact, as_meant),
    })
}

/// The name that stands for the `*` in the key's path, if it has one.
fn map_key<'a>(violation: &SchemaViolation<'a>) -> Option<&'a str> {
    let levels_up = violation.key.path.rsplit('.').position(|name| name == "*")?;
    violation.written.ancestry().nth(levels_up)?.key()
}

fn discarded(
    cx: &Context,
    violation: &SchemaViolation,
    fact: &str,
    as_meant: impl Fn(Option<Scalar>) -> bool,
) -> Option<(Severity, String)> {
    let SchemaViolation { key, written, kind, .. } = *violation;
    let default = key.default_in(cx.settings().generation);
    let is_item = written.key().is_none();
    let asks_for_default = key.is_asked_for_default(kind, cx.settings().generation);
    let severity = match () {
        _ if asks_for_default && !is_item && !key.is_stack() => return None,
        _ if (asks_for_default && !is_item) || as_meant(default) => Severity::Note,
        _ => Severity::Error,
    };
    let instead = match default {
        Some(Scalar::Flag(on)) => format!(" and it stays {}", if on { "on" } else { "off" }),
        Some(Scalar::Texts([])) => " and uses an empty list".into(),
        Some(default) => format!(" and uses {default}"),
        None if !key.children.is_empty() && !is_item => " and uses the defaults for all that belongs in it".into(),
        None => String::new(),
    };
    Some((severity, format!("{fact}, so {} ignores it{instead}", key.reader())))
}
