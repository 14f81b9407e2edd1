//! What the rules can know about one settings file. Each costly part is worked out once, when a rule first asks.

use std::cell::OnceCell;
use std::path::Path;
use std::rc::Rc;

use super::models::mentions::{self, Mention};
use super::monitors::MonitorFiles;
use super::resources::OwnResources;
use super::{Job, PiVersion, StackVersion};
use crate::json::{Document, Value};
use crate::pi::models::Catalog;
use crate::pi::resources::{LocalPackage, Manifests, Packages, PathEntry, PathResolver, PathStatus, Pattern, Resource};
use crate::pi::settings::{Scope, Setting};
use crate::schema::models::ModelRef;
use crate::schema::{Generation, Key, Validation};
use crate::stack::blocking::Blocker;
use crate::stack::quotas::ProviderBudgets;
use crate::stack::{Policy, StackExtensions};
use crate::tree::{self, Tree};

pub struct Context<'a> {
    pub job: Job<'a>,
    pub document: &'a Document,
    /// It is always an object, but the parser may have read past a comment or a stray comma to get it.
    pub root: Value<'a>,
    dir: &'a Path,
    pub manifests: Manifests,
    validation: OnceCell<Validation<'a>>,
    packages: OnceCell<Rc<Packages<'a>>>,
    local_packages: OnceCell<Vec<LocalPackage<'a>>>,
    path_entries: OnceCell<Vec<PathEntry<'a>>>,
    patterns: [OnceCell<Vec<(Pattern<'a>, Value<'a>)>>; Resource::ALL.len()],
    stack_extensions: OnceCell<StackExtensions<'a>>,
    policy: OnceCell<Box<Policy<'a>>>,
    has_policy: OnceCell<bool>,
    budgets: OnceCell<Box<ProviderBudgets<'a>>>,
    blockers: OnceCell<Vec<Blocker<'a>>>,
    doubtful_models: OnceCell<Vec<(Mention<'a>, mentions::ModelStatus)>>,
    session_model: OnceCell<Option<ModelRef<'a>>>,
    pub(super) resources: OnceCell<OwnResources<'a>>,
    pub(super) monitors: OnceCell<MonitorFiles>,
    pub(super) catalog: OnceCell<Catalog<'a>>,
    pub(super) pi_version: OnceCell<PiVersion>,
    pub(super) stack_version: OnceCell<Option<StackVersion<'a>>>,
}

impl<'a> Context<'a> {
    /// None unless the document holds settings, in an object.
    pub fn new(job: Job<'a>, document: &'a Document) -> Option<Self> {
        let root = document.root().filter(|root| root.is_object() && job.kind.holds_settings())?;
        Some(Self {
            job,
            document,
            root,
            dir: tree::dir_of(&document.source().path),
            manifests: Manifests::default(),
            validation: OnceCell::new(),
            packages: OnceCell::new(),
            local_packages: OnceCell::new(),
            path_entries: OnceCell::new(),
            patterns: Default::default(),
            stack_extensions: OnceCell::new(),
            policy: OnceCell::new(),
            has_policy: OnceCell::new(),
            budgets: OnceCell::new(),
            blockers: OnceCell::new(),
            doubtful_models: OnceCell::new(),
            session_model: OnceCell::new(),
            resources: OnceCell::new(),
            monitors: OnceCell::new(),
            catalog: OnceCell::new(),
            pi_version: OnceCell::new(),
            stack_version: OnceCell::new(),
        })
    }

