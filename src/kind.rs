//! The kinds of file that pilot-lint checks: which paths each has, its syntax and its schema.

use std::path::Path;
use std::sync::Arc;

use crate::json::{Document, LimitError};
use crate::pi::dirs::installed_name;
use crate::schema::{Key, MCP_ROOT, MODELS_ROOT, ROOT};
use crate::text::Source;

pub const SETTINGS_FILE: &str = "settings.json";
pub const MODELS_FILE: &str = "models.json";
pub const MCP_FILE: &str = "mcp.json";
pub const PROJECT_SETTINGS: &str = ".pi/settings.json";
pub const CONFIG_FILE: &str = "pilot-lint.toml";

/// The files that stand directly in one of pi's directories, by name.
pub const PI_FILES: &[(&str, FileKind)] = &[
    (SETTINGS_FILE, FileKind::Settings),
    (MODELS_FILE, FileKind::Models),
    (MCP_FILE, FileKind::Mcp),
    ("auth.json", FileKind::State),
    ("mcp-auth.json", FileKind::State),
    ("oauth.json", FileKind::State),
    ("session-web-runtime.json", FileKind::State),
    ("trust.json", FileKind::State),
    ("models-store.json", FileKind::State),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// The `settings.json` of a project or of a user.
    Settings,
    /// A `models.json`, which adds providers and models.
    Models,
    /// An `mcp.json`, which lists MCP servers.
    Mcp,
    /// A document that may hold examples of settings.
    Markdown,
    /// A file in `.pi/agents/` that names the model of one of pi-stack's monitors.
    Monitor,
    /// A file that pi writes as it runs, and that should not be committed.
    State,
    /// Our own `pilot-lint.toml`.
    Config,
}

/// How the engine turns the bytes of a file into values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Json,
    /// JSON in which `//` comments and trailing commas are valid.
    LenientJson,
    /// Each fenced JSON block is a document of its own.
    Markdown,
    /// The rules for the kind read the text themselves.
    Text,
}

impl FileKind {
    /// The kind that a path has if it is in one of pi's directories.
    pub fn from_path(path: &Path) -> Option<Self> {
        let name = installed_name(path.file_name()?);
        if let Some((_, kind)) = PI_FILES.iter().find(|(known, _)| *known == name) {
            return Some(*kind);
        }
        let dir = path.parent()?;
        match name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            _ if name == CONFIG_FILE => Some(Self::Config),
            "yaml" | "yml" if dir.ends_with(".pi/agents") => Some(Self::Monitor),
            "jsonl" if dir.iter().any(|step| installed_name(step) == "sessions") => Some(Self::State),
            "md" => Some(Self::Markdown),
            _ => None,
        }
    }

    /// The kind of a path, if a search checks each file of that kind in pi's directories. Those are the JSON files.
    pub fn searched(path: &Path) -> Option<Self> {
        Self::from_path(path).filter(|kind| kind.is_searched())
    }

    pub fn is_searched(self) -> bool {
        matches!(self.syntax(), Syntax::Json | Syntax::LenientJson)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Settings => "settings",
            Self::Models => "models",
            Self::Mcp => "MCP servers",
            Self::Markdown => "Markdown examples",
            Self::Monitor => "monitor",
            Self::State => "state",
            Self::Config => "config",
        }
    }

    pub fn syntax(self) -> Syntax {
        match self {
            Self::Settings | Self::Mcp => Syntax::Json,
            Self::Models => Syntax::LenientJson,
            Self::Markdown => Syntax::Markdown,
            Self::Monitor | Self::State | Self::Config => Syntax::Text,
        }
    }

    /// Reads a file by the syntax of this kind.
    pub fn parse(self, source: Arc<Source>) -> Result<Document, LimitError> {
        match self.syntax() {
            Syntax::Json => Document::parse(source),
            Syntax::LenientJson => Document::parse_lenient(source),
            Syntax::Markdown | Syntax::Text => Ok(Document::without_values(source)),
        }
    }

    pub fn holds_settings(self) -> bool {
        matches!(self, Self::Settings | Self::Markdown)
    }

    /// The key that describes the root of its JSON.
    pub fn schema(self) -> Option<&'static Key> {
        match self {
            Self::Settings | Self::Markdown => Some(&ROOT),
            Self::Models => Some(&MODELS_ROOT),
            Self::Mcp => Some(&MCP_ROOT),
            Self::Monitor | Self::State | Self::Config => None,
        }
    }

    /// The kind whose check covers this one. Some files mean nothing without the settings that they belong to.
    pub fn checked_with(self) -> Self {
        match self {
            Self::Monitor | Self::State => Self::Settings,
            Self::Settings | Self::Models | Self::Mcp | Self::Markdown | Self::Config => self,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_patterns_for_hook_managers_cover_each_kind_of_file() {
        let manifest = include_str!("../.pre-commit-hooks.yaml");
        let pattern = manifest.split("&files '").nth(1).and_then(|rest| rest.split('\'').next()).unwrap();
        let pattern = regex_lite::Regex::new(pattern).unwrap();
        for (name, _) in PI_FILES {
            assert!(pattern.is_match(name) && pattern.is_match(&format!("conf/bot/private_{name}")), "{name}");
            assert!(!pattern.is_match(&format!(".pi/other-{name}")), "{name}");
            let mut stems = include_str!("../hooks/recipes/lint-staged.json").split(['{', ',', '}']);
            assert!(stems.any(|stem| name.strip_suffix(".json") == Some(stem)), "{name}");
        }
        for path in [CONFIG_FILE, "app/.pi/agents/a.yml", "dot_pi/agent/private_sessions/project/a.jsonl"] {
            assert!(FileKind::from_path(Path::new(path)).is_some() && pattern.is_match(path), "{path}");
        }
    }
}
