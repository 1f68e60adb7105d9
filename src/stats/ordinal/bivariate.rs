//! The standard bivariate normal distribution, by the method of Genz (2004).

use std::f64::consts::TAU;

use crate::stats::correlation::unexplained;
use crate::stats::distribution::{Distribution, Normal};

/// The positive nodes of a Gauss-Legendre rule, with their weights.
type Rule = &'static [(f64, f64)];
const SIX: Rule = &[
    (0.2386191860831969, 0.46791393457269104),
    (0.6612093864662645, 0.3607615730481387),
    (0.9324695142031519, 0.17132449237917027),
];
const TWELVE: Rule = &[
    (0.1252334085114689, 0.2491470458134027),
    (0.3678314989981802, 0.2334925365383546),
    (0.5873179542866175, 0.20316742672306573),
    (0.7699026741943047, 0.16007832854334642),
    (0.9041172563704748, 0.10693932599531907),
    (0.9815606342467192, 0.04717533638651141),
];
const TWENTY: Rule = &[
    (0.07652652113349734, 0.15275338713072628),
    (0.22778585114164507, 0.14917298647260424),
    (0.37370608871541955, 0.1420961093183824),
    (0.5108670019508271, 0.1316886384491769),
    (0.636053680726515, 0.1181945319615186),
    (0.7463319064601508, 0.1019301198172407),
    (0.8391169718222188, 0.08327674157670471),
    (0.912234428251326, 0.06267204833410879),
    (0.9639719272779138, 0.040601429800386446),
    (0.993128599185095, 0.017614007139150893),
];

/// From this correlation on, the integral is taken from 1 and not from 0.
const STEEP: f64 = 0.925;
/// How often the first panel of [`Bivariate::remote_cell`] is halved.
const HALVINGS: i32 = 30;

/// Nodes from 0 to 1, with weights that add up to 1.
fn nodes(rule: Rule) -> impl Iterator<Item = (f64, f64)> {
    rule.iter().flat_map(|&(x, weight)| [1.0 - x, 1.0 + x].map(|x| (x / 2.0, weight / 2.0)))
}

/// Minus the exponent of the density, in a form that keeps its digits near ±1.
fn exponent([h, k]: [f64; 2], one_less_r: f64, one_more_r: f64) -> f64 {
    ((h - k) * (h - k) / one_less_r + (h + k) * (h + k) / one_more_r) / 4.0
}

/// What all points share at one correlation, which lies strictly between -1 and 1.
pub struct Bivariate {
    r: f64,
    /// At each node of the integral over asin(r): the sine, 1 / cos² and the weight.
    angles: Vec<[f64; 3]>,
}

impl Bivariate {
    pub fn new(r: f64) -> Self {
        let rule = match r.abs() {
            ..0.3 => SIX,
            ..0.75 => TWELVE,
            ..STEEP => TWENTY,
            _ => &[],
        };
        let end = libm::asin(r);
        let angle = |(x, weight): (f64, f64)| {
            let sine = libm::sin(end * x);
            [sine, 1.0 / unexplained(sine), weight * end / TAU]
        };
        Self { r, angles: nodes(rule).map(angle).collect() }
    }

    /// The density, which is also the slope of [`Self::excess`] in r.
    pub fn density(&self, point: [f64; 2]) -> f64 {
        libm::exp(-exponent(point, 1.0 - self.r, 1.0 + self.r)) / (TAU * unexplained(self.r).sqrt())
    }

    /// P(X < h, Y < k), less what it would be if X and Y were independent.
    pub fn excess(&self, [h, k]: [f64; 2]) -> f64 {
        if self.angles.is_empty() {
            let sign = self.r.signum();
            let k = sign * k;
            return sign * (Normal.upper(h.max(k)) * Normal.cdf(h.min(k)) - self.short_of_perfect(h, k));
        }
        let (product, squares) = (h * k, (h * h + k * k) / 2.0);
        let term =
            |&[sine, secant, weight]: &[f64; 3]| weight * libm::exp((sine * product - squares) * secant);
        self.angles.iter().map(term).sum()
    }

