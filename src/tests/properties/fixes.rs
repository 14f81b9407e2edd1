//! Fixes keep their promises on any file, and layout changes nothing but positions.

use crate::finding::{Finding, Safety, Severity};
use crate::pi::settings::Scope;

use super::for_each_seed;
use super::generate::{self, FILES, TextStyle, pick};
use crate::tests::audit::TestRepository;

fn repository(rng: &mut fastrand::Rng) -> TestRepository {
    TestRepository::new(pick(rng, &[Scope::Project, Scope::Project, Scope::User]), FILES)
}

#[test]
fn every_fix_parses_settles_and_keeps_the_layout() {
    for_each_seed(600, |rng| {
        let (repository, layout) = (repository(rng), TextStyle::random(rng));
        let repeated = pick(rng, &[None, None, Some("enabled"), Some("colonyPilot"), Some("extensions")]);
        let before = layout.write(&generate::settings(rng), repeated);
        for allowed in [Safety::Safe, Safety::Unsafe] {
            let after = String::from_utf8(repository.audited_fix(&before, allowed)).unwrap();
            serde_json::from_str::<serde_json::Value>(&after).unwrap();
            assert_eq!(after.ends_with('\n'), before.ends_with('\n'), "{before}");
            if layout.line_end == "\r\n" {
                assert_eq!(after.matches('\n').count(), after.matches("\r\n").count(), "{before}");
            }
            if layout.indent == "\t" {
                assert!(!after.contains("\n "), "{before}");
            }
        }
    });
}

#[test]
fn a_damaged_file_is_fixed_or_left_unchanged() {
    for_each_seed(600, |rng| {
        let text = TextStyle::random(rng).write(&generate::settings(rng), None);
        let (repository, bytes) = (repository(rng), generate::damaged(rng, &text));
        repository.audited_fix(&bytes, pick(rng, &[Safety::Safe, Safety::Unsafe]));
    });
}

/// A fix may reveal a mistake in settings that were not read before. It may not stop a pi that starts.
#[test]
fn safe_fixes_add_no_error_to_a_file_that_had_none() {
    let stops_pi = |findings: Vec<Finding>| {
        findings
            .iter()
            .any(|finding| ["pi will not start", "pi throws"].iter().any(|words| finding.message.contains(words)))
    };
    for_each_seed(1500, |rng| {
        let repository = repository(rng);
        let before = TextStyle::random(rng).write(&generate::settings(rng), None);
        let after = repository.audited_fix(&before, Safety::Safe);
        let (old, new) = (repository.lint(&before), repository.lint(&after));
        let has_error = |findings: &[Finding]| findings.iter().any(|finding| finding.severity == Severity::Error);
        assert!(has_error(&old) || !has_error(&new), "{:?}\n{before}", summary(&new));
        assert!(stops_pi(old) || !stops_pi(new), "{before}\n{}", String::from_utf8_lossy(&after));
    });
}

#[test]
fn layout_never_changes_the_findings() {
    for_each_seed(500, |rng| {
        let (repository, settings) = (repository(rng), generate::settings(rng));
        let [one, other] = [(); 2].map(|()| summary(&repository.lint(TextStyle::random(rng).write(&settings, None))));
        assert_eq!(one, other, "{settings}");
    });
}

fn summary(findings: &[Finding]) -> Vec<String> {
    let line = |finding: &Finding| {
        let Finding { severity, rule, location, value, message, help, fix, .. } = finding;
        format!(
            "{severity:?} {rule} {} {value} {message} {help:?} {:?}",
            location.pointer,
            fix.as_ref().map(|fix| (fix.safety, &fix.title))
        )
    };
    findings.iter().map(line).collect()
}
