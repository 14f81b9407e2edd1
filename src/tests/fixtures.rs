//! Every rule against its directory in `fixtures/`, with an audit of each fix.
//!
//! A case is `fixtures/RULE/CASE.json`. Beside it stand `CASE.out` with its findings, and `CASE.fixed.json` and
//! `CASE.unsafe.json` where `--fix` and `--unsafe-fixes` change it. `BLESS=1 cargo test --lib` rewrites those.
//! The rest of the repository is the rule's own `files`, and then `CASE.files`: a JSON object of paths and contents.
//! A case whose name starts with `user-` is a user file; one that starts with `ok-` must not be reported by its rule.
//! A case is of the rule's first kind, unless its name ends with `-models_file` or `-mcp_file`.

use std::fs;
use std::path::{Path, PathBuf};

use super::audit::TestRepository;
use super::rule_examples::{checks_one_text, repository_of_kind};
use crate::finding::{Finding, Safety};
use crate::kind::FileKind;
use crate::pi::settings::Scope;
use crate::rules::{self, Rule};

/// The other rules look at more than one text, and have tests of the built program.
pub fn checked_rules() -> impl Iterator<Item = &'static Rule> {
    rules::ALL.iter().copied().filter(|rule| checks_one_text(rule))
}

fn is_reported_by(findings: &[Finding], rule: &Rule) -> bool {
    findings.iter().any(|finding| finding.rule == rule.id)
}

#[test]
fn fixtures_give_their_recorded_findings_and_fixes() {
    let mut stale = Vec::new();
    for rule in checked_rules() {
        let cases = cases_of(rule);
        assert!(!cases.is_empty(), "{} has no fixture", rule.id);
        for case in cases {
            for (ending, result) in results(rule, &case) {
                let file = case.with_extension(ending);
                match result {
                    _ if fs::read(&file).ok() == result => {}
                    Some(bytes) if is_blessing() => fs::write(file, bytes).unwrap(),
                    None if is_blessing() => fs::remove_file(file).unwrap(),
                    _ => stale.push(format!(
                        "{}:\n{}",
                        file.display(),
                        String::from_utf8_lossy(&result.unwrap_or_default())
                    )),
                }
            }
        }
    }
    assert!(stale.is_empty(), "these would now read:\n{}", stale.join("\n"));
}

fn is_blessing() -> bool {
    std::env::var_os("BLESS").is_some()
}

pub fn cases_of(rule: &Rule) -> Vec<PathBuf> {
    let dir = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(rule.id);
    let files = fs::read_dir(dir).into_iter().flatten().map(|entry| entry.unwrap().path());
    files.filter(|file| file.file_name().unwrap().to_str().unwrap().split_once('.').unwrap().1 == "json").collect()
}

pub fn repository_of(rule: &Rule, case: &Path) -> TestRepository {
    let name = case.file_stem().unwrap().to_str().unwrap();
    let files: serde_json::Map<_, _> =
        fs::read(case.with_extension("files")).map(|bytes| serde_json::from_slice(&bytes).unwrap()).unwrap_or_default();
    let files = files.iter().map(|(path, content)| (path.as_str(), content.as_str().unwrap()));
    let scope = if name.starts_with("user-") { Scope::User } else { Scope::Project };
    let kind = match name.rsplit_once('-') {
        Some((_, "models_file")) => FileKind::Models,
        Some((_, "mcp_file")) => FileKind::Mcp,
        _ => rule.kinds[0].checked_with(),
    };
    repository_of_kind(rule, kind, scope, files)
}

fn results(rule: &Rule, case: &Path) -> [(&'static str, Option<Vec<u8>>); 3] {
    let (name, text) = (case.file_stem().unwrap().to_str().unwrap(), fs::read(case).unwrap());
    let repository = repository_of(rule, case);
    let findings = repository.lint(&text);
    assert_eq!(
        is_reported_by(&findings, rule),
        !name.trim_start_matches("user-").starts_with("ok-"),
        "{}",
        case.display()
    );
    let safe = repository.audited_fix(&text, Safety::Safe);
    let all = repository.audited_fix(&text, Safety::Unsafe);
    let out: String = findings.iter().map(describe).collect();
    [
        ("out", (!out.is_empty()).then(|| out.into_bytes())),
        ("unsafe.json", (all != safe).then_some(all)),
        ("fixed.json", (safe != text).then_some(safe)),
    ]
}

fn describe(finding: &Finding) -> String {
    let at = |location: &crate::finding::Location| {
        let position = location.source.position(location.span.start);
        format!(
            "{}:{}:{} {}",
            crate::tree::to_slash(&location.source.path),
            position.line,
            position.column,
            location.pointer
        )
    };
    let mut lines = vec![format!("{}[{}] {}", finding.severity.name(), finding.rule, at(&finding.location).trim_end())];
    lines.push(finding.message.clone());
    lines.extend(
        finding.related.iter().map(|label| format!("see {}: {}", at(&label.location).trim_end(), label.message)),
    );
    lines.extend(finding.help.iter().map(|help| format!("help: {help}")));
    lines.extend(finding.fix.iter().map(|fix| format!("{:?} fix: {}", fix.safety, fix.title)));
    lines.join("\n    ") + "\n"
}
