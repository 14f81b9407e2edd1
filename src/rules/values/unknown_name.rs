use std::collections::BTreeSet;

use crate::pi::resources::{FileScanner, Resource};
use crate::rules::prelude::*;
use crate::schema::ROOT;
use crate::schema::spelling::{self, Misspelling};
use crate::tree;

pub const RULE: Rule = Rule {
    id: "unknown-name",
    severity: Severity::Warning,
    summary: "a tool or a theme is a near miss of one of pi's own",
    why: "Tools and themes are looked up by their exact name, and `defaultTools` knows no wildcards. Extensions may add \
          any other name, so only near misses are reported.",
    evidence: "pi: the tool selection and the theme loader",
    bad: r#"{"defaultTools": ["Read", "bash"]}"#,
    good: r#"{"defaultTools": ["read", "bash"]}"#,
    files: &[],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    if let Some(tools) = cx.root.get("defaultTools")
        && let Some(tool) = Key::find("defaultTools[]")
    {
        tools.strings().for_each(|(text, item)| check_tool(text, item, tool.examples, out));
    }
    let Some((theme, key)) = cx.root.get("theme").zip(ROOT.member("theme")) else { return };
    let Some(text) = theme.as_str().filter(|text| !key.examples.contains(text)) else { return };
    if let Some((name, Misspelling::Case)) = spelling::nearest(text, key.examples.iter().copied())
        && !has_own_theme(cx, text)
    {
        out.at(theme, format!("pi has no theme {}, and falls back to the system one", quoted(text))).suggest(
            Safety::Safe,
            theme,
            name,
        );
    }
}

fn has_own_theme(cx: &Context, name: &str) -> bool {
    let listed = cx.path_entries().iter().filter(|entry| entry.resource == Some(Resource::Themes));
    let places = listed.map(|entry| entry.text).chain([Resource::Themes.name()]);
    let Some(tree) = cx.tree().map(tree::Unignored) else { return false };
    let scanner = FileScanner::new(&tree);
    let places: BTreeSet<_> = places.filter_map(|place| tree::join(cx.dir(), place)).collect();
    let files = places.iter().filter_map(|place| scanner.files_at(Resource::Themes, place));
    files.flatten().any(|file| file.file_stem().is_some_and(|stem| stem == name))
}

fn check_tool(text: &str, item: Value, built_in: &[&'static str], out: &mut Findings) {
    let (sign, name) = text.split_at(usize::from(text.starts_with(['+', '-', '!'])));
    if name.contains(['*', '?']) {
        out.at(item, format!("{} selects no tool: `defaultTools` knows no wildcards", quoted(text)))
            .help("name each tool");
        return;
    }
    let (meant, safety) = match (sign, spelling::nearest(name, built_in.iter().copied())) {
        ("!", _) => (format!("-{name}"), Safety::Unsafe),
        (_, Some((near, slip))) if near != name => {
            (format!("{sign}{near}"), Safety::safe_if(slip == Misspelling::Case))
        }
        _ => return,
    };
    out.at(item, format!("{} names no built-in tool, so pi passes over it", quoted(text)))
        .suggest(safety, item, &meant);
}
