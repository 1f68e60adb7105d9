//! Standard scores: z and T.

use crate::library::cautions;
use crate::library::describe::working::by_case;
use crate::library::prelude::*;
use crate::library::sampling::working::explain_sd;
use crate::stats::distribution::{Distribution, Normal};
use crate::stats::moments::Moments;
use crate::stats::order::extremes;
use crate::value::{defined, show};

builtins! {
    /// The z score: how many SDs a score lies above or below the mean.
    ///
    /// Use it to compare scores from different scales. A column is set against its own mean and SD; give
    /// `mean` and `sd` to use a norm group's. It doesn't change the shape of the scores, so it doesn't make
    /// them normal.
    #[formula("z = (X − M) / SD")]
    #[search("zscore", "standardize", "standardise", "standard score")]
    #[related(t_score, percentile_rank)]
    #[example("z([12, 15, 11, 18, 14])")]
    #[example("z(130, mean=100, sd=15)")]
    #[advice(name_the_norms)]
    z {
        /// Among the scores themselves.
        fn(x: Normed<Scores>, divisor: Divisor) -> Told<PerRow> {
            Standardized::of(x, divisor, &Z)?
        }

        /// Against a norm group's mean and SD.
        fn each(score: Number, mean: Named<Number>, sd: Named<Sd>) -> StandardScore {
            StandardScore { score, mean, sd, scale: &Z }
        }
    }

    /// The T score: a standard score with a mean of 50 and an SD of 10.
    ///
    /// Personality and clinical scales use it to avoid signs and decimals. It is the linear T, which keeps
    /// the shape of the scores, and it has nothing to do with Student's t.
    #[formula("T = 50 + 10 × (X − M) / SD")]
    #[search("tscore", "t scores", "linear t", "mccall")]
    #[related(z, percentile_rank)]
    #[example("t_score([12, 15, 11, 18, 14])")]
    #[example("t_score(31, mean=22, sd=6)")]
    #[advice(name_the_norms)]
    t_score {
        /// Among the scores themselves.
        fn(x: Normed<Scores>, divisor: Divisor) -> Told<PerRow> {
            Standardized::of(x, divisor, &T)?
        }

        /// Against a norm group's mean and SD.
        fn each(score: Number, mean: Named<Number>, sd: Named<Sd>) -> StandardScore {
            StandardScore { score, mean, sd, scale: &T }
        }
    }
}

