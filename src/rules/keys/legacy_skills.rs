use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "legacy-skills",
    severity: Severity::Warning,
    summary: "`skills` is an object, as it was before pi 0.50.0",
    why: "pi uses `customDirectories` as the list of skills, and moves `enableSkillCommands` to the top level. \
          Everything else in the object has no effect, and pi deletes it the next time that it saves the file.",
    evidence: "pi: SettingsManager.migrateSettings",
    bad: r#"{"skills": {"customDirectories": ["team-skills"]}}"#,
    good: r#"{"skills": ["team-skills"]}"#,
    files: &[(".pi/team-skills/review/SKILL.md", "")],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

const DIRECTORIES: &str = "customDirectories";
const COMMANDS: &str = "enableSkillCommands";

fn check(cx: &Context, out: &mut Findings) {
    let Some(skills) = cx.root.get("skills").filter(|skills| skills.is_object()) else { return };
    let Some(removed) = Key::find("skills.customDirectories").and_then(|key| key.lifecycle.removed) else { return };
    let holds_stack_config = skills.members().any(|(name, _)| Key::first_party(name).is_some());
    if holds_stack_config || cx.pi_version().oldest() < removed {
        return;
    }
    if let Some(item) = skills.get(DIRECTORIES).and_then(|list| list.items().find(|item| item.as_str().is_none())) {
        out.at(item, format!("pi will not start: this item of `{DIRECTORIES}` is {}", item.kind().noun()))
            .severity(Severity::Error)
            .help("write a string");
    }

    let ignored: Vec<_> = skills.children().filter(|member| !is_migrated(*member, skills, cx.root)).collect();
    let message = if ignored.is_empty() {
        format!("`skills` is a list since pi {removed}; pi still converts this old form")
    } else {
        let names = all_of(ignored.iter().filter_map(|member| member.key()).map(code));
        format!("pi ignores {names} in this old form of `skills`")
    };
    let mut patches = vec![Patch::Replace(skills.id(), directory_list(skills))];
    let finding = out.at(skills, message).short_message("pi ignores some of the keys in this old form of `skills`");
    if let Some(commands) = skills.get(COMMANDS) {
        match cx.root.get(COMMANDS) {
            Some(top_level) => _ = finding.related(top_level, "pi uses this value"),
            None => patches.extend(Patch::add(cx.root, &[COMMANDS], NewValue::copy(commands))),
        }
    }
    finding.help("write a list of directories; an entry such as \"!draft-*\" turns skills off");
    if !cx.pi_version().is_unreadable() {
        finding.fix(Fix::new(Safety::safe_if(ignored.is_empty()), "write it as a list", patches));
    }
}

/// Whether this member of `skills` is still in force after pi has converted the object.
fn is_migrated(member: Value, skills: Value, root: Value) -> bool {
    if skills.get(DIRECTORIES) == Some(member) {
        return member.is_list();
    }
    skills.get(COMMANDS) == Some(member) && root.get(COMMANDS).is_none_or(|top_level| top_level.same_as(member))
}

fn directory_list(skills: Value) -> NewValue {
    match skills.get(DIRECTORIES) {
        Some(list) if list.is_list() => NewValue::copy(list),
        Some(one) if one.as_str().is_some_and(|text| !text.is_empty()) => NewValue::List(vec![NewValue::copy(one)]),
        _ => NewValue::List(Vec::new()),
    }
}
