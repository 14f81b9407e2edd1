//! Secrets known by the name before them: `"apiKey": "…"`, `TOKEN=…`, `--password …`, `Bearer …`.

use super::{Confidence, Secret, is_word_byte, run_end, values};

/// A piece of each name in [`kind_of`].
pub(super) const ANCHORS: [&str; 16] = [
    "oken", "ecre", "pass", "auth", "arer", "ntia", "roxy", "ikey", "skey", "tkey", "ekey", "hkey", "nkey", "_key",
    "-key", " key",
];

pub(super) fn starts_with_anchor(text: &[u8]) -> bool {
    let start = text.first_chunk::<4>().map(|start| start.map(|byte| byte.to_ascii_lowercase()));
    start.is_some_and(|start| ANCHORS.iter().any(|anchor| anchor.as_bytes() == start))
}

#[derive(Clone, Copy, PartialEq)]
enum NameKind {
    Token,
    Password,
    /// A block in which each value is a secret.
    Store,
    Proxy,
}

/// By its last word, so that `maxTokens`, `tokenFile` and `apiKeyEnv` have none.
fn kind_of(name: &[u8]) -> Option<NameKind> {
    // Its last letters and digits, in lower case.
    let mut tail = [0; 16];
    let letters = name.iter().rev().filter(|byte| byte.is_ascii_alphanumeric());
    tail.iter_mut().rev().zip(letters).for_each(|(index, letter)| *index = letter.to_ascii_lowercase());
    let ends_in = |endings: &[&str]| endings.iter().any(|end| tail.ends_with(end.as_bytes()));
    let keys = ["apikey", "accesskey", "secretkey", "privatekey", "authkey", "licensekey", "subscriptionkey"];
    let is_key_variable = name.ends_with(b"_KEY") && !ends_in(&["publickey"]);
    // pi-stack's override token is a phrase that people type into a prompt.
    let is_token = ends_in(&["token"]) && !ends_in(&["overridetoken", "pagetoken", "stoptoken"]);
    if is_token || is_key_variable || ends_in(&keys) || ends_in(&["secret", "credential", "authorization", "auth"]) {
        Some(NameKind::Token)
    } else if ends_in(&["password", "passwd", "passphrase"]) || name.ends_with(b"_PASS") {
        Some(NameKind::Password)
    } else if ends_in(&["apikeys", "secrets", "credentials", "passwords"]) || name == b"tokens" {
        Some(NameKind::Store)
    } else {
        ends_in(&["proxy"]).then_some(NameKind::Proxy)
    }
}

/// Remembers how far values and blocks were read, since names turn up inside both.
#[derive(Default)]
pub(super) struct Reader {
    value_end: usize,
    store_end: usize,
}

impl Reader {
    /// Reads the name around `at` with its value, and returns the end of the name.
    pub fn read(&mut self, text: &[u8], at: usize, found: &mut Vec<Secret>) -> usize {
        let start = at - text[..at].iter().rev().take_while(|&&byte| is_word_byte(byte)).count();
        let end = run_end(text, at, is_word_byte);
        let name = &text[start..end];
        if start < self.value_end {
            return end;
        }
        if name == b"KEY-----" && text[..start].ends_with(b"PRIVATE ") {
            self.private_key(text, end, found);
        } else if name.eq_ignore_ascii_case(b"bearer") && text[end..].starts_with(b" ") {
            self.value(text, end + 1, NameKind::Token, Confidence::Likely, found);
        } else if name == b"--key" || kind_of(name).is_some() {
            self.after_name(text, name, end, found);
        }
        end
    }

    fn after_name(&mut self, text: &[u8], name: &[u8], end: usize, found: &mut Vec<Secret>) {
        let kind = kind_of(name).unwrap_or(NameKind::Token);
        let name_end = run_end(text, end, |byte| byte == b'\\');
        let name_end = name_end + quote_at(text, name_end).len();
        let is_quoted = name_end > end;
        let sign = Some(past_comments(text, name_end))
            .filter(|&sign| is_quoted && text.get(sign) == Some(&b':'))
            .unwrap_or_else(|| run_end(text, name_end, |byte| byte == b' ' || byte == b'\t'));
        let is_flag = name.starts_with(b"-");
        let value = match text.get(sign) {
            Some(b'=') => run_end(text, sign + 1, |byte| byte == b' ' && sign > name_end),
            Some(b':') => run_end(text, sign + 1, |byte| byte.is_ascii_whitespace()),
            Some(b',') if is_flag => run_end(text, sign + 1, |byte| byte.is_ascii_whitespace()),
            // A value whose colon was forgotten.
            Some(b'"') if is_quoted => sign,
            Some(_) if is_flag && name_end == end && sign > end => sign,
            _ => return,
        };
        // `token: …` and `--token …` are also how a sentence may go on.
        let is_prose = name_end == end && text[sign] != b'=' && quote_at(text, value).is_empty();
        let least = if is_prose { Confidence::Likely } else { Confidence::Doubtful };
        self.content(text, value, kind, least, found);
        // The secret may be in a comment before the value, or be the value; but it is not the next key.
        let later = past_comments(text, value);
        let is_key = || text.get(past_comments(text, text.len().min(string_end(text, later + 1) + 1))) == Some(&b':');
        if is_quoted && later > value && !(text[later..].starts_with(b"\"") && is_key()) {
            self.content(text, later, kind, least, found);
        }
    }

