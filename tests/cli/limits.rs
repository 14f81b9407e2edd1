//! Input past a limit is refused, and input below the limits is checked in bounded memory and linear time.

use crate::config::CONFIG;
use crate::support::{GOOD, Output, SETTINGS, Sandbox};

/// Runs with 512 MiB of address space, which a shell can set only on Linux. The two minutes of CPU time are far more
/// than any test here needs, and far less than comparing each pair of its entries would.
fn run_capped(sandbox: &Sandbox, arguments: &str) -> Output {
    let cap = if cfg!(target_os = "linux") { "ulimit -v 524288; ulimit -t 120;" } else { "" };
    Output::new(&mut sandbox.command("sh", &["-c", &format!("{cap} exec pilot-lint {arguments}")]), "")
}

fn joined(count: usize, separator: &str, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(separator)
}

/// The items of a JSON or TOML list of strings. `N` in the template becomes each number below `count`.
fn strings(count: usize, template: &str) -> String {
    joined(count, ",", |number| format!("\"{}\"", template.replace('N', &number.to_string())))
}

fn with_files(settings: String, count: usize, template: &str) -> Sandbox {
    let sandbox = Sandbox::with_settings(settings);
    for number in 0..count {
        sandbox.write(template.replace('N', &number.to_string()), "");
    }
    sandbox
}

