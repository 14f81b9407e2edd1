//! `model replace`: finds each occurrence of a model in the files of a search, and writes another model there.

mod settings;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result};

use super::Workspace;
use super::target::Target;
use super::targets::Targets;
use crate::engine;
use crate::json::Document;
use crate::kind::FileKind;
use crate::pi::settings::Scope;
use crate::rules::models::mentions::{self, ModelStatus};
use crate::rules::models::unknown_provider;
use crate::rules::{Context, Job};
use crate::schema::models::{ModelRef, Provider};
use crate::source::write_back;
use crate::stack::monitors::Monitor;
use crate::stack::profile::Profile;
use crate::text::{Edit, Source, Span};
use crate::tree::{self, Tree};

#[derive(Clone, Copy)]
pub struct ModelReplacement<'a> {
    pub old: ModelRef<'a>,
    pub new: ModelRef<'a>,
}

/// A place that names the old model, or may name it.
pub struct Occurrence {
    pub span: Span,
    /// The dotted name of its key. It is empty in plain text.
    pub key: String,
    pub action: Action,
}

pub enum Action {
    /// This text takes the place of the span.
    Write(String),
    /// The place stays as it is, for this reason.
    Leave(&'static str),
}

pub struct FileOccurrences {
    pub source: Arc<Source>,
    /// In the order of the file.
    pub occurrences: Vec<Occurrence>,
}

#[derive(Default)]
pub struct Replaced {
    pub files: Vec<FileOccurrences>,
    /// Why pi may not have the new model.
    pub doubt: Option<&'static str>,
    pub errors: Vec<anyhow::Error>,
    /// Links can give one file to several projects.
    real_paths: BTreeSet<PathBuf>,
}

impl Workspace {
    /// A file that cannot be read or written does not stop the others: see [`Replaced::errors`].
    pub(crate) fn replace_model(&self, replacement: ModelReplacement, paths: &[PathBuf], is_dry_run: bool) -> Replaced {
        let mut targets = Targets::on_disk(self, paths, None);
        targets.sort_and_dedup();
        let mut replaced = Replaced { errors: targets.errors, ..Replaced::default() };
        for target in targets.list.iter().filter(|target| target.kind().holds_settings()) {
            if let Err(error) = replaced.search(self, target, replacement) {
                let name = target.display_path(self);
                replaced.errors.push(error.context(format!("cannot read {name}")));
            }
        }
        if !is_dry_run {
            for file in std::mem::take(&mut replaced.files) {
                let name = self.display_path(&file.source.absolute_path());
                match file.write() {
                    Ok(()) => replaced.files.push(file),
                    Err(error) => replaced.errors.push(error.context(format!("cannot write {name}"))),
                }
            }
        }
        replaced
    }
}

impl Replaced {
    /// Adds the occurrences in the target, and in the files that belong to it.
    fn search(&mut self, workspace: &Workspace, target: &Target, replacement: ModelReplacement) -> Result<()> {
        let config = workspace.configs.for_file(&*target.tree, &target.path)?;
        let job = target.job(workspace, &config, None);
        if let Some(source) = target.read()? {
            let document = engine::parse(&job, source.clone())?;
            workspace.log_choices(target, job, &document);
            let occurrences = self.in_file(&job, &document, replacement)?;
            self.add(source, occurrences);
        }
        if job.kind == FileKind::Settings && job.scope == Scope::Project {
            self.search_agents(job.tree, tree::dir_of(&target.path), replacement)?;
        }
        for policy in config.source.iter().chain(config.profiles.iter().filter_map(Profile::source)) {
            let reason = "this is the team's policy; change it by hand";
            self.add(policy.clone(), in_text(policy, replacement.old, &[], reason));
        }
        Ok(())
    }

    fn in_file(&mut self, job: &Job, document: &Document, replacement: ModelReplacement) -> Result<Vec<Occurrence>> {
        let source = document.source();
        if job.kind == FileKind::Markdown {
            let mut occurrences = Vec::new();
            for example in engine::settings_examples(source) {
                let example = example?;
                let Some(cx) = Context::new(*job, &example.document) else { continue };
                let found = self.in_settings(&cx, replacement).into_iter();
                occurrences.extend(found.map(|it| Occurrence { span: example.span_in_file(it.span), ..it }));
            }
            occurrences.extend(in_text(source, replacement.old, &occurrences, "it is not in an example of settings"));
            return Ok(occurrences);
        }
        Ok(match Context::new(*job, document) {
            Some(cx) => self.in_settings(&cx, replacement),
            None => in_text(source, replacement.old, &[], "the file is not valid JSON; fix that first"),
        })
    }

