//! Score tests: how much the fit would gain if a fixed or shared parameter were freed.

use rayon::prelude::*;

use super::blocks::Blocks;
use super::fit::{discrepancy, information};
use super::{Fitted, Parameter};
use crate::stats::covariance::distinct_pairs;

/// A parameter with less than this share of information of its own couldn't be identified.
const LEAST_OWN: f64 = 1e-8;

#[derive(Clone, Copy, Debug)]
pub struct Modification {
    pub parameter: Parameter,
    pub chi2: f64,
    /// The value that it is expected to take, standardized as [`super::Implied::standardized`] has it.
    pub change: f64,
}

impl Fitted {
    /// The further loadings, and then the correlations of residuals, that a model of one group could have.
    pub fn candidates(&self) -> Vec<Parameter> {
        let (model, present) = (&self.structure.model, &self.structure.parameters);
        let loadings = (0..model.factors.len())
            .flat_map(|factor| (0..model.items).map(move |item| Parameter::Loading { item, factor }));
        let pairs = distinct_pairs(model.items).filter(|&(i, j)| !model.correlated.contains(&[i, j]));
        loadings
            .filter(|own| !present.contains(own))
            .chain(pairs.map(|(i, j)| Parameter::Residuals(i, j)))
            .collect()
    }

    /// Sörbom's (1989) indices, largest first. Unless they must be `exact`, missing answers count as if they were given.
    pub fn modifications(&self, candidates: &[Parameter], exact: bool) -> Vec<Modification> {
        let (sample, implied, free) = (&self.samples[0], self.implied(0), self.structure.free_in(0));
        let (found, k) = (sample.information(&implied, &free, candidates, exact), free.len());
        let (Some(factor), Some(misfit)) =
            (found.crossed.columns(0, k).into_owned().cholesky(), sample.discrepancy(&implied))
        else {
            return vec![];
        };
        let sd = |item: usize| implied.covariances[(item, item)].sqrt();
        let own = |(place, (&parameter, slope)): (usize, (&Parameter, f64))| {
            let mut followed = found.crossed.column(k + place).into_owned();
            factor.l_dirty().solve_lower_triangular_mut(&mut followed);
            let left = Some(found.own[place] - followed.norm_squared())
                .filter(|left| *left > LEAST_OWN * found.own[place])?;
            let unit = match parameter {
                Parameter::Loading { item, factor } => sd(item) / implied.factors[(factor, factor)].sqrt(),
                Parameter::Residuals(i, j) => {
                    (implied.residuals[(i, i)] * implied.residuals[(j, j)]).abs().sqrt()
                }
                _ => 1.0,
            };
            Some(Modification {
                parameter,
                chi2: sample.size() * slope * slope / (4.0 * left),
                change: -slope / (2.0 * left * unit),
            })
        };
        let slopes = implied.gradient(&misfit, candidates);
        let mut all: Vec<_> = candidates.par_iter().zip(slopes).enumerate().filter_map(own).collect();
        all.sort_by(|a, b| b.chi2.total_cmp(&a.chi2));
        all
    }

    /// What the unscaled chi-square is expected to lose if each group has its own parameters for `item`.
    pub fn gain_from_releasing(&self, item: usize) -> f64 {
        let structure =
            self.structure.with(self.structure.equal, [&self.structure.released[..], &[item]].concat());
        let implied = self.all_implied();
        let solved = discrepancy(&structure, &self.samples, &implied).and_then(|(_, gradient)| {
            let blocks = Blocks::new(&structure, &information(&structure, &self.samples, &implied, false))?;
            Some(blocks.solve(&gradient).dot(&gradient) / 4.0)
        });
        solved.unwrap_or(f64::NAN)
    }
}
