//! Whatever happens while a fix is written, the file is wholly old or wholly new.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use pilot_lint::source::{WriteError, write_back};

use crate::support::{BINARY, Output, SETTINGS, Sandbox};

const OLD: &str = "{\"quietStartup\": \"true\"}\n";
const NEW: &str = "{\"quietStartup\": true}\n";
const LOCK: &str = ".pi/settings.json.lock";

fn names_beside(sandbox: &Sandbox) -> Vec<String> {
    let entries = fs::read_dir(sandbox.root.join(".pi")).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[track_caller]
fn assert_refused(sandbox: &Sandbox, output: &Output, advice: &str) {
    assert_eq!(output.status, 2, "{output:#?}");
    assert!(output.stderr.contains(SETTINGS) && output.stderr.contains(advice), "{output:#?}");
    assert_eq!(sandbox.read(SETTINGS), OLD);
    assert!(names_beside(sandbox).iter().all(|name| !name.starts_with(".pilot-lint-")));
}

#[test]
fn mode_link_and_stray_bytes_survive() {
    let sandbox = Sandbox::repository();
    sandbox.write("config/pi.json", b"{\"note\": \"caf\xe9\", \"caf\xe9\": 1, \"quietStartup\": \"true\"}");
    fs::set_permissions(sandbox.root.join("config/pi.json"), fs::Permissions::from_mode(0o640)).unwrap();
    fs::create_dir(sandbox.root.join(".pi")).unwrap();
    symlink("../config/pi.json", sandbox.root.join(SETTINGS)).unwrap();

    assert_eq!(sandbox.run(&["--fix"]).status, 0);
    assert!(sandbox.root.join(SETTINGS).is_symlink());
    let target = sandbox.root.join("config/pi.json");
    assert_eq!(fs::read(&target).unwrap(), b"{\"note\": \"caf\xe9\", \"caf\xe9\": 1, \"quietStartup\": true}");
    assert_eq!(fs::metadata(&target).unwrap().mode() & 0o777, 0o640);
    assert_eq!(names_beside(&sandbox), ["settings.json"]);
}

#[test]
fn a_held_lock_is_respected_and_a_stale_one_is_taken_over() {
    let sandbox = Sandbox::with_settings(OLD);
    let lock = sandbox.root.join(LOCK);
    fs::create_dir(&lock).unwrap();
    let touch = |time| fs::File::open(&lock).unwrap().set_modified(time).unwrap();
    touch(SystemTime::now() + Duration::from_secs(600));
    assert_refused(&sandbox, &sandbox.run(&["--fix"]), "pi holds its lock");
    assert!(lock.exists());

    touch(SystemTime::now() - Duration::from_secs(60));
    assert_eq!(sandbox.run(&["--fix"]).status, 0);
    assert_eq!(sandbox.read(SETTINGS), NEW);
    assert!(!lock.exists());
}

#[test]
fn a_file_that_changed_meanwhile_is_left_alone() {
    let sandbox = Sandbox::with_settings("{\"theme\": \"dark\"}");
    let path = sandbox.root.join(SETTINGS);
    for before in [Some(OLD.as_bytes()), None] {
        assert!(matches!(write_back(&path, before, NEW.as_bytes()), Err(WriteError::Changed)));
        assert_eq!(sandbox.read(SETTINGS), "{\"theme\": \"dark\"}");
        assert_eq!(names_beside(&sandbox), ["settings.json"]);
    }
}

/// A limit on file size fails the write as a full disk does, and needs no mount.
#[test]
fn a_write_that_finds_no_room_changes_nothing() {
    let sandbox = Sandbox::with_settings(OLD);
    let output =
        Output::new(&mut sandbox.command("sh", &["-c", "trap '' XFSZ; ulimit -f 0; exec pilot-lint --fix"]), "");
    assert_refused(&sandbox, &output, "the disk has room");
}

#[test]
fn a_read_only_file_or_dir_is_left_alone() {
    let sandbox = Sandbox::dir();
    sandbox.write(SETTINGS, OLD);
    let set_mode = |path: &std::path::Path, mode| fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
    set_mode(&sandbox.root.join(SETTINGS), 0o444);
    assert_refused(&sandbox, &sandbox.run(&["--fix"]), "make it writable");

    set_mode(&sandbox.root.join(SETTINGS), 0o666);
    set_mode(&sandbox.root.join(".pi"), 0o555);
    let mut command = sandbox.command(BINARY, &["--fix"]);
    // Root may write anywhere, so it hands over to a user who may not, and who needs a program within reach.
    if fs::metadata(&sandbox.root).unwrap().uid() == 0 {
        let copy = sandbox.home.join("pilot-lint");
        assert!(sandbox.command("cp", &[BINARY, copy.to_str().unwrap()]).status().unwrap().success());
        set_mode(sandbox.root.parent().unwrap(), 0o755);
        command = sandbox.command(copy.to_str().unwrap(), &["--fix"]);
        command.uid(65534).gid(65534);
    }
    assert_refused(&sandbox, &Output::new(&mut command, ""), "its directory is writable");
    set_mode(&sandbox.root.join(".pi"), 0o755);
}

#[test]
fn a_kill_at_any_moment_leaves_the_old_file_or_the_new() {
    let padded =
        |text: &str| format!("{}, \"filler\": \"{}\"}}", text.trim_end_matches(['}', '\n']), "x".repeat(300_000));
    let (old, new) = (padded(OLD), padded(NEW));
    let sandbox = Sandbox::dir();
    for pause in 0..40 {
        sandbox.write(SETTINGS, &old);
        _ = fs::remove_dir(sandbox.root.join(LOCK));
        let drafts = names_beside(&sandbox).len();
        let mut child =
            sandbox.command(BINARY, &["--fix", SETTINGS]).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        // The kills are spread over the write itself, which starts when its draft appears.
        while names_beside(&sandbox).len() == drafts && child.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        std::thread::sleep(Duration::from_micros(pause * pause * 5));
        _ = child.kill();
        child.wait().unwrap();
        let found = sandbox.read(SETTINGS);
        assert!(found == old || found == new, "the file is torn");
    }
    // What the killed runs left behind does not stand in the way of the next.
    _ = fs::remove_dir(sandbox.root.join(LOCK));
    assert_eq!(sandbox.run(&["--fix", SETTINGS]).status, 0);
    assert!(sandbox.read(SETTINGS) == new);
}

fn expecting(model: &str) -> String {
    serde_json::json!({"piStack": {"monitorProviderPatch": {"classifierModel": model}}}).to_string()
}

const MONITOR: &str = "shared/hedge-classifier.agent.yaml";

#[test]
fn a_monitor_behind_a_linked_dir_is_fixed() {
    let sandbox = Sandbox::with_settings(expecting("own/new"));
    sandbox.write(MONITOR, "model: own/old\n");
    sandbox.prepare("ln -s ../shared .pi/agents; pilot-lint --fix --unsafe-fixes --strict");
    assert_eq!(sandbox.read(MONITOR), "model: own/new\n");
}

#[test]
fn two_projects_that_want_a_shared_file_to_differ_are_not_both_called_fixed() {
    let sandbox = Sandbox::repository();
    sandbox.write(MONITOR, "model: own/old\n");
    for project in ["a", "b"] {
        sandbox.write(format!("{project}/{SETTINGS}"), expecting(&format!("own/{project}")));
        sandbox.prepare(&format!("ln -s ../../shared {project}/.pi/agents"));
    }
    let output = sandbox.run(&["--fix", "--unsafe-fixes"]);
    assert_eq!((output.status, sandbox.read(MONITOR).as_str()), (2, "model: own/a\n"));
    assert!(output.stderr.contains("another project shares this file") && !output.stderr.contains("fixed b/"));
}

#[test]
fn the_diff_applies_wherever_in_a_long_file_the_change_is() {
    for location in [0, 1, 13, 14, 15, 100, 185, 199] {
        let line = |number| {
            if number == location { r#""quietStartup": "true""#.into() } else { format!(r#""own{number}": {number}"#) }
        };
        let text = format!("{{\n    {}\n}}", (0..200).map(line).collect::<Vec<_>>().join(",\n    "));
        let sandbox = Sandbox::with_settings(&text);
        let ours = sandbox.prepare("git add -A; pilot-lint --diff | tee patch | git apply; grep @@ patch").stdout;
        assert_eq!(sandbox.read(SETTINGS), text.replace("\"true\"", "true"));
        assert_eq!(ours, sandbox.prepare("git diff | grep @@").stdout);
    }
}

#[test]
fn the_diff_applies_where_a_change_could_stand_at_any_of_many_equal_lines() {
    let blanks = "\n".repeat(600);
    let text = format!("{{\"quietStartup\": \"true\",\n{blanks}// a comment\n{blanks}\"theme\": \"dark\"}}\n");
    let sandbox = Sandbox::with_settings(&text);
    sandbox.prepare("pilot-lint --diff --unsafe-fixes | git apply");
    assert_eq!(sandbox.read(SETTINGS), text.replace("// a comment\n", "").replace("\"true\"", "true"));
}
