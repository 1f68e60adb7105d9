//! A whole model on the shared layer: logistic regression, checked against R's `glm`.

use super::algebra::{Matrix, Vector};
use super::*;
use crate::stats::stopping::go_on;
use crate::stats::testing::assert_close;

struct Logistic {
    /// A row for each case.
    design: Matrix,
    outcome: Vector,
}

impl Objective for Logistic {
    /// The information.
    type Work = Matrix;

    const TUNING: Tuning = Tuning { remembered: 0, longest_step: 5.0, flat: 1e-12, least_gain: 0.0 };

    fn at(&self, parameters: Vector) -> Option<Point<Matrix>> {
        let chances = (&self.design * &parameters).map(|logit| 1.0 / (1.0 + libm::exp(-logit)));
        let value =
            -chances.zip_map(&self.outcome, |p, y| libm::log(if y == 1.0 { p } else { 1.0 - p })).sum();
        let weighted = self.design.map_with_location(|case, _, x| x * chances[case] * (1.0 - chances[case]));
        let (gradient, work) =
            (self.design.tr_mul(&(chances - &self.outcome)), self.design.tr_mul(&weighted));
        Some(Point { parameters, value, rounding: 1e-14 * value, gradient, work })
    }

    fn over_curvature(&self, point: &Point<Matrix>, gradient: &Vector) -> Option<Vector> {
        Some(point.work.clone().cholesky()?.solve(gradient))
    }
}

#[test]
fn a_likelihood_gives_estimates_and_their_errors() {
    let model = Logistic {
        design: Matrix::from_fn(10, 2, |case, term| [1.0, case as f64 + 1.0][term]),
        outcome: vec![0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 1.0, 0.0, 1.0, 1.0].into(),
    };
    let Found { point, is_converged, .. } = minimise(&model, Vector::zeros(2), 50, &go_on).unwrap();
    let ([a, b], estimates) =
        ([0, 1].map(|it| point.parameters[it]), Estimates::new(vec!["a", "b"], point.work));
    assert!(is_converged);
    assert_close(-point.value, -5.433_365_008_57, 1e-10);
    assert_close(b, 0.443_870_536_48, 1e-9);
    assert_close(estimates.derived_se(&[("b", 1.0)]), 0.298_086_167_427, 1e-7);
    // The point at which the chance is a half is −a / b.
    assert_close(estimates.derived_se(&[("a", -1.0 / b), ("b", a / (b * b))]), 1.672_795_228_55, 1e-7);
}
