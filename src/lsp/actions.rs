//! Quick fixes, and fix-all. They edit only the buffer, so their text is its own and is not masked.

use std::collections::HashMap;

use gen_lsp_types::{CodeAction, CodeActionKind, CodeActionParams, TextEdit, WorkspaceEdit};

use super::Buffer;
use super::diagnostics::Translator;
use crate::finding::{Finding, Safety};
use crate::json::Batch;
use crate::text::Edit;
use crate::{engine, report};

pub const QUICK_FIX: &str = "quickfix";
pub const FIX_ALL: &str = "source.fixAll.pilot-lint";

/// More would not fit in a menu.
const MAX_QUICK_FIXES: usize = 50;

pub fn offered(buffer: &Buffer, params: &CodeActionParams) -> Vec<CodeAction> {
    // `source.fixAll` asks for each kind below it.
    let is_wanted = |kind: &str| {
        let covers = |asked: &CodeActionKind| format!("{kind}.").starts_with(&(String::from(asked.clone()) + "."));
        params.context.only.as_ref().is_none_or(|only| only.iter().any(covers))
    };
    let (start, end) = (buffer.lines.offset(params.range.start), buffer.lines.offset(params.range.end));
    let is_touched = |Finding { location, .. }: &&Finding| {
        buffer.is_own(&location.source) && location.span.start <= end && start <= location.span.end
    };
    let translator = Translator::new(buffer);
    let touched = buffer.findings.iter().filter(|_| is_wanted(QUICK_FIX)).filter(is_touched);
    let quick_fixes = touched.filter_map(|finding| quick_fix(buffer, &translator, finding)).take(MAX_QUICK_FIXES);
    quick_fixes.chain(is_wanted(FIX_ALL).then(|| fix_all(buffer)).flatten()).collect()
}

fn quick_fix(buffer: &Buffer, translator: &Translator, finding: &Finding) -> Option<CodeAction> {
    let fix = finding.fix.as_ref()?;
    let is_safe = fix.safety == Safety::Safe;
    let title = buffer.shown(&fix.title) + if is_safe { "" } else { " (unsafe: check the result)" };
    Some(CodeAction {
        diagnostics: Some(vec![translator.diagnostic(finding)]),
        is_preferred: Some(is_safe),
        ..action(buffer, title, QUICK_FIX, Batch::edits_of(&buffer.document, &fix.patches))
    })
}

/// What `--fix` would do to this file.
fn fix_all(buffer: &Buffer) -> Option<CodeAction> {
    let fixed = engine::fix(&buffer.setup.job(), buffer.document.source().clone(), Safety::Safe).ok()?;
    let change = fixed.changes.iter().find(|change| buffer.is_own(&change.before))?;
    Some(action(buffer, "apply all of pilot-lint's safe fixes".into(), FIX_ALL, report::line_edits(change)))
}

fn action(buffer: &Buffer, title: String, kind: &'static str, edits: Vec<Edit>) -> CodeAction {
    let edit = |Edit { span, text }| TextEdit {
        range: buffer.lines.range(span),
        new_text: String::from_utf8_lossy(&text).into_owned(),
    };
    let changes = HashMap::from([(buffer.uri.clone(), edits.into_iter().map(edit).collect())]);
    CodeAction {
        title,
        kind: Some(CodeActionKind::Custom(kind.into())),
        edit: Some(WorkspaceEdit { changes: Some(changes), ..WorkspaceEdit::default() }),
        ..CodeAction::default()
    }
}
