//! One score from several tests.

use super::band::{BandError, Method, ScoreInterval};
use super::correlations::Correlations;
use super::listing::{Listing, OneOrEach, RowNames, Varying};
use super::phrases::range_of;
use crate::library::prelude::*;
use crate::stats::person::{Band, Sum};
use crate::stats::scales::{Linear, Scale};

builtins! {
    /// One person's composite score over several tests, on the tests' own scale, with its reliability and interval.
    ///
    /// Use it to combine subtests for which the manual gives no index. The plain average would be too near the mean,
    /// since it is rarer to be far from it on several tests than on one. This is Tellegen and Briggs's (1967)
    /// composite, in which every test has the same weight, with Mosier's (1943) reliability. The interval is that of
    /// `score_interval`, around the estimated true score.
    ///
    /// The scores must be on one scale, with high scores meaning the same on all, and none may be missing. For the
    /// composite as an IQ, write `iq(z=composite(...).z)`.
    #[formula("z = Σz / √(k + 2·Σr), over the k scores and the correlations of their pairs")]
    #[formula("reliability = 1 − (k − Σ reliabilities) / (k + 2·Σr)")]
    #[search("composite score", "tellegen briggs", "mosier", "deviation quotient", "short form")]
    #[related(score_interval, score_difference, convert, total)]
    #[example("composite([7, 6, 8], reliabilities=[0.88, 0.85, 0.9], r=0.55, mean=10, sd=3)")]
    #[example("composite([82, 76], reliabilities=0.9, r=[a = [1, 0.6], b = [0.6, 1]], mean=100, sd=15).reliability")]
    #[noun("composite")]
    composite {
        /// From the mean correlation between the tests.
        fn(
            /// The person's score on each test.
            scores: Scores,
            /// One reliability for all tests, or one for each.
            reliabilities: Named<OneOrEach<Reliability>>,
            /// The mean correlation between the tests in the norm group.
            r: Named<Coefficient>,
            /// The mean of the scale that the scores are on.
            mean: Named<OneOrEach<Number>>,
            /// The SD of that scale.
            sd: Named<OneOrEach<Sd>>,
            /// Which standard error sets the width of the interval.
            error: BandError = "measurement",
            level: Level,
            rules: RangeRules,
            names: Option<RowNames>,
        ) -> Composite {
            Parts::new(scores, reliabilities, [mean, sd], names)?.combined(Correlations::Mean(r), error, level, rules)?
        }

        /// From the matrix of their correlations.
        fn(
            scores: Scores,
            reliabilities: Named<OneOrEach<Reliability>>,
            /// The matrix, in the order of the scores or with their `names` as its headers.
            r: Named<Setting<Table>>,
            mean: Named<OneOrEach<Number>>,
            sd: Named<OneOrEach<Sd>>,
            error: BandError = "measurement",
            level: Level,
            rules: RangeRules,
            names: Option<RowNames>,
        ) -> Composite {
            let parts = Parts::new(scores, reliabilities, [mean, sd], names)?;
            let r = Correlations::of(&r, &parts.listing)?;
            parts.combined(r, error, level, rules)?
        }
    }
}

/// The scores that go into a composite.
pub struct Parts {
    pub scores: Scores,
    pub reliabilities: Varying,
    pub scale: Linear,
    pub listing: Listing,
}

impl Parts {
    fn new(
        scores: Scores,
        reliabilities: Varying,
        [mean, sd]: [Varying; 2],
        names: Option<RowNames>,
    ) -> Result<Self, Fault> {
        let listing = Listing { cases: scores.cases.clone(), names };
        if let Some(&place) = listing.places().1.first() {
            let message = format!(
                "A figure is missing for {}, and without it this would be another composite.",
                listing.spoken(place)
            );
            return Err(
                Fault::undefined(message).help("To combine the other tests, choose them with `where`.")
            );
        }
        if scores.len() < 2 {
            return Err(Fault::undefined(format!(
                "A composite needs two scores or more, but `{}` has one.",
                scores.label
            )));
        }
        let scale = Linear { mean: mean.of_one_scale("mean")?, sd: sd.of_one_scale("SD")? };
        Ok(Self { scores, reliabilities, scale, listing })
    }

    pub fn sum_of_z(&self) -> f64 {
        self.scores.iter().map(|&score| score - self.scale.mean).sum::<f64>() / self.scale.sd
    }

    pub fn sum_of_reliabilities(&self) -> f64 {
        (0..self.scores.len()).map(|case| self.reliabilities.at(case)).sum()
    }

    fn combined(
        self,
        r: Correlations,
        error: BandError,
        level: f64,
        rules: &'static Rule,
    ) -> Result<Composite, Fault> {
        let k = self.scores.len() as f64;
        let sum = Sum { k, correlations: r.sum(k) };
        let reliability = tidied(sum.reliability(self.sum_of_reliabilities()));
        if tidied(sum.variance()) <= 0.0 || reliability < 0.0 {
            let message = "With correlations as negative as these, the sum of the scores would vary less \
                           than its error alone, or not at all.";
            return Err(Fault::undefined(message)
                .help("Turn round any test on which a high score means the opposite of the others."));
        }
        let (z, Linear { mean, sd }) = (sum.z(self.sum_of_z()), self.scale);
        let method = Method::new(reliability, sd, Some(mean), None, error, level);
        Ok(Composite {
            own: ScoreInterval { score: self.scale.at(z), method },
            z,
            sum,
            r,
            parts: self,
            rules,
        })
    }
}

pub struct Composite {
    pub parts: Parts,
    pub r: Correlations,
    pub sum: Sum,
    pub z: f64,
    /// The composite as a score like any other.
    pub own: ScoreInterval,
    pub rules: &'static Rule,
}

result! {
    /// One person's composite score.
    #[pictured]
    Composite(it) {
        /// The composite, on the scale of the scores.
        value["score", "composite"]: Number = it.own.score,
        /// Its distance from the mean, in SDs.
        z: Number = it.z,
        /// Its reliability.
        reliability: Reliability = it.own.method.reliability,
        /// The standard error that sets the width of its interval.
        se["sem", "error"]: Number = it.own.method.se(),
        /// The lower end of the interval.
        low["lower", "lo"]: Number = it.band().low(),
        /// The upper end of the interval.
        high["upper", "hi"]: Number = it.band().high(),
        /// The percentage of a normal distribution that lies below it, from 0 to 100.
        percentile["percentile_rank", "pr", "centile"]: Number = Scale::Percentile.at(it.z),
        /// The name of the range that it is in, such as "low average".
        band["range", "classification", "label"]: Text = range_of(it.z, it.rules).into(),
    }
}

impl Composite {
    pub fn band(&self) -> Band {
        self.own.method.band(self.own.score)
    }
}
