//! `pilot-lint launch`: would this `ant_colony` call pass pi-stack's launch policy?

use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value as Json, json};

use super::project::{OutputFormat, ProjectArgs};
use super::{Console, Outcome, input};
use crate::pi::models::Credentials;
use crate::pi::settings::Setting;
use crate::rules::Context;
use crate::schema::models::ModelRef;
use crate::schema::spelling;
use crate::stack::{Advice, ColonyRole, Launch, Policy, Refusal, RoleModels, Verdict, dollars, name_of};
use crate::text::Source;
use crate::words::all_of;
use crate::workspace::Workspace;
use crate::workspace::in_force::{InForce, caveats};
use crate::workspace::launch::{self, launch_policy, missing_tools, model_warnings, session_warnings, unloaded_reason};
use crate::workspace::payload::Payload;
use crate::workspace::project::IfMissing;
use crate::{escape, json};

/// Only a long list of executables gives more, and each explanation repeats the list.
const MAX_EXPLAINED: usize = 20;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("call").required(true).multiple(true))]
pub struct LaunchArgs {
    /// A JSON file with the arguments of the call; `-` is stdin
    #[arg(group = "call")]
    payload: Option<PathBuf>,

    /// The goal, in place of a payload or of its `goal`
    #[arg(long, value_name = "TEXT", group = "call")]
    goal: Option<String>,

    /// The call's `maxCost`
    #[arg(long, value_name = "USD", allow_negative_numbers = true)]
    max_cost: Option<String>,

    /// The provider/model that the session runs [default: the one that pi starts]
    #[arg(long, value_name = "REF", value_parser = full_ref)]
    session_model: Option<String>,

    /// Check a session that has no model
    #[arg(long, conflicts_with = "session_model")]
    no_session_model: bool,

    #[command(flatten)]
    project: ProjectArgs,
}

fn full_ref(text: &str) -> Result<String, &'static str> {
    ModelRef::parse(json::trim(text)).map(|model| model.to_string()).ok_or("expected provider/model")
}

pub fn run(args: &LaunchArgs, console: &Console) -> Result<Outcome> {
    let Some(project) = args.project.open(IfMissing::Fail, console)? else { return Ok(Outcome::Failed) };
    let payload = read_payload(args, console)?;
    let cx = project.context();
    console.hide_secrets_of(cx.catalog().file().map(|file| file.source()));
    let call = payload.launch(args.session_model.as_deref());
    let policy = launch_policy(&project, &cx, &call);
    let uses_settings = args.session_model.is_none() && !args.no_session_model;
    let launch = if uses_settings { payload.launch(policy.session_model.as_deref()) } else { call };
    let verdict = policy.check(&launch, &missing_tools(&cx, &policy));

    let mut warnings = if uses_settings { session_warnings(&project, &cx) } else { Vec::new() };
    warnings.extend(model_warnings(&cx, &launch, &verdict));
    console.eprint_lines(caveats(&cx, &policy));
    console.eprint_lines(warnings.iter().map(|text| format!("warning: {}", escape::line(text))));
    let report =
        LaunchReport { workspace: &project.workspace, console, cx: &cx, policy: &policy, launch, verdict, warnings };
    match args.project.format {
        OutputFormat::Json => console.print_json(report.json())?,
        OutputFormat::Human => console.print(report.human())?,
    }
    Ok(Outcome::failed_if(!report.verdict.is_allowed()))
}

fn read_payload(args: &LaunchArgs, console: &Console) -> Result<Payload> {
    let mut file = None;
    if let Some(path) = &args.payload {
        let name = if path == input::STDIN { "stdin".into() } else { path.to_string_lossy() };
        file = Some(Source::named(&name, input::read(path)?));
        console.hide_secrets_of(&file);
    }
    let flags = [("goal", &args.goal), ("maxCost", &args.max_cost)];
    let overrides = flags.into_iter().filter_map(|(name, flag)| Some((name.into(), flag.clone()?.into())));
    let payload = launch::read_payload(file, overrides.collect())?;
    for field in payload.unread_fields().take(10) {
        let guess = spelling::closest(field, Payload::fields()).map(|name| format!("; did you mean `{name}`?"));
        console.eprintln(format!(
            "note: the payload's `{}` is not read{}",
            escape::line(field),
            guess.unwrap_or_default()
        ));
    }
    Ok(payload)
}

struct LaunchReport<'a, 'cx> {
    workspace: &'a Workspace,
    console: &'a Console,
    cx: &'a Context<'cx>,
    policy: &'a Policy<'a>,
    launch: Launch<'a>,
    verdict: Verdict<'a>,
    warnings: Vec<String>,
}