    /// The integral of the density over the correlations from |r| to 1: a series, and quadrature for what it misses.
    fn short_of_perfect(&self, h: f64, k: f64) -> f64 {
        let (a2, b2, hk) = (unexplained(self.r), (h - k) * (h - k), h * k);
        let (a, b, c, d) = (a2.sqrt(), b2.sqrt(), (4.0 - hk) / 8.0, (12.0 - hk) / 16.0);
        let shared = c * (1.0 - d * b2 / 5.0) / 3.0;
        let series =
            a * libm::exp(-(b2 / a2 + hk) / 2.0) * (1.0 - (b2 - a2) * shared + c * d * a2 * a2 / 5.0)
                - libm::exp(-hk / 2.0) * TAU.sqrt() * Normal.upper(b / a) * b * (1.0 - b2 * shared);
        let missed = |(x, weight): (f64, f64)| {
            let x2 = a2 * x * x;
            let root = (1.0 - x2).sqrt();
            let exact = libm::exp(-hk * x2 / (2.0 * (1.0 + root) * (1.0 + root))) / root;
            a * weight * libm::exp(-(b2 / x2 + hk) / 2.0) * (exact - (1.0 + c * x2 * (1.0 + d * x2)))
        };
        (series + nodes(TWENTY).map(missed).sum::<f64>()) / TAU
    }

    /// The log of a rectangle's probability and that log's slope in r, however small the probability is. `None` if
    /// the line that the cases approach as |r| grows runs through the rectangle.
    ///
    /// Differences of [`Self::excess`] leave nothing of a probability below 1e-16, yet one stray case in such a
    /// cell decides the estimate. So the slope is integrated back from |r| = 1, where the probability is 0.
    pub fn remote_cell(&self, x: [f64; 2], y: [f64; 2]) -> Option<(f64, f64)> {
        let (sign, r) = (self.r.signum(), self.r.abs());
        let y = if sign < 0.0 { [-y[1], -y[0]] } else { y };
        if x[0].max(y[0]) < x[1].min(y[1]) {
            return None;
        }
        let mut corners =
            vec![([x[0], y[0]], 1.0), ([x[1], y[1]], 1.0), ([x[0], y[1]], -1.0), ([x[1], y[0]], -1.0)];
        corners.retain(|([h, k], _)| h.is_finite() && k.is_finite());
        let least =
            corners.iter().map(|&(at, _)| exponent(at, 1.0 - r, 1.0 + r)).fold(f64::INFINITY, f64::min);
        let slope = |angle: f64| {
            let gap = 2.0 * libm::sin(angle / 2.0).powi(2);
            corners
                .iter()
                .map(|&(at, side)| side * libm::exp(least - exponent(at, gap, 2.0 - gap)))
                .sum::<f64>()
        };
        let (start, mut area, mut from) = (libm::acos(r), 0.0, 0.0);
        for to in (-HALVINGS..=0).map(|power| libm::ldexp(start, power)) {
            let term = |(x, weight): (f64, f64)| weight * slope(start - from - x * (to - from));
            area -= (to - from) * nodes(TWELVE).map(term).sum::<f64>();
            from = to;
        }
        (area > 0.0).then(|| (libm::log(area / TAU) - least, sign * slope(start) / libm::sin(start) / area))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From tests/reference/ordinal.R.
    #[test]
    fn probabilities_agree_with_r() {
        let cases = [
            (0.30, -1.20, 0.1000, 0.07837007209466375),
            (-2.00, 1.50, -0.2900, 0.01821464947510415),
            (1.00, 0.40, 0.6000, 0.612302092122133),
            (-3.00, -2.50, 0.9000, 0.001109105134661966),
            (0.50, 0.60, -0.9200, 0.417355153478676),
            (0.20, 0.25, 0.9300, 0.5300857806192932),
            (-1.00, 1.10, -0.9500, 0.0419223373071857),
            (2.00, 1.70, 0.9900, 0.9553726980213808),
            (-0.70, -0.70, 0.9999, 0.240201940569524),
            (1.50, -1.49, -0.9999, 0.001565425969181911),
        ];
        for (h, k, r, expected) in cases {
            let ours = Normal.cdf(h) * Normal.cdf(k) + Bivariate::new(r).excess([h, k]);
            assert!((ours - expected).abs() < 1e-14, "{h} {k} {r}: {ours}");
        }
    }

    #[test]
    fn a_remote_cell_agrees_with_the_difference_where_that_has_digits() {
        for r in [0.2, 0.8, 0.95] {
            let (normal, [h, k]) = (Bivariate::new(r), [-0.5, 0.6]);
            let probability = Normal.cdf(h) * Normal.upper(k) - normal.excess([h, k]);
            let (log, slope) = normal.remote_cell([f64::NEG_INFINITY, h], [k, f64::INFINITY]).unwrap();
            assert!((log - libm::log(probability)).abs() < 1e-6, "{r}");
            assert!((slope * probability / normal.density([h, k]) + 1.0).abs() < 1e-6, "{r}");
        }
    }
}
