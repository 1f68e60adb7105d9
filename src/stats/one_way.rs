//! The sums of squares between and within groups.

use super::distribution::{Distribution, FisherF};
use super::moments::{Divisor, Moments, mean};
use super::sum::sum;

const MATERIAL_VARIANCE_RATIO: f64 = 2.0;
/// The chance that some pair of equal spreads is called unequal.
const CLEAR_SPREADS: f64 = 0.03;
/// A tiny group often has the most extreme spread and yet proves nothing, so the groups from each of these sizes on
/// are compared too.
const LEAST_SIZES: [usize; 5] = [2, 3, 5, 10, 30];

#[derive(Clone, Debug)]
pub struct OneWay {
    pub groups: Vec<Moments>,
    pub n: usize,
    pub mean: f64,
    pub between: f64,
    pub within: f64,
}

impl OneWay {
    /// `codes` gives each value's group, from 0 to below `groups`. No group is empty.
    pub fn of(values: &[f64], codes: &[u32], groups: usize) -> Self {
        // Group means that are taken about the grand mean keep the digits in which they differ.
        let (n, origin) = (values.len(), mean(values));
        let members = split(values.iter().map(|value| value - origin), codes, groups);
        let mut groups: Vec<Moments> = members.iter().map(|members| Moments::of(members)).collect();
        let total = |term: &dyn Fn(&Moments) -> f64| sum(&groups.iter().map(term).collect::<Vec<_>>());
        let drift = total(&|group| group.n as f64 * group.mean) / n as f64;
        let between = total(&|group| group.n as f64 * (group.mean - drift) * (group.mean - drift));
        groups
            .iter_mut()
            .for_each(|group| *group = Moments { mean: group.mean + origin, ..*group }.settled());
        let within = sum(&groups.iter().map(|group| group.squares).collect::<Vec<_>>());
        // Means that differ only by rounding are equal.
        let is_constant = Moments { n, mean: origin, squares: between + within }.is_rounding();
        let between = if is_constant || between < within * 1e-30 { 0.0 } else { between };
        Self { groups, n, mean: origin, between, within }
    }

    /// Each of the `values` that these are the sums of, minus its group's mean.
    pub fn deviations(&self, values: &[f64], codes: &[u32]) -> Vec<f64> {
        values.iter().zip(codes).map(|(value, &code)| value - self.groups[code as usize].mean).collect()
    }

    pub fn total(&self) -> f64 {
        self.between + self.within
    }

    /// The moments of all cases together.
    pub fn whole(&self) -> Moments {
        Moments { n: self.n, mean: self.mean, squares: self.total() }
    }

    pub fn eta_squared(&self) -> f64 {
        self.between / self.total()
    }

    /// The share of the variance between the groups, less what chance adds to it. It may be negative.
    pub fn omega_squared(&self) -> f64 {
        let FTest { df1, df2, .. } = self.test();
        (self.between - df1 * self.within / df2) / (self.total() + self.within / df2)
    }

    /// Welch's test, which lets the groups differ in spread. It needs some spread in each.
    pub fn welch(&self) -> Option<FTest> {
        let weight = |group: &Moments| group.n as f64 / group.variance(Divisor::NMinusOne);
        let total = |term: &dyn Fn(&Moments) -> f64| sum(&self.groups.iter().map(term).collect::<Vec<_>>());
        let (k, weights) = (self.groups.len() as f64, total(&weight));
        let centre = total(&|group| weight(group) / weights * (group.mean - self.mean));
        let explained = total(&|group| weight(group) * (group.mean - self.mean - centre).powi(2));
        let unevenness = total(&|group| (1.0 - weight(group) / weights).powi(2) / (group.n as f64 - 1.0));
        let df2 = (k * k - 1.0) / (3.0 * unevenness);
        let residual = df2 + 2.0 * (k - 2.0) / 3.0;
        weights.is_finite().then_some(FTest { explained, residual, df1: k - 1.0, df2 })
    }

