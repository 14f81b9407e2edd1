//! What users stored with an earlier release still has the same meaning. `tests/released/` holds a sample of each.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{SETTINGS, Sandbox};

fn releases() -> Vec<PathBuf> {
    let dir = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released");
    let releases: Vec<_> = fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!releases.is_empty());
    releases
}

fn project(release: &Path) -> Sandbox {
    let sandbox = Sandbox::with_settings(fs::read(release.join("settings.json")).unwrap());
    for file in ["pilot-lint.toml", "policy/team.json", "policy/hud.json"] {
        sandbox.write(file, fs::read(release.join(file)).unwrap());
    }
    sandbox
}

#[test]
fn each_stored_ignore_still_hides_its_finding_and_nothing_else_is_reported() {
    for release in releases() {
        let sandbox = project(&release);
        assert_eq!(sandbox.findings(&["--strict"]), [""; 0], "{}", release.display());

        let config = sandbox.read("pilot-lint.toml");
        let (without_ignores, ignores) = config.split_once("[[ignore]]").unwrap();
        sandbox.write("pilot-lint.toml", without_ignores);
        let findings = sandbox.places(&[]);
        for rule in ignores.lines().filter_map(|line| line.strip_prefix("rule = ")) {
            assert!(findings.contains(&format!("{SETTINGS} {}", rule.trim_matches('"'))), "{rule} in {findings:?}");
        }
    }
}

#[test]
fn a_config_may_name_every_released_rule() {
    for release in releases() {
        let ids = fs::read_to_string(release.join("rule-ids.txt")).unwrap();
        let sandbox = Sandbox::with_settings("{,}");
        sandbox
            .write("pilot-lint.toml", ids.lines().fold("[rules]\n".to_string(), |text, id| text + id + " = \"off\"\n"));
        let output = sandbox.run(&["--strict"]);
        assert_eq!(output.status, 0, "{output:#?}");
    }
}

#[cfg(unix)]
#[test]
fn an_installed_hook_still_stops_a_bad_commit_and_can_be_upgraded() {
    for release in releases() {
        let sandbox = project(&release);
        let hook = fs::read_to_string(release.join("pre-commit")).unwrap();
        sandbox.write(".git/hooks/pre-commit", &hook);
        sandbox.prepare("chmod +x .git/hooks/pre-commit; git add -A; git commit -qm good");
        sandbox.write(SETTINGS, crate::support::BAD);
        assert_eq!(sandbox.shell("git commit -qam bad").status, 1);

        sandbox.prepare("pilot-lint hook install");
        assert_eq!(sandbox.read(".git/hooks/pre-commit"), include_str!("../../hooks/pre-commit"));
    }
}
