use crate::config::{self, Config, Weakening};
use crate::pi::resources::{Package, PackageSource, Resource};
use crate::pi::settings::Setting;
use crate::pi::settings::compare::{self, Difference};
use crate::rules::STACK_PACKAGE;
use crate::rules::prelude::*;
use crate::schema::Stricter;
use crate::stack::{ColonyRole, quotas};

pub const RULE: Rule = Rule {
    id: "guard-loosened",
    severity: Severity::Warning,
    summary: "a change allows something that a guard used to block",
    why: "A guard is a setting that limits cost, models or actions. A higher cap or an empty provider list is valid \
          JSON, and easy to miss in review. `--staged` and `--since` compare the effective values with those of the \
          base revision. A deleted or unreadable file counts as `{}`. Turning off the extension that enforces a \
          guard also counts, and so does a weaker `pilot-lint.toml` or team profile. The config of the base revision \
          sets this rule's level and ignores, so a change cannot turn off its own review. Below, the accepted \
          example is the base revision of the reported one.",
    evidence: "pi-stack: colony-pilot, guardrails-core, scheduler-governance",
    bad: r#"{"piStack": {"colonyPilot": {"budgetPolicy": {"enabled": true, "hardCapUsd": 60}}}}"#,
    good: r#"{"piStack": {"colonyPilot": {"budgetPolicy": {"enabled": true, "hardCapUsd": 20}}}}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Config],
    check: Check::Change(check),
};

const HELP: &str = "if this is intended, explain why in the commit message or the pull request";

/// The blocks of `piStack` whose extension enforces guards, each with a description of those guards.
const ENFORCERS: [(&str, &str); 3] = [
    ("colonyPilot", "the colony's model, budget and delivery policies"),
    ("guardrailsCore", "the guardrails and the provider budget governor"),
    ("schedulerGovernance", "scheduler governance"),
];

fn check(change: &Change, out: &mut Findings) {
    match change {
        Change::Settings { base, head, loss } => check_settings(base, head, *loss, out),
        Change::Config { base, head } => check_config(base, head, out),
    }
}

/// If the file was deleted or cannot be read, `loss` says so and `head` is empty. Findings then point at the base.
fn check_settings(base: &Context, head: &Context, loss: Option<&str>, out: &mut Findings) {
    let cause = loss.map(|loss| format!(", because {loss}")).unwrap_or_default();
    let is_version_known = base.stack_version().is_some() && head.stack_version().is_some();
    for difference in compare::loosened(base.settings(), head.settings(), is_version_known) {
        let side = if loss.is_some() { difference.before } else { difference.after };
        let in_this_file = side.written_or_parent().filter(|value| value.source().path == head.document.source().path);
        let location = Location { pointer: difference.pointer.clone(), ..in_this_file.unwrap_or(head.root).into() };
        let [old, new] = difference.values();
        let help = match loss {
            Some(loss) => format!("this is because {loss}; {HELP}"),
            None => HELP.into(),
        };
        out.at_location(location, difference.after.to_json().to_string(), headline(&difference))
            .help(help)
            .change(old, new);
    }

    check_periods(base, head, out);
    check_required_roles(base, head, out);
    check_enforcers(base, head, loss.is_some(), &cause, out);
}

/// Says in words how a guard got looser.
fn headline(difference: &Difference) -> String {
    let Difference { before, after, .. } = *difference;
    let full_name = difference.name();
    if before.written().is_some_and(Value::is_object) {
        let entry = before.written().and_then(Value::key).unwrap_or_default();
        return format!("the limits for {} were removed", code(entry));
    }
    // The label shows where the key is, so its block and its name are enough.
    let start = full_name.rmatch_indices('.').nth(1).map_or(0, |(dot, _)| dot + 1);
    let name = code(&full_name[start..]);
    let [old, new] = difference.values();
    match after.key.stricter {
        Some(Stricter::On) => format!("{name} was turned off"),
        Some(Stricter::Off) => format!("{name} was turned on"),
        Some(Stricter::Fewer) if after.texts().is_empty() => format!("{name} no longer limits anything"),
        Some(Stricter::Fewer) => format!("{name} now also allows {}", only_in(after, before)),
        Some(Stricter::More) => format!("{name} no longer lists {}", only_in(before, after)),
        _ if after.scalar().is_none() => format!("{name} was removed; it was {old}"),
        Some(Stricter::Lower) if after.rounded_number().is_none() => {
            format!("{name} is no longer a limit; it was {old}")
        }
        Some(Stricter::Lower) => format!("{name} was raised from {old} to {new}"),
        _ if before.scalar().is_none() => format!("{name} was set to {new}"),
        _ => format!("{name} changed from {old} to {new}"),
    }
}

/// Names the first item of `list` that `other` does not have, and counts the rest.
fn only_in(list: Setting, other: Setting) -> String {
    let others = compare::set(other);
    let items = compare::set(list);
    let mut extra = items.difference(&others);
    let first = extra.next().map(|item| quoted(item)).unwrap_or_default();
    match extra.count() {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}

fn check_config(base: &Config, head: &Config, out: &mut Findings) {
    for Weakening { location, subject, before, after } in config::weakenings(base, head) {
        if let Some(location) = location {
            let message = format!("weaker policy: {subject} changed from {before} to {after}");
            out.at_location(location, quoted(&subject), message).help(HELP);
        }
    }
}

/// An unchanged quota stops working if its budget moves to the other period.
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
            let name = code(quota.key().unwrap_or_default());
            out.at(quota, format!("{name} is now ignored: the period changed to {new}"))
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
        let message = format!("`{}` was turned off, so fewer roles need a model", switch.key.name);
        let help = format!("a launch no longer has to name the {} model; {HELP}", either(freed));
        out.at_location(location, quoted(switch.key.name), message).help(help).change("true", "false");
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
            let message = format!("{} is now filtered out", code(file));
            out.at_location(filter.into(), quoted(file), message)
                .help(format!("nothing enforces {duty} now; {HELP}"))
                .change(format!("loads {file}"), "filtered out");
        }),
        (None, Some(package)) if lost.count() > 0 => {
            let shown = if is_lost { package.written } else { head.root.get("packages").unwrap_or(head.root) };
            let message = format!("pi-stack and its guards are no longer loaded{cause}");
            out.at_location(Location { pointer: "/packages".into(), ..shown.into() }, quoted(STACK_PACKAGE), message)
                .help(HELP)
                .change("loads pi-stack", "without it");
        }
        _ => {}
    }
}

/// A project may list pi-stack twice, for example as a checkout and as a release that is turned off.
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
    entries.iter().any(|package| package.loads(Resource::Extensions, file) == Some(true))
}
