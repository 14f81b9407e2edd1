//! From the text of `pilot-lint.toml` to a [`Config`]. Every mistake is reported at its place.

use std::fmt::Display;
use std::str::FromStr;
use std::sync::Arc;

use serde_json::Value as Json;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::ignore::{self, HASH_DIGITS, Ignore};
use super::{Config, Date, PathGlob, Schema};
use crate::config_error::ConfigError;
use crate::finding::Severity;
use crate::rules::{self, Rule};
use crate::schema::spelling;
use crate::stack::profile::Profile;
use crate::text::{Source, Span};
use crate::tree::{self, Tree};
use crate::words::{code, either, quoted};
use crate::{glob, json};

const KEYS: [&str; 10] = [
    "pi-version",
    "pi-stack-version",
    "profiles",
    "allowed-providers",
    "include",
    "exclude",
    "models",
    "rules",
    "schemas",
    "ignore",
];
const IGNORE_KEYS: [&str; 7] = ["rule", "reason", "path", "pointer", "value", "value-hash", "until"];

type Result<T> = std::result::Result<T, ConfigError>;

impl Config {
    /// `source` stands in `tree`, which also holds the profiles and schemas that it names.
    pub fn read(tree: &dyn Tree, source: Arc<Source>) -> Result<Self> {
        let whole = |message: &str| ConfigError::new(&source, Span::default(), message);
        let text = source.as_str().ok_or_else(|| whole("it is not UTF-8; save it as UTF-8"))?;
        let table = DeTable::parse(text)
            .map_err(|error| ConfigError::new(&source, error.span().unwrap_or_default().into(), error.message()))?;

        let mut config = Self { source: Some(source.clone()), ..Self::default() };
        for entry in TomlEntry::all(&source, table.get_ref()) {
            let key = entry.key_among(&KEYS, "key")?;
            config.spans.insert(key, entry.name_span);
            match key {
                "pi-version" => config.pi_version = Some(entry.parsed()?),
                "pi-stack-version" => config.pi_stack_version = Some(entry.parsed()?),
                "profiles" => config.profiles = entry.list(|item| item.profile(tree))?,
                "allowed-providers" => config.allowed_providers = entry.list(TomlEntry::provider)?,
                "include" => config.include = entry.list(TomlEntry::path_glob)?,
                "exclude" => config.exclude = entry.list(TomlEntry::path_glob)?,
                "models" => config.models = entry.list(TomlEntry::model_glob)?,
                "rules" => {
                    for level in entry.table()? {
                        let id = level.rule(level.name, level.name_span)?.id;
                        config.spans.insert(id, level.name_span);
                        config.levels.insert(id, level.level()?);
                    }
                }
                "schemas" => config.schemas = entry.table()?.map(|item| item.schema(tree)).collect::<Result<_>>()?,
                _ => entry.list(TomlEntry::ignore)?.into_iter().for_each(|ignore| config.ignores.push(ignore)),
            }
        }
        Ok(config)
    }
}

/// A value with the key that it stands under. The items of a list share the list's key.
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

    fn wrong(self, message: impl Display) -> ConfigError {
        ConfigError::new(self.source, self.span(), message)
    }

    fn expected(self, what: &str) -> ConfigError {
        self.wrong(format!("`{}` takes {what}", self.name))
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

    fn text(self) -> Result<&'a str> {
        self.value.get_ref().as_str().ok_or_else(|| self.expected("text in quotes"))
    }

    fn parsed<T: FromStr<Err: Display>>(self) -> Result<T> {
        self.text()?.parse().map_err(|error| self.wrong(format!("`{}`: {error}", self.name)))
    }

    fn provider(self) -> Result<String> {
        let id = Some(self.text()?).filter(|text| super::is_provider_id(text));
        id.map(String::from).ok_or_else(|| self.expected("ids such as \"openai-codex\""))
    }

    fn path_glob(self) -> Result<PathGlob> {
        PathGlob::new(self.text()?).map_err(|error| self.wrong(error))
    }

    fn model_glob(self) -> Result<String> {
        let glob = Some(self.text()?).filter(|text| text.contains(['/', '*']) && glob::is_supported(text));
        glob.map(String::from).ok_or_else(|| self.expected("globs of `provider/model`, such as \"my-gateway/*\""))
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
    fn file(self, tree: &dyn Tree, noun: &str) -> Result<Arc<Source>> {
        let (written, dir) = (self.text()?, tree::dir_of(&self.source.path));
        let path = crate::tree::join(dir, written).ok_or(crate::tree::ReadError::Outside);
        let source = path.and_then(|path| tree.read(&path));
        source.map_err(|error| self.wrong(format!("cannot read the {noun} {written}: {error}")))
    }

    fn profile(self, tree: &dyn Tree) -> Result<Profile> {
        match self.text()? {
            name if Profile::is_file_name(name) => Profile::from_team_file(name, self.file(tree, "profile")?),
            name => Profile::built_in(name).map_err(|error| self.wrong(error)),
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

    fn schema(self, tree: &dyn Tree) -> Result<Schema> {
        Schema::compile(self.pointer(self.name, self.name_span)?, self.text()?, self.file(tree, "schema")?)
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
            DeValue::Integer(whole) => {
                number(i64::from_str_radix(whole.as_str(), whole.radix()).ok().map(|n| n as f64))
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
        let is_hash = |text: &&str| text.len() == HASH_DIGITS && text.bytes().all(|digit| digit.is_ascii_hexdigit());
        let hash = Some(self.text()?).filter(is_hash).map(str::to_lowercase);
        hash.ok_or_else(|| self.expected("the hex digits that `pilot-lint init --accept` writes"))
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
                _ if hash.is_some() => return Err(entry.wrong("an ignore takes `value` or `value-hash`, not both")),
                "value" => hash = Some(ignore::hash(entry.json()?)),
                _ => hash = Some(entry.hash()?),
            }
        }
        let rule = rule.ok_or_else(|| self.wrong("this ignore needs a `rule`"))?;
        if reason.is_empty() {
            return Err(self.wrong("this ignore needs a `reason`, so that others can tell when to remove it"));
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

const MOVE_UP: &str = "move it above the first `[section]`, since TOML takes it for a part of this one";
