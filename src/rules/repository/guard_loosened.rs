use crate::config::{self, Config, Weakening};
use crate::pi::resources::{Package, PackageSource, Resource};
use crate::pi::settings::compare;
use crate::rules::STACK_PACKAGE;
use crate::rules::prelude::*;
use crate::stack::{ColonyRole, quotas};

pub const RULE: Rule = Rule {
    id: "guard-loosened",
    severity: Severity::Warning,
    summary: "a change lets through something that a guard used to stop",
    why: "A cap that is raised or a provider list that is emptied is valid JSON, and easy to miss in review. `--staged` \
          and `--since` compare the values in force with those of the base revision; a deleted or unreadable file \
          counts as `{}`. Switching off the extension that enforces a guard counts too, and so does a weaker \
          `pilot-lint.toml` or team profile. The base's config sets this rule's level and its ignores, so a change \
          cannot silence its own review. The accepted example is the base of the reported one.",
    evidence: "pi-stack: colony-pilot, guardrails-core, scheduler-governance",
    bad: r#"{"piStack": {"colonyPilot": {"budgetPolicy": {"enabled": true, "hardCapUsd": 60}}}}"#,
    good: r#"{"piStack": {"colonyPilot": {"budgetPolicy": {"enabled": true, "hardCapUsd": 20}}}}"#,
    files: &[],
    check: Check::Engine,
};

const HELP: &str = "if that is meant, say why in the commit message or the pull request";

/// The blocks of `piStack` whose extension enforces something, with what that is.
const ENFORCERS: [(&str, &str); 3] = [
    ("colonyPilot", "the colony's model, budget and delivery policies"),
    ("guardrailsCore", "the guardrails and the provider budget governor"),
    ("schedulerGovernance", "scheduler governance"),
];

/// `loss` says why `head` is a stand-in. It has no text to point at, so the findings then show the base's.
pub fn check(base: &Context, head: &Context, loss: Option<&str>, out: &mut Findings) {
    let cause = loss.map(|loss| format!(", because {loss}")).unwrap_or_default();
    let is_version_known = base.stack_version().is_some() && head.stack_version().is_some();
    for difference in compare::loosened(base.settings(), head.settings(), is_version_known) {
        let side = if loss.is_some() { difference.before } else { difference.after };
        let in_this_file =
            side.written_or_parent().filter(|anchor| anchor.source().path == head.document.source().path);
        let location = Location { pointer: difference.pointer.clone(), ..in_this_file.unwrap_or(head.root).into() };
        let [old, new] = difference.values();
        let message = format!("{} is loosened from {old} to {new}{cause}", code(difference.name()));
        out.at_location(location, difference.after.to_json().to_string(), message).help(HELP).change(old, new);
    }

    check_periods(base, head, out);
    check_required_roles(base, head, out);
    check_enforcers(base, head, loss.is_some(), &cause, out);
}

pub fn check_config(base: &Config, head: &Config, out: &mut Findings) {
    for Weakening { location, subject, before, after } in config::weakenings(base, head) {
        if let Some(location) = location {
            let message = format!("the team's policy is loosened: {subject} goes from {before} to {after}");
            out.at_location(location, quoted(&subject), message).help(HELP);
        }
    }
}

/// A quota that stays as it was is dropped all the same if its budget moves to the other period.
fn check_periods(base: &Context, head: &Context, out: &mut Findings) {
    const BLOCK: &str = "piStack.quotaVisibility";
    let (before, after) = (base.settings().at(BLOCK), head.settings().at(BLOCK));
    let earlier = compare::entries_by_name(before.at("providerBudgets"));
    for (name, (_, rule)) in compare::entries_by_name(after.at("providerBudgets")) {
        let Some(&(_, old_rule)) = earlier.get(&name) else { continue };
        let (old_limits, limits) = (quotas::limits(old_rule, before), quotas::limits(rule, after));
        let (old, new) = (quotas::period(old_rule, &old_limits), quotas::period(rule, &limits));
        let counted = |limit: &&quotas::Limit| {
            old_limits.iter().any(|it| it.setting.key.name == limit.setting.key.name && it.counts_in(old))
        };
        let idle = limits.iter().filter(counted).filter(|limit| !limit.is_for_period(new));
        for quota in idle.filter_map(|limit| limit.setting.written()).filter(|quota| head.holds(*quota)) {
            let name = code(compare::name(&quota.pointer()));
            out.at(quota, format!("{name} no longer counts, because the period goes from {old} to {new}"))
                .help(HELP)
                .change(quota.to_json().to_string(), "ignored");
        }
    }
}

