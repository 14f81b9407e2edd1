//! Reads a team's own profile. A mistake in it would be required of every file, so it is an error here.

use std::sync::Arc;

use crate::config_error::{self, ConfigError};
use crate::json::{self, Document, Value};
use crate::schema::models::ModelRef;
use crate::schema::{Key, KeyScope, Named, ROOT, TextKind, Validation, ViolationKind, spelling};
use crate::text::{Source, Span};

pub fn read(source: Arc<Source>) -> Result<Document, ConfigError> {
    let document = config_error::strict_json(source)?;
    let root = document.object().ok_or_else(|| {
        ConfigError::new(document.source(), Span::default(), "a profile must be an object, like a settings file")
    })?;
    if let Some((_, duplicate)) = document.duplicates().next() {
        return Err(ConfigError::at(
            duplicate,
            format!("`{}` is written twice; keep one", duplicate.key().unwrap_or_default()),
        ));
    }
    let validation = Validation::new(&ROOT, root, Some(KeyScope::User));
    if let Some(violation) = validation.violations.iter().find(|violation| violation.kind != ViolationKind::Tolerated) {
        let message = format!("`{}` takes {}", violation.key.path, violation.key.expectation());
        return Err(ConfigError::at(violation.written, message));
    }
    if let Some(error) = validation.unknown.iter().find_map(|&(block, member)| unknown_key(block, member)) {
        return Err(error);
    }
    if let Some(&(key, value)) = validation.notable.iter().find(|(key, _)| key.scope == KeyScope::User) {
        let message = format!("pi reads `{}` only from the user file, so no project can set it", key.path);
        return Err(ConfigError::at(value, message));
    }
    if let Some(error) = validation.named.iter().find_map(bare_model) {
        return Err(error);
    }
    Ok(document)
}

/// Keys of other extensions are allowed, except inside one of pi-stack's own blocks.
fn unknown_key(block: &'static Key, member: Value) -> Option<ConfigError> {
    let name = member.key()?;
    let stack = ROOT.member("piStack")?;
    let advice = match spelling::nearest(name, block.children.iter().map(|key| key.name)) {
        _ if block.path.is_empty() && stack.member(name).is_some() => "move it under `piStack`".into(),
        Some((nearest, _)) => format!("did you mean `{nearest}`?"),
        None if block.is_stack() && block.path != stack.path => {
            format!("`pilot-lint explain {}` lists the keys", block.path)
        }
        None => return None,
    };
    Some(ConfigError::at(member, format!("nothing reads `{name}` here; {advice}")))
}

fn bare_model(named: &Named) -> Option<ConfigError> {
    let is_bare =
        named.holds == TextKind::Model && !named.is_map_name() && ModelRef::parse(json::trim(named.text)).is_none();
    is_bare.then(|| ConfigError::at(named.written, "write this model with its provider, as `provider/model`"))
}
