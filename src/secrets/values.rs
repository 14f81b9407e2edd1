//! Whether a value in a secret's place is one, or only stands for one.

use super::{Confidence, Secret, run_end};

const SAMPLE_WORDS: [&str; 12] = [
    "placeholder",
    "example",
    "your",
    "changeme",
    "change-me",
    "change_me",
    "replace",
    "redacted",
    "dummy",
    "xxxxx",
    "not-needed",
    "...",
];

/// Made up for a manual or a template.
pub(super) fn is_sample(value: &[u8]) -> bool {
    let lower = String::from_utf8_lossy(value).to_ascii_lowercase();
    SAMPLE_WORDS.iter().any(|word| lower.contains(word))
        || ["password", "pass", "token", "secret"].contains(&lower.as_str())
}

/// It says where the secret is kept: a variable, a command, a file or a vault.
pub(super) fn is_reference(value: &[u8]) -> bool {
    let is_variable_name = value.contains(&b'_')
        && value.first().is_some_and(u8::is_ascii_uppercase)
        && value.split(|&byte| byte == b'_').all(|part| part.len() < 16)
        && value.iter().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'));
    let starts = ["~/", "./", "../", "env:", "env.", "process.env", "file:", "cmd:", "keychain:", "op://", "http"];
    let is_path = value.starts_with(b"/") && !value.iter().any(u8::is_ascii_uppercase);
    matches!(value, [] | [b'$' | b'!' | b'<' | b'{' | b'*' | b'`', ..] | [b'%', .., b'%'])
        || is_variable_name
        || is_path
        || value.windows(2).any(|pair| pair == b"${" || pair == b"$(")
        || starts.iter().any(|start| value.starts_with(start.as_bytes()))
}

/// For a value whose name calls it a secret. People choose passwords; machines make the rest.
pub(super) fn confidence(value: &[u8], is_password: bool) -> Option<Confidence> {
    let decoded = value.contains(&b'\\').then(|| super::unescaped(value)).flatten();
    let value = decoded.as_ref().map_or(value, String::as_bytes);
    let has = |class: fn(&u8) -> bool| value.iter().any(class);
    let is_switch = [&b"true"[..], b"false", b"null", b"none"].contains(&value);
    if is_reference(value) || is_switch || (!is_password && value.iter().all(u8::is_ascii_digit) && value.len() < 12) {
        return None;
    }
    let is_mixed = |part: &[u8]| part.iter().any(u8::is_ascii_digit) && part.iter().any(u8::is_ascii_alphabetic);
    let has_long_part = value.split(|byte| !byte.is_ascii_alphanumeric()).any(|part| part.len() >= 20);
    let is_generated = value.len() >= 8 && !has(u8::is_ascii_whitespace) && (is_mixed(value) || has_long_part);
    let is_likely = (is_generated || (is_password && value.len() >= 6)) && !is_sample(value);
    Some(if is_likely { Confidence::Likely } else { Confidence::Doubtful })
}

/// Reads the `user:password@` or `token@` that may start at `start`, or the `user:password` of curl's `-u`.
pub(super) fn read_login(text: &[u8], start: usize, found: &mut Vec<Secret>) -> usize {
    let end = run_end(text, start, |byte| byte > b' ' && !matches!(byte, b'/' | b'"' | b'\'' | b'\\'));
    let is_argument = text[..start].ends_with(b" -u ") || text[..start].ends_with(b"--user ");
    let login_end = if is_argument { Some(end - start) } else { text[start..end].iter().rposition(|&b| b == b'@') };
    // Short of the `://` that may follow `git:https`.
    let looked_at = end.saturating_sub(1);
    let Some(login) = login_end.map(|length| &text[start..start + length]) else { return looked_at };
    let (user, password) = match login.iter().position(|&byte| byte == b':') {
        Some(colon) => (&login[..colon], &login[colon + 1..]),
        None => (login, &[][..]),
    };
    if !is_argument && user.len() >= 20 && confidence(user, false) == Some(Confidence::Likely) && !user.contains(&b'@')
    {
        found.push(Secret::new(start..start + user.len(), "a token in a URL", Confidence::Likely));
    }
    if !is_reference(password) && password != b"x-oauth-basic" {
        let is_ids = is_argument && password.iter().all(u8::is_ascii_digit);
        let (what, confidence) = match is_argument {
            _ if is_ids || is_sample(password) => ("a password", Confidence::Doubtful),
            true => ("a password", Confidence::Likely),
            false => ("a password in a URL", Confidence::Certain),
        };
        found.push(Secret::new(start + user.len() + 1..start + login.len(), what, confidence));
    }
    looked_at
}
