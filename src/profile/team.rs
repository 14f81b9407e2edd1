//! Reading a team's own profile. A slip in it would be demanded of every file, so it is refused here.

use std::sync::Arc;

use crate::catalog::models::ModelRef;
use crate::catalog::{Flaw, Holds, Key, KeyScope, Named, ROOT, Survey, spelling};
use crate::json::{self, Document, Value};
use crate::mistake::{self, Mistake};
use crate::text::{Source, Span};

pub fn read(source: Arc<Source>) -> Result<Document, Mistake> {
    let document = mistake::strict_json(source)?;
    let root = document.object().ok_or_else(|| {
        Mistake::new(document.source(), Span::default(), "a profile is an object, written like a settings file")
    })?;
    if let Some((_, twin)) = document.duplicates().next() {
        return Err(Mistake::at(twin, format!("`{}` is written twice; keep one", twin.key().unwrap_or_default())));
    }
    let survey = Survey::of(root, KeyScope::User);
    let misfits =
        survey.misfits.iter().filter(|misfit| misfit.flaw != Flaw::Tolerated).map(|misfit| {
            Mistake::at(misfit.written, format!("`{}` takes {}", misfit.key.path, misfit.key.expectation()))
        });
    let unknown = survey.unknown.iter().filter_map(|&(block, member)| unknown_key(block, member));
    let unread = survey.notable.iter().filter_map(|&(key, value)| unread(key, value));
    match misfits.chain(unknown).chain(unread).chain(survey.named.iter().filter_map(bare_model)).next() {
        Some(mistake) => Err(mistake),
        None => Ok(document),
    }
}

/// Keys of other extensions are welcome, except inside one of pi-stack's own blocks.
fn unknown_key(block: &'static Key, member: Value) -> Option<Mistake> {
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
    Some(Mistake::at(member, format!("nothing reads `{name}` here; {advice}")))
}

fn unread(key: &Key, value: Value) -> Option<Mistake> {
    let message = || format!("pi reads `{}` only from the user file, so no project can set it", key.path);
    (key.scope == KeyScope::User).then(|| Mistake::at(value, message()))
}

fn bare_model(named: &Named) -> Option<Mistake> {
    let is_bare =
        named.holds == Holds::Model && !named.is_map_name() && ModelRef::parse(json::trim(named.text)).is_none();
    is_bare.then(|| Mistake::at(named.written, "name this model in full, as `provider/model`"))
}