    fn in_settings(&mut self, cx: &Context, replacement: ModelReplacement) -> Vec<Occurrence> {
        self.doubt = self.doubt.or_else(|| doubt_about(cx, replacement.new));
        settings::occurrences(cx, replacement)
    }

    /// Only the monitors' files have a known form. The other files beside them are searched as text.
    fn search_agents(
        &mut self,
        tree: &dyn Tree,
        dir: &Path,
        ModelReplacement { old, new }: ModelReplacement,
    ) -> Result<()> {
        const REASON: &str = "it is not the `model:` line of one of pi-stack's monitors";
        for monitor in Monitor::all(tree, dir) {
            let (source, token) = monitor.read(tree).with_context(|| tree::to_slash(&monitor.path))?;
            let mut occurrences = in_text(&source, old, &[], REASON);
            for occurrence in occurrences.iter_mut().filter(|it| token.is_some_and(|token| covers(token, it.span))) {
                (occurrence.key, occurrence.action) = ("model".into(), Action::Write(new.to_string()));
            }
            self.add(source, occurrences);
        }
        let agents = Monitor::dir(dir);
        for source in tree.list(&agents).iter().filter_map(|name| tree.read(&agents.join(name)).ok()) {
            let occurrences = in_text(&source, old, &[], REASON);
            self.add(source, occurrences);
        }
        Ok(())
    }

    fn add(&mut self, source: Arc<Source>, mut occurrences: Vec<Occurrence>) {
        let path = source.absolute_path();
        if !occurrences.is_empty() && self.real_paths.insert(path.canonicalize().unwrap_or(path)) {
            occurrences.sort_by_key(|occurrence| occurrence.span);
            self.files.push(FileOccurrences { source, occurrences });
        }
    }
}

impl FileOccurrences {
    fn write(&self) -> Result<()> {
        let edit = |occurrence: &Occurrence| match &occurrence.action {
            Action::Write(text) => Some(Edit::new(occurrence.span, text.as_str())),
            Action::Leave(_) => None,
        };
        let edits: Vec<_> = self.occurrences.iter().filter_map(edit).collect();
        if !edits.is_empty() {
            write_back(&self.source.absolute_path(), Some(self.source.bytes()), self.source.edited(&edits).bytes())?;
        }
        Ok(())
    }
}

/// The places outside those already `found` at which the text has the model's complete name. All are left.
fn in_text(source: &Source, model: ModelRef, found: &[Occurrence], reason: &'static str) -> Vec<Occurrence> {
    let (text, name) = (source.bytes(), model.to_string());
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_/@".contains(byte);
    let is_complete = |span: &Span| {
        // A dot or a colon continues the name only if more follows it.
        let after = &text[span.end..];
        let next = after.strip_prefix(b".").or(after.strip_prefix(b":")).unwrap_or(after).first();
        !text[..span.start].last().is_some_and(is_in_name) && !next.is_some_and(is_in_name)
    };
    let known: BTreeSet<_> = found.iter().map(|occurrence| occurrence.span).collect();
    let is_new = |span: &Span| {
        let nearest = known.range(..=Span::new(span.start, text.len())).next_back();
        !nearest.is_some_and(|outer| covers(*outer, *span))
    };
    let spans = memchr::memmem::find_iter(text, &name).map(|start| Span::new(start, start + name.len()));
    let leave = |span| Occurrence { span, key: String::new(), action: Action::Leave(reason) };
    spans.filter(is_complete).filter(is_new).map(leave).collect()
}

fn covers(outer: Span, inner: Span) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

fn doubt_about(cx: &Context, model: ModelRef) -> Option<&'static str> {
    let has_provider = Provider::current(model.provider).is_some() || unknown_provider::is_declared(cx, model.provider);
    match mentions::status(cx, model) {
        ModelStatus::Retired => Some("is retired, so pi cannot use it"),
        ModelStatus::OnlyInOlderPi => Some("is retired in the newest pi"),
        ModelStatus::Unknown => Some("is unknown: pi's catalog does not list it"),
        ModelStatus::Dropped => Some("may be missing: pi drops its provider's entry in models.json"),
        ModelStatus::Unseen if !has_provider => Some("is unknown: pi has no built-in provider with that name"),
        ModelStatus::Known | ModelStatus::Unseen => None,
    }
}
