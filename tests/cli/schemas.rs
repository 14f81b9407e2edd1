//! `[schemas]`: a team's own JSON Schemas, also hostile ones.

use serde_json::{Value, json};

use crate::config::governed;
use crate::support::{Output, Sandbox};

fn sandbox(block: Value, schema: &Value) -> Sandbox {
    let sandbox = governed(&format!("{:#}", json!({"bot": block})), "[schemas]\n\"/bot\" = \"bot.json\"\n");
    sandbox.write("bot.json", format!("{schema:#}"));
    sandbox
}

#[track_caller]
fn assert_refused(output: &Output, words: &[&str]) {
    assert_eq!(output.status, 2, "{output:#?}");
    assert!(words.iter().all(|word| output.stderr.contains(word)), "{words:?}: {output:#?}");
}

#[test]
fn an_error_stands_on_its_line() {
    let schema = json!({"$defs": {"n": {"maximum": 3}}, "additionalProperties": {"items": {"$ref": "#/$defs/n"}}});
    let found = sandbox(json!({"a/b": [1, 9]}), &schema).run(&["--format", "json"]);
    assert_eq!(found.findings(), ["error schema-violation /bot/a~1b/1"]);
    assert_eq!(found.json()["findings"][0]["start"]["line"], 5);
}

#[test]
fn the_empty_pointer_is_the_whole_file_and_an_absent_block_passes() {
    let sandbox = governed("{}", "[schemas]\n\"\" = \"all.json\"\n\"/bot\" = \"all.json\"\n");
    sandbox.write(
        "all.json",
        "\u{feff}{\"$schema\": \"http://json-schema.org/draft-07/schema#\",\r\n\"required\": [\"theme\"]}",
    );
    assert_eq!(sandbox.findings(&[]), ["error schema-violation"]);
}

#[test]
fn a_reference_to_a_file_or_a_url_is_refused_and_never_followed() {
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let url = format!("http://{}/schema.json", server.local_addr().unwrap());
    let sandbox = sandbox(json!(1), &json!({}));
    sandbox.write("other.json", "{}");
    let file = format!("file://{}", sandbox.root.join("other.json").display());
    for (keyword, target) in [("$ref", url.as_str()), ("$ref", &file), ("$ref", "other.json"), ("$schema", &url)] {
        sandbox.write("bot.json", format!("{:#}", json!({"type": "number", keyword: target})));
        assert_refused(&sandbox.run(&[]), &["bot.json:3:3", "never opened"]);
    }
    assert!(server.accept().is_err(), "something connected");
}

#[test]
fn a_faulty_schema_is_refused_with_its_line() {
    assert_refused(
        &sandbox(json!(1), &json!({"type": "nmber"})).run(&[]),
        &["bot.json:2:3", "not a valid JSON Schema"],
    );
    assert_refused(&sandbox(json!(1), &json!({"$ref": "#/$defs/gone"})).run(&[]), &["bot.json:", "gone"]);
}

#[test]
fn no_pattern_can_stall_a_run() {
    let text = json!("a".repeat(5000) + "!");
    let found = sandbox(text.clone(), &json!({"pattern": "^(a+)+$"})).findings(&[]);
    assert_eq!(found, ["error schema-violation /bot"]);
    for pattern in [r"^(a+)+\1$", "^(?=(a+)+$)", "((a{999}){999}){999}b"] {
        assert_refused(&sandbox(text.clone(), &json!({"pattern": pattern})).run(&[]), &["bot.json:2:3", "stall"]);
    }
}

#[test]
fn references_that_multiply_or_never_end_do_not_stall_or_crash() {
    let chain = |length: usize, link: &dyn Fn(Value) -> Value| {
        let links = (0..length).map(|n| (n.to_string(), link(json!({"$ref": format!("#/$defs/{}", n + 1)}))));
        let defs: serde_json::Map<_, _> = links.chain([(length.to_string(), json!({"type": "string"}))]).collect();
        sandbox(json!(1), &json!({"$ref": "#/$defs/0", "$defs": defs})).run(&[])
    };
    assert_eq!(chain(3, &|next| json!({"allOf": [next, next]})).status, 1);
    assert_refused(&chain(60, &|next| json!({"allOf": [next, next]})), &["bot.json:"]);
    assert_refused(&chain(60, &|next| json!({"anyOf": [next, next]})), &["bot.json:"]);
    assert_refused(&chain(20_000, &|next| next), &["bot.json:"]);
    let twice = json!({"allOf": [{"items": {"$ref": "#"}}, {"items": {"$ref": "#"}}], "type": "array"});
    let deep = (0..60).fold(json!(1), |inner, _| json!([inner]));
    assert!(sandbox(deep, &twice).run(&[]).stdout.contains("nested too deeply"));
    let nested = json!({"type": "array", "items": {"$ref": "#"}});
    assert_eq!(sandbox(json!([[[1]]]), &nested).findings(&[]), ["error schema-violation /bot/0/0/0"]);
}
