//! Quantiles under a design, and the distances between them. Their errors are Woodruff's (1952).

use super::described::*;
use crate::library::describe::median::MANY_TIES;
use crate::library::describe::quantiles::{DECILES, MOST_SHOWN, Middle, QUARTILES, percentile_name};
use crate::library::survey::prelude::*;
use crate::stats::survey::weighted;

builtins! {
    median {
        /// The lowest score with at least half of the weight at or below it.
        fn(x: Scores, level: Level) -> Replicated<Described> {
            quantile(x, 0.5, "median".into(), level)
        }
    }

    quantile {
        /// The lowest score with at least this share of the weight at or below it.
        fn(
            x: Scores,
            /// The share, from 0 to 1.
            p: Proportion,
            level: Level,
        ) -> Replicated<Described> {
            quantile(x, p, percentile_name(p), level)
        }

        /// For a list of shares.
        fn(
            x: Scores,
            /// The shares, each from 0 to 1.
            p: List<Proportion>,
            level: Level,
        ) -> Replicated<WithReading<Loose>> {
            // Only those that are printed need errors.
            let shown = Statistic::quantiles(x.values.clone(), p[..p.len().min(MOST_SHOWN)].to_vec(), level);
            let (all, label) = (weighted::quantiles(&x, weights(&x.cases), &p), x.label.clone());
            replicated_with(&x.cases, shown, all, move |found, all| {
                with_reading(all.to_vec(), Quantiles { found: found.clone(), label, shares: p, level })
            })
        }
    }

    iqr {
        /// The distance between the weighted quartiles.
        fn(x: Scores, level: Level) -> Replicated<Described> {
            span(x, &QUARTILES, ["IQR", "interquartile range"], 1.0, level)
        }
    }

    decile_range {
        /// The distance from the weighted 10th percentile to the 90th.
        fn(x: Scores, level: Level) -> Replicated<Described> {
            span(x, &DECILES, ["decile range"; 2], 1.0, level)
        }
    }

    quartile_deviation {
        /// Half the distance between the weighted quartiles.
        fn(x: Scores, level: Level) -> Replicated<Described> {
            span(x, &QUARTILES, ["quartile deviation"; 2], 0.5, level)
        }
    }

    median_deviation {
        /// The weighted median of the distances from the weighted mean.
        fn(x: Scores, level: Level) -> Replicated<Described> {
            let mean = weighted::mean(&x, weights(&x.cases));
            let distances = Arc::new(Vec::from_iter(x.iter().map(|own| (own - mean).abs())));
            let (median, tied) = with_ties(&distances, &x.cases, &[0.5], level);
            replicated_with(&x.cases.clone(), median, vec![mean, tied], move |found, figures| {
                let (label, mean, tied) = (x.label.clone(), figures[0], figures[1]);
                let estimate = estimate_of(found, 0, ["median deviation"; 2], &label, level);
                of_quantiles(estimate, Picture::Spread(x, mean, "mean"), tied, move |shown, _| {
                    text!(
                        "An estimated half or more of the population's values of {} lie within {} of the mean of {}. \
                         The standard error takes that mean as known, which is safe if the shape is roughly symmetric.",
                        spoken(&label),
                        shown.value,
                        shown.format.show(mean)
                    )
                })
            })
        }
    }
}

/// The quantiles, and the largest share of the weight that several cases put on one of them.
fn with_ties(values: &Arc<Vec<f64>>, cases: &Cases, shares: &[f64], level: f64) -> (Statistic, f64) {
    let quantiles = Statistic::quantiles(values.clone(), shares.to_vec(), level);
    let is_tied = |quantile: &f64| values.iter().filter(|&own| own == quantile).nth(1).is_some();
    let tied = quantiles.estimates(weights(cases)).into_iter().filter(is_tied);
    let most = tied
        .map(|quantile| weighted::share(values, weights(cases), |own| own == quantile))
        .fold(0.0, f64::max);
    (quantiles, most)
}

fn of_quantiles(
    estimate: SurveyEstimate,
    picture: Picture,
    tied: f64,
    meaning: impl Fn(&Shown, Digits) -> Prose + Send + Sync + 'static,
) -> Described {
    let mut described = Described::new(estimate, move |it, shown, page| {
        page.say(meaning(shown, page.digits));
        if shown.has_interval() && shown.interval.0 == shown.interval.1 {
            page.say(format!(
                "The interval is a single value, because {}. That doesn't mean that the population's {} is known exactly.",
                if tied > 0.0 { "so many cases are tied" } else { "the sample has no other values near it" },
                it.name
            ));
        } else if shown.has_interval() && tied >= MANY_TIES {
            page.say(format!(
                "With so many ties, the {} stays the same or jumps from one sample to the next, so its standard error \
                 and its interval are only a rough guide.",
                it.name
            ));
        } else {
            it.population(&it.name, shown, page);
        }
    });
    (described.picture, described.tied) = (picture, Some(tied));
    described
}

