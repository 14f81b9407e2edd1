//! The model that starts, for the rules that compare a setting with what that model can do.

use crate::pi::models::{Model, ModelPattern, Reason, Startup};
use crate::rules::prelude::*;
use crate::schema::models::ModelRef;

/// The model that starts, if it has the fault that `has_fault` looks for.
///
/// A default model without the fault ends the search: if another one starts, that is reported by itself.
pub fn model_with<'c>(cx: &'c Context, has_fault: impl Fn(&Model) -> bool) -> Option<(Model<'c>, Startup<'c>)> {
    let default = cx.session_model().and_then(|model| cx.catalog().get(model));
    if default.is_some_and(|model| !has_fault(&model)) {
        return None;
    }
    let startup = cx.startup();
    let model = cx.catalog().get(named_model(&startup)?)?;
    has_fault(&model).then_some((model, startup))
}

/// None where the choice depends on which credentials the user has.
fn named_model<'c>(startup: &Startup<'c>) -> Option<ModelRef<'c>> {
    let model = startup.model?;
    let is_named = match startup.reason {
        Reason::DefaultPair(_) => true,
        Reason::FirstEnabled { entry, .. } => ModelPattern::new(entry.as_str()?).prefix() == Some(model.provider),
        Reason::Fallback(_) | Reason::NoModel(_) => false,
    };
    is_named.then_some(model)
}
