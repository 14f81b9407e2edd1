use crate::rules::models::mentions::{location_of, respell};
use crate::rules::prelude::*;
use crate::schema::Matching;

pub const RULE: Rule = Rule {
    id: "name-not-lower-case",
    severity: Severity::Error,
    summary: "an entry of a footer map has capitals in its name, so it is never found",
    why: "The footer puts the provider and the model in lower case before it looks them up, but leaves the names in its \
          maps as they are written.",
    evidence: "pi-stack: the custom footer's context pressure",
    bad: r#"{"piStack": {"customFooter": {"contextPressure": {"byProvider": {"Anthropic": {"warningPct": 60}}}}}}"#,
    good: r#"{"piStack": {"customFooter": {"contextPressure": {"byProvider": {"anthropic": {"warningPct": 60}}}}}}"#,
    files: &[],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    for named in cx.validation().named.iter().filter(|named| named.key.matching == Matching::Lower) {
        let lower = named.text.to_lowercase();
        if lower != named.text {
            let message = format!("{} never applies: pi-stack looks this name up in lower case", quoted(named.text));
            out.at_location(location_of(named), quoted(named.text), message)
                .help(format!("write {}", quoted(&lower)))
                .fix(respell(named, &lower, Safety::Safe));
        }
    }
}
