//! The launch policy as a live session applies it, and what `launch` needs from this machine and from its caller.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use serde_json::{Map, Value as Json, json};

use super::Workspace;
use super::overview::skipped_default;
use super::payload::Payload;
use super::project::Project;
use crate::config_error::strict_json;
use crate::json::Value;
use crate::pi::models::Credentials;
use crate::rules::Context;
use crate::rules::models::mentions::{self, ModelStatus};
use crate::schema::models::ModelRef;
use crate::stack::{ColonyRole, Launch, MissingTools, ModelFault, Policy, Refusal, Verdict};
use crate::text::Source;

/// The result of checking one call.
pub struct LaunchResult<'a> {
    pub workspace: &'a Workspace,
    pub policy: &'a Policy<'a>,
    pub launch: Launch<'a>,
    pub verdict: Verdict<'a>,
    pub warnings: Vec<String>,
    /// Why the extension that applies the policy does not load.
    pub unloaded: Option<String>,
    /// The stages that only a live session can check.
    pub not_checked: Vec<&'static str>,
}

impl<'a> LaunchResult<'a> {
    /// With `uses_settings`, the session runs the model that pi starts, and not the one in `call`.
    pub fn new(
        project: &'a Project,
        cx: &Context,
        policy: &'a Policy<'a>,
        call: Launch<'a>,
        uses_settings: bool,
    ) -> Self {
        let (mut launch, mut warnings) = (call, Vec::new());
        if uses_settings {
            launch = launch.with_model(ColonyRole::Queen, policy.session_model.as_deref());
            warnings = session_warnings(project, cx);
        }
        let verdict = policy.check(&launch, &missing_tools(cx, policy));
        warnings.extend(model_warnings(cx, &launch, &verdict));
        let (unloaded, not_checked) = (unloaded_reason(cx), not_checked(cx, policy));
        Self { workspace: &project.workspace, policy, launch, verdict, warnings, unloaded, not_checked }
    }
}

fn not_checked(cx: &Context, policy: &Policy) -> Vec<&'static str> {
    let stages = [
        ("capabilities", policy.preflight.is_on),
        ("machine-pressure", policy.preflight.pressure_limit().is_some()),
        ("credentials", matches!(cx.credentials(), Credentials::Assumed)),
        ("provider-spend", unloaded_reason(cx).is_none()),
    ];
    stages.into_iter().filter(|(_, applies)| *applies).map(|(name, _)| name).collect()
}

/// Reads the arguments of a call from a file, if there is one, and lets `overrides` replace its fields.
pub fn read_payload(file: Option<Arc<Source>>, overrides: Map<String, Json>) -> Result<Payload> {
    let mut arguments = json!({});
    if let Some(source) = file {
        let document = strict_json(source)
            .map_err(|error| anyhow!("the payload is not JSON: {}", error.seen_from(Path::new(""))))?;
        arguments = document.root().map(Value::to_json).into();
    }
    if let Some(fields) = arguments.as_object_mut() {
        fields.extend(overrides);
    }
    Payload::new(arguments).map_err(|faults| anyhow!("ant_colony would refuse this payload: {}", faults.join("; ")))
}

/// The policy in a new session of this project. It knows which models of `call` and of the settings pi cannot run.
pub fn launch_policy<'a>(project: &Project, cx: &Context<'a>, call: &Launch) -> Policy<'a> {
    let mut policy = Policy::new(cx.settings());
    let credentials = cx.credentials();
    if let Some(root) = project.session_settings(cx) {
        policy.set_session(&cx.startup_with(root, credentials), root);
    }
    if unloaded_reason(cx).is_some() {
        policy.switch_off();
    }
    for role in ColonyRole::ALL {
        for model in [call.model(role), policy.models.role_model(role)].into_iter().flatten() {
            if let Some(fault) = model_fault(cx, model, credentials) {
                policy.models.faults.push((model.into(), fault));
            }
        }
    }
    policy
}

