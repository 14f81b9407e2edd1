use std::collections::HashMap;

use crate::rules::keys::suggestion::is_comment;
use crate::rules::prelude::*;
use crate::rules::reserved::moves;
use crate::schema::ROOT;

pub const RULE: Rule = Rule {
    id: "duplicate-key",
    severity: Severity::Error,
    summary: "a key is written twice, and only the last value is used",
    why: "pi silently keeps the last value of a repeated key. If both values are objects, pi does not merge them: \
          everything in the first one is lost.",
    evidence: "pi: SettingsManager",
    bad: r#"{"theme": "dark", "theme": "light"}"#,
    good: r#"{"theme": "light"}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown, FileKind::Models, FileKind::Mcp],
    check: Check::Text(check),
};

fn check(job: &Job, document: &Document, out: &mut Findings) {
    if !document.root().is_some_and(Value::is_object) || !job.is_read_by_pi() {
        return;
    }
    let mut duplicates: Vec<_> = document.duplicates().collect();
    duplicates.sort_by_key(|(earlier, _)| earlier.id());
    // Each object merges into the next object of its name, so that a later value always wins over an earlier one.
    let mut next_objects = HashMap::new();
    for (earlier, last) in duplicates.into_iter().rev() {
        let name = earlier.key().unwrap_or_default();
        if !last.counts() || is_comment(name) {
            continue;
        }
        let merge_target = if earlier.is_object() && last.is_object() {
            Some(next_objects.insert(last.id(), earlier).unwrap_or(last))
        } else {
            None
        };
        let (severity, message) = if earlier.same_as(last) {
            (Severity::Note, format!("`{name}` is written again below, with the same value"))
        } else {
            let severity = if is_known_key(job, earlier) { Severity::Error } else { Severity::Warning };
            (severity, format!("this `{name}` is ignored, because the key is written again below"))
        };
        let needs_merge = merge_target.is_some() && !earlier.same_as(last);
        out.at_key(earlier, message)
            .short_message("this key is written again below, and only the last one counts")
            .severity(severity)
            .related(Location::key_of(last), "this one is used")
            .help(if needs_merge { "merge the two blocks into one" } else { "keep one of them" })
            .fix(fix(earlier, last, merge_target));
    }
}

fn fix(earlier: Value, last: Value, merge_target: Option<Value>) -> Fix {
    let name = earlier.key().unwrap_or_default();
    let removal_title = format!("remove the earlier `{name}`");
    if moves::is_exact_copy(earlier, last) {
        return Fix::safe(removal_title, [Patch::remove(earlier)]);
    }
    let Some(target) = merge_target else { return Fix::new_unsafe(removal_title, [Patch::remove(earlier)]) };
    let mut patches = moves::merge(earlier, target);
    patches.push(Patch::remove(earlier));
    Fix::new_unsafe(format!("merge into the later `{name}`, which wins where they differ"), patches)
}

/// Whether pi or pi-stack reads this member. We cannot know how another extension uses its own block.
fn is_known_key(job: &Job, member: Value) -> bool {
    if !job.kind.holds_settings() {
        return job.kind.schema().is_some_and(|root| root.describing(member).is_some());
    }
    let mut names: Vec<_> = member.ancestry().filter_map(Value::key).collect();
    match names.pop() {
        Some("piStack") => names.pop().is_none_or(|name| Key::first_party(name).is_some()),
        top => top.and_then(|name| ROOT.member(name)).is_some(),
    }
}
