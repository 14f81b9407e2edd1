//! The flags of `check`, its exit status, and what it writes.

use std::fs;

use crate::support::{BAD, GOOD, SETTINGS, Sandbox};

#[test]
fn one_unreadable_file_gives_2_and_the_rest_are_reported() {
    let output = Sandbox::with_settings(BAD).run(&["--format", "json", "missing.json", SETTINGS]);
    assert_eq!((output.status, output.findings()), (2, vec!["error invalid-json".into()]));
    assert!(output.stderr.contains("cannot read missing.json"), "{output:?}");
}

#[test]
fn diff_fails_and_writes_nothing_where_fix_passes() {
    let sandbox = Sandbox::with_settings(BAD);
    assert_eq!((sandbox.run(&["--diff"]).status, sandbox.read(SETTINGS)), (1, BAD.into()));
    assert_eq!((sandbox.run(&["--fix", "--diff"]).status, sandbox.read(SETTINGS)), (1, BAD.into()));
    assert_eq!((sandbox.run(&["--fix"]).status, sandbox.read(SETTINGS)), (0, GOOD.into()));
    assert_eq!(sandbox.run(&["--diff"]).status, 0);
    sandbox.write(SETTINGS, "{");
    assert_eq!(sandbox.run(&["--diff"]).status, 1, "an error remains");
}

#[test]
fn fixing_stdin_prints_the_text_and_moves_the_findings_to_stderr() {
    let sandbox = Sandbox::with_settings(BAD);
    let fixed = sandbox.run_with_input(&["--fix", "-"], BAD);
    assert_eq!((fixed.status, fixed.stdout.as_str(), sandbox.read(SETTINGS).as_str()), (0, GOOD, BAD));
    let broken = sandbox.run_with_input(&["--fix", "-", "--stdin-filename", "a/.pi/settings.json"], "{");
    assert_eq!((broken.status, broken.stdout.as_str()), (1, "{"));
    assert!(broken.stderr.contains("a/.pi/settings.json") && broken.stderr.contains("invalid-json"), "{broken:?}");
}

#[test]
fn with_user_lints_the_user_file_and_never_fixes_it() {
    let sandbox = Sandbox::with_settings(BAD);
    let user_file = sandbox.home.join(".pi/agent/settings.json");
    fs::create_dir_all(user_file.parent().unwrap()).unwrap();
    fs::write(&user_file, BAD).unwrap();
    let expected = ["../home/.pi/agent/settings.json invalid-json"];
    assert_eq!(sandbox.places(&["--with-user", "--fix"]), expected);
    assert_eq!(sandbox.places(&["--with-user", "--fix", "../home"]), expected);
    assert_eq!((sandbox.read(SETTINGS), sandbox.read(&user_file)), (GOOD.into(), BAD.into()));
    assert!(sandbox.places(&[]).is_empty());
}

#[test]
fn a_failed_write_still_reports_the_findings() {
    let sandbox = Sandbox::with_settings(BAD);
    sandbox.prepare("chmod a-w .pi/settings.json");
    let output = sandbox.run(&["--fix", "--format", "json"]);
    assert_eq!((output.status, output.findings()), (2, vec!["error invalid-json".into()]));
    assert!(output.stderr.contains("cannot fix .pi/settings.json: it is read-only"), "{output:?}");
}

#[test]
fn flags_that_conflict_say_what_to_do() {
    let sandbox = Sandbox::with_settings(BAD);
    for (args, advice) in [
        (&["--staged", "--fix"][..], "git add"),
        (&["--staged", "--since", "main"], "leave out"),
        (&["--staged", "-"], "leave out"),
        (&["--unsafe-fixes"], "needs --fix"),
        (&["--fix", "-", SETTINGS], "second run"),
        (&["--stdin-filename", "pilot-lint.toml"], "name it instead"),
    ] {
        let output = sandbox.run(args);
        assert!(output.status == 2 && output.stderr.contains(advice), "{args:?}: {output:?}");
    }
    assert_eq!(sandbox.read(SETTINGS), BAD);
}
