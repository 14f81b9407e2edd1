use super::Confidence::{Certain, Doubtful, Likely};
use super::*;

/// Stands in for `§` below, so that no line here looks like a leak to a scanner.
const BODY: &str = "Zq7Lm2Xv9Rt4Kp8Wn3Hs6Jd1Fb5Gc0Ya7Ue2Ti9O";

fn worst(text: &str) -> Option<Confidence> {
    find(text.replace('§', BODY).as_bytes()).iter().map(|secret| secret.confidence).max()
}

#[test]
fn secrets_are_found_and_masked_wherever_they_stand() {
    let cases = [
        ("sk-§", Certain),
        ("npm_§", Certain),
        ("curl --user 'me:§'", Likely),
        ("“hf_§”", Certain),
        (r#"{"a": "ghp_§"}"#, Certain),
        (r#"// was sk-ant-api03-§"#, Certain),
        (r#"{"a": "x\ngithub_pat_§"}"#, Certain),
        (r#"{"a": "\u0067hp_§"}"#, Certain),
        (r#"{"a": "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.§"}"#, Certain),
        (r#"{"a": "-----BEGIN RSA PRIVATE KEY-----\n§\n-----END RSA PRIVATE KEY-----"}"#, Certain),
        (r#"["git:https://me:§@example.org/a/b"]"#, Certain),
        (r#"["https://me:a/§/b@example.org/a/b"]"#, Certain),
        (r#"["git:me:§@example.org/a/b"]"#, Certain),
        (r#"["https:\/\/me:§@example.org"]"#, Certain),
        (r#"{"httpProxy": "me:p@§@proxy:8080"}"#, Certain),
        (r#"{"httpProxy": "http://me:§@proxy:8080"}"#, Certain),
        (r#"["https://§@example.org/a/b"]"#, Likely),
        (r#"["https://example.org/mcp?api_key=§&x=1"]"#, Likely),
        (r#"{"shellCommandPrefix": "export A=1 MY_KEY=\"§\"; "}"#, Likely),
        (r#"{"a": "curl -H 'Authorization: Bearer §'"}"#, Likely),
        (r#"{"a": "curl -u me:§ host"}"#, Likely),
        (r#"{"a": "tool --token § run"}"#, Likely),
        (r#"{"npmCommand": ["npm", "--//host/:_authToken=§"]}"#, Likely),
        ("[\"--api-key\",\n \"§\"]", Likely),
        (r#"{"apiKeys": {"a": "$A", "b": {"key": "§"}}}"#, Likely),
        (r#"{"apiKey": "!fetch --password §"}"#, Likely),
        (r#"{"password": "two words \" §"}"#, Likely),
        ("{'x-api-key': '§'", Likely),
        ("{“token”: “§”}", Likely),
        ("{token: §}", Likely),
        (r#"{"httpProxy": "http://me:!§@proxy:8080"}"#, Certain),
        (r#"["https://me:http§@example.org/a/b"]"#, Certain),
        (r#"{"apiKey": /* live */ "§"}"#, Likely),
        ("{\"apiKey\": // live\n \"§\"}", Likely),
        ("{\"apiKey\"\n : \"§\"}", Likely),
        (r#"{"password": /*§*/ ""}"#, Likely),
        ("curl --user=me:§", Likely),
        (r#"{"token" "§"#, Likely),
        (r#"{"token": "your-§"}"#, Doubtful),
    ];
    // The quick pass steps two bytes at a time, in blocks.
    for (shift, (text, confidence)) in (0..18).flat_map(|shift| cases.map(|case| (shift, case))) {
        let text = &(" ".repeat(shift) + text);
        assert_eq!(worst(text), Some(confidence), "{text}");
        let text = text.replace('§', BODY);
        let masked = Mask::default().text(&text);
        assert!(!masked.contains(&BODY[30..]) && !masked.contains(&BODY[..6]), "{masked}");
        assert_eq!(masked.len(), text.len());
    }
}

#[test]
fn what_only_stands_for_a_secret_is_left_alone() {
    let cases = [
        r#"{"apiKey": "${A}", "token": "$TOKEN", "secret": "OPENAI_API_KEY", "password": "!pass show x1"}"#,
        r#"{"providerBudgetOverrideToken": "budget-override-2:", "overrideToken": "let-me-in-123"}"#,
        r#"{"reserveTokens": 16384, "maxTokens": "200000", "tokens": 5, "token": true, "tokenFile": "a1/b2/c3.txt"}"#,
        r#"{"statusKey": "ctrl+shift+f12", "apiKeyEnv": "MY_KEY_2", "privateKey": "~/.ssh/id_ed25519"}"#,
        r#"["git:git@github.com:a/b@v1", "ssh://git@host:22/a", "npm:@a/sk-learn-helper-for-notebooks@1.0.0"]"#,
        r#"["https://x-access-token:${TOKEN}@host/a", "http://localhost:8080/@me", "git:host:a/b@v1"]"#,
        r#"{"a": "export GH_TOKEN=$(gh auth token); tool --token --verbose", "b": "task-0123456789abcdef01234567"}"#,
        "a secret: keep the token in `auth.json`",
    ];
    for text in cases {
        assert_eq!(worst(text), None, "{text}");
    }
    assert_eq!(
        worst(r#"{"apiKeys": {"a": "placeholder"}, "apiKey": "ollama", "b": "http://user:pass@h"}"#),
        Some(Doubtful)
    );
}

#[test]
fn a_learnt_secret_is_masked_without_its_name_and_in_part() {
    let mut mask = Mask::default();
    mask.learn(&crate::text::Source::named(
        "settings.json",
        br#"{"password": "Tr0ub4dor", "token": "a1b2c3d4\/e5f6g7h8"}"#,
    ));
    assert_eq!(mask.text("`tr0ub4dor`, a1b2c3d4/e5f6… and Tr0ub4"), "`*********`, *************… and Tr0ub4");
}

#[test]
fn no_mixture_of_pieces_panics_or_moves_a_byte() {
    let pieces = "token|password|apiKeys|Bearer |--key|httpProxy|ghp_|eyJ|://|git:| -u |\\u0041|\\|\"|'|“|:|=|,|@|{|}|[| |\n|é|\
                  -----BEGIN PRIVATE KEY-----|abc123abc123abc123";
    let pieces: Vec<_> = pieces.split('|').collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let text: String = (0..random.usize(1..12)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let mut mask = Mask::default();
        mask.learn(&crate::text::Source::named("settings.json", text.as_bytes()));
        assert_eq!(mask.file(&Source::named("other.json", text.as_bytes())).len(), text.len());
    }
}

#[test]
fn an_at_sign_in_a_path_makes_no_password_of_a_port() {
    for url in ["https://example.org:8443/a@b.org", "ssh://example.org:a/b@v1.2", "https://[::1]/a@b.org"] {
        assert_eq!(worst(url), None, "{url}");
    }
}
