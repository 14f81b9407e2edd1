//! A message that does not fit in a line moves to the help. `Output::json` checks the width.

use serde_json::{Value, json};

use crate::support::{SETTINGS, Sandbox};

fn first_finding(sandbox: &Sandbox, args: &[&str]) -> Value {
    sandbox.run(&[args, &["--format", "json"]].concat()).json()["findings"][0].take()
}

#[test]
fn a_message_moves_to_the_help_only_if_it_does_not_fit() {
    let sandbox = Sandbox::repository();
    sandbox.write("pilot-lint.toml", "[rules]\nmissing-path = \"note\"\n");
    let name = |length| "n".repeat(length);
    // With the level `note`, the first headline is exactly 100 columns wide.
    for (length, field) in [(43, "message"), (44, "help"), (200, "help")] {
        sandbox.write(SETTINGS, json!({"skills": [name(length)]}).to_string());
        let finding = first_finding(&sandbox, &[]);
        assert!(finding[field].as_str().unwrap().contains(&format!("there is no .pi/{}", name(length))), "{finding}");
    }
}

#[test]
fn a_short_message_also_says_that_it_is_approved() {
    let providers = |list: &[&str]| {
        json!({"piStack": {"colonyPilot": {"modelPolicy": {"enabled": true, "allowedProviders": list}}}}).to_string()
    };
    let sandbox = Sandbox::with_settings(providers(&["openai"]));
    sandbox.commit_all();
    sandbox.write(SETTINGS, providers(&["openai", "cloudflare-ai-gateway"]));
    let finding = first_finding(&sandbox, &["--since", "HEAD", "--allow-loosened"]);
    assert_eq!(finding["message"], "approved: `allowedProviders` was loosened");
    assert!(finding["help"].as_str().unwrap().contains("now also allows \"cloudflare-ai-gateway\""), "{finding}");
}
