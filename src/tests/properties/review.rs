//! Compares what a review reports with what really happens to launches before and after the change.

use std::cell::Cell;

use fastrand::Rng;
use serde_json::{Value as Json, json};

use crate::engine;
use crate::pi::settings::Scope;
use crate::rules::Context;
use crate::rules::changes::{self, SettingChange};
use crate::schema::models::{ModelRef, Provider};
use crate::schema::{ROOT, ReviewedAs};
use crate::stack::blocking::hides_spending;
use crate::stack::quotas::{Coverage, ProviderBudgets, Unit};
use crate::stack::{ColonyRole, Launch, MissingTools};
use crate::tests::audit::TestRepository;

const MODELS: [&str; 4] = ["one/gpt-small", "one/gpt-codex-spark", "two/gpt-large", "three/other"];
const GOALS: [&str; 6] =
    ["Fix the parser", "Fix the parser", "scout burst", "planning recovery", "merge it", "budget-override: a reason"];

/// The keys that are varied, each with its values from the strictest to the loosest. Null leaves the key out.
fn guards() -> Vec<(String, Json)> {
    let stack = "npm:@aretw0/pi-stack@0.8.0";
    let providers = json!([["one"], ["one", "two"], [], null]);
    let blocks = json!({
        "": {
            "packages": [[stack], [{"source": stack, "extensions": ["!@(colony-pilot).ts"]}]],
            "sessionDir": [null, "elsewhere"],
        },
        "/piStack/colonyPilot/preflight": {
            "enabled": [null, false],
            "requiredExecutables": [["node", "cargo"], ["node"], []],
        },
        "/piStack/colonyPilot/modelPolicy": {
            "enabled": [true, null, false],
            "allowMixedProviders": [false, null],
            "requireExplicitRoleModels": [true, null],
            "requiredRoles": [["worker", "review"], ["review"]],
            "allowedProviders": providers,
            "allowedProvidersByRole/queen": providers,
            "allowedProvidersByRole/worker": providers,
            "modelGateEnabled": [true, null],
            "gatedModelRefs": [[MODELS[1], MODELS[2]], [MODELS[1]], null],
            "gatedModelGoalTriggers": [["scout burst"], null, ["scout burst", "planning recovery", "fix"]],
        },
        "/piStack/colonyPilot/budgetPolicy": {
            "enabled": [true, true, true, null],
            "enforceOnAntColonyTool": [true, null, null, false],
            "requireMaxCost": [null, false],
            "hardCapUsd": [1, 5, null, "5", 100, 0.00001],
            "defaultMaxCostUsd": [0.5, null, 10],
            "minMaxCostUsd": [1, null, 0.01],
            "enforceProviderBudgetBlock": [true, true, null],
            "allowProviderBudgetOverride": [false, null],
            "providerBudgetLookbackDays": [90, null, 7, 1],
            "providerBudgetOverrideToken": [null, "override", "e"],
        },
        "/piStack/colonyPilot/deliveryPolicy": {"enabled": [true, null], "mode": [null, "apply-to-branch"]},
        "/piStack/quotaVisibility": {
            "providerBudgets/one": [
                {"weeklyQuotaCostUsd": 10, "hardPct": 80},
                {"weeklyQuotaCostUsd": 10},
                {"monthlyQuotaCostUsd": 100},
                {"weeklyQuotaCostUsd": 70},
                {"weeklyQuotaCostUsd": 70, "model": "gpt-small"},
                {"monthlyQuotaCostUsd": 100, "period": "weekly"},
                null,
            ],
            "providerBudgets/two": [{"shareMonthlyCostPct": 10}, {"shareMonthlyCostPct": 50}, null],
            "monthlyQuotaCostUsd": [300, 3000, null],
        },
    });
    let keys = |(block, keys): (&String, &Json)| {
        Vec::from_iter(keys.as_object().unwrap().iter().map(|(key, values)| (format!("{block}/{key}"), values.clone())))
    };
    blocks.as_object().unwrap().iter().flat_map(keys).collect()
}

