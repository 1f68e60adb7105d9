//! The Mantel-Haenszel comparison of two groups on one item, among people of the same total.

use super::distribution::{Distribution, Normal};

/// Turns a log odds ratio into the delta scale of ETS, on which what favours the focal group is positive.
pub const DELTA_PER_LOGIT: f64 = -2.35;

/// Each person's group and total, and how many people share them.
pub struct Strata {
    /// Twice the total, and 1 more in the focal group.
    places: Vec<u32>,
    /// For each total, the reference group's size and the focal group's.
    pub sizes: Vec<[f64; 2]>,
}

impl Strata {
    /// `totals` are whole numbers from 0 to `most`.
    pub fn of(totals: &[f64], is_focal: impl Iterator<Item = bool>, most: usize) -> Self {
        let places: Vec<u32> = totals
            .iter()
            .zip(is_focal)
            .map(|(&total, is_focal)| 2 * total as u32 + u32::from(is_focal))
            .collect();
        let mut sizes = vec![[0.0; 2]; most + 1];
        places.iter().for_each(|&place| sizes.as_flattened_mut()[place as usize] += 1.0);
        Self { places, sizes }
    }

    pub fn group_sizes(&self) -> [f64; 2] {
        [0, 1].map(|group| self.sizes.iter().map(|sizes| sizes[group]).sum())
    }

    pub fn mean_totals(&self) -> [f64; 2] {
        let sum =
            |group: usize| (0..).zip(&self.sizes).map(|(total, n)| f64::from(total) * n[group]).sum::<f64>();
        [0, 1].map(|group| sum(group) / self.group_sizes()[group])
    }

    pub fn compare(&self, passes: impl Iterator<Item = bool>) -> Comparison {
        let mut passed = vec![[0_u32; 2]; self.sizes.len()];
        let cells = passed.as_flattened_mut();
        self.places
            .iter()
            .zip(passes)
            .for_each(|(&place, passes)| cells[place as usize] += u32::from(passes));
        let mut sums = Comparison::default();
        for (passed, &[reference, focal]) in passed.iter().zip(&self.sizes) {
            let [a, c] = passed.map(f64::from);
            sums.add([a, reference - a, c, focal - c]);
        }
        sums
    }
}

/// Sums over the 2 × 2 tables of all totals.
#[derive(Clone, Copy, Default)]
pub struct Comparison {
    /// How many passed, in the reference group and in the focal one.
    pub passed: [f64; 2],
    /// Σad/n and Σbc/n, whose difference is also the reference group's passes beyond those expected.
    pub products: [f64; 2],
    /// The variance of that difference, if the groups are alike.
    pub variance: f64,
    /// Each of the products, weighted by (a + d)/n.
    agreeing: [f64; 2],
    /// Both products over n.
    correction: f64,
}

impl Comparison {
    fn add(&mut self, [a, b, c, d]: [f64; 4]) {
        let n = a + b + c + d;
        self.passed = [self.passed[0] + a, self.passed[1] + c];
        if n < 2.0 {
            return;
        }
        for (side, product) in [a * d / n, b * c / n].into_iter().enumerate() {
            self.products[side] += product;
            self.agreeing[side] += product * (a + d) / n;
            self.correction += product / n;
        }
        self.variance += (a + b) * (c + d) * (a + c) * (b + d) / (n * n * (n - 1.0));
    }

    /// The reference group's odds of passing over the focal group's. It may be 0, infinite or NaN.
    pub fn odds_ratio(&self) -> f64 {
        self.products[0] / self.products[1]
    }

    pub fn delta(&self) -> f64 {
        DELTA_PER_LOGIT * libm::log(self.odds_ratio()) + 0.0
    }

    /// Of delta, after Robins, Breslow and Greenland (1986). NaN unless delta is finite.
    pub fn se(&self) -> f64 {
        let ([r, s], [pr, ps]) = (self.products, self.agreeing);
        -DELTA_PER_LOGIT * ((pr / (r * r) + (ps + r - pr) / (r * s) + (s - ps) / (s * s)) / 2.0).sqrt()
    }

    /// With the continuity correction, unless that is larger than the difference, as in R.
    pub fn chi2(&self) -> f64 {
        let gap = (self.products[0] - self.products[1]).abs();
        (if gap >= 0.5 { gap - 0.5 } else { gap }).powi(2) / self.variance
    }

    pub fn p(&self) -> f64 {
        Normal.two_sided(self.chi2().sqrt())
    }

    /// The one-sided p-value of the test that delta is no further from 0 than `size`. An infinite delta has no
    /// standard error, so it gets the score test of Sato (1990).
    pub fn p_beyond(&self, size: f64) -> f64 {
        if self.delta().is_finite() {
            return Normal.upper((self.delta().abs() - size) / self.se());
        }
        let ([r, s], [pr, ps]) = (self.products, self.agreeing);
        let ratio = libm::exp(-size / DELTA_PER_LOGIT);
        Normal.upper((r + s) / (ratio * (ps + r - pr + self.correction)).sqrt())
    }
}
