//! Which quotas of a rule in `providerBudgets` can block its provider.

use crate::pi::settings::Setting;

/// A quota or a share that a rule sets.
pub struct Limit<'a> {
    pub setting: Setting<'a>,
    /// The name of the quota. For a share, this is the name of its total.
    quota: &'static str,
    /// The total that a share is taken of.
    pub total: Option<Setting<'a>>,
}

impl Limit<'_> {
    pub fn is_for_period(&self, period: &str) -> bool {
        self.quota.starts_with(period)
    }

    pub fn counts_in(&self, period: &str) -> bool {
        self.is_for_period(period) && self.total.is_none_or(|total| total.number().is_some())
    }
}

/// The limits that a rule sets. `visibility` is the `quotaVisibility` block.
pub fn limits<'a>(rule: Setting<'a>, visibility: Setting<'a>) -> Vec<Limit<'a>> {
    let mut limits = Vec::new();
    for (name, _) in rule.written().into_iter().flat_map(|rule| rule.members()) {
        let Some(setting) = rule.member(name) else { continue };
        let share_of = setting.key.share_of;
        // Each quota has a total of the same name, so a key without a total is not a limit.
        let Some(total) = visibility.member(share_of.unwrap_or(name)) else { continue };
        if setting.number().is_some() {
            limits.push(Limit { setting, quota: total.key.name, total: share_of.is_some().then_some(total) });
        }
    }
    limits
}

/// The rule's period. If none is written, a monthly limit on tokens or cost (but not requests) makes it monthly.
pub fn period<'a>(rule: Setting<'a>, limits: &[Limit]) -> &'a str {
    let is_monthly = || limits.iter().any(|limit| limit.is_for_period("monthly") && !limit.quota.ends_with("Requests"));
    rule.at("period").text().unwrap_or_else(|| if is_monthly() { "monthly" } else { "weekly" })
}
