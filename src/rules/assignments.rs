//! The model and the thinking level that the session, each role and each monitor really get.

use std::fmt;

use super::Context;
use crate::finding::Location;
use crate::pi::models::{Reason, Startup, Thinking, UnusedDefault};
use crate::pi::settings::Setting;
use crate::schema::models::ModelRef;
use crate::schema::thinking::ThinkingLevel;
use crate::stack::monitors::{self, Expected, MONITORS};
use crate::stack::{ColonyRole, Launch, ModelSource, RoleModels};

/// Something that runs a model.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Consumer {
    Session,
    Role(ColonyRole),
    /// The monitors as the settings describe them. pi-stack writes this into each monitor's file that it creates.
    Monitors,
    Monitor(&'static str),
    /// A session whose work is routed to this provider.
    Route(String),
}

#[derive(Clone, Debug)]
pub struct Assignment {
    pub consumer: Consumer,
    /// None where the files name no model.
    pub model: Option<String>,
    /// Where the model is chosen, or where it would be written.
    pub location: Location,
    /// Whether this is a role that uses the session's model.
    pub is_inherited: bool,
    pub thinking: Option<AssignedThinking>,
}

#[derive(Clone, Debug)]
pub struct AssignedThinking {
    /// The level that the model runs at.
    pub level: ThinkingLevel,
    /// The level that was asked for, which the model may not support.
    pub wanted: ThinkingLevel,
    /// Where the level is written, or where it would be written.
    pub location: Location,
    pub is_written: bool,
}

/// The session comes first. A role is left out if each launch has to name its model.
pub fn all(cx: &Context) -> Vec<Assignment> {
    let session = session(cx);
    // These are the models that the policy gives to a launch which names none.
    let launch = Launch::default();
    let role_models = cx.policy().and_then(|policy| policy.models.check(&launch).0);
    let block = cx.pi_settings().at("piStack.colonyPilot.modelPolicy.roleModels");
    let assign = |name| role(cx, name, block, role_models.as_ref(), &session);
    let roles = Vec::from_iter(ColonyRole::ants().filter_map(assign));
    std::iter::once(session).chain(roles).chain(monitors(cx)).chain(routes(cx)).collect()
}

fn session(cx: &Context) -> Assignment {
    let (startup, settings) = (cx.startup(), cx.pi_settings());
    let location = match startup.reason {
        Reason::FirstEnabled { entry, .. } if cx.holds(entry) => entry.into(),
        _ => locate(cx, settings.at("defaultModel"), "/defaultModel"),
    };
    let thinking = startup.thinking().unwrap_or_else(|| Thinking::without_pattern(settings, None, cx.catalog()));
    Assignment {
        consumer: Consumer::Session,
        model: session_model(&startup).map(|model| model.to_string()),
        location,
        is_inherited: false,
        thinking: Some(pi_thinking(cx, thinking)),
    }
}

/// What replaces a default model that pi lacks depends on each user's credentials, so the written model stands for it.
fn session_model<'a>(startup: &Startup<'a>) -> Option<ModelRef<'a>> {
    match startup.reason {
        Reason::Fallback(UnusedDefault::Retired(_) | UnusedDefault::Unknown(_)) => startup.default_pair(),
        _ => startup.model,
    }
}

/// `block` is `roleModels`.
fn role(
    cx: &Context,
    role: ColonyRole,
    block: Setting,
    role_models: Option<&RoleModels>,
    session: &Assignment,
) -> Option<Assignment> {
    let mut own_model = None;
    if let (Some(policy), Some(role_models)) = (cx.policy(), role_models) {
        own_model = role_models.get(role).filter(|assigned| assigned.source == ModelSource::RoleModels);
        if own_model.is_none() && policy.models.must_be_named(role) {
            return None;
        }
    }
    let location = locate(cx, block.at(role.name()), format!("/piStack/colonyPilot/modelPolicy/roleModels/{role}"));
    let inherited = Assignment { consumer: Consumer::Role(role), location, is_inherited: true, ..session.clone() };
    let Some(assigned) = own_model else { return Some(inherited) };
    let thinking = Thinking::without_pattern(cx.pi_settings(), ModelRef::parse(assigned.model), cx.catalog());
    Some(Assignment {
        model: Some(assigned.model.into()),
        is_inherited: false,
        thinking: Some(pi_thinking(cx, thinking)),
        ..inherited
    })
}

