//! What a rule reports: where, how serious, what will happen, and how to fix it.

mod headline;
mod identity;

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

pub use identity::SeenFindings;

use crate::json::{Kind, NewValue, Patch, Value};
use crate::text::{Source, Span};
use crate::words::{code, quoted};

/// How serious a finding is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Works as its author meant; worth knowing.
    Note,
    /// Probably wrong, but that depends on intent or on something we cannot see.
    Warning,
    /// Certain from the repository alone.
    Error,
}

impl Severity {
    /// The name that reports and the config use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// Whether a fix can be applied without a look at the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Safety {
    /// What was written has one reading, nothing is lost, and nothing that worked stops working or loses its guard.
    Safe,
    /// The fix guesses, drops something that was written, or may change what works today.
    Unsafe,
}

/// Patches to the file that the finding is in, applied all or not at all.
#[derive(Clone, Debug)]
pub struct Fix {
    pub safety: Safety,
    pub title: String,
    pub patches: Vec<Patch>,
}

impl Fix {
    pub fn new(safety: Safety, title: impl Into<String>, patches: impl IntoIterator<Item = Patch>) -> Self {
        Self { safety, title: title.into(), patches: patches.into_iter().collect() }
    }

    pub fn safe(title: impl Into<String>, patches: impl IntoIterator<Item = Patch>) -> Self {
        Self::new(Safety::Safe, title, patches)
    }

    pub fn new_unsafe(title: impl Into<String>, patches: impl IntoIterator<Item = Patch>) -> Self {
        Self::new(Safety::Unsafe, title, patches)
    }

    /// Puts a string in the place of a value.
    pub fn write(safety: Safety, old: Value, text: &str) -> Self {
        Self::new(safety, format!("write {}", quoted(text)), [Patch::replace(old, text)])
    }

    /// Whether it puts something that the author wrote in another place, or under another name.
    pub fn moves_a_value(&self) -> bool {
        self.patches.iter().any(|patch| match patch {
            Patch::Rename(..) => true,
            Patch::Append(_, _, new) | Patch::Replace(_, new) => is_copied(new),
            Patch::Remove(_) | Patch::Bytes(_) => false,
        })
    }
}

fn is_copied(new: &NewValue) -> bool {
    match new {
        NewValue::Copy(_) => true,
        NewValue::Object(members) => members.iter().any(|(_, member)| is_copied(member)),
        NewValue::Raw(_) | NewValue::List(_) => false,
    }
}

impl Safety {
    pub(crate) fn safe_if(condition: bool) -> Self {
        if condition { Self::Safe } else { Self::Unsafe }
    }
}

#[derive(Clone, Debug)]
pub struct Location {
    pub source: Arc<Source>,
    /// RFC 6901. Empty for the whole file, and in a file that is not JSON.
    pub pointer: String,
    pub span: Span,
}

impl Location {
    /// A file or directory as a whole. It has no text, so no report can quote it.
    pub fn from_path(root: &Path, path: &Path) -> Self {
        Self::in_text(&Source::new(root, path, ""), Span::default())
    }

    pub fn in_text(source: &Arc<Source>, span: Span) -> Self {
        Self { source: source.clone(), pointer: String::new(), span }
    }

    /// The name of a member.
    pub fn key_of(value: Value) -> Self {
        value.key_span().map_or_else(|| value.into(), |span| Self { span, ..value.into() })
    }

    /// Shows `value`, but stands for `pointer`, such as that of a key which is missing from it.
    ///
    /// All of a scalar is underlined. A block is shown by its name or its opening bracket, since it may fill pages.
    pub fn with_pointer(value: Value, pointer: impl Into<String>) -> Self {
        let whole = value.span();
        let is_short = || whole.range().len() <= 100 && !value.bytes().contains(&b'\n');
        let span = match (value.kind(), value.key_span()) {
            (Kind::List | Kind::Object, Some(key)) => key,
            (Kind::List | Kind::Object, None) if !is_short() => Span::new(whole.start, whole.start + 1),
            _ => whole,
        };
        Self { source: value.source().clone(), pointer: pointer.into(), span }
    }
}

impl From<Value<'_>> for Location {
    fn from(value: Value) -> Self {
        Self::with_pointer(value, value.pointer())
    }
}

