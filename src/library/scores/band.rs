//! The band in which a true score lies, and decisions at a cut-off.

use super::listing::{Listing, OfTest, OneOrEach, RowNames, Varying};
use super::phrases::{range_of, words_at};
use crate::library::prelude::*;
use crate::stats::person::{Band, Side, estimated_true_score, estimation_error};
use crate::stats::scales::{Linear, Scale};
use crate::stats::test_theory::measurement_error;

choice! {
    pub enum BandError { Measurement = "measurement", Estimation = "estimation" }
}

builtins! {
    /// The band in which a person's true score is likely to lie.
    ///
    /// Report it with any score that a decision rests on. Without `mean` it is z SEMs either side of the
    /// observed score. With `mean` it is z SEMs either side of the estimated true score, which is on the wide
    /// side; `error="estimation"` then gives the narrower band that has just the stated level, if scores are
    /// normal. All three take errors to be normal, and equally large at every score.
    ///
    /// With `cutoff` and `mean` it shows the bands around both centres, and calls a decision safe only if both
    /// lie wholly on the same side. A band that ends on the cut-off includes it.
    ///
    /// With `names`, or a column for any of the test's figures, it prints a line for each row. With `mean`, that has the
    /// percentile and the range of the observed score. `plot` then draws the profile, or a line if the names are dates.
    #[formula("X ± z × SEM, where SEM = SD × √(1 − r)")]
    #[formula("T′ ± z × SEM, where T′ = r × X + (1 − r) × M")]
    #[formula("T′ ± z × SD × √(r × (1 − r))")]
    #[search("confidence band", "score band", "true score interval", "error band", "CI.obs", "CI.tscore")]
    #[search("profile", "profile plot", "score profile")]
    #[related(true_score, sem, composite, score_difference, reliable_change)]
    #[example("score_interval(75, reliability=0.84, sd=12)")]
    #[example("score_interval(73, reliability=0.95, sd=15, mean=100, cutoff=70)")]
    #[example("score_interval([62, 73, 91], reliability=0.9, sd=15, mean=100, error=\"estimation\").low")]
    #[example("score_interval([104, 81], reliability=[0.95, 0.88], sd=15, mean=100, names=[\"Verbal\", \"Speed\"])")]
    score_interval {
        /// For one person.
        fn(
            /// The observed score.
            score: Number,
            reliability: Named<Reliability>,
            /// The SD of the scores in the group that the reliability comes from.
            sd: Named<Sd>,
            /// The mean of the person's group, to centre the band on the estimated true score.
            mean: Option<Number>,
            /// A score at which a decision changes.
            cutoff: Option<Number>,
            /// Which standard error sets the width.
            error: BandError = "measurement",
            level: Level,
        ) -> ScoreInterval as typed::<ScoreInterval> {
            ScoreInterval { score, method: Method::new(reliability, sd, mean, cutoff, error, level) }
        }

        /// For a column of people, a battery of tests or a run of visits. Any figure may be a column.
        fn(
            /// The observed scores.
            score: OneOrEach<Number>,
            reliability: Named<OneOrEach<Reliability>>,
            sd: Named<OneOrEach<Sd>>,
            mean: Option<OneOrEach<Number>>,
            cutoff: Option<OneOrEach<Number>>,
            error: BandError = "measurement",
            level: Level,
            rules: RangeRules,
            names: Option<RowNames>,
        ) -> ScoreIntervals as typed::<ScoreIntervals> {
            let tests = Tests { reliability, sd, mean, cutoff };
            let listing = Listing::of(tests.figures().chain([&score]), names);
            let [mean, cutoff] = [&tests.mean, &tests.cutoff].map(|figure| Some(figure.as_ref()?.at(0)));
            let method = Method::new(tests.reliability.at(0), tests.sd.at(0), mean, cutoff, error, level);
            ScoreIntervals { scores: score.on(&listing), method, tests, listing, rules }
        }
    }
}

