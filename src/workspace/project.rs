//! The one settings file that `show`, `launch`, `profile` and the editor's hover work on.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, Result, bail, ensure};
use rustc_hash::FxHashSet;

use super::report::{Report, RunResults};
use super::search::Search;
use super::target::{Target, TargetOrigin};
use super::{Input, Workspace};
use crate::config::Config;
use crate::engine::{self, FileChange};
use crate::finding::Severity;
use crate::json::Document;
use crate::kind::{FileKind, PROJECT_SETTINGS};
use crate::pi::dirs::PiDir;
use crate::pi::settings::{Scope, Setting};
use crate::pi::trust::{self, Trust};
use crate::rules::{Context, Job};
use crate::schema::Generation;
use crate::secrets::Mask;
use crate::source::real_path;
use crate::text::Source;
use crate::tree::{PathKind, ReadError, Tree, dir_of, path_in};
use crate::words::either;

const HOW_TO_GET_SETTINGS: &str =
    "name a file with `--settings FILE`, or make one with `pilot-lint profile apply NAME`";

/// What to do where the current directory has no settings file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IfMissing {
    Fail,
    /// Go on with empty settings, unless a parent directory has a file that the user may have meant.
    StartEmpty,
    /// Go on with empty settings in any case.
    Ignore,
    /// Go on with a user's settings: this machine's under `--with-user`, or else the only ones below this directory.
    UseUserFile,
}

pub struct Project {
    pub workspace: Arc<Workspace>,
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
        let origin = if named.is_some() { TargetOrigin::Named } else { TargetOrigin::Expected };
        let target = Target::on_disk(&workspace, &absolute, origin);
        // Only a file that the user names may lead out of the repository.
        let read = match named {
            Some(_) => workspace.read_named(&absolute),
            None => target.tree.read(&target.path),
        };
        let exists = !matches!(read, Err(ReadError::Missing));
        let is_required = match if_missing {
            IfMissing::UseUserFile => named.is_some() || workspace.options.user.is_none(),
            _ => if_missing == IfMissing::Fail,
        };
        if !exists && named.is_none() && (is_required || if_missing == IfMissing::StartEmpty) {
            refuse_parent_file(&workspace)?;
            if if_missing == IfMissing::UseUserFile {
                return Self::from_only_user_file(workspace);
            }
            ensure!(!is_required, "there is no {PROJECT_SETTINGS} here; {HOW_TO_GET_SETTINGS}");
        }
        let source = if exists || is_required { read } else { Ok(target.source_with("")) };
        Self::new(workspace.into(), target, source.with_context(cannot_read)?, exists)
    }

    /// A dotfiles repository has a user's settings and no project's.
    fn from_only_user_file(workspace: Workspace) -> Result<Self> {
        let mut found = user_files(&workspace);
        if found.len() > 1 {
            let paths = found.iter().map(|target| target.display_path(&workspace));
            bail!("there are several user files here; choose {} with `--settings FILE`", either(paths));
        }
        let Some(target) = found.pop() else {
            bail!(
                "there is no {PROJECT_SETTINGS} here; pass `--with-user` to see your own settings, {HOW_TO_GET_SETTINGS}"
            );
        };
        let source = target.tree.read(&target.path);
        let source = source.with_context(|| format!("cannot read {}", target.display_path(&workspace)))?;
        Self::new(workspace.into(), target, source, true)
    }

    /// Takes an editor's text in the place of its file.
    pub fn from_input(workspace: Workspace, input: &Input) -> Result<Self> {
        let target = Target::on_disk(&workspace, &workspace.repositories.absolute(&input.path)?, TargetOrigin::Input);
        let source = target.source_with(input.bytes.as_slice());
        Self::new(workspace.into(), target, source, true)
    }

    pub(super) fn new(workspace: Arc<Workspace>, target: Target, source: Arc<Source>, exists: bool) -> Result<Self> {
        let config = workspace.configs.for_file(&*target.tree, &target.path)?;
        let text = if source.bytes().is_empty() { source.with_bytes("{}\n") } else { source.clone() };
        let job = target.job(&workspace, &config, None);
        let document =
            engine::parse(&job, text).with_context(|| format!("cannot read {}", target.display_path(&workspace)))?;
        workspace.log_choices(&target, job, &document);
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

    /// Whether pi trusts the project on this machine. None without `--with-user`, and where nothing needs trust.
    pub fn trust(&self) -> Option<Trust<'_>> {
        let user = self.workspace.options.user.as_ref()?;
        let (tree, pi_dir) = (&*self.target.tree, dir_of(&self.target.path));
        let project_dir = tree.root().join(dir_of(pi_dir));
        let real_dir = real_path(&project_dir).unwrap_or(project_dir);
        let trust = Trust::new(&real_dir, user.trust.as_ref(), user.settings.as_ref().and_then(Document::object));
        let is_needed = self.job().scope == Scope::Project && trust::is_needed(tree, pi_dir);
        (is_needed || matches!(trust, Trust::Invalid)).then_some(trust)
    }

    /// Whether pi on this machine leaves out the project's settings, extensions, skills and prompts.
    pub fn is_untrusted(&self) -> bool {
        self.trust().is_some_and(|trust| !trust.is_trusted())
    }

    /// The settings from which pi on this machine takes its model. None if pi will not start.
    pub fn session_settings<'a>(&self, cx: &Context<'a>) -> Option<Setting<'a>> {
        match self.trust() {
            Some(Trust::Invalid) => None,
            Some(trust) if !trust.is_trusted() => Some(cx.pi_settings().with_project(None)),
            _ => Some(cx.pi_settings()),
        }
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

/// The settings of each agent directory below the current directory.
fn user_files(workspace: &Workspace) -> Vec<Target> {
    let disk = workspace.repositories.current();
    let mut found = Search::run(workspace, &disk, path_in(disk.root(), &workspace.repositories.cwd)).targets;
    found.retain(|target| {
        FileKind::from_path(&target.path) == Some(FileKind::Settings)
            && target.pi_dir(workspace) == Some(PiDir::Agent)
            && target.tree.kind(&target.path) == PathKind::File
            && !workspace.configs.excludes(&*target.tree, &target.path)
    });
    found.sort_by_key(Target::absolute_path);
    found.dedup_by_key(|target| target.absolute_path().canonicalize().ok());
    found
}

/// pi does not search upwards, so a file in a parent directory is not the one in force here.
pub(super) fn parent_file(workspace: &Workspace) -> Option<String> {
    let inside_repository = workspace.repositories.cwd.ancestors().take_while(|dir| !dir.join(".git").exists());
    let mut files = inside_repository.filter_map(Path::parent).map(|parent| parent.join(PROJECT_SETTINGS));
    files.find(|file| file.is_file()).map(|file| workspace.display_path(&file))
}

fn refuse_parent_file(workspace: &Workspace) -> Result<()> {
    if let Some(file) = parent_file(workspace) {
        bail!(
            "there is no {PROJECT_SETTINGS} here, and pi does not look in parent directories; \
             for {file}, pass `--settings {file}`"
        );
    }
    Ok(())
}
