use super::own::short_name;
use crate::pi::resources::{Resource, Switch};
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "skill-file-case",
    severity: Severity::Warning,
    summary: "a skill does not load, because its file is not called exactly `SKILL.md`",
    why: "pi silently skips `skill.md` and `Skill.md` in a skill's directory, also on macOS and Windows. Below \
          `.agents/skills/` it loads any Markdown file, so the name does not matter there.",
    evidence: "pi: collectSkillEntries",
    bad: "{}",
    good: r#"{"skills": ["skills/deploy/skill.md"]}"#,
    files: &[(".pi/skills/deploy/skill.md", "")],
    kinds: &[FileKind::Settings],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let resources = cx.resources();
    for (item, _) in resources.listing(Resource::Skills).skipped.iter().filter(|(item, _)| item.switch == Switch::On) {
        let message = format!("pi skips the skill {}: the name must be SKILL.md", short_name(&item.path));
        let path = resources.display(&item.path);
        resources
            .report(out, item.origin, &item.path, message)
            .short_message("pi skips this skill: the name must be SKILL.md")
            .help(format!("rename {path} with `git mv`"));
    }
}
