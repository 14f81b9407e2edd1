//! Whatever a repository holds, no command prints its secrets or lets its text act.

use serde_json::{Value, json};

use crate::support::{BINARY, Output, SETTINGS, Sandbox};

const FORMATS: [&str; 5] = ["human", "concise", "json", "github", "sarif"];
const PASSWORD: &str = "st4ple-magnet";
const TOKEN_BODY: &str = "Zq7Lm2Xv9Rt4Kp8Wn3Hs6Jd1Fb5Gc0Ya7Ue2";
const HOSTILE: &str = "x\u{1b}[2J\u{9b}1m\u{202e}\u{7}\r::error::forged\n ::add-mask::a ##[error]b <img>[c](d)";

/// `text` in the places from which a message, a table or a diff may quote it.
fn settings(text: &str) -> Value {
    json!({
        "defaultProvider": "openai-codex",
        "defaultModel": text,
        "defaultThinkingLevel": text,
        "quietStartup": "true",
        "npmCommand": [text],
        "skills": [format!("./{text}")],
        "packages": [format!("git:https://me:{PASSWORD}@example.org/a/b"), format!("npm:{text}"), text],
        "extensions": {"colonyPilot": {"projectTaskSync": {"taskIdPrefix": text}, "token": PASSWORD}},
        "piStack": {
            "quotaVisibility": {"providerBudgets": {text: {"period": text}}},
            "colonyPilot": {
                "preflight": {"requiredExecutables": [text]},
                "modelPolicy": {"enabled": true, "allowedProviders": [text], "roleModels": {"scout": text}},
            },
        },
    })
}

