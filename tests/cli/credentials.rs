//! Login files and session transcripts that git tracks.

use serde_json::json;

use crate::support::{SETTINGS, Sandbox};

const MODES: [&[&str]; 3] = [&[], &["--staged"], &["--since", "HEAD"]];

fn key() -> String {
    let mut random = fastrand::Rng::with_seed(1);
    (0..40).map(|_| random.alphanumeric()).collect()
}

fn login(key: &str) -> String {
    json!({"groq": {"type": "api_key", "key": key}}).to_string()
}

fn transcript(text: &str) -> String {
    format!("{}\n{}\n", json!({"type": "session"}), json!({"type": "message", "text": text}))
}

/// A repository with settings in a project and in two agent directories, all committed.
fn repository() -> Sandbox {
    let sandbox = Sandbox::repository();
    for path in [SETTINGS, ".pi/agent/settings.json", "dot_pi/agent/settings.json"] {
        sandbox.write(path, "{}");
    }
    sandbox.commit_all();
    sandbox
}

fn reported(sandbox: &Sandbox, args: &[&str]) -> Vec<String> {
    sandbox.places(args).iter().filter_map(|it| it.strip_suffix(" credential-tracked")).map(String::from).collect()
}

#[test]
fn a_tracked_credential_is_one_error_and_is_never_printed() {
    let key = key();
    let files = [
        (".pi/auth.json", login(&key)),
        (".pi/session-web-runtime.json", json!({"token": key}).to_string()),
        (".pi/agent/auth.json", login(&key)),
        (".pi/auth.json", login("correct-horse-battery")),
        (".pi/agent/oauth.json", json!({"anthropic": {"refresh": key}}).to_string()),
        (".pi/sessions/--app--/1.jsonl", transcript(&format!("export GROQ_API_KEY=\"{key}\"\n"))),
        ("dot_pi/agent/mcp-auth.json", format!("{{\"access_token\": \"{key}")),
        ("dot_pi/agent/private_auth.json", login(&key)),
        ("dot_pi/agent/private_sessions/a/b/1.jsonl", transcript(&format!("use\ngsk_{key}"))),
    ];
    for (path, content) in files {
        let sandbox = repository();
        sandbox.write(path, content);
        assert!(sandbox.places(&[]).is_empty(), "git does not track {path} yet");
        sandbox.git(&["add", "."]);
        for args in MODES {
            let mut places = sandbox.places(args);
            places.retain(|place| !place.ends_with("sessions runtime-state-tracked"));
            assert_eq!(places, [format!("{path} credential-tracked")], "{args:?}");
            let output = sandbox.run(args);
            assert_eq!(output.status, 1);
            assert!(!format!("{output:?}").contains(&key[32..]));
        }
    }
}

#[test]
fn a_file_without_a_credential_is_no_error() {
    let sandbox = repository();
    sandbox.write(".pi/auth.json", "");
    sandbox.write(".pi/agent/auth.json", "{}");
    sandbox.write(".pi/agent/oauth.json", login("ollama"));
    sandbox.write(".pi/agent/sessions/a/1.jsonl", transcript("let password = request.password;"));
    sandbox.write("dot_pi/agent/auth.json", login("$GROQ_API_KEY"));
    sandbox.write("dot_pi/agent/mcp-auth.json", login("!pass show groq"));
    sandbox.write("dot_pi/agent/private_oauth.json.tmpl", login("{{ .groq }}"));
    sandbox.write("auth.json", login(&key()));
    sandbox.git(&["add", "."]);
    for args in MODES {
        assert_eq!(sandbox.run(args).status, 0, "{:?}", sandbox.places(args));
    }
}

#[test]
fn a_review_reports_a_credential_that_is_new_in_an_old_file() {
    let sandbox = repository();
    for content in ["{}".into(), login(&key()[..30])] {
        sandbox.write(".pi/agent/auth.json", content);
        sandbox.commit_all();
        assert!(reported(&sandbox, &["--since", "HEAD"]).is_empty());
        sandbox.write(".pi/agent/auth.json", login(&key()));
        assert_eq!(reported(&sandbox, &["--since", "HEAD"]), [".pi/agent/auth.json"]);
    }
}

#[test]
fn a_transcript_that_is_too_large_to_check_does_not_pass() {
    let sandbox = repository();
    sandbox.write(".pi/sessions/1.jsonl", vec![b'\n'; 17 << 20]);
    sandbox.git(&["add", "."]);
    for args in MODES {
        let output = sandbox.run(args);
        assert!(output.status == 1 && output.stdout.contains("too large"), "{output:?}");
    }
}