    pub fn validation(&self) -> &Validation<'a> {
        self.validation.get_or_init(|| Validation::new(&crate::schema::ROOT, self.root, self.job.unread_keys()))
    }

    /// The directory that holds the file, at which its relative paths start.
    pub fn dir(&self) -> &'a Path {
        self.dir
    }

    /// The directory in which pi is started.
    pub fn project_dir(&self) -> &'a Path {
        tree::dir_of(self.dir())
    }

    /// The repository, if the paths in this file lead into it.
    pub fn tree(&self) -> Option<&'a dyn Tree> {
        self.job.is_in_place.then_some(self.job.tree)
    }

    /// The values in force: this file, and under `--with-user` the user's beneath it.
    pub fn settings(&self) -> Setting<'a> {
        self.settings_for(self.stack_version().map(|version| version.generation).unwrap_or_default())
    }

    /// As [`Context::settings`], for pi's own keys: these need no search for pi-stack's version.
    pub fn pi_settings(&self) -> Setting<'a> {
        self.settings_for(Generation::default())
    }

    /// The model that pi's settings name.
    pub fn session_model(&self) -> Option<ModelRef<'a>> {
        *self.session_model.get_or_init(|| self.pi_settings().session_model())
    }

    fn settings_for(&self, generation: Generation) -> Setting<'a> {
        match self.job.scope {
            Scope::Project => {
                let user = if self.job.is_agent_dir { Some(self.root) } else { self.user_root() };
                Setting::root(Some(self.root), user, generation).with_stack_user(self.stack_user_root())
            }
            Scope::User => Setting::root(None, Some(self.root), generation),
        }
    }

    /// This machine's user settings, under `--with-user`.
    pub fn user_root(&self) -> Option<Value<'a>> {
        self.job.options.user.as_ref()?.settings.as_ref()?.object()
    }

    /// pi-stack takes a file with a byte-order mark for empty.
    fn stack_user_root(&self) -> Option<Value<'a>> {
        self.job.options.user.as_ref()?.stack_settings.as_ref()?.object().filter(|root| !root.source().has_bom())
    }

    /// The launch policy, if this file configures one and its extension loads.
    pub fn policy(&self) -> Option<&Policy<'a>> {
        let has_policy = self.has_policy.get_or_init(|| {
            let is_configured = self.job.scope == Scope::Project && self.root.at("piStack.colonyPilot").is_some();
            is_configured && self.stack_extensions().may_load("colonyPilot")
        });
        has_policy.then(|| self.any_policy())
    }

    /// The launch policy even if it is not configured or does not run. It then has the default values.
    pub fn any_policy(&self) -> &Policy<'a> {
        self.policy.get_or_init(|| Box::new(self.certain_policy()))
    }

    pub fn budgets(&self) -> &ProviderBudgets<'a> {
        self.budgets.get_or_init(|| Box::new(ProviderBudgets::new(self.settings())))
    }

    /// The guards that block a provider whose budget is used up, and that are on.
    pub fn blockers(&self) -> &[Blocker<'a>] {
        self.blockers.get_or_init(|| Blocker::all(self.settings(), self.stack_extensions()))
    }

    /// Which extensions of pi-stack load.
    pub fn stack_extensions(&self) -> &StackExtensions<'a> {
        self.stack_extensions.get_or_init(|| {
            let checkouts = if self.packages().local.is_empty() { &[] } else { self.local_packages() };
            StackExtensions::new(self.root, self.packages(), checkouts, self.job.tree)
        })
    }

    /// Whether a value is in this file, and not in the user file beneath it.
    pub fn holds(&self, value: Value) -> bool {
        std::sync::Arc::ptr_eq(value.source(), self.document.source())
    }

    /// Whether the runtime looks for this key in this kind of file at all.
    pub fn reads(&self, key: &Key) -> bool {
        Some(key.scope) != self.job.unread_keys()
    }

    pub fn packages(&self) -> &Rc<Packages<'a>> {
        self.packages.get_or_init(|| Packages::new(self.root, self.dir(), self.job.scope).into())
    }

    /// The places that name a model which the catalog does not have now.
    pub fn models_that_are(&self, wanted: mentions::ModelStatus) -> impl Iterator<Item = Mention<'a>> {
        let doubtful = self.doubtful_models.get_or_init(|| {
            let all = mentions::all(self).map(|mention| (mention, mention.status(self)));
            all.filter(|(_, status)| *status != mentions::ModelStatus::Known).collect()
        });
        doubtful.iter().filter(move |(_, status)| *status == wanted).map(|(mention, _)| *mention)
    }

    /// Whether the file brings in code, which may read keys and register models of its own.
    pub fn loads_extensions(&self) -> bool {
        let is_filled = |list| self.root.get(list).is_some_and(|list| list.items().next().is_some());
        let has_own = |tree: &dyn Tree| !tree.list_unsorted(&self.dir().join(Resource::Extensions.name())).is_empty();
        is_filled("packages") || is_filled("extensions") || self.tree().is_some_and(has_own)
    }

    /// Every entry of the five lists that pi takes for a path, with what it finds there.
    pub fn path_entries(&self) -> &[PathEntry<'a>] {
        self.path_entries.get_or_init(|| {
            let resolver = PathResolver::new(self.tree(), self.dir(), self.job.scope);
            let mut entries = resolver.entries(self.root, &self.packages().local);
            // The paths in a document's example lead nowhere, but a source without its prefix is wrong anywhere.
            entries.retain(|entry| !self.job.is_example() || matches!(entry.status, PathStatus::Remote(_)));
            entries
        })
    }

    /// The entries of a top-level list that are not plain paths.
    pub fn patterns(&self, resource: Resource) -> &[(Pattern<'a>, Value<'a>)] {
        self.patterns[resource as usize].get_or_init(|| {
            let entries = self.root.get(resource.name()).into_iter().flat_map(Value::strings);
            entries
                .map(|(text, item)| (Pattern::parse(text), item))
                .filter(|(pattern, _)| !pattern.is_plain_path())
                .collect()
        })
    }

    /// The packages that are directories of the repository.
    pub fn local_packages(&self) -> &[LocalPackage<'a>] {
        self.local_packages.get_or_init(|| LocalPackage::all(self.path_entries(), self.job.tree, &self.manifests))
    }
}
