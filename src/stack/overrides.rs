//! Values that pi-stack changes so that they stay above or below another key.

use crate::pi::settings::{Origin, Setting};
use crate::schema::Scalar;
use crate::schema::models::ModelRef;

/// A written value that pi-stack replaces with another.
pub struct Override<'a> {
    pub setting: Setting<'a>,
    /// The key that causes the change, with its effective value.
    pub because: (Setting<'a>, Scalar<'a>),
    pub in_force: Scalar<'a>,
    pub is_raised: bool,
    /// The footer's thresholds differ from model to model, and may come from the user file.
    pub depends_on_model: bool,
    /// The value is changed for every model, although the new value may differ.
    pub is_certain: bool,
}

/// `settings` is the root. `session_model` is called only if a value depends on the model that pi starts.
pub fn overrides<'a, 'm>(
    settings: Setting<'a>,
    session_model: impl FnOnce() -> Option<ModelRef<'m>>,
) -> Vec<Override<'a>> {
    let stack = settings.at("piStack");
    let mut found = Vec::new();
    if stack.written().is_none() {
        return found;
    }

    for (_, rule) in stack.at("quotaVisibility.providerBudgets").entries() {
        found.extend(keep_above(rule.at("hardPct"), rule.at("warnPct"), 0.0));
    }
    let retry = stack.at("guardrailsCore.longRunIntentQueue.providerTransientRetry");
    if retry.written().is_some() {
        found.extend(keep_above(retry.at("maxDelayMs"), retry.at("baseDelayMs"), 0.0));
    }
    let lines = stack.at("guardrailsCore.lineBudget.thresholds");
    if lines.written().is_some() {
        let extract = keep_above(lines.at("extract"), lines.at("watch"), 1.0);
        let (floor, gap) = if extract.is_some() { ("watch", 2.0) } else { ("extract", 1.0) };
        found.extend(extract.into_iter().chain(keep_above(lines.at("critical"), lines.at(floor), gap)));
    }
    let footer = ContextPressure(stack.at("customFooter.contextPressure"));
    if footer.0.written().is_some() {
        found.extend(footer.overrides());
    }
    let watchdog = stack.at("contextWatchdog");
    if watchdog.written().is_some() {
        found.extend(notify_level(watchdog));
        found.extend(compaction(watchdog, &footer, session_model()).unwrap_or_default());
    }
    found
}

/// Keeps `setting` at least `gap` above the other key, or that far below it if `gap` is negative.
fn enforce_gap<'a>(setting: Setting<'a>, (other, value): (Setting<'a>, f64), gap: f64) -> Option<Override<'a>> {
    let (number, limit, is_raised) = (setting.number()?, value + gap, gap >= 0.0);
    let (because, in_force) = ((other, Scalar::Number(value)), Scalar::Number(limit));
    let must_move = if is_raised { number < limit } else { number > limit };
    must_move.then_some(Override { setting, because, in_force, is_raised, depends_on_model: false, is_certain: true })
}

fn keep_above<'a>(setting: Setting<'a>, floor: Setting<'a>, gap: f64) -> Option<Override<'a>> {
    enforce_gap(setting, (floor, floor.number()?), gap)
}

fn notify_level(watchdog: Setting) -> Option<Override> {
    let (setting, floor) = (watchdog.at("userNotifyFromLevel"), watchdog.at("modelSteeringFromLevel"));

    if setting.rank() >= floor.rank() {
        return None;
    }
    let in_force = floor.scalar()?;
    Some(Override {
        setting,
        because: (floor, in_force),
        in_force,
        is_raised: true,
        depends_on_model: false,
        is_certain: true,
    })
}

/// The watchdog must compact before the footer shows an error, and save a checkpoint before it compacts.
fn compaction<'a>(
    watchdog: Setting<'a>,
    footer: &ContextPressure<'a>,
    model: Option<ModelRef>,
) -> Option<Vec<Override<'a>>> {
    let (compact, checkpoint) = (watchdog.at("compactPct"), watchdog.at("checkpointPct"));
    let full = model.map(|model| model.to_string().to_lowercase());
    let thresholds =
        footer.thresholds(full.as_deref().and_then(ModelRef::parse).map(|model| model.provider), full.as_deref());
    let (_, warning) = thresholds.percent("warningPct")?;
    let (error_setting, error) = thresholds.percent("errorPct")?;
    let error_level = (error_setting, error.max(warning + 1.0));
    let by_model = |found, is_certain| Override { depends_on_model: true, is_certain, ..found };
    let early_compact = enforce_gap(compact, error_level, -1.0).map(|found| by_model(found, false));
    let before_compact = enforce_gap(checkpoint, (compact, compact.number()?), -1.0);
    let early_checkpoint = match early_compact {
        Some(_) => enforce_gap(checkpoint, error_level, -2.0).map(|found| by_model(found, before_compact.is_some())),
        None => before_compact,
    };
    Some(early_compact.into_iter().chain(early_checkpoint).collect())
}

/// The `customFooter.contextPressure` block, which sets when the footer warns that the context is filling.
struct ContextPressure<'a>(Setting<'a>);

/// The threshold blocks that apply to one model, with the most specific one first.
struct Thresholds<'a, 'p> {
    blocks: [Option<Setting<'a>>; 3],
    provider: Option<&'p str>,
}

impl<'a> ContextPressure<'a> {
    fn thresholds<'p>(&self, provider: Option<&'p str>, model: Option<&str>) -> Thresholds<'a, 'p> {
        let entry = |map, name: Option<&str>| self.0.at(map).member(name?);
        let blocks = [entry("byProviderModel", model), entry("byProvider", provider), Some(self.0.at("default"))];
        Thresholds { blocks, provider }
    }

    fn overrides(&self) -> Vec<Override<'a>> {
        let (default, providers) = (self.0.at("default"), self.0.at("byProvider").entries());
        let by_name: rustc_hash::FxHashMap<_, _> = providers.iter().copied().collect();
        let check = |block: Setting<'a>, provider: Option<&str>| {
            let blocks = [Some(block), provider.and_then(|name| by_name.get(name).copied()), Some(default)];
            let warning = Thresholds { blocks, provider }.percent("warningPct")?;
            let error = block.at("errorPct");
            if error.origin() == Origin::Default {
                return None;
            }
            enforce_gap(error, warning, 1.0)
        };
        let models = self.0.at("byProviderModel").entries();
        let named = providers.iter().chain(&models).map(|(name, block)| (*block, name.split('/').next()));
        named.chain([(default, None)]).filter_map(|(block, provider)| check(block, provider)).collect()
    }
}

impl<'a> Thresholds<'a, '_> {
    fn percent(&self, name: &str) -> Option<(Setting<'a>, f64)> {
        let mut settings = self.blocks.iter().flatten().map(|block| block.at(name));
        if let Some(written) = settings.clone().find(|setting| setting.origin() != Origin::Default) {
            return Some((written, written.number()?));
        }
        let least_specific = settings.next_back()?;
        match self.provider.and_then(|provider| least_specific.key.default_under(provider, least_specific.generation)) {
            Some(Scalar::Number(default)) => Some((least_specific, default)),
            _ => Some((least_specific, least_specific.number()?)),
        }
    }
}
