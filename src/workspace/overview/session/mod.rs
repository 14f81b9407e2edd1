//! The model and the thinking level that pi starts, with the reasons in words.

mod notes;
mod reasons;

use std::path::Path;

pub use reasons::skipped_default;

use crate::json::Value;
use crate::pi::models::{CredentialSource, Credentials, UnusedDefault};
use crate::pi::trust::Trust;
use crate::rules::Context;
use crate::tree::to_slash;
use crate::workspace::Workspace;
use crate::workspace::project::Project;
use crate::workspace::user_layer::home_dir;
use reasons::{explain_model, explain_thinking};

pub struct Session {
    pub model: Explained,
    pub thinking: Explained,
    /// Why the default model does not start, if one is set.
    pub skipped_default: Option<Explained>,
    /// Where pi finds the credential of the model. None where one is only assumed, or there is no model.
    pub credential_source: Option<&'static str>,
    pub assumes_credential: bool,
    /// None where that is not known, or nothing needs trust.
    pub is_trusted: Option<bool>,
    /// Sentences on what else decides the answer, or may change it.
    pub notes: Vec<String>,
}

/// A value, and why it is that one.
#[derive(Default)]
pub struct Explained {
    pub value: Option<String>,
    pub reason: String,
    /// The `path:line` of the setting that decides.
    pub location: Option<String>,
}

impl Session {
    pub fn new(project: &Project, cx: &Context) -> Self {
        let workspace = &project.workspace;
        let store = cx.job.options.user.as_ref().map(|user| &user.credentials);
        let credentials = store.map_or(Credentials::Assumed, Credentials::Known);
        let if_trusted = cx.startup_with(cx.pi_settings(), credentials);
        let trust = project.trust();
        let Some(settings) = project.session_settings(cx) else { return Self::not_started() };
        let startup = cx.startup_with(settings, credentials);

        let mut notes = Vec::from_iter(notes::missing_credential(cx, &startup));
        notes.extend(trust.map(|trust| notes::trust(trust, &startup, &if_trusted, workspace)).unwrap_or_default());
        notes.extend(notes::unused_files(project, cx));
        notes.extend(notes::uncertain_entry(&startup));
        notes.extend(notes::assumption(cx, &startup, credentials));
        let source = store.zip(startup.model).and_then(|(store, model)| store.source(model.provider, cx.catalog()));
        let skipped_default = skipped_default(cx, &startup).map(|reason| Explained {
            value: startup.default_pair().map(|model| model.to_string()),
            reason,
            location: startup.reason.unused_default().and_then(UnusedDefault::written).map(|it| locate(it, workspace)),
        });
        Self {
            model: explain_model(&startup, credentials, workspace),
            thinking: startup.thinking().map(|thinking| explain_thinking(thinking, workspace)).unwrap_or_default(),
            skipped_default,
            credential_source: source.map(credential_name),
            assumes_credential: store.is_none(),
            is_trusted: trust.map(Trust::is_trusted),
            notes,
        }
    }

    fn not_started() -> Self {
        Self {
            model: Explained { reason: "pi will not start".into(), ..Explained::default() },
            thinking: Explained::default(),
            skipped_default: None,
            credential_source: None,
            assumes_credential: false,
            is_trusted: None,
            notes: vec![
                "Your trust.json is invalid. It must be a JSON object whose values are true, false or null.".into(),
            ],
        }
    }
}

fn credential_name(source: CredentialSource) -> &'static str {
    match source {
        CredentialSource::AuthFile => "auth.json",
        CredentialSource::ModelsFile => "models.json",
        CredentialSource::Environment => "environment",
    }
}

pub(super) fn locate(written: Value, workspace: &Workspace) -> String {
    format!("{}:{}", short_path(&written.source().absolute_path(), workspace), written.line())
}

/// A file of the home directory is easier to recognise by `~` than by a path that climbs out of the project.
pub(super) fn short_path(absolute: &Path, workspace: &Workspace) -> String {
    let path = workspace.display_path(absolute);
    match home_dir().and_then(|home| absolute.strip_prefix(home).ok().map(to_slash)) {
        Some(in_home) if path.starts_with("../") => format!("~/{in_home}"),
        _ => path,
    }
}
