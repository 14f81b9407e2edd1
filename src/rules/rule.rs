//! What a rule is, and how it reports.

use super::{Context, Job};
use crate::finding::{Finding, Location, Severity};
use crate::json::{Document, Value};

/// The check and its manual page: `explain`, the rule reference and SARIF all come from here.
#[derive(Debug)]
pub struct Rule {
    pub id: &'static str,
    /// Its usual level. A finding may differ, where the effect does.
    pub severity: Severity,
    pub summary: &'static str,
    pub why: &'static str,
    /// Where in the runtime the behaviour comes from.
    pub evidence: &'static str,
    /// A project file that the rule reports, and one that it does not.
    pub bad: &'static str,
    pub good: &'static str,
    /// Other files of the repository that both examples need, by path and content.
    pub files: &'static [(&'static str, &'static str)],
    pub check: Check,
}

#[derive(Debug)]
pub enum Check {
    /// Looks at the text, which may be no object, or no JSON.
    Text(fn(&Job, &Document, &mut Findings)),
    Settings(fn(&Context, &mut Findings)),
    /// The same, but off until the config gives the rule a level.
    OnRequest(fn(&Context, &mut Findings)),
    /// Needs more than one file or revision, so the engine reports it.
    Engine,
}

pub struct Findings<'a> {
    rule: &'static Rule,
    list: &'a mut Vec<Finding>,
}

impl<'a> Findings<'a> {
    pub fn new(rule: &'static Rule, list: &'a mut Vec<Finding>) -> Self {
        Self { rule, list }
    }

    /// The value is at fault.
    pub fn at(&mut self, value: Value, message: impl Into<String>) -> &mut Finding {
        self.at_location(value.into(), identity(value), message)
    }

    /// The name of a member is at fault.
    pub fn at_key(&mut self, member: Value, message: impl Into<String>) -> &mut Finding {
        self.at_location(Location::key_of(member), identity(member), message)
    }

    pub fn at_location(&mut self, location: Location, value: String, message: impl Into<String>) -> &mut Finding {
        self.list.push_mut(Finding::new(self.rule.id, self.rule.severity, location, value, message.into()))
    }
}

/// The same however the value is laid out, and its keys ordered.
fn identity(value: Value) -> String {
    if let Some(text) = value.as_str() {
        return crate::words::quoted(text);
    }
    let mut json = value.to_json();
    json.sort_all_objects();
    json.to_string()
}
