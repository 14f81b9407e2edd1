//! The limits on one JSON text. They bound the memory that a run needs, and are far above any real file.

/// The parser and most walks over a document are recursive.
pub const MAX_DEPTH: usize = 512;

/// The rules keep a few hundred bytes for some values, however short their text is.
pub const MAX_VALUES: usize = 250_000;

/// The total length of the keys that lead to one object or list. Each finding inside it repeats them in its pointer.
pub const MAX_KEY_PATH_BYTES: usize = 1024;

/// A text with more syntax errors is reported as invalid, but is neither repaired nor checked further.
pub const MAX_SYNTAX_ERRORS: usize = 5_000;

/// Why a text is refused.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum LimitError {
    #[error("it is nested more than {MAX_DEPTH} levels deep, which is the limit")]
    Depth,
    #[error("it has more than {MAX_VALUES} values, which is the limit")]
    Values,
    #[error("the keys that lead to one object or list are longer than {MAX_KEY_PATH_BYTES} bytes, which is the limit")]
    KeyPath,
    #[error("its examples have more findings than can be listed; split the document")]
    Examples,
}
