//! A finding as it may be shown.

use std::path::PathBuf;
use std::sync::Arc;

use super::{MaskedFile, Report};
use crate::finding::{CostRow, Finding, Fix, Location, Safety, Severity};
use crate::id::Id;
use crate::json::{Batch, Document};
use crate::kind::FileKind;
use crate::line_index::LineIndex;
use crate::masked::Masked;
use crate::text::{ColumnUnit, Edit, Position, Source, Span};

/// One finding of a [`Report`].
#[derive(Clone, Copy)]
pub struct Diagnostic<'a> {
    report: &'a Report,
    finding: &'a Finding,
}

impl<'a> Diagnostic<'a> {
    pub(super) fn new(report: &'a Report, finding: &'a Finding) -> Self {
        Self { report, finding }
    }

    /// The id of the rule, such as `invalid-json`.
    pub fn rule(&self) -> &'static str {
        self.finding.rule
    }

    /// The level, with any change that the config makes to it.
    pub fn severity(&self) -> Severity {
        self.finding.severity
    }

    /// What will happen.
    pub fn message(&self) -> Masked {
        self.report.masked(self.finding.headline())
    }

    /// What to do about it.
    pub fn help(&self) -> Option<Masked> {
        self.finding.full_help().map(|help| self.report.masked(&help))
    }

    /// Where the fault is.
    pub fn site(&self) -> Site<'a> {
        Site::new(self.report, &self.finding.location)
    }

    /// Other places that have a part in it, each with a label.
    pub fn related(&self) -> impl ExactSizeIterator<Item = (Site<'a>, Masked)> + use<'a> {
        let report = self.report;
        self.finding.related.iter().map(|label| (Site::new(report, &label.location), report.masked(&label.message)))
    }

    /// The automatic fix, if there is one.
    pub fn fix(&self) -> Option<DiagnosticFix<'a>> {
        self.finding.fix.as_ref().map(|fix| DiagnosticFix { diagnostic: *self, fix })
    }

    /// For a change of model or of thinking level: who gets it, the old and the new value, and the ratio of the prices.
    pub(crate) fn cost_row(&self) -> Option<[Masked; 4]> {
        let CostRow { subject, old, new, ratio } = self.finding.cost.as_deref()?;
        Some([subject, old, new, ratio].map(|cell| self.report.masked(cell)))
    }

    /// The old and the new value of something that a change loosened.
    pub(crate) fn old_and_new(&self) -> Option<[Masked; 2]> {
        self.finding.change.as_deref().map(|(old, new)| [old, new].map(|value| self.report.masked(value)))
    }
}

/// The automatic fix of a [`Diagnostic`].
#[derive(Clone, Copy)]
pub struct DiagnosticFix<'a> {
    diagnostic: Diagnostic<'a>,
    fix: &'a Fix,
}

impl DiagnosticFix<'_> {
    /// Whether it can be applied without a look at the result.
    pub fn safety(&self) -> Safety {
        self.fix.safety
    }

    /// What it does.
    pub fn title(&self) -> Masked {
        self.diagnostic.report.masked(&self.fix.title)
    }

    pub(crate) fn moves_a_value(&self) -> bool {
        self.fix.moves_a_value()
    }
}

/// A range of text in a file.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    report: &'a Report,
    source: &'a Arc<Source>,
    pointer: &'a str,
    span: Span,
}

impl<'a> Site<'a> {
    fn new(report: &'a Report, location: &'a Location) -> Self {
        Self { report, source: &location.source, pointer: &location.pointer, span: location.span }
    }

    /// The path of the file from the directory of the run, with `/` on every platform.
    pub fn path(&self) -> Masked {
        self.report.path(self.source)
    }

    /// The path of the file from the root of the repository. For a link, it is the path of the target.
    pub fn path_from_root(&self) -> Masked {
        self.report.path_from_root(self.source)
    }

    /// The RFC 6901 pointer of the value. It is empty for the file as a whole.
    pub fn pointer(&self) -> Masked {
        self.report.masked(self.pointer)
    }

    /// The first character.
    pub fn start(&self) -> Position {
        self.source.position(self.span.start)
    }

    /// The place after the last character.
    pub fn end(&self) -> Position {
        self.source.position(self.span.end)
    }

    pub(crate) fn utf16_range(&self) -> [Position; 2] {
        [self.span.start, self.span.end].map(|offset| self.source.position_in(ColumnUnit::Utf16, offset))
    }

    pub(crate) fn span(&self) -> Span {
        self.span
    }

    pub(crate) fn starts_at_byte_order_mark(&self) -> bool {
        self.span.start == 0 && self.source.has_bom()
    }

    /// It is the same for all sites in one version of one file.
    pub(crate) fn file_id(&self) -> Id {
        self.source.id
    }

    pub(crate) fn file(&self) -> MaskedFile<'a> {
        MaskedFile::new(&self.report.mask, self.source)
    }

    pub(crate) fn line_index(&self) -> LineIndex {
        LineIndex::new(self.source.clone())
    }

    /// An editor needs the real path to open the file.
    pub(crate) fn unmasked_path(&self) -> PathBuf {
        self.source.absolute_path()
    }
}

/// Turns fixes into edits of the text. It keeps the last file that it parsed, since findings come in order of file.
#[derive(Default)]
pub struct EditResolver {
    document: Option<Document>,
}

impl EditResolver {
    /// Each range with the text that replaces it. None if the fix would write a secret, which would become stars.
    pub fn edits<'a>(&mut self, fix: DiagnosticFix<'a>) -> Option<Vec<(Site<'a>, Masked)>> {
        let site = fix.diagnostic.site();
        let replacement = |Edit { span, text }| {
            let text = String::from_utf8(text).ok()?;
            let masked = site.report.masked(&text);
            (*masked == text).then_some((Site { span, ..site }, masked))
        };
        let edits = self.unmasked_edits(fix)?;
        // New text may repeat a secret that it replaces, without the name that shows it to be one.
        let replaces_secret = |edit: &Edit| site.file().has_secret_in(edit.span.range());
        if edits.iter().any(|edit| !edit.text.is_empty()) && edits.iter().any(replaces_secret) {
            return None;
        }
        edits.into_iter().map(replacement).collect()
    }

    /// These are only for an editor, which applies them to the buffer that they came from.
    pub fn unmasked_edits(&mut self, fix: DiagnosticFix) -> Option<Vec<Edit>> {
        let source = &fix.diagnostic.finding.location.source;
        if self.document.as_ref().is_none_or(|last| last.source().id != source.id) {
            let kind = FileKind::searched(&source.path).unwrap_or(FileKind::Settings);
            self.document = kind.parse(source.clone()).ok();
        }
        Some(Batch::edits_of(self.document.as_ref()?, &fix.fix.patches))
    }
}
