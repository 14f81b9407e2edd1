//! Keeps text from a file from acting on a terminal, a workflow runner or a Markdown page.
//!
//! The escapes are JSON's, so a JSON text keeps its value.

use std::borrow::Cow;
use std::fmt::Write;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

/// Whether it is a control character, a line separator, or a mark that reorders text.
fn is_dangerous(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Escapes text that must stay within one line.
pub fn line(text: &str) -> Cow<'_, str> {
    escape(text, |_| false)
}

/// Escapes text that may have lines and tabs of its own.
pub fn lines(text: &str) -> Cow<'_, str> {
    escape(text, |rest| rest.starts_with(['\n', '\t']) || rest.starts_with("\r\n"))
}

fn escape(text: &str, is_layout: impl Fn(&str) -> bool) -> Cow<'_, str> {
    // Nearly all text is plain, and this test runs on many bytes at once.
    let is_plain = text.bytes().fold(true, |is_plain, byte| is_plain & (b' '..=b'~').contains(&byte) & (byte != b'#'));
    if is_plain && !text.trim_ascii_start().starts_with("::") {
        return text.into();
    }
    let (mut out, mut done, mut is_line_start) = (String::new(), 0, true);
    for (at, c) in text.char_indices() {
        let rest = &text[at..];
        // A runner takes `::` for a command at the start of a line, and `##[` anywhere.
        let is_command = (c == ':' && is_line_start && rest.starts_with("::")) || (c == '#' && rest.starts_with("##["));
        if is_command || (is_dangerous(c) && !is_layout(rest)) {
            _ = write!(out, "{}\\u{:04x}", &text[done..at], u32::from(c));
            done = at + c.len_utf8();
        }
        is_line_start = c == '\n' || (is_line_start && c.is_whitespace());
    }
    if done == 0 { text.into() } else { (out + &text[done..]).into() }
}

/// Escapes a cell of a table. Entities show as themselves, and start no link, mention or emphasis.
pub fn markdown(text: &str) -> String {
    let mut out = String::new();
    for c in line(text).chars() {
        match c {
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '&' | '~' | '$' | '@' | '#' | '!' => {
                _ = write!(out, "&#{};", u32::from(c));
            }
            _ => out.push(c),
        }
    }
    out.replace("://", "&#58;//").replace("www.", "www&#46;")
}

pub fn uri_path(path: &str) -> String {
    const NOT_IN_A_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');
    utf8_percent_encode(path, NOT_IN_A_PATH).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_controls_and_workflow_commands_are_escaped() {
        assert_eq!(line("a::b é\u{1b}[2J\n\u{202e}"), r"a::b é\u001b[2J\u000a\u202e");
        assert_eq!(lines("a\r\n\t ::error::x\rb ###[c]\n"), "a\r\n\t \\u003a:error::x\\u000db #\\u0023#[c]\n");
        assert_eq!(markdown("[a](b)|<i>"), "&#91;a&#93;(b)&#124;&#60;i&#62;");
    }
}
