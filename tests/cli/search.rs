//! Which files a search finds, and what it refuses to open.

use crate::support::{BAD, GOOD, SETTINGS, Sandbox};

/// The files that are linted, when each of them is faulty.
fn found(sandbox: &Sandbox, args: &[&str]) -> Vec<String> {
    sandbox.places(args).iter().map(|location| location.trim_end_matches(" invalid-json").into()).collect()
}

fn with_faulty(dirs: &[&str]) -> Sandbox {
    let sandbox = Sandbox::repository();
    dirs.iter().for_each(|dir| sandbox.write(format!("{dir}/settings.json"), BAD));
    sandbox
}

#[test]
fn finds_project_and_user_files_and_skips_other_peoples_code() {
    let wanted = [".pi/agent", ".pi", "a b/.pi", "dot_pi/agent", "npm/.pi", "pi/agent"];
    let skipped =
        [".git/x/.pi", "node_modules/x/.pi", ".pi/npm/x/.pi", ".pi/git/x/.pi", ".pi/agent/git/.pi", ".vscode"];
    let sandbox = with_faulty(&[&wanted[..], &skipped[..]].concat());
    assert_eq!(found(&sandbox, &[]), wanted.map(|dir| format!("{dir}/settings.json")));
}

#[test]
fn without_a_path_the_whole_repository_is_searched_from_any_dir() {
    let sandbox = with_faulty(&[".pi", "sub/.pi"]);
    let paths = |args| sandbox.shell(&format!("cd sub; pilot-lint --format json {args}")).json()["files"].clone();
    assert_eq!((paths(""), paths(".")), (2.into(), 1.into()));
}

#[test]
fn ignored_dirs_are_skipped_but_not_an_ignored_dot_pi_nor_tracked_files() {
    let sandbox =
        with_faulty(&[".pi", ".pi/trees/.pi", "out/.pi", "out/kept/.pi", "a/tmp/.pi", "a/out/.pi", "mine/.pi"]);
    sandbox.write(".gitignore", ".pi/\nout/\n");
    sandbox.write("a/.gitignore", "/tmp\n!out/\n");
    sandbox.write(".git/info/exclude", "mine\n");
    sandbox.git(&["add", "-f", "out/kept/.pi"]);
    assert_eq!(found(&sandbox, &[]), [SETTINGS, "a/out/.pi/settings.json", "out/kept/.pi/settings.json"]);
    assert_eq!(found(&sandbox, &["a"]), ["a/out/.pi/settings.json"]);
    assert_eq!(found(&sandbox, &["a/tmp"]), ["a/tmp/.pi/settings.json"], "a named directory is searched");
}

#[test]
fn the_file_of_ignore_rules_may_be_named_in_an_included_config() {
    let sandbox = with_faulty(&["a/.pi", "b/.pi"]);
    sandbox
        .prepare("cd; echo a > a; echo b > b; for n in a b; do git config -f $n.conf core.excludesFile '~/'$n; done");
    sandbox.git(&["config", "--global", "include.path", "~/a.conf"]);
    assert_eq!(found(&sandbox, &[]), ["b/.pi/settings.json"]);
    sandbox.git(&["config", "--global", "includeIf.onbranch:other.path", "b.conf"]);
    assert_eq!(found(&sandbox, &[]), ["b/.pi/settings.json"]);
    sandbox.git(&["config", "--global", "includeIf.gitdir:project/.path", "b.conf"]);
    assert_eq!(found(&sandbox, &[]), ["a/.pi/settings.json"]);
}

