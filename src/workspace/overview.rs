//! Gathers what `show` prints.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Workspace;
use super::in_force::InForce;
use super::project::Project;
use crate::pi::settings::{Origin, Setting};
use crate::rules::Context;
use crate::schema::Key;
use crate::stack::monitors::{Expected, Monitor};
use crate::stack::{ColonyRole, MissingTools, Policy, Refusal, RoleModels, overrides};
use crate::text::Source;

pub struct Overview {
    pub path: String,
    pub stack_version: String,
    pub is_version_known: bool,
    pub roles: Vec<RoleRow>,
    pub sections: Vec<Section>,
    pub classifier: Classifier,
    pub monitors: Vec<MonitorRow>,
    /// Why a call with only an ordinary goal would be refused.
    pub reasons: Vec<String>,
    /// Each key by its dotted name, with `--all`.
    pub all: Option<Vec<(String, InForce)>>,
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
}

#[derive(serde::Serialize)]
pub struct MonitorRow {
    pub name: &'static str,
    pub path: String,
    pub model: Option<String>,
    pub drift: bool,
    pub error: Option<String>,
    #[serde(skip)]
    pub source: Option<Arc<Source>>,
}

impl Overview {
    pub fn new(project: &Project, cx: &Context, policy: &Policy, with_all: bool) -> Self {
        let workspace = &project.workspace;
        let expected = Expected::new(policy.settings);
        let verdict = policy.check(&policy.goal_only(), &MissingTools::default());
        Self {
            path: workspace.display_path(&project.source.absolute_path()),
            stack_version: policy.settings.generation.to_string(),
            is_version_known: cx.stack_version().is_some(),
            roles: roles(policy),
            sections: sections(policy, workspace),
            monitors: monitors(cx, expected.as_ref(), workspace),
            classifier: Classifier {
                value: expected.as_ref().map(|expected| expected.model.into()),
                origin: expected.filter(|it| !it.is_built_in).map_or(Origin::Default, |it| it.setting.origin()),
            },
            reasons: verdict.refusals.iter().map(Refusal::to_string).collect(),
            all: with_all.then(|| every_key(policy.settings, workspace)),
        }
    }
}

fn roles(policy: &Policy) -> Vec<RoleRow> {
    let (models, launch) = (&policy.models, policy.goal_only());
    let role_models = models.check(&launch).0.unwrap_or_else(|| RoleModels::from_session(launch.models[0]));
    let gated = if models.is_on { models.gate.gated_roles(&role_models) } else { Vec::new() };
    let row = |role| {
        let assigned = role_models.get(role);
        let setting = assigned.and_then(|assigned| models.origin_of(role, assigned.source, policy.settings));
        RoleRow {
            role,
            model: assigned.map(|assigned| assigned.model.into()),
            origin: setting.map_or(Origin::Default, Setting::origin),
            from: assigned.map(|assigned| assigned.source.name()),
            active: models.is_active(role),
            gated: gated.contains(&role),
            must_be_named: models.is_on && models.must_be_named(role),
            providers: models
                .providers(Some(role))
                .iter()
                .filter(|_| models.is_on)
                .map(|name| name.to_string())
                .collect(),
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
    let of_block = |name, is_on, block: Setting, names: &[&str], if_written: &[&str]| {
        let written = if_written.iter().map(|name| block.at(name)).filter(|setting| setting.written().is_some());
        section(name, is_on, ["enabled"].iter().chain(names).map(|name| block.at(name)).chain(written).collect())
    };
    let gate = &models.gate;
    let gate_keys = [gate.switch()].into_iter().chain(gate.models()).chain([gate.triggers(), gate.scout_trigger()]);
    let retention = policy.settings.at("piStack.colonyPilot.candidateRetention");
    vec![
        of_block(
            "preflight",
            preflight.is_on,
            preflight.block,
            &["requiredExecutables"],
            &["enforceOnAntColonyTool", "requireColonyCapabilities"],
        ),
        of_block(
            "models",
            models.is_on,
            models.block,
            &["allowedProviders", "allowMixedProviders"],
            &["requireExplicitRoleModels"],
        ),
        section("gate", models.is_on && gate.is_on, gate_keys.collect()),
        of_block(
            "budget",
            budget.is_on,
            budget.block,
            &["defaultMaxCostUsd", "minMaxCostUsd", "hardCapUsd"],
            &["enforceOnAntColonyTool", "requireMaxCost", "autoInjectMaxCost", "enforceProviderBudgetBlock"],
        ),
        of_block("delivery", delivery.is_on, delivery.block, &["mode"], &[]),
        of_block("retention", retention.at("enabled").flag(), retention, &["maxEntries", "maxAgeDays"], &[]),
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
            model,
            source: read.as_ref().ok().map(|(source, _)| source.clone()),
            error: read.err().map(|error| error.to_string()),
        }
    };
    Monitor::all(cx.job.tree, cx.dir()).into_iter().map(row).collect()
}

/// Old names, second spellings, pi's own state and the optional keys of a map's entries are listed only if written.
fn every_key(settings: Setting, workspace: &Workspace) -> Vec<(String, InForce)> {
    let moved =
        overrides(settings).into_iter().map(|it| (InForce::new(it.setting, workspace).pointer, it.in_force.to_json()));
    let mut moved: FxHashMap<_, _> = moved.collect();
    let mut keys = Vec::new();
    let mut pending = vec![(String::new(), String::new(), settings)];
    while let Some((name, pointer, setting)) = pending.pop() {
        let shape = setting.key.shape();
        let children = shape.children.iter().filter_map(|key| Some((key.name, setting.member(key.name)?)));
        let is_listed = |(_, child): &(&str, Setting)| {
            let is_current =
                child.key.removed.is_none() && child.key.alias_of.is_none() && !child.key.migrated && !child.key.state;
            let is_spare = child.key.path.contains('*') && child.key.default.is_none();
            child.key.is_known_to(settings.generation) && ((is_current && !is_spare) || child.written().is_some())
        };
        let inside: Vec<_> = children.filter(is_listed).chain(setting.entries()).collect();
        if inside.is_empty() {
            let shown = match moved.remove(&pointer) {
                Some(value) => InForce::with_value(setting, value, workspace),
                None => InForce::new(setting, workspace),
            };
            keys.push((name, InForce { pointer, ..shown }));
            continue;
        }
        let dot = if name.is_empty() { "" } else { "." };
        let step = |(step, child)| {
            (format!("{name}{dot}{step}"), format!("{pointer}/{}", crate::json::pointer_step(step)), child)
        };
        pending.extend(inside.into_iter().rev().map(step));
    }
    keys
}
