//! A file as editors and Windows save it gives the findings of the clean file, or a message that names the cause.

use crate::support::Sandbox;

const CLEAN: &str = r#"{
  "defaultProvider": "anthropic",
  "defaultModel": "anthropic/claude-haiku-4-5",
  "équipe": {"responsável": "Zoë 🐜"},
  "compaction": {
    "enabled": "false"
  }
}
"#;

#[test]
fn line_ends_indents_and_a_mark_change_nothing() {
    let expected = ["error default-model-prefixed /defaultModel", "error wrong-type /compaction/enabled"];
    let forms: [fn(&str) -> String; 7] = [
        |text| text.into(),
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| text.replace("  ", "\t"),
        |text| text.replace('\n', ""),
        |text| format!("\u{feff}{text}"),
        |text| format!("\n\n{text}  \n\n"),
    ];
    let fixed = CLEAN.replace("anthropic/", "").replace("\"false\"", "false");
    for form in forms {
        let sandbox = Sandbox::with_settings(form(CLEAN));
        assert_eq!(sandbox.findings(&[]), expected, "{:?}", form(CLEAN));
        assert_eq!(sandbox.run(&["--fix"]).status, 0);
        assert_eq!(sandbox.read(".pi/settings.json"), form(&fixed));
    }
}

#[test]
fn what_pi_refuses_is_named() {
    let utf16 =
        |mark: &str, order: fn(u16) -> [u8; 2]| format!("{mark}{CLEAN}").encode_utf16().flat_map(order).collect();
    let cases: [(Vec<u8>, _); 7] = [
        (utf16("\u{feff}", u16::to_le_bytes), "UTF-16"),
        (utf16("\u{feff}", u16::to_be_bytes), "UTF-16"),
        (utf16("", u16::to_le_bytes), "UTF-16"),
        (format!("// team settings\n{CLEAN}").into(), "comments"),
        (CLEAN.replace("\"anthropic\"", "“anthropic”").into(), "curly quotes"),
        (CLEAN.replace("\"anthropic\"", "\"anthropic”").into(), "curly quotes"),
        (CLEAN.replace("  ", "\u{a0}\u{a0}").into(), "U+00A0"),
    ];
    for (bytes, cause) in cases {
        let output = Sandbox::with_settings(bytes).run(&["--format", "concise"]);
        assert!(
            output.status == 1 && output.stdout.contains("pi ignores this whole file") && output.stdout.contains(cause),
            "{output:#?}"
        );
    }
}

#[test]
fn a_payload_is_read_as_windows_saves_it_or_its_fault_is_named() {
    let sandbox = Sandbox::with_settings(r#"{"piStack": {"colonyPilot": {"preflight": {"enabled": false}}}}"#);
    let launch = |payload: &[u8]| {
        sandbox.run_with_input(&["launch", "-", "--session-model", "own/model", "--format", "json"], payload)
    };
    let clean = "{\n  \"goal\": \"révise\",\n  \"maxCost\": 1\n}\n";
    let saved = format!("\u{feff}{}", clean.replace('\n', "\r\n").replace("  ", "\t"));
    assert_eq!(launch(clean.as_bytes()).json()["allowed"], true);
    assert_eq!(launch(saved.as_bytes()).stdout, launch(clean.as_bytes()).stdout);

    let refused = launch(&saved.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert!(refused.status == 2 && refused.stderr.contains("UTF-16"), "{refused:#?}");
}
