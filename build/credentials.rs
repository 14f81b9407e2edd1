//! Turns the shapes and names of credentials into the lookups of `src/secrets/data.rs`.

use crate::expression::{literal, slice, variant};
use crate::json::{Object, list, object, text};

/// Prefixes and endings become slice patterns, longest first, so that no searcher has to be built at start-up.
pub fn lookups(data: &Object) -> String {
    let arms = |mut arms: Vec<(&str, String)>, before: &str, after: &str| -> String {
        arms.sort_by_key(|(text, _)| std::cmp::Reverse(text.len()));
        let bytes = |text: &str| text.bytes().map(|byte| format!("{byte}, ")).collect::<String>();
        arms.iter().map(|(text, result)| format!("[{before}{}{after}] => Some({result}),\n", bytes(text))).collect()
    };
    let mut shapes = Vec::new();
    for shape in list(&data["shapes"]) {
        for prefix in list(&shape["prefixes"]) {
            let code = format!(
                "&Shape {{ prefix: {prefix}, what: {}, min: {}, max: {:?}, also: {:?}, parts: {} }}",
                shape["what"],
                shape["min"],
                shape["max"].as_u64(),
                shape["also"].as_str().unwrap_or_default(),
                shape["parts"].as_u64().unwrap_or(1),
            );
            shapes.push((text(prefix), code));
        }
    }
    let mut names = Vec::new();
    for (kind, endings) in object(&data["names"]) {
        names.extend(list(endings).iter().map(|ending| (text(ending), variant("NameKind", kind))));
    }
    format!(
        "pub fn shape_by_prefix(text: &[u8]) -> Option<&'static Shape> {{ match text {{ {} _ => None }} }}
        pub fn kind_by_ending(name: &[u8]) -> Option<NameKind> {{ match name {{ {} _ => None }} }}
        pub const PLACEHOLDER_VALUES: &[&str] = {};
        pub const PLACEHOLDER_ENDINGS: &[&str] = {};
        pub const PLACEHOLDER_FRAGMENTS: &[&str] = {};",
        arms(shapes, "", ".."),
        arms(names, ".., ", ""),
        literal(&data["placeholders"]["values"]),
        literal(&data["placeholders"]["endings"]),
        literal(&data["placeholders"]["fragments"]),
    )
}

/// A state of the search for keywords in `src/secrets/candidates.rs`.
#[derive(Clone, PartialEq)]
enum KeywordState {
    /// The text ends in this start of a keyword, which may be empty.
    Partial(String),
    /// The text ends in the host of a URL, or in the login before it.
    Host,
    Found,
}

impl KeywordState {
    /// A host follows each of these.
    const URL_STARTS: [&str; 2] = ["://", "git:"];

    fn next(&self, byte: u8, names: &[&str]) -> Self {
        // Names are compared without case, digits and the marks between their words.
        let is_ignored = byte.is_ascii_digit() || matches!(byte, b'-' | b'_');
        let seen = match self {
            Self::Partial(_) if is_ignored => return self.clone(),
            Self::Partial(start) => format!("{start}{}", char::from(byte.to_ascii_lowercase())),
            Self::Host if is_ignored || byte.is_ascii_alphabetic() || byte == b'.' => return Self::Host,
            // A host that reaches its path has no login. The slash may also be the first of `git://`.
            Self::Host if byte == b'/' => return Self::Partial(":/".into()),
            Self::Host | Self::Found => return Self::Found,
        };
        if names.iter().any(|name| seen.ends_with(name)) {
            return Self::Found;
        }
        if Self::URL_STARTS.iter().any(|start| seen.ends_with(start)) {
            return Self::Host;
        }
        let starts_keyword = |end: &&str| names.iter().chain(&Self::URL_STARTS).any(|keyword| keyword.starts_with(end));
        let mut ends = seen.char_indices().map(|(at, _)| &seen[at..]);
        Self::Partial(ends.find(starts_keyword).unwrap_or_default().into())
    }
}

/// The search for keywords as a table, which gives the next state for each byte and state. It starts in state 0.
pub fn keyword_search(data: &Object) -> String {
    let lists = object(&data["names"]).iter().filter(|(kind, _)| *kind != "harmless");
    let mut names: Vec<_> = lists.flat_map(|(_, endings)| list(endings)).map(text).collect();
    // This name stands for another one in `{"name": "API_KEY", "value": "…"}`.
    names.push("value");
    // A search for `key` also finds `apikey`, so the longer name needs no states.
    let is_needed = |name: &&str| !names.iter().any(|other| other != name && name.contains(other));
    let names: Vec<_> = names.iter().copied().filter(is_needed).collect();

    let mut states = vec![KeywordState::Partial(String::new()), KeywordState::Found];
    let mut table = vec![[0_u8; 256]; 256];
    let mut current = 0;
    while let Some(state) = states.get(current).cloned() {
        for (byte, row) in (0..=u8::MAX).zip(&mut table) {
            let next = state.next(byte, &names);
            let number = states.iter().position(|known| *known == next).unwrap_or(states.len());
            if number == states.len() {
                states.push(next);
            }
            row[current] = number.try_into().expect("the names need at most 256 states");
        }
        current += 1;
    }
    format!(
        "pub const KEYWORD_FOUND: usize = 1;
        pub static NEXT_KEYWORD_STATE: &[[u8; 256]; 256] = {};",
        slice(table.iter().map(|row| format!("*b\"{}\"", row.escape_ascii()))),
    )
}
