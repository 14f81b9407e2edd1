//! Small pieces of English for messages.

use std::fmt::Display;

/// "a, b or c".
pub fn either(items: impl IntoIterator<Item = impl Display>) -> String {
    series(items, " or ")
}

/// "a, b and c".
pub fn all_of(items: impl IntoIterator<Item = impl Display>) -> String {
    series(items, " and ")
}

/// A long series is cut short, since it may come from the user's file.
fn series(items: impl IntoIterator<Item = impl Display>, last_separator: &str) -> String {
    const MAX_SHOWN: usize = 12;
    let mut items = items.into_iter();
    let mut shown: Vec<_> = items.by_ref().take(MAX_SHOWN).map(|item| item.to_string()).collect();
    let rest = items.count();
    if rest > 0 {
        shown.push(format!("{rest} more"));
    }
    match shown.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, others)) => others.join(", ") + last_separator + last,
        None => String::new(),
    }
}

/// "1 file", "2 files", "3 fixes".
pub fn counted(count: usize, noun: &str) -> String {
    let plural = if noun.ends_with('x') { "es" } else { "s" };
    format!("{count} {noun}{}", if count == 1 { "" } else { plural })
}

/// Text from a settings file, as it would be written there.
pub fn quoted(text: &str) -> String {
    serde_json::to_string(text).expect("any text is a JSON string")
}

/// A name in backticks.
pub fn code(name: impl Display) -> String {
    format!("`{name}`")
}
