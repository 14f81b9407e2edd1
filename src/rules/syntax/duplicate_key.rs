use crate::rules::keys::suggestion::is_comment;
use crate::rules::prelude::*;
use crate::schema::ROOT;

pub const RULE: Rule = Rule {
    id: "duplicate-key",
    severity: Severity::Error,
    summary: "a key is written twice, and only the last one counts",
    why: "`JSON.parse` keeps the last value of a key without a word. Two objects are not merged: the first is lost whole.",
    evidence: "pi: SettingsManager",
    bad: r#"{"theme": "dark", "theme": "light"}"#,
    good: r#"{"theme": "light"}"#,
    files: &[],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    for (hidden, winner) in cx.document.duplicates() {
        let name = hidden.key().unwrap_or_default();
        if !winner.counts() || is_comment(name) {
            continue;
        }
        let is_same = hidden.same_as(winner);
        let (severity, message) = match (is_same, is_ours(hidden)) {
            (true, _) => (Severity::Note, format!("`{name}` is written again below, with the same value")),
            (false, is_ours) => (
                if is_ours { Severity::Error } else { Severity::Warning },
                format!("this `{name}` is lost: the key is written again below, and the last one wins"),
            ),
        };
        // What a nested duplicate hides is written too, and must not vanish with its container.
        let is_lossless = is_same && !hidden.hides_duplicates();
        out.at_key(hidden, message)
            .severity(severity)
            .related(Location::key_of(winner), "this one counts")
            .help(if hidden.is_object() && !is_same { "join the two blocks into one" } else { "keep one of them" })
            .fix(Fix::new(
                Safety::safe_if(is_lossless),
                format!("remove the earlier `{name}`"),
                [Patch::remove(hidden)],
            ));
    }
}

/// We cannot know what another extension makes of its block.
fn is_ours(member: Value) -> bool {
    let mut names: Vec<_> = member.ancestry().filter_map(Value::key).collect();
    match names.pop() {
        Some("piStack") => names.pop().is_none_or(|name| Key::first_party(name).is_some()),
        top => top.and_then(|name| ROOT.member(name)).is_some(),
    }
}
