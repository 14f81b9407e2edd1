//! The provider budgets of `quotaVisibility`, as pi-stack resolves them: names, twins, periods and shares.

use std::collections::HashMap;
use std::fmt;

use super::dollars;
use crate::json::{self, Value};
use crate::pi::settings::Setting;
use crate::schema::Generation;
use crate::schema::models::Provider;
use crate::words::all_of;

/// After the slash in a budget's name, pi-stack takes a text for a model if it starts with one of these and a separator.
const MODEL_FAMILIES: [&str; 8] = ["gpt", "claude", "gemini", "qwen", "deepseek", "kimi", "llama", "mistral"];

pub struct ProviderBudgets<'a> {
    /// The `quotaVisibility` block.
    pub block: Setting<'a>,
    pub in_force: Vec<ProviderBudget<'a>>,
    /// Each budget that is lost because a later one has the same subject, with the name of that later one.
    pub replaced: Vec<(ProviderBudget<'a>, &'a str)>,
    /// The entries in which pi-stack finds nothing. It skips them, so they replace no other.
    pub empty: Vec<ProviderBudget<'a>>,
}

/// One entry of `providerBudgets`. It is displayed as its limits: "$40 a month".
#[derive(Clone, Debug)]
pub struct ProviderBudget<'a> {
    /// The name as it is written.
    pub name: &'a str,
    pub rule: Setting<'a>,
    /// The provider, in lower case. When a limit is reached, all of its models are blocked.
    pub provider: String,
    pub coverage: Coverage,
    pub period: Period,
    /// Every quota and share that it writes.
    pub quotas: Vec<Quota<'a>>,
    /// The limits that count, with at most one for each unit.
    pub limits: Vec<Limit<'a>>,
    /// The percentage of a limit at which the provider is blocked.
    pub block_percent: f64,
}

/// Which of a provider's usage a budget counts. The names are in lower case.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Coverage {
    All,
    Model(String),
    Account(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Period {
    Weekly,
    Monthly,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Tokens,
    Dollars,
    Requests,
}

/// A quota or a share that a budget writes, whether or not it counts.
#[derive(Clone, Copy, Debug)]
pub struct Quota<'a> {
    pub setting: Setting<'a>,
    pub period: Period,
    pub unit: Unit,
    /// The total that a share is taken of.
    pub total: Option<Setting<'a>>,
}

/// A quota that counts. It is displayed as "$40 a month".
#[derive(Clone, Copy, Debug)]
pub struct Limit<'a> {
    pub quota: Quota<'a>,
    pub amount: f64,
    /// The share is taken of what is left of the total, so the limit falls below `amount` with use.
    pub is_of_remainder: bool,
}

/// Why a budget never blocks its provider.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BudgetFault {
    NoLimit,
    /// Its name ends in a model that pi-stack takes for an account.
    ModelReadAsAccount,
    /// pi-stack 0.7 takes all of a name with a slash for a provider.
    SlashInProvider,
}

impl<'a> ProviderBudgets<'a> {
    /// `settings` is a root.
    pub fn new(settings: Setting<'a>) -> Self {
        let block = settings.at("piStack.quotaVisibility");
        let (mut in_force, mut replaced, mut empty) = (Vec::new(), Vec::new(), Vec::new());
        let mut by_subject = HashMap::new();
        for (name, rule) in block.at("providerBudgets").entries().into_iter().rev() {
            let Some(budget) = ProviderBudget::new(name, rule, block) else { continue };
            if !has_content(&budget) {
                empty.push(budget);
                continue;
            }
            match *by_subject.entry(budget.subject()).or_insert(name) {
                winner if winner == name => in_force.push(budget),
                winner => replaced.push((budget, winner)),
            }
        }
        in_force.reverse();
        replaced.reverse();
        Self { block, in_force, replaced, empty }
    }

