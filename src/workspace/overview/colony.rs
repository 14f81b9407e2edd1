//! The colony policy of pi-stack: the model of each role, the guards, and the monitors.

use std::sync::Arc;

use crate::pi::resources::Packages;
use crate::pi::settings::{Origin, Scope, Setting};
use crate::rules::Context;
use crate::rules::models::mentions::{self, ModelStatus};
use crate::schema::Key;
use crate::schema::models::ModelRef;
use crate::stack::monitors::{Expected, Monitor};
use crate::stack::{ColonyRole, Policy, Refusal, RoleModels, STACK_PACKAGE};
use crate::text::Source;
use crate::workspace::Workspace;
use crate::workspace::in_force::InForce;
use crate::workspace::launch::{missing_capabilities, unloaded_reason};

pub struct Colony {
    /// Whether anything shows that pi-stack is installed or configured.
    pub is_in_use: bool,
    pub stack_version: String,
    pub is_version_known: bool,
    /// Why the extension that applies the policy does not load.
    pub unloaded: Option<String>,
    pub roles: Vec<RoleRow>,
    pub sections: Vec<Section>,
    pub classifier: Classifier,
    pub monitors: Vec<MonitorRow>,
    /// Why a call with only an ordinary goal would be refused.
    pub reasons: Vec<String>,
}

/// The model that a role gets when the call names none.
#[derive(serde::Serialize)]
pub struct RoleRow {
    #[serde(skip)]
    pub role: ColonyRole,
    pub model: Option<String>,
    pub origin: Origin,
    pub from: Option<&'static str>,
    pub active: bool,
    pub gated: bool,
    pub retired: bool,
    pub must_be_named: bool,
    pub providers: Vec<String>,
}