#[cfg(unix)]
#[test]
fn a_path_in_gits_config_may_start_with_the_name_of_a_user() {
    let sandbox = with_faulty(&["a/.pi"]);
    sandbox.write("rules", "a\n");
    // The path leads from this user's real home directory up to the root, and from there to the file.
    sandbox.prepare(r#"git config core.excludesFile "~$(id -un)/../../../../../..$PWD/rules""#);
    assert!(found(&sandbox, &[]).is_empty());
    sandbox.git(&["config", "core.excludesFile", "~no-such-user/rules"]);
    assert_eq!(found(&sandbox, &[]), ["a/.pi/settings.json"]);
}

#[cfg(unix)]
#[test]
fn the_config_of_another_users_repository_counts_only_if_git_trusts_it() {
    let sandbox = with_faulty(&["a/.pi"]);
    sandbox.prepare(r#"echo a > rules; git config core.excludesFile "$PWD/rules""#);
    if sandbox.shell("chown -R 65534 .").status != 0 {
        return eprintln!("skipped: only root can give files to another user");
    }
    assert_eq!(found(&sandbox, &[]), ["a/.pi/settings.json"]);
    sandbox.prepare(r#"git config -f ~/safe safe.directory "$PWD"; cd; git config --global include.path safe"#);
    assert!(found(&sandbox, &[]).is_empty());
}

#[test]
fn a_nested_repository_has_its_own_ignore_rules() {
    let sandbox = with_faulty(&["inner/out/.pi", "inner/tmp/.pi"]);
    sandbox.prepare("echo out > .gitignore; git init -q inner; echo tmp > inner/.gitignore");
    assert_eq!(found(&sandbox, &[]), ["inner/out/.pi/settings.json"]);
}

#[test]
fn many_projects_come_in_order_and_each_file_once() {
    let dirs: Vec<_> = (100..200).map(|number| format!("p{number}/.pi")).collect();
    let sandbox = with_faulty(&dirs.iter().map(String::as_str).collect::<Vec<_>>());
    let expected: Vec<_> = dirs.iter().map(|dir| format!("{dir}/settings.json")).collect();
    assert_eq!(found(&sandbox, &["p150", ".", "./p199/../p100/.pi/settings.json"]), expected);
}

#[test]
fn finding_nothing_passes() {
    let output = Sandbox::dir().run(&["--format", "json"]);
    assert_eq!((output.status, &output.json()["files"]), (0, &0.into()));
}

#[test]
fn a_monitor_or_the_config_stands_for_its_project() {
    let sandbox = with_faulty(&["a/.pi", "b/.pi"]);
    sandbox.write("a/.pi/agents/hedge-classifier.agent.yaml", "name: hedge\n");
    sandbox.write("b/pilot-lint.toml", "");
    assert_eq!(found(&sandbox, &["a/.pi/agents/hedge-classifier.agent.yaml"]), ["a/.pi/settings.json"]);
    assert_eq!(found(&sandbox, &["b/pilot-lint.toml"]), ["b/.pi/settings.json"]);
    assert_eq!(sandbox.run(&["a/pilot-lint.toml"]).status, 2);
}

#[cfg(target_os = "linux")]
#[test]
fn names_need_not_be_text() {
    use std::os::unix::ffi::OsStrExt;
    let sandbox = with_faulty(&["line\nbreak/.pi"]);
    sandbox.write(std::ffi::OsStr::from_bytes(b"\xff/.pi/settings.json"), BAD);
    assert_eq!(found(&sandbox, &[]).len(), 2);
    sandbox.git(&["add", "."]);
    assert_eq!(found(&sandbox, &["--staged"]).len(), 2);
}

#[cfg(unix)]
#[test]
fn links_inside_the_repository_are_followed_and_fixed_once() {
    let sandbox = with_faulty(&["shared"]);
    sandbox.prepare(
        "ln -s shared .pi; mkdir -p a/.pi; ln -s ../../shared/settings.json a/.pi/settings.json; ln -s . self",
    );
    assert_eq!(found(&sandbox, &[]), [SETTINGS]);
    assert_eq!(found(&sandbox, &[".pi"]), [SETTINGS]);
    assert_eq!(sandbox.run(&["--fix", SETTINGS, "a/.pi/settings.json"]).status, 0);
    assert_eq!(sandbox.read("shared/settings.json"), GOOD);
    assert!(sandbox.root.join("a/.pi/settings.json").is_symlink());
}

#[cfg(unix)]
#[test]
fn links_that_leave_or_loop_are_reported_and_never_opened() {
    let sandbox = Sandbox::repository();
    let outside = sandbox.home.join("settings.json");
    std::fs::write(&outside, BAD).unwrap();
    sandbox.prepare(
        "mkdir -p absolute/.pi dangling/.pi file/.pi foreign git/.pi loop/.pi
         ln -s $HOME/settings.json absolute/.pi/settings.json
         ln -s nothing dangling/.pi/settings.json
         ln -s ../../../home/settings.json file/.pi/settings.json
         ln -s ../../home foreign/.pi
         ln -s ../../.git/config git/.pi/settings.json
         ln -s settings.json loop/.pi/settings.json
         ln -s /usr/bin/env pi
         git add .",
    );
    let links = ["absolute/.pi/settings.json", "dangling/.pi/settings.json", "file/.pi/settings.json", "foreign/.pi"];
    let links = links.iter().chain(&["git/.pi/settings.json", "loop/.pi/settings.json"]);
    let expected: Vec<_> = links.map(|link| format!("{link} link-not-followed")).collect();
    for args in [&[][..], &["--staged"], &["--fix"]] {
        assert_eq!(sandbox.places(args), expected, "{args:?}");
        assert_eq!(sandbox.run(args).status, 0);
    }
    assert_eq!(std::fs::read_to_string(outside).unwrap(), BAD);
    assert_eq!(found(&sandbox, &["file/.pi/settings.json"]), ["file/.pi/settings.json"], "a named link is followed");
}

#[cfg(unix)]
#[test]
fn a_pipe_is_refused_without_waiting_for_it() {
    let sandbox = with_faulty(&["ok/.pi"]);
    sandbox.prepare(
        "mkdir -p .pi a/.pi; mkfifo .pi/settings.json pipe ok/.gitignore; ln -s ../../pipe a/.pi/settings.json",
    );
    let output = sandbox.run(&["--format", "json"]);
    assert_eq!((output.status, output.findings().len()), (2, 1));
    assert_eq!(output.stderr.matches("a device or a pipe").count(), 2, "{output:?}");
    sandbox.git(&["add", "a"]);
    assert_eq!(sandbox.places(&["--staged"]), ["a/.pi/settings.json link-not-followed"]);
}

#[test]
fn a_pattern_for_dirs_ignores_no_file() {
    let sandbox = Sandbox::with_settings(r#"{"bot": {"url": "http://build:h0rse-battery@proxy.internal"}}"#);
    sandbox.write(".gitignore", ".pi/*/\nsamples/*/\n");
    sandbox.write("pilot-lint.toml", "include = [\"samples/**\"]\n");
    sandbox.write("samples/kept.json", BAD);
    sandbox.write("samples/built/ignored.json", BAD);
    assert_eq!(found(&sandbox, &[]), [".pi/settings.json secret", "samples/kept.json"]);
}

#[cfg(unix)]
#[test]
fn the_diff_of_a_link_applies_to_its_target() {
    let sandbox = with_faulty(&["shared"]);
    sandbox.prepare("mkdir .pi; ln -s ../shared/settings.json .pi/settings.json; pilot-lint --diff | git apply");
    assert_eq!(sandbox.read("shared/settings.json"), GOOD);
}

#[cfg(unix)]
#[test]
fn like_git_the_search_reads_no_ignore_file_that_is_a_link() {
    let sandbox = with_faulty(&["a/out/.pi"]);
    sandbox.prepare("echo out > patterns; ln -s patterns .gitignore");
    for args in [&[][..], &["a"]] {
        assert_eq!(found(&sandbox, args), ["a/out/.pi/settings.json"]);
    }
}

#[test]
fn an_included_file_that_git_tracks_is_linted_whatever_is_ignored() {
    let sandbox = Sandbox::repository();
    sandbox.write("pilot-lint.toml", "include = [\"**/sample*.json\"]\n");
    for file in ["docs/deep/sample.json", "docs/sample-draft.json", "sample.json", "sample-draft.json"] {
        sandbox.write(file, BAD);
    }
    sandbox.prepare("git add docs/deep sample.json; printf 'docs/\\n/sample*\\n' > .gitignore");
    assert_eq!(found(&sandbox, &[]), ["docs/deep/sample.json", "sample.json"]);
}

#[test]
fn a_nested_repository_is_one_tree_however_it_is_reached() {
    let sandbox = with_faulty(&["inner/.pi"]);
    sandbox.prepare(
        "git init -q inner; cd inner; echo '{\"theme\": \"Dark\"}' > .pi/settings.json; pilot-lint init --accept",
    );
    for args in [[".", "inner"], ["inner", "."]] {
        assert_eq!(sandbox.places(&args), [""; 0]);
    }
}

#[test]
fn annotations_name_a_nested_repository() {
    let sandbox = with_faulty(&["inner/.pi"]);
    sandbox.prepare("git init -q inner");
    assert!(sandbox.run(&["--format", "github"]).stdout.starts_with("::error file=inner/.pi/settings.json,"));
    assert!(sandbox.run(&["--format", "sarif"]).stdout.contains("\"inner/.pi/settings.json\""));
    assert!(
        sandbox.shell("cd inner; pilot-lint --format github").stdout.starts_with("::error file=.pi/settings.json,")
    );
}

#[test]
fn a_long_list_of_paths_is_taken_whole_wherever_the_options_stand() {
    let sandbox = Sandbox::repository();
    let files: Vec<_> = (0..30).map(|number| format!("{number}.json")).collect();
    files.iter().for_each(|file| sandbox.write(file, GOOD));
    let all = files.join(" ");
    for words in
        [format!("--format json {all}"), format!("check --format json -- {all}"), format!("{all} --format json")]
    {
        assert_eq!(sandbox.shell(&format!("pilot-lint {words}")).json()["files"], 30, "{words}");
    }
    let shown = sandbox.shell(&format!("pilot-lint show {all} --format json")).json();
    assert_eq!(shown["projects"].as_array().unwrap().len(), 30);
    assert_eq!(sandbox.shell(&format!("pilot-lint rules {all}")).status, 2);
}

#[test]
fn a_nested_repository_takes_its_place_in_the_order_of_paths() {
    let sandbox = with_faulty(&["a/.pi", "z/.pi"]);
    sandbox.git(&["init", "-q", "a"]);
    assert_eq!(sandbox.places(&[]), ["a/.pi/settings.json invalid-json", "z/.pi/settings.json invalid-json"]);
}
