//! Which directories are pi's, and that every way of running pilot-lint agrees on them.

use crate::support::{BINARY, Output, Sandbox};

/// A user's settings with one error. In a project's file, `defaultProjectTrust` would be reported too.
const USER_SETTINGS: &str = r#"{"lastChangelogVersion": "1.11.0", "defaultProjectTrust": "ask", "extensions": {}}"#;

const LAYOUTS: [&str; 10] = [
    ".pi/agent/settings.json",
    "pi/agent/settings.json",
    "agent/settings.json",
    "pi/settings.json",
    ".config/pi/settings.json",
    "private_dot_config/exact_pi/private_settings.json",
    "pi/dot-pi/agent/settings.json",
    "home/private_dot_pi/private_agent/settings.json",
    "dot_pi/agent/private_readonly_settings.json",
    "settings.json",
];

#[test]
fn a_search_a_review_and_a_named_path_agree_on_each_layout() {
    for path in LAYOUTS {
        let sandbox = Sandbox::repository();
        sandbox.commit_all();
        sandbox.write(path, USER_SETTINGS);
        sandbox.git(&["add", "-A"]);
        for args in [&[][..], &["--staged"], &["--since", "HEAD"], &[path], &["--force-exclude", path]] {
            assert_eq!(sandbox.places(args), [format!("{path} list-expected")], "{args:?}");
        }
    }
}

