//! The comparison with a base, which `--staged` and `--since` share, and runtime state in git.

use serde_json::{Value, json};

use crate::support::{BAD, GOOD, SETTINGS, Sandbox};

fn committed(settings: impl ToString) -> Sandbox {
    let sandbox = Sandbox::with_settings(settings.to_string());
    sandbox.commit_all();
    sandbox
}

fn colony(name: &str, policy: Value) -> Value {
    json!({"piStack": {"colonyPilot": {name: policy}}})
}

fn cap(dollars: u32) -> Value {
    colony("budgetPolicy", json!({"enabled": true, "hardCapUsd": dollars}))
}

/// Stages everything, and gives what both flags say under `rule`, as `severity message`.
#[track_caller]
fn said(sandbox: &Sandbox, rule: &str) -> Vec<String> {
    sandbox.git(&["add", "-A"]);
    let [staged, since] = [&["--staged"][..], &["--since", "HEAD"]].map(|args| {
        let json = sandbox.run(&[args, &["--format", "json"]].concat()).json();
        let findings = json["findings"].as_array().unwrap().iter().filter(|finding| finding["rule"] == rule);
        let line = |finding: &Value| ["severity", "message"].map(|field| finding[field].as_str().unwrap()).join(" ");
        findings.map(line).collect::<Vec<_>>()
    });
    assert_eq!(staged, since);
    staged
}

#[track_caller]
fn loosened(before: Value, after: Value) -> Vec<String> {
    let sandbox = committed(before);
    sandbox.write(SETTINGS, format!("{after:#}"));
    said(&sandbox, "guard-loosened")
}

