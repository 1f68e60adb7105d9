//! The formulas of classical test theory.

use super::moments::{Comoments, Moments};

/// A formula's numerator and denominator, which a worked solution shows.
#[derive(Clone, Copy, Debug)]
pub struct Quotient {
    pub top: f64,
    pub bottom: f64,
}

impl Quotient {
    pub fn value(self) -> f64 {
        self.top / self.bottom
    }
}

/// The reliability of a test that is made `k` times as long.
pub fn spearman_brown(reliability: f64, k: f64) -> Quotient {
    // The bottom is 1 + (k - 1)·r, in an order that gives exactly 1 for a reliability of 1.
    Quotient { top: k * reliability, bottom: k * reliability + (1.0 - reliability) }
}

/// The standard error of measurement.
pub fn measurement_error(sd: f64, reliability: f64) -> f64 {
    sd * (1.0 - reliability).sqrt()
}

/// How many times as long a test must be to reach the reliability `target`.
pub fn length_factor(reliability: f64, target: f64) -> f64 {
    target * (1.0 - reliability) / (reliability * (1.0 - target))
}

/// The share of the observed variance that isn't error, from the two SDs. Rulon's formula takes the difference
/// between two halves as the error.
pub fn share_without_error(error_sd: f64, observed_sd: f64) -> f64 {
    let ratio = error_sd / observed_sd;
    (1.0 - ratio) * (1.0 + ratio)
}

/// People's scores on the two halves of a test.
#[derive(Clone, Copy, Debug)]
pub struct Halves(pub Comoments);

impl Halves {
    pub fn of_totals(x: Moments, y: Moments, total_squares: f64) -> Self {
        let products = (total_squares - x.squares - y.squares) / 2.0;
        Self(Comoments {
            x,
            y,
            products: if products.abs() < 1e-14 * total_squares { 0.0 } else { products },
        })
    }

    /// The moments of the first half plus the second.
    pub fn total(self) -> Moments {
        self.combined(1.0)
    }

    /// The moments of the first half minus the second.
    pub fn difference(self) -> Moments {
        self.combined(-1.0)
    }

    fn combined(self, sign: f64) -> Moments {
        let Comoments { x, y, products } = self.0;
        let squares = x.squares + y.squares + 2.0 * sign * products;
        let is_rounding = squares < 1e-14 * (x.squares + y.squares);
        Moments { n: x.n, mean: x.mean + sign * y.mean, squares: if is_rounding { 0.0 } else { squares } }
    }

    pub fn rulon(self) -> f64 {
        1.0 - self.difference().squares / self.total().squares
    }
}
