//! How some estimates follow from the weights of their cases.

use std::sync::Arc;

use super::{Terms, Totals, WeightedOrder};

type OfSums = Box<dyn Fn(Totals) -> Vec<f64> + Send + Sync>;
type OfWeights = Box<dyn Fn(&[f64]) -> Vec<f64> + Send + Sync>;
pub(super) type OfEstimate = Box<dyn Fn(usize) -> Option<Vec<f64>> + Send + Sync>;
pub(super) type Influence = Box<dyn Fn(&[f64]) -> OfEstimate + Send + Sync>;

/// It gives the same number of estimates under any weights, with NaN for those that are undefined. A case may
/// have a weight of 0.
pub struct Statistic {
    pub(super) formula: Formula,
    pub(super) influence: Option<Influence>,
}

pub(super) enum Formula {
    OfSums(Terms, OfSums),
    OfWeights(OfWeights),
    /// With the confidence level from which their standard errors are worked back.
    Quantiles {
        order: WeightedOrder,
        shares: Vec<f64>,
        level: f64,
    },
    WithoutError(Vec<f64>),
}

impl Statistic {
    /// The quick kind: the sums under all weights come from one pass, and `formula` is called for each set.
    pub fn of_sums(terms: Terms, formula: impl Fn(Totals) -> Vec<f64> + Send + Sync + 'static) -> Self {
        Self { formula: Formula::OfSums(terms, Box::new(formula)), influence: None }
    }

    /// `formula` is given the weight of each case, once for each set of weights.
    pub fn of_weights(formula: impl Fn(&[f64]) -> Vec<f64> + Send + Sync + 'static) -> Self {
        Self { formula: Formula::OfWeights(Box::new(formula)), influence: None }
    }

    /// Quantiles, with Woodruff's (1952) intervals.
    pub fn quantiles(values: Arc<Vec<f64>>, shares: Vec<f64>, level: f64) -> Self {
        Self {
            formula: Formula::Quantiles { order: WeightedOrder::of(values), shares, level },
            influence: None,
        }
    }

    /// Figures such as a maximum, whose sampling error no other weights can show.
    pub fn without_error(values: Vec<f64>) -> Self {
        Self { formula: Formula::WithoutError(values), influence: None }
    }

    /// `influence` is given the full weights. For each estimate, it gives the derivative by each case's weight. That
    /// serves for many clusters and for design effects. A statistic of sums without it is differentiated numerically.
    pub fn with_influence(self, influence: impl Fn(&[f64]) -> Vec<Vec<f64>> + Send + Sync + 'static) -> Self {
        self.with_influence_of_each(move |weights| {
            let all = influence(weights);
            Box::new(move |estimate| all.get(estimate).cloned())
        })
    }

    /// As [`Statistic::with_influence`], for estimates that are too many for all their influences to be held.
    pub(super) fn with_influence_of_each(
        self,
        influence: impl Fn(&[f64]) -> OfEstimate + Send + Sync + 'static,
    ) -> Self {
        Self { influence: Some(Box::new(influence)), ..self }
    }

    pub fn is_smooth(&self) -> bool {
        !matches!(self.formula, Formula::Quantiles { .. })
    }

    pub fn has_error(&self) -> bool {
        !matches!(self.formula, Formula::WithoutError(_))
    }

    pub fn estimates(&self, weights: &[f64]) -> Vec<f64> {
        match &self.formula {
            Formula::OfSums(terms, formula) => formula(terms.totals(&terms.sums(weights))),
            Formula::OfWeights(formula) => formula(weights),
            Formula::Quantiles { order, shares, .. } => order.quantiles(weights, shares),
            Formula::WithoutError(values) => values.clone(),
        }
    }
}
