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
    let starts =
        ["!", "*", "~/", "./", "../", "env:", "env.", "process.env", "file:", "cmd:", "keychain:", "op://", "http"];
    let is_path = value.starts_with(b"/") && !value.iter().any(u8::is_ascii_uppercase);
    is_gap(value) || is_path || starts.iter().any(|start| value.starts_with(start.as_bytes()))
}

/// A place to be filled in, or one that was starred out. Only this can stand for a password inside a URL.
fn is_gap(value: &[u8]) -> bool {
    let is_variable_name = value.contains(&b'_')
        && value.first().is_some_and(u8::is_ascii_uppercase)
        && value.split(|&byte| byte == b'_').all(|part| part.len() < 16)
        && value.iter().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'));
    matches!(value, [] | [b'$' | b'<' | b'{' | b'`', ..] | [b'*', b'*', ..] | [b'*'] | [b'%', .., b'%'])
        || is_variable_name
        || value.windows(2).any(|pair| pair == b"${" || pair == b"$(")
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

/// Reads the `user:password@` or `token@` that may start at `start`, and says how far it looked.
pub(super) fn read_login(text: &[u8], start: usize, found: &mut Vec<Secret>) -> usize {
    let end = run_end(text, start, |byte| byte != b'/' && is_in_word(byte));
    let end = end_past_slashes(text, start, end).unwrap_or(end);
    let Some(length) = text[start..end].iter().rposition(|&byte| byte == b'@') else { return end };
    let (user, password) = split_login(&text[start..start + length]);
    if user.len() >= 20 && !user.contains(&b'@') && confidence(user, false) == Some(Confidence::Likely) {
        found.push(Secret::new(start..start + user.len(), "a token in a URL", Confidence::Likely));
    }
    if !is_gap(password) && password != b"x-oauth-basic" {
        let confidence = if is_sample(password) { Confidence::Doubtful } else { Confidence::Certain };
        found.push(Secret::new(start + user.len() + 1..start + length, "a password in a URL", confidence));
    }
    end
}

/// A password with a slash in it makes `https://user:pass` look like a host, whose port is no number.
fn end_past_slashes(text: &[u8], start: usize, end: usize) -> Option<usize> {
    const MAX_PASSWORD_LENGTH: usize = 200;
    let (host, port) = split_login(Some(&text[start..end]).filter(|_| text[..start].ends_with(b"://"))?);
    if host.starts_with(b"[") || text[start..end].contains(&b'@') || port.iter().all(u8::is_ascii_digit) {
        return None;
    }
    let mut rest = text[end..].iter().take(MAX_PASSWORD_LENGTH).take_while(|&&byte| is_in_word(byte));
    let sign = end + rest.position(|&byte| byte == b'@')?;
    let host_end = run_end(text, sign + 1, |byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-'));
    // Not the version in `host:owner/name@v1.2`.
    let ending = text[sign..host_end].rsplitn(2, |&byte| byte == b'.').next()?;
    (ending.len() >= 2 && ending.iter().all(u8::is_ascii_alphabetic)).then_some(host_end)
}

/// The same for the `user:password` after curl's `-u`. Other programs take a user and a group there.
pub(super) fn read_user_argument(text: &[u8], start: usize, found: &mut Vec<Secret>) -> usize {
    let start = run_end(text, start, |byte| b"\\\"'".contains(&byte));
    let end = run_end(text, start, is_in_word);
    let password = split_login(&text[start..end]).1;
    let confidence = confidence(password, false).filter(|_| !password.starts_with(b"//"));
    found.extend(confidence.map(|confidence| Secret::new(end - password.len()..end, "a password", confidence)));
    start
}

fn split_login(login: &[u8]) -> (&[u8], &[u8]) {
    login.iter().position(|&byte| byte == b':').map_or((login, &[]), |colon| (&login[..colon], &login[colon + 1..]))
}

fn is_in_word(byte: u8) -> bool {
    byte > b' ' && !matches!(byte, b'"' | b'\'' | b'\\')
}
