use crate::rules::prelude::*;
use crate::schema::Version;

pub const RULE: Rule = Rule {
    id: "removed-key",
    severity: Severity::Warning,
    summary: "pi no longer reads this key",
    why: "The key stays in the file and has no effect. If it only turned a removed feature on or off, this is a \
          note. The key is not reported if the project's pi is older than its removal.",
    evidence: "pi: its changelog",
    bad: r#"{"customTools": ["./tools/lint.ts"]}"#,
    good: r#"{"extensions": ["./tools/lint.ts"]}"#,
    files: &[(".pi/tools/lint.ts", "")],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

/// The keys of this file that the newest pi neither reads nor converts, each with the release that removed it.
pub fn removed_keys<'a>(cx: &Context<'a>) -> impl Iterator<Item = (&'static Key, Value<'a>, Version)> {
    let is_renamed = |key: &Key| key.lifecycle.migrated && key.lifecycle.replaced_by.is_some();
    let read = cx.validation().notable.iter().filter(move |(key, _)| cx.reads(key) && !is_renamed(key));
    read.filter_map(|&(key, written)| Some((key, written, key.lifecycle.removed?)))
}

fn check(cx: &Context, out: &mut Findings) {
    for (key, written, removed) in removed_keys(cx) {
        if cx.pi_version().oldest() < removed {
            continue;
        }
        let name = key.name;
        let finding = out.at_key(written, format!("pi stopped reading `{name}` in version {removed}"));
        match key.lifecycle.replaced_by {
            Some(new_key) => finding.help(format!("rewrite them as extensions, and list those in `{new_key}`")),
            None if key.lifecycle.migrated => finding.help("log in with pi's `/login`, which keeps keys in auth.json"),
            None if cx.pi_version().is_unreadable() => {
                finding.help(format!("remove it if you use pi {removed} or later"))
            }
            None => {
                finding.help("remove it").fix(Fix::new_unsafe(format!("remove `{name}`"), [Patch::remove(written)]))
            }
        };
        if key.takes(Kind::True) {
            finding.severity(Severity::Note);
        }
    }
}
