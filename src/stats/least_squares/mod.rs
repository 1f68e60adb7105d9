//! Least squares with an intercept, by Householder's QR decomposition of the centred data.
//!
//! Blocks of rows are reduced to triangles and merged in a fixed tree, so no design matrix is ever held
//! whole.

mod errors;
mod groups;
mod influence;
mod nesting;
mod prediction;
mod robust;

use std::ops::Range;
use std::sync::Arc;

pub use errors::Spreads;
pub use groups::SeparateLines;
pub use robust::{Link, Robust, Unsupported};

use super::correlation::unexplained;
use super::model::Term;
use super::moments::{Comoments, Moments, mean};
use super::one_way::FTest;
use super::slices::without;
use super::sum::{pairwise_dot, reduce};

const BLOCK: usize = 1024;
/// A term is redundant if the earlier ones leave less than this share of its spread.
const REDUNDANT: f64 = 1e-11;
/// What rounding alone can leave of a column, as a share of its length.
const ROUNDING: f64 = 16.0 * f64::EPSILON;

/// What is fitted: an outcome and its terms, on the same cases.
#[derive(Clone, Debug)]
pub struct Design {
    pub terms: Vec<Term>,
    pub y: Arc<Vec<f64>>,
}

/// A term that adds nothing to the earlier terms `of`. If there are none, it is constant.
#[derive(Clone, Debug)]
pub struct Redundant {
    pub term: usize,
    pub of: Vec<usize>,
}

/// A matrix as its columns.
type Matrix = Vec<Vec<f64>>;

#[derive(Clone, Debug)]
pub struct Fit {
    pub n: usize,
    /// Of each term, and then of the outcome.
    pub means: Vec<f64>,
    /// R for a column of ones, the centred terms and the centred outcome. The ones take up the means'
    /// rounding.
    triangle: Matrix,
    /// Of the ones and of each term.
    weights: Vec<f64>,
}

impl Design {
    pub fn fit(&self) -> Result<Fit, Redundant> {
        let (n, width) = (self.y.len(), self.terms.len() + 2);
        let means: Vec<f64> = self.terms.iter().map(Term::mean).chain([mean(&self.y)]).collect();
        let stack = |mut upper: Matrix, lower: Matrix| {
            upper.iter_mut().zip(lower).for_each(|(upper, lower)| upper.extend(lower));
            triangular(upper)
        };
        let mut triangle = reduce(0..n, BLOCK, &|rows| triangular(self.block(rows, &means)), &stack);
        let noise = |column: &[f64], mean: f64| ROUNDING * (length(column) + mean.abs() * (n as f64).sqrt());
        for (term, column) in triangle[1..width - 1].iter().enumerate() {
            let spread = length(column);
            if spread.is_finite() && column[term + 1].abs() <= REDUNDANT * spread + noise(column, means[term])
            {
                let weights = back_substitute(&triangle, &column[..=term]);
                let takes_part = |&other: &usize| {
                    (weights[other + 1] * length(&triangle[other + 1])).abs() > 1e-6 * spread
                };
                return Err(Redundant { term, of: (0..term).filter(takes_part).collect() });
            }
        }
        let outcome = &mut triangle[width - 1];
        let is_rounding =
            |part: f64| Moments { n, mean: means[width - 2], squares: part * part }.is_rounding();
        // Where the residuals are only the rounding of the scores, so is any other part of that size.
        let (least, is_exact) = (noise(outcome, 0.0), is_rounding(outcome[width - 1]));
        let is_nothing = |part: f64| part.abs() <= least || is_exact && is_rounding(part);
        outcome[1..].iter_mut().filter(|part| is_nothing(**part)).for_each(|part| *part = 0.0);
        Ok(Fit::new(n, means, triangle))
    }

    fn block(&self, rows: Range<usize>, means: &[f64]) -> Matrix {
        let outcome = Term::Numbers(self.y.clone());
        let centred = self
            .terms
            .iter()
            .chain([&outcome])
            .zip(means)
            .map(|(term, &mean)| term.centred(rows.clone(), mean));
        [vec![1.0; rows.len()]].into_iter().chain(centred).collect()
    }

    pub fn without(&self, case: usize) -> Self {
        Self {
            terms: self.terms.iter().map(|term| term.without(case)).collect(),
            y: Arc::new(without(&self.y, case)),
        }
    }

    pub fn leaving_out(&self, terms: Range<usize>) -> Self {
        Self { terms: [&self.terms[..terms.start], &self.terms[terms.end..]].concat(), y: self.y.clone() }
    }

    /// About `size` cases, spread evenly over all of them.
    pub fn thinned(&self, size: usize) -> Self {
        let cases = || spread_evenly(self.y.len(), size);
        let thinned = |term: &Term| Term::Numbers(Arc::new(cases().map(|case| term.value(case)).collect()));
        Self {
            terms: self.terms.iter().map(thinned).collect(),
            y: Arc::new(cases().map(|case| self.y[case]).collect()),
        }
    }

