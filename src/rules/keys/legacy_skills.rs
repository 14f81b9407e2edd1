use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "legacy-skills",
    severity: Severity::Warning,
    summary: "`skills` is an object, as it was before pi 0.50.0",
    why: "pi keeps `customDirectories` as the list and lifts `enableSkillCommands` to the top level. All else in the \
          object has no effect, and vanishes from the file when pi next saves it.",
    evidence: "pi: SettingsManager.migrateSettings",
    bad: r#"{"skills": {"customDirectories": ["team-skills"]}}"#,
    good: r#"{"skills": ["team-skills"]}"#,
    files: &[(".pi/team-skills/review/SKILL.md", "")],
    check: Check::Settings(check),
};

const DIRS: &str = "customDirectories";
const COMMANDS: &str = "enableSkillCommands";

fn check(cx: &Context, out: &mut Findings) {
    let Some(skills) = cx.root.get("skills").filter(|skills| skills.is_object()) else { return };
    let Some(removed) = Key::find("skills.customDirectories").and_then(|key| key.removed) else { return };
    let holds_config = skills.members().any(|(name, _)| Key::first_party(name).is_some());
    if holds_config || cx.pi_version() < removed {
        return;
    }
    let dirs = skills.get(DIRS).filter(|dirs| dirs.is_list());
    if let Some(item) = dirs.into_iter().flat_map(Value::items).find(|item| item.as_str().is_none()) {
        out.at(item, format!("pi will not start: this item of `{DIRS}` is {}", item.kind().noun()))
            .severity(Severity::Error)
            .help("write a string");
    }
    let (commands, lifted) = (skills.get(COMMANDS), cx.root.get(COMMANDS));
    let is_kept = |member: Value| {
        Some(member) == dirs || (Some(member) == commands && lifted.is_none_or(|twin| twin.same_as(member)))
    };
    let dropped: Vec<_> =
        skills.children().filter(|member| !is_kept(*member)).filter_map(Value::key).map(code).collect();

    let message = match &dropped[..] {
        [] => format!("`skills` has been a list since pi {removed}; pi still translates this object"),
        _ => format!("pi drops {} from `skills`, which has been a list since {removed}", all_of(&dropped)),
    };
    let lone = skills.get(DIRS).filter(|dir| dir.as_str().is_some_and(|text| !text.is_empty()));
    let list = Patch::Replace(
        skills.id(),
        dirs.map_or(NewValue::List(lone.map(NewValue::copy).into_iter().collect()), NewValue::copy),
    );
    let lift = commands.and_then(|commands| Patch::add(cx.root, &[COMMANDS], NewValue::copy(commands)));
    out.at(skills, message)
        .help("write a list of directories; an entry such as \"!draft-*\" switches skills off")
        .fix(Fix::new(Safety::safe_if(dropped.is_empty()), "write it as a list", std::iter::once(list).chain(lift)));
}
