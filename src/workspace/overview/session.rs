//! The model and the thinking level that pi starts, with the reasons in words.

use std::env;
use std::path::Path;

use crate::json::Value;
use crate::pi::models::{CredentialSource, Credentials, Reason, Startup, Thinking, ThinkingSource, UnusedDefault};
use crate::pi::trust::Trust;
use crate::rules::Context;
use crate::schema::models::{ModelRef, Provider};
use crate::tree::to_slash;
use crate::words::quoted;
use crate::workspace::Workspace;
use crate::workspace::project::Project;

pub struct Session {
    pub model: Explained,
    pub thinking: Explained,
    /// Why the default model does not start, if one is set.
    pub skipped_default: Option<Explained>,
    /// Where pi finds the credential of the model. None where one is only assumed, or there is no model.
    pub credential: Option<&'static str>,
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
        let startup = match trust {
            Some(Trust::Invalid) => return Self::not_started(),
            _ if project.is_untrusted() => cx.startup_with(cx.pi_settings().with_project(None), credentials),
            _ => if_trusted,
        };

        let mut notes = Vec::from_iter(trust.and_then(|trust| trust_note(trust, workspace)));
        if let Some(other) = model_and_level(&if_trusted)
            && model_and_level(&startup).as_ref() != Some(&other)
        {
            notes.push(format!("If you trust it, pi starts {other}."));
        }
        notes.extend(file_notes(cx, workspace));
        notes.extend(assumption(cx, &startup, credentials));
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
            credential: source.map(credential_name),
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
            credential: None,
            assumes_credential: false,
            is_trusted: None,
            notes: vec![
                "Your trust.json is invalid. It must be a JSON object whose values are true, false or null.".into(),
            ],
        }
    }
}

fn explain_model(startup: &Startup, credentials: Credentials, workspace: &Workspace) -> Explained {
    let is_providers_default =
        |model: ModelRef| Provider::named(model.provider).and_then(Provider::default_model) == Some(model);
    let (reason, written) = match (startup.reason, startup.model, credentials) {
        (Reason::DefaultPair(written), _, _) => ("the default model".into(), Some(written)),
        (Reason::FirstEnabled { entry, .. }, Some(_), _) => ("first match of enabledModels".into(), Some(entry)),
        (Reason::FirstEnabled { entry, .. }, None, _) => {
            (format!("first match of {} in enabledModels", quoted(entry.as_str().unwrap_or_default())), Some(entry))
        }
        (Reason::NoModel(_), _, _) => ("no provider has a credential".into(), None),
        (Reason::Fallback(_), None, _) => ("pi's choice for the first provider that has a credential".into(), None),
        (Reason::Fallback(_), Some(model), _) if !is_providers_default(model) => {
            ("the first model that has a credential".into(), None)
        }
        (Reason::Fallback(_), Some(model), Credentials::Assumed) => {
            (format!("pi's choice for {}", model.provider), None)
        }
        (Reason::Fallback(_), Some(_), Credentials::Known(_)) => {
            ("pi's choice for the first provider that has a credential".into(), None)
        }
    };
    let location = written.map(|written| locate(written, workspace));
    Explained { value: startup.model.map(|model| model.to_string()), reason, location }
}

fn explain_thinking(thinking: Thinking, workspace: &Workspace) -> Explained {
    let source = match thinking.source {
        ThinkingSource::Pattern(_) => "the entry of enabledModels",
        ThinkingSource::PerModel(_) => "modelThinkingLevels",
        ThinkingSource::Setting(_) => "defaultThinkingLevel",
        ThinkingSource::BuiltIn => "pi's default",
    };
    let reason = match (thinking.wanted, thinking.source) {
        (Some(wanted), ThinkingSource::BuiltIn) if wanted == thinking.level => source.into(),
        (Some(wanted), _) if wanted == thinking.level => format!("set by {source}"),
        (Some(wanted), _) => format!("{source} asks for {wanted}, which the model does not support"),
        (None, _) => format!("the model's lowest level, because {source} is invalid"),
    };
    let location = thinking.source.written().map(|written| locate(written, workspace));
    Explained { value: Some(thinking.level.to_string()), reason, location }
}

/// A sentence without its full stop. None if the default model starts, or none is set.
pub fn skipped_default(cx: &Context, startup: &Startup) -> Option<String> {
    let unused = startup.reason.unused_default()?;
    let Some(model) = startup.default_pair() else {
        let key = unused.written()?.key()?;
        return Some(
            match (unused, key) {
                (UnusedDefault::Unpaired(_), "defaultModel") => {
                    "pi ignores `defaultModel`, because `defaultProvider` is not set"
                }
                (UnusedDefault::Unpaired(_), _) => "pi ignores `defaultProvider`, because `defaultModel` is not set",
                _ => "pi ignores `defaultProvider` and `defaultModel`, because they are not both strings",
            }
            .into(),
        );
    };
    let repeats_provider = model.id.split_once('/').is_some_and(|(prefix, _)| prefix == model.provider);
    let why = match unused {
        UnusedDefault::LeftOut(_) => "`enabledModels` leaves it out".into(),
        UnusedDefault::Retired(_) => "it is retired".into(),
        UnusedDefault::NoCredential(_) => format!("{} has no credential{}", model.provider, credential_hint(cx, model)),
        _ if repeats_provider => "`defaultModel` repeats its provider".into(),
        _ if cx.catalog().has_provider(model.provider) => format!("{} has no model with that id", model.provider),
        _ => format!("it has no provider named {}", quoted(model.provider)),
    };
    Some(format!("pi skips the default model {model}, because {why}"))
}

