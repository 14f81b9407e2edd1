//! Compares the findings and the safe fixes with the results of real launch checks.

use std::cell::Cell;

use crate::finding::{Finding, Safety, Severity};
use crate::json::Document;
use crate::pi::settings::compare;
use crate::pi::settings::{Scope, Setting};
use crate::rules::values::guards::LAUNCH_NOTICE;
use crate::schema::{Generation, Stricter};
use crate::stack::{ColonyRole, Launch, MissingTools, Policy};
use crate::text::Source;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::tests::audit::TestRepository;

const MODELS: [&str; 4] = ["openai-codex/a", "github-copilot/b", "gateway/c", "unlisted/d"];
const INSTALLED: [&str; 3] = ["node", "git", "npm"];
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

fn missing_tools<'a>(policy: &Policy<'a>) -> MissingTools<'a> {
    let mut executables = policy.preflight.executables().texts();
    executables.retain(|name| !INSTALLED.contains(name));
    MissingTools { executables, ..MissingTools::default() }
}

/// Tries every session model and cost: first with all roles on one provider, then with each on one that it may use.
fn some_launch_passes(policy: &Policy) -> bool {
    let allowed = |role: ColonyRole| {
        let may_use = |model: &&str| policy.models.permits(role, model.split('/').next().unwrap());
        MODELS.into_iter().find(may_use)
    };
    let assignments = MODELS.map(|model| [Some(model); 8]).into_iter().chain([ColonyRole::ALL.map(allowed)]);
    assignments.into_iter().any(|mut models| {
        ColonyRole::ants().filter(|role| !policy.models.is_active(*role)).for_each(|role| models[role as usize] = None);
        let costs = COSTS.into_iter().filter(|cost| *cost >= 0.01).map(Some).chain([None]);
        let mut launches = costs.flat_map(|max_cost| {
            let launch = Launch { goal: "Fix the parser", models, max_cost, delivery_mode: None };
            MODELS.map(Some).into_iter().chain([None]).map(move |queen| launch.with_model(ColonyRole::Queen, queen))
        });
        launches.any(|launch| {
            let verdict = policy.check(&launch, &missing_tools(policy));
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
        let findings = TestRepository::new(Scope::Project, [("pilot-lint.toml", config.as_str())]).lint(&text);
        let is_reported = findings.iter().any(|finding| finding.rule == "refuses-every-launch");

        let document = Document::parse(Source::named("settings.json", text.as_str())).unwrap();
        let passes = some_launch_passes(&Policy::new(Setting::root(document.object(), None, generation)));
        assert_ne!(is_reported, passes, "in {generation}: {text}");
        reports.set(reports.get() + usize::from(is_reported));
    });
    assert!(reports.get() > 0, "no generated policy was unsatisfiable");
}

/// A valid policy with a session model, and then mistakes that make pi-stack ignore parts of it.
fn settings_with_mistakes(rng: &mut Rng) -> Value {
    let mut colony = colony(rng);
    colony["preflight"]["requiredExecutables"] = json!(INSTALLED[..rng.usize(1..=3)]);
    if rng.u8(..4) == 0 {
        colony["modelPolicy"]["roleModels"]["scout"] = rng.choice(["claude-haiku-5.5", MODELS[0], MODELS[1]]).into();
    }
    if rng.u8(..4) == 0 {
        colony["modelPolicy"][rng.choice(["modelGateEnabled", "sparkGateEnabled"]).unwrap()] = true.into();
        colony["modelPolicy"]["gatedModelRefs"] = json!([rng.choice(["claude-haiku-5.5", MODELS[0]])]);
    }
    let (provider, model) =
        rng.choice(["github-copilot/claude-haiku-5.5", MODELS[0]]).unwrap().split_once('/').unwrap();
    let mut settings = json!({"defaultProvider": provider, "defaultModel": model});
    let parent = if rng.u8(..6) == 0 { &mut settings } else { &mut settings["piStack"] };
    parent["colonyPilot"] = with_mistakes(rng, colony);
    settings
}

fn with_mistakes(rng: &mut Rng, value: Value) -> Value {
    match value {
        Value::Object(members) => {
            let mut changed = serde_json::Map::new();
            for (name, member) in members {
                let name = if rng.u8(..8) == 0 { name.to_lowercase() } else { name };
                changed.insert(name, with_mistakes(rng, member));
            }
            changed.into()
        }
        _ if rng.bool() => value,
        Value::Array(_) if rng.u8(..6) == 0 => rng.choice(["any", "all", "none"]).into(),
        Value::Array(items) => {
            let texts: Vec<_> = items.iter().filter_map(Value::as_str).collect();
            texts.join(rng.choice([" ", ", ", ";", "&"]).unwrap()).into()
        }
        Value::String(_) => value,
        scalar => scalar.to_string().into(),
    }
}

fn allows_plain_launch(policy: &Policy) -> bool {
    let session = policy.settings.session_model().map(|model| model.to_string());
    let launch = Launch::default().with_model(ColonyRole::Queen, session.as_deref());
    policy.check(&launch, &missing_tools(policy)).is_allowed()
}

fn says_launches_are_refused(finding: &Finding) -> bool {
    let rules = ["refuses-every-launch", "default-cost-refused", "default-model-refused", "default-model-gated"];
    finding.severity > Severity::Note && rules.contains(&finding.rule)
}

#[test]
fn a_safe_fix_weakens_no_guard_and_blocks_no_launch_without_saying_so() {
    let (still_allowed, newly_blocked) = (Cell::new(0), Cell::new(0));
    super::for_each_seed(1000, |rng| {
        let generation = if rng.bool() { Generation::SparkGate } else { Generation::ModelGate };
        let config = format!("pi-stack-version = \"{generation}\"");
        let repository = TestRepository::new(Scope::Project, [("pilot-lint.toml", config.as_str())]);
        let text = settings_with_mistakes(rng).to_string();
        let (fixed, applied) = repository.audited_fix_with_findings(&text, Safety::Safe);
        let context = format!("in {generation}: {text}\nbecame {}", String::from_utf8_lossy(&fixed));
        let documents = [text.as_bytes(), &fixed].map(|bytes| Document::parse(Source::named("file", bytes)).unwrap());
        let [before, after] = documents.each_ref().map(|it| Policy::new(Setting::root(it.object(), None, generation)));

        // A list that the author wrote may replace a longer default list. A switch or a limit may not get weaker.
        let differences = compare::differences("", before.settings, after.settings, true);
        for difference in differences.iter().filter(|found| found.loosens && found.is_in_force == [true; 2]) {
            let is_list = matches!(difference.after.key.stricter, Some(Stricter::More | Stricter::Fewer));
            assert!(is_list, "{} is weaker {context}", difference.pointer);
        }
        if applied.is_empty() || !allows_plain_launch(&before) {
            return;
        }
        if allows_plain_launch(&after) {
            return still_allowed.set(still_allowed.get() + 1);
        }
        newly_blocked.set(newly_blocked.get() + 1);
        let remaining = repository.lint(&fixed);
        let finding_says_so = remaining.iter().any(says_launches_are_refused);
        let fix_says_so = applied.iter().flat_map(|finding| &finding.fix).any(|fix| fix.title.ends_with(LAUNCH_NOTICE));
        assert!(finding_says_so || fix_says_so, "a launch is blocked silently {context}");
        // The notice says "some launches", so it is not enough when none can pass.
        let has_error = remaining.iter().any(|finding| finding.severity == Severity::Error);
        assert!(has_error || some_launch_passes(&after), "every launch is blocked, with no error {context}");
    });
    assert!(still_allowed.get() >= 20 && newly_blocked.get() >= 20, "too few: {still_allowed:?}, {newly_blocked:?}");
}
