//! The sampling errors of a fitted model's estimates.

use rayon::prelude::*;

use super::blocks::Blocks;
use super::fit::information;
use super::implied::Change;
use super::normal::{Units, centre, inverted, pieces};
use super::ordinal::times_slopes;
use super::{Fitted, Implied, Sample};
use crate::stats::covariance::Columns;
use crate::stats::model::algebra::{Matrix, Vector, times};

/// The step of a numerical derivative, in standard scores.
const STEP: f64 = 1e-7;
/// Cases' scores are summed in at most this many parts at once.
const PARTS: usize = 8;

pub struct Errors {
    /// `None` if the data don't settle the estimates.
    pub(super) information: Option<Blocks>,
    /// For a sandwich: each group's sum of the products of its cases' scores.
    pub(super) scores: Option<Vec<Matrix>>,
}

impl Fitted {
    /// As in lavaan, from the expected information of complete rows, and otherwise from the observed. Ordered items
    /// have a sandwich, and so do others if `rows` gives each group's scores.
    pub fn errors(&self, rows: Option<(&[Columns], &Units)>) -> Errors {
        let (groups, implied) = (0..self.samples.len(), self.all_implied());
        let has_gaps = self.samples.iter().any(|own| matches!(own, Sample::Scored(own) if own.has_gaps()));
        let each = match rows.is_some() || has_gaps {
            true => groups.clone().map(|group| self.observed_information(group)).collect(),
            false => information(&self.structure, &self.samples, &implied, true),
        };
        let scores = groups.map(|group| match &self.samples[group] {
            Sample::Ordered(sample) => {
                let (free, size) = (self.structure.free_in(group), self.samples[group].size());
                let slopes = sample.slopes(&implied[group], &free, true);
                let half = times_slopes(&sample.sampling, &slopes, free.len());
                Some(times_slopes(&half.transpose(), &slopes, free.len()) * size)
            }
            Sample::Scored(_) => {
                rows.map(|(columns, units)| self.score_products(group, &columns[group], units))
            }
        });
        Errors {
            information: Blocks::new(&self.structure, &each).filter(|_| self.unsettled.is_empty()),
            scores: scores.collect(),
        }
    }

    /// What `figures` gives with one of a group's free parameters moved by a step, less what it gives as they are, per unit.
    fn slopes(&self, group: usize, figures: &(dyn Fn(&Implied) -> Vec<f64> + Sync)) -> Vec<Vec<f64>> {
        let now = figures(&self.implied(group));
        let moved = |&place: &usize| {
            let mut values = self.values[group].clone();
            values[place] += STEP;
            let then = figures(&Implied::new(&self.structure, &values));
            then.iter().zip(&now).map(|(then, now)| (then - now) / STEP).collect()
        };
        self.structure.free[group].par_iter().map(moved).collect()
    }

    pub(super) fn observed_information(&self, group: usize) -> Matrix {
        let (sample, free) = (&self.samples[group], self.structure.free_in(group));
        let gradient = |implied: &Implied| match sample.discrepancy(implied) {
            Some(found) => implied.gradient(&found, &free),
            None => vec![f64::NAN; free.len()],
        };
        let slopes = Matrix::from_vec(free.len(), free.len(), self.slopes(group, &gradient).concat());
        (slopes.transpose() + slopes) * (sample.size() / 4.0)
    }

    fn score_products(&self, group: usize, columns: &Columns, units: &Units) -> Matrix {
        let (implied, k, p) = (self.implied(group), self.structure.free[group].len(), units.sds.len());
        let changes =
            Vec::from_iter(self.structure.free_in(group).into_iter().map(|own| implied.change(own)));
        let Some((precision, _)) = inverted(implied.covariances.clone()) else {
            return Matrix::from_element(k, k, f64::NAN);
        };
        let whole = implied.products(&precision);
        let add = |mut sum: Matrix, rows: &std::ops::Range<usize>| {
            let mut rows = units.rows(columns, rows.clone());
            let gaps = Vec::from_iter(
                rows.as_mut_slice().chunks_mut(p).map(|row| centre(row, &implied, &precision)),
            );
            let (pulls, mut scores) =
                (implied.projected(&precision.tr_mul(&rows)), Matrix::zeros(gaps.len(), k));
            for (row, (pull, gaps)) in pulls.column_iter().zip(gaps).enumerate() {
                let lost = gaps.map(|(missing, given)| {
                    (times(&given, &whole.select_rows(&missing)), whole.select_rows(&missing))
                });
                for (place, &Change { u, v, half, shift }) in changes.iter().enumerate() {
                    let expected =
                        whole[(u, v)] - lost.as_ref().map_or(0.0, |(a, b)| a.column(u).dot(&b.column(v)));
                    scores[(row, place)] = half * (pull[u] * pull[v] - expected) + shift * pull[u];
                }
            }
            for (place, own) in scores.column_iter().enumerate() {
                (place..k).for_each(|other| sum[(other, place)] += own.dot(&scores.column(other)));
            }
            sum
        };
        let all = pieces(self.samples[group].n());
        let parts =
            all.par_chunks(all.len().div_ceil(PARTS)).map(|part| part.iter().fold(Matrix::zeros(k, k), add));
        let mut sum: Matrix = parts.collect::<Vec<_>>().into_iter().sum();
        sum.fill_upper_triangle_with_lower_triangle();
        sum
    }

    /// The standard errors of any `figures` of one group, by the delta method.
    pub fn standard_errors(
        &self,
        errors: &Errors,
        group: usize,
        figures: &(dyn Fn(&Implied) -> Vec<f64> + Sync),
    ) -> Vec<f64> {
        let (slopes, structure) = (self.slopes(group, figures), &self.structure);
        let se = |figure: usize| {
            let mut slope = Vector::zeros(structure.unknowns());
            structure.places(group).into_iter().zip(&slopes).for_each(|(at, own)| slope[at] = own[figure]);
            let solved = errors.information.as_ref()?.solve(&slope);
            let part = |(group, scores): (usize, &Matrix)| {
                let own = solved.select_rows(&structure.places(group));
                own.dot(&scores.tr_mul(&own))
            };
            Some(
                errors
                    .scores
                    .as_ref()
                    .map_or(slope.dot(&solved), |all| all.iter().enumerate().map(part).sum())
                    .sqrt(),
            )
        };
        (0..slopes[0].len()).map(|figure| se(figure).unwrap_or(f64::NAN)).collect()
    }
}

impl Errors {
    pub fn are_known(&self) -> bool {
        self.information.is_some()
    }

    /// The trace of the scores' products over the information, which is the number of parameters for normal data.
    pub(super) fn trace(&self) -> f64 {
        let Self { information: Some(information), scores: Some(scores) } = self else { return f64::NAN };
        scores.iter().enumerate().map(|(group, own)| information.inverse_in(group).dot(own)).sum()
    }
}
