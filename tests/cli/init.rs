//! `pilot-lint init`.

use crate::config::{CONFIG, governed};
use crate::support::{BAD, GOOD, SETTINGS, Sandbox};

#[test]
fn it_records_what_the_projects_keep_to_and_adds_no_finding() {
    let sandbox =
        Sandbox::with_settings(r#"{"packages": ["npm:@aretw0/pi-stack@0.8.0"], "enabledModels": ["gpt-5*"]}"#);
    sandbox.prepare(
        "pilot-lint profile apply baseline; pilot-lint profile apply codex --session-model openai-codex/gpt-5.5",
    );
    let before = sandbox.findings(&[]);
    sandbox.prepare("mkdir sub; cd sub; pilot-lint init");
    let config = sandbox.read(CONFIG);
    let keys: Vec<_> = config.lines().filter(|line| line.starts_with(char::is_alphabetic)).collect();
    assert_eq!(keys, ["profiles = [\"codex\"]", "allowed-providers = [\"openai-codex\"]"]);
    assert_eq!(sandbox.findings(&[]), before);
}

#[test]
fn each_example_in_it_is_valid_once_it_is_uncommented() {
    let sandbox = Sandbox::dir();
    sandbox.prepare("pilot-lint init");
    let config = sandbox.read(CONFIG);
    let lines = config.lines().map(|line| if line.contains(" = ") { &line[2..] } else { line });
    sandbox.write(CONFIG, lines.collect::<Vec<_>>().join("\n"));
    assert_eq!(sandbox.run(&[]).status, 0);
}

#[test]
fn it_never_overwrites() {
    let sandbox = governed(GOOD, "# ours\n");
    for (args, status) in [(&["init"][..], 2), (&["init", "--accept"], 0)] {
        assert_eq!((sandbox.run(args).status, sandbox.read(CONFIG)), (status, "# ours\n".into()));
    }
}

#[test]
fn accept_adds_to_a_config_that_is_there() {
    let ours = "# ours\r\nprofiles = [\"codex\"]\r\ninclude = [\"*.md\"]";
    let sandbox = governed(GOOD, ours);
    sandbox.write("guide.md", "```json\n{\"piStack\": {}, \"extensions\": {}}\n```\n");
    assert_eq!(sandbox.findings(&[]).len(), 3);
    sandbox.prepare("pilot-lint init --accept");
    let config = sandbox.read(CONFIG);
    assert!(config.starts_with(ours) && !config.replace("\r\n", "").contains('\n'), "{config:?}");
    assert_eq!(sandbox.findings(&[]), [""; 0]);
    sandbox.prepare("pilot-lint init --accept");
    assert_eq!(sandbox.read(CONFIG), config);

    let sandbox = governed(BAD, "ignore = []\n");
    assert_eq!((sandbox.run(&["init", "--accept"]).status, sandbox.read(CONFIG)), (2, "ignore = []\n".into()));
}

#[test]
fn after_accept_only_new_findings_are_reported() {
    let faulty = r#"{"quietStartup": "yes", "skills": ["./gone", "./it's \"gone\""], "retry": [null], "theme": 1.5}"#;
    let sandbox = Sandbox::with_settings(faulty);
    sandbox.write("app/[id] (old)/.pi/settings.json", BAD);
    assert_eq!(sandbox.run(&[]).status, 1);
    sandbox.prepare("pilot-lint init --accept");
    assert_eq!(sandbox.findings(&[]), [""; 0], "{}", sandbox.read(CONFIG));

    sandbox.write(SETTINGS, faulty.replace("[\"./gone\"", "[\"./new\", \"./gone\""));
    let found = sandbox.findings(&[]);
    assert!(found.len() == 1 && found[0].ends_with(" /skills/0"), "the old items moved: {found:?}");
    sandbox.write(SETTINGS, faulty.replace("yes", "no"));
    let found = sandbox.findings(&[SETTINGS]);
    assert!(found.len() == 1 && found[0].ends_with(" /quietStartup"), "{found:?}");
}

#[test]
fn it_can_write_a_config_that_is_passed_by_name() {
    let sandbox = Sandbox::with_settings(BAD);
    sandbox.write("ci/.pi/settings.json", BAD);
    sandbox.prepare("pilot-lint init --accept --config ci/policy.toml");
    assert_eq!((sandbox.findings(&[]).len(), sandbox.findings(&["--config", "ci/policy.toml"]).len()), (2, 0));
}

#[test]
fn accept_writes_no_secret() {
    let token = ["ghp", "_", &"a1B2c3D4e5F6".repeat(3)].concat();
    let settings = serde_json::json!({
        "quietStartup": token,
        "retry": {&token: 1},
        "defaultProvider": token,
        "compaction": {"password": "hunter2-Xk9"},
    });
    let sandbox = Sandbox::with_settings(settings.to_string());
    assert!(sandbox.prepare("pilot-lint init --accept").stderr.contains("revoke"));
    let config = sandbox.read(CONFIG);
    assert!(config.contains("value-hash") && !config.contains("a1B2") && !config.contains("hunter2"), "{config}");
    assert_eq!(sandbox.findings(&[]), [""; 0]);
}
