//! How well a model fits, and whether one fits worse than another.

use super::errors::Errors;
use super::normal::Units;
use super::scaling::{Scaling, Tails};
use super::{Fitted, Sample};
use crate::stats::distribution::{ChiSquare, Distribution, FisherF};

/// A chi-square test. Its statistic has any scaling already.
#[derive(Clone, Copy, Debug)]
pub struct Difference {
    pub chi2: f64,
    pub df: usize,
}

impl Difference {
    /// NaN without degrees of freedom.
    pub fn p(self) -> f64 {
        if self.df == 0 || self.chi2.is_nan() {
            f64::NAN
        } else {
            ChiSquare { df: self.df as f64 }.upper(self.chi2.max(0.0))
        }
    }

    fn excess(self) -> f64 {
        self.chi2 - self.df as f64
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Indices {
    pub test: Difference,
    /// The test that the items are all unrelated.
    pub baseline: Difference,
    pub scaling: Scaling,
    /// What the RMSEA's noncentrality is divided by.
    size: f64,
    /// What the baseline's noncentrality is multiplied by, to be in the units of the model's.
    pub baseline_unit: f64,
    /// Whether the RMSEA's interval comes from the statistic before it is scaled.
    is_mean_scaled: bool,
}

impl Indices {
    /// Bentler's (1990) comparative fit index.
    pub fn cfi(&self) -> f64 {
        let own = self.test.excess().max(0.0);
        if own == 0.0 { 1.0 } else { 1.0 - own / own.max(self.baseline.excess() * self.baseline_unit) }
    }

    /// Tucker and Lewis's (1973) index. NaN if the baseline fits, or without degrees of freedom.
    pub fn tli(&self) -> f64 {
        let [own, none] = [self.test, self.baseline].map(|test| test.excess() / test.df as f64);
        if none > 0.0 && self.test.df > 0 { 1.0 - own / (none * self.baseline_unit) } else { f64::NAN }
    }

    pub fn rmsea(&self) -> f64 {
        if self.test.df == 0 {
            f64::NAN
        } else {
            (self.test.excess().max(0.0) / (self.test.df as f64 * self.size)).sqrt()
        }
    }

    /// Its usual 90% interval, from the noncentral chi-square distribution (Browne and Cudeck, 1993).
    pub fn rmsea_interval(&self) -> (f64, f64) {
        let Difference { chi2, df } = self.test;
        let spread = df as f64 * if self.is_mean_scaled { self.scaling.factor } else { 1.0 };
        if df == 0 || !(chi2 >= 0.0 && spread > 0.0) {
            return (f64::NAN, f64::NAN);
        }
        let (low, high) =
            FisherF { df1: spread, df2: f64::INFINITY }.noncentrality_interval(chi2 / df as f64, 0.9);
        [low, high].map(|noncentrality| (noncentrality / (spread * self.size)).sqrt()).into()
    }
}

impl Fitted {
    /// `errors` is asked for only if the test is scaled, as it is for ordered items and with `tails`.
    pub fn indices<'a>(&self, errors: impl FnOnce() -> &'a Errors, tails: Option<Tails>) -> Indices {
        let scalings = match tails.is_some() || self.structure.is_ordered() {
            true => self.scalings(errors(), tails, self.baseline_df()),
            false => [Scaling::NONE; 2],
        };
        Indices { is_mean_scaled: tails.is_some(), ..self.scaled_indices(scalings) }
    }

    /// Indices that estimate the same population values whatever the scalings are (Brosseau-Liard, Savalei and Li, 2012;
    /// Brosseau-Liard and Savalei, 2014). The large scalings of a clustered sample would otherwise hide misfit.
    pub(super) fn robust_indices(&self, scalings: [Scaling; 2]) -> Indices {
        let (scaled, [own, of_baseline]) = (self.scaled_indices(scalings), scalings.map(|own| own.factor));
        Indices { size: scaled.size / own, baseline_unit: of_baseline / own, ..scaled }
    }

    fn baseline_df(&self) -> usize {
        self.samples.len() * self.structure.model.items * (self.structure.model.items - 1) / 2
    }

    fn scaled_indices(&self, [scaling, of_baseline]: [Scaling; 2]) -> Indices {
        let (df, groups) = (self.baseline_df(), self.samples.len());
        let unrelated = |sample: &Sample| match sample {
            Sample::Ordered(own) => sample.size() * own.baseline(),
            Sample::Scored(own) => {
                let each =
                    own.margins.iter().map(|margin| margin.n as f64 * (libm::log(margin.variance) + 1.0));
                each.sum::<f64>() - sample.size() * own.least
            }
        };
        let chi2 = if self.structure.df() == 0 { 0.0 } else { scaling.applied(self.chi2) };
        Indices {
            test: Difference { chi2, df: self.structure.df() },
            baseline: Difference { chi2: of_baseline.applied(self.samples.iter().map(unrelated).sum()), df },
            size: self.samples.iter().map(Sample::size).sum::<f64>() / groups as f64,
            baseline_unit: 1.0,
            is_mean_scaled: false,
            scaling,
        }
    }

    /// The standardized root mean square residual, in Bentler's form. It includes any means of scores.
    pub fn srmr(&self) -> f64 {
        let own = |(group, sample): (usize, &Sample)| {
            let (implied, observed, p) =
                (self.implied(group), sample.covariances(), self.structure.model.items);
            let (expected, means) = match sample {
                Sample::Ordered(_) => (implied.correlations(), None),
                Sample::Scored(own) => {
                    (implied.covariances, self.structure.has_means.then(|| &own.means - implied.means))
                }
            };
            let pairs = (0..p).flat_map(|i| (0..=i).map(move |j| (i, j)));
            let pairs = pairs.map(|(i, j)| {
                (observed[(i, j)] - expected[(i, j)]).powi(2) / (observed[(i, i)] * observed[(j, j)])
            });
            let means =
                means.iter().flat_map(|gaps| (0..p).map(|item| gaps[item].powi(2) / observed[(item, item)]));
            let squares = Vec::from_iter(pairs.chain(means));
            sample.n() as f64 * (squares.iter().sum::<f64>() / squares.len() as f64).sqrt()
        };
        self.samples.iter().enumerate().map(own).sum::<f64>() / self.n() as f64
    }

    /// In the items' own units. Ordered items have none.
    pub fn log_likelihood(&self, units: &Units) -> f64 {
        let own = |sample: &super::Scored| {
            let each = sample.margins.iter().zip(&units.sds);
            let constant =
                each.map(|(margin, sd)| margin.n as f64 * libm::log(std::f64::consts::TAU * sd * sd));
            sample.n as f64 * sample.least + constant.sum::<f64>()
        };
        if self.structure.is_ordered() {
            f64::NAN
        } else {
            -(self.chi2 + self.scored().map(own).sum::<f64>()) / 2.0
        }
    }

    /// The test of a `stricter` model, with the items in the same order, against this one. Scaled tests of scores follow
    /// Satorra and Bentler (2001). The statistic is NaN if their scaling comes out negative.
    pub fn difference<'a>(
        &self,
        stricter: &Self,
        scalings: [Scaling; 2],
        errors: impl FnOnce() -> &'a Errors,
    ) -> Difference {
        let [own, other] = [self, stricter].map(|fit| fit.structure.df());
        let (chi2, df) = ((stricter.chi2 - self.chi2).max(0.0), other - own);
        let scaling = match self.structure.is_ordered() {
            _ if df == 0 => Some(Scaling::NONE),
            true => self.shifted_difference(stricter, errors()),
            false => Some(Scaling::of_mean(
                scalings[1].factor * other as f64 - scalings[0].factor * own as f64,
                df,
            )),
        };
        Difference {
            chi2: scaling.filter(|own| own.factor > 0.0).map_or(f64::NAN, |own| own.applied(chi2)),
            df,
        }
    }
}