/// The keys whose values have no order.
fn other_keys() -> Vec<(String, Json)> {
    let keys = json!({
        "/piStack/colonyPilot/modelPolicy/roleModels/worker": [null, MODELS[0], MODELS[2]],
        "/piStack/colonyPilot/modelPolicy/specializedRolesEnabled": [null, true],
        "/piStack/colonyPilot/modelPolicy/gatedModelScoutOnlyTrigger": [null, "planning recovery"],
        "/piStack/colonyPilot/budgetPolicy/autoInjectMaxCost": [null, false],
        "/piStack/quotaVisibility/providerBudgets/two~1": [null, null, {"weeklyQuotaCostUsd": 900}],
    });
    keys.as_object().unwrap().clone().into_iter().collect()
}

fn count(values: &Json) -> usize {
    values.as_array().unwrap().len()
}

fn random_choices(rng: &mut Rng, keys: &[(String, Json)]) -> Vec<usize> {
    keys.iter().map(|(_, values)| rng.usize(..count(values))).collect()
}

fn settings(keys: &[(String, Json)], choices: &[usize]) -> Json {
    let mut root = json!({});
    for ((pointer, values), &choice) in keys.iter().zip(choices).filter(|((_, values), i)| !values[**i].is_null()) {
        let steps = pointer.split('/').skip(1).map(|step| step.replace("~1", "/"));
        *steps.fold(&mut root, |block, step| &mut block[step]) = values[choice].clone();
    }
    root
}

fn compare<R>(before: &str, after: &str, inspect: impl FnOnce(&Context, &Context, Vec<SettingChange>) -> R) -> R {
    let repository = TestRepository::new(Scope::Project, []);
    let documents = [before, after].map(|text| engine::parse(&repository.job(), repository.source(text)).unwrap());
    let [base, head] = documents.each_ref().map(|document| Context::new(repository.job(), document).unwrap());
    inspect(&base, &head, changes::between(&base, &head))
}

/// A launch, and the dollars that were spent on its session model on each recent day.
#[derive(Debug)]
struct Attempt {
    launch: Launch<'static>,
    daily_spending: f64,
}

/// What a launch that is allowed gets.
#[derive(Debug)]
struct AllowedLaunch {
    max_cost: f64,
    models: Vec<Option<String>>,
}

impl Attempt {
    fn new(rng: &mut Rng) -> Self {
        let queen = rng.choice(MODELS);
        let max_cost = rng.choice([None, None, Some(0.02), Some(1.0), Some(4.0), Some(15.0), Some(500.0)]).unwrap();
        let mut launch = Launch { goal: rng.choice(GOALS).unwrap(), max_cost, ..Launch::default() };
        for role in [ColonyRole::Queen, ColonyRole::Worker, ColonyRole::Review] {
            let model =
                if role == ColonyRole::Queen { queen } else { rng.choice([None, queen, Some(MODELS[2])]).unwrap() };
            launch = launch.with_model(role, model);
        }
        Self { launch, daily_spending: rng.choice([0.0, 0.0, 1.2, 2.0, 6.0, 20.0]).unwrap() }
    }

    /// None if the launch is refused.
    fn outcome(&self, cx: &Context) -> Option<AllowedLaunch> {
        let given_cost = self.launch.max_cost.unwrap_or(f64::INFINITY);
        let Some(policy) = cx.policy() else { return Some(AllowedLaunch { max_cost: given_cost, models: Vec::new() }) };
        let mut executables = policy.preflight.executables().texts();
        executables.retain(|name| *name == "cargo");
        let verdict = policy.check(&self.launch, &MissingTools { executables, ..MissingTools::default() });
        if !verdict.is_allowed() || self.is_over_budget(cx) {
            return None;
        }
        let models = ColonyRole::ALL.map(|role| Some(verdict.role_models?.get(role)?.model.into())).into();
        Some(AllowedLaunch { max_cost: verdict.max_cost.unwrap_or(given_cost), models })
    }

