//! Quick fixes, and fix-all. They edit only the buffer, so their text is its own and is not masked.

use std::collections::HashMap;

use gen_lsp_types::{CodeAction, CodeActionKind, CodeActionParams, TextEdit, WorkspaceEdit};

use super::diagnostics::Translator;
use super::{Buffer, unicode};
use crate::finding::Safety;
use crate::text::Edit;
use crate::workspace::report::{Diagnostic, EditResolver};
use crate::{escape, line_diff};

pub const QUICK_FIX: &str = "quickfix";
pub const FIX_ALL: &str = "source.fixAll.pilot-lint";

/// More would not fit in a menu.
const MAX_QUICK_FIXES: usize = 50;

pub fn offered(buffer: &Buffer, params: &CodeActionParams) -> Vec<CodeAction> {
    let mut actions = Vec::new();
    if is_wanted(QUICK_FIX, params) {
        let (start, end) = (buffer.lines.offset(params.range.start), buffer.lines.offset(params.range.end));
        let is_selected = |diagnostic: &Diagnostic| {
            let span = diagnostic.site().span();
            span.start <= end && start <= span.end && buffer.contains(diagnostic.site())
        };
        let (mut translator, mut resolver) = (Translator::new(buffer), EditResolver::default());
        let selected = buffer.report.diagnostics().filter(is_selected);
        let fixes = selected.filter_map(|diagnostic| quick_fix(buffer, diagnostic, &mut translator, &mut resolver));
        actions.extend(fixes.take(MAX_QUICK_FIXES));
    }
    if is_wanted(FIX_ALL, params) {
        actions.extend(fix_all(buffer));
    }
    actions
}

/// Kinds are nested: `source.fixAll` asks for each kind below it.
fn is_wanted(kind: &str, params: &CodeActionParams) -> bool {
    let covers = |asked: &CodeActionKind| format!("{kind}.").starts_with(&(String::from(asked.clone()) + "."));
    params.context.only.as_ref().is_none_or(|only| only.iter().any(covers))
}

fn quick_fix(
    buffer: &Buffer,
    diagnostic: Diagnostic,
    translator: &mut Translator,
    resolver: &mut EditResolver,
) -> Option<CodeAction> {
    let fix = diagnostic.fix()?;
    let is_safe = fix.safety() == Safety::Safe;
    let title = escape::line(&fix.title()).into_owned() + if is_safe { "" } else { " (unsafe: check the result)" };
    Some(CodeAction {
        diagnostics: Some(vec![translator.diagnostic(diagnostic)]),
        is_preferred: Some(is_safe),
        ..action(buffer, title, QUICK_FIX, &resolver.unmasked_edits(fix)?)?
    })
}

/// Does what `--fix` would do to this file.
fn fix_all(buffer: &Buffer) -> Option<CodeAction> {
    let edits = line_diff::edits(&buffer.input.bytes, &buffer.fixed()?);
    if edits.is_empty() {
        return None;
    }
    action(buffer, "apply all of pilot-lint's safe fixes".into(), FIX_ALL, &edits)
}

/// None if one of the edits cannot be made without damage.
fn action(buffer: &Buffer, title: String, kind: &'static str, edits: &[Edit]) -> Option<CodeAction> {
    let edits = edits.iter().map(|edit| text_edit(buffer, edit)).collect::<Option<_>>()?;
    let changes = HashMap::from([(buffer.uri.clone(), edits)]);
    Some(CodeAction {
        title,
        kind: Some(CodeActionKind::Custom(kind.into())),
        edit: Some(WorkspaceEdit { changes: Some(changes), ..WorkspaceEdit::default() }),
        ..CodeAction::default()
    })
}

fn text_edit(buffer: &Buffer, edit: &Edit) -> Option<TextEdit> {
    let Edit { span, text } = unicode::narrow(edit, buffer.lines.text())?;
    Some(TextEdit { range: buffer.lines.range(span), new_text: String::from_utf8(text).ok()? })
}
