//! Holds the quick first pass to the readers: it may skip only what they would find nothing in.

use fastrand::Rng;

use super::{BASE62, HEX, data, random_text};
use crate::secrets::names::NameKind;
use crate::secrets::{candidates, scan_credentials, scan_random_text};
use crate::text::Span;

/// Each `§` is filled with a value, `NAME` with a name and `PREFIX` with the prefix of a shape.
const TEMPLATES: [&str; 22] = [
    "§",
    "§.§",
    "§:§",
    "§-§/§",
    "PREFIX§",
    r"a\nPREFIX§.§.§",
    r#""NAME": "§""#,
    r#"["NAME", "§"]"#,
    "NAME_PROD=§",
    "--NAME §",
    "Bearer §",
    "-u §:§",
    "--user §:§",
    r#"{"name": "NAME", "value": "§"}"#,
    "https://§@§",
    "https://§:§@example.org",
    r#""https://§:§/§ §@example.org""#,
    "git:§@example.org/§",
    "git:§:§@example.org",
    "git://§:§@example.org",
    "-----BEGIN PRIVATE KEY-----\n§",
    "-----BEGIN PGP PRIVATE KEY BLOCK-----\n§",
];

/// The small alphabets give values that read almost like words, and so are the easiest to miss.
const ALPHABETS: [&str; 8] = [BASE62, HEX, "0123456789", "ade", "000000000a", "etaoinsr", "ETAOINSR", "etaoinsrE1-_"];

fn strings<'a>(lists: impl Iterator<Item = &'a serde_json::Value>) -> Vec<&'a str> {
    lists.flat_map(|list| list.as_array().unwrap()).map(|text| text.as_str().unwrap()).collect()
}

fn value(random: &mut Rng) -> String {
    let alphabet = random.choice(ALPHABETS).unwrap();
    let lengths = match random.u8(..8) {
        0 => vec![8, 4, 4, 4, 12],
        1 => vec![4; 4],
        2..5 => vec![random.choice([8, 16, 32, 35]).unwrap()],
        _ => vec![random.usize(1..50)],
    };
    lengths.into_iter().map(|length| random_text(random, alphabet, length)).collect::<Vec<_>>().join("-")
}

#[test]
fn nothing_is_found_outside_of_the_candidates() {
    let data = data();
    let names = strings(data["names"].as_object().unwrap().values());
    let prefixes = strings(data["shapes"].as_array().unwrap().iter().map(|shape| &shape["prefixes"]));
    let mut random = Rng::with_seed(7);
    for template in TEMPLATES {
        let mut found = 0;
        for _ in 0..1000 {
            let mut text = template.replace("NAME", random.choice(&names).unwrap());
            text = text.replace("PREFIX", random.choice(&prefixes).unwrap());
            while text.contains('§') {
                text = text.replacen('§', &value(&mut random), 1);
            }
            let bytes = text.as_bytes();
            for scan in [scan_credentials, scan_random_text] {
                let expected = scan(bytes, &[Span::new(0, bytes.len())]);
                assert_eq!(scan(bytes, &candidates::find(bytes)), expected, "{text}");
                found += expected.len();
            }
        }
        assert!(found > 0, "{template}");
    }
}

#[test]
fn every_name_of_a_credential_has_a_keyword_however_it_is_written() {
    for name in strings(data()["names"].as_object().unwrap().values()) {
        let (start, end) = name.split_at(name.len() / 2);
        for written in [format!("my{name}"), format!("{start}_{end}_2").to_uppercase(), format!("{start}2-{end}")] {
            let is_harmless = NameKind::from_name(written.as_bytes()) == Some(NameKind::Harmless);
            assert!(is_harmless || candidates::has_keyword(written.as_bytes()), "{written}");
        }
    }
}

#[test]
fn ordinary_settings_have_no_candidates() {
    let text = r#"{
        "defaultModel": "gpt-5.3-codex",
        "packages": ["npm:@acme/tools@1.2.3", "git:github.com/acme/tools@v1", "https://example.org/acme/tools"],
        "extensions": ["!extensions/quota-panel.ts"]
    }"#;
    assert_eq!(candidates::find(text.as_bytes()), []);
}
