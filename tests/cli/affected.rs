//! `--affected-by`, which the pi extension runs around each edit.

use crate::support::{BAD, BINARY, GOOD, Output, SETTINGS, Sandbox};

const HELPER: &str = "export const answer = 42;\n";

#[test]
fn a_file_that_is_not_pis_is_never_taken_for_settings() {
    let sandbox = Sandbox::with_settings(BAD);
    for path in ["package.json", ".vscode/settings.json", "src/main.ts", "README.md", "../elsewhere/mcp.json"] {
        sandbox.write(path, BAD);
        let output = sandbox.run(&["--affected-by", path, "--format", "json"]);
        assert!(output.status == 0 && output.json()["files"] == 0, "{path}: {output:#?}");
        assert!(output.stderr.contains("none of pi's files is affected"), "{path}: {output:#?}");
    }
}

#[cfg(unix)]
#[test]
fn a_path_that_leads_nowhere_is_named_and_the_others_are_still_checked() {
    let sandbox = Sandbox::with_settings(BAD);
    let output = sandbox.run(&["--affected-by", "gone/../notes.md", "--affected-by", SETTINGS, "--format", "json"]);
    assert!(output.status == 2 && output.stderr.contains("cannot find gone/../notes.md"), "{output:#?}");
    assert_eq!(output.json()["findings"][0]["rule"], "invalid-json");
}

#[test]
fn a_file_in_one_of_pis_directories_brings_in_that_directory_alone() {
    let sandbox = Sandbox::with_settings(BAD);
    sandbox.write("app/.pi/extensions/helper.ts", HELPER);
    sandbox.write("app/.pi/notes.json", BAD);
    for path in ["app/.pi", "app/.pi/extensions/helper.ts", "app/.pi/notes.json", "app/.pi/skills/not/there.md"] {
        assert_eq!(sandbox.places(&["--affected-by", path]), ["app/.pi/extensions/helper.ts not-an-extension"]);
    }
}

#[test]
fn the_config_says_what_else_counts() {
    let sandbox = Sandbox::with_settings(BAD);
    let config = "agent-dirs = [\"bot\"]\ninclude = [\"team.json\"]\nexclude = [\".pi/**\"]\n";
    assert_eq!(sandbox.places(&["--affected-by", "pilot-lint.toml"]), [".pi/settings.json invalid-json"]);
    sandbox.write("pilot-lint.toml", config);
    sandbox.write("bot/settings.json", BAD);
    sandbox.write("team.json", BAD);
    let affected_by = |path| sandbox.places(&["--affected-by", path]);
    assert_eq!(affected_by("bot/models.json"), ["bot/settings.json invalid-json"]);
    assert_eq!(affected_by("team.json"), ["team.json invalid-json"]);
    assert_eq!(affected_by("pilot-lint.toml"), ["bot/settings.json invalid-json", "team.json invalid-json"]);
    assert!(affected_by(SETTINGS).is_empty());
}

#[test]
fn the_agent_directory_of_this_machine_counts_under_any_name() {
    let (sandbox, edited) = (Sandbox::with_settings(GOOD), "../home/work/extensions/helper.ts");
    sandbox.write(edited, HELPER);
    let args = ["--affected-by", edited, "--format", "json"];
    assert!(sandbox.run(&args).findings().is_empty());
    let output = Output::new(sandbox.command(BINARY, &args).env("PI_CODING_AGENT_DIR", sandbox.home.join("work")), "");
    assert_eq!(output.json()["findings"][0]["rule"], "not-an-extension", "{output:#?}");
}

#[test]
fn it_does_not_look_above_a_repository() {
    let sandbox = Sandbox::dir();
    sandbox.write(SETTINGS, BAD);
    sandbox.prepare("git init -q .pi/clone");
    assert!(sandbox.places(&["--affected-by", ".pi/clone/main.ts"]).is_empty());
    assert_eq!(sandbox.places(&["--affected-by", ".pi/other/main.ts"]), [".pi/settings.json invalid-json"]);
}
