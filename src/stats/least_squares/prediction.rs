//! A fit applied to new cases, whose values are given as terms of `n` rows.

use std::ops::Range;

use super::{BLOCK, Fit, Term, subtract};

impl Fit {
    pub fn predicted(&self, terms: &[Term], n: usize) -> Vec<f64> {
        self.predicted_in(terms, 0..n)
    }

    pub fn predicted_in(&self, terms: &[Term], rows: Range<usize>) -> Vec<f64> {
        let mut values = vec![self.weights[0]; rows.len()];
        for (place, term) in terms.iter().enumerate() {
            subtract(&mut values, -self.slopes()[place], &term.centred(rows.clone(), self.means[place]));
        }
        values.iter_mut().for_each(|value| *value += self.means[terms.len()]);
        values
    }

    /// The variance of each fitted mean, in units of the squared standard error of estimate.
    pub fn leverages_at(&self, terms: &[Term], n: usize) -> Vec<f64> {
        let block = |start: usize| {
            let rows = start..n.min(start + BLOCK);
            let centred = terms.iter().zip(&self.means).map(|(term, &mean)| term.centred(rows.clone(), mean));
            let [ones, outcome] = [1.0, 0.0].map(|value| vec![value; rows.len()]);
            self.leverages([ones].into_iter().chain(centred).chain([outcome]).collect()).0
        };
        (0..n).step_by(BLOCK).flat_map(block).collect()
    }
}
