//! What pi loads: the rules about it in each kind of run, and the lists of `show`.

use serde_json::json;

use crate::support::{SETTINGS, Sandbox};

const EXTENSION: &str = "export default function () {}\n";
const HELPER: &str = "export const one = 1;\n";
const SKILL: &str = "---\ndescription: An example.\n---\n";

#[test]
fn a_helper_is_found_without_settings_in_every_kind_of_run() {
    let sandbox = Sandbox::repository();
    sandbox.commit_all();
    sandbox.write(".pi/extensions/util.ts", HELPER);
    sandbox.git(&["add", "-A"]);
    for args in [&[][..], &["--staged"], &["--since", "HEAD"]] {
        assert_eq!(sandbox.places(args), [".pi/extensions/util.ts not-an-extension"], "{args:?}");
    }
    sandbox.commit_all();
    sandbox.write(".pi/extensions/status.ts", EXTENSION);
    sandbox.git(&["add", "-A"]);
    assert_eq!(sandbox.places(&["--staged"]), [""; 0]);
}

#[test]
fn a_commit_that_removes_the_export_of_a_listed_script_is_stopped() {
    let sandbox = Sandbox::with_settings(r#"{"extensions": ["../tools/status.ts"]}"#);
    sandbox.write("tools/status.ts", EXTENSION);
    sandbox.commit_all();
    sandbox.write("tools/status.ts", HELPER);
    assert_eq!(sandbox.findings(&["--staged"]), [""; 0]);
    sandbox.git(&["add", "-A"]);
    assert_eq!(sandbox.findings(&["--staged"]), ["error not-an-extension /extensions/0"]);
}

#[test]
fn an_ignored_script_counts_only_if_git_tracks_it() {
    let sandbox = Sandbox::with_settings("{}");
    sandbox.write(".gitignore", "*.local.ts\n");
    sandbox.write(".pi/extensions/util.local.ts", HELPER);
    assert_eq!(sandbox.findings(&[]), [""; 0]);
    sandbox.git(&["add", "--force", ".pi"]);
    assert_eq!(sandbox.findings(&[]), ["error not-an-extension"]);
}

#[test]
fn the_directories_beside_a_named_file_are_not_searched() {
    let sandbox = Sandbox::repository();
    sandbox.write("examples/team.json", "{}");
    sandbox.write("examples/extensions/util.ts", HELPER);
    assert_eq!(sandbox.findings(&["examples/team.json"]), [""; 0]);
}

#[test]
fn dotfiles_are_read_by_the_names_that_chezmoi_gives_them() {
    let sandbox = Sandbox::repository();
    sandbox.write("dot_pi/agent/private_settings.json", r#"{"extensions": ["-extensions/off.ts"]}"#);
    for name in
        ["private_util.ts", "executable_off.ts", "dot_hidden.ts", "symlink_link.ts", "made.ts.tmpl", "run_it.js"]
    {
        sandbox.write(format!("dot_pi/agent/exact_extensions/{name}"), HELPER);
    }
    assert_eq!(sandbox.places(&[]), ["dot_pi/agent/exact_extensions/private_util.ts not-an-extension"]);
    assert_eq!(sandbox.findings(&[]), ["warning not-an-extension"]);
}

#[test]
fn a_second_copy_among_the_users_files_is_seen_only_with_them() {
    let sandbox = Sandbox::with_settings(r#"{"packages": ["..", "npm:pi-example-flow"]}"#);
    sandbox.write("../home/.pi/agent/settings.json", r#"{"packages": ["~/src/kit"]}"#);
    for (dir, name) in
        [(".", "kit"), ("../home/src/kit", "kit"), ("../home/.pi/agent/extensions/flow", "pi-example-flow")]
    {
        sandbox
            .write(format!("{dir}/package.json"), format!(r#"{{"name": "{name}", "pi": {{"extensions": ["a.ts"]}}}}"#));
        sandbox.write(format!("{dir}/a.ts"), EXTENSION);
    }
    assert_eq!(sandbox.findings(&[]), [""; 0]);
    let twice = ["warning package-loaded-twice /packages/0", "warning package-loaded-twice /packages/1"];
    assert_eq!(sandbox.findings(&["--with-user"]), twice);
}

fn both_layers() -> Sandbox {
    let sandbox =
        Sandbox::with_settings(r#"{"extensions": ["-extensions/old.ts"], "packages": ["npm:pi-example-kit"]}"#);
    for script in [
        ".pi/extensions/old.ts",
        ".pi/extensions/status/index.ts",
        ".pi/npm/node_modules/pi-example-kit/extensions/kit.ts",
    ] {
        sandbox.write(script, EXTENSION);
    }
    sandbox.write(".pi/npm/node_modules/pi-example-kit/package.json", "{}");
    sandbox.write(".pi/skills/deploy/SKILL.md", SKILL);
    sandbox.write(".pi/skills/README.md", "About these skills.\n");
    sandbox.write("../home/.agents/skills/deploy/SKILL.md", SKILL);
    sandbox.write("../home/.pi/agent/prompts/standup.md", "What was done?\n");
    sandbox
}

fn lines_of_show(sandbox: &Sandbox, args: &[&str]) -> Vec<String> {
    let output = sandbox.run(&[&["show"], args].concat());
    output.stdout.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

#[track_caller]
fn assert_shows(lines: &[String], expected: &[&str]) {
    for line in expected {
        assert!(lines.iter().any(|shown| shown == line), "{line:?} is not in {lines:#?}");
    }
}

#[test]
fn show_lists_what_the_repository_loads() {
    assert_shows(
        &lines_of_show(&both_layers(), &[]),
        &[
            "extensions project .pi/extensions status",
            "skills project .pi/skills deploy",
            "prompts none",
            &format!(r#"not loaded .pi/extensions/old.ts switched off by "-extensions/old.ts" ({SETTINGS}:1)"#),
            "not read npm:pi-example-kit a project package that pi installs",
        ],
    );
}

#[test]
fn show_shortens_a_long_list_of_unread_packages_except_in_json() {
    let packages: Vec<_> = (1..=103).map(|number| format!("npm:kit-{number}")).collect();
    let sandbox = Sandbox::with_settings(json!({"packages": packages}).to_string());
    let lines = lines_of_show(&sandbox, &[]);
    assert_shows(
        &lines,
        &["npm:kit-100 a project package that pi installs", "and 3 more `--format json` lists them all"],
    );
    assert!(!lines.iter().any(|line| line.contains("npm:kit-101")));

    let shown = sandbox.run(&["show", "--format", "json"]).json();
    assert_eq!(shown["resources"]["not_read"].as_array().map(Vec::len), Some(103));
}

#[test]
fn show_adds_the_users_files_and_follows_trust() {
    let sandbox = both_layers();
    let untrusted = sandbox.run(&["show", "--with-user", "--format", "json"]).json();
    let skills = untrusted["resources"]["skills"].as_array().unwrap();
    assert_eq!(Vec::from_iter(skills.iter().map(|skill| &skill["path"])), ["~/.agents/skills/deploy/SKILL.md"]);

    sandbox.write("../home/.pi/agent/settings.json", r#"{"defaultProjectTrust": "always"}"#);
    assert_shows(
        &lines_of_show(&sandbox, &["--with-user"]),
        &[
            "project npm:pi-example-kit kit",
            "prompts user ~/.pi/agent/prompts standup",
            "~/.agents/skills/deploy/SKILL.md .pi/skills/deploy/SKILL.md has the same name",
        ],
    );
}
