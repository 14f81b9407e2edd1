//! The GitHub action. This file tests its inputs.

mod events;
mod install;
mod job;

use crate::support::{BAD, GOOD, SETTINGS, Sandbox};
use job::{Job, assert_reports};

const FAULT: &str = "error .pi/settings.json";

#[test]
fn inputs_stay_text() {
    let sandbox = Sandbox::with_settings(BAD);
    sandbox.write("--fix $(touch ran)/.pi/settings.json", GOOD);
    sandbox.write("other/.pi/settings.json", GOOD);
    let job = || Job::new(&sandbox, "schedule");
    assert_reports(&job().with("inputs.paths", "--fix $(touch ran)\nother\n").run(), 0, &[]);
    assert!(!sandbox.root.join("ran").exists());
    assert_reports(&job().with("inputs.strict", "yes").run(), 2, &[]);
}

#[test]
fn the_directory_of_the_sarif_file_is_created() {
    let sandbox = Sandbox::with_settings(BAD);
    assert_reports(&Job::new(&sandbox, "schedule").with("inputs.sarif-file", "new/dir/out.sarif").run(), 1, &[FAULT]);
    assert!(sandbox.read("new/dir/out.sarif").contains(SETTINGS));
}

#[test]
fn a_sarif_file_that_cannot_be_written_fails_the_job_after_the_annotations() {
    let sandbox = Sandbox::with_settings(BAD);
    for path in [".pi/settings.json/out.sarif", ".pi"] {
        let output = Job::new(&sandbox, "schedule").with("inputs.sarif-file", path).run();
        assert_reports(&output, 2, &[FAULT]);
        assert!(output.stdout.contains("::error title=pilot-lint::cannot write the sarif-file"), "{output:?}");
    }
}

#[test]
fn a_faulty_config_is_annotated_once_and_leaves_no_empty_sarif_file() {
    let sandbox = Sandbox::with_settings(GOOD);
    sandbox.write("team.toml", "bogus = 1");
    let job = Job::new(&sandbox, "schedule").with("inputs.config", "team.toml").with("inputs.sarif-file", "out.sarif");
    assert_reports(&job.run(), 2, &["error team.toml"]);
    assert!(!sandbox.root.join("out.sarif").exists());
}

#[test]
fn a_linked_file_is_reported_at_its_target() {
    let sandbox = Sandbox::repository();
    sandbox.write("shared/settings.json", BAD);
    sandbox.prepare("mkdir app; ln -s ../shared app/.pi");
    let job = Job::new(&sandbox, "schedule").with("inputs.working-directory", "app");
    assert_reports(&job.with("inputs.sarif-file", "out.sarif").run(), 1, &["error shared/settings.json"]);
    assert!(sandbox.read("app/out.sarif").contains(r#""uri":"shared/settings.json""#));
}
