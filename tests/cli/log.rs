//! `log`.

use serde_json::{Value, json};

use crate::support::{SETTINGS, Sandbox, with_cap};

fn save(sandbox: &Sandbox, subject: &str, path: &str, text: impl AsRef<[u8]>) {
    sandbox.write(path, text);
    sandbox.git(&["add", "-A"]);
    sandbox.git(&["commit", "-q", "-m", subject]);
}

/// A repository whose tag `start` has a cap of 5.
fn started() -> Sandbox {
    let sandbox = Sandbox::repository();
    save(&sandbox, "start", SETTINGS, with_cap(5));
    sandbox.git(&["tag", "start"]);
    sandbox
}

/// Each change since `start`, as `subject: path key before after direction`.
#[track_caller]
fn logged(sandbox: &Sandbox) -> Vec<String> {
    let json = sandbox.run(&["log", "start..", "--format", "json"]).json();
    let line = |change: &Value| {
        let [subject, path, pointer, direction] =
            ["subject", "path", "pointer", "direction"].map(|field| change[field].as_str().unwrap());
        let key = pointer.rsplit('/').next().unwrap();
        format!("{subject}: {path} {key} {} {} {direction}", change["before"], change["after"])
    };
    json["changes"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn changes_come_newest_first_with_their_commit() {
    let sandbox = started();
    save(&sandbox, "raise", SETTINGS, with_cap(15));
    save(&sandbox, "theme", SETTINGS, with_cap(15).replacen('{', "{\n\"theme\": \"light\", ", 1));
    save(&sandbox, "lower", SETTINGS, with_cap(10));
    assert_eq!(
        logged(&sandbox),
        ["lower: .pi/settings.json hardCapUsd 15 10 stricter", "raise: .pi/settings.json hardCapUsd 5 15 looser"]
    );
    let newest = &sandbox.run(&["log", "--format", "json"]).json()["changes"][0];
    let expected = sandbox.git(&["log", "-1", "--format=%H %an %aI"]).stdout;
    assert_eq!(["commit", "author", "date"].map(|field| newest[field].as_str().unwrap()).join(" "), expected.trim());
    let text = sandbox.run(&["log", "--looser"]).stdout;
    assert!(text.contains("raise (Test)") && text.contains("from 5 to 15") && !text.contains("lower"), "{text}");
    assert!(sandbox.run(&["log"]).stdout.contains("start (Test)"), "the first commit has no parent");
}

#[test]
fn a_change_of_model_is_listed() {
    let sandbox = Sandbox::repository();
    let session = |id: &str| json!({"defaultProvider": "openai-codex", "defaultModel": id}).to_string();
    save(&sandbox, "start", SETTINGS, session("gpt-6-luna"));
    sandbox.git(&["tag", "start"]);
    save(&sandbox, "switch", SETTINGS, session("gpt-6-sol"));
    let lines = logged(&sandbox);
    assert!(lines.len() == 1 && lines[0].contains("defaultModel") && lines[0].contains("gpt-6-sol"), "{lines:?}");
}

#[test]
fn a_project_is_followed_through_a_move_to_its_deletion() {
    let sandbox = started();
    sandbox.prepare("mkdir a; git mv .pi a/; git commit -qm move; git mv a b");
    save(&sandbox, "raise", "b/.pi/settings.json", with_cap(15));
    sandbox.prepare("git rm -qr b; git commit -qm delete");
    let lines = logged(&sandbox);
    assert_eq!(lines[0], "delete: b/.pi/settings.json enabled true false looser");
    let earlier: Vec<_> = lines.iter().filter(|line| !line.starts_with("delete")).collect();
    assert_eq!(earlier, ["raise: b/.pi/settings.json hardCapUsd 5 15 looser"]);
}

#[test]
fn a_merge_answers_only_for_what_it_did_itself() {
    let merged = |script: &str| {
        let sandbox = started();
        sandbox.git(&["switch", "-qc", "side"]);
        save(&sandbox, "side", SETTINGS, with_cap(3));
        sandbox.git(&["switch", "-q", "main"]);
        save(&sandbox, "other", "notes", "");
        sandbox.prepare(&format!("{script}; git commit -qam merge"));
        let mut lines = logged(&sandbox);
        assert_eq!(lines.pop().unwrap(), "side: .pi/settings.json hardCapUsd 5 3 stricter");
        lines
    };
    assert_eq!(merged("git merge --no-commit side"), [""; 0]);
    assert_eq!(merged("git merge --no-commit -s ours side"), ["merge: .pi/settings.json hardCapUsd 3 5 looser"]);
    let edit = format!("git merge --no-commit side; echo '{}' > {SETTINGS}", with_cap(9));
    assert_eq!(merged(&edit), ["merge: .pi/settings.json hardCapUsd 5 9 looser"]);
}

#[test]
fn the_config_its_profile_and_included_files_count() {
    let sandbox = Sandbox::repository();
    let config =
        |level| format!("profiles = ['team.json']\ninclude = ['preset.json']\n[rules]\nunknown-key = '{level}'");
    for file in ["team.json", "preset.json", "app/.pi/settings.json"] {
        sandbox.write(file, with_cap(5));
    }
    save(&sandbox, "start", "pilot-lint.toml", config("error"));
    sandbox.git(&["tag", "start"]);
    save(&sandbox, "profile", "team.json", with_cap(15));
    save(&sandbox, "preset", "preset.json", with_cap(15));
    assert_eq!(
        logged(&sandbox),
        ["preset: preset.json hardCapUsd 5 15 looser", "profile: team.json hardCapUsd 5 15 looser"]
    );
    save(&sandbox, "off", "pilot-lint.toml", config("off"));
    save(&sandbox, "on", "pilot-lint.toml", config("error"));
    assert_eq!(
        logged(&sandbox)[..2],
        [
            r#"on: pilot-lint.toml unknown-key "off" "error" stricter"#,
            r#"off: pilot-lint.toml unknown-key "error" "off" looser"#
        ]
    );
}

#[test]
fn a_guard_that_a_local_package_loses_is_listed() {
    let sandbox = Sandbox::with_settings(with_cap(5).replacen('{', r#"{"packages": ["../pi-stack"], "#, 1));
    let manifest = json!({"name": "@aretw0/pi-stack", "version": "0.8.0", "pi": {"extensions": ["./extensions"]}});
    for file in ["colony-pilot.ts", "guardrails-core.ts"] {
        sandbox.write(format!("pi-stack/extensions/{file}"), "export default () => {}");
    }
    save(&sandbox, "start", "pi-stack/package.json", manifest.to_string());
    sandbox.prepare("git tag start; git rm -q pi-stack/extensions/colony-pilot.ts; git commit -qm drop");
    let lines = logged(&sandbox);
    assert!(lines.len() == 1 && lines[0].contains("colony-pilot.ts") && lines[0].ends_with("looser"), "{lines:?}");
}

#[test]
fn a_package_that_never_loaded_has_no_guard_to_lose() {
    let sandbox = Sandbox::repository();
    sandbox.write("pi-stack/package.json", json!({"name": "@aretw0/pi-stack", "pi": {"extensions": []}}).to_string());
    save(&sandbox, "start", SETTINGS, r#"{"packages": ["./pi-stack"]}"#);
    sandbox.git(&["tag", "start"]);
    save(&sandbox, "fix the path", SETTINGS, r#"{"packages": ["../pi-stack"]}"#);
    assert_eq!(logged(&sandbox), [""; 0]);
}

#[test]
fn secrets_and_control_characters_are_not_printed() {
    let sandbox = started();
    let secret = ["Zq7Lm2", "Xv9Rt4"].concat();
    let settings = json!({"tool": {"password": secret}, "enabledModels": [secret], "defaultModel": secret});
    save(&sandbox, &format!("\x1b[2J {secret}"), SETTINGS, settings.to_string());
    for format in ["human", "json"] {
        let text = sandbox.run(&["log", "--format", format]).stdout;
        assert!(text.contains("****") && !text.contains(&secret) && !text.contains('\x1b'), "{text}");
    }
}

#[test]
fn a_history_that_is_missing_is_said() {
    let sandbox = started();
    save(&sandbox, "raise", SETTINGS, with_cap(15));
    let output = sandbox.prepare("git clone -q --depth 1 file://$PWD ../shallow; cd ../shallow; pilot-lint log");
    assert!(output.stdout.is_empty() && output.stderr.contains("this clone is shallow"), "{output:?}");
    assert_eq!(sandbox.run(&["log", "unknown.."]).status, 2);
    assert_eq!(Sandbox::dir().run(&["log"]).status, 2);
    assert_eq!(Sandbox::repository().run(&["log"]).status, 0);
}