fn typed<T: Output>(call: &CallTypes) -> Result<Type, Fault> {
    let error = call.cell("error").and_then(Cell::text);
    if error == Some("estimation") && call.argument("mean").is_none() {
        let message =
            "The error of estimation belongs around the estimated true score, which needs the group's mean.";
        return Err(Fault::new(Code::WrongArguments, message).help("Add it to the call, as in `mean=100`."));
    }
    T::ty(call)
}

/// How the bands of one test are made.
#[derive(Clone, Copy)]
pub struct Method {
    pub reliability: f64,
    pub sd: f64,
    pub mean: Option<f64>,
    pub cutoff: Option<f64>,
    pub error: BandError,
    pub level: f64,
    pub z: f64,
}

/// The words for each [`Side`], in its order.
pub const DECISIONS: [&str; 3] = ["below", "undecided", "above"];

impl Method {
    pub fn new(
        reliability: f64,
        sd: f64,
        mean: Option<f64>,
        cutoff: Option<f64>,
        error: BandError,
        level: f64,
    ) -> Self {
        let error = if mean.is_some() { error } else { BandError::Measurement };
        Self { reliability, sd, mean, cutoff, error, level, z: Normal.critical(level) }
    }

    pub fn norms(&self) -> Option<Linear> {
        self.mean.map(|mean| Linear { mean, sd: self.sd })
    }

    pub fn sem(&self) -> f64 {
        measurement_error(self.sd, self.reliability)
    }

    pub fn se(&self) -> f64 {
        match self.error {
            BandError::Measurement => self.sem(),
            BandError::Estimation => estimation_error(self.sd, self.reliability),
        }
    }

    pub fn around_observed(&self, score: f64) -> Band {
        Band { centre: score, margin: self.z * self.sem() }
    }

    /// The band that was asked for.
    pub fn band(&self, score: f64) -> Band {
        let centre = self.mean.map_or(score, |mean| estimated_true_score(score, self.reliability, mean));
        Band { centre, margin: self.z * self.se() }
    }

    /// The side on which both centres' bands lie. Scores that are all error decide nothing.
    pub fn side(&self, score: f64, cutoff: f64) -> Side {
        let side = self.band(score).side(cutoff);
        let agree = side == self.around_observed(score).side(cutoff);
        if agree && self.reliability > 0.0 { side } else { Side::Across }
    }

    /// The cut-off, if the call has all that a decision needs.
    fn deciding_cutoff(&self) -> Result<f64, Fault> {
        match (self.cutoff, self.mean) {
            (Some(cutoff), Some(_)) => Ok(cutoff),
            (None, _) => Err(Fault::undefined("There is no decision to judge, since no cut-off was given.")
                .help("Add it to the call, as in `cutoff=70`.")),
            (_, None) => Err(Fault::undefined(
                "A decision also needs the band around the estimated true score, and so the group's mean.",
            )
            .help("Add it to the call, as in `mean=100`.")),
        }
    }
}

pub struct ScoreInterval {
    pub score: f64,
    pub method: Method,
}

result! {
    /// The band for one person's true score.
    #[pictured]
    ScoreInterval(it) {
        /// The lower end of the band.
        low["lower", "lo"]: Number = it.method.band(it.score).low(),
        /// The upper end of the band.
        high["upper", "hi"]: Number = it.method.band(it.score).high(),
        /// The observed score or, given `mean`, the estimated true score.
        centre["center", "value", "estimate"]: Number = it.method.band(it.score).centre,
        /// The standard error that sets the width.
        se["sem", "error"]: Number = it.method.se(),
        /// Whether the bands around both centres lie wholly on the same side of the cut-off.
        safe: Bool = it.side()? != Side::Across,
        /// That side, "below" or "above", or else "undecided".
        decision["side", "verdict"]: Text = DECISIONS[it.side()? as usize].into(),
    }
}

impl ScoreInterval {
    fn side(&self) -> Result<Side, Fault> {
        Ok(self.method.side(self.score, self.method.deciding_cutoff()?))
    }
}

