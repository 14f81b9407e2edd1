//! `models.json` and `mcp.json` in each way of running the program.

use serde_json::json;

use crate::support::{GOOD, SETTINGS, Sandbox};

const MODELS: &str = ".pi/agent/models.json";
const MCP: &str = ".pi/mcp.json";

const QUOTED_NUMBER: &str =
    "// mine\n{\"providers\": {\"openai\": {\"models\": [{\"id\": \"next\", \"maxTokens\": \"100\",}]}}}\n";
const TRAILING_COMMA: &str = "{\"mcpServers\": {},}\n";

fn with_both_broken() -> Sandbox {
    let sandbox = Sandbox::repository();
    sandbox.write(MODELS, QUOTED_NUMBER);
    sandbox.write(MCP, TRAILING_COMMA);
    sandbox
}

#[test]
fn a_search_named_files_and_both_reviews_agree() {
    let sandbox = with_both_broken();
    sandbox.write("other-tool/models.json", "[]");
    sandbox.write(".cursor/mcp.json", TRAILING_COMMA);
    sandbox.git(&["commit", "-q", "--allow-empty", "-m", "start"]);
    sandbox.git(&["add", "-A"]);
    let all_named = ["--force-exclude", MODELS, MCP, "other-tool/models.json", ".cursor/mcp.json"];
    for args in [&[][..], &[MODELS, MCP], &all_named, &["--staged"], &["--since", "HEAD"]] {
        assert_eq!(
            sandbox.places(args),
            [format!("{MODELS} invalid-field"), format!("{MCP} invalid-json")],
            "{args:?}"
        );
    }
    let sarif = sandbox.run(&["--format", "sarif"]).json();
    let result = &sarif["runs"][0]["results"][0];
    assert_eq!(result["ruleId"], "invalid-field");
    assert_eq!(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], MODELS);
}

#[test]
fn stdin_is_read_by_the_syntax_of_its_name() {
    let sandbox = Sandbox::repository();
    let check =
        |name, text| sandbox.run_with_input(&["-", "--stdin-filename", name, "--format", "json"], text).findings();
    assert_eq!(check("models.json", QUOTED_NUMBER), ["error invalid-field /providers/openai/models/0/maxTokens"]);
    assert_eq!(check(MCP, TRAILING_COMMA), ["error invalid-json"]);
}

#[test]
fn a_fix_keeps_valid_comments_and_commas_however_many_there_are() {
    let sandbox = with_both_broken();
    let comments = ["0, // note\n"; 2000].concat();
    let text = QUOTED_NUMBER.replace("\"id\"", &format!("\"samplingParams\": {{\"a\": [{comments}]}}, \"id\""));
    sandbox.write(MODELS, &text);
    assert_eq!(sandbox.run(&["--format", "sarif"]).status, 1);
    assert_eq!(sandbox.run(&["--fix"]).status, 0);
    assert_eq!(sandbox.read(MODELS), text.replace("\"100\"", "100"));
    assert_eq!(sandbox.read(MCP), "{\"mcpServers\": {}}\n");
}

#[test]
fn a_project_s_models_file_is_checked_only_where_it_is_an_agent_directory() {
    let sandbox = Sandbox::repository();
    sandbox.write(".pi/models.json", QUOTED_NUMBER);
    assert_eq!(sandbox.findings(&[]), ["warning models-file-unread"]);
    sandbox.write("pilot-lint.toml", "agent-dirs = [\".pi\"]\n");
    assert_eq!(sandbox.places(&[]), [".pi/models.json invalid-field"]);
}

#[test]
fn a_key_in_either_file_is_an_error_and_is_never_printed() {
    let sandbox = Sandbox::repository();
    let key = ["ghp", "_", "Zq8Lm2Xv7Rt4Nb9Kc3Wd", "6Hs1Fy5Gj0PaUe8B"].concat();
    sandbox.write(".pi/models.json", json!({"providers": {"a": {"apiKey": key}}}).to_string());
    sandbox.write(MCP, json!({"mcpServers": {"a": {"command": "docs", "args": ["--token", key]}}}).to_string());
    sandbox.git(&["add", "-A"]);
    let findings = sandbox.findings(&["--staged"]);
    assert_eq!(findings.iter().filter(|finding| finding.starts_with("error secret")).count(), 2, "{findings:?}");
    for format in ["human", "json", "sarif", "github"] {
        assert!(!sandbox.run(&["--staged", "--format", format]).stdout.contains(&key[8..]), "{format}");
    }
}

