//! Texts and lists that pi-stack accepts, but changes before it uses them.

use serde_json::Value as Json;

use super::{ColonyRole, Policy};
use crate::pi::settings::Setting;
use crate::schema::Scalar;

/// The value in force, for the few keys where [`Setting::to_json`] is not the last word. `root` holds `setting`.
pub fn rewritten(setting: Setting, root: Setting) -> Option<Json> {
    Some(match setting.key.path.strip_prefix("piStack.")? {
        "colonyPilot.modelPolicy.requiredRoles" => active_roles(setting, root).into(),
        "colonyPilot.projectTaskSync.recoveryTaskSuffix" => as_task_id(setting.text()?).into(),
        "guardrailsCore.lineBudget.roots" | "guardrailsCore.lineBudget.ignoredDirs" => inner_paths(setting).into(),
        "guardrailsCore.lineBudget.extensions" => inner_paths(setting).into_iter().map(with_leading_dot).collect(),
        _ => return None,
    })
}

fn active_roles<'a>(list: Setting<'a>, root: Setting) -> Vec<&'a str> {
    let models = Policy::new(root).models;
    let mut names = list.texts();
    names.retain(|name| ColonyRole::ALL.into_iter().any(|role| role.name() == *name && models.is_active(role)));
    names
}

/// Each run of characters that an id may not have becomes one hyphen.
fn as_task_id(text: &str) -> String {
    let others = regex_lite::Regex::new("[^a-zA-Z0-9_-]+").expect("the pattern is valid");
    others.replace_all(text, "-").into()
}

/// Paths that may lead out of the project are dropped. If none is left, the default is used.
fn inner_paths(list: Setting) -> Vec<String> {
    let mut paths: Vec<_> = list.texts().into_iter().map(|path| path.replace('\\', "/")).collect();
    paths.retain(|path| !path.starts_with('/') && path.split('/').all(|step| step != ".."));
    match list.key.defaults.value {
        Some(Scalar::Texts(default)) if paths.is_empty() => default.iter().map(|path| path.to_string()).collect(),
        _ => paths,
    }
}

fn with_leading_dot(extension: String) -> String {
    if extension.starts_with('.') { extension } else { format!(".{extension}") }
}
