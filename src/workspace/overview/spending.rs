//! What limits the spending of a project, and what its models cost.

use std::collections::BTreeMap;

use super::{Colony, Session};
use crate::rules::Context;
use crate::rules::assignments;
use crate::rules::models::mentions;
use crate::rules::prices::{NoPrice, price_of};
use crate::schema::models::Price;
use crate::stack::quotas::{Coverage, Period, ProviderBudget, Unit};

pub struct Spending {
    /// The most that one colony may cost, in dollars. None if nothing enforces a cap.
    pub cap: Option<f64>,
    pub budgets: Vec<BudgetRow>,
    /// Each model that the other sections name, by `provider/id`.
    pub prices: BTreeMap<String, Result<Price, NoPrice>>,
}

#[derive(serde::Serialize)]
pub struct BudgetRow {
    pub name: String,
    pub provider: String,
    /// If this is set, only the use of this model counts.
    pub model: Option<String>,
    /// If this is set, only the use by this account counts.
    pub account: Option<String>,
    pub period: Period,
    pub dollars: Option<f64>,
    pub tokens: Option<f64>,
    pub requests: Option<f64>,
    /// Whether `requests` is a share of what is left of a total, so that it shrinks with use.
    pub requests_of_remainder: bool,
    pub block_percent: f64,
    /// Whether the provider is blocked when a limit is reached.
    pub enforced: bool,
    /// The limits in words.
    #[serde(skip)]
    pub limits: String,
}

impl Spending {
    pub fn new(cx: &Context, session: &Session, colony: &Colony) -> Self {
        let has_blocker = !cx.blockers().is_empty();
        let budgets = &cx.budgets().in_force;
        let mut models = Vec::from_iter(session.model.value.clone());
        models.extend(session.skipped_default.as_ref().and_then(|skipped| skipped.value.clone()));
        if colony.is_in_use {
            models.extend(colony.roles.iter().filter_map(|row| row.model.clone()));
            models.extend(assignments::all(cx).into_iter().filter_map(|assignment| assignment.model));
            models.extend(mentions::all(cx).filter(|it| it.named.key.is_stack()).map(|it| it.model.to_string()));
        }
        Self {
            cap: cx.policy().filter(|policy| policy.budget.is_on).and_then(|policy| policy.budget.cap),
            budgets: budgets.iter().map(|budget| BudgetRow::new(budget, has_blocker)).collect(),
            prices: models.into_iter().map(|model| (model.clone(), price_of(cx, &model))).collect(),
        }
    }
}

impl BudgetRow {
    fn new(budget: &ProviderBudget, has_blocker: bool) -> Self {
        let amount = |unit| budget.limit(unit).map(|limit| limit.amount);
        Self {
            name: budget.name.into(),
            provider: budget.provider.clone(),
            model: if let Coverage::Model(model) = &budget.coverage { Some(model.clone()) } else { None },
            account: if let Coverage::Account(name) = &budget.coverage { Some(name.clone()) } else { None },
            period: budget.period,
            dollars: amount(Unit::Dollars),
            tokens: amount(Unit::Tokens),
            requests: amount(Unit::Requests),
            requests_of_remainder: budget.limits.iter().any(|limit| limit.is_of_remainder),
            block_percent: budget.block_percent,
            enforced: has_blocker && budget.fault().is_none(),
            limits: budget.to_string(),
        }
    }
}