#[test]
fn a_review_notes_each_new_command_and_address() {
    let sandbox = Sandbox::repository();
    let write = |servers, provider| {
        sandbox.write(MCP, json!({"mcpServers": servers}).to_string());
        sandbox.write(MODELS, json!({"providers": {"openai": provider}}).to_string());
    };
    write(
        json!({"old": {"command": "a"}, "pinned": {"command": "b", "args": ["1"]}, "on": {"command": "c", "enabled": false}}),
        json!({"baseUrl": "https://a.example", "apiKey": "!same"}),
    );
    sandbox.commit_all();
    write(
        json!({
            "renamed": {"command": "a", "timeout": 5},
            "pinned": {"command": "b", "args": ["2"]},
            "on": {"command": "c"},
            "off": {"command": "d", "enabled": false},
            "web": {"url": "https://docs.example", "headers": {"A": "!print-token"}},
        }),
        json!({"baseUrl": "https://b.example", "apiKey": "!same", "headers": {"A": "!new"}}),
    );
    let mut findings = sandbox.findings(&["--since", "HEAD"]);
    findings.sort();
    let pointers = [
        "/mcpServers/on/command",
        "/mcpServers/pinned/command",
        "/mcpServers/web/headers/A",
        "/mcpServers/web/url",
        "/providers/openai/baseUrl",
        "/providers/openai/headers/A",
    ];
    assert_eq!(findings, pointers.map(|pointer| format!("note new-remote-code {pointer}")));
}

#[test]
fn with_user_checks_the_user_s_files_and_leaves_them_unchanged() {
    let sandbox = Sandbox::repository();
    sandbox.write(SETTINGS, GOOD);
    sandbox.write(MCP, r#"{"mcpServers": {"docs": {"enabled": false}, "gone": {"enabled": false}}}"#);
    let models = sandbox.home.join(MODELS);
    sandbox.write(&models, QUOTED_NUMBER);
    sandbox.write(models.with_file_name("mcp.json"), r#"{"mcpServers": {"docs": {"command": "a", "disabled": true}}}"#);
    assert!(sandbox.findings(&[]).is_empty());
    let expected = [
        "warning server-left-on /mcpServers/docs/disabled",
        "error invalid-field /providers/openai/models/0/maxTokens",
        "note server-dropped /mcpServers/gone",
    ];
    let mut findings = sandbox.findings(&["--with-user", "--fix"]);
    findings.sort_by_key(|finding| expected.iter().position(|line| line == finding));
    assert_eq!(findings, expected);
    assert_eq!(sandbox.read(models), QUOTED_NUMBER);
}

#[cfg(unix)]
#[test]
fn the_hook_stops_a_commit_of_a_broken_models_file() {
    let sandbox = with_both_broken();
    sandbox.prepare("pilot-lint hook install; git add .pi/agent");
    let commit = sandbox.shell("git commit -qm models");
    assert!(commit.status != 0 && (commit.stdout + &commit.stderr).contains("invalid-field"));
    sandbox.prepare("pilot-lint --fix; git add -A; git commit -qm models");
}

#[test]
fn explain_knows_the_keys_of_both_files() {
    let sandbox = Sandbox::dir();
    let key = |name| sandbox.run(&["explain", name, "--format", "json"]).json()["key"].clone();
    assert_eq!(key("contextWindow")["bad_value"], "makes pi ignore the whole file");
    assert_eq!(key("compat.thinkingFormat")["scope"], "models.json in the agent directory");
    assert_eq!(key("/mcpServers/docs/exposure")["bad_value"], "makes pi drop the server");
}