    fn is_over_budget(&self, cx: &Context) -> bool {
        let Some(blocker) = cx.blockers().last() else { return false };
        let token = blocker.override_token.and_then(|token| token.text());
        if token.is_some_and(|token| self.launch.goal.contains(token)) || hides_spending(cx.settings().at("sessionDir"))
        {
            return false;
        }
        let (provider, model) = self.launch.models[0].unwrap().split_once('/').unwrap();
        ProviderBudgets::new(cx.settings()).that_can_block().any(|budget| {
            let days_seen = blocker.lookback.number().unwrap().min(budget.period.days().into());
            let is_counted = [Coverage::All, Coverage::Model(model.into())].contains(&budget.coverage);
            let limit = budget.limit(Unit::Dollars).unwrap().amount * budget.block_percent / 100.0;
            budget.provider == provider && is_counted && self.daily_spending * days_seen >= limit
        })
    }
}

fn chooses_a_model(change: &SettingChange) -> bool {
    let steps = change.pointer.split('/').skip(1);
    let mut keys = steps.scan(&ROOT, |key, step| key.member(step).inspect(|member| *key = member));
    keys.any(|key| key.review == Some(ReviewedAs::Models))
}

/// Random settings, and the same settings with up to three keys chosen again.
fn random_change(rng: &mut Rng, keys: &[(String, Json)]) -> (String, String) {
    let mut choices = random_choices(rng, keys);
    let before = settings(keys, &choices).to_string();
    for _ in 0..rng.usize(1..=3) {
        let index = rng.usize(..keys.len());
        choices[index] = rng.usize(..count(&keys[index].1));
    }
    let after = settings(keys, &choices).to_string();
    (before, after)
}

#[test]
fn a_change_that_frees_a_launch_or_raises_its_cost_is_reported() {
    let keys = [guards(), other_keys()].concat();
    let (freed, dearer) = (Cell::new(0), Cell::new(0));
    super::for_each_seed(1500, |rng| {
        let (before, after) = random_change(rng, &keys);
        compare(&before, &after, |base, head, changes| {
            let is_warned = changes.iter().any(|change| change.is_looser() && !change.is_minor);
            // A launch may also pass because it gets another model. That is a change of model, not of a guard.
            let is_reported = changes.iter().any(|change| change.is_looser() || chooses_a_model(change));
            let (mut is_freed, mut is_dearer) = (false, false);
            for attempt in (0..24).map(|_| Attempt::new(rng)) {
                let (old, Some(new)) = (attempt.outcome(base), attempt.outcome(head)) else { continue };
                is_freed |= old.is_none();
                is_dearer |= old.as_ref().is_some_and(|old| new.max_cost > old.max_cost);
                let has_other_model = old.as_ref().is_some_and(|old| new.models != old.models);
                let is_missed = (is_freed && !is_reported) || (is_dearer && !is_warned);
                assert!(!is_missed, "{attempt:?} had {old:?}, and has {new:?}\n{before}\n{after}\n{changes:#?}");
                assert!(!has_other_model || !changes.is_empty(), "a new model is no change\n{before}\n{after}");
            }
            freed.set(freed.get() + usize::from(is_freed));
            dearer.set(dearer.get() + usize::from(is_dearer));
        });
    });
    assert!(freed.get() >= 80 && dearer.get() >= 10, "too few: {freed:?} freed, {dearer:?} dearer");
}

/// The same settings with their keys and list items in another order.
fn shuffled(rng: &mut Rng, value: &Json) -> Json {
    match value {
        Json::Object(members) => {
            let mut members: Vec<_> = members.iter().map(|(name, it)| (name.clone(), shuffled(rng, it))).collect();
            rng.shuffle(&mut members);
            members.into_iter().collect()
        }
        Json::Array(items) => {
            let mut items = items.clone();
            rng.shuffle(&mut items);
            items.into()
        }
        scalar => scalar.clone(),
    }
}

