//! Sentences on what else decides the session: trust, files that pi cannot use, and what we assume.

use super::{locate, short_path};
use crate::pi::models::{Credentials, Startup, UnusedDefault};
use crate::pi::trust::Trust;
use crate::rules::Context;
use crate::schema::models::Provider;
use crate::words::quoted;
use crate::workspace::Workspace;
use crate::workspace::project::{Project, parent_file};

/// Nothing of an `apiKey` is quoted, because a part of a real key can look like the name of a variable.
pub fn missing_credential(cx: &Context, startup: &Startup) -> Option<String> {
    let UnusedDefault::NoCredential(_) = startup.reason.unused_default()? else { return None };
    let name = startup.default_pair()?.provider;
    let has_api_key = cx.catalog().entry(name).is_some_and(|entry| entry.get("apiKey").is_some());
    let advice = match Provider::current(name) {
        _ if has_api_key => "set the variable that its `apiKey` in models.json names".into(),
        None => "add an `apiKey` for it to models.json".into(),
        Some(provider) => match usual_variable(provider) {
            Some(variable) => format!("use /login in pi, or set {variable}"),
            None => "use /login in pi".into(),
        },
    };
    Some(format!("To use {name}, {advice}."))
}

fn usual_variable(provider: &Provider) -> Option<&'static str> {
    provider.credential_sets().filter(|set| set.clone().count() == 1).flatten().find(|name| name.ends_with("_KEY"))
}

pub fn trust(trust: Trust, startup: &Startup, if_trusted: &Startup, workspace: &Workspace) -> Vec<String> {
    const IGNORED: &str = "so pi ignores its .pi directory";
    let mut notes = vec![match trust {
        Trust::Refused(decision) => {
            format!("This project is not trusted ({}), {IGNORED}.", locate(decision, workspace))
        }
        Trust::Undecided => format!("This project is not trusted yet, {IGNORED}. In a terminal, pi asks first."),
        Trust::Trusted | Trust::Invalid => return Vec::new(),
    }];
    if let Some(other) = model_and_level(if_trusted)
        && model_and_level(startup).as_ref() != Some(&other)
    {
        notes.push(format!("If you trust it, pi starts {other}."));
    }
    notes
}

fn model_and_level(startup: &Startup) -> Option<String> {
    Some(format!("{} with thinking {}", startup.model?, startup.thinking()?.level))
}

/// The files that a user expects to count, and that pi does not use.
pub fn unused_files(project: &Project, cx: &Context) -> Vec<String> {
    let workspace = &project.workspace;
    let mut notes = Vec::new();
    if !project.exists
        && let Some(file) = parent_file(workspace)
    {
        notes.push(format!("pi does not look in parent directories, so it does not read {file} here."));
    }
    let user = cx.job.options.user.as_ref();
    let settings = user.and_then(|user| user.settings.as_ref());
    let dropped_settings = settings.filter(|file| file.object().is_none() && !file.source().bytes().is_empty());
    let dropped_models = if cx.catalog().is_file_dropped() { cx.catalog().file() } else { None };
    for file in dropped_settings.into_iter().chain(dropped_models) {
        let path = short_path(&file.source().absolute_path(), workspace);
        notes.push(format!("pi ignores {path}, because it is invalid. `pilot-lint {path}` says why."));
    }
    if user.is_some_and(|user| user.credentials.is_broken()) {
        notes.push("Your auth.json is not valid JSON, so pi uses no credential at all.".into());
    }
    notes
}

pub fn uncertain_entry(startup: &Startup) -> Option<String> {
    let entry = quoted(startup.uncertain_entry?.as_str()?);
    Some(format!("pilot-lint cannot tell which models {entry} matches, so pi may start another one."))
}

/// What the answer takes for granted.
pub fn assumption(cx: &Context, startup: &Startup, credentials: Credentials) -> Option<String> {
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
