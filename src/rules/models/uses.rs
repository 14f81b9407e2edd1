//! All the places that use one model, so that one cause gives one finding.

use std::collections::BTreeMap;

use super::enabled;
use super::mentions::{ModelStatus, location_of, status};
use crate::rules::policy::monitor_drift;
use crate::rules::prelude::*;
use crate::schema::models::{ModelRef, Provider};

/// The places that use each model with this status, by `provider/id`. The settings come before the monitors' files.
/// The model gate is left out, since it does no harm to block a model that is gone.
pub fn by_model(cx: &Context, wanted: ModelStatus) -> BTreeMap<String, Vec<Location>> {
    let mut uses: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let mut add = |model: ModelRef, location| uses.entry(model.to_string()).or_default().push(location);
    for mention in cx.models_that_are(wanted).filter(|mention| !mention.is_gated()) {
        add(mention.model, location_of(&mention.named));
    }
    for (pattern, item) in enabled::entries(cx.root) {
        let Some(model) = pattern.exact().filter(|model| status(cx, *model) == wanted) else { continue };
        // A text that was never an id may be a part of one, which is all that an entry needs.
        let was_id = Provider::named(model.provider).is_some_and(|provider| provider.had(model.id));
        if was_id || !enabled::selects_any(cx, pattern) {
            add(model, item.into());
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
