//! Files that are named on the command line, and what `--verbose` says about a run.

use crate::support::{BAD, GOOD, SETTINGS, Sandbox};

#[test]
fn force_exclude_applies_exclude_to_named_files() {
    let (sandbox, fixture) = (Sandbox::with_settings(BAD), "tests/a/.pi/settings.json");
    sandbox.write(fixture, BAD);
    sandbox.write("pilot-lint.toml", "exclude = [\"tests/**\"]\n");
    assert_eq!(sandbox.run(&[fixture]).status, 1);
    assert_eq!(sandbox.run(&["--fix", "--force-exclude", fixture, SETTINGS]).status, 0);
    assert_eq!([sandbox.read(fixture), sandbox.read(SETTINGS)], [BAD, GOOD]);

    sandbox.git(&["add", "-A"]);
    assert_eq!(sandbox.run(&["--staged", "--force-exclude", fixture]).status, 0);
    let filtered = sandbox.run_with_input(&["--fix", "--force-exclude", "--stdin-filename", fixture], BAD);
    assert_eq!((filtered.status, filtered.stdout.as_str()), (0, BAD), "an editor gets its text back");
}

const HELPER: &str = "export const answer = 42;\n";

#[test]
fn an_extension_and_its_directory_stand_for_the_directory_that_loads_them() {
    let sandbox = Sandbox::with_settings(GOOD);
    sandbox.write(".pi/extensions/status.ts", "export default function (pi) {}\n");
    sandbox.write("src/extensions/other.ts", "");
    let named = [".pi/extensions", ".pi/extensions/status.ts"];
    assert!(sandbox.findings(&named).is_empty());

    sandbox.write(".pi/extensions/helper.ts", HELPER);
    sandbox.git(&["add", "-A"]);
    for path in named {
        for args in [&[path][..], &["--staged", path]] {
            assert_eq!(sandbox.places(args), [".pi/extensions/helper.ts not-an-extension"], "{args:?}");
        }
    }
    assert!(sandbox.findings(&["src/extensions"]).is_empty());

    sandbox.write("../plain/.pi/agent/extensions/helper.ts", HELPER);
    assert_eq!(sandbox.findings(&["../plain/.pi/agent/extensions/helper.ts"]), ["warning not-an-extension"]);
}

#[test]
fn a_path_among_the_extensions_leaves_alone_what_is_excluded_or_belongs_to_another_project() {
    let sandbox = Sandbox::with_settings(BAD);
    sandbox.write(".pi/extensions/demo/.pi/settings.json", GOOD);
    sandbox.write(".pi/extensions/demo/example.json", GOOD);
    sandbox.write(".pi/extensions/vendor/helper.ts", HELPER);
    sandbox.write("pilot-lint.toml", "exclude = [\".pi/extensions/vendor\"]\n");
    assert!(sandbox.findings(&[".pi/extensions/demo/.pi", ".pi/extensions/demo/example.json"]).is_empty());
    assert!(sandbox.findings(&["--force-exclude", ".pi/extensions/vendor/helper.ts"]).is_empty());

    sandbox.write("pilot-lint.toml", "exclude = [\".pi/**\"]\n");
    assert_eq!(sandbox.run(&["--fix", ".pi/extensions"]).status, 0);
    assert_eq!(sandbox.read(SETTINGS), BAD);
}

#[cfg(unix)]
#[test]
fn a_file_behind_a_link_is_checked_under_the_config_beside_it() {
    let sandbox = Sandbox::repository();
    sandbox.write("../elsewhere/.pi/settings.json", BAD);
    sandbox.write("../elsewhere/pilot-lint.toml", "[rules]\ninvalid-json = \"note\"\n");
    sandbox.prepare("ln -s ../elsewhere link");
    assert_eq!(sandbox.findings(&["link/.pi/settings.json"]), ["note invalid-json"]);
    assert_eq!(sandbox.places(&["link/.pi"]), ["link/.pi/settings.json invalid-json"]);
}

#[test]
fn verbose_says_which_files_config_versions_and_base_are_used() {
    let sandbox = Sandbox::with_settings(GOOD);
    sandbox.write("old/.pi/settings.json", GOOD);
    sandbox.write("pilot-lint.toml", "pi-version = \"1.2.0\"\nexclude = [\"old\"]\n");
    sandbox.commit_all();
    let head = sandbox.git(&["rev-parse", "HEAD"]).stdout;
    let output = sandbox.run(&["--verbose", "--since", "main", "--format", "json"]);
    let expected = [
        &format!("base: commit {}", head.trim()),
        ".pi/settings.json: checked, because the search found it",
        "old/.pi/settings.json: skipped, because the config excludes it",
        "config: pilot-lint.toml, because it is the nearest",
        "pi: 1.2.0, because the config says so",
        "pi-stack: 0.8, because nothing names a version",
    ];
    for line in expected {
        assert!(output.stderr.contains(line), "{line}: {output:#?}");
    }
    assert_eq!(output.stdout, sandbox.run(&["--since", "main", "--format", "json"]).stdout);
}

#[test]
fn verbose_works_with_every_command_that_reads_settings() {
    let sandbox = Sandbox::with_settings(GOOD);
    sandbox.commit_all();
    let replace = ["model", "replace", "openai/gpt-4o", "openai/gpt-5.5"];
    for args in [&["show"][..], &["show", "."], &["launch", "--goal", "x"], &["profile", "diff", "codex"], &replace] {
        let output = sandbox.run(&[args, &["--verbose"]].concat());
        assert!(output.stderr.contains("config: none, because"), "{args:?}: {output:#?}");
    }
    assert!(sandbox.run(&["log", "--verbose"]).stderr.contains("commits `HEAD`: 1 to read"));
    assert!(
        sandbox.run(&["init", "--verbose"]).stderr.contains("config: pilot-lint.toml, because the command chose it")
    );
}
