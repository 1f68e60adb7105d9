//! Bland and Altman's (1986) limits of agreement.

use crate::stats::distribution::{Distribution, FisherF, Normal, StudentT};
use crate::stats::moments::{Divisor, Moments};

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub bias: f64,
    pub sd: f64,
    /// How many SDs lie between the bias and either limit.
    pub z: f64,
    n: f64,
}

/// Each `side` is -1 for the lower limit, 0 for the bias and 1 for the upper limit.
impl Limits {
    /// The limits that hold this `share` of normal differences.
    pub fn of(differences: &Moments, share: f64) -> Self {
        let sd = differences.sd(Divisor::NMinusOne);
        Self { bias: differences.mean, sd, z: Normal.critical(share), n: differences.n as f64 }
    }

    pub fn at(&self, side: f64) -> f64 {
        self.bias + side * self.z * self.sd
    }

    /// That of Bland and Altman (1999).
    pub fn se(&self, side: f64) -> f64 {
        self.sd * (1.0 / self.n + (side * self.z).powi(2) / (2.0 * (self.n - 1.0))).sqrt()
    }

    /// The value ± t·SE, which is exact for the bias.
    pub fn t_interval(&self, side: f64, level: f64) -> (f64, f64) {
        StudentT { df: self.n - 1.0 }.interval(self.at(side), self.se(side), level)
    }

    /// Zou's (2013) interval of a limit, which joins those of the mean and the SD and so reaches further outwards.
    pub fn mover_interval(&self, side: f64, level: f64) -> (f64, f64) {
        let (variance, tail) = (FisherF { df1: self.n - 1.0, df2: f64::INFINITY }, (1.0 - level) / 2.0);
        let of_mean = Normal.critical(level) / self.n.sqrt();
        let [inwards, outwards] = [variance.upper_quantile(tail), variance.quantile(tail)]
            .map(|ratio| self.sd * libm::hypot(of_mean, self.z * (1.0 - ratio.sqrt().recip())));
        let (down, up) = if side < 0.0 { (outwards, inwards) } else { (inwards, outwards) };
        (self.at(side) - down, self.at(side) + up)
    }
}
