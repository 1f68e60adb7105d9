//! Krippendorff's (2004) alpha.

use super::{Apart, BeyondChance, Tally, summed_distances, total_distance};
use crate::stats::kappa::Ratings;
use crate::stats::sum::sum;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    Nominal,
    Ordinal,
    Interval,
    Ratio,
}

/// How many of the ratings fall in each category.
pub fn counts(ratings: &Ratings) -> Vec<f64> {
    let mut counts = vec![0.0; ratings.shares[0].len()];
    (0..ratings.n).flat_map(|case| ratings.of_case(case)).for_each(|code| counts[code as usize] += 1.0);
    counts
}

/// Where each category lies on the metric's scale. The ordinal metric is the interval one of mid-ranks.
pub fn positions(counts: &[f64], values: &[f64], metric: Metric) -> Vec<f64> {
    let mut below = 0.0;
    let mid_rank = |count: &f64| {
        below += count;
        below - (count - 1.0) / 2.0
    };
    if matches!(metric, Metric::Nominal | Metric::Ordinal) {
        counts.iter().map(mid_rank).collect()
    } else {
        values.to_vec()
    }
}

/// `values` are those of the categories, which only the interval and the ratio metric read.
pub fn krippendorff(ratings: &Ratings, values: &[f64], metric: Metric) -> BeyondChance {
    let apart = match metric {
        Metric::Nominal => Apart::Unlike,
        Metric::Ordinal | Metric::Interval => Apart::SquaredGap,
        Metric::Ratio => Apart::SquaredRatio,
    };
    let counts = counts(ratings);
    let (positions, all) = (positions(&counts, values, metric), sum(&counts));
    let shares: Vec<Tally> = positions.iter().zip(&counts).map(|(&x, count)| (x, count / all)).collect();
    let distances: Vec<f64> = summed_distances(&shares, apart).collect();
    let (mut codes, mut own) = (vec![], vec![]);
    // A case's number of ratings, their disagreement with each other, and that with all ratings.
    let of_case = |case: usize| {
        codes.clear();
        codes.extend(ratings.of_case(case).map(|code| code as usize));
        codes.sort_unstable();
        own.clear();
        own.extend(codes.chunk_by(|a, b| a == b).map(|run| (positions[run[0]], run.len() as f64)));
        let given = codes.len() as f64;
        [given, total_distance(&own, apart) / (given - 1.0), codes.iter().map(|&code| distances[code]).sum()]
    };
    let cases: Vec<[f64; 3]> = (0..ratings.n).map(of_case).collect();
    let [observed, chance] =
        [1, 2].map(|part| sum(&Vec::from_iter(cases.iter().map(|case| case[part]))) / all);
    // A rating isn't paired with itself, which sets alpha a little above Fleiss's kappa.
    let (others, typical) = ((all - 1.0) / all, all / ratings.n as f64);
    let influence = |&[given, within, across]: &[f64; 3]| {
        (within - others * observed * given - 2.0 * observed * (across / chance - given)) / (typical * chance)
    };
    BeyondChance::new(observed, chance / others, &Vec::from_iter(cases.iter().map(influence)))
}
