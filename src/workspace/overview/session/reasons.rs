//! Says in words why pi chose the model and the thinking level.

use super::{Explained, locate};
use crate::pi::models::{Credentials, Reason, Startup, Thinking, ThinkingSource, UnusedDefault};
use crate::rules::Context;
use crate::schema::models::{ModelRef, Provider};
use crate::words::quoted;
use crate::workspace::Workspace;

pub fn explain_model(startup: &Startup, credentials: Credentials, workspace: &Workspace) -> Explained {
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

pub fn explain_thinking(thinking: Thinking, workspace: &Workspace) -> Explained {
    let source = match thinking.source {
        ThinkingSource::Pattern(_) => "the entry of enabledModels",
        ThinkingSource::PerModel(_) => "modelThinkingLevels",
        ThinkingSource::Setting(_) => "defaultThinkingLevel",
        ThinkingSource::BuiltIn => "pi's default",
    };
    let reason = match (thinking.wanted, thinking.source) {
        (Some(wanted), ThinkingSource::BuiltIn) if wanted == thinking.level => source.into(),
        (Some(wanted), _) if wanted == thinking.level => format!("set by {source}"),
        (Some(wanted), _) => format!("the model does not support {wanted}"),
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
        UnusedDefault::NoCredential(_) => format!("{} has no credential", model.provider),
        _ if repeats_provider => "`defaultModel` repeats its provider".into(),
        _ if cx.catalog().has_provider(model.provider) => format!("{} has no model with that id", model.provider),
        _ => format!("it has no provider named {}", quoted(model.provider)),
    };
    Some(format!("pi skips the default model {model}, because {why}"))
}
