//! Standard scores: z and T.

use super::listing::{Entry, Listed, RowNames, WithTable, figure};
use super::phrases::{
    NORMAL_PERCENTILES, against_norms, people_beyond, percentile_entry, percentile_figure,
    percentile_rank_figure, scale_steps, sds_from, standard, z_steps,
};
use super::pictures::on_the_norms;
use crate::arithmetic::{self, Operand, Operation};
use crate::library::cautions;
use crate::library::prelude::*;
use crate::library::working::{by_case, explain_sd};

use crate::stats::scales::{Linear, Scale};
use crate::value::{defined, show};

builtins! {
    /// The z score: how many SDs a score lies above or below the mean.
    ///
    /// Use it to compare scores from different scales. A column is set against its own mean and SD; give
    /// `mean` and `sd` to use a norm group's. It doesn't change the shape of the scores, so it doesn't make
    /// them normal.
    #[formula("z = (X − M) / SD")]
    #[search("zscore", "standardize", "standardise", "standard score", "standardized", "standardised")]
    #[search("z transform")]
    #[related(t_score, percentile_rank, convert)]
    #[example("z([12, 15, 11, 18, 14])")]
    #[example("z(130, mean=100, sd=15)")]
    #[advice(name_the_norms)]
    #[noun("z score")]
    z {
        /// Among the scores themselves.
        fn(x: Normed<Scores>, divisor: Divisor) -> WithReading<PerRow> {
            Standardized::of(x, divisor, &Z)?
        }

        /// Against a norm group's mean and SD.
        fn each(score: Number, mean: Named<Number>, sd: Named<Sd>, names: Option<RowNames>) -> WithTable<StandardScore> {
            (StandardScore { score, norms: Linear { mean, sd }, scale: &Z }, names)
        }
    }

    /// The T score: a standard score with a mean of 50 and an SD of 10.
    ///
    /// Personality and clinical scales use it to avoid signs and decimals. It is the linear T, which keeps
    /// the shape of the scores, and it has nothing to do with Student's t.
    #[formula("T = 50 + 10 × (X − M) / SD")]
    #[search("tscore", "t scores", "linear t", "mccall")]
    #[related(z, percentile_rank, convert, norms)]
    #[example("t_score([12, 15, 11, 18, 14])")]
    #[example("t_score(31, mean=22, sd=6)")]
    #[example("t_score([31, 9], mean=[22, 12], sd=[6, 4], names=[\"Worry\", \"Anger\"])")]
    #[advice(name_the_norms)]
    t_score {
        /// Among the scores themselves.
        fn(x: Normed<Scores>, divisor: Divisor) -> WithReading<PerRow> {
            Standardized::of(x, divisor, &T)?
        }

        /// Against a norm group's mean and SD.
        fn each(score: Number, mean: Named<Number>, sd: Named<Sd>, names: Option<RowNames>) -> WithTable<StandardScore> {
            (StandardScore { score, norms: Linear { mean, sd }, scale: &T }, names)
        }
    }
}

/// `z(130, 100, 15)` is a score with its norms, not a list of three scores.
pub fn name_the_norms(site: &Site, mut error: Diagnostic) -> Diagnostic {
    let [score, mean, sd] = site.written.as_slice() else { return error };
    let is_figure =
        |given: &Written| given.name.is_none() && matches!(given.ty.plain(), Type::Single(Kind::Number));
    if !is_figure(mean) || !is_figure(sd) {
        return error;
    }
    error.message = format!("`{}` takes the norm group's mean and SD by name.", site.builtin.name);
    error
        .help("If these are three scores instead, put them in square brackets.")
        .fix(score.span.to(sd.span), format!("{}, mean={}, sd={}", score.text, mean.text, sd.text))
}

/// A scale of standard scores.
pub struct NamedScale {
    pub symbol: &'static str,
    pub line: Linear,
}

pub const Z: NamedScale = NamedScale { symbol: "z", line: Linear::Z };
pub const T: NamedScale = NamedScale { symbol: "T", line: Linear::T };

impl NamedScale {
    fn at(&self, z: f64) -> f64 {
        self.line.at(z)
    }

    fn is_z(&self) -> bool {
        self.symbol == Z.symbol
    }
}

struct StandardScore {
    score: f64,
    norms: Linear,
    scale: &'static NamedScale,
}

result! {
    /// One score, set against a norm group.
    #[pictured]
    StandardScore(it) {
        /// The standard score.
        value["score", "t"]: Number = it.scale.at(it.z()),
        /// The distance from the mean, in SDs.
        z: Number = it.z(),
        /// The percentage of a normal distribution that lies below it, from 0 to 100.
        percentile["percentile_rank", "pr", "centile"]: Number = Scale::Percentile.at(it.z()),
    }
}

impl StandardScore {
    fn z(&self) -> f64 {
        self.norms.z(self.score)
    }
}

impl Report for StandardScore {
    fn report(&self, page: &mut Page) {
        let (digits, z) = (page.digits, self.z());
        let figure = format!("{} = {}", self.scale.symbol, standard(digits).show(self.scale.at(z)));
        page.figures([figure, percentile_figure(z, digits)]);
        let (score, mean) = (digits.given(self.score), digits.given(self.norms.mean));
        page.say(match z {
            0.0 => format!("A score of {score} is exactly the mean of the norm group."),
            _ => format!("A score of {score} is {} the norm group's mean of {mean}.", sds_from(z, digits)),
        });
        page.say(format!("If that group's scores follow the normal curve, {}.", people_beyond(z, digits)));
    }

