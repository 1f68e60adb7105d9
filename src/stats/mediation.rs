//! The indirect effect of one variable through another.
//!
//! A resample needs only the sums of its cases' products, so no equation is fitted to rows again.

use rayon::prelude::*;

use super::least_squares::Design;
use super::model::Term;
use super::random::Random;
use super::stopping::BeforeStep;

/// A larger sample is split at random into [`SETS`] sets of cases, and whole sets are drawn. The sets are independent
/// as the cases are, so a resample's sums vary as much as if cases were drawn.
pub const MOST_CASES: usize = 20_000;
pub const SETS: usize = 10_000;
/// A column is constant in a resample if the earlier ones leave less than this share of its squares.
const NOTHING_LEFT: f64 = 1e-11;

/// The indirect effect in one resample, and the SDs there that standardise it.
#[derive(Clone, Copy)]
pub struct Indirect {
    pub value: f64,
    pub sd_x: f64,
    pub sd_y: f64,
}

/// The effect in each resample that has one. The terms are any covariates, the predictor and the mediator, and
/// `means` has theirs and the outcome's.
///
/// It gives `None` if `before_step`, which is called for each resample, ends the work.
pub fn resampled(
    design: &Design,
    means: &[f64],
    times: usize,
    mut random: Random,
    before_step: BeforeStep,
) -> Option<Vec<Indirect>> {
    let (n, width, (sets, size)) =
        (design.y.len(), means.len() + 1, sums_held(design.y.len(), design.terms.len()));
    let outcome = Term::Numbers(design.y.clone());
    let (mut sums, mut row) = (vec![0.0; sets * size], vec![1.0; width]);
    for case in 0..n {
        // Dealing in turn would make the sets more alike than chance does, if the rows are sorted.
        let set = if n > sets { random.below(sets as u32) as usize } else { case };
        for (place, term) in design.terms.iter().chain([&outcome]).enumerate() {
            row[place + 1] = term.value(case) - means[place];
        }
        let mut sums = sums[set * size..].iter_mut();
        for (place, value) in row.iter().enumerate() {
            row[..=place].iter().zip(&mut sums).for_each(|(other, sum)| *sum += value * other);
        }
    }
    let streams = random.streams();
    let resample = |round: usize| {
        before_step().continue_value()?;
        let (mut random, mut total) = (streams.stream(round), vec![0.0; size]);
        for _ in 0..sets {
            let drawn = &sums[random.below(sets as u32) as usize * size..][..size];
            total.iter_mut().zip(drawn).for_each(|(total, sum)| *total += sum);
        }
        Some(indirect(total, width))
    };
    let all: Option<Vec<_>> = (0..times).into_par_iter().map(resample).collect();
    Some(all?.into_iter().flatten().collect())
}

/// How many cases or sets a resample draws, and how many sums each of them has.
pub fn sums_held(n: usize, slopes: usize) -> (usize, usize) {
    (if n > MOST_CASES { SETS } else { n }, place(slopes + 2, 0))
}

/// Where an entry stands in a lower triangle that is kept row by row.
fn place(row: usize, column: usize) -> usize {
    row * (row + 1) / 2 + column
}

/// From the sums of products of a column of ones, the terms and the outcome, by taking out one column after another.
fn indirect(mut sums: Vec<f64>, width: usize) -> Option<Indirect> {
    let [x, mediator, y] = [3, 2, 1].map(|back| width - back);
    let (whole, n) = (sums.clone(), sums[0]);
    for column in 0..y {
        let squares = sums[place(column, column)];
        if squares <= NOTHING_LEFT * whole[place(column, column)] {
            // A resample may miss a covariate's small group, and does no harm by that.
            if column < x { continue } else { return None }
        }
        for row in column + 1..width {
            let slope = sums[place(row, column)] / squares;
            for other in column + 1..=row {
                sums[place(row, other)] -= slope * sums[place(other, column)];
            }
        }
    }
    let slope = |of: usize, on: usize| sums[place(of, on)] / sums[place(on, on)];
    let sd = |of: usize| ((whole[place(of, of)] - whole[place(of, 0)].powi(2) / n) / (n - 1.0)).sqrt();
    Some(Indirect { value: slope(mediator, x) * slope(y, mediator), sd_x: sd(x), sd_y: sd(y) })
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::stats::moments::{Divisor, Moments};
    use crate::stats::stopping::go_on;
    use crate::stats::testing::{assert_same_on_any_threads, normal_noise};

    #[test]
    fn sets_of_sorted_cases_vary_as_cases_do() {
        let n = 2 * MOST_CASES;
        let mut x = normal_noise(1, n);
        x.sort_by(f64::total_cmp);
        let plus_noise = |from: &[f64], seed| {
            Vec::from_iter(from.iter().zip(normal_noise(seed, n)).map(|(x, e)| 0.5 * x + e))
        };
        let mediator = plus_noise(&x, 2);
        let y = Arc::new(plus_noise(&mediator, 3));
        let design = Design { terms: [x, mediator].map(|values| Term::Numbers(Arc::new(values))).into(), y };
        let effects = |times| {
            let drawn = resampled(&design, &[0.0; 3], times, Random::seeded(&[]), &go_on).unwrap();
            Vec::from_iter(drawn.iter().map(|effect| effect.value))
        };
        // By the delta method, the variance is a²·var(b) + b²·var(a), and here both of those variances are 1 / n.
        let ratio = Moments::of(&effects(500)).sd(Divisor::NMinusOne) / (0.5 / n as f64).sqrt();
        assert!((0.9..1.1).contains(&ratio), "{ratio}");
        assert_same_on_any_threads(|| effects(20));
    }
}