    pub fn residuals(&self, fit: &Fit) -> Vec<f64> {
        let mut residuals = Vec::with_capacity(fit.n);
        for start in (0..fit.n).step_by(BLOCK) {
            let mut block = self.block(start..fit.n.min(start + BLOCK), &fit.means);
            let mut outcome = block.pop().unwrap_or_default();
            block
                .iter()
                .zip(&fit.weights)
                .for_each(|(column, &weight)| subtract(&mut outcome, weight, column));
            residuals.extend(outcome);
        }
        residuals
    }
}

impl Fit {
    fn new(n: usize, means: Vec<f64>, triangle: Matrix) -> Self {
        let weights = back_substitute(&triangle, &triangle[means.len()][..means.len()]);
        Self { n, means, triangle, weights }
    }

    /// The line of y on x, from their moments alone. Neither is constant.
    pub fn of_line(both: &Comoments) -> Self {
        let (n, r, spread) = (both.x.n, both.r(), both.y.squares.sqrt());
        let triangle = vec![
            vec![(n as f64).sqrt(), 0.0, 0.0],
            vec![0.0, both.x.squares.sqrt(), 0.0],
            vec![0.0, r * spread, unexplained(r).sqrt() * spread],
        ];
        Self::new(n, vec![both.x.mean, both.y.mean], triangle)
    }

    /// A fit by maximum likelihood, as the weighted least squares of its last step, whose errors have an SD of 1.
    ///
    /// `root` has the columns of the upper Cholesky factor of the information. Like the `weights`, they are for a column
    /// of ones and the terms minus their `means`.
    pub fn of_likelihood(n: usize, mut means: Vec<f64>, mut root: Matrix, weights: Vec<f64>) -> Self {
        let mut outcome = vec![0.0; weights.len()];
        root.iter().zip(&weights).for_each(|(column, weight)| subtract(&mut outcome, -weight, column));
        outcome.push((n as f64 - weights.len() as f64).sqrt());
        root.iter_mut().for_each(|column| column.push(0.0));
        root.push(outcome);
        means.push(0.0);
        Self { n, means, triangle: root, weights }
    }

    pub fn slopes(&self) -> &[f64] {
        &self.weights[1..]
    }

    /// The sum of squared deviations of a term, or after the last term of the outcome.
    pub fn squares(&self, term: usize) -> f64 {
        pairwise_dot(&self.triangle[term + 1][1..], &self.triangle[term + 1][1..])
    }

    /// Of a term, or after the last term of the outcome.
    pub fn moments(&self, term: usize) -> Moments {
        Moments { n: self.n, mean: self.means[term], squares: self.squares(term) }
    }

    /// The slope of a term if it and the outcome were standardised.
    pub fn beta(&self, term: usize) -> f64 {
        self.slopes()[term] * (self.squares(term) / self.squares(self.slopes().len())).sqrt()
    }

    /// The test of all the terms together.
    pub fn test(&self) -> FTest {
        let (p, outcome) = (self.slopes().len(), &self.triangle[self.means.len()]);
        let (explained, residual) =
            (pairwise_dot(&outcome[1..=p], &outcome[1..=p]), outcome[p + 1] * outcome[p + 1]);
        FTest { explained, residual, df1: p as f64, df2: self.n as f64 - p as f64 - 1.0 }
    }

    pub fn r2(&self) -> f64 {
        self.test().explained / self.squares(self.slopes().len())
    }

    pub fn adjusted_r2(&self) -> f64 {
        1.0 - self.see() * self.see() / (self.squares(self.slopes().len()) / (self.n as f64 - 1.0))
    }

    /// The standard error of estimate, on n − p − 1; NaN if that is 0.
    pub fn see(&self) -> f64 {
        let FTest { residual, df2, .. } = self.test();
        if df2 < 1.0 { f64::NAN } else { (residual / df2).sqrt() }
    }

    /// The fitted mean where the terms have these values, and its standard error.
    pub fn at(&self, point: &[f64]) -> (f64, f64) {
        self.at_with(point, None)
    }

    pub fn at_with(&self, point: &[f64], robust: Option<&Robust>) -> (f64, f64) {
        let centred = point.iter().zip(&self.means).map(|(value, mean)| value - mean);
        let (change, se) = self.combination(&[1.0].into_iter().chain(centred).collect::<Vec<_>>(), robust);
        let value = self.means[point.len()] + change;
        (if value.abs() <= ROUNDING * change.abs() { 0.0 } else { value }, se)
    }

    /// How much the fitted mean rises when the terms rise by these `steps`, and the standard error of that.
    pub fn rise(&self, steps: &[f64], robust: Option<&Robust>) -> (f64, f64) {
        self.combination(&[&[0.0], steps].concat(), robust)
    }

    /// The intercept and its standard error.
    pub fn intercept(&self) -> (f64, f64) {
        self.at(&vec![0.0; self.slopes().len()])
    }

    /// A term's slope and its standard error.
    pub fn slope(&self, term: usize) -> (f64, f64) {
        self.slope_with(term, None)
    }

    pub fn slope_with(&self, term: usize, robust: Option<&Robust>) -> (f64, f64) {
        self.combination(&self.picking(term), robust)
    }

