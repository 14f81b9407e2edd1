//! Parses `pilot-lint.toml` into a [`Config`]. An error names the line and column.

use std::cell::Cell;
use std::fmt::Display;
use std::str::FromStr;
use std::sync::Arc;

use serde_json::Value as Json;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::ignore::{self, HASH_DIGITS, Ignore, Ignores};
use super::limits::{self, MAX_ITEMS, MAX_NAMED_BYTES};
use super::{Config, Date, ModelGlobs, PathGlob, PathGlobs, TeamSchema};
use crate::config_error::ConfigError;
use crate::finding::Severity;
use crate::rules::{self, Rule};
use crate::schema::spelling;
use crate::schema::thinking::ThinkingLevel;
use crate::stack::profile::Profile;
use crate::text::{Source, Span};
use crate::tree::{self, Tree};
use crate::words::{code, either, quoted};
use crate::{glob, json};

pub const KEYS: [&str; 13] = [
    "pi-version",
    "pi-stack-version",
    "profiles",
    "allowed-providers",
    "allowed-models",
    "max-thinking",
    "include",
    "exclude",
    "agent-dirs",
    "models",
    "rules",
    "schemas",
    "ignore",
];
const IGNORE_KEYS: [&str; 7] = ["rule", "reason", "path", "pointer", "value", "value-hash", "until"];

/// The advice for a top-level key that is written below a section header.
const MOVE_UP: &str = "move it above the first `[section]`, because TOML reads it as a part of this section";

type Result<T> = std::result::Result<T, ConfigError>;

impl Config {
    /// `source` is in `tree`, which also holds the profiles and schemas that it names.
    pub fn read(tree: &dyn Tree, source: Arc<Source>) -> Result<Self> {
        let file_error = |message: &str| ConfigError::new(&source, Span::default(), message);
        let text = source.as_str().ok_or_else(|| file_error("it is not UTF-8; save it as UTF-8"))?;
        if limits::is_too_large(text) {
            return Err(file_error(&limits::too_large_message()));
        }
        let table = DeTable::parse(text)
            .map_err(|error| ConfigError::new(&source, error.span().unwrap_or_default().into(), error.message()))?;

        let files = NamedFiles { tree, bytes_read: Cell::new(0) };
        let mut config = Self { source: Some(source.clone()), ..Self::default() };
        for entry in TomlEntry::all(&source, table.get_ref()) {
            let key = entry.key_among(&KEYS, "key")?;
            config.spans.insert(key, entry.name_span);
            match key {
                "pi-version" => config.pi_version = Some(entry.parsed()?),
                "pi-stack-version" => config.pi_stack_version = Some(entry.parsed()?),
                "profiles" => config.profiles = entry.short_list(|item| item.profile(&files))?,
                "allowed-providers" => config.allowed_providers = entry.short_list(TomlEntry::provider)?,
                "allowed-models" => config.allowed_models = entry.model_globs()?,
                "max-thinking" => config.max_thinking = Some(entry.thinking_level()?),
                "include" => config.include = entry.path_globs()?,
                "exclude" => config.exclude = entry.path_globs()?,
                "models" => config.models = entry.model_globs()?,
                "agent-dirs" => config.agent_dirs = PathGlobs::new(entry.short_list(TomlEntry::agent_dir)?),
                "rules" => {
                    for level in entry.table()? {
                        let id = level.rule(level.name, level.name_span)?.id;
                        config.spans.insert(id, level.name_span);
                        config.levels.insert(id, level.level()?);
                    }
                }
                "schemas" => {
                    entry.check_count(entry.table()?.count(), "schemas")?;
                    config.schemas = entry.table()?.map(|item| item.schema(&files)).collect::<Result<_>>()?;
                }
                _ => config.ignores = entry.ignores()?,
            }
        }
        Ok(config)
    }
}

/// The profiles and schemas that a config names are read through this, which counts their total size.
struct NamedFiles<'a> {
    tree: &'a dyn Tree,
    bytes_read: Cell<usize>,
}

