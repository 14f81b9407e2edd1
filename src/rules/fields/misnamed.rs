//! Finds the field that an unknown name was meant to be, and makes the fix that renames it.

use crate::rules::keys::suggestion::is_comment;
use crate::rules::prelude::*;
use crate::schema::Validation;
use crate::schema::spelling::{self, Misspelling, letters};

/// A member that pi ignores, because its name is not that of `key`.
pub struct Misnamed<'a> {
    pub member: Value<'a>,
    pub key: &'static Key,
    /// The names differ only in letter case or separators.
    pub is_certain: bool,
}

impl<'a> Misnamed<'a> {
    /// `member` is in an object that `block` describes.
    pub fn new(block: &'static Key, member: Value<'a>) -> Option<Self> {
        let name = member.key().filter(|name| !is_comment(name) && block.member(name).is_none())?;
        if let Some((nearest, misspelling)) = spelling::nearest(name, block.children.iter().map(|key| key.name)) {
            return Some(Self {
                member,
                key: block.member(nearest)?,
                is_certain: misspelling <= Misspelling::Separators,
            });
        }
        let written = letters(name);
        let key =
            block.children.iter().find(|key| key.hints.mistaken_as.iter().any(|other| letters(other) == written))?;
        Some(Self { member, key, is_certain: false })
    }

    /// The member of `object` that was meant to be `field`.
    pub fn find(job: &Job, object: Value<'a>, field: &str) -> Option<Self> {
        let block = job.kind.schema()?.describing(object)?.shape_of(object);
        object.members().filter_map(|(_, member)| Self::new(block, member)).find(|found| found.key.name == field)
    }

    pub fn name(&self) -> &'a str {
        self.member.key().unwrap_or_default()
    }

    pub fn help(&self) -> String {
        format!("did you mean `{}`?", self.key.name)
    }

    /// There is no fix if the name is taken, or if pi would reject the value once it reads it.
    pub fn fix(&self, safety: Safety) -> Option<Fix> {
        if self.member.parent()?.get(self.key.name).is_some() || !Validation::as_if(self.key, self.member).is_valid() {
            return None;
        }
        let safety = safety.max(Safety::safe_if(self.is_certain));
        Some(Fix::new(safety, format!("rename to `{}`", self.key.name), [Patch::rename(self.member, self.key.name)]))
    }
}
