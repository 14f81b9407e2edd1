use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "root-not-object",
    severity: Severity::Error,
    summary: "the file is JSON but not an object, so pi runs without it",
    why: "Settings are the members of one object. pi drops a file that holds anything else, and for a list it does not even warn.",
    evidence: "pi: SettingsManager",
    bad: r#"[{"theme": "dark"}]"#,
    good: r#"{"theme": "dark"}"#,
    files: &[],
    check: Check::Text(check),
};

fn check(_: &Job, document: &Document, out: &mut Findings) {
    let Some(root) = document.root().filter(|root| !root.is_object()) else { return };
    let only_item = root.items().next().filter(|item| item.is_object() && root.items().count() == 1);
    out.at(root, format!("pi ignores this whole file: it holds {}, not an object", root.kind().noun()))
        .help("write the settings between `{` and `}`")
        .fix(only_item.map(|object| {
            Fix::safe("drop the list around the settings", [Patch::Replace(root.id(), NewValue::copy(object))])
        }));
}