#[track_caller]
fn assert_ends(output: &Output, status: i32, text: &str) {
    let printed = format!("{}{}", output.stderr, output.stdout);
    let start: String = printed.chars().take(2000).collect();
    assert!(output.status == status && printed.contains(text), "status {}: {start}", output.status);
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

/// The first size is unpacked and then refused. The second is too large to unpack.
#[test]
fn a_staged_file_past_the_limit_is_refused() {
    let sandbox = Sandbox::with_settings("");
    for mebibytes in [17, 65] {
        std::fs::File::create(sandbox.root.join(SETTINGS)).unwrap().set_len(mebibytes << 20).unwrap();
        sandbox.git(&["add", SETTINGS]);
        assert_ends(&run_capped(&sandbox, "--staged"), 2, "16 MiB");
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
fn long_lists_that_refer_to_one_another_are_checked_completely() {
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
fn of_many_files_the_worst_findings_are_shown_in_full_and_the_rest_counted() {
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

#[test]
fn long_keys_and_too_many_values_are_refused() {
    let duplicates = joined(20_000, ",", |_| r#""a":1"#.into());
    let cases = [
        (format!(r#"{{"{}":{{{duplicates}}}}}"#, "k".repeat(100_000)), "longer than 1024 bytes"),
        (format!(r#"{{"skills":[{}1]}}"#, "1,".repeat(8_000_000)), "more than 250000 values"),
    ];
    for (text, reason) in cases {
        let sandbox = Sandbox::with_settings(text);
        for arguments in ["", "--format json", "--fix", "--diff"] {
            assert_ends(&run_capped(&sandbox, arguments), 2, reason);
        }
    }
    // A long key is harmless if nothing is inside its value.
    let sandbox = Sandbox::with_settings(format!(r#"{{"other": {{"{}": 1}}}}"#, "k".repeat(100_000)));
    assert_ends(&run_capped(&sandbox, ""), 0, "");
}

#[test]
fn a_file_made_of_syntax_errors_is_invalid_and_is_not_changed() {
    let text = format!("{{{}}}", ",".repeat(2_000_000));
    let sandbox = Sandbox::with_settings(&text);
    for arguments in ["--format json", "--fix"] {
        assert_ends(&run_capped(&sandbox, arguments), 1, "more than 5000 syntax errors");
    }
    assert!(sandbox.read(SETTINGS) == text);
}

#[test]
fn a_directory_that_is_listed_many_times_is_read_once() {
    let package = r#"{"source": "../kit", "prompts": ["prompts/p1.md"]}"#;
    let settings = format!(
        r#"{{"prompts": [{}, "-gone.md"], "packages": [{}, {{"source": "../kit", "prompts": ["gone.md"]}}]}}"#,
        strings(1000, "../kit/prompts"),
        joined(1000, ",", |_| package.into()),
    );
    let sandbox = with_files(settings, 500, "kit/prompts/pN.md");
    sandbox.write(CONFIG, "[rules]\nduplicate-package = \"off\"\n");
    // Reading it for each entry would exhaust the scanner, and the last patterns would not be checked.
    let output = run_capped(&sandbox, "--format json");
    assert_ends(&output, 0, "matches none of the prompts of this file");
    assert_ends(&output, 0, "matches none of the package's prompts");
}

#[test]
fn exact_patterns_are_looked_up() {
    let settings = format!(
        r#"{{"extensions": [{}, {}, "-notes.md"]}}"#,
        strings(30_000, "notes.md"),
        strings(30_000, "-N/../notes.md")
    );
    let sandbox = with_files(settings, 1, ".pi/notes.md");
    assert_ends(&run_capped(&sandbox, "--strict"), 0, "");
}

#[test]
fn globs_past_the_limit_are_reported_as_not_checked() {
    let sandbox = with_files(format!(r#"{{"prompts": [{}]}}"#, strings(501, "!{p0,N}*")), 1, ".pi/prompts/p0.md");
    assert_eq!(sandbox.findings(&[]).len(), 1);
    assert_ends(&run_capped(&sandbox, ""), 0, "were not checked");
}

#[test]
fn a_long_gitignore_is_not_matched_line_by_line() {
    let sandbox = Sandbox::with_settings(format!(r#"{{"skills": [{}]}}"#, strings(30_000, "../out-N-x")));
    sandbox.write(".gitignore", joined(30_000, "\n", |number| format!("out-{number}-*")));
    assert_ends(&run_capped(&sandbox, "--strict"), 0, "");
    sandbox.prepare("git add -A");
    assert_ends(&run_capped(&sandbox, "--staged --strict"), 0, "1 file");
}

#[test]
fn a_config_past_a_limit_is_refused() {
    let ignore = |number| format!("[[ignore]]\nrule = \"wrong-type\"\nreason = \"old\"\npath = \"p{number}/**\"");
    let cases = [
        format!("exclude = [{}]", strings(1001, "pN/**")),
        format!("include = [{}]", strings(1001, "pN/*.md")),
        format!("models = [{}]", strings(1001, "pN/*")),
        format!("allowed-providers = [{}]", strings(1001, "pN")),
        format!("profiles = [{}]", strings(1001, "baseline")),
        format!("profiles = [{}]", strings(5, "large.json")),
        format!("[schemas]\n{}", joined(1001, "\n", |number| format!("\"/k{number}\" = \"s.json\""))),
        joined(1001, "\n", ignore),
        format!("exclude = [{}]", "1,".repeat(1_000_000)),
    ];
    let sandbox = Sandbox::with_settings(GOOD);
    sandbox.write("large.json", format!("{{}}{}", " ".repeat(1 << 18)));
    for config in cases {
        sandbox.write(CONFIG, config);
        assert_ends(&run_capped(&sandbox, ""), 2, "the limit");
    }
}

#[test]
fn long_lists_of_plain_paths_in_two_configs_are_compared_by_lookup() {
    let sandbox = Sandbox::with_settings(GOOD);
    sandbox.write(CONFIG, format!("exclude = [{}]", strings(30_000, "pN")));
    sandbox.commit_all();
    sandbox.write(CONFIG, format!("exclude = [{}, \"other\"]", strings(30_000, "pN/inner")));
    let output = run_capped(&sandbox, "--since HEAD --format json");
    assert_eq!(output.findings().len(), 1);
    assert!(output.stdout.contains("other"));
}

#[test]
fn a_schema_that_would_give_millions_of_errors_gives_one() {
    let sandbox = Sandbox::with_settings(format!(r#"{{"bot": [{}]}}"#, joined(5000, ",", |_| "{}".into())));
    sandbox.write(CONFIG, "[schemas]\n\"/bot\" = \"bot.json\"");
    let forms = joined(500, ",", |_| r#"{"items": {"type": "string"}}"#.into());
    for schema in
        [format!(r#"{{"items": {{"required": [{}]}}}}"#, strings(5000, "kN")), format!(r#"{{"anyOf": [{forms}]}}"#)]
    {
        sandbox.write("bot.json", schema);
        assert_ends(&run_capped(&sandbox, ""), 1, "too large to list each violation");
    }
}

#[test]
fn a_fix_does_not_repeat_a_huge_indent() {
    let indent = " ".repeat(1_000_000);
    let text = format!("{{\"packages\": [\n{indent}\"npm:pi-a\"], \"extensions\": [{}]}}", strings(1000, "npm:pi-N"));
    let sandbox = Sandbox::with_settings(&text);
    assert_ends(&run_capped(&sandbox, "--fix --unsafe-fixes"), 0, "");
    let fixed = sandbox.read(SETTINGS);
    assert!(fixed.ends_with(r#""npm:pi-999"], "extensions": []}"#) && fixed.len() < 2 * text.len());
}

#[test]
fn a_file_made_of_findings_gets_a_verdict() {
    let duplicates = joined(249_000, ",", |number| format!(r#""theme":{number}"#));
    let sandbox = Sandbox::with_settings(format!("{{{duplicates}}}"));
    assert_ends(&run_capped(&sandbox, "--format sarif"), 1, "more findings");
}

#[test]
fn an_error_past_the_cap_on_findings_still_fails_the_run() {
    let same = joined(25_000, ",", |_| r#""theme":"dark""#.into());
    let sandbox = Sandbox::with_settings(format!("{{{same}}}"));
    assert_ends(&run_capped(&sandbox, ""), 0, "duplicate-key");
    // This rule reports from the end of the file to its start.
    sandbox.write(SETTINGS, format!(r#"{{"retry": {{"enabled": false, "enabled": true}}, {same}}}"#));
    assert_ends(&run_capped(&sandbox, "--format concise"), 1, "error[duplicate-key]: the list is cut");
}

#[test]
fn entries_past_the_cap_are_counted_and_keep_their_level() {
    let same = joined(20_001, ",", |_| r#""theme":"dark""#.into());
    // For an older pi, an entry that matches nothing is only a note, unless it looks like a misspelling.
    let entries = strings(15, "zqN");
    let sandbox =
        Sandbox::with_settings(format!(r#"{{{same}, "enabledModels": [{entries}, "openai/gpt-5.5x", "zq"]}}"#));
    let output = run_capped(&sandbox, "--format concise --pi-version 1.0.0");
    assert_ends(&output, 0, "warning[enabled-model-unmatched]: the list is cut: this rule has 7 more findings");
}

#[test]
fn a_document_made_of_faulty_examples_is_refused() {
    let sandbox = Sandbox::repository();
    let block = format!("```json\n{{\"piStack\": {{}}, \"prompts\": [{}]}}\n```\n", joined(1000, ",", |_| "1".into()));
    sandbox.write("doc.md", block.repeat(3000));
    assert_ends(&run_capped(&sandbox, "doc.md"), 2, "more findings than can be listed");
}
