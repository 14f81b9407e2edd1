use crate::rules::prelude::*;
use crate::text::Span;

pub const RULE: Rule = Rule {
    id: "models-file-unread",
    severity: Severity::Warning,
    summary: "a `models.json` is in a project's `.pi`, where pi does not read it",
    why: "pi reads `models.json` only from the agent directory, which is usually `~/.pi/agent`. It silently ignores \
          one in a project, so the models in it do not exist. If you start pi with this directory as its agent \
          directory, add it to `agent-dirs` in `pilot-lint.toml`, and the file is checked in full. Both examples \
          stand for `.pi/models.json`.",
    evidence: "pi: getModelsPath",
    bad: r#"{"providers": {"openai": {"baseUrl": "https://proxy.example/v1"}}}"#,
    good: r#"{"providers": {}}"#,
    files: &[],
    kinds: &[FileKind::Models],
    check: Check::Text(check),
};

fn check(job: &Job, document: &Document, out: &mut Findings) {
    let is_empty = |root: Value| root.members().all(|(_, value)| value.is_object() && value.members().next().is_none());
    if job.is_read_by_pi() || document.object().is_some_and(is_empty) {
        return;
    }
    let location = Location::in_text(document.source(), Span::default());
    out.at_location(location, quoted("models.json"), "pi does not read models.json in a project").help(
        "move it to ~/.pi/agent; if pi uses this directory in that role, add it to `agent-dirs` in pilot-lint.toml",
    );
}
