//! An editor's text in the place of its file.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use gen_lsp_types::Uri;

use super::positions::Lines;
use super::{Locate, uri};
use crate::config::Config;
use crate::engine;
use crate::escape;
use crate::finding::Finding;
use crate::json::Document;
use crate::pi::settings::Scope;
use crate::report;
use crate::rules::{Job, Options, Role};
use crate::secrets::Mask;
use crate::text::Source;
use crate::tree::{MAX_FILE_BYTES, ReadError, Tree};

/// All that a [`Job`] borrows.
pub struct Setup {
    pub tree: Arc<dyn Tree + Send>,
    pub path: PathBuf,
    pub config: Arc<Config>,
    pub options: Options,
    pub scope: Scope,
    pub role: Role,
}

impl Setup {
    pub fn job(&self) -> Job<'_> {
        Job { tree: &*self.tree, config: &self.config, options: &self.options, scope: self.scope, role: self.role }
    }
}

pub struct Buffer {
    /// As the editor spells it.
    pub uri: Uri,
    pub setup: Setup,
    pub document: Document,
    pub lines: Lines,
    pub findings: Vec<Finding>,
    pub mask: Mask,
}

impl Buffer {
    /// None if the file is not ours.
    pub fn new(locate: Locate, uri: &Uri, text: &str) -> Result<Option<Self>> {
        let Some(setup) = uri::to_path(uri).map(|path| locate(&path)).transpose()?.flatten() else { return Ok(None) };
        anyhow::ensure!(text.len() as u64 <= MAX_FILE_BYTES, ReadError::TooLarge);
        let source = Source::new(setup.tree.root(), &setup.path, text);
        let document = Document::parse(source.clone())?;
        let findings = engine::lint_document(&setup.job(), &document);

        let mut mask = Mask::default();
        let user = setup.options.user.iter().flat_map(|user| &user.settings).map(Document::source);
        report::sources(&findings).chain(user).chain([&source]).for_each(|source| mask.learn(source));
        Ok(Some(Self { uri: uri.clone(), setup, document, lines: Lines::new(source), findings, mask }))
    }

    pub fn is_own(&self, source: &Source) -> bool {
        source.path == self.setup.path && source.root == *self.setup.tree.root()
    }

    /// Fit to be shown by an editor, which may well run in a terminal.
    pub fn shown(&self, text: &str) -> String {
        escape::line(&self.mask.text(text)).into_owned()
    }
}
