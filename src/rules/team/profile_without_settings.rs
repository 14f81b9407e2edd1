use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "profile-without-settings",
    severity: Severity::Warning,
    summary: "a pinned profile applies to no settings file",
    why: "pi-stack does not read `pilot-lint.toml`. Without a project's `.pi/settings.json` it uses its defaults, \
          which set no budget, and there is no file to compare with the profile. This is reported only when every \
          file that the config applies to is checked. In the examples below, the repository has no settings file.",
    evidence: "pilot-lint.toml: profiles",
    bad: "profiles = [\"baseline\"]\n",
    good: "profiles = []\n",
    files: &[],
    kinds: &[FileKind::Config],
    check: Check::Config(check),
};

fn check(cx: &ConfigContext, out: &mut Findings) {
    if !cx.is_all_checked || cx.has_project_settings {
        return;
    }
    if let Some(profile) = cx.config.profiles.first()
        && let Some(location) = cx.config.location_of("profiles")
    {
        let name = profile.name();
        out.at_location(location, quoted(name), format!("the profile `{name}` applies to no settings file"))
            .short_message("this profile applies to no settings file")
            .help(format!("pi-stack runs with its defaults; `pilot-lint profile apply {name}` creates the file"));
    }
}
