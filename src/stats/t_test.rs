//! Student's and Welch's tests of a mean difference, and Cohen's d.

use super::distribution::{Distribution, Normal, StudentT, sd_nodes};
use super::moments::{Divisor, Moments};
use crate::arithmetic::difference;

#[derive(Clone, Copy, Debug)]
pub struct TTest {
    pub difference: f64,
    pub se: f64,
    pub df: f64,
    /// The SD that d is measured in.
    pub sd: f64,
    /// The degrees of freedom of that SD.
    pub sd_df: f64,
    /// The number of cases in one sample whose mean would be as precise as the difference is.
    pub size: f64,
    /// The two sizes, if the samples' variances aren't taken to be equal.
    pub unpooled: Option<[usize; 2]>,
}

impl TTest {
    pub fn one_sample(sample: &Moments, mu: f64) -> Self {
        let (size, sd) = (sample.n as f64, sample.sd(Divisor::NMinusOne));
        Self {
            difference: difference(sample.mean, mu),
            se: sd / size.sqrt(),
            df: size - 1.0,
            sd,
            sd_df: size - 1.0,
            size,
            unpooled: None,
        }
    }

    pub fn pooled([a, b]: &[Moments; 2]) -> Self {
        let (df, size) = ((a.n + b.n) as f64 - 2.0, 1.0 / (1.0 / a.n as f64 + 1.0 / b.n as f64));
        let sd = ((a.squares + b.squares) / df).sqrt();
        Self {
            difference: difference(a.mean, b.mean),
            se: sd / size.sqrt(),
            df,
            sd,
            sd_df: df,
            size,
            unpooled: None,
        }
    }

    pub fn welch(samples: &[Moments; 2]) -> Self {
        let errors = samples.map(|sample| sample.variance(Divisor::NMinusOne) / sample.n as f64);
        let both = errors[0] + errors[1];
        let part = |side: usize| (errors[side] / both).powi(2) / (samples[side].n as f64 - 1.0);
        let unpooled = Some(samples.map(|sample| sample.n));
        Self { se: both.sqrt(), df: 1.0 / (part(0) + part(1)), unpooled, ..Self::pooled(samples) }
    }

    pub fn t(&self) -> f64 {
        self.difference / self.se
    }

    pub fn p(&self) -> f64 {
        StudentT { df: self.df }.two_sided(self.t())
    }

    pub fn critical(&self, level: f64) -> f64 {
        StudentT { df: self.df }.critical(level)
    }

    pub fn interval(&self, level: f64) -> (f64, f64) {
        StudentT { df: self.df }.interval(self.difference, self.se, level)
    }

    pub fn d(&self) -> f64 {
        self.difference / self.sd
    }

    /// The large-sample standard error of d. With unequal variances it is Bonett's (2008), for the pooled SD.
    pub fn d_se(&self) -> f64 {
        let Some(sizes) = self.unpooled else {
            return libm::hypot(self.size.recip().sqrt(), self.d() / (2.0 * self.sd_df).sqrt());
        };
        let of_sd: f64 = sizes.iter().map(|&n| 1.0 / (8.0 * (n as f64 - 1.0))).sum();
        libm::hypot(self.se / self.sd, self.d() * of_sd.sqrt())
    }

    /// The exact interval of d, from the noncentral t distribution, or Bonett's with unequal variances.
    pub fn d_interval(&self, level: f64) -> (f64, f64) {
        if self.unpooled.is_some() {
            return Normal.interval(self.d(), self.d_se(), level);
        }
        let (root, tail) = (self.size.sqrt(), (1.0 - level) / 2.0);
        let lowest = |t: f64| highest_centre(-t, self.sd_df, tail) / -root;
        (lowest(self.d() * root), -lowest(-self.d() * root))
    }
}

/// The noncentrality at which the share `tail` of all t ratios fall below `t`.
///
/// That share is the mean of Φ(t·S − δ) over the sample's SD S, taken by the trapezoid rule in ln S.
fn highest_centre(t: f64, df: f64, tail: f64) -> f64 {
    let nodes = sd_nodes(df, 4.0 * t.abs().max((2.0 * df).sqrt()).max(2.0));
    let wanted = tail * nodes.iter().map(|(_, weight)| weight).sum::<f64>();
    let ends = [0, nodes.len() - 1].map(|place| t * nodes[place].0);
    let (mut low, mut high) = (ends[0].min(ends[1]) - 10.0, ends[0].max(ends[1]) + 10.0);
    for _ in 0..48 {
        let middle = low.midpoint(high);
        let below: f64 = nodes.iter().map(|(sd, weight)| weight * Normal.cdf(t * sd - middle)).sum();
        *(if below > wanted { &mut low } else { &mut high }) = middle;
    }
    low.midpoint(high)
}
