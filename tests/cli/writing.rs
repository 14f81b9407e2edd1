//! Whatever happens while a fix is written, the file is completely old or completely new.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::time::{Duration, SystemTime};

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
    assert!(!has_draft(sandbox));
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
    hold_lock(&sandbox);
    assert_refused(&sandbox, &sandbox.run(&["--fix"]), "pi holds its lock");
    assert!(lock.exists());

    fs::File::open(&lock).unwrap().set_modified(SystemTime::now() - Duration::from_secs(60)).unwrap();
    assert_eq!(sandbox.run(&["--fix"]).status, 0);
    assert_eq!(sandbox.read(SETTINGS), NEW);
    assert!(!lock.exists());
}

/// A limit on file size fails the write as a full disk does, and needs no mount.
#[test]
fn a_write_that_finds_no_room_changes_nothing() {
    let sandbox = Sandbox::with_settings(OLD);
    let output =
        Output::new(&mut sandbox.command("sh", &["-c", "trap '' XFSZ; ulimit -f 0; exec pilot-lint --fix"]), "");
    assert_refused(&sandbox, &output, "the disk has room");
    assert_eq!(output.stderr.matches("os error").count(), 1, "{output:#?}");
}

fn is_root(sandbox: &Sandbox) -> bool {
    fs::metadata(&sandbox.home).unwrap().uid() == 0
}

/// Only root can call this. The other user needs a copy of the program that they can reach.
fn fix_as(sandbox: &Sandbox, uid: u32, gid: u32) -> Output {
    sandbox.prepare(&format!("cp '{BINARY}' ~/pilot-lint; chmod 755 .. . ~ ~/pilot-lint"));
    let copy = sandbox.home.join("pilot-lint");
    Output::new(sandbox.command(copy.to_str().unwrap(), &["--fix", SETTINGS]).uid(uid).gid(gid), "")
}

#[test]
fn a_read_only_file_or_dir_is_left_alone() {
    let sandbox = Sandbox::with_settings(OLD);
    sandbox.prepare("chmod 444 .pi/settings.json");
    assert_refused(&sandbox, &sandbox.run(&["--fix"]), "make it writable");

    sandbox.prepare("chmod 666 .pi/settings.json; chmod 555 .pi");
    let output = if is_root(&sandbox) { fix_as(&sandbox, 4001, 4001) } else { sandbox.run(&["--fix"]) };
    assert_refused(&sandbox, &output, "its directory is writable");
    sandbox.prepare("chmod 755 .pi");
}

