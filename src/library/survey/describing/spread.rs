//! Spread and covariance under a design.

use super::described::*;
use crate::library::describe::variance::direction;
use crate::library::describe::working::divisible;
use crate::library::refusals::squared;
use crate::library::survey::prelude::*;
use crate::stats::survey::weighted;

builtins! {
    sd {
        /// The square root of the weighted variance.
        fn(x: Scores, level: Level, divisor: Divisor) -> Replicated<Described> {
            let (sd, all) = (variance("A standard deviation", &x, divisor, f64::sqrt)?, weights(&x.cases));
            let (mean, value) = (weighted::mean(&x, all), sd.estimates(all)[0]);
            let near = weighted::share(&x, all, |own| (own - mean).abs() <= value * (1.0 + 1e-12));
            replicated_with(&x.cases.clone(), sd, vec![mean, near], move |found, figures| {
                let (mean, near) = (figures[0], figures[1]);
                spread(found, ["SD", "standard deviation"], x, Some(mean), level, move |name, it, shown, digits| {
                    let [mean, from, to] = [mean, mean - it.value(), mean + it.value()].map(|x| shown.format.show(x));
                    text!(
                        "The mean of {name} is {mean}, and an estimated {} of the population lie within one SD of it, \
                         from {from} to {to}. In a normal distribution 68% would.",
                        digits.percent(near)
                    )
                })
            })
        }
    }

    var {
        /// The weighted variance.
        fn(x: Scores, level: Level, divisor: Divisor) -> Replicated<Described> {
            let (variance, mean) = (variance("A variance", &x, divisor, |own| own)?, weighted::mean(&x, weights(&x.cases)));
            replicated_with(&x.cases.clone(), variance, vec![mean], move |found, figures| {
                let mean = figures[0];
                spread(found, ["variance"; 2], x, None, level, move |name, it, _, digits| {
                    let [mean, sd] = [mean, it.value().sqrt()].map(|x| digits.measure(x));
                    text!(
                        "This is the spread of {name} around its mean of {mean}, in squared units. Its square root, \
                         the SD of {sd}, is in the units of the scores."
                    )
                })
            })
        }
    }

    mean_deviation {
        /// The weighted mean of the distances from the weighted mean.
        fn(x: Scores, level: Level) -> Replicated<Described> {
            let (deviation, mean) = (weighted::mean_deviation(x.values.clone()), weighted::mean(&x, weights(&x.cases)));
            replicated_with(&x.cases.clone(), deviation, vec![mean], move |found, figures| {
                let mean = figures[0];
                spread(found, ["mean deviation"; 2], x, Some(mean), level, move |name, _, shown, _| {
                    text!("On average, a value of {name} lies {} from the mean of {}.", shown.value, shown.format.show(mean))
                })
            })
        }
    }

    cov {
        /// The weighted covariance.
        fn(x: Scores, y: Scores, level: Level, divisor: Divisor) -> Replicated<Described> {
            if divisor.of(x.len()) == 0.0 {
                return Err(Fault::undefined("A covariance needs at least 2 complete rows, but there is only 1."));
            }
            squared(&x).and(squared(&y))?;
            let (factor, both) = (x.len() as f64 / divisor.of(x.len()), weighted::comoments(&x, &y, weights(&x.cases)));
            let terms = Terms::products(vec![x.values.clone(), y.values.clone()]);
            let covariance = Statistic::of_sums(terms, move |totals: Totals| vec![factor * totals.covariance(0, 0, 1)]);
            let (labels, figures) = ([x.label.clone(), y.label], vec![both.x.squares, both.y.squares, both.r()]);
            replicated_with(&x.cases, covariance, figures, move |found, figures| {
                let (constant, r) = (figures[..2].iter().position(|&squares| squares == 0.0), figures[2]);
                let subject = text!("The covariance of {} and {}", spoken(&labels[0]), spoken(&labels[1]));
                Described::new(SurveyEstimate::new(found, 0, "covariance", subject, level), move |it, shown, page| {
                    direction([&labels[0], &labels[1]], constant, r, page);
                    it.population("covariance", shown, page);
                })
            })
        }
    }
}

/// What `then` makes of the variance of R's `svyvar`.
fn variance(what: &str, x: &Scores, divisor: Divisor, then: fn(f64) -> f64) -> Result<Statistic, Fault> {
    divisible(what, x, divisor)?;
    squared(x)?;
    let factor = x.len() as f64 / divisor.of(x.len());
    Ok(Statistic::of_sums(Terms::products(vec![x.values.clone()]), move |totals: Totals| {
        let variance = factor * totals.covariance(0, 0, 0);
        vec![then(if variance < 0.0 { 0.0 } else { variance })]
    }))
}

/// A measure that is 0 only if the scores don't vary. It is drawn to either side of `mean`, if it is in their units.
fn spread(
    found: &Surveyed,
    names: [&str; 2],
    x: Scores,
    mean: Option<f64>,
    level: f64,
    meaning: impl Fn(Prose, &SurveyEstimate, &Shown, Digits) -> Prose + Send + Sync + 'static,
) -> Described {
    let estimate = estimate_of(found, 0, names, &x.label, level).shown_as(Notation::Plain, Scale::Log);
    let picture = mean.map_or(Picture::Alone, |mean| Picture::Spread(x.clone(), mean, "mean"));
    let mut spread = Described::new(estimate, move |it, shown, page| {
        if it.value() == 0.0 {
            return page
                .say(text!("In these rows {} doesn't vary, so there is no spread.", spoken(&x.label)));
        }
        page.say(meaning(spoken(&x.label), it, shown, page.digits));
        it.population(&it.name, shown, page);
    });
    spread.picture = picture;
    spread
}