/// A repository whose last commit is sound, with `text` staged in `dir`.
fn repository(dir: &str, text: &str) -> Sandbox {
    let sandbox = Sandbox::repository();
    let path = format!("{dir}/{SETTINGS}");
    sandbox.write(&path, r#"{"piStack": {"colonyPilot": {"modelPolicy": {"allowedProviders": ["openai-codex"]}}}}"#);
    sandbox.commit_all();
    sandbox.write(&path, text);
    sandbox.git(&["add", "."]);
    sandbox
}

/// What each way of running the program prints, with the job summary at the end of its stderr.
fn outputs(sandbox: &Sandbox, dir: &str) -> Vec<Output> {
    let mut runs: Vec<Vec<&str>> = Vec::new();
    let (path, missing) = (format!("{dir}/{SETTINGS}"), format!("{dir}/missing.json"));
    for format in FORMATS {
        let modes = [&[][..], &["--staged"], &["--since", "HEAD"], &["--profile", "codex"], &[&missing]];
        runs.extend(modes.map(|mode| [mode, &["--format", format]].concat()));
    }
    for format in ["human", "json"] {
        let commands = [
            &["show", "--all"][..],
            &["launch", "--goal", "tidy up"],
            &["profile", "diff", "codex"],
            &["profile", "apply", "codex", "--dry-run"],
        ];
        runs.extend(commands.map(|command| [command, &["--settings", &path, "--format", format]].concat()));
    }
    runs.extend([vec!["--diff"], vec!["--diff", "--unsafe-fixes"], vec!["init", "--accept"]]);
    runs.push(vec!["--fix", "--unsafe-fixes"]);

    let summary = sandbox.home.join("summary.md");
    let run = |args: Vec<&str>| {
        std::fs::write(&summary, "").unwrap();
        let mut output = Output::new(sandbox.command(BINARY, &args).env("GITHUB_STEP_SUMMARY", &summary), "");
        assert!((0..=2).contains(&output.status) && !output.stderr.contains("Usage:"), "{args:?}: {output:#?}");
        if !output.stdout.is_empty() && (args.contains(&"json") || args.contains(&"sarif")) {
            output.json();
        }
        let summary = std::fs::read_to_string(&summary).unwrap();
        assert!(!summary.contains("<img") && !summary.contains("]("), "{summary}");
        output.stderr += &summary;
        output
    };
    runs.into_iter().map(run).collect()
}

#[track_caller]
fn assert_no_secret(outputs: &[Output]) {
    for output in outputs {
        let text = [&*output.stdout, &output.stderr].concat().to_lowercase();
        assert!(!text.contains(&PASSWORD[..8]) && !text.contains(&TOKEN_BODY[..8].to_lowercase()), "{text}");
    }
    assert!(outputs.iter().any(|output| output.stdout.contains("********")));
}

#[test]
fn secrets_are_masked_wherever_they_are_quoted() {
    for secret in [PASSWORD, &format!("ghp_{TOKEN_BODY}")] {
        let mut loadable = settings(secret);
        loadable["extensions"] = json!([]);
        for text in [format!("{:#}", settings(secret)), loadable.to_string()] {
            let sandbox = repository("app", &text);
            assert_no_secret(&outputs(&sandbox, "app"));
            let recorded = std::fs::read_to_string(sandbox.root.join("pilot-lint.toml")).unwrap_or_default();
            assert!(!recorded.contains(secret) && !recorded.contains(PASSWORD), "{recorded}");
        }
    }
}

#[test]
fn secrets_are_masked_with_the_rule_off_and_in_a_file_that_does_not_parse() {
    let whole = settings(&format!("ghp_{TOKEN_BODY}")).to_string();
    let lost = format!("{{\"apiKeys\": {{\n\"a\": \"{PASSWORD}\" = \"ghp_{TOKEN_BODY}");
    for text in [&whole, &whole.replace('"', "'"), &lost] {
        let sandbox = repository("app", text);
        sandbox.write("pilot-lint.toml", "[rules]\nsecret = \"off\"\n");
        assert_no_secret(&outputs(&sandbox, "app"));
    }
}

#[test]
fn a_fix_that_rewrites_a_secret_does_not_show_it() {
    for value in [format!("a\\q{PASSWORD}"), format!("{PASSWORD}\t")] {
        let sandbox = repository("app", &format!("{{\"password\": \"{value}\"}}"));
        assert_no_secret(&outputs(&sandbox, "app"));
    }
}

#[test]
fn no_line_of_a_utf_16_file_is_shown() {
    let text = format!("\u{feff}{{\"password\": \"{PASSWORD}\"}}");
    let output = Sandbox::with_settings(text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).run(&[]);
    assert!(output.stdout.contains("UTF-16") && !output.stdout.contains(" | "), "{}", output.stdout);
}

#[test]
fn only_a_file_that_is_shared_is_reported_for_its_secrets() {
    let text = json!({"httpProxy": format!("http://me:{PASSWORD}@proxy")}).to_string();
    let sandbox = Sandbox::repository();
    let live = sandbox.home.join(".pi/agent/settings.json");
    sandbox.write(&live, &text);
    sandbox.write("dot_pi/agent/settings.json", &text);
    assert_eq!(sandbox.findings(&[]), ["error secret /httpProxy"]);
    assert_eq!(sandbox.findings(&[live.to_str().unwrap()]), [""; 0]);

    let home = sandbox.home.to_str().unwrap();
    sandbox.git(&["-C", home, "init", "-q"]);
    sandbox.git(&["-C", home, "add", "."]);
    assert_eq!(sandbox.findings(&[live.to_str().unwrap()]), ["error secret /httpProxy"]);
}

#[cfg(unix)]
#[test]
fn escapes_and_workflow_commands_in_keys_values_and_dir_names_stay_text() {
    let mut loadable = settings(HOSTILE);
    loadable["extensions"] = json!([]);
    let raw = format!("{{\n::error::forged \"{HOSTILE}\"");
    let commented = format!("{{/* {HOSTILE} */\n\"a\": 1,}}");
    for text in [format!("{:#}", settings(HOSTILE)), loadable.to_string(), raw, commented] {
        let dir = format!("::warning::{HOSTILE}");
        for Output { stdout, stderr, .. } in outputs(&repository(&dir, &text), &dir) {
            let text = stdout + "\n" + &stderr;
            let acts = |c: char| (c.is_control() && c != '\n' && c != '\t') || c == '\u{202e}';
            assert!(!text.contains(acts) && !text.contains("##["), "{text:?}");
            for command in text.lines().map(str::trim_start).filter(|line| line.starts_with("::")) {
                assert!(command.split("::").nth(1).unwrap().contains("title=pilot-lint"), "{command}");
            }
        }
    }
}

#[test]
fn escaped_json_keeps_its_values() {
    let sandbox = Sandbox::with_settings(format!("{{{0}: 1, {0}: 2}}", json!(HOSTILE)));
    assert_eq!(sandbox.run(&["--format", "json"]).json()["findings"][0]["pointer"], format!("/{HOSTILE}"));
}

#[test]
fn secrets_of_a_team_profile_the_config_and_a_markdown_example_are_masked() {
    let sandbox = Sandbox::with_settings(r#"{"search": {"apiKey": "${KEY}"}}"#);
    sandbox.write("team.json", json!({"search": {"apiKey": PASSWORD}}).to_string());
    sandbox.write("guide.md", format!("```json\n{{\"piStack\": [], \"password\": \"{PASSWORD}\"}}\n```\n"));
    sandbox.write("faulty.toml", format!("pi-version = \"ghp_{TOKEN_BODY}\"\n"));
    let runs = [
        &["--profile", "team.json"][..],
        &["profile", "show", "team.json"],
        &["profile", "diff", "team.json"],
        &["profile", "apply", "team.json", "--dry-run"],
        &["guide.md"],
        &["--config", "faulty.toml"],
    ];
    let run = |format| runs.map(|args| sandbox.run(&[args, &["--format", format]].concat()));
    assert_no_secret(&run("human").into_iter().chain(run("json")).collect::<Vec<_>>());
}

#[test]
fn random_text_is_masked_although_nothing_calls_it_a_credential() {
    let mut loadable = settings(TOKEN_BODY);
    loadable["extensions"] = json!([]);
    for text in [format!("{loadable:#}"), format!("{{\"note\" {TOKEN_BODY}}}")] {
        assert_no_secret(&outputs(&repository("app", &text), "app"));
    }
}

#[test]
fn a_short_password_is_masked_where_it_is_printed_apart_from_its_name() {
    let sandbox = Sandbox::with_settings(r#"{"db": {"password": "q7z", "pwd": 90817, "apiKeys": ["j4x"]}}"#);
    sandbox.write("team.json", r#"{"db": {"password": "w9k", "pwd": 71809, "apiKeys": ["v2q"]}}"#);
    let runs = [&["--profile", "team.json"][..], &["profile", "show", "team.json"], &["profile", "diff", "team.json"]];
    for (args, format) in runs.into_iter().flat_map(|args| [(args, "human"), (args, "json")]) {
        let Output { stdout, .. } = sandbox.run(&[args, &["--format", format]].concat());
        let shows = ["q7z", "90817", "j4x", "w9k", "71809", "v2q"].iter().any(|secret| stdout.contains(secret));
        assert!(stdout.contains("***") && !shows, "{stdout}");
    }
}

#[test]
fn a_short_proxy_password_is_masked_among_the_values_in_force() {
    let sandbox = Sandbox::with_settings("{}");
    sandbox.write(sandbox.home.join(".pi/agent/settings.json"), r#"{"httpProxy": "me:q7z@proxy:8080"}"#);
    for format in ["human", "json"] {
        let Output { stdout, .. } = sandbox.run(&["show", "--all", "--with-user", "--format", format]);
        assert!(stdout.contains("me:***@proxy:8080") && !stdout.contains("q7z"), "{stdout}");
    }
}
