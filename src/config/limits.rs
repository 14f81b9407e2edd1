//! The limits on a config. They keep time and memory in proportion to its size, and are far above real use.

use toml_parser::lexer::TokenKind;

/// Each item of `profiles`, `allowed-providers`, `models` and `[schemas]` is applied to every file or model. So is each
/// glob in `include` and `exclude`, and each ignore that differs from the others only in its glob.
pub const MAX_ITEMS: usize = 1_000;

/// The total size of the profiles and schemas that a config names, which all stay in memory. A compiled schema
/// can be a hundred times as large as its text.
pub const MAX_NAMED_BYTES: usize = 1 << 20;

/// The TOML parser needs about 100 bytes for each token. An `[[ignore]]` has about 35.
const MAX_TOKENS: usize = 1_500_000;

/// The TOML parser needs up to 1 KiB for each table or list. An `[[ignore]]` counts as two.
const MAX_CONTAINERS: usize = 100_000;

/// Whether parsing this TOML text could need too much memory.
pub fn is_too_large(text: &str) -> bool {
    let (mut tokens, mut containers) = (0, 0);
    for token in toml_parser::Source::new(text).lex() {
        tokens += 1;
        if matches!(token.kind(), TokenKind::Dot | TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket) {
            containers += 1;
        }
    }
    tokens > MAX_TOKENS || containers > MAX_CONTAINERS
}

pub fn too_large_message() -> String {
    format!("it is too large: the limit is {MAX_TOKENS} TOML tokens, or {MAX_CONTAINERS} tables and lists")
}