fn pi_thinking(cx: &Context, thinking: Thinking) -> AssignedThinking {
    let written = thinking.source.written();
    let location = match written {
        Some(written) if cx.holds(written) => written.into(),
        _ => Location::with_pointer(cx.root, "/defaultThinkingLevel"),
    };
    let wanted = thinking.wanted.unwrap_or(ThinkingLevel::Off);
    AssignedThinking { level: thinking.level, wanted, location, is_written: written.is_some() }
}

/// A monitor without a file gets what the settings say.
fn monitors(cx: &Context) -> Vec<Assignment> {
    let may_load = cx.stack_extensions().may_load("monitorProviderPatch");
    let from_settings = monitor_settings(cx, may_load);
    let mut all = if may_load { vec![from_settings.clone()] } else { Vec::new() };
    for name in MONITORS {
        let monitor = all.push_mut(Assignment { consumer: Consumer::Monitor(name), ..from_settings.clone() });
        let Some((_, source)) = cx.monitors().sources.iter().find(|(own, _)| *own == name) else { continue };
        if let Some(span) = monitors::yaml_value(source, "model") {
            monitor.model = Some(source.text(span).into());
            monitor.location = Location::in_text(source, span);
        }
        if let Some(span) = monitors::yaml_value(source, "thinking")
            && let Some(level) = ThinkingLevel::from_name(&source.text(span))
        {
            let location = Location::in_text(source, span);
            monitor.thinking = Some(AssignedThinking { level, wanted: level, location, is_written: true });
        }
    }
    all
}

/// The settings have no effect unless their extension loads.
fn monitor_settings(cx: &Context, may_load: bool) -> Assignment {
    const POINTER: &str = "/piStack/monitorProviderPatch";
    let settings = cx.settings();
    let block = settings.at("piStack.monitorProviderPatch");
    let expected = if may_load { Expected::new(settings) } else { None };
    let location = match expected.as_ref().and_then(|expected| expected.setting.written()) {
        Some(written) if cx.holds(written) => written.into(),
        _ => locate(cx, block.at("classifierModel"), format!("{POINTER}/classifierModel")),
    };
    let thinking = block.at("classifierThinking");
    let level = match thinking.text().and_then(ThinkingLevel::from_name) {
        Some(level) if may_load => level,
        _ => ThinkingLevel::Off,
    };
    Assignment {
        consumer: Consumer::Monitors,
        model: expected.map(|expected| expected.model.into()),
        location,
        is_inherited: false,
        thinking: Some(AssignedThinking {
            level,
            wanted: level,
            location: locate(cx, thinking, format!("{POINTER}/classifierThinking")),
            is_written: thinking.written().is_some(),
        }),
    }
}

fn routes(cx: &Context) -> Vec<Assignment> {
    let route = |(provider, setting): (&str, Setting)| {
        Some(Assignment {
            consumer: Consumer::Route(provider.to_lowercase()),
            model: Some(setting.text()?.into()),
            location: setting.location()?,
            is_inherited: false,
            thinking: None,
        })
    };
    cx.pi_settings().at("piStack.quotaVisibility.routeModelRefs").entries().into_iter().filter_map(route).collect()
}

/// The key at `pointer` in this file, or else the block that would hold it.
fn locate(cx: &Context, setting: Setting, pointer: impl Into<String>) -> Location {
    let nearest = setting.written_or_parent().filter(|value| cx.holds(*value)).unwrap_or(cx.root);
    Location::with_pointer(nearest, pointer)
}

impl fmt::Display for Consumer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Session => f.write_str("the session"),
            Self::Role(role) => write!(f, "the {role} role"),
            Self::Monitors => f.write_str("the monitors"),
            Self::Monitor(name) => write!(f, "the {name} monitor"),
            Self::Route(provider) => write!(f, "the route to {provider}"),
        }
    }
}
