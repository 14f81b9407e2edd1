//! Collects what the rules report about one file, up to a limit that keeps memory bounded.

use super::Rule;
use crate::finding::{Finding, Location, Severity};
use crate::json::Value;
use crate::text::Span;
use crate::words::{counted, quoted};

/// Past either of these limits for one file, further findings are only counted.
pub const MAX_FINDINGS: usize = 20_000;
pub const MAX_FINDING_BYTES: usize = 16 << 20;

/// Each rule may keep this many all the same, so that a flood from one rule does not hide the others.
const MIN_PER_RULE: usize = 10;

pub struct Findings {
    rule: &'static Rule,
    kept: Vec<Finding>,
    /// The size of the texts in `kept`, but for the last finding, to which its rule may still add.
    bytes: usize,
    kept_for_rule: usize,
    overflow: Option<Box<Overflow>>,
}

/// The findings of the running rule that are not kept.
struct Overflow {
    count: usize,
    worst: Severity,
    /// The rule is still filling in the newest one, and may change its level.
    newest: Finding,
}

impl Findings {
    /// Gives `check` each of `rules` in turn, and adds what it reports to `findings`, which are about the same file.
    pub fn collect(
        findings: &mut Vec<Finding>,
        rules: impl IntoIterator<Item = &'static Rule>,
        mut check: impl FnMut(&'static Rule, &mut Self),
    ) {
        let bytes = findings.iter().rev().skip(1).map(Finding::text_bytes).sum();
        let mut rules = rules.into_iter().peekable();
        let Some(&rule) = rules.peek() else { return };
        let mut out = Self { rule, kept: std::mem::take(findings), bytes, kept_for_rule: 0, overflow: None };
        for rule in rules {
            (out.rule, out.kept_for_rule) = (rule, 0);
            check(rule, &mut out);
            if let Some(overflow) = out.overflow.take() {
                out.kept.push(overflow.into_finding());
            }
        }
        *findings = out.kept;
    }

    /// Reports a value.
    pub fn at(&mut self, value: Value, message: impl Into<String>) -> &mut Finding {
        if self.is_full() {
            return self.omit(Location::in_text(value.source(), Span::default()));
        }
        self.at_location(value.into(), canonical_json(value), message)
    }

    /// Reports the name of a member.
    pub fn at_key(&mut self, member: Value, message: impl Into<String>) -> &mut Finding {
        if self.is_full() {
            return self.omit(Location::in_text(member.source(), Span::default()));
        }
        self.at_location(Location::key_of(member), canonical_json(member), message)
    }

    pub fn at_location(&mut self, location: Location, value: String, message: impl Into<String>) -> &mut Finding {
        if self.is_full() {
            return self.omit(Location::in_text(&location.source, Span::default()));
        }
        self.kept_for_rule += 1;
        self.bytes += self.kept.last().map_or(0, Finding::text_bytes);
        self.kept.push_mut(Finding::new(self.rule.id, self.rule.severity, location, value, message.into()))
    }

    /// Whether a further finding of this rule changes only a count, so that advice for it would never be read.
    pub fn is_only_counting(&self) -> bool {
        self.overflow.as_ref().is_some_and(|overflow| overflow.worst >= self.rule.severity)
    }

    fn is_full(&self) -> bool {
        let is_over_count = self.kept.len() >= MAX_FINDINGS && self.kept_for_rule >= MIN_PER_RULE;
        is_over_count || self.bytes >= MAX_FINDING_BYTES
    }

    fn omit(&mut self, file: Location) -> &mut Finding {
        let newest = Finding::new(self.rule.id, self.rule.severity, file, String::new(), String::new());
        let (count, worst) = self.overflow.as_ref().map_or((0, Severity::Note), |it| (it.count, it.severity()));
        &mut self.overflow.insert(Box::new(Overflow { count: count + 1, worst, newest })).newest
    }
}

impl Overflow {
    fn severity(&self) -> Severity {
        self.worst.max(self.newest.severity)
    }

    /// One finding stands for all of them at the worst of their levels, so that the run fails as it would have.
    fn into_finding(self) -> Finding {
        let omitted = counted(self.count, "more finding");
        let message = format!("the list is cut: this rule has {omitted} here");
        let mut finding =
            Finding::new(self.newest.rule, self.severity(), self.newest.location, quoted(&omitted), message);
        finding.is_overflow = true;
        finding.help("the file has too many findings to list; fix those that are shown, then check it again");
        finding
    }
}

/// The text is the same however the value is laid out, and however its keys are ordered.
fn canonical_json(value: Value) -> String {
    if let Some(text) = value.as_str() {
        return quoted(text);
    }
    let mut json = value.to_json();
    json.sort_all_objects();
    json.to_string()
}
