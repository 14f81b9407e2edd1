use super::holds_command;
use super::misnamed::Misnamed;
use crate::finding::subject;
use crate::rules::prelude::*;
use crate::rules::providers::looks_like_provider;
use crate::rules::values::{effect, repair};
use crate::schema::{MCP_ROOT, MODELS_ROOT, SchemaViolation, Validation, ViolationKind};

pub const RULE: Rule = Rule {
    id: "invalid-field",
    severity: Severity::Error,
    summary: "an invalid field makes pi ignore all of `models.json` or `mcp.json`",
    why: "pi validates `models.json`. If one field has the wrong type, is out of range or is missing, pi prints a \
          warning and starts without any provider in the file. It then uses another model, and a built-in provider \
          that the file sends through a proxy talks to its vendor again. pi ignores `mcp.json` if `mcpServers` is \
          not an object.",
    evidence: "pi: ModelConfig.load, loadMcpConfig",
    bad: r#"{"providers": {"openai": {"models": [{"id": "next", "maxTokens": "8192"}]}}}"#,
    good: r#"{"providers": {"openai": {"models": [{"id": "next", "maxTokens": 8192}]}}}"#,
    files: &[],
    kinds: &[FileKind::Models, FileKind::Mcp],
    check: Check::Text(check),
};

fn check(job: &Job, document: &Document, out: &mut Findings) {
    let Some(root) = document.root().filter(|root| root.is_object() && job.is_read_by_pi()) else { return };
    if job.kind == FileKind::Mcp {
        return check_mcp(root, out);
    }
    let validation = Validation::as_if(&MODELS_ROOT, root);
    for violation in &validation.violations {
        report_violation(violation, out);
    }
    for missing in validation.incomplete.chunk_by(|a, b| a.1 == b.1) {
        report_missing(job, missing[0].1, missing.iter().map(|(key, _)| *key), out);
    }
}

/// A fault inside a server loses only that server, which `server-dropped` reports.
fn check_mcp(root: Value, out: &mut Findings) {
    for violation in &Validation::as_if(&MCP_ROOT, root).violations {
        if violation.key.path == "mcpServers" {
            report_violation(violation, out);
        } else if violation.written.parent() == Some(root) {
            out.at(violation.written, format!("{}, so pi ignores it", effect::describe(violation)))
                .short_message("pi ignores this value, because it is not valid")
                .severity(Severity::Warning)
                .help(format!("write {}", violation.key.expectation()))
                .fix(repair::for_violation(violation));
        }
    }
}

fn report_violation(violation: &SchemaViolation, out: &mut Findings) {
    let SchemaViolation { key, written, kind, .. } = *violation;
    let is_unset = matches!(kind, ViolationKind::Null | ViolationKind::Blank);
    let is_required = |name| {
        let parent = written.parent().and_then(|parent| Some(MODELS_ROOT.describing(parent)?.shape_of(parent)));
        parent.is_some_and(|parent| parent.constraints.required.contains(&name))
    };
    let finding = out
        .at(written, format!("pi ignores this whole file: {}", effect::describe(violation)))
        .short_message("pi ignores this whole file, because this value is not valid");
    finding.help(format!("write {}", key.expectation()));
    match written.key() {
        Some("apiKey") if is_unset && key.name == "apiKey" => {
            finding.help(r#"write "$NAME" to read a variable, or any text such as "none" if the server needs no key"#)
        }
        Some(name) if is_unset && !is_required(name) => finding
            .help(format!("remove it, or write {}", key.expectation()))
            .fix(Fix::new_unsafe(format!("remove `{name}`"), [Patch::remove(written)])),
        None if key.constraints.required == ["id"] && written.as_str().is_some_and(|id| !id.is_empty()) => {
            let model = NewValue::Object(vec![("id".into(), NewValue::copy(written))]);
            let fix = Fix::safe("write it as the `id` of an object", [Patch::Replace(written.id(), model)]);
            finding.fix_with_help(fix)
        }
        // pi does not round a fraction here, as it does in the settings.
        _ => finding.fix(repair::for_violation(&SchemaViolation { in_force: None, ..*violation })),
    };
}

fn report_missing(job: &Job, object: Value, keys: impl Iterator<Item = &'static Key>, out: &mut Findings) {
    let mut absent = Vec::new();
    for key in keys {
        let Some(misnamed) = Misnamed::find(job, object, key.name) else {
            absent.push(key);
            continue;
        };
        let message = format!("pi ignores this whole file: it needs `{}`, not `{}`", key.name, misnamed.name());
        let fix = misnamed.fix(Safety::safe_if(!holds_command(object)));
        out.at_key(misnamed.member, message).help(misnamed.help()).fix(fix).precise();
    }
    if absent.is_empty() {
        return;
    }
    let names = || absent.iter().map(|key| code(key.name));
    let holder = if object.parent().is_some() { subject(object) } else { "it".into() };
    let finding = out
        .at(object, format!("pi ignores this whole file: {holder} has no {}", either(names())))
        .short_message("pi ignores this whole file, because a required key is missing here");
    finding.help(format!("add {}", all_of(names())));
    if object.parent().is_none() {
        finding.help(r#"write the providers inside {"providers": {...}}"#).fix(wrap_providers(object));
    } else if object.key() == Some("cost") {
        let zeros = absent.iter().map(|key| Patch::set(object, &[key.name], NewValue::json(0)));
        finding.fix(Fix::new_unsafe(format!("set {} to 0", all_of(names())), zeros));
    }
}

fn wrap_providers(root: Value) -> Option<Fix> {
    let wrapped = NewValue::Object(vec![("providers".into(), NewValue::copy(root))]);
    let holds_only_providers = root.members().all(|(_, member)| looks_like_provider(member));
    let safety = Safety::safe_if(!holds_command(root));
    holds_only_providers.then(|| Fix::new(safety, "put them in `providers`", [Patch::Replace(root.id(), wrapped)]))
}
