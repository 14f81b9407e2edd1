//! Passwords and tokens in the login part of a URL: `https://user:password@host`.

use super::{Confidence, Secret, lex, values};
use crate::text::Span;

/// Reads the `user:password@` or `token@` that may begin at `start`.
pub fn read_login(text: &[u8], start: usize, found: &mut Vec<Secret>) {
    let url = &text[start..url_end(text, start)];
    let Some((length, is_clear)) = login_length(url) else { return };
    let (user, password) = split_login(&url[..length]);
    if user.len() >= 20 && !user.contains(&b'@') && values::token_confidence(user) == Some(Confidence::Likely) {
        found.push(Secret::new(start..start + user.len(), "a token in a URL", Confidence::Likely));
    }
    if values::is_variable(password) || password == b"x-oauth-basic" {
        return;
    }
    let confidence = if !is_clear || values::may_be_variable(password) {
        Confidence::Possible
    } else if password == user {
        // This is a default login, such as `guest:guest`.
        Confidence::Likely
    } else {
        Confidence::Certain
    };
    let span = start + user.len() + 1..start + length;
    found.push(Secret::new(span, "a password in a URL", values::unless_placeholder(password, confidence)));
}

/// Reads the `user:password` after curl's `-u`. Other programs take a user and a group there.
pub fn read_user_argument(text: &[u8], argument: Span) -> Option<Secret> {
    let password = split_login(&text[argument.range()]).1;
    if password.starts_with(b"//") {
        return None;
    }
    Some(Secret::new(argument.end - password.len()..argument.end, "a password", values::token_confidence(password)?))
}

/// A URL ends with its quotes or at the next URL. It may hold spaces only if it starts a string.
fn url_end(text: &[u8], start: usize) -> usize {
    let scheme = text[..start].iter().rev().take(32).take_while(|it| it.is_ascii_alphabetic() || b":/+".contains(it));
    let before = &text[..start - scheme.count()];
    let starts_string = before.ends_with(b"\"");
    let mut at = start;
    loop {
        at += match text[at..] {
            [] | [b'"' | ..b' ', ..] | [b':', b'/', b'/', ..] => return at,
            [b' ', ..] if !starts_string => return at,
            [b'\'', ..] if before.ends_with(b"'") => return at,
            [b'\\', b'"', ..] if before.ends_with(b"\\\"") => return at,
            [b'\\', b'n', ..] if !starts_string => return at,
            [b'\\', _, ..] => 2,
            _ => 1,
        };
    }
}

/// The offset of the `@` that ends the login, and whether the URL can only be read in that way.
fn login_length(url: &[u8]) -> Option<(usize, bool)> {
    let authority = &url[..lex::skip(url, 0, |byte| byte != b'/' && byte != b' ')];
    let (user, after_user) = split_login(authority);
    if user.iter().any(|byte| b"?#[".contains(byte)) {
        return None;
    }
    let Some(sign) = memchr::memrchr(b'@', authority) else { return long_login_length(url, authority) };
    let has_host = starts_with_host(&url[sign + 1..]);
    // This `@` may also belong to a mail address that is the user, or to the password.
    if (sign < user.len() || !has_host)
        && let Some(longer) = long_login_length(url, authority)
    {
        return Some(longer);
    }
    let is_query = starts_with_port(after_user) && after_user.contains(&b'=');
    let is_git_ref = !has_host && user.contains(&b'.') && authority.len() == url.len();
    let is_image_digest = url[sign..].starts_with(b"@sha256:");
    Some((sign, !is_query && !is_git_ref && !is_image_digest))
}

/// A slash or a space in a password makes the start of the login look like a host and a port.
fn long_login_length(url: &[u8], authority: &[u8]) -> Option<(usize, bool)> {
    let (user, after_user) = split_login(authority);
    let is_drive = user.len() == 1 && after_user.is_empty();
    if user.len() == authority.len() || user == b"localhost" || is_drive {
        return None;
    }
    let signs = || memchr::memchr_iter(b'@', url).filter(|&at| at > authority.len());
    let before_host = signs().find(|&at| starts_with_host(&url[at + 1..]));
    let sign = before_host.or_else(|| signs().next())?;
    let is_generated = values::is_generated(&url[user.len()..sign]);
    // In `github.com:owner/name@branch`, the text before the colon is a host.
    let may_be_host = user.contains(&b'.');
    if starts_with_port(after_user) {
        let has_path = url[authority.len() + 1..sign].iter().any(|byte| b"/?= ".contains(byte));
        return (is_generated && !may_be_host && !has_path && before_host.is_some()).then_some((sign, true));
    }
    match before_host {
        Some(sign) => Some((sign, is_generated || !may_be_host || after_user.contains(&b'@'))),
        None => (is_generated && !may_be_host && !after_user.contains(&b'@')).then_some((sign, true)),
    }
}

/// Whether `text` starts with a port, or with something that stands for one, and the host ends there.
fn starts_with_port(text: &[u8]) -> bool {
    let port = &text[..lex::skip(text, 0, |byte| !b"?#,".contains(&byte))];
    let is_number = !port.is_empty() && port.iter().all(u8::is_ascii_digit);
    is_number || port.eq_ignore_ascii_case(b"port") || (!port.is_empty() && values::is_variable(port))
}

/// A version, a branch or an npm scope may also follow an `@`.
fn starts_with_host(text: &[u8]) -> bool {
    let end = lex::skip(text, 0, |byte| lex::is_word_byte(byte) || byte == b'.');
    let labels: Vec<_> = text[..end].split(|&byte| byte == b'.').collect();
    let is_domain = matches!(labels[..], [_, .., top] if top.len() >= 2 && top.iter().all(u8::is_ascii_alphabetic));
    let is_address = labels.len() == 4 && labels.iter().all(|label| label.iter().all(u8::is_ascii_digit));
    is_domain || is_address || &text[..end] == b"localhost" || matches!(text[end..], [b':', b'0'..=b'9', ..])
}

fn split_login(login: &[u8]) -> (&[u8], &[u8]) {
    memchr::memchr(b':', login).map_or((login, &[]), |colon| (&login[..colon], &login[colon + 1..]))
}
