//! What the key under the cursor means, and the value in force.

use gen_lsp_types::{Contents, Hover, MarkupContent, MarkupKind, Position};

use super::Buffer;
use crate::escape;
use crate::json::Value;
use crate::manual::keys;
use crate::pi::settings::{Origin, Scope, Setting};
use crate::schema::Type;
use crate::text::Span;
use crate::workspace::project::Project;

const MAX_VALUE_LENGTH: usize = 400;

pub fn at(buffer: Buffer, position: Position) -> Option<Hover> {
    let (project, lines) = buffer.into_project().ok()?;
    let offset = lines.offset(position);
    let (value, span) = project.document.values().find_map(|value| Some((value, word_at(value, offset)?)))?;
    let mut steps: Vec<_> = value.ancestry().collect();
    steps.pop();
    steps.reverse();
    let key = project.job().kind.schema()?.describing(value)?;

    let mut text = format!("`{}`\n\n{}\n\n", key.path, key.description);
    if let Some(context) = project.try_context()
        && let Some(setting) = steps.iter().try_fold(context.settings(), |setting, step| setting.member(step.key()?))
    {
        text.extend(in_force(&project, setting));
    }
    text.extend(keys::facts(key).iter().map(|(label, fact)| format!("- {label}: {fact}\n")));
    let contents = Contents::MarkupContent(MarkupContent { kind: MarkupKind::Markdown, value: text });
    Some(Hover { contents, range: Some(lines.range(span)) })
}

/// The span of the key or the scalar that is at `offset`.
fn word_at(value: Value, offset: usize) -> Option<Span> {
    let scalar = (!value.is_object() && !value.is_list()).then(|| value.span());
    value.key_span().into_iter().chain(scalar).find(|span| span.range().contains(&offset))
}

/// A block has no value of its own, only the keys in it do.
fn in_force(project: &Project, setting: Setting) -> Option<String> {
    if setting.key.types.contains(&Type::Object) {
        return None;
    }
    if !project.document.errors().is_empty() {
        return Some("**In force:** nothing from this file, until it is valid JSON\n\n".into());
    }
    let origin = match setting.origin() {
        Origin::User if project.job().scope == Scope::Project => "from the user file",
        Origin::Written | Origin::User if setting.written().is_some_and(|it| it.to_json() != setting.to_json()) => {
            "which is how the runtime reads what is written"
        }
        Origin::Written | Origin::User => "as written",
        Origin::Default => "since what is written here is not used",
    };
    let value = setting.to_json();
    let shown = if value.is_null() {
        "nothing".into()
    } else {
        escape::line(&project.mask().text(&value.to_string())).into_owned()
    };
    let cut = if shown.chars().count() > MAX_VALUE_LENGTH { "..." } else { "" };
    // A backtick would end the code span, and let the rest act as Markdown.
    let shown = shown.chars().take(MAX_VALUE_LENGTH).collect::<String>().replace('`', "\\u0060");
    Some(format!("**In force:** `{shown}{cut}`, {origin}\n\n"))
}
