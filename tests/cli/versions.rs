//! Which pi and which models a project is checked for, and how the run says so.

use crate::support::{SETTINGS, Sandbox};

const PI: &str = "@earendil-works/pi-coding-agent";

/// pi 0.79 reads this key, and the newest pi does not.
const OPT_OUT: &str = "{\"enableInstallTelemetry\": false}\n";
const STILL_READ: [&str; 1] = ["note lost-on-upgrade /enableInstallTelemetry"];
const REMOVED: [&str; 1] = ["note removed-key /enableInstallTelemetry"];

fn manifest(range: &str) -> String {
    format!(r#"{{"devDependencies": {{"{PI}": "{range}"}}}}"#)
}

fn yarn_lock(versions: &[&str]) -> String {
    versions.iter().map(|version| format!("\"{PI}@^{version}\":\n  version \"{version}\"\n\n")).collect()
}

fn project(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::with_settings(OPT_OUT);
    for (path, content) in files {
        sandbox.write(path, content);
    }
    sandbox
}

#[test]
fn each_source_of_a_version_is_read_and_named_and_keeps_the_key() {
    let sources = [
        ("package-lock.json", format!(r#"{{"packages": {{"node_modules/{PI}": {{"version": "0.79.4"}}}}}}"#)),
        ("pnpm-lock.yaml", format!("packages:\n  '{PI}@0.79.4':\n")),
        ("yarn.lock", yarn_lock(&["0.79.4"])),
        ("bun.lock", format!(r#"{{"packages": {{"{PI}": ["{PI}@0.79.4", ""],}},}}"#)),
        (".pi/package.json", manifest("0.79.4")),
        ("libs/a/package.json", manifest("0.79.4")),
        ("apps/web/ui/package.json", manifest("0.79.4")),
    ];
    for (path, content) in sources {
        let sandbox = project(&[
            ("package.json", r#"{"workspaces": ["libs/*"]}"#),
            ("pnpm-workspace.yaml", "packages:\n  - 'apps/**' # all\n"),
            (path, &content),
        ]);
        assert_eq!(sandbox.findings(&[]), STILL_READ, "{path}");
        let reason = format!("0.79.4, because {path} names it");
        assert!(sandbox.run(&["--verbose"]).stderr.contains(&format!("pi: {reason}")), "{path}");
        let output = sandbox.run(&["--fix", "--unsafe-fixes"]);
        assert!(output.stderr.contains(&format!("note: checked for pi {reason}")), "{output:#?}");
        assert_eq!(sandbox.read(SETTINGS), OPT_OUT);
    }
}

#[test]
fn a_lockfile_beats_a_range_and_a_copy_for_another_package_does_not_count() {
    let sandbox = project(&[("package.json", &manifest("^1.2.0"))]);
    assert_eq!(sandbox.findings(&[]), STILL_READ);
    sandbox.write("yarn.lock", yarn_lock(&["0.79.4", "1.8.0"]));
    assert_eq!(sandbox.findings(&[]), REMOVED);
}

#[test]
fn a_project_that_is_no_member_keeps_its_own_range() {
    let sandbox = Sandbox::repository();
    sandbox.write("yarn.lock", yarn_lock(&["1.8.0"]));
    sandbox.write("tool/package.json", manifest("^0.79.0"));
    sandbox.write("tool/.pi/settings.json", OPT_OUT);
    assert_eq!(sandbox.findings(&[]), STILL_READ);
}

#[test]
fn several_versions_cause_no_error_and_no_removal() {
    let sandbox = project(&[("yarn.lock", &yarn_lock(&["1.8.0", "0.79.4"]))]);
    assert_eq!(sandbox.findings(&[]), STILL_READ);
    sandbox.write(SETTINGS, "\u{feff}{}");
    assert_eq!(sandbox.findings(&[]), ["warning byte-order-mark"]);
}

#[test]
fn a_version_that_cannot_be_read_is_named_and_stops_the_fix() {
    for (range, other_file) in [("catalog:", "README"), ("latest", "bun.lockb")] {
        let sandbox = project(&[("package.json", &manifest(range)), (other_file, "\0")]);
        let output = sandbox.run(&["--fix", "--unsafe-fixes"]);
        assert!(output.stderr.contains("the version in package.json cannot be read"), "{output:#?}");
        assert_eq!((output.status, sandbox.read(SETTINGS).as_str()), (0, OPT_OUT));
    }
}

#[test]
fn a_lockfile_that_git_ignores_does_not_count() {
    let sandbox = project(&[("yarn.lock", &yarn_lock(&["0.79.4"])), (".gitignore", "yarn.lock\n")]);
    assert_eq!(sandbox.findings(&[]), REMOVED);
}

#[test]
fn the_pin_covers_markdown() {
    let example = "```json\n{\"defaultProvider\": \"openai-codex\", \"defaultModel\": \"gpt-5.4\"}\n```\n";
    let sandbox = project(&[("docs/setup.md", example)]);
    assert_eq!(sandbox.findings(&["docs/setup.md"]), ["warning retired-model /defaultModel"]);
    sandbox.write(".pi/package.json", manifest("0.79.4"));
    assert_eq!(sandbox.findings(&["docs/setup.md"]), [""; 0]);
}

#[test]
fn the_summary_names_no_version_that_nothing_depends_on() {
    let sandbox = project(&[("yarn.lock", &yarn_lock(&["0.79.4"])), (SETTINGS, "{\"theme\": \"dark\"}")]);
    assert_eq!(sandbox.run(&[]).stderr, "pilot-lint: no findings in 1 file\n");
}

#[test]
fn an_upgrade_in_the_lockfile_alone_is_reviewed() {
    let sandbox = project(&[("yarn.lock", &yarn_lock(&["0.79.4"]))]);
    sandbox.commit_all();
    sandbox.write("yarn.lock", yarn_lock(&["999.0.0"]));
    sandbox.git(&["add", "-A"]);
    for args in [&["--staged"][..], &["--since", "HEAD"]] {
        assert_eq!(sandbox.findings(args), REMOVED, "{args:?}");
        assert!(!sandbox.run(args).stderr.contains("0.79.4"), "{args:?}");
    }
}

#[test]
fn a_model_that_leaves_models_json_is_reported_in_the_settings_beside_it() {
    let models = |id: &str| {
        let provider = r#""baseUrl": "http://localhost:8080/v1", "api": "openai-completions", "apiKey": "none""#;
        format!(r#"{{"providers": {{"lab": {{{provider}, "models": [{{"id": "{id}"}}]}}}}}}"#)
    };
    for settings in [".pi/agent/settings.json", SETTINGS] {
        let sandbox = Sandbox::repository();
        sandbox.write(settings, r#"{"defaultProvider": "lab", "defaultModel": "small"}"#);
        sandbox.write(".pi/agent/models.json", models("small"));
        sandbox.commit_all();
        assert_eq!(sandbox.places(&[]), [""; 0]);
        sandbox.write(".pi/agent/models.json", models("large"));
        sandbox.git(&["add", "-A"]);
        for args in [&["--staged"][..], &["--since", "HEAD"]] {
            assert_eq!(sandbox.places(args), [format!("{settings} unknown-model")], "{args:?}");
        }
    }
}

#[test]
fn models_json_is_checked_for_the_pi_that_reads_the_settings_beside_it() {
    let sandbox = Sandbox::repository();
    let provider = r#"{"apiKey": "MY_API_KEY", "modelOverrides": {"gpt-0-old": {"maxTokens": 5}}}"#;
    sandbox.write(".pi/agent/models.json", format!(r#"{{"providers": {{"openai": {provider}}}}}"#));
    let [key, old] = [
        "bare-variable-name /providers/openai/apiKey",
        "override-unmatched /providers/openai/modelOverrides/gpt-0-old",
    ];
    assert_eq!(sandbox.findings(&[]), [format!("warning {key}"), format!("warning {old}")]);

    sandbox.write(".pi/agent/settings.json", r#"{"lastChangelogVersion": "0.70.0"}"#);
    assert_eq!(sandbox.findings(&[]), [format!("note {key}")]);
}