    /// The factors that pick a term's slope from the weights.
    fn picking(&self, term: usize) -> Vec<f64> {
        (0..self.weights.len()).map(|place| f64::from(place == term + 1)).collect()
    }

    fn combination(&self, factors: &[f64], robust: Option<&Robust>) -> (f64, f64) {
        let (leverage, rotated) = self.rotated(factors);
        let se = robust.map_or_else(|| self.see() * leverage.sqrt(), |robust| robust.se(&rotated));
        (pairwise_dot(factors, &self.weights), se)
    }

    /// The leverage of one centred row, and that row as [`Fit::rotate`] leaves it.
    fn rotated(&self, row: &[f64]) -> (f64, Vec<f64>) {
        let mut block: Matrix = row.iter().map(|&value| vec![value]).collect();
        (self.rotate(&mut block)[0], block.concat())
    }

    /// The leverage and the residual of each row of a centred block.
    fn leverages(&self, mut block: Matrix) -> (Vec<f64>, Vec<f64>) {
        (self.rotate(&mut block), block.pop().unwrap_or_default())
    }

    /// Turns centred rows into rows of Q by forward substitution, and gives their leverages. An outcome after the terms
    /// turns into its residuals.
    fn rotate(&self, block: &mut Matrix) -> Vec<f64> {
        let mut leverages = vec![0.0; block[0].len()];
        for place in 0..self.weights.len() {
            let (done, later) = block.split_at_mut(place + 1);
            let scale = 1.0 / self.triangle[place][place];
            for (value, leverage) in done[place].iter_mut().zip(&mut leverages) {
                *value *= scale;
                *leverage += *value * *value;
            }
            for (column, of_triangle) in later.iter_mut().zip(&self.triangle[place + 1..]) {
                subtract(column, of_triangle[place], &done[place]);
            }
        }
        leverages
    }
}

/// One place from each of about `size` stretches of `0..n`. Its offset varies, or rows that repeat a pattern would give
/// only one kind of case.
fn spread_evenly(n: usize, size: usize) -> impl Iterator<Item = usize> {
    const GOLDEN: f64 = 0.618_033_988_749_895;
    let stride = (n / size).max(1);
    (0..n / stride)
        .map(move |place| place * stride + ((place as f64 * GOLDEN).fract() * stride as f64) as usize)
}

fn length(column: &[f64]) -> f64 {
    pairwise_dot(column, column).sqrt()
}

fn subtract(from: &mut [f64], factor: f64, column: &[f64]) {
    from.iter_mut().zip(column).for_each(|(from, value)| *from -= factor * value);
}

/// The square R of a matrix's QR decomposition.
fn triangular(mut columns: Matrix) -> Matrix {
    let width = columns.len();
    columns.iter_mut().for_each(|column| column.resize(column.len().max(width), 0.0));
    for place in 0..width {
        let (done, later) = columns.split_at_mut(place + 1);
        let mirror = &mut done[place][place..];
        let diagonal = -length(mirror).copysign(mirror[0]);
        mirror[0] -= diagonal;
        let scale = -diagonal * mirror[0];
        if scale != 0.0 {
            for column in later {
                let factor = pairwise_dot(mirror, &column[place..]) / scale;
                subtract(&mut column[place..], factor, mirror);
            }
        }
        done[place].truncate(place);
        done[place].push(diagonal);
        done[place].resize(width, 0.0);
    }
    columns
}

/// Solves the leading part of the triangle for `target`.
fn back_substitute(triangle: &Matrix, target: &[f64]) -> Vec<f64> {
    let mut weights = target.to_vec();
    for place in (0..target.len()).rev() {
        let weight = weights[place] / triangle[place][place];
        subtract(&mut weights[..place], weight, &triangle[place]);
        weights[place] = weight + 0.0;
    }
    weights
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::testing::{assert_close, assert_same_on_any_threads, normal_noise};

    pub fn simulated(seed: u64, n: usize, p: u64) -> Design {
        let terms: Vec<Vec<f64>> = (1..=p).map(|term| normal_noise(seed * 10 + term, n)).collect();
        let mut y = normal_noise(seed * 10, n);
        terms.iter().for_each(|term| subtract(&mut y, 0.5, term));
        Design {
            terms: terms.into_iter().map(|term| Term::Numbers(Arc::new(term))).collect(),
            y: Arc::new(y),
        }
    }

    #[test]
    fn merged_blocks_give_the_line_of_the_moments() {
        let design = simulated(1, 200 * BLOCK + 1, 1);
        let Term::Numbers(x) = &design.terms[0] else { unreachable!() };
        let (fit, both) = (design.fit().unwrap(), Comoments::of(x, &design.y));
        assert_close(fit.slopes()[0], both.slope(), 1e-13);
        assert_close(fit.r2(), both.r() * both.r(), 1e-13);
        assert_close(fit.slope(0).1, Fit::of_line(&both).slope(0).1, 1e-13);
        assert_same_on_any_threads(|| design.fit().unwrap().weights);
    }
}
