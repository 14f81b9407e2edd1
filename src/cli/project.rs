//! The one settings file that `profile`, `show` and `launch` work on: the file that pi would load here.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result, bail, ensure};

use super::Console;
use super::output::{self, OutputArgs};
use super::session::{RuntimeArgs, Session};
use super::target::{Origin, Target};
use super::targets::PROJECT_FILE;
use crate::config::Config;
use crate::engine;
use crate::finding::{Finding, Severity};
use crate::json::Document;
use crate::report::{self, Report};
use crate::rules::{Context, Job};
use crate::schema::Generation;
use crate::text::Source;
use crate::tree::{ReadError, Tree};

#[derive(clap::Args)]
pub struct ProjectArgs {
    /// The settings file [default: .pi/settings.json in this directory]
    #[arg(long, value_name = "FILE")]
    settings: Option<PathBuf>,

    /// How to print the result
    #[arg(long, default_value = "human", help_heading = "Output")]
    pub format: Format,

    #[command(flatten)]
    runtime: RuntimeArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Human,
    Json,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IfMissing {
    Fail,
    StartEmpty,
    /// As `StartEmpty`, whatever a parent directory has.
    Ignore,
}

pub struct Project {
    pub session: Session,
    /// What the disk holds; empty where there is no file.
    pub source: Arc<Source>,
    pub exists: bool,
    /// `{}` where the file is missing or empty.
    pub document: Document,
    target: Target,
    config: Arc<Config>,
}

impl Project {
    /// None where pi or pi-stack would not use the file. The finding is then printed, and the command has failed.
    pub fn open(args: &ProjectArgs, if_missing: IfMissing, console: &Console) -> Result<Option<Self>> {
        let project = Self::load(args, if_missing)?;
        let user = project.session.options.user.iter().flat_map(|user| [&user.settings, &user.stack_settings]);
        console.hide_secrets_of(user.flatten().map(Document::source).chain([&project.source]));

        let Some(findings) = project.fatal_findings() else {
            // The mark does no harm until there is something for pi-stack to read.
            let would_hide = if_missing == IfMissing::StartEmpty && project.source.has_bom();
            if would_hide {
                console.say(
                    "pilot-lint: pi-stack takes a file with a byte-order mark for empty; save it without one first",
                );
            }
            return Ok((!would_hide).then_some(project));
        };
        let report = Report { files: 1, findings, ..Report::default() };
        let format = if args.format == Format::Json { report::Format::Json } else { report::Format::Human };
        let output = OutputArgs { format: Some(format), ..OutputArgs::default() };
        output::emit(&report, &output, &project.session.workspace, console)?;
        Ok(None)
    }

    /// Also a file that pi would not use, which has no [`Project::context`].
    pub fn load(args: &ProjectArgs, if_missing: IfMissing) -> Result<Self> {
        let session = Session::new(&args.runtime)?;
        let named = args.settings.as_deref().unwrap_or(Path::new(PROJECT_FILE));
        let cannot_read = || format!("cannot read {}", named.display());
        let absolute = session.workspace.absolute(named).with_context(cannot_read)?;
        let (tree, path) = session.workspace.locate(&absolute, false);
        // Only a file that the user names may lead out of the repository.
        let read =
            if args.settings.is_some() { session.read_named(&absolute) } else { <dyn Tree>::read(&*tree, &path) };
        let exists = !matches!(read, Err(ReadError::Missing));
        if !exists && args.settings.is_none() && if_missing != IfMissing::Ignore {
            refuse_parent_file(&session)?;
            ensure!(
                if_missing != IfMissing::Fail,
                "there is no {PROJECT_FILE} here; name a file with `--settings FILE`, or make one with `pilot-lint profile apply NAME`"
            );
        }
        let source = match if_missing {
            IfMissing::StartEmpty | IfMissing::Ignore if !exists => Source::new(tree.root(), path, ""),
            _ => read.with_context(cannot_read)?,
        };
        let text = if source.bytes().is_empty() { source.with_bytes("{}\n") } else { source.clone() };
        let document = Document::parse(text).with_context(cannot_read)?;
        let config = session.config(&*tree, &source.path)?.clone();
        Ok(Self {
            target: Target::within(tree, &source.path, Origin::Expected),
            session,
            source,
            exists,
            document,
            config,
        })
    }

    pub fn generation(&self) -> Generation {
        let told = self.job().stated_stack().unwrap_or_default();
        Context::new(self.job(), &self.document).map_or(told, |cx| cx.settings().generation)
    }

    pub fn job(&self) -> Job<'_> {
        self.target.job(&self.session, &self.config, None)
    }

    pub fn context(&self) -> Context<'_> {
        Context::new(self.job(), &self.document).expect("a file that is no object is not opened")
    }

    /// Why the file is dropped, or keeps pi from starting. The config cannot silence these.
    fn fatal_findings(&self) -> Option<Vec<Finding>> {
        let is_dropped = self.document.object().is_none() || self.document.source().has_bom();
        let pointers: HashSet<_> = if is_dropped {
            [String::new()].into()
        } else {
            self.context()
                .validation()
                .violations
                .iter()
                .filter(|it| it.stops_pi())
                .map(|it| it.written.pointer())
                .collect()
        };
        if pointers.is_empty() {
            return None;
        }
        let mut findings = engine::lint_document(&Job { config: &Config::default(), ..self.job() }, &self.document);
        findings.retain(|finding| pointers.contains(&finding.location.pointer));
        findings.iter_mut().for_each(|finding| finding.severity = Severity::Error);
        Some(findings).filter(|findings| !findings.is_empty() || self.document.object().is_none())
    }
}

/// pi does not search upwards, so a file further up is not the one in force here.
fn refuse_parent_file(session: &Session) -> Result<()> {
    let cwd = &session.workspace.cwd;
    let steps = cwd.ancestors().take_while(|dir| !dir.join(".git").exists());
    match steps.filter_map(Path::parent).map(|parent| parent.join(PROJECT_FILE)).find(|file| file.is_file()) {
        Some(file) => {
            let file = session.shown(&file);
            bail!(
                "there is no {PROJECT_FILE} here, and pi does not look in parent directories; for {file}, pass `--settings {file}`"
            )
        }
        None => Ok(()),
    }
}
