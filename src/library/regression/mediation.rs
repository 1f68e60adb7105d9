//! Mediation: how much of a slope goes along with a third variable.

use super::predictors::{Model, Predictors};
use super::regress::Regression;
use super::weight::Weight;
use crate::diagnostic::limits::REPEATED_WORK;
use crate::library::prelude::*;
use crate::stats::mediation::{Indirect, resampled, sums_held};
use crate::stats::order::quantiles;
use crate::stats::random::Random;

/// Fewer resamples count as this many against the limit on work, which so limits the memory too.
const LEAST_COUNTED: usize = 1_000;

builtins! {
    /// Mediation analysis: how much of the slope of an outcome on a predictor goes through a third variable.
    ///
    /// The indirect effect is a × b, where a is the slope of the mediator on the predictor, and b is that of the outcome on
    /// the mediator with the predictor held constant. Its interval runs between the percentiles of a bootstrap (Preacher and
    /// Hayes, 2004). Above 20,000 cases, the rows are split at random into 10,000 sets, and those are resampled.
    ///
    /// The word "effect" is only the customary name. The same figures can arise if the causes run another way, or if
    /// something else affects both the mediator and the outcome.
    #[formula("indirect = a × b")]
    #[formula("total = direct + indirect")]
    #[search("mediate", "mediator", "mediates", "indirect effect", "mediation analysis", "process", "baron and kenny")]
    #[related(regress, interaction, partial_r, bootstrap)]
    #[example(
        "let stress = normal(100)",
        "let sleep = -0.5 * stress + normal(100)",
        "let mood = 0.6 * sleep + normal(100)",
        "mediation(mood, on=stress, through=sleep)",
    )]
    #[advice(one_mediator)]
    #[noun("mediation analysis")]
    mediation {
        fn(
            /// The outcome.
            y: Scores,
            /// The predictor: numbers, or two groups.
            on: Predictors,
            /// The mediator.
            through: Named<Scores>,
            /// Covariates, which are held constant in all the equations.
            given: Option<Predictors>,
            /// The number of resamples.
            times: Named<Rounds> = 5000,
            level: Level,
            random: Random,
            progress: RunProgress,
        ) -> Mediation {
            let equations = Equations::of(Model::in_steps(y, given, on)?, through, times, level)?;
            Mediation::new(equations, times, random, progress)?
        }
    }
}

fn one_mediator(site: &Site, mut error: Diagnostic) -> Diagnostic {
    let is_several = |it: &Written| {
        it.name.as_deref() == Some("through") && it.span == error.span && matches!(it.ty, Type::Table(..))
    };
    if !site.written.iter().any(is_several) {
        return error;
    }
    error.drop_fix();
    error.help(
        "`mediation` takes one mediator. Run it for each in turn, and remember that mediators which are correlated \
         then share part of their indirect effects.",
    )
}

/// `model` lacks the mediator. This comes before any fit, which would itself be slow.
fn allow_resamples(model: &Model, times: usize) -> Result<(), Fault> {
    let slopes = model.names.len() + 1;
    let (drawn, sums) = sums_held(model.y.len(), slopes);
    if times.max(LEAST_COUNTED) as f64 * drawn as f64 * sums as f64 <= REPEATED_WORK {
        return Ok(());
    }
    let message = format!(
        "Drawing {} for an equation with {} would take too long.",
        counted(times, "resample"),
        counted(slopes, "slope")
    );
    Err(Fault::new(Code::Limit, message).help("Use fewer resamples, or fewer covariates."))
}

/// The three regressions, on the same cases. Each has the covariates first, and then the predictor.
pub struct Equations {
    /// Of the outcome without the mediator.
    pub total: Regression,
    pub of_mediator: Regression,
    /// Of the outcome, with the mediator as its last term.
    pub full: Regression,
    /// The place of the predictor's term.
    pub x: usize,
}

impl Equations {
    fn of((model, x): (Model, usize), mediator: Scores, times: usize, level: f64) -> Result<Self, Fault> {
        if model.names.len() > x + 1 {
            return Err(Fault::undefined(
                "A mediation has one predictor, which holds numbers or two groups.",
            )
            .help(
                "Put further predictors in `given=`. With more groups, use `where` to choose two of them.",
            ));
        }
        allow_resamples(&model, times)?;
        let total = Regression::of(model.clone(), level)?;
        let full = Regression::of(model.clone().with_numbers(mediator.clone())?, level)?;
        full.of_errors("error of the indirect effect", 1.0 / full.fit.see())?;
        Ok(Self { total, of_mediator: Regression::of(model.with_outcome(mediator), level)?, full, x })
    }