/// A value with its key. The items of a list share the list's key.
#[derive(Clone, Copy)]
struct TomlEntry<'a> {
    source: &'a Arc<Source>,
    name: &'a str,
    name_span: Span,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> TomlEntry<'a> {
    fn all(source: &'a Arc<Source>, table: &'a DeTable) -> impl Iterator<Item = Self> {
        table.iter().map(move |(name, value)| Self {
            source,
            name: name.get_ref(),
            name_span: name.span().into(),
            value,
        })
    }

    fn span(self) -> Span {
        self.value.span().into()
    }

    fn error(self, message: impl Display) -> ConfigError {
        ConfigError::new(self.source, self.span(), message)
    }

    fn expected(self, what: &str) -> ConfigError {
        self.error(format!("`{}` takes {what}", self.name))
    }

    fn key_among(self, keys: &[&'static str], noun: &str) -> Result<&'static str> {
        keys.iter().copied().find(|key| *key == self.name).ok_or_else(|| {
            let advice = match spelling::closest(self.name, keys.iter().copied()) {
                _ if KEYS.contains(&self.name) => MOVE_UP.into(),
                nearest => format!("did you mean {}? The keys are {}", either(nearest.map(code)), keys.join(", ")),
            };
            ConfigError::new(self.source, self.name_span, format!("unknown {noun} `{}`; {advice}", self.name))
        })
    }

    fn table(self) -> Result<impl Iterator<Item = Self>> {
        let table = self.value.get_ref().as_table().ok_or_else(|| self.expected("a table of keys and values"))?;
        Ok(Self::all(self.source, table))
    }

    fn list<T>(self, read: impl Fn(Self) -> Result<T>) -> Result<Vec<T>> {
        let what =
            if self.name == "ignore" { "entries that each start with `[[ignore]]`" } else { "a list: [\"…\"]" };
        let items = self.value.get_ref().as_array().ok_or_else(|| self.expected(what))?;
        items.iter().map(|value| read(Self { value, ..self })).collect()
    }

    fn check_count(self, count: usize, noun: &str) -> Result<()> {
        if count > MAX_ITEMS {
            let message = format!("`{}` has more than {MAX_ITEMS} {noun}, which is the limit", self.name);
            return Err(ConfigError::new(self.source, self.name_span, message));
        }
        Ok(())
    }

    /// A list of at most [`MAX_ITEMS`] items.
    fn short_list<T>(self, read: impl Fn(Self) -> Result<T>) -> Result<Vec<T>> {
        self.check_count(self.value.get_ref().as_array().map_or(0, |items| items.len()), "items")?;
        self.list(read)
    }

    fn path_globs(self) -> Result<PathGlobs> {
        let globs = PathGlobs::new(self.list(Self::path_glob)?);
        self.check_count(globs.wildcard_count(), "globs with wildcards")?;
        Ok(globs)
    }

    fn ignores(self) -> Result<Ignores> {
        let mut ignores = Ignores::default();
        for item in self.list(Ok)? {
            if ignores.push(item.ignore()?).is_err() {
                return Err(item.error(format!(
                    "more than {MAX_ITEMS} ignores differ only in a glob, a reason or a date, which is the limit; \
                     use plain paths or a wider glob"
                )));
            }
        }
        Ok(ignores)
    }

    fn text(self) -> Result<&'a str> {
        self.value.get_ref().as_str().ok_or_else(|| self.expected("text in quotes"))
    }

    fn parsed<T: FromStr<Err: Display>>(self) -> Result<T> {
        self.text()?.parse().map_err(|error| self.error(format!("`{}`: {error}", self.name)))
    }

    fn provider(self) -> Result<String> {
        match self.text()? {
            id if super::is_provider_id(id) => Ok(id.into()),
            _ => Err(self.expected("ids such as \"openai-codex\"")),
        }
    }

    fn path_glob(self) -> Result<PathGlob> {
        PathGlob::new(self.text()?).map_err(|error| self.error(error))
    }

    /// The config's own directory may be the agent directory.
    fn agent_dir(self) -> Result<PathGlob> {
        if matches!(self.text()?, "." | "./") { Ok(PathGlob::own_dir()) } else { self.path_glob() }
    }

    fn thinking_level(self) -> Result<ThinkingLevel> {
        let names = || either(ThinkingLevel::ALL.map(|level| quoted(level.name())));
        ThinkingLevel::from_name(self.text()?).ok_or_else(|| self.expected(&names()))
    }

    fn model_globs(self) -> Result<ModelGlobs> {
        Ok(ModelGlobs { all: self.short_list(Self::model_glob)? })
    }

    fn model_glob(self) -> Result<String> {
        match self.text()? {
            text if text.contains(['/', '*']) && glob::is_supported(text) => Ok(text.into()),
            _ => Err(self.expected("globs of `provider/model`, such as \"my-gateway/*\"")),
        }
    }

    fn rule(self, id: &str, span: Span) -> Result<&'static Rule> {
        rules::find(id).ok_or_else(|| {
            let nearest = either(spelling::closest(id, rules::ALL.iter().map(|rule| rule.id)).map(code));
            let advice = format!("did you mean {nearest}? `pilot-lint rules` lists them");
            let advice = if KEYS.contains(&id) { MOVE_UP } else { &advice };
            ConfigError::new(self.source, span, format!("unknown rule `{id}`; {advice}"))
        })
    }

    fn level(self) -> Result<Option<Severity>> {
        let levels = [None, Some(Severity::Note), Some(Severity::Warning), Some(Severity::Error)];
        let (name, written) = (|level: Option<Severity>| level.map_or("off", Severity::name), self.value.get_ref());
        levels.into_iter().find(|level| written.as_str() == Some(name(*level))).ok_or_else(|| {
            let nearest = written.as_str().and_then(|written| spelling::closest(written, levels.map(name)));
            let guess = nearest.map(|nearest| format!("; did you mean {}?", quoted(nearest))).unwrap_or_default();
            self.expected(&(either(levels.map(name).map(quoted)) + &guess))
        })
    }

    /// A file named from the config's directory. The tree opens nothing outside the repository.
    fn file(self, files: &NamedFiles, noun: &str) -> Result<Arc<Source>> {
        let (written, dir) = (self.text()?, tree::dir_of(&self.source.path));
        let path = tree::join(dir, written).ok_or(tree::ReadError::Outside);
        let source = path.and_then(|path| files.tree.read_or_installed(&path));
        let source = source.map_err(|error| self.error(format!("cannot read the {noun} {written}: {error}")))?;
        files.bytes_read.set(files.bytes_read.get() + source.bytes().len());
        if files.bytes_read.get() > MAX_NAMED_BYTES {
            let limit = MAX_NAMED_BYTES >> 20;
            return Err(self
                .error(format!("the profiles and schemas are larger than {limit} MiB in total, which is the limit")));
        }
        Ok(source)
    }

    fn profile(self, files: &NamedFiles) -> Result<Profile> {
        match self.text()? {
            name if Profile::is_file_name(name) => Profile::from_team_file(name, self.file(files, "profile")?),
            name => Profile::built_in(name).map_err(|error| self.error(error)),
        }
    }

    fn pointer(self, text: &str, span: Span) -> Result<String> {
        if text.is_empty() || text.starts_with('/') {
            return Ok(text.trim_end_matches('/').into());
        }
        let meant = quoted(&format!("/{}", text.replace('.', "/")));
        let advice = if KEYS.contains(&text) { MOVE_UP.into() } else { format!("did you mean {meant}?") };
        Err(ConfigError::new(self.source, span, format!("`{text}` is not a JSON pointer; {advice}")))
    }

    fn schema(self, files: &NamedFiles) -> Result<TeamSchema> {
        TeamSchema::compile(self.pointer(self.name, self.name_span)?, self.text()?, self.file(files, "schema")?)
    }

    fn date(self) -> Result<Date> {
        let written = self.value.get_ref();
        let moment = written.as_datetime().copied().or_else(|| written.as_str()?.parse().ok());
        moment.and_then(|moment| moment.date).ok_or_else(|| self.expected("a date such as 2027-06-30"))
    }

    fn json(self) -> Result<Json> {
        let number = |number: Option<f64>| number.filter(|number| number.is_finite()).map(json::number);
        let value = match self.value.get_ref() {
            DeValue::String(text) => Some(text.as_ref().into()),
            DeValue::Boolean(flag) => Some((*flag).into()),
            DeValue::Integer(integer) => {
                number(i64::from_str_radix(integer.as_str(), integer.radix()).ok().map(|n| n as f64))
            }
            DeValue::Float(float) => number(float.as_str().parse().ok()),
            DeValue::Array(_) => Some(self.list(Self::json)?.into()),
            DeValue::Table(_) => {
                Some(self.table()?.map(|entry| Ok((entry.name, entry.json()?))).collect::<Result<_>>()?)
            }
            DeValue::Datetime(_) => None,
        };
        value.ok_or_else(|| self.expected("a value that JSON can hold"))
    }

    fn hash(self) -> Result<String> {
        let text = self.text()?;
        if text.len() != HASH_DIGITS || !text.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            return Err(self.expected("the hex digits that `pilot-lint init --accept` writes"));
        }
        Ok(text.to_lowercase())
    }

    fn ignore(self) -> Result<Ignore> {
        let (mut rule, mut reason, mut path, mut pointer, mut hash, mut until) = (None, "", None, None, None, None);
        for entry in self.table()? {
            match entry.key_among(&IGNORE_KEYS, "key of an ignore")? {
                "rule" => rule = Some(entry.rule(entry.text()?, entry.span())?),
                "reason" => reason = entry.text()?.trim(),
                "path" => path = Some(entry.path_glob()?),
                "pointer" => pointer = Some(entry.pointer(entry.text()?, entry.span())?),
                "until" => until = Some(entry.date()?),
                _ if hash.is_some() => return Err(entry.error("an ignore takes `value` or `value-hash`, not both")),
                "value" => hash = Some(ignore::hash(entry.json()?)),
                _ => hash = Some(entry.hash()?),
            }
        }
        let rule = rule.ok_or_else(|| self.error("this ignore needs a `rule`"))?;
        if reason.is_empty() {
            return Err(self.error("this ignore needs a `reason`, so that others can tell when to remove it"));
        }
        Ok(Ignore {
            location: crate::finding::Location::in_text(self.source, self.span()),
            rule,
            reason: reason.into(),
            path,
            pointer: pointer.unwrap_or_default(),
            hash,
            until,
            is_used: false.into(),
        })
    }
}
