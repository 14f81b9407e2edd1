//! Resolves the effective value of each key, combining the project file and the user file as pi or pi-stack does.

pub mod compare;
mod rounding;
mod scope;

pub use scope::Scope;

use crate::finding::Location;
use crate::json::{self, Value};
use crate::schema::models::ModelRef;
use crate::schema::{Generation, Key, KeyScope, ROOT, Scalar, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// The value is in the project file.
    Written,
    User,
    Default,
}

impl Origin {
    pub fn name(self) -> &'static str {
        match self {
            Self::Written => "written",
            Self::User => "user",
            Self::Default => "default",
        }
    }
}

/// A key with its value in each file. The root is all the settings, and [`Setting::at`] finds a key inside it.
#[derive(Clone, Copy, Debug)]
pub struct Setting<'a> {
    pub key: &'static Key,
    pub generation: Generation,
    project: Option<Value<'a>>,
    user: Option<Value<'a>>,
    /// The root of the user file that pi-stack reads. This may be a different file from pi's.
    stack_user: Option<Value<'a>>,
    has_project_file: bool,
    /// The closest value that is written: this key itself or a block around it.
    nearest: Option<Value<'a>>,
}

impl<'a> Setting<'a> {
    /// `project` and `user` are the root objects of the files that exist and parse.
    pub fn root(project: Option<Value<'a>>, user: Option<Value<'a>>, generation: Generation) -> Self {
        let (has_project_file, nearest) = (project.is_some(), project.or(user));
        Self { key: &ROOT, generation, project, user, stack_user: user, has_project_file, nearest }
    }

    /// Sets the user file that pi-stack reads. Call this on the root.
    pub fn with_stack_user(self, stack_user: Option<Value<'a>>) -> Self {
        Self { stack_user, ..self }
    }

    /// The settings as pi-stack sees them when it looks up one of pi's keys. Call this on the root.
    pub fn as_pi_stack_reads(self) -> Self {
        Self { user: self.stack_user, ..self }
    }

    /// The same root settings with a different project file.
    pub fn with_project(self, project: Option<Value<'a>>) -> Self {
        Self { stack_user: self.stack_user, ..Self::root(project, self.user, self.generation) }
    }

    /// Follows a dotted path such as `piStack.colonyPilot`. Panics if the schemas do not have that path.
    pub fn at(self, dotted: &str) -> Self {
        dotted.split('.').try_fold(self, Self::member).unwrap_or_else(|| panic!("`{dotted}` is not in the schemas"))
    }

    /// A key of this block, or an entry of this map. Returns `None` if the schemas do not allow the name.
    pub fn member(self, name: &str) -> Option<Self> {
        let key = self.key.member(name)?;
        let inside = |parent: Option<Value<'a>>| parent.and_then(|parent| parent.get(name));
        let user = if key.path == "piStack" { self.stack_user } else { self.user };
        Some(self.inner(key, inside(self.project), inside(user)))
    }

    /// The entries of a map, each with its name as written.
    pub fn entries(self) -> Vec<(&'a str, Self)> {
        let Some(key) = self.key.entries else { return Vec::new() };
        let mut users: std::collections::BTreeMap<_, _> =
            self.readable_user().into_iter().flat_map(Value::members).collect();
        let ours = self.readable_project().into_iter().flat_map(Value::members);
        let mut entries: Vec<_> =
            ours.map(|(name, entry)| (name, self.inner(key, Some(entry), users.remove(name)))).collect();
        entries.extend(users.into_iter().map(|(name, entry)| (name, self.inner(key, None, Some(entry)))));
        entries
    }

    fn inner(self, key: &'static Key, project: Option<Value<'a>>, user: Option<Value<'a>>) -> Self {
        let hides_user = project.is_some_and(|project| match key.scope {
            KeyScope::Both => !key.is_stack() && !project.is_object(),
            KeyScope::PerBlock => project.is_object(),
            KeyScope::PerKey => key.entries.is_some() && project.is_object(),
            _ => false,
        });
        let inner = Self { key, project, user: if hides_user { None } else { user }, ..self };
        Self { nearest: inner.readable_project().or(self.nearest), ..inner }
    }

