//! The step of `action.yml`, run as a runner would on a checkout of depth 1.

use crate::support::{BAD, BINARY, Output, Sandbox};

const ACTION: &str = include_str!("../../action.yml");

/// `origin` has an old fault. A branch switches off preflight; `main` has since switched off the model policy.
fn pull_request(checked_out: &str) -> Sandbox {
    let sandbox = Sandbox::dir();
    sandbox.write("../origin/old/.pi/settings.json", BAD);
    sandbox.prepare(&format!(
        r#"cd ../origin; git init -q -b main
        save() {{ git add -A; git commit -q --allow-empty -m change; }}
        off() {{ mkdir -p $1/.pi; echo '{{"piStack": {{"colonyPilot": {{"'$1'": {{"enabled": false}}}}}}}}' > $1/.pi/settings.json; save; }}
        save; git tag event-base
        git switch -qc branch; off preflight; save; save
        git switch -q main; off modelPolicy
        git switch -qc merge; git merge -q --no-edit branch
        git clone -q --depth 1 --branch {checked_out} file://$PWD ../project"#
    ));
    sandbox
}

/// The value of `${{ name }}`: a given value, or the input's default.
fn evaluate(name: &str, given: &[(&str, String)]) -> String {
    let default = || {
        let input = ACTION.split_once(&format!("\n  {}:\n", name.strip_prefix("inputs.")?))?.1;
        Some(input.split_once("default: ")?.1.lines().next()?.trim_matches('"').into())
    };
    given.iter().find(|(key, _)| *key == name).map(|(_, value)| value.clone()).or_else(default).unwrap_or_default()
}

fn run_step(sandbox: &Sandbox, is_pull_request: bool, inputs: &[(&str, &str)], before: &str) -> Output {
    let commit = |name| sandbox.git(&["-C", "../origin", "rev-parse", name]).stdout.trim().to_owned();
    let mut given: Vec<_> = inputs.iter().map(|&(name, value)| (name, value.to_owned())).collect();
    if is_pull_request {
        given.push(("github.event.pull_request.base.sha", commit("event-base")));
        given.push(("github.event.pull_request.head.sha", commit("branch")));
    }
    let step = ACTION.split_once("      env:\n").unwrap().1;
    let (env, script) = step.split_once("      run: ").unwrap();
    assert!(!script.contains("${{"), "an expression would be pasted into the script");
    let mut command = sandbox.command("bash", &["-e", "-o", "pipefail", "-c", &format!("{before}\n{script}")]);
    for (variable, expression) in env.lines().map(|line| line.trim().split_once(": ${{ ").unwrap()) {
        command.env(variable, evaluate(expression.trim_end_matches(" }}"), &given));
    }
    command.env("GITHUB_ACTIONS", "true").env("GITHUB_ACTION_PATH", env!("CARGO_MANIFEST_DIR"));
    Output::new(command.env("RUNNER_TEMP", &sandbox.home), "")
}

/// Each annotation up to the end of its file name.
fn annotations(output: &Output) -> Vec<&str> {
    output.stdout.lines().filter(|line| line.contains(" file=")).filter_map(|line| line.split(',').next()).collect()
}

#[test]
fn a_pull_request_is_reviewed_against_its_base() {
    for checked_out in ["merge", "branch"] {
        let sandbox = pull_request(checked_out);
        let output = run_step(&sandbox, true, &[], "");
        assert_eq!(annotations(&output), ["::warning file=preflight/.pi/settings.json"], "{output:?}");
        assert_eq!((output.status, run_step(&sandbox, true, &[("inputs.strict", "true")], "").status), (0, 1));
    }
}

#[test]
fn an_approved_pull_request_passes() {
    let inputs = [("inputs.strict", "true"), ("inputs.allow-loosened", "true")];
    let output = run_step(&pull_request("merge"), true, &inputs, "");
    assert_eq!((output.status, annotations(&output)), (0, vec!["::notice file=preflight/.pi/settings.json"]));
}

#[test]
fn a_push_reports_everything_and_so_does_sarif() {
    let sandbox = pull_request("merge");
    for output in [run_step(&sandbox, false, &[], ""), run_step(&sandbox, true, &[("inputs.review", "false")], "")] {
        assert_eq!((output.status, annotations(&output)), (1, vec!["::error file=old/.pi/settings.json"]));
    }
    assert_eq!(run_step(&sandbox, true, &[("inputs.sarif-file", "out.sarif")], "").status, 0);
    assert!(sandbox.read("out.sarif").contains("old/.pi/settings.json"));
}

#[test]
fn inputs_stay_text() {
    let sandbox = pull_request("merge");
    sandbox.write("--fix $(touch ran)/.pi/settings.json", "{}");
    assert_eq!(run_step(&sandbox, false, &[("inputs.paths", "--fix $(touch ran)\npreflight\n")], "").status, 0);
    assert!(!sandbox.root.join("ran").exists());
    assert_eq!(run_step(&sandbox, false, &[("inputs.strict", "yes")], "").status, 2);
}

#[test]
fn a_base_that_cannot_be_fetched_says_what_to_do() {
    let output = run_step(&pull_request("merge"), true, &[], "git remote remove origin");
    assert!(output.status == 2 && output.stdout.contains("fetch-depth: 0"), "{output:?}");
}

#[test]
fn the_program_is_built_from_the_actions_checkout_when_it_is_missing() {
    let sandbox = pull_request("merge");
    let cargo = format!(
        "#!/bin/sh\nfor root; do :; done\ntest -f action.yml && mkdir -p $root/bin && ln -s '{BINARY}' $root/bin"
    );
    sandbox.write("../home/bin/cargo", cargo);
    let output = run_step(
        &sandbox,
        false,
        &[],
        "chmod +x ~/bin/cargo; ln -s $(command -v bash) ~/bin; PATH=~/bin:/usr/bin:/bin",
    );
    assert_eq!((output.status, annotations(&output).len()), (1, 1), "{output:?}");
}
