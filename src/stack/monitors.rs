//! The model that pi-stack expects of the monitors' classifiers, and the one that each classifier's file names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::pi::settings::Setting;
use crate::schema::{Generation, Scalar};
use crate::text::{BOM, Source, Span};
use crate::tree::{ReadError, Tree};

const MONITORS: [&str; 5] = ["commit-hygiene", "fragility", "hedge", "unauthorized-action", "work-quality"];

pub struct Expected<'a> {
    pub model: &'a str,
    /// What names the model; for a built-in one, `defaultProvider`.
    pub setting: Setting<'a>,
    pub is_built_in: bool,
}

impl<'a> Expected<'a> {
    pub fn new(settings: Setting<'a>) -> Option<Self> {
        let settings = settings.as_pi_stack_reads();
        let provider = || settings.at("defaultProvider");
        let written = |block: &Setting| block.written().is_some();
        let patch = Some(settings.at("piStack")).filter(written).map(|stack| stack.at("monitorProviderPatch"));
        let named = |setting: Setting<'a>| Some(Self { model: setting.text()?, setting, is_built_in: false });
        let for_all = || named(patch?.at("classifierModel"));
        let by_provider = || named(patch?.at("classifierModelByProvider").member(provider().text()?)?);
        let built_in = || {
            let setting = (settings.generation == Generation::SparkGate).then(provider)?;
            let key = settings.at("piStack.monitorProviderPatch.classifierModel").key;
            let Scalar::Text(model) = key.default_under(setting.text()?, settings.generation)? else { return None };
            Some(Self { model, setting, is_built_in: true })
        };
        for_all().or_else(by_provider).or_else(built_in)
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

    /// Those that have a file beside the settings in `dir`. A missing one is written when a session starts.
    pub fn all(tree: &dyn Tree, dir: &Path) -> Vec<Self> {
        let agents = Self::dir(dir);
        let monitor = |file: std::ffi::OsString| {
            let stem = file.to_str()?.strip_suffix("-classifier.agent.yaml")?;
            Some(Self { name: MONITORS.into_iter().find(|name| *name == stem)?, path: agents.join(&file) })
        };
        tree.list(&agents).into_iter().filter_map(monitor).collect()
    }

    /// The file, and where its model stands.
    pub fn read(&self, tree: &dyn Tree) -> Result<(Arc<Source>, Option<Span>), ReadError> {
        let source = tree.read(&self.path)?;
        let model = model_token(source.bytes());
        Ok((source, model))
    }
}

/// pi-stack parses no YAML. It takes the first `model:` that starts a line and is followed by one token that ends one.
fn model_token(text: &[u8]) -> Option<Span> {
    const KEY: &str = "model:";
    let is_blank = |byte: &&u8| matches!(byte, b' ' | b'\t');
    let is_line_end = |byte: Option<&u8>| byte.is_none_or(|byte| matches!(byte, b'\n' | b'\r'));
    memchr::memmem::find_iter(text, KEY).find_map(|at| {
        let before = text[..at].strip_prefix(BOM).unwrap_or(&text[..at]);
        is_line_end(before.iter().rfind(|byte| !is_blank(byte))).then_some(())?;
        let rest = text[at + KEY.len()..].trim_ascii_start();
        let length = rest.iter().take_while(|byte| !byte.is_ascii_whitespace()).count();
        let start = text.len() - rest.len();
        (length > 0 && is_line_end(rest[length..].iter().find(|byte| !is_blank(byte))))
            .then(|| Span::new(start, start + length))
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