    fn content(&mut self, text: &[u8], value: usize, kind: NameKind, least: Confidence, found: &mut Vec<Secret>) {
        match (kind, text.get(value)) {
            (NameKind::Proxy, _) => {
                self.value_end = values::read_login(text, value + quote_at(text, value).len(), found)
            }
            (NameKind::Store, Some(b'{' | b'[')) => self.store(text, value, found),
            (_, Some(b'{' | b'[')) => {}
            _ => self.value(text, value, kind, least, found),
        }
    }

    fn value(&mut self, text: &[u8], at: usize, kind: NameKind, least: Confidence, found: &mut Vec<Secret>) {
        let at = at + usize::from(text[at..].starts_with(b"\\\""));
        let quote = quote_at(text, at);
        let mut start = at + quote.len();
        let schemes = ["Bearer ", "bearer ", "Basic ", "Token ", "token "];
        start += schemes.iter().find(|scheme| text[start..].starts_with(scheme.as_bytes())).map_or(0, |s| s.len());
        let end = match quote {
            b"\"" if !text[..at].ends_with(b"\\") => string_end(text, start),
            [] => run_end(text, start, |byte| byte > b' ' && !b"\"'\\&;,}]`".contains(&byte)),
            _ => run_end(text, start, |byte| !b"\"'\\\n\xE2".contains(&byte)),
        };
        let value = &text[start..end];
        let is_next_flag = quote.is_empty() && value.starts_with(b"-") || value.starts_with(b"--");
        let confidence = values::confidence(value, kind == NameKind::Password).filter(|_| !is_next_flag);
        if let Some(confidence) = confidence.filter(|confidence| *confidence >= least) {
            let what = if kind == NameKind::Password { "a password" } else { "a key or token" };
            found.push(Secret::new(start..end, what, confidence));
        }
        // A command that fetches the secret may hold another, so a long phrase is left open to the next name.
        if confidence == Some(Confidence::Likely) || quote.is_empty() {
            self.value_end = end;
        }
    }

    /// Each string in the block that opens at `at`, other than the names of members.
    fn store(&mut self, text: &[u8], mut at: usize, found: &mut Vec<Secret>) {
        if at < self.store_end {
            return;
        }
        let mut depth = 0;
        while let Some(&byte) = text.get(at) {
            match byte {
                b'{' | b'[' => depth += 1,
                b'}' | b']' if depth == 1 => break,
                b'}' | b']' => depth -= 1,
                b'"' | b'\'' => {
                    let close = || run_end(text, at + 1, |byte| byte != b'\'' && byte != b'\n');
                    let end = if byte == b'"' { string_end(text, at + 1) } else { close() };
                    let next = run_end(text, text.len().min(end + 1), |byte| byte.is_ascii_whitespace());
                    if text.get(next) != Some(&b':') {
                        let confidence = values::confidence(&text[at + 1..end], false);
                        found.extend(confidence.map(|it| Secret::new(at + 1..end, "a key or token", it)));
                    }
                    at = end;
                }
                _ => {}
            }
            at += 1;
        }
        self.store_end = at;
    }

    /// From the `BEGIN` line of a PEM block to its `END` line, or as far as it goes.
    fn private_key(&mut self, text: &[u8], start: usize, found: &mut Vec<Secret>) {
        let limit = run_end_before(text, start, b"-----");
        let end = memchr::memchr(b'"', &text[start..limit]).filter(|_| limit == text.len());
        let end = end.map_or(limit, |length| start + length);
        let body = &text[start..end];
        let is_opening = text[start.saturating_sub(40)..start].windows(5).any(|word| word == b"BEGIN")
            && !text[start.saturating_sub(30)..start].windows(4).any(|word| word == b"-END");
        if is_opening && body.split(|byte| !byte.is_ascii_alphanumeric()).any(|part| part.len() >= 16) {
            found.push(Secret::new(start..end, "a private key", Confidence::Certain));
            self.value_end = end;
        }
    }
}

/// Past blanks, and the few short comments that may stand between a name and its value.
fn past_comments(text: &[u8], at: usize) -> usize {
    let past_blanks = |at| run_end(text, at, |byte| byte.is_ascii_whitespace());
    let past_one = |&at: &usize| {
        let near = &text[at..text.len().min(at + 200)];
        let end = [("/*", "*/"), ("//", "\n")].into_iter().find(|(start, _)| near.starts_with(start.as_bytes()))?.1;
        Some(past_blanks(at + 2 + memchr::memmem::find(&near[2..], end.as_bytes())? + end.len()))
    };
    std::iter::successors(Some(past_blanks(at)), past_one).take(8).last().unwrap_or(at)
}

fn run_end_before(text: &[u8], start: usize, stop: &[u8]) -> usize {
    memchr::memmem::find(&text[start..], stop).map_or(text.len(), |length| start + length)
}

/// Straight or curly, since a file that does not parse is masked too.
fn quote_at(text: &[u8], at: usize) -> &'static [u8] {
    let quotes = ["\"", "'", "“", "”", "‘", "’"].map(str::as_bytes);
    quotes.into_iter().find(|quote| text[at..].starts_with(quote)).unwrap_or_default()
}

/// The closing quote of a JSON string, or else the end of its line.
fn string_end(text: &[u8], mut at: usize) -> usize {
    while let Some(&byte) = text.get(at).filter(|byte| !matches!(byte, b'"' | b'\n' | b'\r')) {
        at += if byte == b'\\' { 2 } else { 1 };
    }
    at.min(text.len())
}
