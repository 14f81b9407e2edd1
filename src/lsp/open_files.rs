//! The files that the editor has open, and the diagnostics that it is shown for them.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::mem;
use std::path::{Path, PathBuf};

use gen_lsp_types::{Diagnostic, PublishDiagnosticsParams, Range, TextDocumentItem, Uri};
use serde::Deserialize;

use super::{Buffer, diagnostics, uri};
use crate::kind::FileKind;
use crate::line_index::LineIndex;
use crate::text::Source;
use crate::workspace::WorkspaceOptions;

/// The parameters of `didChange`. The type in `gen_lsp_types` takes a change with a faulty range for the complete text.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ChangeParams {
    text_document: ChangedDocument,
    content_changes: Vec<ContentChange>,
}

#[derive(Deserialize)]
struct ChangedDocument {
    uri: Uri,
    version: Option<i32>,
}

#[derive(Deserialize)]
struct ContentChange {
    range: Option<Range>,
    text: String,
}

struct OpenFile {
    /// The URI in the editor's own spelling.
    uri: Uri,
    version: Option<i32>,
    text: String,
    /// A change may have been lost since the editor last sent the complete text.
    may_differ: bool,
    needs_check: bool,
    /// What the last check found in this file, and in others such as monitors or the config.
    found: HashMap<PathBuf, Vec<Diagnostic>>,
}

impl OpenFile {
    /// The server asks for the complete text each time, but a change to a range has only one meaning too.
    fn apply(&mut self, change: ContentChange) {
        let Some(range) = change.range else {
            (self.text, self.may_differ) = (change.text, false);
            return;
        };
        let lines = LineIndex::new(Source::named("", self.text.as_str()));
        let (start, end) = (lines.offset(range.start), lines.offset(range.end));
        self.text.replace_range(start.min(end)..start.max(end), &change.text);
    }
}

pub struct OpenFiles<'a> {
    options: &'a WorkspaceOptions,
    /// One file can have several URIs, so the key is its path.
    files: BTreeMap<PathBuf, OpenFile>,
    /// The files whose diagnostics have to be sent again.
    outdated: BTreeSet<PathBuf>,
    /// The editor's spelling for the files that it has just closed.
    closed: HashMap<PathBuf, Uri>,
}

impl<'a> OpenFiles<'a> {
    pub fn new(options: &'a WorkspaceOptions) -> Self {
        Self { options, files: BTreeMap::new(), outdated: BTreeSet::new(), closed: HashMap::new() }
    }

    /// A file is kept only if its name is that of one of pi's.
    pub fn open(&mut self, TextDocumentItem { uri, version, text, .. }: TextDocumentItem) {
        let Some(path) = uri::to_path(&uri).filter(|path| FileKind::searched(path).is_some()) else { return };
        self.close(&uri);
        let found = HashMap::new();
        self.files
            .insert(path, OpenFile { uri, version: Some(version), text, may_differ: false, needs_check: true, found });
    }

    pub fn change(&mut self, ChangeParams { text_document, content_changes }: ChangeParams) {
        let Some(file) = uri::to_path(&text_document.uri).and_then(|path| self.files.get_mut(&path)) else { return };
        for change in content_changes {
            file.apply(change);
        }
        (file.version, file.needs_check) = (text_document.version, true);
    }

    pub fn close(&mut self, uri: &Uri) {
        if let Some((path, file)) = uri::to_path(uri).and_then(|path| self.files.remove_entry(&path)) {
            self.outdated.extend(file.found.into_keys());
            self.closed.insert(path, file.uri);
        }
    }

    /// Any file on the disk may be the config, or one that the settings name.
    pub fn disk_changed(&mut self) {
        self.files.values_mut().for_each(|file| file.needs_check = true);
    }

    /// A message that could not be read may have been a change to any file.
    pub fn message_lost(&mut self) {
        self.files.values_mut().for_each(|file| file.may_differ = true);
    }

    /// The diagnostics say why a buffer cannot be checked, so here there is only no result.
    pub fn buffer(&self, uri: &Uri) -> Option<Buffer> {
        let path = uri::to_path(uri)?;
        Buffer::check(self.options, &path, uri, &self.files.get(&path)?.text).ok()?
    }

    /// Whether the text is known to be the editor's. An edit that was made for another text would damage the buffer.
    pub fn is_in_sync(&self, uri: &Uri) -> bool {
        uri::to_path(uri).and_then(|path| self.files.get(&path)).is_some_and(|file| !file.may_differ)
    }

    /// Checks the files that need it, and returns what the editor has to be told.
    pub fn refresh(&mut self) -> Vec<PublishDiagnosticsParams> {
        for (path, file) in self.files.iter_mut().filter(|(_, file)| file.needs_check) {
            let found = match Buffer::check(self.options, path, &file.uri, &file.text) {
                Ok(buffer) => buffer.as_ref().map(diagnostics::by_file).unwrap_or_default(),
                Err(error) => HashMap::from([(path.clone(), vec![diagnostics::from_error(&error.into())])]),
            };
            self.outdated.extend(found.keys().cloned());
            self.outdated.extend(mem::replace(&mut file.found, found).into_keys());
            file.needs_check = false;
        }
        let updates = self.outdated.iter().filter_map(|path| self.diagnostics_of(path)).collect();
        self.outdated.clear();
        self.closed.clear();
        updates
    }

    /// An open file shows only what its own check found, since the other checks read it from the disk.
    fn diagnostics_of(&self, path: &Path) -> Option<PublishDiagnosticsParams> {
        if let Some(file) = self.files.get(path) {
            let diagnostics = file.found.get(path).cloned().unwrap_or_default();
            return Some(PublishDiagnosticsParams { uri: file.uri.clone(), version: file.version, diagnostics });
        }
        let mut diagnostics = Vec::new();
        for diagnostic in self.files.values().filter_map(|file| file.found.get(path)).flatten() {
            if !diagnostics.contains(diagnostic) {
                diagnostics.push(diagnostic.clone());
            }
        }
        let uri = self.closed.get(path).cloned().or_else(|| uri::from_path(path))?;
        Some(PublishDiagnosticsParams { uri, version: None, diagnostics })
    }
}
