//! Which quotas of a rule in `providerBudgets` can block its provider.

use crate::pi::settings::Setting;

/// A quota or a share that a rule sets.
pub struct Limit<'a> {
    pub setting: Setting<'a>,
    /// The name of the quota, also for a share.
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

/// `visibility` is the `quotaVisibility` block.
pub fn limits<'a>(rule: Setting<'a>, visibility: Setting<'a>) -> Vec<Limit<'a>> {
    let limit = |(name, _)| {
        // Each quota has a total of the same name.
        let total = visibility.member(rule.key.member(name)?.share_of.unwrap_or(name))?;
        let setting = rule.member(name).filter(|setting| setting.number().is_some())?;
        Some(Limit { setting, quota: total.key.name, total: setting.key.share_of.map(|_| total) })
    };
    rule.written().into_iter().flat_map(|rule| rule.members()).filter_map(limit).collect()
}

/// Where none is written, a monthly limit on tokens or cost makes it monthly. One on requests does not.
pub fn period<'a>(rule: Setting<'a>, limits: &[Limit]) -> &'a str {
    let is_monthly = || limits.iter().any(|limit| limit.is_for_period("monthly") && !limit.quota.ends_with("Requests"));
    rule.at("period").text().unwrap_or_else(|| if is_monthly() { "monthly" } else { "weekly" })
}
