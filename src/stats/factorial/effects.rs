//! The F tests of main effects, interactions and simple effects.

use super::{CellMeans, Correction, Sphericity};
use crate::stats::model::algebra::{Matrix, Vector, times};
use crate::stats::moments::Divisor;
use crate::stats::one_way::FTest;

/// What a test or a mean does with one factor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Compared,
    /// Its levels count equally, however many cases each has.
    Averaged,
    At(usize),
}

impl Part {
    /// A column of weights for each degree of freedom. Comparisons are Helmert's, at right angles and of length 1.
    pub fn weights(self, levels: usize) -> Matrix {
        match self {
            Self::Averaged => Matrix::from_element(levels, 1, 1.0 / levels as f64),
            Self::At(own) => Matrix::from_fn(levels, 1, |level, _| f64::from(level == own)),
            Self::Compared => Matrix::from_fn(levels, levels - 1, |level, column| {
                let earlier = column as f64 + 1.0;
                let weight = if level == column + 1 { -earlier } else { f64::from(level <= column) };
                weight / (earlier * (earlier + 1.0)).sqrt()
            }),
        }
    }
}

#[derive(Clone)]
pub struct Effect {
    pub parts: Vec<Part>,
    /// Before any correction for sphericity.
    pub test: FTest,
    /// If it compares measures of the same people on more than one degree of freedom, and has some error.
    pub sphericity: Option<Sphericity>,
}

impl Effect {
    /// The places of the factors that it compares.
    pub fn factors(&self) -> Vec<usize> {
        (0..self.parts.len()).filter(|&factor| self.parts[factor] == Part::Compared).collect()
    }

    pub fn epsilon(&self, correction: Correction) -> f64 {
        self.sphericity.map_or(1.0, |sphericity| sphericity.epsilon(correction))
    }

    pub fn corrected(&self, correction: Correction) -> FTest {
        let [df1, df2] = [self.test.df1, self.test.df2].map(|df| (df * self.epsilon(correction)).max(1.0));
        FTest { df1, df2, ..self.test }
    }
}

/// The sets of `count` factors, starting with the empty one: single factors, then pairs, and so on.
fn sets(count: usize) -> Vec<Vec<Part>> {
    let mut masks = Vec::from_iter(0..1_u32 << count);
    masks.sort_by_key(|mask| mask.count_ones());
    let part =
        |mask: u32, factor: usize| if mask >> factor & 1 == 1 { Part::Compared } else { Part::Averaged };
    masks.into_iter().map(|mask| (0..count).map(|factor| part(mask, factor)).collect()).collect()
}

/// Every effect of so many crossed factors. Those that share an error stand together, and the ones between people first.
pub fn all_effects(between: usize, within: usize) -> Vec<Vec<Part>> {
    let with = |own: Vec<Part>| sets(between).into_iter().map(move |groups| [groups, own.clone()].concat());
    sets(within).into_iter().flat_map(with).skip(1).collect()
}

impl CellMeans {
    /// The weights of the groups, and those of the measures.
    pub(super) fn contrasts(&self, parts: &[Part]) -> [Matrix; 2] {
        [0..self.between, self.between..parts.len()].map(|factors| {
            let each = factors.map(|factor| parts[factor].weights(self.levels[factor]));
            each.fold(Matrix::identity(1, 1), |outer, inner| outer.kronecker(&inner))
        })
    }

    pub fn effect(&self, parts: &[Part]) -> Effect {
        let [groups, mut measures] = self.contrasts(parts);
        measures.column_iter_mut().for_each(|mut column| column /= column.norm());
        let estimates = groups.tr_mul(&times(&self.means, &measures));
        let explained = (groups.tr_mul(&times(&self.variances, &groups)).cholesky())
            .map_or(f64::NAN, |factor| estimates.dot(&factor.solve(&estimates)));
        let errors = self.error_products(&measures);
        let has_error = errors.trace() > self.least_error(&measures.transpose());
        let test = FTest {
            explained: if explained <= self.noise { 0.0 } else { explained },
            residual: if has_error { errors.trace() } else { 0.0 },
            df1: (groups.ncols() * measures.ncols()) as f64,
            df2: self.df * measures.ncols() as f64,
        };
        let sphericity =
            (has_error && measures.ncols() > 1).then(|| Sphericity::of(errors, self.df, measures.nrows()));
        Effect { parts: parts.into(), test, sphericity }
    }

    /// Welch's test as Johansen (1980) extended it to any effect. It needs several cases in each group.
    pub fn welch(&self, parts: &[Part]) -> Option<FTest> {
        let (own, [groups, _]) = (self.groups.as_ref()?, self.contrasts(parts));
        let variances = own.iter().map(|group| group.variance(Divisor::NMinusOne) / group.n as f64);
        let variances = Vector::from_iterator(own.len(), variances);
        let scaled = groups.map_with_location(|group, _, weight| weight * variances[group]);
        let factor = groups.tr_mul(&scaled).cholesky()?;
        let (estimates, solved) = (groups.tr_mul(&self.means), factor.solve(&groups.transpose()));
        let instability = |group: usize| {
            scaled.row(group).transpose().dot(&solved.column(group)).powi(2) / (own[group].n as f64 - 1.0)
        };
        let (a, df1) = ((0..own.len()).map(instability).sum::<f64>(), groups.ncols() as f64);
        let f = estimates.dot(&factor.solve(&estimates)) / (df1 + 2.0 * a - 6.0 * a / (df1 + 2.0));
        let df2 = df1 * (df1 + 2.0) / (3.0 * a);
        Some(FTest { explained: f * df1, residual: df2, df1, df2 }).filter(|test| test.f().is_finite())
    }
}
