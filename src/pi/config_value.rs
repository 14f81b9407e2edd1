//! How pi reads a key, a header or a server's variable: as `!command`, or as text with `$NAME` and `${NAME}` in it.

/// The shell command whose output is the value, if there is one.
pub fn command(text: &str) -> Option<&str> {
    text.strip_prefix('!')
}

/// The environment variables that pi puts into the text. If one of them is unset, there is no value.
pub fn variables(text: &str) -> Vec<&str> {
    let mut names = Vec::new();
    let last_brace = text.rfind('}');
    let mut rest = if command(text).is_some() { "" } else { text };
    // This spares a search to the end of the text for each `${` that is never closed.
    let has_closing_brace = |tail: &str| last_brace.is_some_and(|at| at >= text.len() - tail.len());
    while let Some((_, after)) = rest.split_once('$') {
        let name;
        (name, rest) = match after.strip_prefix('{') {
            Some(inside) if has_closing_brace(inside) => inside.split_once('}').unwrap_or_default(),
            Some(inside) => ("", inside),
            None if let Some(escaped) = after.strip_prefix('$') => ("", escaped),
            None => after.split_at(after.find(|c| !is_name_char(c)).unwrap_or(after.len())),
        };
        if is_variable_name(name) {
            names.push(name);
        }
    }
    names
}

pub fn is_variable_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(is_name_char)
}

fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

#[cfg(test)]
mod tests {
    use super::variables;

    #[test]
    fn only_plain_names_outside_commands_are_variables() {
        assert_eq!(variables("Bearer $A-${B_2}$c"), ["A", "B_2", "c"]);
        assert_eq!(variables("${open $A"), ["A"]);
        for text in ["KEY", "$$KEY", "$!KEY", "${KEY:-$X}", "{env:KEY}", "$1", "$", "!echo $KEY"] {
            assert!(variables(text).is_empty(), "{text}");
        }
    }
}
