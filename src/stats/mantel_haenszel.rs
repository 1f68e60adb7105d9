//! Two groups on one item, among people of the same total: the Mantel-Haenszel comparison, and Mantel's for ratings.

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
    /// `totals` are whole numbers from 0 on.
    pub fn of(totals: &[f64], is_focal: impl Iterator<Item = bool>) -> Self {
        let places: Vec<u32> = totals
            .iter()
            .zip(is_focal)
            .map(|(&total, is_focal)| 2 * total as u32 + u32::from(is_focal))
            .collect();
        let mut sizes = vec![[0.0; 2]; places.iter().max().map_or(0, |&place| place as usize / 2 + 1)];
        places.iter().for_each(|&place| sizes.as_flattened_mut()[place as usize] += 1.0);
        Self { places, sizes }
    }

    /// `scores` are counted from the item's lowest. The first comparison applies only if they are all 0 or 1.
    pub fn compare(&self, scores: impl Iterator<Item = u8>) -> (Comparison, MeanComparison) {
        let mut sums = vec![[[0_u64; 2]; 2]; self.sizes.len()];
        let cells = sums.as_flattened_mut();
        for (&place, score) in self.places.iter().zip(scores.map(u64::from)) {
            let [sum, squares] = &mut cells[place as usize];
            (*sum, *squares) = (*sum + score, *squares + score * score);
        }
        let (mut odds, mut means) = (Comparison::default(), MeanComparison::default());
        for ([first, second], &[reference, focal]) in sums.iter().zip(&self.sizes) {
            let [a, c, squares] = [first[0], second[0], first[1] + second[1]].map(|sum| sum as f64);
            odds.add([a, reference - a, c, focal - c]);
            means.add([reference, focal], [a, c], squares);
        }
        (odds, means)
    }
}

/// Sums over all totals for Mantel's (1963) test and the standardised mean difference (Dorans and Schmitt, 1991).
#[derive(Clone, Copy, Default)]
pub struct MeanComparison {
    /// The focal group's points beyond those expected.
    excess: f64,
    /// The variance of that, if the groups are alike.
    pub variance: f64,
    /// The number in the focal group at totals that both groups have.
    pub matched: f64,
    /// At each of those totals, the focal group's mean minus the other's, times the size of the focal group.
    pub gaps: f64,
    gaps_variance: f64,
    /// The number of people in both groups, the sum of their scores and the sum of the squares.
    everyone: [f64; 3],
}

impl MeanComparison {
    fn add(&mut self, [reference, focal]: [f64; 2], sums: [f64; 2], squares: f64) {
        let (n, sum) = (reference + focal, sums[0] + sums[1]);
        self.everyone = [self.everyone[0] + n, self.everyone[1] + sum, self.everyone[2] + squares];
        if reference * focal == 0.0 {
            return;
        }
        let variance = reference * focal * (n * squares - sum * sum) / (n * n * (n - 1.0));
        self.excess += sums[1] - focal * sum / n;
        self.variance += variance;
        self.matched += focal;
        self.gaps += sums[1] - focal * sums[0] / reference;
        self.gaps_variance += (n / reference).powi(2) * variance;
    }

    /// Of the item, in both groups together.
    pub fn sd(&self) -> f64 {
        let [n, sum, squares] = self.everyone;
        ((squares - sum * sum / n) / (n - 1.0)).sqrt()
    }

    /// The standardised mean difference, in the item's points. What favours the focal group is positive.
    pub fn smd(&self) -> f64 {
        if self.variance > 0.0 { self.gaps / self.matched } else { f64::NAN }
    }

    /// That difference in SDs of the item.
    pub fn effect(&self) -> f64 {
        self.smd() / self.sd()
    }

    /// Of the effect, from the hypergeometric variance of Zwick and Thayer (1996).
    pub fn se(&self) -> f64 {
        if self.variance > 0.0 { self.gaps_variance.sqrt() / self.matched / self.sd() } else { f64::NAN }
    }

    pub fn chi2(&self) -> f64 {
        if self.variance > 0.0 { self.excess * self.excess / self.variance } else { f64::NAN }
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
