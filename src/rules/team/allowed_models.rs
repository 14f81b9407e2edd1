use super::references::{self, Reference, ReferenceKind};
use crate::finding::Finding;
use crate::pi::models::{ModelPattern, Reason, UnusedDefault};
use crate::rules::models::{enabled, mentions};
use crate::rules::prelude::*;
use crate::schema::models::{ModelRef, Provider};
use crate::stack::monitors::{Expected, MONITORS};

pub const RULE: Rule = Rule {
    id: "allowed-models",
    severity: Severity::Error,
    summary: "a model that the config does not allow is named, or would start",
    why: "`allowed-models` in `pilot-lint.toml` lists the models that a team may use, as globs of `provider/model`. It \
          applies to the session model, to all that an entry of `enabledModels` selects, to per-model settings, roles \
          and routes, and to the monitors and their files. It also applies to a model that pi chooses by itself. The \
          model gate and a budget only limit a model, so they may name any.",
    evidence: "pilot-lint.toml: allowed-models",
    bad: r#"{"enabledModels": ["openai-codex/*"]}"#,
    good: r#"{"enabledModels": ["openai-codex/*-luna"]}"#,
    files: &[("pilot-lint.toml", "allowed-models = [\"openai-codex/*-luna\"]\n")],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    if cx.job.config.allowed_models.is_empty() {
        return;
    }
    for reference in references::all(cx).iter().filter(|it| !mentions::is_placeholder(cx, &it.text)) {
        let model = match reference.kind {
            ReferenceKind::Model => ModelRef::parse(&reference.text),
            ReferenceKind::DefaultModel { provider } => Some(ModelRef { provider, id: &reference.text }),
            ReferenceKind::DefaultProvider | ReferenceKind::Budget { .. } => None,
            ReferenceKind::Pattern => {
                check_pattern(cx, reference, out);
                continue;
            }
        };
        if let Some(model) = model.filter(|model| is_excluded(cx, *model)) {
            report_named(cx, reference, model, out);
        }
    }
    if !cx.job.is_example() {
        check_fallback(cx, out);
        check_built_in_classifier(cx, out);
    }
}

fn is_excluded(cx: &Context, model: ModelRef) -> bool {
    is_checked(cx, model.provider) && !cx.job.config.allowed_models.matches(model)
}

/// `allowed-providers` reports the providers that it excludes. In an example, `provider/model` is a placeholder.
fn is_checked(cx: &Context, provider: &str) -> bool {
    let providers = &cx.job.config.allowed_providers;
    (providers.is_empty() || providers.iter().any(|allowed| allowed == provider))
        && !(cx.job.is_example() && Provider::named(provider).is_none())
}

fn check_pattern(cx: &Context, reference: &Reference, out: &mut Findings) {
    let (pattern, allowed) = (reference.pattern(), &cx.job.config.allowed_models);
    let mut models = selected_models(cx, pattern);
    if models.is_empty() {
        return check_unseen_pattern(cx, reference, out);
    }
    // A name selects one model, at whichever provider has a credential.
    if !pattern.is_glob() && models.iter().any(|model| allowed.matches(*model)) {
        return;
    }
    models.retain(|model| is_excluded(cx, *model));
    match models[..] {
        [] => {}
        [model] if pattern.exact() == Some(model) => report_named(cx, reference, model, out),
        [first, ..] => {
            let message = format!("this selects {first}, which is not in `allowed-models`");
            let finding = report(cx, reference.location.clone(), &reference.text, message, out)
                .short_message("this selects a model that is not in `allowed-models`");
            if models.len() > 1 {
                finding.help(format!("it also selects {}; {}", all_of(&models[1..]), advice(cx)));
            }
        }
    }
}

