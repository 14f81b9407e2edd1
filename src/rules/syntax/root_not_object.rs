use super::startup;
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "root-not-object",
    severity: Severity::Error,
    summary: "the file is JSON but not an object, so pi runs without it",
    why: "Each of pi's files must hold one object. pi ignores a file that holds anything else. If the settings \
          are a list, pi does not even print a warning.",
    evidence: "pi: SettingsManager",
    bad: r#"[{"theme": "dark"}]"#,
    good: r#"{"theme": "dark"}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown, FileKind::Models, FileKind::Mcp],
    check: Check::Text(check),
};

fn check(job: &Job, document: &Document, out: &mut Findings) {
    let Some(root) = document.root().filter(|root| !root.is_object() && job.is_read_by_pi()) else { return };
    let finding = out.at(root, format!("pi ignores this whole file: it holds {}, not an object", root.kind().noun()));
    finding.help("write the settings between `{` and `}`");

    let mut items = root.items();
    if let (Some(object), None) = (items.next(), items.next())
        && object.is_object()
    {
        let safety = startup::safety_of_repair(object, job);
        let patch = Patch::Replace(root.id(), NewValue::copy(object));
        finding.fix(Fix::new(safety, "remove the list around the settings", [patch]));
    }
}
