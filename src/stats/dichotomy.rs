//! Correlations in which a variable has only two values.

use super::correlation::unexplained;
use super::distribution::{Distribution, Normal};
use super::sum::sum_pairs_by;

/// Tate's (1954) variance of the point-biserial r, over that of Pearson's r. `p` is one group's share.
pub fn tate_factor(r: f64, p: f64) -> f64 {
    1.0 - 1.5 * r * r + r * r / (4.0 * p * (1.0 - p))
}

/// The height of the normal curve where it cuts off the share `p`.
pub fn ordinate(p: f64) -> f64 {
    Normal.density(Normal.quantile(p))
}

/// The biserial r over the point-biserial: √(pq) / h.
pub fn biserial_factor(p: f64) -> f64 {
    (p * (1.0 - p)).sqrt() / ordinate(p)
}

/// Soper's (1914) approximate standard error of the biserial r; NaN beyond ±1.
pub fn biserial_se(r: f64, p: f64, n: f64) -> f64 {
    if r.abs() > 1.0 || n < 3.0 { f64::NAN } else { (biserial_factor(p) - r * r) / n.sqrt() }
}

/// Jacobs and Viechtbauer's (2017) interval, on the scale where Soper's error is constant; NaN beyond ±1.
pub fn biserial_interval(r: f64, p: f64, n: f64, level: f64) -> (f64, f64) {
    if r.abs() > 1.0 || n < 4.0 {
        return (f64::NAN, f64::NAN);
    }
    let scale = biserial_factor(p).sqrt();
    let (z, margin) = (libm::atanh(r / scale), scale * Normal.critical(level) / (n - 1.0).sqrt());
    let back = |z: f64| (scale * libm::tanh(z)).clamp(-1.0, 1.0);
    (back(z - margin), back(z + margin))
}

/// The counts of a 2 × 2 table: yes on both, on the first only, on the second only, and on neither.
#[derive(Clone, Copy, Debug)]
pub struct Fourfold(pub [f64; 4]);

impl Fourfold {
    /// From two columns of 0 and 1.
    pub fn of(x: &[f64], y: &[f64]) -> Self {
        let [both, first, second] = sum_pairs_by(x, y, |x, y| [x * y, x, y]);
        Self([both, first - both, second - both, x.len() as f64 - first - second + both])
    }

    pub fn n(&self) -> f64 {
        self.0.iter().sum()
    }

    /// Yes and no on the first variable, then yes and no on the second.
    pub fn margins(&self) -> [f64; 4] {
        let [a, b, c, d] = self.0;
        [a + b, c + d, a + c, b + d]
    }

    /// The fewest cases that a cell would hold if the two were unrelated.
    pub fn least_expected(&self) -> f64 {
        let [yes, no, other_yes, other_no] = self.margins();
        yes.min(no) * other_yes.min(other_no) / self.n()
    }

    /// The numerator and the denominator of phi.
    pub fn parts(&self) -> [f64; 2] {
        let ([a, b, c, d], [yes, no, other_yes, other_no]) = (self.0, self.margins());
        [a * d - b * c, ((yes * no) * (other_yes * other_no)).sqrt()]
    }

    pub fn phi(&self) -> f64 {
        let [top, bottom] = self.parts();
        (top / bottom).clamp(-1.0, 1.0)
    }

    /// The furthest from 0 that phi could be, in its own direction, with these margins.
    pub fn limit(&self) -> f64 {
        let [yes, no, other_yes, other_no] = self.margins();
        let ratio = yes / no * if self.phi() < 0.0 { other_yes / other_no } else { other_no / other_yes };
        ratio.min(1.0 / ratio).sqrt().copysign(self.phi())
    }

    /// Yule's (1912) standard error; NaN for a perfect relation, where it would claim certainty.
    pub fn se(&self) -> f64 {
        let (phi, [yes, no, other_yes, other_no]) = (self.phi(), self.margins());
        let [u, v] = [(yes, no), (other_yes, other_no)].map(|(yes, no)| (yes - no) / (yes * no).sqrt());
        let variance =
            unexplained(phi) + (phi + phi * phi * phi / 2.0) * u * v - 0.75 * phi * phi * (u * u + v * v);
        if phi.abs() == 1.0 { f64::NAN } else { (variance / self.n()).sqrt() }
    }

    /// Of the chi-square test, without a correction for continuity.
    pub fn p(&self) -> f64 {
        Normal.two_sided(self.phi() * self.n().sqrt())
    }
}