pub struct Section {
    pub name: &'static str,
    pub is_on: bool,
    /// The first is its switch.
    pub keys: Vec<(&'static Key, InForce)>,
}

#[derive(serde::Serialize)]
pub struct Classifier {
    pub value: Option<String>,
    pub origin: Origin,
    #[serde(skip)]
    pub is_retired: bool,
}

#[derive(serde::Serialize)]
pub struct MonitorRow {
    pub name: &'static str,
    pub path: String,
    pub model: Option<String>,
    pub drift: bool,
    pub retired: bool,
    pub error: Option<String>,
    #[serde(skip)]
    pub source: Option<Arc<Source>>,
}

impl Colony {
    pub fn new(cx: &Context, policy: &Policy, workspace: &Workspace) -> Self {
        let expected = Expected::new(policy.settings);
        let verdict = policy.check(&policy.goal_only(), &missing_capabilities(cx, policy));
        let monitors = monitors(cx, expected.as_ref(), workspace);
        Self {
            is_in_use: uses_stack(cx) || !monitors.is_empty(),
            stack_version: policy.settings.generation.to_string(),
            is_version_known: cx.stack_version().is_some(),
            unloaded: unloaded_reason(cx),
            roles: roles(cx, policy),
            sections: sections(policy, workspace),
            monitors,
            classifier: Classifier {
                value: expected.as_ref().map(|expected| expected.model.into()),
                is_retired: expected.as_ref().is_some_and(|expected| is_retired(cx, expected.model)),
                origin: expected.filter(|it| !it.is_built_in).map_or(Origin::Default, |it| it.setting.origin()),
            },
            reasons: verdict.refusals.iter().map(Refusal::to_string).collect(),
        }
    }
}

fn uses_stack(cx: &Context) -> bool {
    let is_installed_for_user = cx.user_root().is_some_and(|root| {
        let packages = Packages::new(root, cx.dir(), Scope::User);
        packages.npm(STACK_PACKAGE).is_some() || packages.local.iter().any(|it| it.source.is_checkout_of("pi-stack"))
    });
    cx.settings().at("piStack").written().is_some()
        || cx.stack_extensions().package().is_some()
        || cx.job.stated_stack().is_some()
        || is_installed_for_user
}

fn is_retired(cx: &Context, model: &str) -> bool {
    ModelRef::parse(model).is_some_and(|model| mentions::status(cx, model) == ModelStatus::Retired)
}

fn roles(cx: &Context, policy: &Policy) -> Vec<RoleRow> {
    let (models, launch) = (&policy.models, policy.goal_only());
    let role_models = models.check(&launch).0.unwrap_or_else(|| RoleModels::from_session(launch.models[0]));
    let gated = if models.is_on { models.gate.gated_roles(&role_models) } else { Vec::new() };
    let row = |role| {
        let assigned = role_models.get(role);
        let setting = assigned.and_then(|assigned| policy.origin_of(role, assigned.source));
        let providers = if models.is_on { models.providers(Some(role)) } else { &[] };
        RoleRow {
            role,
            model: assigned.map(|assigned| assigned.model.into()),
            origin: setting.map_or(Origin::Default, Setting::origin),
            from: assigned.map(|assigned| assigned.source.name()),
            active: models.is_active(role),
            gated: gated.contains(&role),
            retired: assigned.is_some_and(|assigned| is_retired(cx, assigned.model)),
            must_be_named: models.is_on && models.must_be_named(role),
            providers: providers.iter().map(|name| name.to_string()).collect(),
        }
    };
    ColonyRole::ALL.map(row).into()
}

fn sections(policy: &Policy, workspace: &Workspace) -> Vec<Section> {
    let Policy { preflight, models, budget, delivery, .. } = policy;
    let section = |name, is_on, keys: Vec<Setting>| Section {
        name,
        is_on,
        keys: keys.into_iter().map(|setting| (setting.key, InForce::new(setting, workspace))).collect(),
    };
    // The keys that are named, and then whatever else of the block changes the answer.
    let block_section = |name, is_on, block: Setting, names: &[&str], if_written: &[&str]| {
        let written = if_written.iter().map(|name| block.at(name)).filter(|setting| setting.written().is_some());
        section(name, is_on, ["enabled"].iter().chain(names).map(|name| block.at(name)).chain(written).collect())
    };
    let gate = &models.gate;
    let gate_keys = [gate.switch()].into_iter().chain(gate.models()).chain([gate.triggers(), gate.scout_trigger()]);
    let retention = policy.settings.at("piStack.colonyPilot.candidateRetention");
    vec![
        block_section(
            "preflight",
            preflight.is_on,
            preflight.block,
            &["requiredExecutables"],
            &["enforceOnAntColonyTool", "requireColonyCapabilities"],
        ),
        block_section(
            "models",
            models.is_on,
            models.block,
            &["allowedProviders", "allowMixedProviders"],
            &["requireExplicitRoleModels"],
        ),
        section("gate", models.is_on && gate.is_on, gate_keys.collect()),
        block_section(
            "budget",
            budget.is_on,
            budget.block,
            &["defaultMaxCostUsd", "minMaxCostUsd", "hardCapUsd"],
            &["enforceOnAntColonyTool", "requireMaxCost", "autoInjectMaxCost", "enforceProviderBudgetBlock"],
        ),
        block_section("delivery", delivery.is_on, delivery.block, &["mode"], &[]),
        block_section("retention", retention.at("enabled").flag(), retention, &["maxEntries", "maxAgeDays"], &[]),
    ]
}

fn monitors(cx: &Context, expected: Option<&Expected>, workspace: &Workspace) -> Vec<MonitorRow> {
    let row = |monitor: Monitor| {
        let read = monitor.read(cx.job.tree);
        let model = read.as_ref().ok().and_then(|(source, token)| Some(source.text((*token)?).into_owned()));
        MonitorRow {
            name: monitor.name,
            path: workspace.display_path(&cx.job.tree.root().join(&monitor.path)),
            drift: model.as_ref().zip(expected).is_some_and(|(model, expected)| model != expected.model),
            retired: model.as_ref().is_some_and(|model| is_retired(cx, model)),
            model,
            source: read.as_ref().ok().map(|(source, _)| source.clone()),
            error: read.err().map(|error| error.to_string()),
        }
    };
    Monitor::all(cx.job.tree, cx.dir()).into_iter().map(row).collect()
}
