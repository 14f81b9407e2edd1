//! The model that the monitors' classifiers should use, and the model in each classifier's file.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::pi::settings::Setting;
use crate::schema::{Generation, Scalar};
use crate::text::{BOM, Source, Span};
use crate::tree::{ReadError, Tree};

pub const MONITORS: [&str; 5] = ["commit-hygiene", "fragility", "hedge", "unauthorized-action", "work-quality"];

/// The model that pi-stack expects every classifier to use.
pub struct Expected<'a> {
    pub model: &'a str,
    /// The setting that names the model. For a built-in default, this is `defaultProvider`.
    pub setting: Setting<'a>,
    pub is_built_in: bool,
}

impl<'a> Expected<'a> {
    pub fn new(settings: Setting<'a>) -> Option<Self> {
        let settings = settings.as_pi_stack_reads();
        let patch = settings.at("piStack.monitorProviderPatch");
        let for_all = patch.at("classifierModel");
        let provider = settings.at("defaultProvider");
        let has_stack_block = settings.at("piStack").written().is_some();
        if has_stack_block && let Some(model) = for_all.text() {
            return Some(Self { model, setting: for_all, is_built_in: false });
        }
        let provider_name = provider.text()?;
        if has_stack_block
            && let Some(setting) = patch.at("classifierModelByProvider").member(provider_name)
            && let Some(model) = setting.text()
        {
            return Some(Self { model, setting, is_built_in: false });
        }
        // Only 0.7 has built-in models.
        if settings.generation != Generation::SparkGate {
            return None;
        }
        let Scalar::Text(model) = for_all.key.default_under(provider_name, settings.generation)? else { return None };
        Some(Self { model, setting: provider, is_built_in: true })
    }
}

pub struct Monitor {
    pub name: &'static str,
    pub path: PathBuf,
}

impl Monitor {
    pub fn dir(settings_dir: &Path) -> PathBuf {
        settings_dir.join("agents")
    }

    /// The monitors that have a file in the settings directory `dir`. pi-stack creates missing files at start-up.
    pub fn all(tree: &dyn Tree, dir: &Path) -> Vec<Self> {
        let agents = Self::dir(dir);
        let monitor = |file: std::ffi::OsString| {
            let stem = file.to_str()?.strip_suffix("-classifier.agent.yaml")?;
            Some(Self { name: MONITORS.into_iter().find(|name| *name == stem)?, path: agents.join(&file) })
        };
        tree.list(&agents).into_iter().filter_map(monitor).collect()
    }

    /// Returns the monitor's file and the span of the model in it.
    pub fn read(&self, tree: &dyn Tree) -> Result<(Arc<Source>, Option<Span>), ReadError> {
        let source = tree.read(&self.path)?;
        let model = model_token(source.bytes());
        Ok((source, model))
    }
}

/// The model in a monitor's file.
pub struct MonitorModel {
    /// The name of the monitor.
    pub name: &'static str,
    pub source: Arc<Source>,
    pub span: Span,
}

impl MonitorModel {
    /// The exact text, which pi-stack compares with the model that it expects.
    pub fn text(&self) -> Cow<'_, str> {
        self.source.text(self.span)
    }

    pub fn unquoted(&self) -> String {
        self.text().trim_matches(['"', '\'']).into()
    }
}

/// The value of a top-level key in a monitor's file as the monitor itself reads it, without quotes or a comment.
pub fn yaml_value(source: &Source, key: &str) -> Option<Span> {
    let (text, key) = (source.bytes(), format!("{key}:"));
    let starts_line = |&at: &usize| at == 0 || text[at - 1] == b'\n' || text[..at] == *BOM;
    let after_key = memchr::memmem::find_iter(text, &key).find(starts_line)? + key.len();
    let is_around_value = |byte: &u8| byte.is_ascii_whitespace() || matches!(byte, b'"' | b'\'');
    let start = after_key + text[after_key..].iter().take_while(|byte| is_around_value(byte)).count();
    let end = start + text[start..].iter().take_while(|byte| !is_around_value(byte)).count();
    // After an empty value comes a comment or the next key.
    (start < end && text[start] != b'#' && text[end - 1] != b':').then(|| Span::new(start, end))
}

/// pi-stack does not parse YAML. It takes the first line that is `model:` followed by exactly one token.
fn model_token(text: &[u8]) -> Option<Span> {
    const KEY: &str = "model:";
    let is_blank = |byte: &&u8| matches!(byte, b' ' | b'\t');
    let is_line_end = |byte: Option<&u8>| byte.is_none_or(|byte| matches!(byte, b'\n' | b'\r'));
    memchr::memmem::find_iter(text, KEY).find_map(|at| {
        let before = text[..at].strip_prefix(BOM).unwrap_or(&text[..at]);
        if !is_line_end(before.iter().rfind(|byte| !is_blank(byte))) {
            return None;
        }
        let rest = text[at + KEY.len()..].trim_ascii_start();
        let length = rest.iter().take_while(|byte| !byte.is_ascii_whitespace()).count();
        let start = text.len() - rest.len();
        let ends_line = is_line_end(rest[length..].iter().find(|byte| !is_blank(byte)));
        (length > 0 && ends_line).then(|| Span::new(start, start + length))
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_model_is_read_by_line_and_not_as_yaml() {
        let cases = [
            ("name: x\r\nmodel: a/b \r\n", Some("a/b")),
            ("\u{feff}model:a/b", Some("a/b")),
            ("model: \"a/b\"\n", Some("\"a/b\"")),
            ("model: a/b # cheap\nnested:\n  model: c/d\n", Some("c/d")),
            ("model:\n  a/b\n", Some("a/b")),
            ("# model: a/b\nbase_model: c/d\nmodel:\n", None),
        ];
        for (text, model) in cases {
            assert_eq!(super::model_token(text.as_bytes()).map(|span| &text[span.range()]), model, "{text:?}");
        }
    }
}
