//! What a rule is, and what each sort of check is given.

use std::path::Path;

use super::{Context, Findings, Job};
use crate::config::{Config, Date};
use crate::finding::Severity;
use crate::json::{Document, Value};
use crate::kind::FileKind;
use crate::tree::Names;

/// A check and its manual page. `explain`, the rule reference and SARIF all take their text from here.
#[derive(Debug)]
pub struct Rule {
    pub id: &'static str,
    /// The usual level. A finding has another level where its effect differs.
    pub severity: Severity,
    pub summary: &'static str,
    pub why: &'static str,
    /// The part of the runtime that the behaviour comes from.
    pub evidence: &'static str,
    /// An example that the rule reports. It is a file of the rule's first kind, unless [`Check`] says otherwise.
    pub bad: &'static str,
    /// An example that the rule does not report.
    pub good: &'static str,
    /// Other files of the repository that both examples need, by path and content.
    pub files: &'static [(&'static str, &'static str)],
    /// The kinds of file that the rule checks.
    pub kinds: &'static [FileKind],
    pub check: Check,
}

impl Rule {
    /// Whether the rule runs when a file of this kind is checked.
    pub fn runs_on(&self, kind: FileKind) -> bool {
        self.kinds.iter().any(|own| own.checked_with() == kind)
    }
}

#[derive(Debug)]
pub enum Check {
    /// Gets one file, which may not be valid JSON.
    Text(fn(&Job, &Document, &mut Findings)),
    /// Gets settings that hold an object, and what can be worked out from them.
    Settings(fn(&Context, &mut Findings)),
    /// Works like `Settings`, but is off until the config gives the rule a level.
    OnRequest(fn(&Context, &mut Findings)),
    /// Gets the object of a `models.json` or an `mcp.json`, if pi itself reads the file.
    Fields(fn(&Job, Value, &mut Findings)),
    /// Gets one of pi's directories. Its examples list tracked files, each as `PATH` or `PATH: CONTENT`.
    Dir(fn(&Job, &ListedDir, &mut Findings)),
    /// Gets the path at which a file was expected but not found. Its examples list files too, and `LINK -> TARGET`.
    Absent(fn(&Job, &Path, &mut Findings)),
    /// Gets a file at two revisions. Its good example is the base of its bad one.
    Change(fn(&Change, &mut Findings)),
    /// Gets the config, after the files that it applies to were checked.
    Config(fn(&ConfigContext, &mut Findings)),
}

/// The directory that holds a settings file, or could hold one. It is listed once for all rules.
pub struct ListedDir<'a> {
    pub path: &'a Path,
    pub names: Names,
}

/// A file before and after the change that is under review.
pub enum Change<'a, 'base, 'head> {
    Settings {
        base: &'a Context<'base>,
        head: &'a Context<'head>,
        /// Why `head` is an empty stand-in for the real file, if it is one.
        loss: Option<&'static str>,
        /// Whether the base revision has no such file.
        is_new: bool,
    },
    /// A `models.json` or an `mcp.json`. There is no `base` if the file is new, or could not be read.
    Json {
        kind: FileKind,
        base: Option<Value<'base>>,
        head: Value<'head>,
    },
    Config {
        base: &'a Config,
        head: &'a Config,
    },
}

pub struct ConfigContext<'a> {
    pub config: &'a Config,
    pub today: Option<Date>,
    /// Whether the run checked every file that the config applies to.
    pub is_all_checked: bool,
    /// Whether one of the checked files holds a project's settings. This is recorded only if profiles are pinned.
    pub has_project_settings: bool,
}