impl LaunchReport<'_, '_> {
    /// What only a live session knows.
    fn not_checked(&self) -> Vec<&'static str> {
        let preflight = &self.policy.preflight;
        let stages = [
            ("capabilities", preflight.is_on),
            ("machine-pressure", preflight.pressure_limit().is_some()),
            ("credentials", matches!(self.cx.credentials(), Credentials::Assumed)),
            ("provider-spend", unloaded_reason(self.cx).is_none()),
        ];
        stages.into_iter().filter_map(|(name, applies)| applies.then_some(name)).collect()
    }

    fn json(&self) -> Json {
        let explained = |refusal: &Refusal| {
            let Advice { problem, settings, change } = self.policy.advise(*refusal, &self.launch);
            let settings: Vec<_> = settings.into_iter().map(|setting| InForce::new(setting, self.workspace)).collect();
            json!({"reason": refusal.to_string(), "message": problem, "settings": settings, "change": change})
        };
        let models = |role_models: RoleModels| {
            role_models.iter().map(|(role, assigned)| (role.name(), assigned.model)).collect::<Json>()
        };
        json!({
            "version": 1,
            "allowed": self.verdict.is_allowed(),
            "reasons": self.verdict.refusals.iter().map(Refusal::to_string).collect::<Json>(),
            "effective_models": self.verdict.role_models.map(models),
            "effective_max_cost": self.verdict.max_cost.map(json::number),
            "policy_not_loaded": unloaded_reason(self.cx),
            "warnings": self.warnings,
            "not_checked": self.not_checked(),
            "refusals": self.verdict.refusals.iter().take(MAX_EXPLAINED).map(explained).collect::<Json>(),
            "later_refusals": self.verdict.later.iter().map(explained).collect::<Json>(),
        })
    }

    fn human(&self) -> String {
        if let Some(reason) = unloaded_reason(self.cx) {
            return format!(
                "allowed, because the launch policy does not run\n\n{reason}, so no stage checks this call.\n"
            );
        }
        let outcome = if self.verdict.is_allowed() { "allowed" } else { "blocked" };
        let mut parts =
            vec![format!("{outcome} by pi-stack {}\n", self.policy.settings.generation), self.roles(), self.cost()];
        parts.extend(self.verdict.refusals.iter().take(MAX_EXPLAINED).map(|refusal| self.explain(*refusal)));
        parts.extend(self.verdict.later.first().map(|_| "Once that passes, a later stage refuses too:\n".into()));
        parts.extend(self.verdict.later.iter().map(|refusal| self.explain(*refusal)));
        parts.push(format!("not checked offline: {}\n", all_of(self.not_checked())));
        parts.join("\n")
    }

    fn roles(&self) -> String {
        let Some(role_models) = self.verdict.role_models else {
            return "models: not checked, since the model policy is off\n".into();
        };
        let is_shown =
            |role: &ColonyRole| self.policy.models.is_active(*role) || self.launch.models[*role as usize].is_some();
        let row = |role: ColonyRole| match role_models.get(role) {
            Some(assigned) => [role.name(), assigned.model, assigned.source.name()],
            None => [role.name(), "none", ""],
        };
        self.console
            .table([["role", "model", "from"]].into_iter().chain(ColonyRole::ALL.into_iter().filter(is_shown).map(row)))
    }

    fn cost(&self) -> String {
        let budget = &self.policy.budget;
        let cost = match (budget.check(self.launch.max_cost).0, self.launch.max_cost) {
            (_, Some(given)) => format!("{}, from the payload", dollars(given)),
            (Some(injected), None) => format!("{}, from defaultMaxCostUsd", dollars(injected)),
            (None, None) => "none".into(),
        };
        let limit = match budget.cap {
            _ if !budget.is_on => "the budget policy is off".into(),
            Some(cap) => format!("the cap is {}", dollars(cap)),
            None => "there is no cap".into(),
        };
        format!("max cost: {cost}; {limit}\n")
    }

    fn explain(&self, refusal: Refusal) -> String {
        let advice = self.policy.advise(refusal, &self.launch);
        let setting = |setting: &Setting| {
            let shown = InForce::new(*setting, self.workspace);
            let location = match shown.path.as_ref().zip(shown.line) {
                Some((path, line)) if shown.written.is_some() => format!("{path}:{line}; {}", shown.remark()),
                Some((path, line)) => format!("{path}:{line}"),
                None => "default".into(),
            };
            format!(
                "  setting: {} is {} ({location})",
                name_of(*setting),
                if shown.value.is_null() { shown.value_text() } else { shown.value.to_string() }
            )
        };
        let lines = [format!("{refusal}: {}", advice.problem)].into_iter().chain(advice.settings.iter().map(setting));
        lines
            .chain([format!("  to pass: {}", advice.change)])
            .map(|line| format!("{}\n", escape::line(&line)))
            .collect()
    }
}