#[derive(Clone, Debug)]
pub struct Label {
    pub location: Location,
    pub message: String,
}

/// A change of model or of thinking level, as a table shows it.
#[derive(Clone, Debug)]
pub struct CostRow {
    pub subject: String,
    pub old: String,
    pub new: String,
    /// How many times as much the new model costs.
    pub ratio: String,
}

/// Where two rules see one mistake at one pointer, the precise finding takes the place of the general one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    General,
    Plain,
    Precise,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static str,
    pub severity: Severity,
    pub location: Location,
    /// What is at fault, as compact JSON where it is a value. With the rule and the pointer, the finding's identity.
    pub value: String,
    pub message: String,
    /// The same statement without the long values, for when `message` does not fit in a line.
    pub short_message: Option<Cow<'static, str>>,
    pub help: Option<String>,
    pub related: Vec<Label>,
    pub fix: Option<Fix>,
    /// For a guard that got looser: its old value and its new, as people should read them.
    pub change: Option<Box<(String, String)>>,
    pub cost: Option<Box<CostRow>>,
    pub precision: Precision,
    /// It stands for the findings that did not fit in the limit for one file.
    pub is_overflow: bool,
}

impl Finding {
    pub fn new(rule: &'static str, severity: Severity, location: Location, value: String, message: String) -> Self {
        Self {
            rule,
            severity,
            location,
            value,
            message,
            short_message: None,
            help: None,
            related: Vec::new(),
            fix: None,
            change: None,
            cost: None,
            precision: Precision::Plain,
            is_overflow: false,
        }
    }

    /// Its own location, and those of its labels.
    pub fn locations(&self) -> impl Iterator<Item = &Location> {
        std::iter::once(&self.location).chain(self.related.iter().map(|label| &label.location))
    }

    /// A rough measure of the memory that the finding takes.
    pub fn text_bytes(&self) -> usize {
        let labels = self.related.iter().map(|label| label.location.pointer.len() + label.message.len());
        let own = [&self.location.pointer, &self.value, &self.message].into_iter().chain(&self.help);
        own.map(String::len).chain(labels).sum()
    }

    pub fn severity(&mut self, severity: Severity) -> &mut Self {
        self.severity = severity;
        self
    }

    pub fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.help = Some(help.into());
        self
    }

    pub fn related(&mut self, location: impl Into<Location>, message: impl Into<String>) -> &mut Self {
        self.related.push(Label { location: location.into(), message: message.into() });
        self
    }

    pub fn fix(&mut self, fix: impl Into<Option<Fix>>) -> &mut Self {
        self.fix = fix.into();
        self
    }

    /// A fix whose title is all the help that is needed.
    pub fn fix_with_help(&mut self, fix: Fix) -> &mut Self {
        self.help(fix.title.as_str()).fix(fix)
    }

    /// "Did you mean", with the fix that writes it.
    pub fn suggest(&mut self, safety: Safety, old: Value, meant: &str) -> &mut Self {
        self.help(format!("did you mean {}?", quoted(meant))).fix(Fix::write(safety, old, meant))
    }

    pub fn change(&mut self, old: impl Into<String>, new: impl Into<String>) -> &mut Self {
        self.change = Some(Box::new((old.into(), new.into())));
        self
    }

    pub fn general(&mut self) -> &mut Self {
        self.precision = Precision::General;
        self
    }

    pub fn precise(&mut self) -> &mut Self {
        self.precision = Precision::Precise;
        self
    }
}

/// How a message names a value: "`theme`", or "this item of `skills`".
pub fn subject(value: Value) -> String {
    match (value.key(), value.parent()) {
        (Some(key), _) => code(key),
        (None, Some(list)) => format!("this item of {}", subject(list)),
        (None, None) => "the file".into(),
    }
}

/// The order of every report: by path, then by position.
pub fn sort(findings: &mut [Finding]) {
    findings.sort_by(|a, b| {
        let (ours, theirs) = (&a.location.source, &b.location.source);
        let by_path = if Arc::ptr_eq(ours, theirs) { std::cmp::Ordering::Equal } else { ours.by_path(theirs) };
        let at_location = || (a.location.span.start, b.severity).cmp(&(b.location.span.start, a.severity));
        by_path.then_with(at_location).then_with(|| (a.rule, &a.message).cmp(&(b.rule, &b.message)))
    });
}
