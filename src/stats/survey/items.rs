//! Alpha and the figures of an item analysis, as functions of the weights.
//!
//! They need only a few sums for each item, and none for each pair of items.

use std::sync::Arc;

use super::{Statistic, Terms, Totals, weighted};
use crate::stats::alpha::Variances;
use crate::stats::discrimination::{Contrast, ExtremeGroups, GROUP_PERCENT};
use crate::stats::order::extremes;

type Column = Arc<Vec<f64>>;

/// A variance below this share of the mean square is only rounding.
const ROUNDING: f64 = 1e-12;

/// Each person's sum of `term(item, score)`.
fn summed(items: &[Column], term: impl Fn(usize, f64) -> f64) -> Vec<f64> {
    let mut sums = vec![0.0; items[0].len()];
    for (item, scores) in items.iter().enumerate() {
        sums.iter_mut().zip(scores.iter()).for_each(|(sum, &score)| *sum += term(item, score));
    }
    sums
}

impl Statistic {
    /// `centres` are near the items' means, so that the squares keep their digits.
    pub fn alpha(items: &[Column], centres: Vec<f64>) -> Self {
        let squares = summed(items, |item, score| (score - centres[item]).powi(2));
        let totals = summed(items, |item, score| score - centres[item]);
        let more = [squares, totals.iter().map(|total| total * total).collect()].map(Arc::new);
        let k = items.len();
        Self::of_sums(Terms::means([items, &more].concat()), move |sums| {
            let means = || (0..k).map(|item| sums.mean(0, item) - centres[item]);
            let items = sums.mean(0, k) - means().map(|mean| mean * mean).sum::<f64>();
            vec![Variances { k, items, total: sums.mean(0, k + 1) - means().sum::<f64>().powi(2) }.alpha()]
        })
    }

    /// For each item in turn: its mean, its correlation with the total of the others, and its discrimination between
    /// `groups`, whose boundaries stay where they are.
    pub fn item_analysis(items: &[Column], totals: &[f64], groups: ExtremeGroups) -> Self {
        let (k, ends) =
            (items.len(), Vec::from_iter(items.iter().map(|own| extremes(own).unwrap_or_default())));
        let raised = summed(items, |item, score| score - ends[item].0);
        let times = |item: usize, other: &dyn Fn(usize, f64) -> f64| {
            let scores = items[item].iter().map(|score| score - ends[item].0).enumerate();
            let products = Vec::from_iter(scores.map(|(case, score)| score * other(case, score)));
            // A mark is its own square.
            if products == *items[item] { items[item].clone() } else { Arc::new(products) }
        };
        let squares = (0..k).map(|item| times(item, &|_, score| score));
        let products = (0..k).map(|item| times(item, &|case, _| raised[case]));
        let sides = Vec::from_iter(totals.iter().map(|&total| groups.holds(total)));
        let codes = sides.iter().map(|&[upper, lower]| u32::from(upper) + 2 * u32::from(lower)).collect();
        let terms = Terms::means(items.iter().cloned().chain(squares).chain(products).collect());
        let (items, own_ends) = (items.to_vec(), ends.clone());
        Self::of_sums(terms.within(codes, 4), move |sums| figures(sums, &own_ends)).with_influence(
            move |weights| {
                (0..k)
                    .flat_map(|item| influences(&items[item], ends[item], &raised, &sides, weights))
                    .collect()
            },
        )
    }
}