fn quantile(x: Scores, share: f64, name: String, level: f64) -> Unfinished<Described> {
    let (quantile, tied) = with_ties(&x.values, &x.cases, &[share], level);
    let (all, value) = (weights(&x.cases), quantile.estimates(weights(&x.cases))[0]);
    let figures =
        vec![weighted::share(&x, all, |own| own < value), tied, weighted::share(&x, all, |own| own > value)];
    replicated_with(&x.cases.clone(), quantile, figures, move |found, figures| {
        let (label, below, tied, above) = (x.label.clone(), figures[0], figures[1], figures[2]);
        let estimate = estimate_of(found, 0, [&name; 2], &label, level);
        of_quantiles(estimate, Picture::Centre(x), tied, move |Shown { value, .. }, digits| {
            let name = spoken(&label);
            match share {
                _ if tied >= MANY_TIES => {
                    let [below, on, above] = [below, tied, above].map(|share| digits.percent(share));
                    text!(
                        "An estimated {below} of the population's values of {name} lie below {value}, {on} on it and {above} above."
                    )
                }
                0.0 => text!("This is the lowest value of {name} in the sample."),
                1.0 => text!("This is the highest value of {name} in the sample."),
                0.5 => {
                    text!("An estimated half of the population's values of {name} lie at or below {value}.")
                }
                _ => text!(
                    "An estimated {} of the population's values of {name} lie at or below {value}.",
                    level_percent(share)
                ),
            }
        })
    })
}

/// `part` of the distance between two quantiles. Its error is that of Francisco and Fuller (1991).
fn span(
    x: Scores,
    middle: &'static Middle,
    [name, noun]: [&'static str; 2],
    part: f64,
    level: f64,
) -> Unfinished<Described> {
    let (quantiles, tied) = with_ties(&x.values, &x.cases, &middle.shares, level);
    replicated_with(&x.cases.clone(), quantiles, vec![tied], move |found, figures| {
        let ([lower, upper], label) = ([0, 1].map(|place| found.pooled.estimate(place)), x.label.clone());
        let (ends, subject) = ([lower.value(), upper.value()], text!("The {noun} of {}", spoken(&label)));
        let estimate =
            SurveyEstimate::of(upper.minus(&lower).times(part), &found.cases, name, subject, level);
        let picture = match part < 1.0 {
            true => Picture::Spread(x, ends[0].midpoint(ends[1]), "midpoint of the quartiles"),
            false => Picture::Alone,
        };
        of_quantiles(estimate.shown_as(Notation::Plain, Scale::Log), picture, figures[0], move |_, digits| {
            let half = if part < 1.0 && ends[0] < ends[1] {
                " The quartile deviation is half of that width."
            } else {
                ""
            };
            text!("{}{half}", middle.meaning(&label, ends, digits))
        })
    })
}

struct Quantiles {
    found: Surveyed,
    label: Label,
    shares: Arc<Vec<f64>>,
    level: f64,
}

impl Quantiles {
    /// Each share, with its quantile, standard error and interval as they are printed.
    fn shown(&self, digits: Digits) -> Vec<(f64, [String; 4])> {
        let figures = |place: usize| {
            let estimate = self.found.pooled.estimate(place);
            let (low, high) = estimate.interval(self.level);
            [estimate.value(), estimate.se(), low, high]
        };
        let all = Vec::from_iter((0..self.shares.len().min(MOST_SHOWN)).map(figures));
        let format = digits.format(Notation::Plain, all.iter().map(|own| own[1]).fold(f64::NAN, f64::min));
        let shown = |own: [f64; 4]| own.map(|x| if x.is_nan() { String::new() } else { format.show(x) });
        self.shares.iter().copied().zip(all.into_iter().map(shown)).collect()
    }
}

impl Report for Quantiles {
    fn report(&self, page: &mut Page) {
        headline(page, [format!("quantiles of {}", self.label)], &self.found.cases);
        let (mut grid, shown) =
            (Grid::numbers(["p", "quantile", "SE", "low", "high"]), self.shown(page.digits));
        shown
            .iter()
            .for_each(|(share, figures)| grid.row([exact(*share)].into_iter().chain(figures.clone())));
        page.grid(grid);
        page.say(text!(
            "Each quantile is the lowest value of {} with at least that share of the weight at or below it. Low and \
             high are the ends of its {} interval, by the method of Woodruff (1952).",
            spoken(&self.label),
            level_percent(self.level)
        ));
        if shown.iter().any(|(_, [_, error, ..])| error.is_empty()) {
            page.note("A figure is blank where too few cases or clusters lie beyond the quantile.");
        }
        if self.shares.len() > MOST_SHOWN {
            page.note(format!(
                "These are the first {MOST_SHOWN} of {}.",
                counted(self.shares.len(), "quantile")
            ));
        }
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let each = self.shown(digits).into_iter().map(|(share, [value, error, ..])| {
            let error = if error.is_empty() { Prose::default() } else { text!(" (⟨SE⟩ = {error})") };
            text!("{} was {value}{error}", percentile_name(share))
        });
        let claim = text!("Among the percentiles of {}, {}", spoken(&self.label), Prose::listed(each, "and"));
        Some(apa::sentence(claim, [apa::n_of(&self.found.cases)]))
    }
}