#[test]
fn owner_and_group_are_kept_or_the_fix_is_refused() {
    let sandbox = Sandbox::with_settings(OLD);
    if !is_root(&sandbox) {
        return eprintln!("skipped: only root can act as other users");
    }
    sandbox.prepare("chmod 777 .pi; chown 4001:4100 .pi/settings.json; chmod 664 .pi/settings.json");
    assert_refused(&sandbox, &fix_as(&sandbox, 4002, 4002), "read-only for this user");
    assert_refused(&sandbox, &fix_as(&sandbox, 4002, 4100), "cannot keep its owner and group");
    assert_refused(&sandbox, &fix_as(&sandbox, 4001, 4001), "cannot keep its owner and group");
    for (uid, gid) in [(4001, 4100), (0, 0)] {
        sandbox.write(SETTINGS, OLD);
        assert_eq!((fix_as(&sandbox, uid, gid).status, sandbox.read(SETTINGS).as_str()), (0, NEW));
        let metadata = fs::metadata(sandbox.root.join(SETTINGS)).unwrap();
        assert_eq!((metadata.uid(), metadata.gid(), metadata.mode() & 0o777), (4001, 4100, 0o664));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn access_control_lists_and_extended_attributes_stay_as_they_are() {
    const ACL: &str = "system.posix_acl_access";
    // This is the kernel's encoding of `user::rw-, user:4002:rw-, group::---, mask::rw-, other::---`.
    let mut acl = 2_u32.to_le_bytes().to_vec();
    for (tag, rights, id) in
        [(1_u16, 6_u16, u32::MAX), (2, 6, 4002), (4, 0, u32::MAX), (16, 6, u32::MAX), (32, 0, u32::MAX)]
    {
        acl.extend([&tag.to_le_bytes()[..], &rights.to_le_bytes(), &id.to_le_bytes()].concat());
    }
    let sandbox = Sandbox::with_settings(OLD);
    let path = sandbox.root.join(SETTINGS);
    if let Err(error) = xattr::set(&path, ACL, &acl).and_then(|()| xattr::set(&path, "user.note", b"mine")) {
        return eprintln!("skipped: this file system has no extended attributes: {error}");
    }
    let fix_and_get = |name| {
        sandbox.write(SETTINGS, OLD);
        assert_eq!((sandbox.run(&["--fix"]).status, sandbox.read(SETTINGS).as_str()), (0, NEW));
        xattr::get(&path, name).unwrap()
    };
    assert_eq!(fix_and_get(ACL).unwrap(), acl);
    assert_eq!(fix_and_get("user.note").unwrap(), b"mine");

    // A new file would inherit the directory's default list, which would let another user in.
    xattr::remove(&path, ACL).unwrap();
    xattr::set(sandbox.root.join(".pi"), "system.posix_acl_default", &acl).unwrap();
    assert_eq!(fix_and_get(ACL), None);
}

#[test]
fn a_file_with_another_hard_link_is_left_alone() {
    let sandbox = Sandbox::with_settings(OLD);
    sandbox.prepare("ln .pi/settings.json twin");
    assert_refused(&sandbox, &sandbox.run(&["--fix"]), "other hard links");
}

/// Creates a lock that does not become stale, however slowly the test runs.
fn hold_lock(sandbox: &Sandbox) {
    let lock = sandbox.root.join(LOCK);
    fs::create_dir(&lock).unwrap();
    fs::File::open(&lock).unwrap().set_modified(SystemTime::now() + Duration::from_secs(600)).unwrap();
}

/// Starts a shell command, and sends it a signal as soon as `is_ready` holds.
fn interrupt(sandbox: &Sandbox, script: &str, signal: i32, is_ready: impl Fn() -> bool) -> Child {
    let mut child = sandbox.command("sh", &["-c", script]).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while !is_ready() {
        assert!(child.try_wait().unwrap().is_none(), "it ended before the signal");
        std::thread::sleep(Duration::from_millis(1));
    }
    sandbox.prepare(&format!("kill -{signal} {}", child.id()));
    child
}

fn has_draft(sandbox: &Sandbox) -> bool {
    names_beside(sandbox).iter().any(|name| name.starts_with(".pilot-lint-"))
}

const SIGHUP: i32 = 1;
const SIGINT: i32 = 2;
const SIGTERM: i32 = 15;

/// The first project waits for its lock, so that a write is always under way while the others go on in parallel.
#[cfg(target_os = "linux")]
#[test]
fn a_signal_ends_the_run_and_leaves_no_lock_or_draft() {
    use std::os::unix::process::ExitStatusExt;

    for signal in [SIGHUP, SIGINT, SIGTERM] {
        let sandbox = Sandbox::with_settings(OLD);
        let others: Vec<_> = (0..100).map(|number| format!("p{number}/{SETTINGS}")).collect();
        others.iter().for_each(|path| sandbox.write(path, OLD));
        hold_lock(&sandbox);
        // The tests themselves may have been started with these signals ignored.
        let script = "exec env --default-signal pilot-lint --fix";
        assert_eq!(interrupt(&sandbox, script, signal, || has_draft(&sandbox)).wait().unwrap().signal(), Some(signal));
        let left = sandbox.prepare("find . -name '*.lock' -o -name '.pilot-lint-*'").stdout;
        assert_eq!(left, format!("./{LOCK}\n"));
        assert!(others.iter().all(|path| [OLD, NEW].contains(&sandbox.read(path).as_str())));
    }
}

#[test]
fn a_signal_that_was_ignored_at_the_start_stays_ignored() {
    let signals: &[i32] = if cfg!(target_os = "linux") { &[SIGHUP, SIGINT, SIGTERM] } else { &[SIGHUP] };
    for &signal in signals {
        let sandbox = Sandbox::with_settings(OLD);
        hold_lock(&sandbox);
        let script = format!("trap '' {signal}; exec pilot-lint --fix");
        assert_eq!(interrupt(&sandbox, &script, signal, || has_draft(&sandbox)).wait().unwrap().code(), Some(2));
    }
}

#[test]
fn an_empty_file_whose_lock_stays_held_does_not_pass() {
    for setup in ["", "mv .pi/settings.json real.json; ln -s ../real.json .pi/settings.json"] {
        let sandbox = Sandbox::with_settings("");
        sandbox.prepare(setup);
        hold_lock(&sandbox);
        for args in [&[][..], &[SETTINGS]] {
            let output = sandbox.run(args);
            assert!(output.status == 2 && output.stderr.contains("still saving it"), "{setup} {args:?}: {output:#?}");
        }
    }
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
