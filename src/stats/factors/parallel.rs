//! The eigenvalues that unrelated normal items give by chance.

use std::cell::RefCell;

use foldhash::HashMap;
use rayon::prelude::*;

use crate::stats::model::algebra::{Matrix, eigenvalues, outer_sum};
use crate::stats::random::Random;
use crate::stats::stopping::BeforeStep;

pub const DRAWS: usize = 200;
pub const PERCENTILE: usize = 95;
const REMEMBERED: usize = 1_000;

/// That percentile of the largest eigenvalue, the second largest and so on, for `n > k` rows. The draws depend on
/// nothing else, so the same data always get the same verdict.
pub fn by_chance(k: usize, n: usize, before_step: BeforeStep) -> Option<Vec<f64>> {
    thread_local! {
        // The groups of `by` and the rounds of `repeat` have the same few sizes again and again.
        static RECENT: RefCell<HashMap<(usize, usize), Vec<f64>>> = RefCell::default();
    }
    if let Some(known) = RECENT.with_borrow(|recent| recent.get(&(k, n)).cloned()) {
        return Some(known);
    }
    let found = drawn(k, n, before_step)?;
    RECENT.with_borrow_mut(|recent| {
        if recent.len() >= REMEMBERED {
            recent.clear();
        }
        recent.insert((k, n), found.clone());
    });
    Some(found)
}

fn drawn(k: usize, n: usize, before_step: BeforeStep) -> Option<Vec<f64>> {
    let streams = Random::seeded(&[&(k as u64).to_le_bytes(), &(n as u64).to_le_bytes()]).streams();
    let draw = |number| {
        before_step().continue_value()?;
        Some(eigenvalues(&correlations(k, n, &mut streams.stream(number))))
    };
    let draws: Vec<Vec<f64>> = (0..DRAWS).into_par_iter().map(draw).collect::<Option<_>>()?;
    let percentile = |place: usize| {
        let mut values: Vec<f64> = draws.iter().map(|draw| draw[place]).collect();
        *values.select_nth_unstable_by(DRAWS * PERCENTILE / 100, f64::total_cmp).1
    };
    Some((0..k).map(percentile).collect())
}

/// About the largest eigenvalue that chance gives (Marchenko and Pastur's edge), where draws would cost too much.
pub fn chance_edge(k: usize, n: usize) -> f64 {
    let reach = 1.0 + (k as f64 / n as f64).sqrt();
    reach * reach
}

/// The lower triangle of a sample's correlations, without the sample: by Bartlett's decomposition, its sums of
/// products are those of the rows of a triangle of independent draws.
fn correlations(k: usize, n: usize, random: &mut Random) -> Matrix {
    let mut triangle = vec![0.0; k * k];
    for (j, column) in triangle.chunks_mut(k).enumerate() {
        column[j] = random.chi_square((n - 1 - j) as f64).sqrt();
        column[j + 1..].fill_with(|| random.normal());
    }
    let mut products = outer_sum(&Matrix::from_vec(k, k, triangle), 0, |_| 1.0);
    let lengths: Vec<f64> = products.iter().step_by(k + 1).map(|square| square.sqrt()).collect();
    for (column, own) in products.chunks_mut(k).zip(&lengths) {
        column.iter_mut().zip(&lengths).for_each(|(product, other)| *product /= own * other);
    }
    Matrix::from_vec(k, k, products)
}
