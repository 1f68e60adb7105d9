//! The errors and the test of a model that was fitted to the weighted covariances of one group.
//!
//! Both come from the design's covariances of those moments (Muthén and Satorra, 1995; Oberski, 2014).

use super::blocks::Blocks;
use super::fit::information;
use super::normal::inverted;
use super::scaling::Scaling;
use super::{Errors, Fitted, Indices};
use crate::stats::model::algebra::{Matrix, eigen};
use crate::stats::survey::SurveyMoments;

impl Fitted {
    /// A sandwich, whose bread is the observed information.
    pub fn errors_under(&self, design: &SurveyMoments) -> Errors {
        let (implied, n) = (self.implied(0), self.n() as f64);
        let changes = Vec::from_iter(self.structure.free_in(0).into_iter().map(|own| implied.change(own)));
        let scores = inverted(implied.covariances.clone()).map(|(precision, _)| {
            let pairs = Vec::from_iter(changes.iter().map(|own| (own.u, own.v)));
            let covariances = design.covariances(&implied.projected(&precision).transpose(), &pairs);
            vec![covariances.map_with_location(|i, j, own| own * n * n * changes[i].half * changes[j].half)]
        });
        let information = Blocks::new(&self.structure, &[self.observed_information(0)]);
        Errors { information: information.filter(|_| self.unsettled.is_empty() && scores.is_some()), scores }
    }

    /// The tests are scaled as by Satorra and Bentler (1994). `errors` are those of [`Self::errors_under`].
    pub fn indices_under(&self, design: &SurveyMoments, errors: &Errors) -> Indices {
        let (n, p) = (self.n() as f64, self.structure.model.items);
        let (values, vectors) = eigen(self.implied(0).covariances);
        let unrelated = Matrix::from_fn(p, p, |i, j| vectors[(i, j)] / values[j].sqrt());
        let expected = information(&self.structure, &self.samples, &self.all_implied(), true);
        let followed =
            Errors { information: Blocks::new(&self.structure, &expected), scores: errors.scores.clone() };
        let trace = n * design.expected_discrepancy(&unrelated) - followed.trace();
        let scalings = [(trace, self.structure.df()), (n * design.expected_of_unrelated(), p * (p - 1) / 2)];
        self.robust_indices(scalings.map(|(trace, df)| Scaling::of_mean(trace, df)))
    }
}
