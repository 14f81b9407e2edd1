//! All the places that use one model, so that one cause gives one finding.

use std::collections::BTreeMap;

use super::enabled::ModelPattern;
use super::mentions::{ModelStatus, location_of, status};
use crate::rules::policy::monitor_drift;
use crate::rules::prelude::*;
use crate::schema::models::ModelRef;

/// The places that use each model with this status, by `provider/id`. The settings come before the monitors' files.
/// The model gate is left out, since it does no harm to block a model that is gone.
pub fn by_model(cx: &Context, wanted: ModelStatus) -> BTreeMap<String, Vec<Location>> {
    let mut uses: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let mut add = |model: ModelRef, location| uses.entry(model.to_string()).or_default().push(location);
    for mention in cx.models_that_are(wanted).filter(|mention| !mention.is_gated()) {
        add(mention.model, location_of(&mention.named));
    }
    for entry in ModelPattern::all(cx.root) {
        if let Some(model) = entry.exact().filter(|model| status(cx, *model) == wanted) {
            add(model, entry.item.into());
        }
    }
    for monitor in &cx.monitors().models {
        if let Some(model) = ModelRef::parse(&monitor.unquoted()).filter(|model| status(cx, *model) == wanted)
            && !monitor_drift::will_replace(cx, monitor)
        {
            add(model, Location::in_text(&monitor.source, monitor.span));
        }
    }
    uses
}