    /// Every entry, whether it counts or not.
    pub fn written(&self) -> impl Iterator<Item = &ProviderBudget<'a>> {
        self.in_force.iter().chain(self.replaced.iter().map(|(budget, _)| budget)).chain(&self.empty)
    }

    pub fn that_can_block(&self) -> impl Iterator<Item = &ProviderBudget<'a>> {
        self.in_force.iter().filter(|budget| budget.fault().is_none())
    }

    /// The longest period among the budgets that can block.
    pub fn longest_period(&self) -> Option<Period> {
        self.that_can_block().map(|budget| budget.period).max_by_key(|period| period.days())
    }

    /// Whether a budget takes a share of this total.
    pub fn has_share_of(&self, total: Setting) -> bool {
        let limits = self.in_force.iter().flat_map(|budget| &budget.limits);
        limits.filter_map(|limit| limit.quota.total).any(|shared| shared.key.name == total.key.name)
    }
}

fn has_content(budget: &ProviderBudget) -> bool {
    let rule = budget.rule;
    let says_something = |(name, _)| {
        let Some(setting) = rule.member(name) else { return false };
        match name {
            "requestSharePolicy" | "model" => false,
            "unit" => setting.text() == Some("requests"),
            _ => setting.written().is_some_and(|written| setting.key.read(written).value.is_some()),
        }
    };
    let Some(entry) = rule.written().filter(|entry| entry.is_object() || entry.is_list()) else { return false };
    // A model is content even if only the name gives it. pi-stack 0.7 reads no model.
    matches!(budget.coverage, Coverage::Model(_)) || entry.members().any(says_something)
}

impl<'a> ProviderBudget<'a> {
    /// `block` is `quotaVisibility`. None if the name has no provider.
    pub fn new(name: &'a str, rule: Setting<'a>, block: Setting<'a>) -> Option<Self> {
        let (provider, coverage) = read_name(name, rule)?;
        let quotas = Quota::all(rule, block);
        let period = Period::from_budget(rule, &quotas);
        let mut limits = Vec::new();
        for unit in [Unit::Dollars, Unit::Tokens, Unit::Requests] {
            // An amount of its own comes before a share.
            let candidates = quotas.iter().filter(|quota| quota.unit == unit && quota.period == period);
            if let Some(&quota) = candidates.min_by_key(|quota| quota.total.is_some())
                && let Some(amount) = quota.amount()
            {
                let is_share_of_requests = unit == Unit::Requests && quota.total.is_some();
                let is_of_remainder = is_share_of_requests && rule.at("requestSharePolicy").text() == Some("remaining");
                limits.push(Limit { quota, amount, is_of_remainder });
            }
        }
        let block_percent = rule.at("hardPct").number()?.max(rule.at("warnPct").number()?);
        Some(Self { name, rule, provider, coverage, period, quotas, limits, block_percent })
    }

    /// The name that pi-stack knows the budget by: `provider`, `provider/model` or `provider/account`.
    pub fn subject(&self) -> String {
        match &self.coverage {
            Coverage::All => self.provider.clone(),
            Coverage::Model(part) | Coverage::Account(part) => format!("{}/{part}", self.provider),
        }
    }

    /// None if the budget can block its provider.
    pub fn fault(&self) -> Option<BudgetFault> {
        match &self.coverage {
            _ if self.limits.is_empty() => Some(BudgetFault::NoLimit),
            _ if self.provider.contains('/') => Some(BudgetFault::SlashInProvider),
            Coverage::Account(name) if Provider::named(&self.provider).is_some_and(|it| it.knows(name)) => {
                Some(BudgetFault::ModelReadAsAccount)
            }
            _ => None,
        }
    }

    pub fn limit(&self, unit: Unit) -> Option<&Limit<'a>> {
        self.limits.iter().find(|limit| limit.quota.unit == unit)
    }
}

