//! How far the differences between repeated measures are from having equal variances.

use crate::stats::distribution::{ChiSquare, Distribution};
use crate::stats::model::algebra::Matrix;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Correction {
    GreenhouseGeisser,
    HuynhFeldt,
    None,
}

#[derive(Clone, Copy, Debug)]
pub struct Sphericity {
    greenhouse_geisser: f64,
    huynh_feldt: f64,
    /// Mauchly's W and its p-value. Both are NaN if there are fewer people than measures.
    pub w: f64,
    pub p: f64,
}

impl Sphericity {
    /// `errors` holds the sums of products, on `df` degrees of freedom, of orthonormal contrasts among the `measures`.
    pub(super) fn of(errors: Matrix, df: f64, measures: usize) -> Self {
        let q = errors.nrows() as f64;
        let errors = &errors * (q / errors.trace());
        let epsilon = (q / errors.norm_squared()).clamp(1.0 / q, 1.0);
        // This is Huynh and Feldt's estimate with Lecoutre's (1991) mend for several groups.
        let huynh_feldt = ((df + 1.0) * q * epsilon - 2.0) / (q * (df - q * epsilon).max(0.0));
        let ln_w = match errors.cholesky() {
            _ if df < q => f64::NAN,
            Some(factor) => factor.l_dirty().diagonal().iter().map(|&root| 2.0 * libm::log(root)).sum(),
            None => f64::NEG_INFINITY,
        };
        // Box's series for the p-value, with its second term as R's mauchly.test has it.
        let scale = df - (2.0 * q * q + q + 2.0) / (6.0 * q);
        let second =
            (q + 2.0) * (q - 1.0) * (q - 2.0) * (2.0 * q * q * (q + 3.0) + 3.0 * measures as f64 + 2.0)
                / (288.0 * (scale * q).powi(2));
        let [first, further] =
            [0.0, 4.0].map(|more| ChiSquare { df: q * (q + 1.0) / 2.0 - 1.0 + more }.upper(-scale * ln_w));
        Self {
            greenhouse_geisser: epsilon,
            huynh_feldt: huynh_feldt.max(epsilon).min(1.0),
            w: libm::exp(ln_w),
            p: (first + second * (further - first)).clamp(0.0, 1.0),
        }
    }

    pub fn epsilon(self, correction: Correction) -> f64 {
        match correction {
            Correction::GreenhouseGeisser => self.greenhouse_geisser,
            Correction::HuynhFeldt => self.huynh_feldt,
            Correction::None => 1.0,
        }
    }
}
