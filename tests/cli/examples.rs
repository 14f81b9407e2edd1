//! Settings examples in Markdown files.

use crate::support::Sandbox;

fn lint(markdown: &str) -> Vec<String> {
    let sandbox = Sandbox::repository();
    sandbox.write("docs/guide.md", markdown);
    let report = sandbox.run(&["--format", "json", "docs/guide.md"]).json();
    let line = |finding: &serde_json::Value| {
        assert!(finding["fix"].is_null());
        let (start, end) = (&finding["start"], &finding["end"]);
        format!("{} {} {}:{}-{}", finding["severity"], finding["rule"], start["line"], start["column"], end["column"])
            .replace('"', "")
    };
    report["findings"].as_array().unwrap().iter().map(line).collect()
}

const BARE_ROLE: &str = r#"{"piStack": {"colonyPilot": {"modelPolicy": {"roleModels": {"scout": "gpt-6-luna"}}}}}"#;

#[test]
fn findings_carry_the_lines_of_the_markdown_file() {
    let plain = format!("# Guide\n\n```json\n{BARE_ROLE}\n```\n");
    assert_eq!(lint(&plain), ["error model-not-full 4:70-82"]);
    assert_eq!(lint(&plain.replace('\n', "\r")), ["error model-not-full 1:87-99"]);
    assert_eq!(lint(&format!("\u{feff}{}", plain.replace('\n', "\r\n"))), ["error model-not-full 4:70-82"]);
    assert_eq!(
        lint("1. Añade:\n\n   > ```json\n   > {\n   >   \"quietStartup\": \"yes\"\n   > }\n   > ```\n"),
        ["error invalid-choice 5:24-29"]
    );
}

#[test]
fn members_without_braces_are_an_example_too() {
    assert_eq!(
        lint("```json\n\"piStack\": {\"quotaPanel\": {\"mode\": \"On\"}},\n```\n"),
        ["error invalid-choice 2:36-40"]
    );
}

#[test]
fn other_json_placeholders_outlines_and_paths_are_not_reported() {
    for block in [
        r#"{"name": "kit", "version": "1.0.0", "extensions": {"a": 1}, "theme": 3}"#,
        r#"{"version": "1.0.0", "packages": ["packages/*"]}"#,
        r#"{"packages": ["./packages/missing", "/opt/kit"], "defaultModel": "<model>"}"#,
        r#"{"piStack": {"quotaVisibility": {"routeModelRefs": {"provider": "provider/model", "other": "<ref>"}}}}"#,
        r#"{"piStack": {"colonyPilot": { ... }}}"#,
    ] {
        assert_eq!(lint(&format!("```json\n{block}\n```\n")), [""; 0], "{block}");
    }
    assert_eq!(lint(&format!("```js\n{BARE_ROLE}\n```\n")), [""; 0]);
}

#[test]
fn a_block_that_the_text_calls_settings_is_linted() {
    let block = "```json\n{\"extensions\": {\"mine\": {}}}\n```\n";
    assert_eq!(lint(block), [""; 0]);
    assert_eq!(lint(&format!("In `.pi/settings.json`:\n\n{block}")), ["error list-expected 4:2-14"]);
}

#[test]
fn a_comment_is_a_note_and_other_syntax_errors_are_errors() {
    let block = "{\n// note\n\"piStack\": {},\n}\n```\n";
    assert_eq!(lint(&format!("```json\n{block}")), ["note invalid-json 3:1-8", "error invalid-json 4:14-15"]);
    assert_eq!(lint(&format!("```jsonc\n{block}")), [""; 0]);
}

#[test]
fn a_document_is_never_rewritten() {
    let sandbox = Sandbox::repository();
    let markdown = "```json\n{\"piStack\": {\"quotaPanel\": {\"mode\": \"On\"}}}\n```\n";
    sandbox.write("README.md", markdown);
    assert_eq!(sandbox.run(&["--fix", "--unsafe-fixes", "README.md"]).status, 1);
    assert_eq!(sandbox.read("README.md"), markdown);
}

#[test]
fn the_prose_is_not_read_as_json() {
    assert_eq!(lint(&"[".repeat(600)), [""; 0]);
}

#[test]
fn a_lenient_block_may_use_the_syntax_of_its_language() {
    for block in [
        "// a part\n\"piStack\": {} // of the file",
        "{piStack: {'quotaPanel': {},},}",
        "// before\n{\"piStack\": {}}\n// after\n{\"piStack\": {}}",
        "{\"piStack\": { ... }}",
    ] {
        assert_eq!(lint(&format!("```json5\n{block}\n```\n")), [""; 0], "{block}");
    }
}

#[test]
fn broken_brackets_are_an_error_in_every_language() {
    for block in [
        r#"{"piStack": {"quotaPanel": {}}"#,
        "{\"piStack\": {\n// ...\n}",
        r#""piStack": {"quotaPanel": {}"#,
        r#"{"piStack": {"notes": [1, 2}}"#,
        r#"{"piStack": {}}}"#,
        r#"{"defaultProvider": "openai", "enabledModels": ["openai/*"]"#,
    ] {
        for language in ["json", "jsonc", "json5"] {
            let findings = lint(&format!("```{language}\n{block}\n```\n"));
            let errors = findings.iter().filter(|finding| finding.starts_with("error invalid-json")).count();
            assert_eq!(errors, 1, "{language}: {block}: {findings:?}");
        }
    }
    assert_eq!(lint("```jsonc\n{\"name\": \"kit\", \"theme\": 3\n```\n"), [""; 0], "these are not pi's settings");
}
