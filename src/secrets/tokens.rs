//! Credentials that say what they are by how they start.

use super::{Confidence, Secret, is_word_byte, run_end, values};

/// The prefix, the fewest characters that follow it, and what it is.
pub(super) const PREFIXES: [(&str, usize, &str); 24] = [
    ("sk-", 20, "an API key"),
    ("sk_live_", 16, "a Stripe key"),
    ("gsk_", 20, "a Groq key"),
    ("xai-", 40, "an xAI key"),
    ("pplx-", 30, "a Perplexity key"),
    ("tvly-", 20, "a Tavily key"),
    ("hf_", 30, "a Hugging Face token"),
    ("AIza", 30, "a Google API key"),
    ("ya29.", 30, "a Google access token"),
    ("AKIA", 16, "an AWS access key"),
    ("ASIA", 16, "an AWS access key"),
    ("ghp_", 20, "a GitHub token"),
    ("gho_", 20, "a GitHub token"),
    ("ghu_", 20, "a GitHub token"),
    ("ghs_", 20, "a GitHub token"),
    ("ghr_", 20, "a GitHub token"),
    ("github_pat_", 20, "a GitHub token"),
    ("glpat-", 20, "a GitLab token"),
    ("npm_", 30, "an npm token"),
    ("pypi-AgE", 30, "a PyPI token"),
    ("xoxb-", 20, "a Slack token"),
    ("xoxp-", 20, "a Slack token"),
    ("hooks.slack.com/services/T", 20, "a Slack webhook"),
    ("eyJ", 30, "a signed web token"),
];

/// The first bytes of each prefix's anchor, which rule out most places at a glance.
const ANCHOR_STARTS: [u16; PREFIXES.len()] = {
    let (mut starts, mut index) = ([0; PREFIXES.len()], 0);
    while index < starts.len() {
        starts[index] = start_of(anchor(PREFIXES[index].0).as_bytes());
        index += 1;
    }
    starts
};

const fn start_of(text: &[u8]) -> u16 {
    u16::from_le_bytes([text[0], text[1]])
}

/// The end of a prefix. Most package entries start with `npm`, so there it is one byte shorter.
pub(super) const fn anchor(prefix: &str) -> &str {
    let length = if matches!(prefix.as_bytes(), b"npm_" | [_, _, _]) { 3 } else { 4 };
    prefix.split_at(prefix.len() - length).1
}

/// Reads the token whose anchor may start at `at`, and says how far it looked.
pub(super) fn read(text: &[u8], at: usize, found: &mut Vec<Secret>) -> usize {
    let ours = start_of(&text[at..]);
    if !ANCHOR_STARTS.contains(&ours) {
        return at;
    }
    let start =
        PREFIXES.iter().zip(ANCHOR_STARTS).filter(|(_, start)| ours == *start).find_map(|(token @ (prefix, ..), _)| {
            let body = at + anchor(prefix).len();
            text.get(..body)?.strip_suffix(prefix.as_bytes()).is_some_and(ends_word).then_some((body, *token))
        });
    let Some((body, (prefix, shortest, what))) = start else { return at };
    let joint = match prefix {
        "eyJ" | "ya29." => b'.',
        _ if prefix.contains('/') => b'/',
        _ => b'-',
    };
    let end = run_end(text, body, |byte| is_word_byte(byte) || byte == joint);
    let rest = &text[body..end];
    let has_three_parts = || rest.split(|&byte| byte == b'.').count() >= 3;
    if rest.len() >= shortest && is_generated(rest) && (prefix != "eyJ" || has_three_parts()) {
        let confidence = if values::is_sample(rest) { Confidence::Doubtful } else { Confidence::Certain };
        found.push(Secret::new(body - prefix.len()..end, what, confidence));
    }
    end
}

/// `\n` and `%20` end a word too, although they end in a letter or a digit.
fn ends_word(before: &[u8]) -> bool {
    matches!(before, [.., b'\\', _] | [.., b'%', _, _]) || !before.last().is_some_and(u8::is_ascii_alphanumeric)
}

/// Not a name made of words, such as `sk-learn-helper-for-notebooks`.
fn is_generated(text: &[u8]) -> bool {
    let has = |class: fn(&u8) -> bool| text.iter().any(class);
    text.split(|byte| !byte.is_ascii_alphanumeric()).any(|part| part.len() >= 16)
        || (has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase) && has(u8::is_ascii_digit))
}
