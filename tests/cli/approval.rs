//! `--allow-loosened`, and its variable.

use crate::support::{SETTINGS, Sandbox, with_cap};

fn raised() -> Sandbox {
    let sandbox = Sandbox::with_settings(with_cap(5));
    sandbox.write("pilot-lint.toml", "[rules]\nguard-loosened = 'error'\nnew-remote-code = 'error'\n");
    sandbox.commit_all();
    sandbox.write(SETTINGS, with_cap(15).replacen('{', r#"{"packages": ["npm:a@1.0.0"], "#, 1));
    sandbox
}

#[test]
fn an_approved_change_is_shown_and_passes() {
    let sandbox = raised();
    assert_eq!(sandbox.run(&["--since", "HEAD"]).status, 1);
    let output = sandbox.run(&["--since", "HEAD", "--strict", "--allow-loosened"]);
    assert_eq!(output.status, 0, "{output:?}");
    assert!(output.stdout.contains("note[guard-loosened]: approved: ") && output.stdout.contains("from 5 to 15"));
    assert!(output.stderr.contains("(2 approved)") && !output.stdout.contains("approve it"), "{output:?}");
}

#[test]
fn other_findings_still_fail() {
    let sandbox = raised();
    sandbox.write(SETTINGS, with_cap(15) + ",");
    assert_eq!(sandbox.run(&["--since", "HEAD", "--allow-loosened"]).status, 1);
}

#[test]
fn the_variable_approves_a_commit_and_its_message_does_not() {
    let sandbox = raised();
    sandbox.prepare("pilot-lint hook install");
    for refused in ["git commit -am --allow-loosened", "PILOT_LINT_ALLOW_LOOSENED=0 git commit -am raise"] {
        assert_eq!(sandbox.shell(refused).status, 1, "{refused}");
    }
    assert!(sandbox.prepare("PILOT_LINT_ALLOW_LOOSENED=1 git commit -am raise").stderr.contains("approved: "));
}