/// A role that stays in `requiredRoles` needs no model any more once the specialists are switched off.
fn check_required_roles(base: &Context, head: &Context, out: &mut Findings) {
    let Some((old, new)) = base.policy().zip(head.policy()).map(|(old, new)| (&old.models, &new.models)) else {
        return;
    };
    let is_freed = |role: &ColonyRole| old.must_be_named(*role) && new.is_required(*role) && !new.is_active(*role);
    let freed: Vec<_> = ColonyRole::ants().filter(is_freed).collect();
    let switch = new.block.at("specializedRolesEnabled");
    if let Some(location) = switch.location().filter(|_| old.is_on && new.is_on && !freed.is_empty()) {
        let message =
            format!("`{}` is now off, so a launch need not name the {} model", switch.key.name, either(freed));
        out.at_location(location, quoted(switch.key.name), message).help(HELP).change("true", "false");
    }
}

fn check_enforcers(base: &Context, head: &Context, is_lost: bool, cause: &str, out: &mut Findings) {
    let before = stack_entries(base);
    if before.is_empty() {
        return;
    }
    let after = stack_entries(head);
    let enforcers = ENFORCERS.iter().filter_map(|(block, duty)| Some((Key::first_party(block)?.read_by?, duty)));
    let lost = enforcers.filter(|(file, _)| loads(&before, file) && !loads(&after, file));
    match (after.first(), before.first()) {
        (Some(package), _) => lost.for_each(|(file, duty)| {
            let filter = package.filter(Resource::Extensions).unwrap_or(package.entry);
            let message = format!("{} is now filtered out, so nothing enforces {duty}", code(file));
            out.at_location(filter.into(), quoted(file), message)
                .help(HELP)
                .change(format!("loads {file}"), "filtered out");
        }),
        (None, Some(package)) if lost.count() > 0 => {
            let location = if is_lost { package.written } else { head.root.get("packages").unwrap_or(head.root) };
            let message =
                format!("pi-stack is no longer in `packages`{cause}, so this project loads none of its guards");
            out.at_location(
                Location { pointer: "/packages".into(), ..location.into() },
                quoted(STACK_PACKAGE),
                message,
            )
            .help(HELP)
            .change("loads pi-stack", "without it");
        }
        _ => {}
    }
}

/// A project may list pi-stack twice, say a checkout and a release that is switched off.
fn stack_entries<'a>(cx: &'a Context) -> Vec<Package<'a>> {
    let known = cx.stack_package().map(|(package, _)| package.entry);
    let is_stack = |package: &Package| match package.source {
        _ if Some(package.entry) == known => true,
        PackageSource::Npm { name, .. } => name == STACK_PACKAGE,
        _ => package.source.is_checkout_of("pi-stack"),
    };
    let may_be = |entry: &Value| Some(*entry) == known || entry.as_str().is_none_or(|text| text.contains("pi-stack"));
    let entries = cx.root.get("packages").into_iter().flat_map(Value::items);
    entries
        .filter(may_be)
        .filter_map(Package::parse)
        .filter(|it| is_stack(it) && !cx.packages().is_dropped(it))
        .collect()
}

fn loads(entries: &[Package], file: &str) -> bool {
    entries.iter().any(|package| package.loads(Resource::Extensions, file))
}
