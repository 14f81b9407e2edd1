//! Credentials that are known by their name: `"apiKey": "…"`, `TOKEN=…`, `?key=…`, `--password …`, `Bearer …`.

use super::names::NameKind;
use super::{Confidence, Secret, candidates, lex, urls};
use crate::text::Span;

/// The words that may stand before the credential in an `Authorization` header.
const SCHEMES: [&str; 5] = ["Bearer ", "bearer ", "Basic ", "Token ", "token "];

/// How far from its `value` the `name` of a pair may be.
const MAX_PAIR_DISTANCE: usize = 200;

/// Local servers take any key, and people give them a short word. A longer `key` in a login file is a passphrase.
const MIN_PASSPHRASE_LENGTH: usize = 16;

/// Where the value of a name starts.
#[derive(Clone, Copy)]
struct AssignedValue {
    value: usize,
    form: Form,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// The text can only be an assignment: `"token": …` or `TOKEN=…`.
    Clear,
    /// The text may also be a sentence: `token: see below`.
    Prose,
    /// The text may also be two items of a list: `"token", "name"`.
    List,
}

pub struct AssignmentReader<'a> {
    text: &'a [u8],
    is_login_file: bool,
    /// A name before this offset is inside a value that was already read.
    value_end: usize,
    /// The end of the last block that was read, and of the last that was read under a name such as `keys`.
    block_end: usize,
    key_block_end: usize,
}

