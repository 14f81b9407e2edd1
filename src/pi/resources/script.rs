//! Which files pi can import as an extension. It calls their default export, and does not start if there is none.

use std::path::{Path, PathBuf};

use memchr::memmem;

use super::discovery::is_index;
use super::tokens::Token::{self, Quoted, Symbol, Word};
use super::{Manifest, tokens};
use crate::tree::{self, PathKind, Tree};

const SCRIPT_ENDINGS: [&str; 9] = ["ts", "js", "mjs", "cjs", "mts", "cts", "tsx", "jsx", "node"];

/// Whether the file's name allows it to be a script.
pub fn may_be_script(file: &Path) -> bool {
    file.extension().is_none_or(|ending| SCRIPT_ENDINGS.iter().any(|script| ending == *script))
}

/// The real path of the file that pi imports for a file or a directory. None if that is not certain.
pub fn imported_script(tree: &dyn Tree, path: &Path) -> Option<PathBuf> {
    let script = match tree.resolve(path) {
        (real, PathKind::File) => return Some(real),
        (dir, PathKind::Dir) => {
            let names = tree.list_unsorted(&dir);
            let indexes: Vec<_> = names.iter().filter(|name| is_index(name.as_ref())).collect();
            match (Manifest::read(tree, &dir).as_ref().and_then(|manifest| manifest.text(&["main"])), &indexes[..]) {
                (None, [index]) => dir.join(index),
                (Some(main), []) => tree::join(&dir, main)?,
                (Some(main), [index]) if tree::join(&dir, main)? == dir.join(index) => dir.join(index),
                _ => return None,
            }
        }
        _ => return None,
    };
    let (real, PathKind::File) = tree.resolve(&script) else { return None };
    Some(real)
}

/// What a script exports by default, in rising order of the chance that it is a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DefaultExport {
    Absent,
    /// An object, which pi cannot call.
    Object,
    /// The text does not show it. An empty file counts as this too, since it is a placeholder.
    Unknown,
    Present,
}

impl DefaultExport {
    pub fn from_file(tree: &dyn Tree, file: &Path) -> Self {
        let (real, PathKind::File) = tree.resolve(file) else { return Self::Unknown };
        let text = if may_be_script(file) { tree.content(&real).ok() } else { None };
        text.as_deref().and_then(|bytes| str::from_utf8(bytes).ok()).map_or(Self::Unknown, Self::from_text)
    }

    fn from_text(text: &str) -> Self {
        if has_usual_export(text) {
            return Self::Present;
        }
        if text.trim().is_empty() {
            return Self::Unknown;
        }
        let Some(tokens) = tokens::tokenize(text) else { return Self::Unknown };
        let (mut export, mut depth) = (Self::Absent, 0);
        for (index, token) in tokens.iter().enumerate() {
            let after = &tokens[index + 1..];
            depth += nesting(*token);
            export = export.max(match (token, tokens[..index].last()) {
                (Word("export"), before) if depth == 0 && before != Some(&Symbol(b'.')) => Self::from_statement(after),
                (Word("exports"), _) if depth == 0 => Self::from_common_js(after),
                (Word("exports") | Quoted("exports"), _) if !is_named_export(after) => Self::Unknown,
                _ => Self::Absent,
            });
        }
        export
    }

    /// The tokens follow `export`.
    fn from_statement(tokens: &[Token]) -> Self {
        match tokens {
            [Word("default"), Word("interface"), Word(_), ..] => Self::Absent,
            [Word("default"), Word("defineConfig"), Symbol(b'('), Symbol(b'{'), ..] => Self::Object,
            [Word("default") | Symbol(b'='), value @ ..] => Self::from_value(value),
            [Symbol(b'{'), names @ ..] => {
                let is_in_list = |token: &&Token| matches!(token, Word(_) | Quoted(_) | Symbol(b','));
                let list = &names[..names.iter().take_while(is_in_list).count()];
                let mut exported = list.split(|token| *token == Symbol(b',')).filter_map(<[_]>::last);
                if exported.any(is_default) { Self::Present } else { Self::Absent }
            }
            [Symbol(b'*'), Word("as"), name, ..] if is_default(name) => Self::Unknown,
            _ => Self::Absent,
        }
    }

    /// The tokens follow `exports` or `module.exports`.
    fn from_common_js(tokens: &[Token]) -> Self {
        match tokens {
            [Symbol(b'='), Symbol(b'='), ..] => Self::Unknown,
            [Symbol(b'='), value @ ..] => Self::from_value(value),
            _ if is_named_export(tokens) => Self::Absent,
            _ => Self::Unknown,
        }
    }