#[test]
fn an_old_finding_stays_old_when_lines_and_items_move() {
    let sandbox = committed(json!({"skills": [1, 2]}));
    sandbox.write(SETTINGS, format!("{:#}", json!({"theme": "dark", "skills": [3, 2, 1, 1]})));
    let pointers = |args| {
        sandbox.findings(args).iter().map(|line| line.rsplit(' ').next().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(pointers(&["--since", "main"]), ["/skills/0", "/skills/3"]);
    sandbox.git(&["add", "."]);
    assert_eq!(pointers(&["--staged"]).len(), 4, "a staged file is reported in full");
}

#[test]
fn a_commit_answers_for_what_it_breaks_in_a_file_that_it_does_not_touch() {
    let sandbox = committed(json!({"prompts": ["../prompts/a.md"], "quietStartup": "yes"}));
    sandbox.write("prompts/a.md", "");
    sandbox.git(&["add", "."]);
    assert!(sandbox.findings(&["--staged"]).is_empty());
    sandbox.commit_all();
    sandbox.git(&["rm", "-q", "--cached", "prompts/a.md"]);
    let findings = sandbox.findings(&["--staged"]);
    assert!(findings.len() == 1 && findings[0].ends_with("/prompts/0"), "{findings:?}");
}

#[test]
fn since_starts_at_the_merge_base_and_needs_one() {
    let sandbox = committed(cap(20));
    sandbox.git(&["branch", "work"]);
    sandbox.write(SETTINGS, cap(5).to_string());
    sandbox.commit_all();
    sandbox.prepare("git switch -q work; git commit -q --allow-empty -m work");
    assert!(sandbox.findings(&["--since", "main"]).is_empty(), "main's own change is not ours");

    sandbox.prepare("git clone -q --depth 1 --no-single-branch file://$PWD ../shallow");
    for revision in ["origin/main", "unknown"] {
        let output = sandbox.shell(&format!("cd ../shallow; pilot-lint --since {revision}"));
        assert!(output.status == 2 && output.stderr.contains("fetch-depth: 0"), "{output:?}");
    }
}

#[test]
fn a_looser_guard_is_shown_with_both_values_and_a_stricter_one_is_not() {
    assert_eq!(loosened(cap(20), cap(60)), ["warning `budgetPolicy.hardCapUsd` was raised from 20 to 60"]);
    assert!(loosened(cap(60), cap(20)).is_empty());
    let providers = |list: &[&str]| colony("modelPolicy", json!({"allowedProviders": list}));
    assert_eq!(loosened(providers(&["openai"]), providers(&[])).len(), 1);
}

#[test]
fn a_deleted_or_broken_file_counts_as_empty() {
    let text = cap(5).to_string();
    for (script, cause) in [
        ("rm -r app", "is gone"),
        ("echo , >> app/.pi/settings.json", "can no longer be read"),
        ("echo [] > app/.pi/settings.json", "can no longer be read"),
    ] {
        let sandbox = committed(GOOD);
        sandbox.write("app/.pi/settings.json", &text);
        sandbox.commit_all();
        sandbox.prepare(script);
        assert_eq!(said(&sandbox, "guard-loosened"), ["warning `budgetPolicy.enabled` was turned off"]);
        assert!(sandbox.run(&["--since", "HEAD"]).stdout.contains(&format!("because the file {cause}")));
        assert!(sandbox.findings(&["--since", "HEAD", ".pi"]).is_empty(), "another directory was named");
    }
}

#[test]
fn an_extension_that_enforces_guards_must_stay_loaded() {
    let plain = || json!({"packages": ["npm:@aretw0/pi-stack"]});
    let filtered = |pattern: &str| json!({"packages": [{"source": "npm:@aretw0/pi-stack", "extensions": [pattern]}]});
    assert!(
        loosened(plain(), filtered("!extensions/colony-pilot.ts"))[0].contains("colony-pilot.ts` is now filtered out")
    );
    assert!(loosened(plain(), json!({"packages": []}))[0].contains("no longer loaded"));
    assert!(loosened(plain(), filtered("!extensions/quota-panel.ts")).is_empty());
    assert!(loosened(filtered("!extensions/colony-pilot.ts"), plain()).is_empty());
    assert!(loosened(plain(), json!({"packages": ["../packages/pi-stack"]})).is_empty());
}

#[test]
fn new_remote_packages_and_commands_are_noted() {
    let sandbox = committed(json!({"packages": ["npm:a", "npm:b@1.0.0"], "shellPath": "/bin/zsh"}));
    let packages = json!(["npm:b@2.0.0", {"source": "npm:a"}, "../local", "git:example.com/c/d"]);
    sandbox
        .write(SETTINGS, json!({"packages": packages, "shellPath": "/bin/zsh", "shellCommandPrefix": "x"}).to_string());
    let notes = said(&sandbox, "new-remote-code");
    let subjects: Vec<_> = notes.iter().map(|note| note.split('"').nth(1).unwrap()).collect();
    assert_eq!(subjects, ["npm:b@2.0.0", "git:example.com/c/d", "x"]);
    assert!(notes.iter().all(|note| note.starts_with("note ")));
}

#[test]
fn the_bases_config_applies_so_a_change_cannot_silence_its_review() {
    let ignore = "[[ignore]]\nrule = 'guard-loosened'\nreason = 'agreed'";
    for silencer in ["[rules]\nguard-loosened = 'off'", ignore, "exclude = ['**']"] {
        let sandbox = committed(cap(20));
        sandbox.write("pilot-lint.toml", "[rules]\nguard-loosened = 'error'");
        sandbox.commit_all();
        sandbox.write("pilot-lint.toml", silencer);
        sandbox.write(SETTINGS, cap(60).to_string());
        let lines = said(&sandbox, "guard-loosened");
        assert!(lines.iter().all(|line| line.starts_with("error ")), "{lines:?}");
        assert!(lines[0].ends_with("from 20 to 60") && lines[1].contains("weaker policy"), "{lines:?}");

        sandbox.commit_all();
        sandbox.write(SETTINGS, cap(90).to_string());
        assert!(said(&sandbox, "guard-loosened").is_empty(), "now the base says so: {silencer}");
    }
}

#[test]
fn a_weaker_config_or_team_profile_is_reported_once_for_all_projects() {
    let providers = "allowed-providers = ['openai']";
    for (file, weaker, expected) in [
        ("pilot-lint.toml", "profiles = ['team.json']".into(), "`allowed-providers` no longer limits anything"),
        ("team.json", cap(60).to_string(), "`hardCapUsd` in team.json changed from 20 to 60"),
        ("app/pilot-lint.toml", providers.into(), "the profile `team.json` is no longer pinned"),
    ] {
        let sandbox = committed(cap(20));
        sandbox.write("app/.pi/settings.json", cap(20).to_string());
        sandbox.write("team.json", cap(20).to_string());
        sandbox.write("pilot-lint.toml", format!("profiles = ['team.json']\n{providers}"));
        sandbox.commit_all();
        sandbox.write(file, weaker);
        let lines = said(&sandbox, "guard-loosened");
        assert!(lines.len() == 1 && lines[0].ends_with(expected), "{lines:?}");
    }
}

#[test]
fn a_config_is_reviewed_without_settings_when_deleted_and_when_named() {
    let sandbox = Sandbox::repository();
    ["pilot-lint.toml", "policy.toml"].iter().for_each(|file| sandbox.write(file, "allowed-providers = ['openai']"));
    sandbox.commit_all();
    sandbox.prepare("rm pilot-lint.toml; : > policy.toml");
    assert_eq!(said(&sandbox, "guard-loosened").len(), 1);
    assert_eq!(sandbox.places(&["--since", "HEAD", "--config", "policy.toml"]), ["policy.toml guard-loosened"]);
}

#[test]
fn a_faulty_config_stops_the_commit_that_brings_it_but_not_the_one_that_fixes_it() {
    let sandbox = committed(GOOD);
    assert_eq!(
        sandbox.shell("echo 'x = 1' > pilot-lint.toml; git add .; : > pilot-lint.toml; pilot-lint --staged").status,
        2
    );
    sandbox.prepare("git commit -qm faulty; git add .; pilot-lint --staged");
}

#[test]
fn samples_that_arrive_excluded_are_not_checked() {
    let sandbox = committed(GOOD);
    sandbox.write("pilot-lint.toml", "exclude = ['samples/**']");
    sandbox.write("samples/a/.pi/settings.json", BAD);
    sandbox.write("samples/b/.pi/settings.json", colony("preflight", json!({"enabled": false})).to_string());
    sandbox.write("samples/c/pilot-lint.toml", "faulty");
    sandbox.git(&["add", "."]);
    for args in [&["--staged"][..], &["--since", "HEAD", "--fix"]] {
        assert_eq!((sandbox.places(args), sandbox.run(args).status), (vec![], 0));
    }
    assert_eq!(sandbox.read("samples/a/.pi/settings.json"), BAD);
}

#[test]
fn since_leaves_a_nested_repository_to_its_own_history() {
    let sandbox = committed(GOOD);
    sandbox.write("inner/.pi/settings.json", BAD);
    sandbox.git(&["init", "-q", "inner"]);
    assert!(sandbox.findings(&["--since", "HEAD"]).is_empty());
    assert_eq!(sandbox.findings(&["--since", "HEAD", "inner"]), ["error invalid-json"], "unless it is named");
}

#[test]
fn runtime_state_is_reported_once_git_has_it_and_never_shown() {
    let sandbox = committed(GOOD);
    sandbox.write(".pi/session-web-runtime.json", r#"{"url": "/?t=swordfish"}"#);
    for file in
        [".pi/colony-retention/a.json", ".pi/colony-retention/b.json", ".pi/npm/.gitignore", ".pi/agent/AGENTS.md"]
    {
        sandbox.write(file, "");
    }
    assert!(sandbox.places(&[]).is_empty(), "nothing is tracked yet");
    sandbox.git(&["add", "."]);
    let expected =
        [".pi/colony-retention", ".pi/session-web-runtime.json"].map(|path| format!("{path} runtime-state-tracked"));
    for args in [&[][..], &["--staged"], &[SETTINGS]] {
        assert_eq!(sandbox.places(args), expected);
        assert!(!format!("{:?}", sandbox.run(args)).contains("swordfish"));
    }

    sandbox.commit_all();
    sandbox.prepare("echo {} > .pi/session-web-runtime.json; git add .");
    assert_eq!(sandbox.places(&["--staged"]), expected[1..], "it is staged again");
    sandbox.git(&["rm", "-qf", ".pi/session-web-runtime.json"]);
    assert!(sandbox.places(&["--staged"]).is_empty());
}

#[test]
fn runtime_state_is_reported_in_a_project_without_settings() {
    let sandbox = Sandbox::repository();
    sandbox.write("app/.pi/session-web-runtime.json", "{}");
    sandbox.git(&["add", "."]);
    for args in [&[][..], &["--staged"]] {
        assert_eq!(sandbox.places(args), ["app/.pi/session-web-runtime.json runtime-state-tracked"]);
    }
}

fn loosenings(before: Value, after: Value) -> Vec<String> {
    let sandbox = committed(before);
    sandbox.write(SETTINGS, after.to_string());
    said(&sandbox, "guard-loosened")
}

#[test]
fn a_budget_that_covers_less_is_looser() {
    let budget = |more: Value| {
        let mut rule = json!({"weeklyQuotaTokens": 5});
        rule.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        json!({"piStack": {"quotaVisibility": {"providerBudgets": {"openai": rule}}}})
    };
    let changed = |before, after| loosenings(budget(before), budget(after));
    assert!(changed(json!({}), json!({"model": "gpt-5.5"}))[0].contains("now counts only openai/gpt-5.5"));
    assert!(changed(json!({}), json!({"period": "monthly"}))[0].contains("lost its limit of 5 tokens a week"));
    assert_eq!(changed(json!({}), json!({"monthlyQuotaTokens": 90})).len(), 1, "that makes the period monthly");
    assert_eq!(changed(json!({"model": "gpt-5.5"}), json!({"period": "weekly"})), [""; 0]);
}

#[test]
fn another_scout_only_trigger_frees_the_old_one() {
    let gate = |words| {
        let policy = json!({"modelGateEnabled": true, "gatedModelRefs": ["a/b"], "gatedModelScoutOnlyTrigger": words});
        colony("modelPolicy", policy)
    };
    assert_eq!(loosenings(gate("scout burst"), gate("planning recovery")).len(), 1);
    assert_eq!(loosenings(gate("scout burst"), gate("Scout Burst")), [""; 0]);
}

#[test]
fn the_list_for_all_roles_can_make_up_for_a_roles_own() {
    let own = || colony("modelPolicy", json!({"allowedProvidersByRole": {"scout": ["openai"]}}));
    let all = |providers: &[&str]| colony("modelPolicy", json!({"allowedProviders": providers}));
    assert_eq!(loosenings(own(), all(&["openai"])), [""; 0]);
    assert_eq!(loosenings(own(), all(&["openai", "groq"])).len(), 1);
}

#[test]
fn since_says_that_it_skips_a_nested_repository() {
    let sandbox = committed(GOOD);
    sandbox.write("inner/.pi/settings.json", BAD);
    let output = sandbox.prepare("git init -q inner; pilot-lint --since HEAD");
    assert!(output.stderr.contains("skipped inner/: it is a repository"), "{}", output.stderr);
}

#[test]
fn packages_that_only_move_are_not_new() {
    let sandbox = committed(json!({"packages": ["npm:a@1", "npm:b", "npm:a@2", "npm:c", "npm:d"]}));
    let packages = json!(["npm:d", "npm:e", "npm:a@1", {"source": "npm:b"}, "npm:c@3"]);
    sandbox.write(SETTINGS, json!({"packages": packages}).to_string());
    let new: Vec<_> =
        said(&sandbox, "new-remote-code").iter().map(|line| line.split('"').nth(1).unwrap().to_owned()).collect();
    assert_eq!(new, ["npm:e", "npm:c@3"]);
}

#[test]
fn a_package_in_another_spelling_is_not_new() {
    let sandbox = committed(json!({"packages": ["git:example.com/a/kit@v1"]}));
    sandbox.write(SETTINGS, json!({"packages": ["https://example.com/a/kit.git@v1", "npm:@b/kit"]}).to_string());
    let notes = said(&sandbox, "new-remote-code");
    assert!(notes.len() == 1 && notes[0].contains("npm:@b/kit"), "{notes:?}");
}

#[cfg(unix)]
#[test]
fn a_path_that_enters_the_repository_by_a_link_is_reviewed() {
    let sandbox = committed(cap(5));
    sandbox.write(SETTINGS, cap(50).to_string());
    sandbox.prepare("git add -A; ln -s project ../door");
    let door = sandbox.root.with_file_name("door");
    for args in [&["--staged"][..], &["--since", "HEAD"]] {
        assert_eq!(sandbox.places(&[args, &[door.to_str().unwrap()]].concat()), [".pi/settings.json guard-loosened"]);
    }
}

#[test]
fn a_deleted_file_is_not_taken_for_that_of_a_nested_repository() {
    let sandbox = committed(cap(5));
    sandbox.write("sub/.pi/settings.json", GOOD);
    sandbox.prepare("git init -q sub; rm .pi/settings.json");
    assert_eq!(sandbox.run(&["--since", "HEAD", "--strict", ".", "sub"]).status, 1);
}

#[test]
fn the_deletion_of_an_included_file_is_reviewed() {
    let sandbox = committed(GOOD);
    sandbox.write("pilot-lint.toml", "include = [\"presets/*.json\"]\n");
    sandbox.write("presets/a.json", cap(5).to_string());
    sandbox.commit_all();
    sandbox.prepare("rm presets/a.json");
    assert_eq!(said(&sandbox, "guard-loosened").len(), 1);
    assert!(sandbox.run(&["--since", "HEAD"]).stdout.contains("because the file is gone"));
}

#[cfg(unix)]
#[test]
fn an_edit_behind_a_linked_monitor_is_reviewed() {
    let sandbox = committed(json!({"piStack": {"monitorProviderPatch": {"classifierModel": "own/a"}}}));
    sandbox.write("hedge.yaml", "model: own/a\n");
    sandbox.prepare("mkdir .pi/agents; ln -s ../../hedge.yaml .pi/agents/hedge-classifier.agent.yaml");
    sandbox.commit_all();
    sandbox.write("hedge.yaml", "model: own/b\n");
    assert_eq!(said(&sandbox, "monitor-drift").len(), 1);
}

#[test]
fn a_staged_file_that_is_named_is_linted_although_it_is_excluded() {
    let sandbox = committed(GOOD);
    sandbox.write("pilot-lint.toml", "exclude = [\"samples\"]\n");
    sandbox.commit_all();
    sandbox.write("samples/.pi/settings.json", BAD);
    sandbox.git(&["add", "-A"]);
    assert_eq!(sandbox.run(&["--staged"]).status, 0);
    assert_eq!(sandbox.run(&["--staged", "samples/.pi/settings.json"]).status, 1);
}

#[test]
fn a_secret_that_only_the_base_holds_is_masked() {
    let sandbox = committed(GOOD);
    sandbox.write("pilot-lint.toml", "profiles = [\"team.json\"]\n");
    sandbox.write("team.json", r#"{"tool": {"password": "Zq7Lm2Xv9Rt4"}}"#);
    sandbox.commit_all();
    sandbox.write("team.json", "{}");
    let loosened = said(&sandbox, "guard-loosened");
    assert!(loosened[0].contains(r#"no longer pins `password` to "************""#), "{loosened:?}");
}

#[test]
fn a_later_entry_that_switches_pi_stack_off_is_a_loosening() {
    let plain = json!("npm:@aretw0/pi-stack");
    let emptied = json!({"source": plain, "extensions": []});
    assert_eq!(loosened(json!({"packages": [plain]}), json!({"packages": [plain, emptied]})).len(), 3);
    assert_eq!(loosened(json!({"packages": [plain]}), json!({"packages": [emptied, plain]})).len(), 0);
}

#[test]
fn switching_the_specialists_off_frees_those_that_were_required() {
    let policy = |is_on, role| {
        let roles =
            json!({"requireExplicitRoleModels": true, "requiredRoles": [role], "specializedRolesEnabled": is_on});
        colony("modelPolicy", roles)
    };
    assert_eq!(
        loosened(policy(true, "review"), policy(false, "review")),
        ["warning `specializedRolesEnabled` was turned off, so fewer roles need a model"]
    );
    assert_eq!(loosened(policy(true, "scout"), policy(false, "scout")).len(), 0);
}

#[cfg(unix)]
#[test]
fn an_include_brings_only_files_into_the_review() {
    let sandbox = committed(GOOD);
    sandbox.write("pilot-lint.toml", "include = [\"presets/*\", \"**/*.md\"]\n");
    sandbox.prepare("mkdir -p presets/v2; touch presets/v2/a .pi/SYSTEM.md .pi/session-web-runtime.json");
    sandbox.commit_all();
    sandbox.prepare("ln -s v2 presets/latest; rm .pi/SYSTEM.md; git add -A");
    for args in
        [&["--staged", "--strict"][..], &["--since", "HEAD", "--strict", "--", ".pi"], &["--since", "HEAD", "--strict"]]
    {
        assert_eq!(sandbox.run(args).status, 0, "{args:?}");
    }
}