    /// The paths a, b, c′ and c.
    pub fn paths(&self) -> [Weight; 4] {
        let (x, names) = (self.x, &self.full.names);
        [
            self.of_mediator.weight(Some(x)).holding(&names[..x]),
            self.full.weight(Some(x + 1)).holding(&names[..=x]),
            self.full.weight(Some(x)).holding(&[&names[x + 1..], &names[..x]].concat()),
            self.total.weight(Some(x)).holding(&names[..x]),
        ]
    }
}

pub struct Mediation {
    pub equations: Equations,
    pub times: usize,
    /// Whether the predictor compares two groups.
    pub has_two_groups: bool,
    random: Random,
    progress: RunProgress,
    /// They are drawn when they are first needed, so that a simulation of the value alone is quick.
    resamples: OnceLock<Vec<Indirect>>,
}

result! {
    /// An indirect effect, with the paths that it is made of.
    #[pictured]
    Mediation(it): Estimate {
        /// The slope of the mediator on the predictor.
        a: Weight = it.path(0),
        /// The slope of the outcome on the mediator, with the predictor held constant.
        b: Weight = it.path(1),
        /// The slope of the outcome on the predictor, with the mediator held constant.
        direct["c_prime", "ade"]: Weight = it.path(2),
        /// That slope without the mediator, which is the direct effect plus the indirect one.
        total["c"]: Weight = it.path(3),
        /// The indirect effect in SDs of the outcome, for one SD of the predictor or between its two groups.
        standardized["beta"]: Number = it.standardise(&it.observed()),
        /// The number of resamples.
        times["resamples"]: Count = it.times,
    }
}

impl Mediation {
    fn new(equations: Equations, times: usize, random: Random, progress: RunProgress) -> Result<Self, Fault> {
        let has_two_groups = equations.full.model()?.has_two_groups(equations.x);
        Ok(Self { equations, times, has_two_groups, random, progress, resamples: OnceLock::new() })
    }

    fn path(&self, place: usize) -> Weight {
        self.equations.paths().into_iter().nth(place).expect("there are four paths")
    }

    /// Those in which the effect is defined. There are none if the run was stopped.
    pub fn resamples(&self) -> &[Indirect] {
        let full = &self.equations.full;
        let draw = || {
            let design = &full.model()?.design;
            self.progress.over("mediation", self.times, |before_step| {
                resampled(design, &full.fit.means, self.times, self.random.clone(), before_step)
            })
        };
        self.resamples
            .get()
            .or_else(|| draw().ok().map(|drawn| self.resamples.get_or_init(|| drawn)))
            .map_or(&[], |all| all)
    }

    pub fn observed(&self) -> Indirect {
        let Equations { of_mediator, full, x, .. } = &self.equations;
        let [sd_x, sd_y] = [*x, x + 2].map(|term| full.fit.moments(term).sd(Divisor::NMinusOne));
        Indirect { value: of_mediator.fit.slopes()[*x] * full.fit.slopes()[x + 1], sd_x, sd_y }
    }

    /// The SD of a predictor with two groups reflects only their sizes, so it is left out.
    pub fn standardise(&self, effect: &Indirect) -> f64 {
        effect.value * if self.has_two_groups { 1.0 } else { effect.sd_x } / effect.sd_y
    }

    /// The percentile interval of a figure of each resample.
    pub fn percentiles(&self, figure: &dyn Fn(&Indirect) -> f64, level: f64) -> (f64, f64) {
        let values = Vec::from_iter(self.resamples().iter().map(figure).filter(|value| value.is_finite()));
        if values.len() < 2 {
            return (f64::NAN, f64::NAN);
        }
        let ends = quantiles(&values, &[(1.0 - level) / 2.0, (1.0 + level) / 2.0]);
        (ends[0], ends[1])
    }
}

impl Estimator for Mediation {
    fn about(&self) -> About {
        About::plain("indirect effect", "the percentiles of a bootstrap (Preacher and Hayes, 2004)")
    }

    fn sampling(&self) -> &Sampling {
        &self.equations.full.sampling
    }

    fn value(&self) -> f64 {
        self.observed().value
    }

    fn se(&self) -> f64 {
        match Vec::from_iter(self.resamples().iter().map(|effect| effect.value))[..] {
            [] | [_] => f64::NAN,
            ref values => Moments::of(values).sd(Divisor::NMinusOne),
        }
    }

    fn interval(&self, level: f64) -> (f64, f64) {
        self.percentiles(&|effect| effect.value, level)
    }

    fn method_name(&self) -> &'static str {
        "percentile bootstrap"
    }

    fn cautions(&self, page: &mut Page) {
        self.check(page);
    }
}