    fn from_value(tokens: &[Token]) -> Self {
        if tokens.first() != Some(&Symbol(b'{')) {
            return Self::Present;
        }
        let mut depth = 0;
        for (index, token) in tokens.iter().enumerate() {
            depth += nesting(*token);
            match (depth, &tokens[index..]) {
                // pi's loader unwraps an object that has a `default` of its own, and a spread may bring one in.
                (1, [Word("default") | Quoted("default"), ..] | [Symbol(b'.'), Symbol(b'.'), ..]) => break,
                (0, [_] | [_, Symbol(b';') | Word(_), ..]) => return Self::Object,
                (0, _) => break,
                _ => {}
            }
        }
        Self::Unknown
    }
}

/// Most extensions have a line that starts with `export default function`, and so need no closer reading.
/// It does not count where a comment or a template may still be open.
fn has_usual_export(text: &str) -> bool {
    // Only the forward search uses vector instructions, and scripts can be large.
    let last = |text: &[u8], wanted: &str| memmem::find_iter(text, wanted).last();
    let Some(start) = last(text.as_bytes(), "\nexport default ") else { return false };
    let (before, statement) = text.as_bytes().split_at(start);
    let is_function =
        [&b"\nexport default function"[..], b"\nexport default async"].iter().any(|it| statement.starts_with(it));
    is_function
        && memchr::memchr_iter(b'`', before).count().is_multiple_of(2)
        && last(before, "/*") <= last(before, "*/")
}

/// Whether the tokens after `exports` name one member, other than `default`.
fn is_named_export(tokens: &[Token]) -> bool {
    matches!(tokens, [Symbol(b'.'), name @ Word(_), ..] if !is_default(name))
}

fn is_default(token: &Token) -> bool {
    matches!(token, Word("default") | Quoted("default"))
}

fn nesting(token: Token) -> i32 {
    match token {
        Symbol(b'(' | b'[' | b'{') => 1,
        Symbol(b')' | b']' | b'}') => -1,
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::DefaultExport::{self, Absent, Object, Present, Unknown};

    fn assert_all(expected: DefaultExport, scripts: &[&str]) {
        for script in scripts {
            assert_eq!(DefaultExport::from_text(script), expected, "{script}");
        }
    }

    #[test]
    fn each_way_to_export_a_function_is_found() {
        assert_all(
            Present,
            &[
                "import a from 'a'\nexport default function (pi) {}",
                "export /* why */\n  default async (pi) => {}",
                "const a = 1;export{a as b,c as default};",
                "export { default } from './main.ts'",
                "export { type A, setUp as \"default\" }",
                "export = function () {}",
                "module.exports=(pi)=>{}",
                "#!/usr/bin/env node\nconst quote = /['`[/]/g; export default wrap(quote)",
                "const text = `a ${`b ${{}.c}`} \\` `; export default f",
                "const half = total! / 2, next = count++ / 2; // it's\nexport default f",
                "if (a) /'/.test(b); const é = 'é'; export default f",
                "\u{feff}// old line ends\rexport default f",
            ],
        );
    }

    #[test]
    fn comments_strings_types_and_named_exports_do_not_count() {
        assert_all(
            Absent,
            &[
                "export function register() {}",
                "// export default function () {}",
                "/*\nexport default function () {}\n*/",
                "const sample = `\nexport default function () {}\n`;",
                "write('module.exports = () => {}'); switch (a) { default: }",
                "export * from './main.ts'",
                "export { default as main } from './main.ts'",
                "export default interface Options {}",
                "declare module 'a' { export default function f(): void }",
                "exports.format = () => {}; if (a) { module.exports.parse = b }",
            ],
        );
    }

    #[test]
    fn an_object_is_no_function() {
        assert_all(
            Object,
            &[
                "module.exports = { format, parse() { return { default: 1 } } };",
                "export default { register(pi) {} } satisfies Plugin",
                "export default defineConfig({ test: {} })",
            ],
        );
    }

    #[test]
    fn what_the_text_does_not_show_is_unknown() {
        assert_all(
            Unknown,
            &[
                " \n",
                "exports.default = f",
                "Object.defineProperty(exports, '__esModule', {})",
                "module['exports'] = f",
                "(function (m) { m.exports = f })(module)",
                "export default { default: f }",
                "export default { ...other }",
                "export default { f }.f",
                "const view = <p>it's</p>",
                "function open() {",
            ],
        );
    }
}
