//! The formulas of classical test theory.

/// The Spearman-Brown formula, in the two parts that a worked solution shows.
#[derive(Clone, Copy, Debug)]
pub struct SpearmanBrown {
    pub numerator: f64,
    pub denominator: f64,
}

impl SpearmanBrown {
    pub fn new(reliability: f64, k: f64) -> Self {
        // This is 1 + (k - 1)·r, in an order that gives exactly 1 for a reliability of 1.
        Self { numerator: k * reliability, denominator: k * reliability + (1.0 - reliability) }
    }

    pub fn value(self) -> f64 {
        self.numerator / self.denominator
    }
}

/// The standard error of measurement.
pub fn measurement_error(sd: f64, reliability: f64) -> f64 {
    sd * (1.0 - reliability).sqrt()
}

/// How many times as long a test must be to reach the reliability `target`.
pub fn length_factor(reliability: f64, target: f64) -> f64 {
    target * (1.0 - reliability) / (reliability * (1.0 - target))
}