/// The provider and the coverage that pi-stack takes from a budget's name and its `model`.
fn read_name(name: &str, rule: Setting) -> Option<(String, Coverage)> {
    let read = |text: &str| {
        let text = json::trim(text).to_lowercase();
        (!text.is_empty() && text != "unknown").then_some(text)
    };
    if rule.generation == Generation::SparkGate {
        return Some((read(name)?, Coverage::All));
    }
    let (provider, suffix) = name.split_once('/').unwrap_or((name, ""));
    let coverage = match (rule.at("model").text().and_then(read), read(suffix)) {
        (Some(model), _) => Coverage::Model(model),
        (None, Some(suffix)) if looks_like_model(&suffix) => Coverage::Model(suffix),
        (None, Some(suffix)) => Coverage::Account(suffix),
        (None, None) => Coverage::All,
    };
    Some((read(provider)?, coverage))
}

pub fn looks_like_model(text: &str) -> bool {
    let is_family = |family: &str| MODEL_FAMILIES.contains(&family) || matches!(family.as_bytes(), [b'o', b'0'..=b'9']);
    text.contains("codex") || text.split_once(['-', '_', '.']).is_some_and(|(family, _)| is_family(family))
}

impl<'a> Quota<'a> {
    /// The quotas and shares that a budget writes. `block` is `quotaVisibility`.
    pub fn all(rule: Setting<'a>, block: Setting<'a>) -> Vec<Self> {
        let quota = |(name, _)| {
            let setting = rule.member(name).filter(|setting| setting.number().is_some())?;
            // Each quota has a total of the same name, so a key without a total is not a quota.
            let share_of = setting.key.relations.share_of;
            let total = block.member(share_of.unwrap_or(name))?;
            let (period, unit) = total.key.name.split_once("Quota")?;
            let unit = match unit {
                "Tokens" => Unit::Tokens,
                "Requests" => Unit::Requests,
                _ => Unit::Dollars,
            };
            Some(Self { setting, period: Period::named(period), unit, total: share_of.and(Some(total)) })
        };
        rule.written().into_iter().flat_map(Value::members).filter_map(quota).collect()
    }

    /// None for a share of a total that is not set.
    pub fn amount(&self) -> Option<f64> {
        let number = self.setting.number()?;
        match self.total {
            Some(total) => Some(total.number()? * number / 100.0),
            None => Some(number),
        }
    }
}

impl Limit<'_> {
    /// The amount without its period: "$40", "500" or "650M".
    pub fn amount_text(&self) -> String {
        // A share can leave a long fraction.
        let amount = (self.amount * 1e4).round() / 1e4;
        match self.quota.unit {
            Unit::Dollars => dollars(amount),
            _ if amount >= 1e6 && amount % 1e5 == 0.0 => format!("{}M", json::number(amount / 1e6)),
            _ => json::number(amount).to_string(),
        }
    }

    pub fn per_day(&self) -> f64 {
        self.amount / f64::from(self.quota.period.days())
    }
}

impl Period {
    fn named(name: &str) -> Self {
        if name == "monthly" { Self::Monthly } else { Self::Weekly }
    }

    /// If none is written, a monthly quota of tokens or cost (but not of requests) makes the period monthly.
    fn from_budget(rule: Setting, quotas: &[Quota]) -> Self {
        match rule.at("period").text() {
            Some(name) => Self::named(name),
            None if quotas.iter().any(|it| it.period == Self::Monthly && it.unit != Unit::Requests) => Self::Monthly,
            None => Self::Weekly,
        }
    }

    /// The usual length. A month may have one day more.
    pub fn days(self) -> u32 {
        if self == Self::Monthly { 30 } else { 7 }
    }
}

impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if *self == Self::Monthly { "monthly" } else { "weekly" })
    }
}

impl fmt::Display for Limit<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let unit = match self.quota.unit {
            Unit::Dollars => "",
            Unit::Tokens => " tokens",
            Unit::Requests => " requests",
        };
        let period = if self.quota.period == Period::Monthly { "month" } else { "week" };
        write!(f, "{}{unit} a {period}", self.amount_text())
    }
}

impl fmt::Display for ProviderBudget<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.limits.is_empty() { f.write_str("no limit") } else { f.write_str(&all_of(&self.limits)) }
    }
}
