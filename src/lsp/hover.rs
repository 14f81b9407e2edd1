//! What the key under the cursor means, and the value in force.

use gen_lsp_types::{Contents, Hover, MarkupContent, MarkupKind, Position};

use super::Buffer;
use crate::json::Value;
use crate::manual::keys;
use crate::pi::settings::{Origin, Scope, Setting};
use crate::rules::Context;
use crate::schema::{Key, ROOT, Type};
use crate::text::Span;

const MAX_VALUE_LENGTH: usize = 400;

pub fn at(buffer: &Buffer, position: Position) -> Option<Hover> {
    let offset = buffer.lines.offset(position);
    let (value, span) = buffer.document.values().find_map(|value| Some((value, word_at(value, offset)?)))?;
    let mut steps: Vec<_> = value.ancestry().collect();
    steps.pop();
    steps.reverse();
    let key = steps.iter().try_fold(&ROOT, |key: &'static Key, step| match step.key() {
        Some(name) => key.member(name),
        None => key.shape().items,
    })?;

    let mut text = format!("`{}`\n\n{}\n\n", key.path, key.description);
    let settings = Context::new(buffer.setup.job(), &buffer.document)?.settings();
    let setting = steps.iter().try_fold(settings, |setting, step| setting.member(step.key()?));
    text.extend(setting.and_then(|setting| in_force(buffer, setting)));
    text.extend(keys::facts(key).iter().map(|(label, fact)| format!("- {label}: {fact}\n")));
    let contents = Contents::MarkupContent(MarkupContent { kind: MarkupKind::Markdown, value: text });
    Some(Hover { contents, range: Some(buffer.lines.range(span)) })
}

/// The name of a member, or a scalar.
fn word_at(value: Value, offset: usize) -> Option<Span> {
    let scalar = (!value.is_object() && !value.is_list()).then(|| value.span());
    value.key_span().into_iter().chain(scalar).find(|span| span.range().contains(&offset))
}

/// None for a block: each key in it has its own.
fn in_force(buffer: &Buffer, setting: Setting) -> Option<String> {
    if setting.key.types.contains(&Type::Object) {
        return None;
    }
    if !buffer.document.errors().is_empty() {
        return Some("**In force:** nothing from this file, until it is valid JSON\n\n".into());
    }
    let origin = match setting.origin() {
        Origin::User if buffer.setup.scope == Scope::Project => "from the user file",
        Origin::Written | Origin::User if setting.written().is_some_and(|it| it.to_json() != setting.to_json()) => {
            "which is how the runtime reads what is written"
        }
        Origin::Written | Origin::User => "as written",
        Origin::Default => "since what is written here is not used",
    };
    let value = setting.to_json();
    let shown = if value.is_null() { "nothing".into() } else { buffer.shown(&value.to_string()) };
    let cut = if shown.chars().count() > MAX_VALUE_LENGTH { "..." } else { "" };
    // A backtick would end the code span, and let the rest act as Markdown.
    let shown = shown.chars().take(MAX_VALUE_LENGTH).collect::<String>().replace('`', "\\u0060");
    Some(format!("**In force:** `{shown}{cut}`, {origin}\n\n"))
}