/// What a pattern selects at the provider that it names, or else at those that the team uses, or else at any.
fn selected_models<'c>(cx: &'c Context, pattern: ModelPattern) -> Vec<ModelRef<'c>> {
    let (catalog, allowed) = (cx.catalog(), &cx.job.config.allowed_models);
    let select_at = |provider| enabled::select_at(cx, pattern, provider).models;
    if let Some(named) =
        catalog.providers().find(|name| pattern.prefix().is_some_and(|it| it.eq_ignore_ascii_case(name)))
    {
        return select_at(named);
    }
    let is_used = |provider: &&str| {
        allowed.may_match_at(provider) && catalog.models(provider).iter().any(|model| allowed.matches(model.reference))
    };
    let models: Vec<_> = catalog.providers().filter(is_used).flat_map(select_at).collect();
    // A provider whose models we cannot see may be the one that is meant.
    let is_unseen = |provider: &str| !provider.contains('*') && !catalog.has_provider(provider);
    let mut prefixes = allowed.all.iter().filter_map(|glob| Some(glob.split_once('/')?.0));
    if models.is_empty() && !prefixes.any(is_unseen) { catalog.select(pattern).models } else { models }
}

/// The pattern selects nothing in the catalog, so only its text can be compared.
fn check_unseen_pattern(cx: &Context, reference: &Reference, out: &mut Findings) {
    let (pattern, allowed) = (reference.pattern(), &cx.job.config.allowed_models);
    let Some(model) = ModelRef::parse(pattern.text).filter(|model| is_checked(cx, model.provider)) else { return };
    let is_uncertain = enabled::select_at(cx, pattern, model.provider).is_uncertain;
    // An entry that matches nothing at a known provider starts nothing, and another rule reports it.
    let is_idle = pattern.is_glob() && cx.catalog().has_provider(model.provider) && !is_uncertain;
    if allowed.covers(pattern.text) || is_idle {
        return;
    }
    if pattern.is_glob() && allowed.may_match_at(model.provider) {
        let message = "cannot tell whether this entry selects only models in `allowed-models`".into();
        report(cx, reference.location.clone(), &reference.text, message, out).severity(Severity::Warning);
    } else {
        report_named(cx, reference, model, out);
    }
}

/// Without a default model that it can use, pi starts its own choice for the provider.
fn check_fallback(cx: &Context, out: &mut Findings) {
    let startup = cx.startup();
    let (Reason::Fallback(unused), Some(model)) = (startup.reason, startup.model) else { return };
    let is_reported = startup.default_pair().is_some_and(|default| is_excluded(cx, default));
    if is_excluded(cx, model) && !is_reported && !matches!(unused, UnusedDefault::NoCredential(_)) {
        let written = unused.written().filter(|written| cx.holds(*written)).unwrap_or(cx.root);
        let message = format!("pi will start {model}, which is not in `allowed-models`");
        report(cx, written.into(), &model.to_string(), message, out)
            .short_message("pi will start a model that is not in `allowed-models`")
            .help(format!("the settings name no default model that pi has; {}", advice(cx)));
    }
}

/// pi-stack 0.7 writes a model of its own choice into each monitor's file that is missing.
fn check_built_in_classifier(cx: &Context, out: &mut Findings) {
    if let Some(expected) = Expected::new(cx.settings()).filter(|expected| expected.is_built_in)
        && let Some(written) = expected.setting.written().filter(|written| cx.holds(*written))
        && ModelRef::parse(expected.model).is_some_and(|model| is_excluded(cx, model))
        && cx.monitors().sources.len() < MONITORS.len()
        && cx.stack_extensions().may_load("monitorProviderPatch")
    {
        let message = format!("monitors get {}, which is not allowed", expected.model);
        report(cx, written.into(), expected.model, message, out)
            .short_message("monitors get a model that is not in `allowed-models`")
            .help(
                "pi-stack 0.7 chooses it for this provider; set `piStack.monitorProviderPatch.classifierModel` \
                   to a model in `allowed-models`",
            );
    }
}

fn report_named(cx: &Context, reference: &Reference, model: ModelRef, out: &mut Findings) {
    report(cx, reference.location.clone(), &reference.text, format!("{model} is not in `allowed-models`"), out)
        .short_message("this model is not in `allowed-models`");
}

fn report<'o>(cx: &Context, location: Location, text: &str, message: String, out: &'o mut Findings) -> &'o mut Finding {
    let finding = out.at_location(location, quoted(text), message).help(advice(cx));
    if let Some(location) = cx.job.config.location_of(RULE.id) {
        finding.related(location, "the allowed models");
    }
    finding
}

fn advice(cx: &Context) -> String {
    format!("use only models that match {}", either(cx.job.config.allowed_models.all.iter().map(code)))
}