#[test]
fn the_settings_of_other_tools_are_left_alone() {
    let sandbox = Sandbox::repository();
    let files = [
        ("agent/settings.json", r#"{"extensions": {"a": 1}, "theme": 3,}"#),
        ("src/agent/settings.json", r#"{"defaultModel": "x", "temperature": 1, "maxTurns": 3,}"#),
        ("pi/settings.json", r#"{"gpio": [17], "packages": {},}"#),
        (".vscode/settings.json", "{// A comment.\n}"),
        (".omp/agent/settings.json", USER_SETTINGS),
        ("settings.json", r#"{"defaultProvider": "openai", "defaultModel": "x",}"#),
    ];
    for (path, text) in files {
        sandbox.write(path, text);
    }
    sandbox.git(&["add", "-A"]);
    let named = [&["--fix", "--force-exclude"][..], &files.map(|(path, _)| path)].concat();
    for args in [&["--fix"][..], &["--staged"], &named] {
        let report = sandbox.run(&[args, &["--format", "json"]].concat()).json();
        assert_eq!((&report["files"], report["findings"].as_array().map(Vec::len)), (&0.into(), Some(0)), "{args:?}");
    }
    assert!(files.iter().all(|(path, text)| sandbox.read(path) == *text));
}

#[test]
fn a_file_that_is_too_broken_to_parse_is_still_recognised() {
    let sandbox = Sandbox::repository();
    sandbox.write("agent/settings.json", r#"{"defaultThinkingLevel": "high", "packages": [}"#);
    assert_eq!(sandbox.places(&[]), ["agent/settings.json invalid-json"]);
}

#[test]
fn the_name_of_the_clone_does_not_matter() {
    let sandbox = Sandbox::dir();
    for (text, expected) in [(USER_SETTINGS, 1), (r#"{"extensions": {}}"#, 0)] {
        for clone in ["dotfiles", "pi", ".pi", "agent"] {
            sandbox.write(format!("{clone}/agent/settings.json"), text);
            sandbox.git(&["init", "-q", clone]);
            let mut command = sandbox.command(BINARY, &["--format", "json"]);
            assert_eq!(
                Output::new(command.current_dir(sandbox.root.join(clone)), "").findings().len(),
                expected,
                "{clone}"
            );
        }
    }
}

#[test]
fn the_config_can_declare_agent_directories() {
    let sandbox = Sandbox::repository();
    sandbox.write("conf/bot/settings.json", r#"{"extensions": {}}"#);
    let cap = r#"{"colonyPilot": {"budgetPolicy": {"enabled": true, "hardCapUsd": "5"}}}"#;
    sandbox.write(".pi/settings.json", format!(r#"{{"defaultProjectTrust": "ask", "piStack": {cap}}}"#));
    assert_eq!(sandbox.places(&[]), [".pi/settings.json wrong-scope", ".pi/settings.json wrong-type"]);

    sandbox.write("pilot-lint.toml", "agent-dirs = [\".pi\", \"conf/*\"]\n");
    sandbox.git(&["add", "-A"]);
    for args in [&[][..], &["--staged"]] {
        assert_eq!(sandbox.places(args), [".pi/settings.json wrong-type", "conf/bot/settings.json list-expected"]);
    }
}

#[test]
fn tracked_state_is_reported_in_every_agent_directory() {
    for dir in [".pi/agent", "dot_pi/private_agent", ".config/pi"] {
        let sandbox = Sandbox::repository();
        sandbox.write(format!("{dir}/settings.json"), r#"{"defaultThinkingLevel": "high"}"#);
        for own in ["bin/my-script", "npm/package.json", "git/.gitignore"] {
            sandbox.write(format!("{dir}/{own}"), "");
        }
        sandbox.commit_all();
        for state in ["bin/rg", "models-store.json", "trust.json"] {
            sandbox.write(format!("{dir}/{state}"), "{}");
        }
        assert_eq!(sandbox.places(&[]), [""; 0], "nothing of it is tracked yet");
        sandbox.git(&["add", "-A"]);
        let expected =
            ["bin", "models-store.json", "trust.json"].map(|name| format!("{dir}/{name} runtime-state-tracked"));
        for args in [&[][..], &["--staged"], &[&format!("{dir}/trust.json")]] {
            assert_eq!(sandbox.places(args), expected, "{args:?}");
        }
    }
}

#[test]
fn a_tracked_credential_is_found_where_there_are_no_settings() {
    for file in ["pi/agent/auth.json", "dot_pi/agent/private_auth.json", ".pi/agent/sessions/x/1.jsonl"] {
        let sandbox = Sandbox::repository();
        sandbox.write(".gitignore", "agent/\n");
        sandbox.write(file, format!(r#"{{"openai": {{"key": "sk-{}"}}}}"#, "q7Zx2Lm9Rv".repeat(4)));
        sandbox.git(&["add", "-f", "-A"]);
        for args in [&[][..], &["--staged"], &[file]] {
            assert_eq!(sandbox.places(args).last(), Some(&format!("{file} credential-tracked")), "{args:?}");
        }
    }
}

#[test]
fn settings_directly_in_the_home_pi_are_reported_where_that_is_clear() {
    let cases = [
        (&["pi/.pi/settings.json", "pi/.pi/agent/settings.json"][..], true),
        (&[".pi/settings.json", ".pi/agent/settings.json", ".zshrc"], true),
        (&["dot_pi/settings.json"], true),
        (&["pi/settings.json", "pi/agent/settings.json"], true),
        (&[".pi/settings.json", ".pi/agent/settings.json"], false),
        (&[".pi/settings.json", ".zshrc"], false),
    ];
    for (files, is_reported) in cases {
        let sandbox = Sandbox::repository();
        for file in files {
            sandbox.write(file, r#"{"defaultThinkingLevel": "high"}"#);
        }
        let expected = Vec::from_iter(is_reported.then(|| format!("{} file-not-read", files[0])));
        assert_eq!(sandbox.places(&[]), expected, "{files:?}");
    }
}

#[test]
fn with_user_reports_this_machine_s_misplaced_settings_once() {
    let sandbox = Sandbox::with_settings("{}");
    sandbox.write(sandbox.home.join(".pi/settings.json"), r#"{"theme": "light"}"#);
    sandbox.write(sandbox.home.join(".pi/agent/settings.json"), "{}");
    assert_eq!(sandbox.places(&[]), [""; 0]);
    assert_eq!(sandbox.places(&["--with-user"]), ["../home/.pi/settings.json file-not-read"]);
}
