//! Values that pi-stack moves in order to keep them in step with another key.

use crate::pi::settings::{Origin, Setting};
use crate::schema::Scalar;
use crate::schema::models::ModelRef;

pub struct Override<'a> {
    pub setting: Setting<'a>,
    /// The key that forces it, with its value in force.
    pub because: (Setting<'a>, Scalar<'a>),
    pub in_force: Scalar<'a>,
    pub is_raised: bool,
    /// The footer's thresholds differ from model to model, and may come from the user file.
    pub depends_on_model: bool,
    /// It is moved whatever the model, if not always as far.
    pub is_certain: bool,
}

/// `settings` is the root.
pub fn overrides(settings: Setting) -> Vec<Override> {
    let stack = settings.at("piStack");
    let mut found = Vec::new();
    if stack.written().is_none() {
        return found;
    }
    let written = |path| Some(stack.at(path)).filter(|block| block.written().is_some());
    for (_, rule) in stack.at("quotaVisibility.providerBudgets").entries() {
        found.extend(raised(rule.at("hardPct"), rule.at("warnPct"), 0.0));
    }
    if let Some(retry) = written("guardrailsCore.longRunIntentQueue.providerTransientRetry") {
        found.extend(raised(retry.at("maxDelayMs"), retry.at("baseDelayMs"), 0.0));
    }
    if let Some(lines) = written("guardrailsCore.lineBudget.thresholds") {
        let extract = raised(lines.at("extract"), lines.at("watch"), 1.0);
        let (floor, gap) = if extract.is_some() { ("watch", 2.0) } else { ("extract", 1.0) };
        found.extend(extract.into_iter().chain(raised(lines.at("critical"), lines.at(floor), gap)));
    }
    let footer = Footer(stack.at("customFooter.contextPressure"));
    if footer.0.written().is_some() {
        found.extend(footer.overrides());
    }
    if let Some(watchdog) = written("contextWatchdog") {
        found.extend(notify_level(watchdog));
        found.extend(compaction(watchdog, &footer, settings.session_model()).into_iter().flatten().flatten());
    }
    found
}

/// `setting` stays at least `gap` above the other key, or with a negative one that far below.
fn kept_apart<'a>(setting: Setting<'a>, (other, value): (Setting<'a>, f64), gap: f64) -> Option<Override<'a>> {
    let (number, limit, is_raised) = (setting.number()?, value + gap, gap >= 0.0);
    let (because, in_force) = ((other, Scalar::Number(value)), Scalar::Number(limit));
    let must_move = if is_raised { number < limit } else { number > limit };
    must_move.then_some(Override { setting, because, in_force, is_raised, depends_on_model: false, is_certain: true })
}

fn raised<'a>(setting: Setting<'a>, floor: Setting<'a>, gap: f64) -> Option<Override<'a>> {
    kept_apart(setting, (floor, floor.number()?), gap)
}

fn notify_level(watchdog: Setting) -> Option<Override> {
    let (setting, floor) = (watchdog.at("userNotifyFromLevel"), watchdog.at("modelSteeringFromLevel"));

    let in_force = floor.scalar().filter(|_| setting.rank() < floor.rank())?;
    Some(Override {
        setting,
        because: (floor, in_force),
        in_force,
        is_raised: true,
        depends_on_model: false,
        is_certain: true,
    })
}

/// The watchdog compacts before the footer turns red, and checkpoints before it compacts.
fn compaction<'a>(
    watchdog: Setting<'a>,
    footer: &Footer<'a>,
    model: Option<ModelRef>,
) -> Option<[Option<Override<'a>>; 2]> {
    let (compact, checkpoint) = (watchdog.at("compactPct"), watchdog.at("checkpointPct"));
    let full = model.map(|model| model.to_string().to_lowercase());
    let levels = footer.levels(full.as_deref().and_then(ModelRef::parse).map(|model| model.provider), full.as_deref());
    let (warning, error) = (levels.percent("warningPct")?, levels.percent("errorPct")?);
    let red = (error.0, error.1.max(warning.1 + 1.0));
    let by_model = |found, is_certain| Override { depends_on_model: true, is_certain, ..found };
    let early_compact = kept_apart(compact, red, -1.0).map(|found| by_model(found, false));
    let before_compact = kept_apart(checkpoint, (compact, compact.number()?), -1.0);
    let early_checkpoint = match early_compact {
        Some(_) => kept_apart(checkpoint, red, -2.0).map(|found| by_model(found, before_compact.is_some())),
        None => before_compact,
    };
    Some([early_compact, early_checkpoint])
}

/// `customFooter.contextPressure`.
struct Footer<'a>(Setting<'a>);

/// The blocks that apply to one model, the narrowest first.
struct Levels<'a, 'p> {
    blocks: [Option<Setting<'a>>; 3],
    provider: Option<&'p str>,
}

impl<'a> Footer<'a> {
    fn levels<'p>(&self, provider: Option<&'p str>, model: Option<&str>) -> Levels<'a, 'p> {
        let entry = |map, name: Option<&str>| self.0.at(map).member(name?);
        let blocks = [entry("byProviderModel", model), entry("byProvider", provider), Some(self.0.at("default"))];
        Levels { blocks, provider }
    }

    fn overrides(&self) -> Vec<Override<'a>> {
        let (default, providers) = (self.0.at("default"), self.0.at("byProvider").entries());
        let by_name: rustc_hash::FxHashMap<_, _> = providers.iter().copied().collect();
        let check = |block: Setting<'a>, provider: Option<&str>| {
            let blocks = [Some(block), provider.and_then(|name| by_name.get(name).copied()), Some(default)];
            let warning = Levels { blocks, provider }.percent("warningPct")?;
            let error = Some(block.at("errorPct")).filter(|error| error.origin() != Origin::Default)?;
            kept_apart(error, warning, 1.0)
        };
        let models = self.0.at("byProviderModel").entries();
        let named = providers.iter().chain(&models).map(|(name, block)| (*block, name.split('/').next()));
        named.chain([(default, None)]).filter_map(|(block, provider)| check(block, provider)).collect()
    }
}

impl<'a> Levels<'a, '_> {
    fn percent(&self, name: &str) -> Option<(Setting<'a>, f64)> {
        let mut settings = self.blocks.iter().flatten().map(|block| block.at(name));
        if let Some(written) = settings.clone().find(|setting| setting.origin() != Origin::Default) {
            return Some((written, written.number()?));
        }
        let widest = settings.next_back()?;
        match self.provider.and_then(|provider| widest.key.default_under(provider, widest.generation)) {
            Some(Scalar::Number(default)) => Some((widest, default)),
            _ => Some((widest, widest.number()?)),
        }
    }
}
