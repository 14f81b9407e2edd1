use super::Confidence::{Certain, Likely, Placeholder, Possible};
use super::*;

mod candidates;
mod randomness;

/// This stands for `§` below, so that no line here looks like a leak to a scanner.
const BODY: &str = "Zq7Lm2Xv9Rt4Kp8Wn3Hs6Jd1Fb5Gc0Ya7Ue2Ti9O";

fn worst(text: &str) -> Option<Confidence> {
    credentials(text.replace('§', BODY).as_bytes()).iter().map(|secret| secret.confidence).max()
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
        (r#"{"token": "example-§"}"#, Placeholder),
        (r#"{"apiKey" §}"#, Likely),
        (r#"{"apiKey" => "§"}"#, Likely),
        (r#"{"apiKey": `§`}"#, Likely),
        (r#"{"apiKey": ["§"]}"#, Likely),
        (r#"{"apiKey": {"prod": {"value": "§"}}}"#, Likely),
        (r#"{"auth": {"type": "basic", "data": "§"}}"#, Likely),
        (r#"[{"name": "API_KEY", "type": "text", "value": "§"}]"#, Likely),
        (r#"[{"value": "§", "key": "X-Api-Key"}]"#, Likely),
        (r#"["https://example.org/v1?a=1&key=§"]"#, Likely),
        (r#"["AUTH=https://example.org/v1?key=§"]"#, Likely),
        (r#"["--header", "X-Api-Key: §"]"#, Likely),
        (r#"["-u", "me:§"]"#, Likely),
        (r#"[["X-Api-Key", "§"]]"#, Likely),
        ("proxy=false,token=§", Likely),
        ("tool --no-auth --token=§", Likely),
        (r#"{"httpProxy": "me:a/§@proxy:80"}"#, Certain),
        ("http://me:a/§@proxy", Certain),
        ("https://me:12/§@example.org", Certain),
        ("https://me:{§}@example.org", Certain),
        (r#"{"text": "{\"apiKey\": \"§\"}"}"#, Likely),
        (r#"{"a": "Server=db;Password=§;"}"#, Likely),
        (r#"{"a": "-----BEGIN PGP PRIVATE KEY BLOCK-----\n§"}"#, Certain),
        (r#"{"a": "https:\/\/example.org\/?token=§"}"#, Likely),
    ];
    for (text, confidence) in cases {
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
        Some(Placeholder)
    );
}

#[test]
fn a_known_secret_is_masked_without_its_name_and_in_part() {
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
        assert_eq!(mask.file_part(&Source::named("other.json", text.as_bytes()), 0..text.len()).len(), text.len());
    }
}

#[test]
fn a_part_of_a_file_is_masked_as_it_is_in_the_whole_file() {
    let text = r#"{"pwd": "a", "token": "tiger-tiger", "password": "correct horse battery", "x": "§",
        "copies": ["a", "tiger-tiger", "a correct horse"]}"#;
    let source = Source::named("settings.json", text.replace('§', BODY));
    let mut mask = Mask::default();
    mask.learn(&source);
    let length = source.bytes().len();
    let whole = mask.file_part(&source, 0..length);
    assert!(whole.ends_with(br#"["*", "***********", "a *************"]}"#));
    for start in 0..length {
        for end in start..=length.min(start + 20) {
            assert_eq!(*mask.file_part(&source, start..end), whole[start..end], "{start}..{end}");
        }
    }
}

#[test]
fn an_at_sign_in_a_path_makes_no_password_of_a_port() {
    for url in ["https://example.org:8443/a@b.org", "ssh://example.org:a/b@v1.2", "https://[::1]/a@b.org"] {
        assert_eq!(worst(url), None, "{url}");
    }
}

const BASE62: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
const HEX: &str = "0123456789abcdef";

fn random_text(random: &mut fastrand::Rng, alphabet: &str, length: usize) -> String {
    (0..length).map(|_| char::from(alphabet.as_bytes()[random.usize(..alphabet.len())])).collect()
}

fn data() -> serde_json::Value {
    serde_json::from_str(include_str!("../../../schemas/credentials.json")).unwrap()
}

#[test]
fn every_shape_is_certain_and_has_its_own_name() {
    let mut random = fastrand::Rng::with_seed(2);
    for shape in data()["shapes"].as_array().unwrap() {
        assert!(shape["min"].as_u64().unwrap() >= super::shapes::MIN_BODY_LENGTH as u64, "{shape}");
        let length = shape["max"].as_u64().unwrap_or(shape["min"].as_u64().unwrap() + 8) as usize;
        for (prefix, alphabet) in shape["prefixes"].as_array().unwrap().iter().flat_map(|it| [(it, BASE62), (it, HEX)])
        {
            let mut body = random_text(&mut random, alphabet, length);
            for dot in 1..shape["parts"].as_u64().unwrap_or(1) as usize {
                body.replace_range(dot * 4..=dot * 4, ".");
            }
            let text = format!("\"{}{body}\"", prefix.as_str().unwrap());
            let expected = (Span::new(1, text.len() - 1), shape["what"].as_str().unwrap(), Certain);
            let found: Vec<_> =
                credentials(text.as_bytes()).iter().map(|it| (it.span, it.what, it.confidence)).collect();
            assert_eq!(found, [expected], "{text}");
        }
    }
}

#[test]
fn tokens_without_a_prefix_are_known_by_their_two_parts() {
    let mut random = fastrand::Rng::with_seed(3);
    let zai = format!("{}.{}", random_text(&mut random, HEX, 32), &BODY[..16]);
    for token in [zai, format!("{}.{}", &BODY[..8], &BODY[8..]), format!("7301948265:{}", &BODY[..35])] {
        assert_eq!(worst(&token), Some(Certain), "{token}");
    }
}

#[test]
fn a_random_value_is_likely_under_each_name_of_a_credential() {
    let names = "key openaiKey apiKey2 GITHUB_PAT API_KEY_PROD AWS_BEARER_TOKEN_BEDROCK x-goog-api-key pwd dbPass \
                 clientSecret refresh access Cookie authHeader secretKeyBase credentials jwt hmacKey accessKeyId";
    for name in names.split(' ') {
        assert_eq!(worst(&format!(r#"{{"{name}": "§"}}"#)), Some(Likely), "{name}");
    }
    for name in ["publicKey", "cacheKey", "keyId", "tokenHash", "clientId", "compat", "author", "keyboard"] {
        assert_eq!(worst(&format!(r#"{{"{name}": "§"}}"#)), None, "{name}");
    }
}

#[test]
fn a_password_in_a_url_may_hold_any_character() {
    let marks = (' '..='~').filter(|mark| !mark.is_alphanumeric()).chain(['é']);
    let passwords = marks.flat_map(|it| [format!("{it}Zq7Lm2Xv"), format!("Zq7Lm2{it}Xv9R"), format!("Zq7Lm2Xv{it}")]);
    for password in passwords.chain(["p@ss/w0rd", "1234", "hunter"].map(String::from)) {
        for user in ["bob", "CORP\\bob", "bob@corp.example", ""] {
            let text = serde_json::to_string(&format!("https://{user}:{password}@git.example.org/a/b@v1")).unwrap();
            assert_eq!(worst(&text), Some(Certain), "{text}");
            assert!(Mask::default().text(&text).contains("****@git.example.org/a/b@v1"), "{text}");
        }
    }
}

#[test]
fn harmless_values_are_not_reported() {
    let values = [
        "git:github.com/acme/tools@sk-JIRA-1234-Fix-login-flow",
        "git:github.com:tools@main",
        "sk-2024-01-15-release-candidate-v2",
        "sk-no-key-required",
        "sk-1234567890abcdef1234567890abcdef",
        "sk-ant-api03-xxxxxxxxxxxxxxxxxxxxxxxxxxxx",
        "ghp_000000000000000000000000000000000000",
        "hf_hub_download_timeout_in_seconds_for_models",
        "npm_config_registryForInternalPackagesOnly",
        "ASIAPACIFICSOUTHEASTREGION",
        "AKIAIOSFODNN7EXAMPLE",
        "sha512-§",
        "-----BEGIN PUBLIC KEY-----\\n§\\n-----END PUBLIC KEY-----",
        "-----BEGIN PRIVATE KEY-----\\n...\\n-----END PRIVATE KEY-----",
        "http://localhost:PORT/?user=me@corp.example",
        "http://proxy:${PORT}/users/me@corp.example",
        "http://proxy:8080?user=me@corp.example",
        "https://example.org?from=a:b@corp.example",
        "https://registry.example.org:4873/@scope/name@1.0.0",
        "http://proxy:8080 belongs to me@corp.example",
        "docker://node:22@sha256:0a1b2c",
        "file://C:/Users/me@corp.example/a",
        "https://github.com:acme/tools@release.next",
        "git:github.com/acme/tools@sk-fix-§",
        "docker run -u 1000:1000 image",
    ];
    let gaps = [
        "__TOKEN__",
        "$TOKEN",
        "$token",
        "${T}",
        "<password>",
        "{{ token }}",
        "%TOKEN%",
        "***",
        "xxx",
        "PASSWORD",
        "%s",
        "$1",
        "#{token}",
        "%3Ctoken%3E",
        "my-token",
        "ghp_xxx",
        "$gh_token2",
    ];
    let urls = gaps.map(|gap| format!("https://oauth2:{gap}@gitlab.example/a/b"));
    for value in values.into_iter().chain(urls.iter().map(String::as_str)) {
        assert!(worst(&format!(r#"{{"a": "{value}"}}"#)) <= Some(Possible), "{value}");
    }
    let dummies = [
        "ollama",
        "lm-studio",
        "sk-no-key-required",
        "$A",
        "MY_KEY",
        "!get-key",
        "oauth2-pkce",
        "/Users/me/id_ed25519",
    ];
    for value in dummies {
        assert!(worst(&format!(r#"{{"apiKey": "{value}"}}"#)) <= Some(Possible), "{value}");
    }
}

#[test]
fn a_value_under_the_name_of_a_credential_is_masked_at_any_length() {
    use serde_json::json;

    assert_eq!(
        Mask::default().text(r#"{"pwd": "a", "token": "$up3r5ecret"}"#),
        r#"{"pwd": "*", "token": "***********"}"#
    );
    assert_eq!(mask_at("/db/password", json!(1234)), "****");
    assert_eq!(mask_at("/apiKeys/work", json!(["ab", "$KEY"])), json!(["**", "$KEY"]));
    assert_eq!(mask_at("/db", json!({"user": "me", "pwd": "ab"})), json!({"user": "me", "pwd": "**"}));
    assert_eq!(mask_at("/auth/method", json!("device")), "device");

    let mut mask = Mask::default();
    mask.learn(&Source::named("settings.json", r#"{"password": "the", "httpProxy": "me:q7@proxy"}"#));
    assert_eq!(mask.text("me:q7@proxy"), "me:**@proxy");
    assert_eq!(mask.text("pwd=!tiger"), "pwd=******");
    assert_eq!(mask.text(r#"the value is "the""#), r#"the value is "***""#);
}

#[test]
fn a_short_value_is_masked_in_text_that_does_not_parse() {
    let texts = ["{apiKey: §}", r#"{"apiKey"; "§"}"#, r#""X-Api-Key: §""#, r#""Bearer §""#];
    for text in texts {
        assert_eq!(Mask::default().text(&text.replace('§', "tiger")), text.replace('§', "*****"));
    }
}

#[test]
fn a_comma_in_place_of_a_colon_does_not_uncover_a_value() {
    for text in [r#"{"apiKey", "§"}"#, r#"{"token", "§", "theme": "dark"}"#, r#"{"password", "§""#] {
        assert_eq!(Mask::default().text(&text.replace('§', "old tiger")), text.replace('§', "*********"));
    }
    for text in [r#"["token", "name"]"#, r#"["auth", "read", "write"]"#, r#"{"unit": "token", "period": "weekly"}"#] {
        assert_eq!(Mask::default().text(text), text);
    }
}

#[test]
fn a_long_key_of_words_counts_only_in_a_login_file() {
    let file = |key: &str| format!(r#"{{"local": {{"type": "api_key", "key": "{key}"}}}}"#);
    assert_eq!(credentials_in_login_file(file("correct horse battery").as_bytes()).len(), 1);
    assert_eq!(credentials_in_login_file(file("horse").as_bytes()), []);
    assert_eq!(worst(&file("correct horse battery")), None);
}

#[test]
fn a_stray_quote_or_colon_does_not_uncover_a_value() {
    for text in [r#"{"apiKey": ""tiger"}"#, r#"{"password": "ab"tiger"}"#, r#"{"password":: "tiger"}"#] {
        assert!(!Mask::default().text(text).contains("tiger"), "{text}");
    }
}

#[test]
fn a_password_in_capitals_is_masked_unless_it_names_a_credential() {
    assert_eq!(mask_at("/password", "HUNTER_2".into()), "********");
    assert_eq!(mask_at("/password", "DB_PASSWORD".into()), "DB_PASSWORD");
}

#[test]
fn a_fingerprint_stays_what_users_have_stored() {
    assert_eq!(fingerprint(b"a"), "e40c292c");
}
