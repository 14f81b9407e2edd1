//! The one settings file that `show`, `launch`, `profile` and the editor's hover work on.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, Result, bail, ensure};
use rustc_hash::FxHashSet;

use super::report::{Report, RunResults};
use super::target::{Target, TargetOrigin};
use super::{Input, Workspace};
use crate::config::Config;
use crate::engine::{self, FileChange};
use crate::finding::Severity;
use crate::json::Document;
use crate::kind::PROJECT_SETTINGS;
use crate::rules::{Context, Job};
use crate::schema::Generation;
use crate::secrets::Mask;
use crate::text::Source;
use crate::tree::{ReadError, Tree};

/// What to do where the current directory has no settings file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IfMissing {
    Fail,
    /// Go on with empty settings, unless a parent directory has a file that the user may have meant.
    StartEmpty,
    /// Go on with empty settings in any case.
    Ignore,
}

pub struct Project {
    pub workspace: Workspace,
    /// What the file holds. It is empty where there is no file.
    pub source: Arc<Source>,
    pub exists: bool,
    /// The parsed file, or `{}` where it is missing or empty.
    pub document: Document,
    target: Target,
    config: Arc<Config>,
}

impl Project {
    /// Loads the `named` file, or else the one that pi would load in the current directory.
    pub fn load(workspace: Workspace, named: Option<&Path>, if_missing: IfMissing) -> Result<Self> {
        let path = named.unwrap_or(Path::new(PROJECT_SETTINGS));
        let cannot_read = || format!("cannot read {}", path.display());
        let absolute = workspace.repositories.absolute(path).with_context(cannot_read)?;
        let target = Target::on_disk(&workspace, &absolute, TargetOrigin::Expected);
        // Only a file that the user names may lead out of the repository.
        let read = match named {
            Some(_) => workspace.read_named(&absolute),
            None => (&*target.tree as &dyn Tree).read(&target.path),
        };
        let exists = !matches!(read, Err(ReadError::Missing));
        if !exists && named.is_none() && if_missing != IfMissing::Ignore {
            refuse_parent_file(&workspace)?;
            ensure!(
                if_missing != IfMissing::Fail,
                "there is no {PROJECT_SETTINGS} here; name a file with `--settings FILE`, \
                 or make one with `pilot-lint profile apply NAME`"
            );
        }
        let source = if exists || if_missing == IfMissing::Fail { read } else { Ok(target.source_with("")) };
        Self::new(workspace, target, source.with_context(cannot_read)?, exists)
    }

    /// Takes an editor's text in the place of its file.
    pub fn from_input(workspace: Workspace, input: &Input) -> Result<Self> {
        let target = Target::on_disk(&workspace, &workspace.repositories.absolute(&input.path)?, TargetOrigin::Input);
        let source = target.source_with(input.bytes.as_slice());
        Self::new(workspace, target, source, true)
    }

    fn new(workspace: Workspace, target: Target, source: Arc<Source>, exists: bool) -> Result<Self> {
        let config = workspace.configs.for_file(&*target.tree, &target.path)?;
        let text = if source.bytes().is_empty() { source.with_bytes("{}\n") } else { source.clone() };
        let document = engine::parse(&target.job(&workspace, &config, None), text)
            .with_context(|| format!("cannot read {}", workspace.display_path(&target.absolute_path())))?;
        Ok(Self { workspace, source, exists, document, target, config })
    }

    /// The path as the user would type it here.
    pub fn display_path(&self) -> String {
        self.workspace.display_path(&self.source.absolute_path())
    }

    pub fn generation(&self) -> Generation {
        let stated = self.job().stated_stack().unwrap_or_default();
        self.try_context().map_or(stated, |cx| cx.settings().generation)
    }

    pub fn job(&self) -> Job<'_> {
        self.target.job(&self.workspace, &self.config, None)
    }

    /// None if the file holds no object.
    pub fn try_context(&self) -> Option<Context<'_>> {
        Context::new(self.job(), &self.document)
    }

    /// Call this only after [`Project::fatal_report`] has found nothing.
    pub fn context(&self) -> Context<'_> {
        self.try_context().expect("a file that holds no object is fatal")
    }

    /// A mask that knows the secrets of this file and of the user's files.
    pub fn mask(&self) -> Mask {
        self.workspace.mask([&self.source])
    }

    /// Says why the runtime drops the file or does not start, if it does. The config cannot silence these findings.
    pub fn fatal_report(&self) -> Option<Report> {
        let is_dropped = self.document.object().is_none() || self.document.source().has_bom();
        let pointers: FxHashSet<_> = if is_dropped {
            FxHashSet::from_iter([String::new()])
        } else {
            let context = self.context();
            let crashes = context.validation().violations.iter().filter(|violation| violation.stops_pi());
            crashes.map(|violation| violation.written.pointer()).collect()
        };
        if pointers.is_empty() {
            return None;
        }
        let mut findings = engine::lint_document(&Job { config: &Config::default(), ..self.job() }, &self.document);
        findings.retain(|finding| pointers.contains(&finding.location.pointer));
        for finding in &mut findings {
            finding.severity = Severity::Error;
        }
        if findings.is_empty() && self.document.object().is_some() {
            return None;
        }
        Some(Report::new(&self.workspace, RunResults { files: 1, remaining: findings, ..RunResults::default() }))
    }

    /// A report of the change from the file to `after`, for printing as a diff. `quoted` may hold its secrets too.
    pub fn preview(&self, after: &Arc<Source>, quoted: Option<&Arc<Source>>) -> Report {
        let change = FileChange { before: self.source.clone(), after: after.clone(), makes_file_parse: false };
        let quoted = Vec::from_iter(quoted.cloned());
        Report::new(&self.workspace, RunResults { changes: vec![change], quoted, ..RunResults::default() })
    }
}

/// pi does not search upwards, so a file in a parent directory is not the one in force here.
fn refuse_parent_file(workspace: &Workspace) -> Result<()> {
    let inside_repository = workspace.repositories.cwd.ancestors().take_while(|dir| !dir.join(".git").exists());
    let mut files = inside_repository.filter_map(Path::parent).map(|parent| parent.join(PROJECT_SETTINGS));
    if let Some(file) = files.find(|file| file.is_file()) {
        let file = workspace.display_path(&file);
        bail!(
            "there is no {PROJECT_SETTINGS} here, and pi does not look in parent directories; \
             for {file}, pass `--settings {file}`"
        );
    }
    Ok(())
}
