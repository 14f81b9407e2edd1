//! A first try that goes wrong says what to do next.

use crate::support::{GOOD, SETTINGS, Sandbox};

#[test]
fn a_command_that_is_taken_for_a_path_gets_a_hint() {
    let sandbox = Sandbox::with_settings(GOOD);
    for (args, hint) in [
        (&["shwo"][..], "did you mean `pilot-lint show`?"),
        (&["fix"], "`pilot-lint --fix`"),
        (&["--with-user", "show"], "a command comes before the options"),
    ] {
        let output = sandbox.run(args);
        assert!(output.status == 2 && output.stderr.contains(hint), "{output:#?}");
    }
    sandbox.write("fix/.pi/settings.json", GOOD);
    assert_eq!(sandbox.run(&["fix"]).stderr, "pilot-lint: no findings in 1 file\n");
}

#[test]
fn without_settings_it_says_how_to_get_some() {
    let output = Sandbox::repository().run(&["show"]);
    assert!(output.status == 2 && output.stderr.contains("`pilot-lint profile apply NAME`"), "{output:#?}");
}

#[test]
fn a_payload_that_is_no_json_is_told_its_fault() {
    let sandbox = Sandbox::with_settings(GOOD);
    for (payload, cause) in [("{\n// mine\n\"goal\": \"x\"}", "stdin:2:1: JSON has no comments"), ("", "is empty")] {
        let output = sandbox.run_with_input(&["launch", "-"], payload);
        assert!(output.status == 2 && output.stderr.contains(cause), "{output:#?}");
    }
}

#[test]
fn a_file_that_cannot_be_written_is_counted_once() {
    let sandbox = Sandbox::with_settings(r#"{"extensions": {"colonyPilot": {}}}"#);
    sandbox.write(format!("{SETTINGS}.lock/held"), "");
    let output = sandbox.run(&["--fix"]);
    assert!(output.status == 2 && output.stderr.contains("1 error in 1 file; 1 can be fixed"), "{output:#?}");
}

#[test]
fn the_user_layer_is_checked_as_one_and_offered_no_fix() {
    let sandbox = Sandbox::with_settings(r#"{"defaultModel": "claude-haiku-4-5"}"#);
    sandbox.write(sandbox.home.join(".pi/agent/settings.json"), r#"{"defaultProvider": "anthropic", "theme": "Dark"}"#);
    let output = sandbox.run(&["--with-user", "--format", "json"]);
    assert_eq!(output.findings(), ["note default-model-unpaired /defaultProvider", "warning unknown-name /theme"]);
    assert!(output.json()["findings"][1]["fix"].is_null() && !output.stderr.contains("--fix"), "{output:#?}");
}

#[cfg(unix)]
#[test]
fn a_stopped_commit_says_what_to_run() {
    let sandbox = Sandbox::with_settings(crate::support::BAD);
    let output = sandbox.shell("pilot-lint hook install; git add -A; git commit -m change");
    assert!(output.status == 1 && output.stderr.contains("'pilot-lint --fix' may help"), "{output:#?}");
}