    fn readable_project(self) -> Option<Value<'a>> {
        if self.key.scope == KeyScope::User { None } else { self.project }
    }

    fn readable_user(self) -> Option<Value<'a>> {
        match self.key.scope {
            KeyScope::Project => None,
            KeyScope::FirstFile if self.has_project_file => None,
            _ => self.user,
        }
    }

    /// The value that the runtime finds for this key, even if it is invalid.
    pub fn written(self) -> Option<Value<'a>> {
        self.readable_project().or(self.readable_user())
    }

    /// Whether both have the same text in each file, and read it in the same way. Nothing inside them can differ then.
    pub fn is_written_like(self, other: Self) -> bool {
        let has_same_rules = std::ptr::eq(self.key, other.key) && self.generation == other.generation;
        // A key further down may choose between the files by whether there is a project file at all.
        has_same_rules && self.has_project_file == other.has_project_file && self.raw_texts() == other.raw_texts()
    }

    /// The text in each file that this key, or a key inside it, is read from.
    fn raw_texts(self) -> [Option<&'a [u8]>; 3] {
        // Inside `piStack`, the value from pi-stack's user file is already in `user`.
        let stack_user = if self.key.path.is_empty() { self.stack_user } else { None };
        [self.project, self.user, stack_user].map(|value| value.map(Value::bytes))
    }

    /// Where the effective value comes from. This is `Default` if the runtime discards the written value.
    pub fn origin(self) -> Origin {
        let Some(written) = self.written() else { return Origin::Default };
        let reading = self.key.read(written);
        let is_discarded = reading.value.is_none() && reading.violation.is_some();
        if is_discarded || (self.key.empty_is_default && self.written_texts().is_empty()) {
            Origin::Default
        } else if Some(written) == self.project {
            Origin::Written
        } else {
            Origin::User
        }
    }

    /// The written value, or else the block in which it would be written.
    pub fn written_or_parent(self) -> Option<Value<'a>> {
        self.written().or(self.nearest)
    }

    pub fn location(self) -> Option<Location> {
        self.written_or_parent().map(Location::from)
    }

    /// The effective scalar value, after conversions, clamping and defaults.
    pub fn scalar(self) -> Option<Scalar<'a>> {
        match self.written().and_then(|written| self.key.read(written).value) {
            Some(Scalar::Text(text)) if self.key.is_stack() => Some(Scalar::Text(json::trim(text))),
            read => read.or(self.key.default_in(self.generation)),
        }
    }

    pub fn flag(self) -> bool {
        self.scalar() == Some(Scalar::Flag(true))
    }

    pub fn number(self) -> Option<f64> {
        if let Scalar::Number(number) = self.scalar()? { Some(number) } else { None }
    }

    pub fn text(self) -> Option<&'a str> {
        if let Scalar::Text(text) = self.scalar()? { Some(text) } else { None }
    }

    /// The index of the effective value among the key's choices.
    pub fn rank(self) -> Option<usize> {
        self.key.constraints.choices.iter().position(|choice| Some(*choice) == self.scalar())
    }

    /// The effective list of strings.
    pub fn texts(self) -> Vec<&'a str> {
        let written = self.written_texts();
        let is_kept = self.written().is_some_and(Value::is_list) && !(written.is_empty() && self.key.empty_is_default);
        match self.key.default_in(self.generation) {
            Some(Scalar::Texts(default)) if !is_kept => default.to_vec(),
            _ => written.into_iter().map(|(text, _)| text).collect(),
        }
    }

    /// The written items that the runtime keeps, with their text as it reads it.
    pub fn written_texts(self) -> Vec<(&'a str, Value<'a>)> {
        let Some(item_key) = self.key.shape().items else { return Vec::new() };
        let kept = |item: Value<'a>| match item_key.read(item).value? {
            Scalar::Text(text) => Some((if self.key.is_stack() { json::trim(text) } else { text }, item)),
            _ => None,
        };
        self.written().into_iter().flat_map(Value::items).filter_map(kept).collect()
    }

    /// The effective value as JSON, or null if there is none. A block is returned as written, without defaults.
    pub fn to_json(self) -> serde_json::Value {
        match self.key.shape().items {
            Some(item) if !item.types.contains(&Type::Object) => self.texts().into(),
            None if !self.key.types.contains(&Type::Object) => self.scalar().map(Scalar::to_json).into(),
            _ => self.written().map(Value::to_json).into(),
        }
    }

    /// pi's session model, from `defaultProvider` and `defaultModel`. Call this on the root.
    pub fn session_model(self) -> Option<ModelRef<'a>> {
        let (provider, id) = (self.at("defaultProvider").text()?, self.at("defaultModel").text()?);
        (!provider.is_empty() && !id.is_empty()).then_some(ModelRef { provider, id })
    }
}
