use crate::pi::settings::Origin;
use crate::pi::settings::compare::{self, Direction};
use crate::rules::changes;
use crate::rules::prelude::*;
use crate::stack::profile;

pub const RULE: Rule = Rule {
    id: "profile-drift",
    severity: Severity::Error,
    summary: "a value in force differs from a pinned profile",
    why: "`profiles` in `pilot-lint.toml`, and `--profile`, hold a project to a baseline. The values in force are \
          compared, so a default that equals the profile is no drift, and a key that is missing can be. Where the file \
          is stricter than the profile, this is only a note. Of several profiles, the later wins on each key. A guard \
          whose extension does not load is drift too.",
    evidence: "pilot-lint.toml: profiles",
    bad: r#"{"piStack": {"colonyPilot": {"modelPolicy": {"allowedProviders": ["openai-codex"]}}}}"#,
    good: r#"{"piStack": {"colonyPilot": {"modelPolicy": {
  "allowedProviders": ["openai-codex"], "allowMixedProviders": false}}}}"#,
    files: &[("pilot-lint.toml", "profiles = [\"codex\"]\n")],
    kinds: &[FileKind::Settings],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let (pinned, chosen) = (&cx.job.config.profiles, &cx.job.options.profiles);
    if (pinned.is_empty() && chosen.is_empty()) || cx.job.scope == Scope::User {
        return;
    }
    for drift in profile::unenforced(pinned.iter().chain(chosen), cx.settings().generation, cx.stack_extensions()) {
        let Some(unloaded) = drift.unloaded else { continue };
        let (profile, block) = (drift.pin.profile.name(), code(drift.pin.name()));
        let location = Location::with_pointer(unloaded.written, drift.pin.pointer);
        let message = format!("nothing enforces the profile `{profile}` for {block}");
        out.at_location(location, quoted(unloaded.file), message)
            .short_message(format!("nothing enforces the profile for {block}"))
            .help(format!("{unloaded}; let that extension load"));
    }
    for drift in changes::drift::from_profiles(pinned.iter().chain(chosen), cx) {
        let (profile, [expected, actual]) = (drift.pin.profile.name(), &drift.values);
        let origin = match drift.origin {
            Origin::Default if !drift.actual.is_null() => " by default",
            Origin::User => " in the user file",
            _ => "",
        };
        let relation = match drift.direction {
            Direction::Different => "differs from".into(),
            direction => format!("is {} than in", direction.name()),
        };
        let message = format!("{} {relation} the profile `{profile}`", code(short_name(&drift.pin.pointer)));
        let values = format!("it is {actual}{origin}, and in the profile it is {expected}");
        let anchor = if drift.origin == Origin::User { cx.root } else { drift.anchor.unwrap_or(cx.root) };
        let location = Location::with_pointer(anchor, &drift.pin.pointer);
        let finding = out
            .at_location(location, drift.actual.to_string(), message)
            .short_message(format!("this value {relation} the profile"));
        if let Some(location) = drift.pin.location() {
            finding.related(location, "the profile's value");
        }
        if drift.direction == Direction::Stricter {
            finding.severity(Severity::Note).help(values);
        } else {
            finding.help(format!("{values}; write that, or run `pilot-lint profile apply`"));
        }
    }
}

/// The key and the block that holds it. The full name of a policy's key would fill the headline.
fn short_name(pointer: &str) -> String {
    let start = pointer.rmatch_indices('/').nth(1).map_or(0, |(slash, _)| slash);
    compare::name(&pointer[start..])
}
