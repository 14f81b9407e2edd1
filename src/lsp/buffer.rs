//! An editor's text, checked in the place of its file.

use std::path::Path;

use anyhow::{Result, bail};
use gen_lsp_types::Uri;

use crate::finding::Safety;
use crate::line_index::LineIndex;
use crate::text::Source;
use crate::workspace::project::Project;
use crate::workspace::report::Site;
use crate::workspace::{CheckOptions, FixMode, FixOptions, Input, Report, Workspace, WorkspaceOptions};

pub struct Buffer {
    /// The URI in the editor's own spelling.
    pub uri: Uri,
    pub input: Input,
    pub lines: LineIndex,
    pub report: Report,
    workspace: Workspace,
}

impl Buffer {
    /// None if the file is not one of pi's, or is excluded.
    pub fn check(options: &WorkspaceOptions, path: &Path, uri: &Uri, text: &str) -> Result<Option<Self>> {
        // A workspace remembers what it has read, so each check of a buffer needs a new one.
        let workspace = Workspace::new(options)?;
        let input = Input { path: path.into(), bytes: text.into() };
        let report = workspace.check(&check_options(&input, None))?;
        if let Some(error) = report.errors().next() {
            bail!(error);
        }
        let lines = LineIndex::new(Source::named("", text));
        Ok(report.fixed_input().is_some().then(|| Self { uri: uri.clone(), input, lines, report, workspace }))
    }

    pub fn contains(&self, site: Site) -> bool {
        site.unmasked_path() == self.input.path
    }

    /// The text after all safe fixes.
    pub fn fixed(&self) -> Option<Vec<u8>> {
        let fix = FixOptions { mode: FixMode::Preview, safety: Safety::Safe };
        Some(self.workspace.check(&check_options(&self.input, Some(fix))).ok()?.fixed_input()?.to_vec())
    }

    pub fn into_project(self) -> Result<(Project, LineIndex)> {
        Ok((Project::from_input(self.workspace, &self.input)?, self.lines))
    }
}

fn check_options(input: &Input, fix: Option<FixOptions>) -> CheckOptions {
    CheckOptions { input: Some(input.clone()), fix, force_exclude: true, ..CheckOptions::default() }
}
