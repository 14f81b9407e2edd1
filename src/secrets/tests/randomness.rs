//! Measures both errors of the test for random text: secrets that show, and ordinary text that is masked.

use super::{BASE62, BODY, HEX, random_text};
use crate::schema::{Key, MCP_ROOT, MODELS_ROOT, ROOT};
use crate::secrets::Mask;
use crate::text::Source;

const SAMPLES: usize = 2000;

/// Whether eight characters in a row are still there.
fn shows(secret: &str, masked: &str) -> bool {
    (8..=secret.len()).any(|end| masked.contains(&secret[end - 8..end]))
}

#[test]
fn random_text_is_masked_under_any_name() {
    // Each alphabet has its limit on misses in 1,000, for 16 to 23 characters and for 24 to 64.
    let alphabets = [
        (BASE62.to_owned(), [2, 0]),
        (format!("{BASE62}+/"), [8, 1]),
        (format!("{BASE62}-_"), [8, 1]),
        (format!("{BASE62}-_+/=."), [30, 6]),
        (BASE62[..52].to_owned(), [3, 0]),
        (BASE62[26..].to_owned(), [5, 1]),
        (format!("{}234567", &BASE62[..26]), [5, 0]),
        (BASE62[26..52].to_owned(), [30, 6]),
        (HEX.to_owned(), [1, 0]),
    ];
    let mut random = fastrand::Rng::with_seed(4);
    for (alphabet, limits) in alphabets {
        for (lengths, limit) in [16..24, 24..65].into_iter().zip(limits) {
            let mut misses = 0;
            for _ in 0..SAMPLES {
                let length = random.usize(lengths.clone());
                let secret = random_text(&mut random, &alphabet, length);
                misses += usize::from(shows(&secret, &Mask::default().text(&format!(r#""note": "{secret}""#))));
            }
            println!("{alphabet} {lengths:?}: {misses} of {SAMPLES}");
            assert!(misses * 1000 <= limit * SAMPLES, "{alphabet} {lengths:?}: {misses} of {SAMPLES}");
        }
    }
}

#[test]
fn keys_in_blocks_and_keys_inside_other_text_are_masked() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..200 {
        let uuid = [8, 4, 4, 4, 12].map(|length| random_text(&mut random, HEX, length)).join("-");
        let license = [5; 5].map(|length| random_text(&mut random, &BASE62[..26], length)).join("-");
        for secret in [uuid, license, random_text(&mut random, BASE62, 32), random_text(&mut random, HEX, 40)] {
            for text in ["§", "https://example.org/hooks/§/send", "export OTHER=§", r"one\n§", "{note: §", "./§.json"]
            {
                let text = text.replace('§', &secret);
                assert!(!shows(&secret, &Mask::default().text(&text)), "{text}");
            }
        }
    }
}

#[test]
fn a_part_of_a_known_random_value_is_masked() {
    let mut mask = Mask::default();
    mask.learn(&Source::named("settings.json", format!(r#"{{"theme": "{BODY}"}}"#)));
    let text = format!("{}... and ...{}", &BODY[..9], BODY[32..].to_lowercase());
    assert_eq!(mask.text(&text), "*********... and ...********");
}

#[track_caller]
fn assert_readable(text: &str) {
    assert_eq!(Mask::default().text(text), text);
}

#[test]
fn ordinary_text_stays_readable() {
    let commit = random_text(&mut fastrand::Rng::with_seed(6), HEX, 40);
    let texts = [
        "git:github.com/acme/tools@§",
        "https://github.com/acme/tools.git#§",
        "https://github.com/acme/tools/commit/§",
        r#"{"commit": "§"}"#,
        "Revert § in the commits `§..§`",
        "[rules]\nsecret = \"off\"",
        "worktrees/§/.pi/settings.json",
        "npm:@acme/pi-tools@1.12.0-beta.20250101.3",
        "2025-01-15T10:30:00.000Z 9007199254740993 0.30000000000000004",
        "/tmp/.tmpZq7Lm2/app/.pi/settings.json /tmp/tmpq7x_2kz9/a/.pi/settings.json",
        "unsloth/Qwen3.6-27B-Q6_K-MTP.gguf x86_64-unknown-linux-musl",
        "maxOutputTokensForGPT5Models useXMLHttpRequestForOAuth2 weeklyQuotaCostUsd",
        "every goal is blocked: missing-auth:queen, missing-auth:worker, gate-trigger-missing",
    ];
    for text in texts {
        assert_readable(&text.replace('§', &commit));
    }
    let mut value = serde_json::json!({"commit": commit});
    Mask::default().json(&mut value);
    assert_eq!(value["commit"], commit);
}

#[test]
fn every_model_id_stays_readable() {
    for provider in crate::schema::models::PROVIDERS {
        for id in provider.models().chain(provider.retired_models()) {
            assert_readable(&format!("{id} {}/{id}:high", provider.name));
        }
    }
}

#[test]
fn our_own_keys_and_descriptions_stay_readable() {
    let schemas =
        [include_str!("../../../schemas/pi.schema.json"), include_str!("../../../schemas/pi-stack.schema.json")];
    schemas.iter().flat_map(|schema| schema.split('"')).for_each(assert_readable);
}

#[test]
fn the_whole_path_of_each_key_stays_readable() {
    for key in [&ROOT, &MODELS_ROOT, &MCP_ROOT].into_iter().flat_map(Key::descendants) {
        let steps = key.steps();
        for start in 0..steps.len() {
            assert_readable(&steps[start..].join("."));
        }
        assert_readable(&format!("/{}", steps.join("/")));
    }
}