    pub fn test(&self) -> FTest {
        let (k, n) = (self.groups.len() as f64, self.n as f64);
        FTest { explained: self.between, residual: self.within, df1: k - 1.0, df2: n - k }
    }
}

/// The values of each group, in their order.
pub fn split<T>(values: impl Iterator<Item = T>, codes: &[u32], groups: usize) -> Vec<Vec<T>> {
    let mut sizes = vec![0; groups];
    codes.iter().for_each(|&code| sizes[code as usize] += 1);
    let mut members: Vec<Vec<T>> = sizes.into_iter().map(Vec::with_capacity).collect();
    values.zip(codes).for_each(|(value, &code)| members[code as usize].push(value));
    members
}

/// The places of the narrowest and the widest group, if their spreads differ clearly and by enough to upset a
/// test that pools them.
pub fn unequal_spreads(groups: &[Moments]) -> Option<[usize; 2]> {
    let variance = |place: usize| groups[place].variance(Divisor::NMinusOne);
    let ends = |least: usize| {
        let places = (0..groups.len()).filter(|&place| groups[place].n >= least);
        let order = |a: &usize, b: &usize| variance(*a).total_cmp(&variance(*b));
        Some([places.clone().min_by(order)?, places.max_by(order)?])
    };
    let differ = |[narrowest, widest]: [usize; 2]| {
        let (ratio, k) = (variance(widest) / variance(narrowest), groups.len() as f64);
        let [df1, df2] = [widest, narrowest].map(|place| groups[place].n as f64 - 1.0);
        ratio >= MATERIAL_VARIANCE_RATIO && FisherF { df1, df2 }.upper(ratio) * k * (k - 1.0) < CLEAR_SPREADS
    };
    ends(LEAST_SIZES[0]).filter(|_| LEAST_SIZES.into_iter().filter_map(ends).any(differ))
}

/// The test of an explained sum of squares against a residual one.
#[derive(Clone, Copy, Debug)]
pub struct FTest {
    pub explained: f64,
    pub residual: f64,
    pub df1: f64,
    pub df2: f64,
}

impl FTest {
    /// Infinite if nothing is left over, and NaN if nothing could be.
    pub fn f(&self) -> f64 {
        if self.df2 < 1.0 { f64::NAN } else { self.explained / self.df1 / (self.residual / self.df2) }
    }

    pub fn p(&self) -> f64 {
        FisherF { df1: self.df1, df2: self.df2 }.upper(self.f())
    }

    /// The explained part of the two sums: partial eta squared.
    pub fn share(&self) -> f64 {
        self.explained / (self.explained + self.residual)
    }

    /// The interval of the population's share, from the noncentral F distribution (Smithson, 2001).
    pub fn share_interval(&self, level: f64) -> (f64, f64) {
        let ends = FisherF { df1: self.df1, df2: self.df2 }.noncentrality_interval(self.f(), level);
        <[f64; 2]>::from(ends).map(|end| end / (end + self.df1 + self.df2 + 1.0)).into()
    }

    /// The share of the variance that is explained on average when there is nothing to explain.
    pub fn chance_share(&self) -> f64 {
        self.df1 / (self.df1 + self.df2)
    }
}

/// The bin of each distinct value, given their `counts` in ascending order, so that the bins hold about
/// equally many cases. Equal values stay together, so there may be fewer bins than asked for.
pub fn equal_bins(counts: &[usize], bins: usize) -> Vec<u32> {
    let n: usize = counts.iter().sum();
    let (mut below, mut last_slot, mut used) = (0, None, 0);
    let bin = |&count: &usize| {
        let slot = Some((2 * below + count) as u128 * bins as u128 / (2 * n) as u128);
        used += u32::from(slot != last_slot);
        (below, last_slot) = (below + count, slot);
        used - 1
    };
    counts.iter().map(bin).collect()
}
