//! Messages that are faulty, unusual or out of order.

use serde_json::{Value, json};

use super::editor::{Editor, frame};
use crate::support::{BAD, GOOD, SETTINGS};

const PARSE_ERROR: i64 = -32700;
const INVALID_REQUEST: i64 = -32600;
const METHOD_NOT_FOUND: i64 = -32601;
const INVALID_PARAMS: i64 = -32602;
const NOT_INITIALIZED: i64 = -32002;

/// Sends each input, which may hold the word `private`, and expects its errors as `[id, code]`.
#[track_caller]
fn assert_survived(cases: impl IntoIterator<Item = (Vec<u8>, Value)>) {
    let mut editor = Editor::start(&["--verbose"]);
    editor.initialize(json!({}));
    for (input, expected) in cases {
        editor.write(&input);
        let replies = editor.take_inbox();
        let errors = Value::from_iter(replies.iter().map(|reply| json!([reply["id"], reply["error"]["code"]])));
        assert_eq!(errors, expected, "{:.200}", String::from_utf8_lossy(&input));
        assert!(!json!(replies).to_string().contains("private"), "{replies:?}");
    }
    editor.open(&editor.uri_of(SETTINGS), r#"{"private": 1,}"#);
    assert_eq!(editor.rules(), ["invalid-json"]);
    let (_, stderr) = editor.finish();
    assert!(!stderr.contains("private"), "{stderr}");
}

#[test]
fn a_body_that_is_no_request_gets_an_error() {
    let bodies: [(&[u8], i64); 14] = [
        (b"", PARSE_ERROR),
        (b"private", PARSE_ERROR),
        (br#"{"id": 1, "method": "private"#, PARSE_ERROR),
        (br#"{"id": 1, "method": "private"} {}"#, PARSE_ERROR),
        (b"\xFF\xFE{\0}\0", PARSE_ERROR),
        (b"null", INVALID_REQUEST),
        (br#""private""#, INVALID_REQUEST),
        (br#"[1, "shutdown", null, null]"#, INVALID_REQUEST),
        (br#"[{"id": 1, "method": "shutdown"}]"#, INVALID_REQUEST),
        (b"{}", INVALID_REQUEST),
        (br#"{"id": null, "method": "shutdown"}"#, INVALID_REQUEST),
        (br#"{"id": ["private"], "method": "shutdown"}"#, INVALID_REQUEST),
        (br#"{"id": true, "method": "shutdown"}"#, INVALID_REQUEST),
        (br#"{"id": 1e999, "method": "shutdown"}"#, INVALID_REQUEST),
    ];
    assert_survived(bodies.map(|(body, code)| (frame(body), json!([[null, code]]))));
}

#[test]
fn a_faulty_request_gets_an_error_with_its_id() {
    let deep = "[".repeat(100_000) + &"]".repeat(100_000);
    let at_line = |line: &str| {
        format!(r#"{{"textDocument": {{"uri": "private"}}, "position": {{"line": {line}, "character": 0}}}}"#)
    };
    let hover = |params: &str| format!(r#""method": "textDocument/hover", "params": {params}"#);
    let requests = [
        (json!(1), r#""params": "private""#.into(), INVALID_REQUEST),
        (json!(2), r#""method": ["private"]"#.into(), INVALID_REQUEST),
        (json!(-1.5), r#""method": "private""#.into(), METHOD_NOT_FOUND),
        (json!(u64::MAX), r#""method": "$/private\ud83d""#.into(), METHOD_NOT_FOUND),
        (json!(""), r#""method": "textDocument/didOpen""#.into(), METHOD_NOT_FOUND),
        (json!(3), r#""method": "textDocument/codeAction""#.into(), INVALID_PARAMS),
        (json!(4), hover(r#""private""#), INVALID_PARAMS),
        (json!(5), hover(&at_line("-1")), INVALID_PARAMS),
        (json!(6), hover(&at_line("1e999")), INVALID_PARAMS),
        (json!(7), hover(&at_line(&deep)), INVALID_PARAMS),
    ];
    assert_survived(
        requests.map(|(id, rest, code)| (frame(format!(r#"{{"id": {id}, {rest}}}"#)), json!([[id, code]]))),
    );
}

#[test]
fn a_response_or_a_faulty_notification_gets_no_answer() {
    let bodies = [
        r#"{"id": 9, "result": null}"#,
        r#"{"id": null, "error": {"code": 1, "message": "private"}}"#,
        r#"{"method": "private"}"#,
        r#"{"method": "shutdown"}"#,
        r#"{"method": "$/cancelRequest", "params": {"id": 9}}"#,
        r#"{"method": "textDocument/didOpen", "params": {"textDocument": "private"}}"#,
        r#"{"method": "textDocument/didChange", "params": {"textDocument": {"uri": ""}, "contentChanges": []}}"#,
        r#"{"method": "textDocument/didClose"}"#,
    ];
    assert_survived(bodies.map(|body| (frame(body), json!([]))));
}

#[test]
fn the_next_message_is_found_after_faulty_headers() {
    let body = r#"{"id": 1, "method": "private"}"#;
    let (read, lost) = (json!([[1, METHOD_NOT_FOUND]]), json!([[null, PARSE_ERROR]]));
    let length = body.len();
    let cases = [
        (format!("content-length:{length}\n\n{body}"), &read),
        (format!("\r\nprivate\r\nContent-Length: {length}\r\nContent-Type: private\r\n\r\n{body}"), &read),
        (format!("{}Content-Length: {length}\r\n\r\n{body}", "private".repeat(100_000)), &read),
        (format!("Content-Type: private\r\n\r\n{body}"), &lost),
        (format!("Content-Length: private\r\n\r\n{body}"), &lost),
        (format!("Content-Length: -1\r\n\r\n{body}"), &lost),
        (format!("Content-Length: 5\r\n\r\n{body}"), &lost),
        (format!("Content-Length: {}\r\n\r\n{body}", u64::MAX), &lost),
    ];
    assert_survived(cases.map(|(input, errors)| (input.into_bytes(), errors.clone())));
}

#[test]
fn nothing_is_served_before_initialize_or_after_shutdown() {
    let mut editor = Editor::start(&[]);
    editor.open(&editor.uri_of(SETTINGS), BAD);
    assert_eq!(editor.request("shutdown", Value::Null), Err(NOT_INITIALIZED));
    editor.initialize(json!({}));
    assert_eq!(editor.request("initialize", json!({})), Err(INVALID_REQUEST));
    assert_eq!(editor.request("shutdown", Value::Null), Ok(Value::Null));
    editor.open(&editor.uri_of(SETTINGS), BAD);
    assert_eq!(editor.request("textDocument/hover", json!({})), Err(INVALID_REQUEST));
    assert_eq!(editor.diagnostics(), Value::Null);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.finish(), (0, String::new()));
}

#[test]
fn an_end_without_shutdown_gives_status_1() {
    for last in [frame(r#"{"method": "exit"}"#), b"Content-Length: 99\r\n\r\n{\"private".into()] {
        let mut editor = Editor::start(&[]);
        editor.write(&last);
        assert_eq!(editor.finish(), (1, String::new()));
    }
}

#[test]
fn a_position_past_the_end_stands_for_the_end() {
    let mut editor = Editor::with_file(SETTINGS, GOOD);
    assert_eq!([editor.hover(u32::MAX, 0), editor.hover(0, u32::MAX)], ["", ""]);
    let range = json!({"start": {"line": 0, "character": 16}, "end": {"line": u32::MAX, "character": u32::MAX}});
    editor.notify("textDocument/didChange", editor.change_params(json!({"range": range, "text": ",}"})));
    assert_eq!(editor.diagnostics()[0]["range"]["start"], json!({"line": 0, "character": 16}));
}

#[test]
fn no_edit_is_offered_for_a_text_that_may_have_missed_a_change() {
    let mut editor = Editor::with_file(SETTINGS, BAD);
    let faulty_range = editor.change_params(json!({"range": 1, "text": BAD}));
    for lost in [json!({"method": "textDocument/didChange", "params": faulty_range}).to_string(), "{".into()] {
        editor.send(lost);
        assert_eq!(editor.actions("quickfix"), json!([]));
        editor.change(BAD);
        assert_ne!(editor.actions("quickfix"), json!([]));
    }
}

/// In `text`, each `?` stands for `bytes`, which are not Unicode.
fn change_with(editor: &mut Editor, text: &str, bytes: &[u8]) {
    let params = editor.change_params(json!({"text": text}));
    let body = json!({"method": "textDocument/didChange", "params": params}).to_string();
    editor.send(Vec::from_iter(body.split('?').map(str::as_bytes)).join(bytes));
}

#[test]
fn half_a_surrogate_pair_keeps_its_place_and_survives_each_fix() {
    let mut editor = Editor::with_file(SETTINGS, GOOD);
    for half in [&br"\ud83d"[..], br"\udc1c", b"\xED\xA0\xBD", b"\xFF"] {
        let text = r#"{"theme": "?🐜", "retry": {"enabled": "false"}, "shellCommandPrefix": "?"}"#;
        change_with(&mut editor, text, half);
        assert_eq!(editor.diagnostics()[0]["range"]["start"], json!({"line": 0, "character": 38}));
        for kind in ["quickfix", "source.fixAll"] {
            let actions = editor.actions(kind);
            assert_eq!(editor.applied(&actions[0], text), text.replace("\"false\"", "false"));
        }

        // This fix has to move the value.
        let text = r#"{"extensions": {"colonyPilot": {"note": "?"}}, "piStack": {}}"#;
        editor.change(text);
        assert_ne!(editor.actions("quickfix"), json!([]));
        change_with(&mut editor, text, half);
        assert_eq!(editor.actions("quickfix"), json!([]));
    }
}

#[test]
fn edits_that_arrive_while_the_server_is_busy_are_checked_once() {
    let more_than_a_pipe_holds = "x".repeat(2 << 20);
    let mut editor = Editor::with_file(SETTINGS, GOOD);
    editor.take_inbox();
    // The answer repeats the id, so the server is busy until it is read.
    editor.send(json!({"id": more_than_a_pipe_holds, "method": "unknown"}).to_string());
    editor.wait_for_output();
    for text in [GOOD, BAD].repeat(50) {
        editor.change(text);
    }
    // This write cannot end before the server has queued the edits.
    editor.notify("unknown", json!(more_than_a_pipe_holds));

    let published = editor.take_inbox().split_off(1);
    assert_eq!(published.len(), 1);
    assert_eq!(published[0]["params"]["diagnostics"][0]["code"], "invalid-json");
}
