//! The provider budgets, and the prices of the models.

use serde_json::{Value as Json, json};

use crate::json;
use crate::stack::dollars;
use crate::view::Tables;
use crate::workspace::overview::{BudgetRow, Spending};

impl Spending {
    pub(super) fn add_json(&self, all: &mut Json) {
        all["cap"] = json!(self.cap.map(json::number));
        all["provider_budgets"] = json!(self.budgets);
        all["prices"] = self.prices.iter().map(|(model, price)| (model.as_str(), json!(price.ok()))).collect();
    }

    pub(super) fn paragraphs(&self, tables: Tables) -> Vec<String> {
        let mut paragraphs = Vec::new();
        if !self.budgets.is_empty() {
            let heading = ["provider budget", "limit", ""].map(String::from);
            paragraphs.push(tables.render([heading].into_iter().chain(self.budgets.iter().map(BudgetRow::cells))));
        }
        if !self.prices.is_empty() {
            let mut rows = vec![["price of a million tokens", "input", "output", ""].map(String::from)];
            for (model, price) in &self.prices {
                rows.push(match price {
                    Ok(price) => [model.clone(), dollars(price.input), dollars(price.output), String::new()],
                    Err(cause) => [model.clone(), "?".into(), "?".into(), cause.reason().into()],
                });
            }
            paragraphs.push(tables.render(rows));
        }
        paragraphs
    }
}

impl BudgetRow {
    fn cells(&self) -> [String; 3] {
        let mut remarks = Vec::from_iter(self.model.as_ref().map(|model| format!("counts only {model}")));
        remarks.push(if self.enforced {
            format!("blocks {} at {}%", self.provider, self.block_percent)
        } else {
            "never blocks".into()
        });
        [self.name.clone(), self.limits.clone(), remarks.join("; ")]
    }
}
