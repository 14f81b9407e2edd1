//! The model that starts, for the rules that compare a setting with what that model can do.

use crate::pi::models::{Model, ModelPattern, Reason, Startup};
use crate::rules::prelude::*;

/// None where the choice depends on which credentials the user has, or where we know nothing about the model.
pub fn model<'c>(cx: &'c Context, startup: &Startup<'c>) -> Option<Model<'c>> {
    let model = startup.model?;
    let is_named = match startup.reason {
        Reason::DefaultPair(_) => true,
        Reason::FirstEnabled { entry, .. } => ModelPattern::new(entry.as_str()?).prefix() == Some(model.provider),
        Reason::Fallback(_) | Reason::NoModel(_) => false,
    };
    if is_named { cx.catalog().get(model) } else { None }
}
