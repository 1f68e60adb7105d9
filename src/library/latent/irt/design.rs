//! What a fit takes from the weights of its people, and says of their design.

use super::answers::Answers;
use super::calibration::Calibration;
use crate::library::prelude::*;
use crate::library::survey::estimate::few_clusters;
use crate::stats::covariance::Covariances;
use crate::stats::distribution::StudentT;
use crate::stats::irt::NO_ANSWER;
use crate::stats::moments::mean;
use crate::stats::survey::{WeightedMoments, effective_size, pairwise_covariances};

impl Answers {
    /// Under a design, the weight of each case. They average 1.
    pub fn weights(&self) -> Option<Vec<f64>> {
        let weights = self.items.cases.weights()?;
        let usual = mean(weights);
        Some(weights.iter().map(|weight| weight / usual).collect())
    }

    /// The share of the people in each group.
    pub fn group_shares(&self) -> Vec<f64> {
        let (weights, n) = (self.weights(), self.items.cases.n());
        let mut sums = vec![0.0; self.group_count()];
        (0..n).for_each(|case| sums[self.group_of(case)] += weights.as_ref().map_or(1.0, |all| all[case]));
        sums.iter().map(|sum| sum / n as f64).collect()
    }

    /// For each item of the model, the people in each of its categories.
    pub fn people_by_category(&self) -> Vec<Vec<f64>> {
        let weights = self.weights();
        let of_item = |(&place, categories): (&usize, &Vec<u8>)| {
            let Some(weights) = &weights else {
                return self.used[place].iter().map(|used| used.1 as f64).collect();
            };
            let mut people = vec![0.0; self.used[place].len()];
            let answered = categories.iter().zip(weights).filter(|own| *own.0 != NO_ANSWER);
            answered.for_each(|(&category, weight)| people[usize::from(category)] += weight);
            people
        };
        self.kept.iter().zip(&self.categories).map(of_item).collect()
    }

    /// Of all the columns that were given.
    pub fn covariances(&self) -> Covariances {
        let Some(weights) = self.weights() else { return self.items.covariances() };
        // The columns still have the rows that answered no item of the model.
        let weights = self.items.cases.spread(weights).cells().numbers();
        let columns = Vec::from_iter(self.items.columns.iter().map(Cells::numbers));
        let columns = Vec::from_iter(columns.iter().map(|own| &own[..]));
        match self.items.has_missing() || self.items.cases.left_out() > 0 {
            true => pairwise_covariances(&columns, &weights),
            false => WeightedMoments::of(&columns, &weights).of_cases(weights.len()),
        }
    }
}

impl Calibration {
    /// The share of a simple random sample's evidence that these people give. It is 1 without a design.
    pub fn efficiency(&self) -> f64 {
        let (Some(design), Some(weights)) = (&self.design, self.answers.items.cases.weights()) else {
            return 1.0;
        };
        // Inside another statistic, the errors aren't worth finding.
        let effect = if design.estimate(0).method().is_some() { self.design_effect() } else { f64::NAN };
        effective_size(weights, effect) / self.n() as f64
    }

    /// What a standard error is multiplied by to give a margin of error.
    pub fn critical(&self) -> f64 {
        match &self.design {
            Some(design) => {
                StudentT { df: design.estimate(0).design_df }.upper_quantile((1.0 - self.level) / 2.0)
            }
            None => Normal.critical(self.level),
        }
    }

    /// Refuses a `function` whose test counts on a simple random sample. `instead` is a whole sentence.
    pub fn without_design(&self, function: &str, instead: &str) -> Result<&Self, Fault> {
        let message =
            format!("`{function}` assumes a simple random sample, but this model was fitted under a design.");
        let help =
            format!("{instead} To count every row alike, type `design none` before you fit the model.");
        if self.design.is_none() { Ok(self) } else { Err(Fault::new(Code::Design, message).help(help)) }
    }

    pub fn read_design(&self, page: &mut Page) {
        let Some(design) = &self.design else { return };
        page.method("The likelihood was weighted, and standard errors came from the design's covariances of its scores (Binder, 1983).");
        page.caution(few_clusters(design.estimate(0).design_df));
        let effect = self.design_effect();
        if effect.is_finite() && self.if_sound().is_ok() {
            page.note(format!(
                "The standard errors allow for the design. The parameters' sampling variances average {} times those of a \
                 simple random sample of the same size.",
                page.digits.usual(Notation::Plain).show(effect)
            ));
        }
    }
}
