//! Runs the examples that each rule's page shows, and checks that the list of rules is complete.

use std::fs;
use std::path::Path;

use super::audit::TestRepository;
use crate::config::Date;
use crate::engine::{self, Analysis};
use crate::finding::{Finding, Safety};
use crate::kind::{CONFIG_FILE, FileKind};
use crate::pi::settings::Scope;
use crate::rules::providers::models_file_unread;
use crate::rules::{self, Check, ConfigContext, Rule};
use crate::tree::Tree;

/// `pilot-lint rules` prints a summary beside the id and the level.
const MAX_SUMMARY_LENGTH: usize = 78;

#[test]
fn each_bad_example_is_reported_and_each_good_one_is_not() {
    for rule in rules::ALL {
        let is_reported = |example| {
            if checks_one_text(rule) {
                repository(rule, Scope::Project, []).audited_fix(example, Safety::Safe);
            }
            findings(rule, example).iter().any(|finding| finding.rule == rule.id)
        };
        assert!(is_reported(rule.bad), "{}: the bad example passes", rule.id);
        assert!(!is_reported(rule.good), "{}: the good example fails", rule.id);
    }
}

#[test]
fn each_summary_is_short() {
    for rule in rules::ALL {
        assert!(rule.summary.len() <= MAX_SUMMARY_LENGTH, "{}: {}", rule.id, rule.summary);
    }
}

#[test]
fn the_list_holds_every_rule_file_in_order_of_id() {
    let entries = |dir: &Path| fs::read_dir(dir).into_iter().flatten().map(|entry| entry.unwrap().path());
    let files =
        entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/rules")).flat_map(|dir| Vec::from_iter(entries(&dir)));
    let rule_files = files.filter(|file| fs::read_to_string(file).unwrap().contains("const RULE: Rule"));
    let mut ids: Vec<_> =
        rule_files.map(|file| file.file_stem().unwrap().to_str().unwrap().replace('_', "-")).collect();
    ids.sort();
    assert_eq!(ids, Vec::from_iter(rules::ALL.iter().map(|rule| rule.id)));
}

/// The repository in which the examples and the fixtures of a rule stand.
pub fn repository<'a>(
    rule: &Rule,
    scope: Scope,
    files: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> TestRepository {
    repository_of_kind(rule, rule.kinds[0].checked_with(), scope, files)
}

pub fn repository_of_kind<'a>(
    rule: &Rule,
    kind: FileKind,
    scope: Scope,
    files: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> TestRepository {
    let own_files = rule.files.iter().map(|&(path, content)| (path, content));
    // pi reads a `models.json` only in an agent directory, and one rule is about just that.
    let needs_agent_dir = kind == FileKind::Models && rule.id != models_file_unread::RULE.id;
    TestRepository::for_kind(kind, if needs_agent_dir { Scope::User } else { scope }, own_files.chain(files))
}

/// The other rules look at a directory, a change or the config.
pub fn checks_one_text(rule: &Rule) -> bool {
    matches!(rule.check, Check::Text(_) | Check::Fields(_) | Check::Settings(_) | Check::OnRequest(_))
}

pub fn findings(rule: &Rule, example: &str) -> Vec<Finding> {
    match rule.check {
        Check::Text(_) | Check::Fields(_) | Check::Settings(_) | Check::OnRequest(_) => {
            repository(rule, Scope::Project, []).lint(example)
        }
        Check::Dir(_) | Check::Absent(_) => findings_in_listing(rule, example),
        Check::Change(_) => findings_in_change(&repository(rule, Scope::Project, []), rule.good, example),
        Check::Config(_) => findings_in_config(rule, example),
    }
}

fn findings_in_listing(rule: &Rule, listing: &str) -> Vec<Finding> {
    let mut repository = repository(rule, Scope::Project, []);
    for line in listing.lines() {
        match (line.split_once(" -> "), line.split_once(": ").unwrap_or((line, ""))) {
            (Some((link, target)), _) => repository.tree.insert_link(link, target),
            (None, (path, content)) => repository.tree.insert(path, content),
        }
    }
    let (job, path) = (repository.job(), repository.path());
    let document = job.tree.read(&path).ok().map(|source| engine::parse(&job, source).unwrap());
    Analysis::new(job, &path, document.as_ref()).findings().unwrap()
}

pub fn findings_in_change(repository: &TestRepository, before: &str, after: &str) -> Vec<Finding> {
    let (job, path) = (repository.job(), repository.path());
    let [base, head] = [before, after].map(|text| engine::parse(&job, repository.source(text)).unwrap());
    let [base, head] = [&base, &head].map(|document| Analysis::new(job, &path, Some(document)));
    engine::compare(&base, &head, Vec::new(), |_| false)
}

fn findings_in_config(rule: &Rule, config: &str) -> Vec<Finding> {
    let files = rule.files.iter().copied().chain([(CONFIG_FILE, config)]);
    let repository = TestRepository::for_kind(FileKind::Settings, Scope::Project, files);
    repository.lint(repository.tree.content(&repository.path()).unwrap());
    let today = Some(Date { year: 2027, month: 1, day: 1 });
    let has_project_settings = rule.files.iter().any(|(path, _)| *path == crate::kind::PROJECT_SETTINGS);
    engine::lint_config(&ConfigContext {
        config: &repository.config,
        today,
        is_all_checked: true,
        has_project_settings,
    })
}
