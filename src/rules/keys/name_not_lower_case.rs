use crate::rules::models::mentions::{location_of, respell};
use crate::rules::prelude::*;
use crate::schema::Matching;

pub const RULE: Rule = Rule {
    id: "name-not-lower-case",
    severity: Severity::Error,
    summary: "a name in a map of the footer has capital letters, so it never matches",
    why: "pi-stack's footer changes the provider and the model to lower case before it looks for them in its maps. \
          It does not change the names in the maps, so those must be in lower case already.",
    evidence: "pi-stack: the custom footer's context pressure",
    bad: r#"{"piStack": {"customFooter": {"contextPressure": {"byProvider": {"Anthropic": {"warningPct": 60}}}}}}"#,
    good: r#"{"piStack": {"customFooter": {"contextPressure": {"byProvider": {"anthropic": {"warningPct": 60}}}}}}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    for named in cx.validation().named.iter().filter(|named| named.key.matching == Matching::Lower) {
        let lower = named.text.to_lowercase();
        if lower != named.text {
            let message = format!("{} never matches, as it is not in lower case", quoted(named.text));
            out.at_location(location_of(named), quoted(named.text), message)
                .short_message("this name never matches, as it is not in lower case")
                .help(format!("write {}", quoted(&lower)))
                .fix(respell(named, &lower, Safety::Safe));
        }
    }
}
