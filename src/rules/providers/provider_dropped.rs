use super::misspelled_provider;
use crate::pi::models_file::{EntryFault, ProviderEntry};
use crate::rules::fields::holds_command;
use crate::rules::fields::misnamed::Misnamed;
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "provider-dropped",
    severity: Severity::Warning,
    summary: "a provider's entry in `models.json` is incomplete, so pi drops it",
    why: "Each model needs an `api` and a `baseUrl`: its own, the provider's, or that of an earlier or built-in \
          model. The `api` must serve that type of model, and the entry must change something. Otherwise pi prints a \
          warning and drops the entry with all its models. A built-in provider then works as if the entry were not \
          there.",
    evidence: "pi: composeModelProvider",
    bad: r#"{"providers": {"local": {"baseUrl": "http://localhost:8080/v1", "models": [{"id": "small"}]}}}"#,
    good: r#"{"providers": {"local": {"api": "openai-completions", "baseUrl": "http://localhost:8080/v1", "models": [{"id": "small"}]}}}"#,
    files: &[],
    kinds: &[FileKind::Models],
    check: Check::Fields(check),
};

const SHORT_MESSAGE: &str = "pi drops this provider, because its entry is not valid";

fn check(job: &Job, root: Value, out: &mut Findings) {
    for provider in ProviderEntry::all(root) {
        if let Some(fault) = provider.fault
            && misspelled_provider::intended(&provider).is_none()
        {
            report(job, &provider, fault, out);
        }
    }
}

fn report(job: &Job, provider: &ProviderEntry, fault: EntryFault, out: &mut Findings) {
    let message = |cause: &str| format!("pi drops the provider `{}`: {cause}", provider.name);
    let (places, fields) = match fault {
        EntryFault::Missing { model, field } => (vec![provider.written, model], vec![field]),
        EntryFault::LoginWithoutUrl(_) => (vec![provider.written], vec!["baseUrl"]),
        EntryFault::Empty => (vec![provider.written], vec!["baseUrl", "apiKey", "models", "modelOverrides"]),
        EntryFault::WrongApi { .. } => Default::default(),
    };
    let find = |place: &_| fields.iter().find_map(|field| Misnamed::find(job, *place, field));
    if let Some(misnamed) = places.iter().find_map(find) {
        // A built-in provider works without the entry, and may not work with it.
        let fix = misnamed.fix(Safety::safe_if(provider.built_in().is_none() && !holds_command(provider.written)));
        let cause = format!("it needs `{}`, not `{}`", misnamed.key.name, misnamed.name());
        out.at_key(misnamed.member, message(&cause))
            .short_message(SHORT_MESSAGE)
            .help(misnamed.help())
            .fix(fix)
            .precise();
        return;
    }
    let finding = match fault {
        EntryFault::Empty => out
            .at(provider.written, message("its entry changes nothing"))
            .help("add `baseUrl`, `apiKey`, `models` or `modelOverrides`, or remove the entry"),
        EntryFault::LoginWithoutUrl(oauth) => {
            out.at(oauth, message("`oauth` needs a `baseUrl`")).help("add the address of the server as `baseUrl`")
        }
        EntryFault::Missing { model, field } => out
            .at(model, message(&format!("this model has no `{field}`")))
            .help(format!("add `{field}` to the model, or to the provider for all its chat models")),
        EntryFault::WrongApi { api, serves, needed } => out
            .at(api, message(&format!("this API is for {} models", serves.name())))
            .help(format!(r#"give the model "type": "{}", or use an API for {} models"#, serves.name(), needed.name())),
    };
    finding.short_message(SHORT_MESSAGE);
}
