//! "Refuses every launch" against a search of the launches themselves.

use std::cell::Cell;

use crate::json::Document;
use crate::pi::settings::{Scope, Setting};
use crate::schema::Generation;
use crate::stack::{ColonyRole, Launch, MissingTools, Policy};
use crate::text::Source;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::tests::audit::Repository;

const MODELS: [&str; 4] = ["openai-codex/a", "github-copilot/b", "gateway/c", "unlisted/d"];
const COSTS: [f64; 8] = [0.00001, 0.004, 0.01, 0.05, 1.0, 3.0, 20.0, 30.0];

fn colony(rng: &mut Rng) -> Value {
    let list = |rng: &mut Rng| -> Value {
        let names = [
            "openai-codex",
            "github-copilot",
            "gateway",
            "openai-codex",
            "github-copilot",
            "OpenAI-Codex",
            "gateway/c",
        ];
        (0..rng.usize(..4)).map(|_| rng.choice(names).unwrap()).collect()
    };
    let mut colony = json!({"budgetPolicy": {"enabled": rng.bool()}, "modelPolicy": {"allowedProviders": list(rng)}});
    let flags = [
        ("budgetPolicy", &["requireMaxCost", "autoInjectMaxCost", "enforceOnAntColonyTool"][..]),
        (
            "modelPolicy",
            &[
                "enabled",
                "allowMixedProviders",
                "specializedRolesEnabled",
                "requireHealthyCurrentModel",
                "requireExplicitRoleModels",
            ],
        ),
        ("preflight", &["enabled", "enforceMachineMaintenance"]),
    ];
    for (block, name) in flags.iter().flat_map(|(block, names)| names.iter().map(move |name| (block, name))) {
        if rng.bool() {
            colony[block][name] = rng.bool().into();
        }
    }
    for name in ["hardCapUsd", "minMaxCostUsd", "defaultMaxCostUsd"] {
        if rng.bool() {
            colony["budgetPolicy"][name] = rng.choice(COSTS).into();
        }
    }
    for role in ColonyRole::ALL {
        if rng.u8(..4) == 0 {
            colony["modelPolicy"]["allowedProvidersByRole"][role.name()] = list(rng);
        }
    }
    colony["preflight"]["machineMaintenanceBlockOn"] = if rng.u8(..8) == 0 { "ok" } else { "warn" }.into();
    colony
}

/// Tries every session model and cost with each ant on one provider, and then with each on the first that it may use.
fn some_launch_passes(policy: &Policy) -> bool {
    let allowed = |role: ColonyRole| {
        let may_use = |model: &&str| policy.models.permits(role, model.split('/').next().unwrap());
        MODELS.into_iter().find(may_use)
    };
    let lineups = MODELS.map(|model| [Some(model); 8]).into_iter().chain([ColonyRole::ALL.map(allowed)]);
    lineups.into_iter().any(|mut models| {
        ColonyRole::ants().filter(|role| !policy.models.is_active(*role)).for_each(|role| models[role as usize] = None);
        let costs = COSTS.into_iter().filter(|cost| *cost >= 0.01).map(Some).chain([None]);
        let mut launches = costs.flat_map(|max_cost| {
            let launch = Launch { goal: "Fix the parser", models, max_cost, delivery_mode: None };
            MODELS.map(Some).into_iter().chain([None]).map(move |queen| launch.with_model(ColonyRole::Queen, queen))
        });
        launches.any(|launch| {
            let verdict = policy.check(&launch, &MissingTools::default());
            let mut refusals = verdict.refusals.iter().chain(&verdict.later);
            assert!(refusals.all(|refusal| !policy.advise(*refusal, &launch).change.is_empty()));
            verdict.is_allowed()
        })
    })
}

#[test]
fn refuses_every_launch_is_reported_exactly_when_no_launch_passes() {
    let reports = Cell::new(0);
    super::for_each_seed(300, |rng| {
        let generation = if rng.bool() { Generation::SparkGate } else { Generation::ModelGate };
        let config = format!("pi-stack-version = \"{generation}\"");
        let text = json!({"piStack": {"colonyPilot": colony(rng)}}).to_string();
        let findings = Repository::new(Scope::Project, [("pilot-lint.toml", config.as_str())]).lint(&text);
        let is_reported = findings.iter().any(|finding| finding.rule == "refuses-every-launch");

        let document = Document::parse(Source::named("settings.json", text.as_str())).unwrap();
        let passes = some_launch_passes(&Policy::new(Setting::root(document.object(), None, generation)));
        assert_ne!(is_reported, passes, "in {generation}: {text}");
        reports.set(reports.get() + usize::from(is_reported));
    });
    assert!(reports.get() > 0, "no generated policy was unsatisfiable");
}
