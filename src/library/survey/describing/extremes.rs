//! The ends of the values under a design. Weights don't move them, and no other weights show their error.

use crate::arithmetic;
use crate::library::survey::prelude::*;

builtins! {
    min {
        /// The smallest value in the sample.
        fn(x: Scores) -> Replicated<WithReading<Unsettled<Number>>> {
            of_ends(&x, ["min", "lowest value", "lower"], |lowest, _| lowest)
        }
    }

    max {
        /// The largest value in the sample.
        fn(x: Scores) -> Replicated<WithReading<Unsettled<Number>>> {
            of_ends(&x, ["max", "highest value", "higher"], |_, highest| highest)
        }
    }

    range {
        /// The distance from the smallest value in the sample to the largest.
        fn(x: Scores) -> Replicated<WithReading<Unsettled<Number>>> {
            of_ends(&x, ["range", "range", "wider"], |lowest, highest| arithmetic::difference(highest, lowest))
        }
    }
}

fn of_ends(
    x: &Scores,
    [name, noun, further]: [&'static str; 3],
    figure: fn(f64, f64) -> f64,
) -> Unfinished<(f64, Arc<dyn Report>)> {
    let ((lowest, highest), label) = (extremes(x).unwrap_or((f64::NAN, f64::NAN)), x.label.clone());
    replicated(
        &x.cases,
        Statistic::without_error(vec![figure(lowest, highest)]),
        move |Surveyed { pooled, cases }| {
            let value = pooled.estimate(0).value();
            Ok(with_reading(value, move |page: &mut Page| {
                headline(page, [format!("{name} = {}", page.digits.plain(value))], &cases);
                page.say(text!(
                "This is the {noun} of {} in the sample{}. The population's may be {further}, and the design gives it \
                 no standard error.",
                spoken(&label),
                if pooled.versions() > 1 { ", averaged over the plausible values" } else { "" }
            ));
            }))
        },
    )
}
