//! Gathers what `show` prints, with one file for each section.

mod colony;
mod keys;
mod resources;
mod session;

pub use colony::{Classifier, Colony, MonitorRow, RoleRow, Section};
pub use resources::{ResourceRow, Resources};
pub use session::{Explained, Session, skipped_default};

use super::in_force::InForce;
use super::project::Project;
use crate::rules::Context;
use crate::stack::Policy;

pub struct Overview {
    pub path: String,
    /// False where the project has no settings file, so that only the user's settings count.
    pub exists: bool,
    pub session: Session,
    pub resources: Resources,
    pub colony: Colony,
    /// Each key by its dotted name, with `--all`.
    pub all: Option<Vec<(String, InForce)>>,
}

impl Overview {
    pub fn new(project: &Project, cx: &Context, policy: &Policy, with_all: bool) -> Self {
        let workspace = &project.workspace;
        let settings = if project.exists { policy.settings } else { policy.settings.with_project(None) };
        Self {
            path: project.display_path(),
            exists: project.exists,
            session: Session::new(project, cx),
            resources: Resources::new(project, cx),
            colony: Colony::new(cx, policy, workspace),
            all: with_all.then(|| keys::every_key(cx, settings, workspace)),
        }
    }
}