/// The figures of the test in each row.
pub struct Tests {
    reliability: Varying,
    sd: Varying,
    mean: Option<Varying>,
    cutoff: Option<Varying>,
}

impl Tests {
    fn figures(&self) -> impl Iterator<Item = &Varying> {
        [&self.reliability, &self.sd].into_iter().chain(&self.mean).chain(&self.cutoff)
    }

    pub fn vary(&self) -> bool {
        self.figures().any(Varying::is_column)
    }
}

pub struct ScoreIntervals {
    pub scores: Scores,
    /// That of the first row.
    pub method: Method,
    pub tests: Tests,
    pub listing: Listing,
    pub rules: &'static Rule,
}

result! {
    /// The bands for several true scores.
    #[pictured]
    ScoreIntervals(it) {
        /// The lower end of each band.
        low["lower", "lo"]: PerRow = it.listing.column(|case| it.band(case).low()),
        /// The upper end of each band.
        high["upper", "hi"]: PerRow = it.listing.column(|case| it.band(case).high()),
        /// Each observed score or, given `mean`, each estimated true score.
        centre["center", "value", "estimate"]: PerRow<Unsettled<Number>> =
            it.listing.column(|case| it.band(case).centre),
        /// The standard error that sets the width: a column, if the SD or the reliability is.
        se["sem", "error"]: OfTest =
            it.listing.of_test([&it.tests.sd, &it.tests.reliability], |case| it.method_at(case).se()),
        /// Whether the bands around both centres lie wholly on the same side of the cut-off.
        safe: PerRow<Bool> =
            it.scores.cases.spread(Vec::from_iter(it.sides()?.map(|side| Some(side != Side::Across)))),
        /// That side, "below" or "above", or else "undecided".
        decision["side", "verdict"]: PerRow<Text> =
            it.scores.cases.spread(words_at(&DECISIONS, it.sides()?.map(|side| side as u32))),
        /// The percentage of a normal group with that mean and SD who score below each observed score.
        percentile["percentile_rank", "pr", "centile"]: PerRow =
            it.scores.cases.spread(Vec::from_iter(it.zs()?.map(|z| Scale::Percentile.at(z)))),
        /// The name of the range that each observed score is in, such as "low average".
        band["range", "classification", "label"]: PerRow<Text> =
            it.scores.cases.spread(Cells::collect(Kind::Text, it.zs()?.map(|z| it.range(z)))),
    }
}

impl ScoreIntervals {
    /// Whether its rows are read one by one, and not as a group of people.
    pub fn is_listed(&self) -> bool {
        self.listing.names.is_some() || self.tests.vary()
    }

    pub fn method_at(&self, case: usize) -> Method {
        let Tests { reliability, sd, mean, cutoff } = &self.tests;
        let [mean, cutoff] = [mean, cutoff].map(|figure| Some(figure.as_ref()?.at(case)));
        Method { reliability: reliability.at(case), sd: sd.at(case), mean, cutoff, ..self.method }
    }

    pub fn band(&self, case: usize) -> Band {
        self.method_at(case).band(self.scores[case])
    }

    pub fn sides(&self) -> Result<impl Iterator<Item = Side>, Fault> {
        self.method.deciding_cutoff()?;
        Ok(self.scores.iter().enumerate().filter_map(|(case, &score)| {
            let method = self.method_at(case);
            Some(method.side(score, method.cutoff?))
        }))
    }

    fn range(&self, z: f64) -> Cell {
        Cell::Text(range_of(z, self.rules).into())
    }

    fn zs(&self) -> Result<impl Iterator<Item = f64>, Fault> {
        self.method.norms().ok_or_else(|| {
            Fault::undefined("Where a score stands in its group depends on that group's mean.")
                .help("Add it to the call, as in `mean=100`.")
        })?;
        Ok(self
            .scores
            .iter()
            .enumerate()
            .filter_map(|(case, &score)| Some(self.method_at(case).norms()?.z(score))))
    }
}
