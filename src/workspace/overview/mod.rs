//! Gathers what `show` prints, with one file for each section.

mod colony;
mod drift;
mod keys;
mod resources;
mod session;
mod spending;
mod survey;

use std::sync::Arc;

pub use colony::{Classifier, Colony, MonitorRow, RoleRow, Section};
pub use drift::DriftSummary;
pub use resources::{NotRead, ResourceRow, Resources};
pub use session::{Explained, Session, skipped_default};
pub use spending::{BudgetRow, Spending};
pub use survey::{Survey, SurveyedProject};

use super::in_force::InForce;
use super::project::Project;
use crate::rules::Context;
use crate::stack::Policy;
use crate::text::Source;

pub struct Overview {
    pub path: String,
    /// False where the project has no settings file, so that only the user's settings count.
    pub exists: bool,
    pub session: Session,
    pub resources: Resources,
    pub colony: Colony,
    pub spending: Spending,
    pub drift: DriftSummary,
    /// The other files whose values are shown, so that their secrets can be masked.
    pub quoted: Vec<Arc<Source>>,
    /// Each key by its dotted name, with `--all`.
    pub all: Option<Vec<(String, InForce)>>,
}

impl Overview {
    pub fn new(project: &Project, cx: &Context, policy: &Policy, with_all: bool) -> Self {
        let workspace = &project.workspace;
        let settings = if project.exists { policy.settings } else { policy.settings.with_project(None) };
        let (session, colony) = (Session::new(project, cx), Colony::new(cx, policy, workspace));
        let monitor_files = colony.monitors.iter().flat_map(|monitor| &monitor.source);
        Self {
            path: project.display_path(),
            exists: project.exists,
            spending: Spending::new(cx, &session, &colony),
            drift: DriftSummary::new(cx, &colony),
            quoted: monitor_files.chain(cx.catalog().file().map(|file| file.source())).cloned().collect(),
            session,
            resources: Resources::new(project, cx),
            colony,
            all: with_all.then(|| keys::every_key(cx, settings, workspace)),
        }
    }
}