/// A clause that says why the extension with the policy does not load. None if it may load.
pub fn unloaded_reason(cx: &Context) -> Option<String> {
    cx.stack_extensions().unloaded("colonyPilot").map(|unloaded| unloaded.to_string())
}

fn model_fault(cx: &Context, model: &str, credentials: Credentials) -> Option<ModelFault> {
    let (model, catalog) = (ModelRef::parse(model)?, cx.catalog());
    match (mentions::status(cx, model), credentials) {
        (ModelStatus::Retired, _) => Some(ModelFault::Retired),
        (_, Credentials::Known(store)) if catalog.contains(model) => {
            store.source(model.provider, catalog).is_none().then_some(ModelFault::NoCredential)
        }
        _ => None,
    }
}

/// What the preflight asks for and the repository shows to be missing.
pub fn missing_capabilities<'a>(cx: &Context, policy: &Policy<'a>) -> MissingTools<'a> {
    let missing = cx.stack_extensions().missing_capability(&policy.preflight.capabilities().texts());
    MissingTools { capabilities: missing.into_iter().map(|(name, _)| name).collect(), executables: Vec::new() }
}

/// The same, with what is missing on this machine. Executables are looked up, and never run.
fn missing_tools<'a>(cx: &Context, policy: &Policy<'a>) -> MissingTools<'a> {
    if !policy.preflight.is_on {
        return MissingTools::default();
    }
    let mut executables = policy.preflight.executables().texts();
    executables.retain(|name| which::which(name).is_err());
    MissingTools { executables, ..missing_capabilities(cx, policy) }
}

/// A sentence for each model of the launch that pi may not have, unless the verdict already refuses it.
fn model_warnings(cx: &Context, launch: &Launch, verdict: &Verdict) -> Vec<String> {
    let model_of = |role| match verdict.role_models {
        Some(role_models) => role_models.get(role).map(|assigned| assigned.model),
        None => launch.model(role),
    };
    let is_refused = |role| verdict.refusals.iter().chain(&verdict.later).any(|it| *it == Refusal::MissingModel(role));
    let mut seen: HashSet<_> =
        ColonyRole::ALL.into_iter().filter(|&role| is_refused(role)).filter_map(model_of).collect();
    let mut warnings = Vec::new();
    for name in ColonyRole::ALL.into_iter().filter_map(model_of) {
        let Some(model) = ModelRef::parse(name) else { continue };
        if !seen.insert(name) {
            continue;
        }
        match mentions::status(cx, model) {
            ModelStatus::Known | ModelStatus::OnlyInOlderPi => {}
            ModelStatus::Retired => warnings.push(format!("{model} is retired, so pi cannot run it")),
            ModelStatus::Unknown | ModelStatus::Dropped | ModelStatus::Unseen => {
                warnings.push(format!("{model} is not a known model; the launch fails if your pi does not have it"));
            }
        }
    }
    warnings
}

/// Sentences on why the session may not run the model that the settings seem to name.
fn session_warnings(project: &Project, cx: &Context) -> Vec<String> {
    let Some(root) = project.session_settings(cx) else {
        return vec!["pi will not start, because your trust.json is invalid".into()];
    };
    let mut warnings = Vec::new();
    if project.is_untrusted() {
        warnings
            .push("this project is not trusted, so pi takes its model and its packages from your own settings".into());
    }
    let startup = cx.startup_with(root, cx.credentials());
    warnings.extend(skipped_default(cx, &startup));
    match (cx.credentials(), startup.model) {
        (Credentials::Known(_), _) => {}
        (_, None) => warnings.push("the settings do not tell which model pi starts; pass --session-model".into()),
        (_, Some(_)) if cx.job.options.user.is_some() => {
            warnings.push("no provider has a credential on this machine, so one is assumed".into());
        }
        (_, Some(model)) if startup.reason.unused_default().is_some() => {
            warnings.push(format!("this assumes that pi starts {model}; --with-user checks this machine"));
        }
        (_, Some(_)) => {}
    }
    warnings
}