fn figures(sums: Totals, ends: &[(f64, f64)]) -> Vec<f64> {
    let mean_in = |groups: &[usize], column: usize| {
        let total: f64 = groups.iter().map(|&group| sums.total(group, column)).sum();
        total / groups.iter().map(|&group| sums.weight(group)).sum::<f64>()
    };
    let (k, mean) = (ends.len(), |column: usize| mean_in(&[0, 1, 2, 3], column));
    let raised = |item: usize| mean(item) - ends[item].0;
    let (total, square) = ((0..k).map(raised).sum::<f64>(), (2 * k..3 * k).map(mean).sum::<f64>());
    let of_item = |item: usize| {
        let (own, with_total) =
            (mean(k + item) - raised(item).powi(2), mean(2 * k + item) - raised(item) * total);
        let rest = square - total * total + own - 2.0 * with_total;
        let varies = own > ROUNDING * mean(k + item) && rest > ROUNDING * square;
        let contrast =
            Contrast { means: [mean_in(&[1, 3], item), mean_in(&[2, 3], item)], extremes: ends[item] };
        let r = if varies { (with_total - own) / (own * rest).sqrt() } else { f64::NAN };
        [mean(item), r, contrast.discrimination()]
    };
    (0..k).flat_map(of_item).collect()
}

/// The derivatives of one item's [`figures`] by each case's weight.
fn influences(
    scores: &[f64],
    (low, high): (f64, f64),
    totals: &[f64],
    sides: &[[bool; 2]],
    weights: &[f64],
) -> [Vec<f64>; 3] {
    let (cases, whole) = (0..scores.len(), weights.iter().sum::<f64>());
    let centred = |values: &[f64]| {
        let mean = weighted::mean(values, weights);
        Vec::from_iter(values.iter().map(|value| value - mean))
    };
    let (x, y) = (centred(scores), centred(&Vec::from_iter(cases.clone().map(|at| totals[at] - scores[at]))));
    let product = |a: &[f64], b: &[f64]| cases.clone().map(|at| weights[at] * a[at] * b[at]).sum::<f64>();
    let (xx, yy, xy) = (product(&x, &x), product(&y, &y), product(&x, &y));
    let of_r =
        |at: usize| (x[at] * y[at] - xy / 2.0 * (x[at] * x[at] / xx + y[at] * y[at] / yy)) / (xx * yy).sqrt();
    let groups = [0, 1].map(|side| {
        let own = Vec::from_iter(cases.clone().map(|at| if sides[at][side] { weights[at] } else { 0.0 }));
        (weighted::mean(scores, &own), own.iter().sum::<f64>())
    });
    let of_discrimination = |at: usize| {
        let means =
            [0, 1].map(|side| f64::from(sides[at][side]) * (scores[at] - groups[side].0) / groups[side].1);
        Contrast { means, extremes: (low, high) }.discrimination()
    };
    [
        x.iter().map(|x| x / whole).collect(),
        cases.clone().map(of_r).collect(),
        cases.clone().map(of_discrimination).collect(),
    ]
}

impl ExtremeGroups {
    /// Each group has at least its share of the weights. Its size is still a number of cases.
    pub fn weighted(totals: &[f64], weights: &[f64]) -> Self {
        let mut ordered = Vec::from_iter(totals.iter().copied().zip(weights.iter().copied()));
        ordered.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let needed = weights.iter().sum::<f64>() * GROUP_PERCENT as f64 / 100.0 * (1.0 - ROUNDING);
        let boundary = |from_end: &mut dyn Iterator<Item = &(f64, f64)>| {
            let mut passed = 0.0;
            let mut reached = from_end.skip_while(|(_, weight)| {
                passed += weight;
                passed < needed
            });
            reached.next().map_or(f64::NAN, |(total, _)| *total)
        };
        Self::between(boundary(&mut ordered.iter().rev()), boundary(&mut ordered.iter()), totals)
    }

    pub fn weighted_contrasts(self, items: &[Column], totals: &[f64], weights: &[f64]) -> Vec<Contrast> {
        let members = [0, 1].map(|side| {
            Vec::from_iter(
                totals
                    .iter()
                    .zip(weights)
                    .map(|(&total, weight)| f64::from(self.holds(total)[side]) * weight),
            )
        });
        let contrast = |scores: &Column| Contrast {
            means: members.each_ref().map(|weights| weighted::mean(scores, weights)),
            extremes: extremes(scores).unwrap_or_default(),
        };
        items.iter().map(contrast).collect()
    }
}
