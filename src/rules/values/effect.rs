//! What the runtime does with a value that does not fit, in words. The three rules on values share it.

use super::repair;
use crate::catalog::{Flaw, Misfit, OnBad, Plain};
use crate::finding::subject;
use crate::rules::prelude::*;

pub fn report(cx: &Context, out: &mut Findings, is_subject: fn(Flaw) -> bool) {
    for misfit in cx.survey().misfits.iter().filter(|misfit| is_subject(misfit.flaw) && cx.reads(misfit.key)) {
        let Some((severity, message)) = effect(cx, misfit) else { continue };
        let fix = repair::for_misfit(misfit);
        out.at(misfit.written, message)
            .severity(severity)
            .help(if misfit.flaw == Flaw::Blank {
                "fill it in, or remove it".into()
            } else {
                format!("write {}", misfit.key.expectation())
            })
            .fix(fix)
            .general();
    }
}

fn fact(Misfit { written, flaw, key, .. }: &Misfit) -> String {
    let text = || written.as_str().map_or_else(|| written.source().text(written.span()).into_owned(), quoted);
    let what = match written.kind() {
        Kind::List | Kind::Object => written.kind().noun().into(),
        _ if written.as_str().map_or(written.bytes().len(), str::len) > 60 => written.kind().noun().into(),
        Kind::String if *flaw == Flaw::Blank => "blank".into(),
        Kind::String if *flaw != Flaw::Choice && !key.takes(Kind::String) => format!("the string {}", text()),
        _ => text(),
    };
    format!("{} is {what}", subject(*written))
}

fn effect(cx: &Context, misfit: &Misfit) -> Option<(Severity, String)> {
    let Misfit { key, written, flaw, in_force } = *misfit;
    let (fact, reader) = (fact(misfit), key.reader());
    let as_meant =
        |value: Option<Plain>| value.is_some() && value == repair::meaning(key, written).map(|(meant, _)| meant);
    Some(match (misfit.outcome(), in_force) {
        (OnBad::Unread, _) => return None,
        // An old form of the key, which has a rule of its own.
        _ if written.is_object() && key.children.iter().any(|child| child.migrated) => return None,
        (_, Some(value)) if flaw == Flaw::Tolerated || as_meant(in_force) => {
            (Severity::Note, format!("{fact}, which {reader} reads as {value}"))
        }
        (OnBad::Truthy, Some(value)) => {
            let severity = if repair::meaning(key, written).is_some() { Severity::Error } else { Severity::Warning };
            (severity, format!("{fact}, which pi takes for {value}"))
        }
        (_, Some(value)) => {
            let severity = if flaw == Flaw::Fraction { Severity::Warning } else { Severity::Error };
            (severity, format!("{fact}, but {reader} uses {value}"))
        }
        _ if misfit.stops_pi() => (Severity::Error, format!("pi will not start: {fact}")),
        (OnBad::Spread, _) if !written.is_truthy() => return discarded(cx, misfit, &fact, as_meant),
        (OnBad::Spread, _) if written.kind() == Kind::String => {
            (Severity::Error, format!("{fact}, so pi takes each character for an item"))
        }
        (OnBad::Throws, _) if map_key(misfit).is_some_and(|model| !model.contains('/')) => {
            (Severity::Error, format!("{fact}, on which pi will fail once the model is named in full"))
        }
        (OnBad::Throws | OnBad::Spread, _) => {
            (Severity::Error, format!("pi throws whenever it needs this setting: {fact}"))
        }
        (OnBad::Misread, _) => (Severity::Error, format!("{fact}, so pi {}", key.effect.unwrap_or("misreads it"))),
        (OnBad::Unchecked, _) => {
            (Severity::Warning, format!("{fact}, which {reader} does not expect and passes on unchecked"))
        }
        _ => return discarded(cx, misfit, &fact, as_meant),
    })
}

/// The name that stands for the `*` in the key's path, if it has one.
fn map_key<'a>(misfit: &Misfit<'a>) -> Option<&'a str> {
    let levels_up = misfit.key.path.rsplit('.').position(|name| name == "*")?;
    misfit.written.ancestry().nth(levels_up)?.key()
}

fn discarded(
    cx: &Context,
    misfit: &Misfit,
    fact: &str,
    as_meant: impl Fn(Option<Plain>) -> bool,
) -> Option<(Severity, String)> {
    let Misfit { key, written, flaw, .. } = *misfit;
    let default = key.default_in(cx.settings().generation);
    let is_item = written.key().is_none();
    let asks_for_default = key.is_asked_for_default(flaw, cx.settings().generation);
    let severity = match () {
        _ if asks_for_default && !is_item && !key.is_stack() => return None,
        _ if (asks_for_default && !is_item) || as_meant(default) => Severity::Note,
        _ => Severity::Error,
    };
    let instead = match default {
        Some(Plain::Flag(on)) => format!(" and it stays {}", if on { "on" } else { "off" }),
        Some(Plain::Texts([])) => " and uses an empty list".into(),
        Some(default) => format!(" and uses {default}"),
        None if !key.children.is_empty() && !is_item => " and uses the defaults for all that belongs in it".into(),
        None => String::new(),
    };
    Some((severity, format!("{fact}, so {} ignores it{instead}", key.reader())))
}