impl<'a> AssignmentReader<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { text, is_login_file: false, value_end: 0, block_end: 0, key_block_end: 0 }
    }

    pub fn for_login_file(text: &'a [u8]) -> Self {
        Self { is_login_file: true, ..Self::new(text) }
    }

    /// Reads the value of `word`, if it is the name of a credential.
    pub fn read(&mut self, word: Span, found: &mut Vec<Secret>) {
        if word.start < self.value_end {
            return;
        }
        let name = &self.text[word.range()];
        if name == b"-u" || name == b"--user" {
            let start = lex::skip(self.text, word.end, |byte| b"=, \\\"'".contains(&byte));
            let end = lex::skip(self.text, start, |byte| byte > b' ' && !b"\\\"'".contains(&byte));
            self.value_end = end;
            found.extend(urls::read_user_argument(self.text, Span::new(start, end)));
        } else if name.eq_ignore_ascii_case(b"bearer") && self.text[word.end..].starts_with(b" ") {
            self.read_scalar(AssignedValue { value: word.end + 1, form: Form::Prose }, NameKind::Token, found);
        } else if candidates::has_keyword(name)
            && let Some(assignment) = self.assignment(word)
            && !self.is_boolean(assignment.value)
            && let Some(kind) = self.kind(word, assignment)
        {
            self.read_value(assignment, kind, found);
            if let Some(value) = self.value_after_comment(assignment.value) {
                self.read_value(AssignedValue { value, ..assignment }, kind, found);
            }
        }
    }

    /// In `proxy=false,token=…`, the rest of the text is not part of the value.
    fn is_boolean(&self, value: usize) -> bool {
        let rest = &self.text[value..];
        matches!(rest.strip_prefix(b"true").or(rest.strip_prefix(b"false")), Some([b',' | b'\n' | b'\r' | b'}', ..]))
    }

    fn kind(&self, word: Span, assignment: AssignedValue) -> Option<NameKind> {
        match &self.text[word.range()] {
            b"value" | b"Value" => self.kind_of_pair(word, assignment.value),
            b"--key" => Some(NameKind::Token),
            b"key" if self.is_login_file && self.is_passphrase(assignment) => Some(NameKind::Token),
            name if assignment.form == Form::List => {
                let kind = NameKind::from_name(name).filter(|kind| kind.is_credential())?;
                // In `{"token", "…"}` the comma is a mistyped colon.
                Some(if self.is_in_object(assignment.value) { kind } else { NameKind::Key })
            }
            name => NameKind::from_name(name).filter(|kind| *kind != NameKind::Harmless),
        }
    }

    fn is_passphrase(&self, assignment: AssignedValue) -> bool {
        let (span, is_quoted) = self.scalar_span(assignment.value);
        assignment.form == Form::Clear && is_quoted && span.range().len() >= MIN_PASSPHRASE_LENGTH
    }

    /// Looks for the sign after a name. The sign may be wrong or missing, since the file need not parse.
    fn assignment(&self, name: Span) -> Option<AssignedValue> {
        let text = self.text;
        let name_end = lex::skip_quote(text, name.end);
        let (is_quoted, is_flag) = (name_end > name.end, text[name.start] == b'-');
        let sign = match is_quoted {
            true => lex::skip_comments(text, name_end),
            false => lex::skip(text, name_end, |byte| byte == b' ' || byte == b'\t'),
        };
        let after = |length| lex::skip_whitespace(text, sign + length);
        let form_at = |value| if is_quoted || lex::skip_quote(text, value) > value { Form::Clear } else { Form::Prose };
        let (value, form) = match text[sign..] {
            [b':', b'/', b'/', ..] if !is_quoted => return None,
            [b'=', b'>', ..] | [b':', b'=', ..] => (after(2), Form::Clear),
            [b':', b':', ..] if is_quoted => (after(2), Form::Clear),
            [b'=', ..] if sign == name.end => (sign + 1, Form::Clear),
            [b'=', ..] => (lex::skip(text, sign + 1, |byte| byte == b' '), Form::Clear),
            [b':', ..] => (after(1), form_at(after(1))),
            [b',', ..] if is_quoted && is_flag => (after(1), Form::Clear),
            [b',', ..] if is_quoted && text[after(1)..].starts_with(b"\"") => (after(1), Form::List),
            [b';', ..] if is_quoted && text[after(1)..].starts_with(b"\"") => (after(1), Form::Clear),
            [b'"', ..] if is_quoted => (sign, Form::Clear),
            [first, ..] if is_quoted && sign > name_end && first.is_ascii_alphanumeric() => (sign, Form::Prose),
            [_, ..] if is_flag && !is_quoted && sign > name_end => (sign, form_at(sign)),
            _ => return None,
        };
        Some(AssignedValue { value, form })
    }

    /// Whether what follows the string at `value` cannot follow an item of a list.
    fn is_in_object(&self, value: usize) -> bool {
        let mut next = self.after_string(lex::string_end(self.text, value + 1));
        if self.text[next..].starts_with(b",") {
            next = lex::skip_comments(self.text, next + 1);
        }
        matches!(self.text[next..], [] | [b'}', ..]) || self.starts_member(next)
    }

    /// The secret may be in a comment before the value, or be the value. It is never the next name.
    fn value_after_comment(&self, at: usize) -> Option<usize> {
        let text = self.text;
        let later = lex::skip_comments(text, at);
        if later == at || text[at] != b'/' {
            return None;
        }
        (!self.starts_member(later)).then_some(later)
    }

    /// Whether a string and a colon start at `at`.
    fn starts_member(&self, at: usize) -> bool {
        self.text[at..].starts_with(b"\"") && self.is_member_name(lex::string_end(self.text, at + 1))
    }

    /// Whether a colon follows the string that closes at `end`.
    fn is_member_name(&self, end: usize) -> bool {
        self.text[self.after_string(end)..].starts_with(b":")
    }

    /// The offset of what follows the string that closes at `end`.
    fn after_string(&self, end: usize) -> usize {
        lex::skip_comments(self.text, self.text.len().min(end + 1))
    }

    /// In `{"name": "API_KEY", "value": "…"}`, the name is another member of the same object.
    fn kind_of_pair(&self, word: Span, value: usize) -> Option<NameKind> {
        let is_inside = |byte: &&u8| !matches!(byte, b'{' | b'}');
        let before = self.text[..word.start].iter().rev().take(MAX_PAIR_DISTANCE).take_while(is_inside).count();
        let after = self.text[value..].iter().take(MAX_PAIR_DISTANCE).take_while(is_inside).count();
        let object = &self.text[word.start - before..value + after];
        let words: Vec<_> = lex::words(object).map(|word| &object[word.range()]).collect();
        let is_label =
            |word: &[u8]| ["name", "key", "header"].iter().any(|it| word.eq_ignore_ascii_case(it.as_bytes()));
        let names = words.windows(2).filter(|pair| is_label(pair[0])).map(|pair| pair[1]);
        names.filter_map(NameKind::from_name).find(|kind| *kind != NameKind::Harmless)
    }

    fn read_value(&mut self, assignment: AssignedValue, kind: NameKind, found: &mut Vec<Secret>) {
        let (text, at) = (self.text, assignment.value);
        match text.get(at) {
            Some(b'{' | b'[') if kind == NameKind::Proxy => {}
            Some(b'{') if text[at..].starts_with(b"{{") => {}
            Some(b'{') => self.read_block(at, kind.in_object(), found),
            Some(b'[') => self.read_block(at, kind, found),
            _ if kind == NameKind::Proxy => self.read_proxy(lex::skip_quote(text, at), found),
            _ => self.read_scalar(assignment, kind, found),
        }
    }

    /// A proxy with a scheme is read like any other URL.
    fn read_proxy(&mut self, start: usize, found: &mut Vec<Secret>) {
        let text = self.text;
        if !text[lex::skip(text, start, lex::is_word_byte)..].starts_with(b"://") {
            self.value_end = lex::skip(text, start, |byte| byte > b' ' && byte != b'"');
            urls::read_login(&text[..self.value_end], start, found);
        }
    }

    fn read_scalar(&mut self, assignment: AssignedValue, kind: NameKind, found: &mut Vec<Secret>) {
        let (span, is_quoted) = self.scalar_span(assignment.value);
        let value = &self.text[span.range()];
        let is_next_flag = value.starts_with(b"--") || (!is_quoted && matches!(value, [b'-', _]));
        let is_count = !is_quoted && value.len() < 12 && value.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'.'));
        let is_value = !is_next_flag && (!is_count || kind == NameKind::Password);
        let secret = self.secret(span, kind).filter(|secret| is_value && self.fits(secret, assignment.form));
        found.extend(secret);
        // A phrase, such as a command that fetches the secret, may hold other names.
        if !is_quoted || secret.is_some_and(|secret| secret.confidence == Confidence::Likely) {
            self.value_end = span.end;
        }
    }

    /// Whether a value counts although the text around it has another reading.
    fn fits(&self, secret: &Secret, form: Form) -> bool {
        match form {
            Form::Clear => true,
            Form::Prose => {
                let has_digit = self.text[secret.span.range()].iter().any(u8::is_ascii_digit);
                let ends_value = matches!(self.text.get(secret.span.end), Some(b'}' | b',' | b'"' | b'\''));
                secret.confidence >= Confidence::Likely || has_digit || ends_value
            }
            Form::List => !self.is_member_name(secret.span.end),
        }
    }

    /// The value that starts at `at`, without its quotes and scheme, and whether it has quotes.
    fn scalar_span(&self, at: usize) -> (Span, bool) {
        let text = self.text;
        let inside = if text[at..].starts_with(b"`") { at + 1 } else { lex::skip_quote(text, at) };
        let scheme = SCHEMES.iter().find(|scheme| text[inside..].starts_with(scheme.as_bytes()));
        let start = inside + scheme.map_or(0, |scheme| scheme.len());
        let end = match &text[at..inside] {
            b"\"" => lex::string_end(text, lex::skip_stray_quote(text, start)),
            b"`" => lex::skip(text, start, |byte| !b"`\n".contains(&byte)),
            // The next flag has a value of its own.
            b"" if text[start..].starts_with(b"--") => start,
            // The query of a URL has names of its own.
            b"" if text[start..].starts_with(b"http://") || text[start..].starts_with(b"https://") => start,
            b"" => lex::skip(text, start, |byte| byte > b' ' && !b"\"'\\&;,}]`".contains(&byte)),
            // Each curly quote starts with the byte E2.
            _ => lex::skip(text, start, |byte| !b"\"'\\\n\xE2".contains(&byte)),
        };
        (Span::new(start, end), inside > at)
    }

    /// Reads each string in the list or object that opens at `at`, except the names of members.
    fn read_block(&mut self, mut at: usize, kind: NameKind, found: &mut Vec<Secret>) {
        if at < self.block_end || (kind == NameKind::Key && at < self.key_block_end) {
            return;
        }
        let text = self.text;
        let (mut depth, mut is_harmless) = (0, false);
        while let Some(&byte) = text.get(at) {
            match byte {
                b'{' | b'[' => depth += 1,
                b'}' | b']' if depth == 1 => break,
                b'}' | b']' => depth -= 1,
                b',' => is_harmless = false,
                b'"' | b'\'' => {
                    let (span, _) = self.scalar_span(at);
                    if self.is_member_name(span.end) {
                        is_harmless = NameKind::from_name(&text[span.range()]) == Some(NameKind::Harmless);
                    } else if !is_harmless {
                        found.extend(self.secret(span, kind));
                    }
                    at = span.end;
                }
                _ => {}
            }
            at += 1;
        }
        if kind == NameKind::Key { self.key_block_end = at } else { self.block_end = at }
    }

    fn secret(&self, span: Span, kind: NameKind) -> Option<Secret> {
        let written = &self.text[span.range()];
        let decoded = lex::unescape(written);
        let confidence = kind.confidence(decoded.as_ref().map_or(written, String::as_bytes))?;
        let what = if kind == NameKind::Password { "a password" } else { "a key or token" };
        Some(Secret::new(span, what, confidence))
    }
}
