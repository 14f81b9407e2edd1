//! `show PATH...`: the overview of each project that a search finds.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};

use super::Overview;
use crate::kind::FileKind;
use crate::parallel;
use crate::pi::dirs::PiDir;
use crate::stack::Launch;
use crate::text::Source;
use crate::tree::{PathKind, ReadError};
use crate::workspace::Workspace;
use crate::workspace::launch::launch_policy;
use crate::workspace::project::Project;
use crate::workspace::target::Target;
use crate::workspace::targets::Targets;

pub struct Survey {
    /// In the order of their paths.
    pub projects: Vec<SurveyedProject>,
    /// These say which paths could not be searched.
    pub errors: Vec<anyhow::Error>,
}

pub struct SurveyedProject {
    /// The path of its settings, as the user would type it.
    pub path: String,
    /// An error says why pi does not use the file, or why we cannot read it.
    pub overview: Result<Overview>,
    /// The files whose values may be printed, so that their secrets can be masked.
    pub quoted: Vec<Arc<Source>>,
}

impl Survey {
    pub fn new(workspace: &Arc<Workspace>, paths: &[PathBuf], with_all: bool) -> Self {
        let mut targets = Targets::on_disk(workspace, paths, None);
        targets.sort_and_dedup();
        for missing in targets.list.extract_if(.., |target| !target.was_found() && !target.absolute_path().exists()) {
            let path = missing.display_path(workspace);
            targets.errors.push(anyhow!("cannot read {path}: {}", ReadError::Missing));
        }
        let projects = parallel::map(&targets.list, |target| SurveyedProject::new(workspace, target, with_all));
        Self { projects: projects.into_iter().flatten().collect(), errors: targets.errors }
    }

    /// How many projects have no overview.
    pub fn broken(&self) -> usize {
        self.projects.iter().filter(|project| project.overview.is_err()).count()
    }
}

impl SurveyedProject {
    /// None unless the target holds a project's settings, or settings that the user named.
    fn new(workspace: &Arc<Workspace>, target: &Target, with_all: bool) -> Option<Self> {
        let is_project = || matches!(target.pi_dir(workspace), Some(PiDir::Project | PiDir::ProjectAndAgent));
        if target.kind() != FileKind::Settings || (target.was_found() && !is_project()) {
            return None;
        }
        let mut quoted = Vec::new();
        let overview = match target.read() {
            Ok(Some(source)) => {
                quoted.push(source.clone());
                Project::new(workspace.clone(), target.clone(), source, true).and_then(|it| overview(&it, with_all))
            }
            Ok(None) if target.tree.kind(&target.path) == PathKind::Outside => {
                Err(anyhow!("a link leads out of the repository, so the file is not read"))
            }
            Ok(None) => return None,
            Err(error) => Err(anyhow::Error::from(error).context("cannot read the file")),
        };
        quoted.extend(overview.iter().flat_map(|overview| overview.quoted.iter().cloned()));
        Some(Self { path: target.display_path(workspace), overview, quoted })
    }
}

fn overview(project: &Project, with_all: bool) -> Result<Overview> {
    if let Some(report) = project.fatal_report() {
        let reason = report.worst_first().first().map(|finding| finding.message().to_string());
        bail!(reason.unwrap_or_else(|| "pi cannot use the file".into()));
    }
    let cx = project.context();
    Ok(Overview::new(project, &cx, &launch_policy(project, &cx, &Launch::default()), with_all))
}