    fn explain(&self, page: &mut Page) {
        z_steps(page, self.score, self.norms);
        if !self.scale.is_z() {
            scale_steps(page, self.scale.symbol, self.scale.line, self.z());
        }
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let value = standard(digits).show(self.scale.at(self.z()));
        let claim = text!("{} ⟨{}⟩ = {value}", against_norms(self.score, self.norms), self.scale.symbol);
        Some(apa::sentence(claim, [percentile_rank_figure(self.z(), digits)]))
    }
}

impl Listed for StandardScore {
    fn title(&self) -> String {
        format!("{} scores", self.scale.symbol)
    }

    fn line(&self, digits: Digits) -> Vec<Entry> {
        let [score, mean, sd] = [self.score, self.norms.mean, self.norms.sd].map(|x| digits.given(x));
        let value = figure(self.scale.symbol, standard(digits).show(self.scale.at(self.z())));
        vec![
            figure("score", score),
            figure("mean", mean),
            figure("SD", sd),
            value,
            percentile_entry(self.z(), digits),
        ]
    }

    fn reading(&self) -> String {
        let NamedScale { symbol, line: Linear { mean, sd } } = self.scale;
        format!(
            "A {symbol} of {mean} is the norm group's mean, and each step of {sd} is one SD. {NORMAL_PERCENTILES}"
        )
    }
}

impl Pictured for StandardScore {
    fn plot(&self) -> Result<Plot, Fault> {
        Ok(on_the_norms(self.scale.symbol, self.scale.line, self.z()))
    }
}

/// The SD of scores that are to be set against one another.
pub fn spread_to_measure_in(x: &Scores, moments: Moments, divisor: Divisor) -> Result<f64, Fault> {
    if moments.squares == 0.0 {
        let cause = if x.len() == 1 { "has only one value" } else { "has the same value in every row" };
        return Err(Fault::undefined(format!(
            "`{}` {cause}, so it has no SD to measure distances in.",
            x.label
        )));
    }
    let sd = moments.sd(divisor);
    defined(sd).map(|_| sd)
}

/// A column that is set against its own mean and SD.
struct Standardized {
    x: Scores,
    column: Column,
    moments: Moments,
    divisor: Divisor,
    scale: &'static NamedScale,
}

impl Standardized {
    fn of(
        x: Scores,
        divisor: Divisor,
        scale: &'static NamedScale,
    ) -> Result<(Column, Arc<dyn Report>), Fault> {
        let moments = Moments::of(&x);
        let sd = spread_to_measure_in(&x, moments, divisor)
            .map_err(|fault| fault.help("Give a norm group's figures with `mean=` and `sd=`."))?;
        let step = |operation, values: &[f64], by| {
            arithmetic::combine(operation, Operand::Each(values), Operand::Same(by))
        };
        let mut scores =
            step(Operation::Divide, &step(Operation::Subtract, &x, moments.mean), arithmetic::settled(sd));
        if !scale.is_z() {
            scores =
                step(Operation::Add, &step(Operation::Multiply, &scores, scale.line.sd), scale.line.mean);
        }
        let column = x.cases.spread(scores);
        Ok(with_reading(column.clone(), Self { x, column, moments, divisor, scale }))
    }

    fn z(&self, score: f64) -> f64 {
        arithmetic::difference(score, self.moments.mean) / self.moments.sd(self.divisor)
    }
}

impl Report for Standardized {
    fn report(&self, page: &mut Page) {
        let Self { x, moments, scale, .. } = self;
        show::column(&self.column, page);
        let sd = moments.sd(self.divisor);
        let [mean, sd] = [moments.mean, sd].map(|figure| page.digits.scaled(sd).show(figure));
        let (lowest, highest) = extremes(x).unwrap_or_default();
        let [lowest, highest] = [lowest, highest].map(|score| page.digits.measure(scale.at(self.z(score))));
        page.say(text!(
            "A {symbol} of {} stands for the mean of {} ({mean}), and each step of {} for one SD ({sd}). The \
             {symbol} scores run from {lowest} to {highest}. They compare each person with these {} cases, \
             not with a wider norm group.",
            scale.line.mean,
            spoken(&x.label),
            scale.line.sd,
            count(x.len()),
            symbol = scale.symbol,
        ));
        let consequence = text!(
            "Standard scores keep that shape, so the normal curve's percentiles don't apply to them. \
             ⟦`percentile_rank({})` gives the real ones.⟧",
            x.label
        );
        page.caution(cautions::skewed(x, page.digits, &consequence));
    }

    fn explain(&self, page: &mut Page) {
        let Self { x, moments, scale, .. } = self;
        explain_sd(page, "SD", x, *moments, self.divisor);
        let (formula, z) = ("z = (X − M) / SD", |case: usize| self.z(x[case]));
        if scale.is_z() {
            return by_case(page, x, ["X", formula], |case| [x[case], z(case)], None);
        }
        let scaled = format!("{} = {} + {} × z", scale.symbol, scale.line.mean, scale.line.sd);
        by_case(page, x, ["X", formula, &scaled], |case| [x[case], z(case), scale.at(z(case))], None);
    }
}
