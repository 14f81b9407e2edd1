//! Files past the limits are refused, and very full files below them are served whole.

use crate::support::{Output, SETTINGS, Sandbox};

/// Linux is the platform on which a shell can cap memory.
fn run_capped(sandbox: &Sandbox, arguments: &str) -> Output {
    let cap = if cfg!(target_os = "linux") { "ulimit -v 524288;" } else { "" };
    Output::new(&mut sandbox.command("sh", &["-c", &format!("{cap} exec pilot-lint {arguments}")]), "")
}

#[test]
fn a_file_past_a_limit_is_refused_within_512_mib() {
    let sandbox = Sandbox::with_settings("[".repeat(1_000_000));
    for arguments in ["", "--fix", "show"] {
        let output = run_capped(&sandbox, arguments);
        assert!(output.status == 2 && output.stderr.contains("512") && output.stderr.contains(SETTINGS), "{output:#?}");
    }
    std::fs::File::create(sandbox.root.join(SETTINGS)).unwrap().set_len(2 << 30).unwrap();
    for arguments in ["", SETTINGS, "- < .pi/settings.json", "show"] {
        let output = run_capped(&sandbox, arguments);
        assert!(output.status == 2 && output.stderr.contains("16 MiB"), "{output:#?}");
    }
}

#[test]
fn thousands_of_fixes_on_one_line_settle_in_one_run() {
    let many = |item: fn(usize) -> String| (0..3000).map(item).collect::<Vec<_>>().join(",");
    let sandbox = Sandbox::with_settings(format!(
        r#"{{"modelThinkingLevels":{{{}}},"packages":[{}],"extensions":[{}]}}"#,
        many(|n| format!(r#""own/m{n}":"High""#)),
        many(|_| r#""npm:pi-same""#.into()),
        many(|n| format!(r#""npm:pi-{n}""#)),
    ));
    assert_eq!(sandbox.findings(&["--fix", "--unsafe-fixes"]), [""; 0]);
    let expected = format!(
        r#"{{"modelThinkingLevels":{{{}}},"packages":["npm:pi-same",{}],"extensions":[]}}"#,
        many(|n| format!(r#""own/m{n}":"high""#)),
        many(|n| format!(r#""npm:pi-{n}""#)),
    );
    assert!(sandbox.read(SETTINGS) == expected);
}

#[test]
fn long_lists_that_refer_to_one_another_are_judged_whole() {
    let many = |item: fn(usize) -> String| (0..3000).map(item).collect::<Vec<_>>().join(",");
    let sandbox = Sandbox::with_settings(format!(
        r#"{{"piStack": {{"quotaVisibility": {{{}, "providerBudgets": {{{}}}}},
        "colonyPilot": {{"modelPolicy": {{"allowedProviders": [{}], "gatedModelRefs": [{}]}}}}}}}}"#,
        many(|n| format!(r#""_note{n}": 1"#)),
        many(|n| format!(r#""own{n}": {{"shareCostPct": 5}}"#)),
        many(|n| format!(r#""own{n}""#)),
        many(|n| format!(r#""m{n}""#)),
    ));
    let findings = sandbox.findings(&[]);
    let count = |rule| findings.iter().filter(|finding| finding.contains(rule)).count();
    assert_eq!(["budget-without-quota", "model-not-full"].map(count), [3000; 2]);
}

#[test]
fn of_many_files_the_worst_findings_are_shown_whole_and_the_rest_counted() {
    let sandbox = Sandbox::repository();
    for project in 100..400 {
        sandbox.write(format!("p{project}/{SETTINGS}"), r#"{"skills": ["gone"]}"#);
    }
    sandbox.write(format!("z/{SETTINGS}"), r#"{"skills": 1}"#);
    let output = sandbox.run(&[]);
    assert!(output.stdout.starts_with("error[list-expected]") && output.stdout.contains(r#"{"skills": 1}"#));
    assert_eq!(output.stdout.matches(r#"{"skills": ["gone"]}"#).count(), 99);
    assert!(output.stdout.contains("201  missing-path") && output.stderr.contains("300 warnings"), "{output:#?}");
}
