use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "removed-key",
    severity: Severity::Warning,
    summary: "pi no longer reads this key",
    why: "The key stays in the file and has no effect. If it only turned a removed feature on or off, this is a \
          note. The key is not reported if `--pi-version` is older than its removal.",
    evidence: "pi: its changelog",
    bad: r#"{"customTools": ["./tools/lint.ts"]}"#,
    good: r#"{"extensions": ["./tools/lint.ts"]}"#,
    files: &[(".pi/tools/lint.ts", "")],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    for &(key, written) in &cx.validation().notable {
        let Some(removed) = key.removed else { continue };
        let is_renamed = key.migrated && key.replaced_by.is_some();
        if is_renamed || cx.pi_version() < removed || !cx.reads(key) {
            continue;
        }
        let name = key.name;
        let finding = out.at_key(written, format!("pi stopped reading `{name}` in version {removed}"));
        match key.replaced_by {
            Some(new_key) => finding.help(format!("rewrite them as extensions, and list those in `{new_key}`")),
            None if key.migrated => finding.help("log in with pi's `/login`, which keeps keys in auth.json"),
            None => {
                finding.help("remove it").fix(Fix::new_unsafe(format!("remove `{name}`"), [Patch::remove(written)]))
            }
        };
        if key.takes(Kind::True) {
            finding.severity(Severity::Note);
        }
    }
}
