use crate::pi::resources::PathStatus;
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "source-taken-for-path",
    severity: Severity::Warning,
    summary: "a package name or address is treated as a local path",
    why: "pi fetches only an entry that is in `packages` and starts with `npm:`, `git:`, `https://` or `ssh://`. Anything else \
          is a path, and pi silently skips a missing path. The fix is unsafe, since pi then installs and runs \
          that code.",
    evidence: "pi: DefaultPackageManager.parseSource",
    bad: r#"{"packages": ["pi-example-tools"]}"#,
    good: r#"{"packages": ["npm:pi-example-tools"]}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    for entry in cx.path_entries() {
        let PathStatus::Remote(source) = &entry.status else { continue };
        // The text is not trimmed, because a leading space may be the only mistake.
        let text = quoted(entry.written.as_str().unwrap_or(entry.text));
        let finding = out
            .at(entry.written, format!("pi skips {text} as a missing local path"))
            .short_message("pi skips this package as a missing local path");
        if entry.package.is_some() {
            finding.fix_with_help(Fix::write(Safety::Unsafe, entry.written, source));
        } else {
            let title = format!("move it to `packages`, as {}", quoted(source));
            let add = match cx.root.get("packages") {
                Some(list) => list.is_list().then(|| Patch::push(list, NewValue::json(source.as_str()))),
                None => Patch::add(cx.root, &["packages"], NewValue::json([source.as_str()])),
            };
            finding
                .help(title.as_str())
                .fix(add.map(|add| Fix::new_unsafe(title, [add, Patch::remove(entry.written)])));
        }
    }
}
