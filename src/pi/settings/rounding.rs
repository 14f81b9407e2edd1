//! Sums of money, as pi-stack rounds them.

use super::Setting;
use crate::schema::Generation;

/// Steps to the dollar. Every version rounds to the fine ones, and 0.8 then to cents.
const FINE: f64 = 1e4;
const CENTS: f64 = 100.0;

impl Setting<'_> {
    /// The number in force, after any rounding.
    ///
    /// One that rounds to nothing at four decimals is dropped. One that 0.8 then rounds to no cents is a real 0.
    pub fn rounded_number(self) -> Option<f64> {
        if !self.key.rounded {
            return self.number();
        }
        let rounded = Some(four_decimals(self.number()?)).filter(|rounded| *rounded > 0.0)?;
        let cents = (rounded * CENTS + 0.5).floor() / CENTS;
        Some(if self.rounds_to_cents() && cents.is_finite() { cents } else { rounded })
    }

    /// The nearest figure on one side of `cost` that pi-stack keeps as it is written.
    pub fn rounded_number_near(self, cost: f64, round: fn(f64) -> f64) -> f64 {
        let steps = if self.rounds_to_cents() { CENTS } else { FINE };
        if (cost * steps).round() / steps == cost { cost } else { round(cost * steps) / steps }
    }

    fn rounds_to_cents(self) -> bool {
        self.generation == Generation::ModelGate
    }
}

/// JavaScript's `toFixed(4)`.
fn four_decimals(number: f64) -> f64 {
    let scaled = number * FINE;
    // Only odd multiples of 1/32 are exact ties. JavaScript rounds them up, and Rust's formatter to even.
    let is_tie = (number * 32.0) % 2.0 == 1.0;
    if scaled.round() / FINE == number {
        number
    } else if is_tie {
        scaled.ceil() / FINE
    } else {
        format!("{number:.4}").parse().unwrap_or(number)
    }
}
