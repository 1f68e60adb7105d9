//! The tests of an exploratory model under a design, with the correction of Satorra and Bentler (1994).

use super::correlations::Correlations;
use super::likelihood::Solution;
use crate::stats::model::algebra::{Matrix, eigen, times};
use crate::stats::survey::SurveyMoments;

/// It keeps the information of a model that is barely identified from being singular.
const RIDGE: f64 = 1e-12;

impl Correlations {
    pub fn has_design(&self) -> bool {
        self.scaled_sphericity.is_some()
    }

    /// From now on its n is that of a simple random sample whose correlations would be as precise.
    pub fn allow_for(&mut self, design: &SurveyMoments) {
        let test = self.sphericity().scaled(design.expected_of_unrelated());
        self.n = (test.size().min(self.n as f64) as usize).max(self.k() + 1);
        self.scaled_sphericity = Some(test);
    }
}

impl Solution {
    pub fn allow_for(&mut self, design: &SurveyMoments) {
        if self.test.df > 0 {
            self.test = self.test.scaled(self.expected_discrepancy(design));
        }
    }

    /// Only scores that are unrelated to the factors can show misfit, and the uniquenesses follow part of that.
    fn expected_discrepancy(&self, design: &SurveyMoments) -> f64 {
        let (k, m) = self.loadings.shape();
        let over_error =
            |matrix: &Matrix| matrix.map_with_location(|i, _, own| own / self.uniquenesses[i].sqrt());
        let loadings = over_error(&self.loadings);
        let scores =
            over_error(&eigen(times(&loadings, &loadings.transpose())).1.columns(m, k - m).into_owned());
        let pulls = times(&scores, &scores.transpose());
        let slopes = design.covariances(&pulls, &Vec::from_iter((0..k).map(|item| (item, item)))) / 4.0;
        let information = pulls.map_with_location(|i, j, own| own * own / 2.0 + RIDGE * f64::from(i == j));
        let followed = information.cholesky().map_or(f64::NAN, |factor| factor.solve(&slopes).trace());
        design.expected_discrepancy(&scores) - followed
    }
}