#[test]
fn a_change_that_only_tightens_reformats_or_moves_is_never_a_warning() {
    let keys = guards();
    let tightened = Cell::new(0);
    super::for_each_seed(500, |rng| {
        let mut choices = random_choices(rng, &keys);
        let before = settings(&keys, &choices);
        let moved = format!("{:#}", shuffled(rng, &before));
        compare(&before.to_string(), &moved, |_, _, changes| assert!(changes.is_empty(), "{changes:#?}"));

        for _ in 0..rng.usize(1..=6) {
            let index = rng.usize(..keys.len());
            choices[index] = rng.usize(..=choices[index]);
        }
        let after = shuffled(rng, &settings(&keys, &choices));
        compare(&before.to_string(), &after.to_string(), |_, _, changes| {
            let warning = changes.iter().find(|change| change.is_looser() && !change.is_minor);
            assert!(warning.is_none(), "{before}\n{after}\n{:?}", warning.map(|change| &change.headline));
            tightened.set(tightened.get() + usize::from(!changes.is_empty()));
        });
    });
    assert!(tightened.get() >= 250, "too few: {tightened:?}");
}

/// The keys that decide which model a role gets. The models are real ones, so that each has a price.
fn model_keys() -> Vec<(String, Json)> {
    let ids = ["gpt-6-luna", "gpt-6.1-terra", "gpt-6-sol", "gpt-6.3-astra", "gpt-6-astra"];
    let [luna, terra, sol, astra, _] = ids.map(|id| format!("openai-codex/{id}"));
    let policy = "/piStack/colonyPilot/modelPolicy";
    let keys = json!({
        "/defaultProvider": ["openai-codex"],
        "/defaultModel": ids,
        "/enabledModels": [null, null, [luna, sol], [sol, luna], ["openai-codex/*-astra"]],
        format!("{policy}/enabled"): [true, true, true, false],
        format!("{policy}/autoInjectRoleModels"): [null, null, false],
        format!("{policy}/specializedRolesEnabled"): [null, true],
        format!("{policy}/roleModels/worker"): [null, luna, terra, astra],
        format!("{policy}/roleModels/review"): [null, luna, sol],
    });
    keys.as_object().unwrap().clone().into_iter().collect()
}

/// The price of each role's output in a launch with only a goal.
fn output_prices(cx: &Context) -> [f64; 8] {
    let queen = cx.startup().model.unwrap().to_string();
    let launch = Launch::default().with_model(ColonyRole::Queen, Some(&queen));
    let role_models = cx.policy().unwrap().models.check(&launch).0;
    ColonyRole::ALL.map(|role| {
        let model = ModelRef::parse(role_models.map_or(&queen, |models| models.get(role).unwrap().model)).unwrap();
        Provider::named(model.provider).unwrap().bundled_model(model.id).unwrap().facts.price.output
    })
}

#[test]
fn a_change_is_reported_exactly_if_a_role_gets_a_model_that_costs_more() {
    let keys = model_keys();
    let doubled = Cell::new(0);
    super::for_each_seed(400, |rng| {
        let (before, after) = random_change(rng, &keys);
        compare(&before, &after, |base, head, changes| {
            let ratios = output_prices(head).into_iter().zip(output_prices(base)).map(|(new, old)| new / old);
            let worst = ratios.fold(0.0, f64::max);
            let raised = Vec::from_iter(changes.iter().filter(|it| it.is_looser() && chooses_a_model(it)));
            assert_eq!(worst > 1.0, !raised.is_empty(), "{before}\n{after}\n{changes:#?}");
            assert_eq!(worst >= 2.0, raised.iter().any(|it| !it.is_minor), "{before}\n{after}\n{changes:#?}");
            doubled.set(doubled.get() + usize::from(worst >= 2.0));
        });
    });
    assert!(doubled.get() >= 40, "too few: {doubled:?}");
}