/// `z(130, 100, 15)` is a score with its norms, not a list of three scores.
fn name_the_norms(site: &Site, mut error: Diagnostic) -> Diagnostic {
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
struct Scale {
    symbol: &'static str,
    mean: f64,
    sd: f64,
}

const Z: Scale = Scale { symbol: "z", mean: 0.0, sd: 1.0 };
const T: Scale = Scale { symbol: "T", mean: 50.0, sd: 10.0 };

/// Beyond this share in a tail, the normal curve is a guess that no norm group could check.
const RAREST: f64 = 0.001;

impl Scale {
    fn at(&self, z: f64) -> f64 {
        self.mean + self.sd * z
    }

    fn is_z(&self) -> bool {
        self.symbol == Z.symbol
    }
}

struct StandardScore {
    score: f64,
    mean: f64,
    sd: f64,
    scale: &'static Scale,
}

result! {
    /// One score, set against a norm group.
    StandardScore(it) {
        /// The standard score.
        value["score", "t"]: Number = it.scale.at(it.z()),
        /// The distance from the mean, in SDs.
        z: Number = it.z(),
        /// The percentage of a normal distribution that lies below it, from 0 to 100.
        percentile["percentile_rank", "pr", "centile"]: Number = 100.0 * Normal.cdf(it.z()),
    }
}

impl StandardScore {
    fn z(&self) -> f64 {
        (self.score - self.mean) / self.sd
    }
}

impl Report for StandardScore {
    fn report(&self, page: &mut Page) {
        let (digits, z) = (page.digits, self.z());
        let (side, further) = if z < 0.0 { ("below", "lower") } else { ("above", "higher") };
        let (below, beyond) = (Normal.cdf(z), Normal.upper(z.abs()));
        let percentile = match beyond < RAREST {
            true if z < 0.0 => "percentile < 0.1".into(),
            true => "percentile > 99.9".into(),
            false => format!("percentile = {}", digits.percent(below).trim_end_matches('%')),
        };
        let show = |x| digits.format(Notation::Plain, f64::NAN).show(x);
        page.figures([format!("{} = {}", self.scale.symbol, show(self.scale.at(z))), percentile]);
        let (score, mean) = (digits.plain(self.score), digits.plain(self.mean));
        page.say(match z {
            0.0 => format!("A score of {score} is exactly the mean of the norm group."),
            _ => {
                format!("A score of {score} is {} SD {side} the norm group's mean of {mean}.", show(z.abs()))
            }
        });
        let share = match beyond < RAREST {
            true => format!("fewer than 1 person in 1,000 scores {further}"),
            false => format!("about {} of people score {further}", digits.percent(beyond)),
        };
        page.say(format!("If that group's scores follow the normal curve, {share}."));
    }

    fn explain(&self, page: &mut Page) {
        let (digits, scale) = (page.digits, self.scale);
        let [score, sd, deviation, z, value] =
            [self.score, self.sd, self.score - self.mean, self.z(), scale.at(self.z())]
                .map(|x| digits.worked(x));
        let filled = format!("({score} − {}) / {sd}", digits.operand(self.mean));
        page.equation("z", ["(X − M) / SD".into(), filled, format!("{deviation} / {sd}"), z]);
        if !scale.is_z() {
            let line = |z: &str| format!("{} + {} × {z}", scale.mean, scale.sd);
            page.equation(scale.symbol, [line("z"), line(&digits.operand(self.z())), value]);
        }
    }
}

/// A column that is set against its own mean and SD.
struct Standardized {
    x: Scores,
    column: Column,
    moments: Moments,
    divisor: Divisor,
    scale: &'static Scale,
}

impl Standardized {
    fn of(x: Scores, divisor: Divisor, scale: &'static Scale) -> Result<(Column, Arc<dyn Report>), Fault> {
        let moments = Moments::of(&x);
        if moments.squares == 0.0 {
            let cause = if x.len() == 1 { "has only one value" } else { "has the same value in every row" };
            let message = format!("`{}` {cause}, so it has no SD to measure distances in.", x.label);
            return Err(Fault::undefined(message).help("Give a norm group's figures with `mean=` and `sd=`."));
        }
        let sd = moments.sd(divisor);
        defined(sd)?;
        let scores: Vec<f64> = x.iter().map(|score| scale.at((score - moments.mean) / sd)).collect();
        let column = x.cases.spread(scores);
        Ok(told(column.clone(), Self { x, column, moments, divisor, scale }))
    }

    fn z(&self, score: f64) -> f64 {
        (score - self.moments.mean) / self.moments.sd(self.divisor)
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
        page.say(format!(
            "A {symbol} of {} stands for the mean of {} ({mean}), and each step of {} for one SD ({sd}). The \
             {symbol} scores run from {lowest} to {highest}. They compare each person with these {} cases, \
             not with a wider norm group.",
            scale.mean,
            x.label,
            scale.sd,
            count(x.len()),
            symbol = scale.symbol,
        ));
        let consequence = format!(
            "Standard scores keep that shape, so the normal curve's percentiles don't apply to them. \
             `percentile_rank({})` gives the real ones.",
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
        let scaled = format!("{} = {} + {} × z", scale.symbol, scale.mean, scale.sd);
        by_case(page, x, ["X", formula, &scaled], |case| [x[case], z(case), scale.at(z(case))], None);
    }
}
