//! Yen's (1984) Q3: the correlation of two items' residuals at each person's θ.

use rayon::prelude::*;

use super::diagnostics::Score;
use super::item::Item;
use super::responses::NO_ANSWER;
use crate::stats::covariance::{Columns, Covariances};

/// A correlation among fewer people has no test.
const FEWEST_PEOPLE: usize = 4;

pub struct ResidualPair {
    pub items: [usize; 2],
    pub q3: f64,
    /// The people who answered both.
    pub n: usize,
}

/// Each pair that has a correlation, among one in `every` of the people.
pub fn residual_pairs(
    items: &[Item],
    categories: &[Vec<u8>],
    scores: &[Score],
    every: usize,
) -> Vec<ResidualPair> {
    let of_item = |(item, answers): (&Item, &Vec<u8>)| {
        let residual = |(&answer, score): (&u8, &Score)| match answer {
            NO_ANSWER => f64::NAN,
            _ => f64::from(answer) - item.expected_score(score.theta),
        };
        answers.iter().zip(scores).step_by(every).map(residual).collect()
    };
    let residuals: Vec<Vec<f64>> = items.par_iter().zip(categories).map(of_item).collect();
    let matrix = Covariances::of(&Columns::Numbers(residuals.iter().map(|own| &own[..]).collect()));
    let pair = |(i, j): (usize, usize)| ResidualPair {
        items: [i.min(j), i.max(j)],
        q3: matrix.r(i, j),
        n: matrix.pair(i, j).x.n,
    };
    matrix.distinct_pairs().map(pair).filter(|pair| pair.n >= FEWEST_PEOPLE && pair.q3.is_finite()).collect()
}
