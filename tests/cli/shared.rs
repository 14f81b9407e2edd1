//! One file that links give to several projects.

use crate::support::Sandbox;

/// `a` has the file, and each of the `others` a link to it.
fn shared(text: &str, others: impl IntoIterator<Item = impl AsRef<str>>) -> Sandbox {
    let sandbox = Sandbox::repository();
    sandbox.write("a/.pi/settings.json", text);
    for dir in others {
        let dir = sandbox.root.join(dir.as_ref());
        std::fs::create_dir_all(&dir).unwrap();
        std::os::unix::fs::symlink("../../a/.pi/settings.json", dir.join("settings.json")).unwrap();
    }
    sandbox
}

#[test]
fn a_file_that_two_projects_share_is_checked_for_each_and_repeats_nothing() {
    let sandbox = Sandbox::repository();
    sandbox
        .write("a/.pi/settings.json", r#"{"defaultProvider": "openai", "defaultModel": "gpt-5.5", "theme": "Dark"}"#);
    sandbox.write("b/pilot-lint.toml", "allowed-providers = [\"anthropic\"]\n");
    sandbox.prepare("mkdir b/.pi; ln -s ../../a/.pi/settings.json b/.pi/settings.json");
    assert_eq!(sandbox.places(&[]), ["a/.pi/settings.json unknown-name", "b/.pi/settings.json allowed-providers"]);
}

#[test]
fn a_shared_file_is_not_fixed_for_one_project_at_the_cost_of_another() {
    let (sandbox, text) = (Sandbox::repository(), r#"{"extensions": ["tools/a.js"]}"#);
    sandbox.write("a/.pi/settings.json", text);
    sandbox.write("a/tools/a.js", "export default function () {}");
    sandbox.write("b/.pi/tools/a.js", "export default function () {}");
    sandbox.prepare("ln -s ../../a/.pi/settings.json b/.pi/settings.json");
    for named in [&[][..], &["b/.pi/settings.json", "a/.pi/settings.json"]] {
        let output = sandbox.run(&[&["--fix"], named].concat());
        assert_eq!((output.status, sandbox.read("a/.pi/settings.json").as_str()), (1, text));
        assert!(output.stderr.contains("is not fixed: b/.pi/settings.json is the same file"), "{}", output.stderr);
    }

    sandbox.write("b/tools/a.js", "export default function () {}");
    assert_eq!(sandbox.run(&["--fix", "--strict"]).status, 0);
}

#[test]
fn each_project_has_its_own_levels_and_scope() {
    let sandbox = shared(r#"{"theme": "Dark"}"#, ["b/.pi"]);
    sandbox.write("b/pilot-lint.toml", "[rules]\nunknown-name = \"error\"\n");
    assert_eq!(sandbox.findings(&[]), ["warning unknown-name /theme", "error unknown-name /theme"]);

    let sandbox = shared(r#"{"piStack": {"colonyPilot": {"budgetPolicy": {"enabled": true}}}}"#, ["dot_pi/agent"]);
    assert_eq!(sandbox.places(&[]), ["dot_pi/agent/settings.json wrong-scope"]);
}

#[test]
fn a_finding_that_the_first_project_is_spared_is_reported_for_the_next() {
    let sandbox = shared("{}", ["b/.pi"]);
    sandbox.commit_all();
    sandbox.write("a/.pi/settings.json", r#"{"extensions": {}}"#);
    sandbox.write("pilot-lint.toml", "exclude = [\"a\"]\n");
    sandbox.git(&["add", "-A"]);
    for args in [&["--staged"][..], &["--since", "HEAD"]] {
        assert_eq!(sandbox.places(args), ["b/.pi/settings.json list-expected"]);
    }
}

#[test]
fn the_other_projects_are_checked_by_the_fixed_text() {
    let sandbox = shared(r#"{"skills": ["skills"]}"#, (0..30).map(|number| format!("p{number}/.pi")));
    sandbox.prepare("for project in a p*; do mkdir -p $project/skills/x; touch $project/skills/x/SKILL.md; done");
    let preview = sandbox.run(&["--diff"]);
    assert!(preview.stdout.contains("../skills") && !preview.stderr.contains("error"), "{preview:#?}");
    assert_eq!(sandbox.run(&["--fix"]).status, 0);
}

#[test]
fn the_diff_has_a_shared_monitor_once() {
    let sandbox = Sandbox::repository();
    for project in ["a", "b"] {
        let settings = r#"{"piStack": {"monitorProviderPatch": {"classifierModel": "own/new"}}}"#;
        sandbox.write(format!("{project}/.pi/settings.json"), settings);
    }
    sandbox.write("a/.pi/agents/hedge-classifier.agent.yaml", "model: own/old\n");
    sandbox.prepare("ln -s ../../a/.pi/agents b/.pi/agents; pilot-lint --diff --unsafe-fixes | git apply");
    assert_eq!(sandbox.read("a/.pi/agents/hedge-classifier.agent.yaml"), "model: own/new\n");
}

#[test]
fn a_fix_that_only_a_later_project_wants_is_said_to_be_left() {
    let sandbox = shared(r#"{"Theme": "dark"}"#, ["b/.pi"]);
    sandbox.write("a/pilot-lint.toml", "[rules]\nunknown-key = \"off\"\n");
    assert!(sandbox.run(&["--fix"]).stderr.contains("b/.pi/settings.json is not fixed"));
    sandbox.run(&["--fix", "b/.pi/settings.json"]);
    assert_eq!(sandbox.read("a/.pi/settings.json"), r#"{"theme": "dark"}"#);
}
