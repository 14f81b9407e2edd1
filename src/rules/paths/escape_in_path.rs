use crate::json;
use crate::rules::prelude::*;
use crate::schema::TextKind;

pub const RULE: Rule = Rule {
    id: "escape-in-path",
    severity: Severity::Warning,
    summary: "a single backslash in a Windows path is read as a JSON escape",
    why: "In JSON, `\\b`, `\\f`, `\\n`, `\\r` and `\\t` are control characters. A path such as `C:\\tools\\bash.exe` is \
          therefore valid JSON, but names no file.",
    evidence: "pi: SettingsManager",
    bad: r#"{"shellPath": "C:\tools\bash.exe"}"#,
    good: r#"{"shellPath": "C:\\tools\\bash.exe"}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

/// Each character, and the escape that gives it.
const ESCAPES: [(char, &str); 5] = [('\u{8}', r"\b"), ('\u{c}', r"\f"), ('\n', r"\n"), ('\r', r"\r"), ('\t', r"\t")];

fn check(cx: &Context, out: &mut Findings) {
    let entries = cx.path_entries().iter().map(|entry| (entry.text, entry.written));
    let keys = cx.validation().named.iter().filter(|named| named.holds == TextKind::Path);
    for (text, written) in entries.chain(keys.map(|named| (named.text, named.written))) {
        let text = json::trim(text);
        let controls = text.bytes().filter(u8::is_ascii_control);
        let mut escapes = controls.filter_map(|byte| ESCAPES.iter().find(|(control, _)| *control == char::from(byte)));
        let Some((_, escape)) = escapes.next() else { continue };
        let meant = ESCAPES.iter().fold(text.to_owned(), |text, (control, escape)| text.replace(*control, escape));
        out.at(written, format!("pi will not find this path: `{escape}` is a control character in JSON"))
            .help("double each backslash, or write `/`")
            .fix(Fix::new_unsafe("double each backslash", [Patch::replace(written, meant)]))
            .precise();
    }
}
