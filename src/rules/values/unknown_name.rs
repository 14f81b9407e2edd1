use std::collections::BTreeSet;

use crate::pi::resources::{FileScanner, Resource};
use crate::rules::prelude::*;
use crate::schema::ROOT;
use crate::schema::spelling::{self, Misspelling};
use crate::tree;

pub const RULE: Rule = Rule {
    id: "unknown-name",
    severity: Severity::Warning,
    summary: "the name of a tool or a theme is close to a built-in one, but not the same",
    why: "pi finds tools and themes by their exact name, and `defaultTools` does not support wildcards. Extensions \
          and users can add tools and themes with any name. So only names that are close to a built-in one are \
          reported, and the fix is unsafe.",
    evidence: "pi: the tool selection and the theme loader",
    bad: r#"{"defaultTools": ["Read", "bash"]}"#,
    good: r#"{"defaultTools": ["read", "bash"]}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    if let Some(tools) = cx.root.get("defaultTools")
        && let Some(key) = Key::find("defaultTools[]")
    {
        for (text, item) in tools.strings() {
            check_tool(text, item, key.hints.examples, out);
        }
    }
    if let Some(theme) = cx.root.get("theme")
        && let Some(key) = ROOT.member("theme")
    {
        check_theme(cx, theme, key.hints.examples, out);
    }
}

fn check_theme(cx: &Context, theme: Value, built_in: &[&'static str], out: &mut Findings) {
    let Some(name) = theme.as_str().filter(|name| !built_in.contains(name)) else { return };
    if let Some((nearest, Misspelling::Case)) = spelling::nearest(name, built_in.iter().copied())
        && !has_custom_theme(cx, name)
    {
        let message = format!("pi has no built-in theme {}, so it uses the system theme", quoted(name));
        out.at(theme, message).short_message("pi has no such built-in theme, so it uses the system theme").suggest(
            Safety::Unsafe,
            theme,
            nearest,
        );
    }
}

fn has_custom_theme(cx: &Context, name: &str) -> bool {
    let Some(tree) = cx.tree().map(tree::Unignored) else { return false };
    let scanner = FileScanner::new(&tree);
    let listed = cx.path_entries().iter().filter(|entry| entry.resource == Some(Resource::Themes));
    let written_paths = listed.map(|entry| entry.text).chain([Resource::Themes.name()]);
    let paths: BTreeSet<_> = written_paths.filter_map(|path| tree::join(cx.dir(), path)).collect();
    let mut files = paths.iter().filter_map(|path| scanner.files_at(Resource::Themes, path)).flatten();
    files.any(|file| file.file_stem().is_some_and(|stem| stem == name))
}

fn check_tool(text: &str, item: Value, built_in: &[&'static str], out: &mut Findings) {
    let (sign, name) = if text.starts_with(['+', '-', '!']) { text.split_at(1) } else { ("", text) };
    if name.contains(['*', '?']) {
        out.at(item, format!("{} selects no tool: `defaultTools` does not support wildcards", quoted(text)))
            .short_message("this selects no tool: `defaultTools` does not support wildcards")
            .help("name each tool");
        return;
    }
    let intended = match spelling::nearest(name, built_in.iter().copied()) {
        _ if sign == "!" => format!("-{name}"),
        Some((nearest, _)) if nearest != name => format!("{sign}{nearest}"),
        _ => return,
    };
    let message = format!("{} is not a built-in tool, so pi ignores it", quoted(text));
    out.at(item, message).short_message("this is not a built-in tool, so pi ignores it").suggest(
        Safety::Unsafe,
        item,
        &intended,
    );
}