/// Nothing of an `apiKey` is quoted: a part of a real key can look like the name of a variable.
fn credential_hint(cx: &Context, model: ModelRef) -> String {
    if cx.catalog().entry(model.provider).is_some_and(|entry| entry.get("apiKey").is_some()) {
        return "; its `apiKey` in models.json needs a variable that is not set".into();
    }
    let Some(provider) = Provider::current(model.provider) else {
        return "; give it an `apiKey` in models.json".into();
    };
    let usual =
        provider.credential_sets().filter(|set| set.clone().count() == 1).flatten().find(|it| it.ends_with("_KEY"));
    usual.map_or_else(|| "; use /login in pi".into(), |variable| format!("; use /login in pi, or set {variable}"))
}

fn credential_name(source: CredentialSource) -> &'static str {
    match source {
        CredentialSource::AuthFile => "auth.json",
        CredentialSource::ModelsFile => "models.json",
        CredentialSource::Environment => "environment",
    }
}

fn trust_note(trust: Trust, workspace: &Workspace) -> Option<String> {
    const IGNORED: &str = "so pi ignores its .pi directory";
    match trust {
        Trust::Refused(decision) => {
            Some(format!("This project is not trusted ({}), {IGNORED}.", locate(decision, workspace)))
        }
        Trust::Undecided => Some(format!("This project is not trusted yet, {IGNORED}. In a terminal, pi asks first.")),
        Trust::Trusted(_) | Trust::Invalid => None,
    }
}

fn model_and_level(startup: &Startup) -> Option<String> {
    Some(format!("{} with thinking {}", startup.model?, startup.thinking()?.level))
}

/// The files that pi cannot use, although they would count.
fn file_notes(cx: &Context, workspace: &Workspace) -> Vec<String> {
    let mut notes = Vec::new();
    let user = cx.job.options.user.as_ref();
    let settings = user.and_then(|user| user.settings.as_ref());
    let dropped_settings = settings.filter(|file| file.object().is_none() && !file.source().bytes().is_empty());
    let dropped_models = cx.catalog().file().filter(|_| cx.catalog().is_file_dropped());
    for file in dropped_settings.into_iter().chain(dropped_models) {
        let path = short_path(&file.source().absolute_path(), workspace);
        notes.push(format!("pi ignores {path}, because it is invalid. `pilot-lint {path}` says why."));
    }
    if user.is_some_and(|user| user.credentials.is_broken()) {
        notes.push("Your auth.json is not valid JSON, so pi uses no credential at all.".into());
    }
    notes
}

/// What the answer takes for granted.
fn assumption(cx: &Context, startup: &Startup, credentials: Credentials) -> Option<String> {
    const CHECK: &str = "`--with-user` checks this machine.";
    match (credentials, startup.model) {
        (Credentials::Assumed, Some(model)) if !cx.catalog().contains(model) => {
            Some(format!("This assumes that {} has this model and a credential. {CHECK}", model.provider))
        }
        (Credentials::Assumed, Some(model)) => {
            Some(format!("This assumes that {} has a credential. {CHECK}", model.provider))
        }
        (Credentials::Assumed, None) => {
            Some(format!("This assumes a credential; the model depends on the user's own files. {CHECK}"))
        }
        (Credentials::Known(_), _) => {
            let is_unknown = matches!(startup.reason.unused_default(), Some(UnusedDefault::Unknown(_)));
            let default =
                startup.default_pair().filter(|model| is_unknown && !cx.catalog().has_provider(model.provider))?;
            Some(format!("If an extension adds {}, pi may start the default model after all.", default.provider))
        }
    }
}

fn locate(written: Value, workspace: &Workspace) -> String {
    let source = written.source();
    format!("{}:{}", short_path(&source.absolute_path(), workspace), source.position(written.member_span().start).line)
}

/// A file of the home directory is easier to recognise by `~` than by a path that climbs out of the project.
fn short_path(absolute: &Path, workspace: &Workspace) -> String {
    let path = workspace.display_path(absolute);
    match env::home_dir().and_then(|home| absolute.strip_prefix(home).ok().map(to_slash)) {
        Some(in_home) if path.starts_with("../") => format!("~/{in_home}"),
        _ => path,
    }
}
