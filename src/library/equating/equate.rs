//! Equating: the score on an old form that each score on a new form is worth.

use super::forms::{Scale, Taken};
use super::method::{Method, chosen};
use super::table::ScoreConversion;
use super::true_scores::TrueScoreEquating;
use crate::diagnostic::limits::{REPEATED_WORK, SMOOTHING_DEGREE};
use crate::library::prelude::*;
use crate::library::testing::bank::Bank;
use crate::library::testing::link::for_a_link;
use crate::stats::equating::{self, Conversion, Counts, Smoother, Summary};
use crate::stats::random::{Random, Streams};

/// A fit to a resample, which starts from the fit to the sample, takes about this many steps.
const STEPS_OF_A_FIT: f64 = 5.0;

numbers! {
    RawScore(f64, Plain) = Domain::ANY.whole().called("a raw score");
    Degree(usize, Plain) = Domain::from(1.0).whole().limited(SMOOTHING_DEGREE);
}

builtins! {
    /// Test equating: the score on an old form that each score on a new form is worth.
    ///
    /// Use it when two forms of one test differ a little in difficulty. If the forms were handed out at random, the
    /// groups are alike, and `"mean"`, `"linear"` or `"equipercentile"` matches their means, their means and SDs, or
    /// their percentile ranks. Other groups, such as this year's and last year's, need an anchor: their scores on items
    /// that both took. Then `"tucker"`, `"levine"` (for observed scores) and `"chained_linear"` give a straight line, and
    /// `"frequency_estimation"` and `"chained_equipercentile"` a curve. The formulas are those of Kolen and Brennan
    /// (2014), with the groups weighted by their sizes and variances divided by n − 1.
    ///
    /// The standard errors come from a bootstrap of each group, so they assume that different people took the two
    /// forms. They don't include the error of a method whose assumptions fail. `equated` converts each person's score.
    #[formula("linear: equated = M_old + (SD_old / SD_new) × (raw − M_new)")]
    #[formula("equipercentile: equated = the old form's score with the same percentile rank")]
    #[search("equating", "test equating", "equipercentile", "linear equating", "tucker", "levine", "anchor test", "neat design", "concordance table", "presmoothing", "true score equating")]
    #[related(equated, link, conditional_sem)]
    #[example(
        "let old = total(simulate_test(1000, items=20, reliability=0.8, binary=true))",
        "let new = total(simulate_test(1000, items=20, reliability=0.8, binary=true))",
        "equate(new, to=old, range=0..20, smooth=4)",
    )]
    #[example(
        "let old = [item = 1..5, a = [1, 2, 1.5, 1, 1.2], b = [-1, -0.5, 0, 0.5, 1]]",
        "let new = [item = 3..7, a = [1.5, 1, 1.2, 1, 2], b = [0, 0.5, 1, 0, 0.8]]",
        "equate(new, to=old)",
    )]
    #[noun("equating")]
    #[advice(for_a_link)]
    equate {
        /// From people's scores.
        fn(
            /// The raw scores of those who took the new form.
            x: WithMissing<Separate<Scores>>,
            /// The raw scores of those who took the old form, whose scale is kept.
            to: Named<WithMissing<Separate<Scores>>>,
            /// The possible scores, as in `0..40`. They otherwise run from the lowest seen to the highest.
            range: Option<List<RawScore>>,
            /// The old form's possible scores, if they differ.
            range_to: Option<List<RawScore>>,
            /// It is otherwise `"equipercentile"`, or with an anchor `"chained_equipercentile"`.
            method: Option<Method>,
            /// How many moments log-linear smoothing keeps, such as 4 (Holland and Thayer, 2000). With an anchor it
            /// keeps as many of the anchor's, and their covariance.
            smooth: Option<Degree>,
            /// The anchor scores of those who took the new form.
            anchor: Option<WithMissing<Separate<Scores>>>,
            /// The anchor scores of those who took the old form.
            anchor_to: Option<WithMissing<Separate<Scores>>>,
            /// True if the anchor items don't count toward the totals.
            external: Bool = false,
            /// The number of resamples.
            times: Named<Rounds> = 1000,
            random: Random,
            progress: RunProgress,
        ) -> WithLeftOut<Equating> as anchors_agree {
            let method = chosen(method, [anchor.is_some(), anchor_to.is_some()], external)?;
            let taken = [Taken::of(x, anchor)?, Taken::of(to, anchor_to)?];
            let left_out = taken.iter().map(|group| group.total.cases.left_out()).sum();
            let plan = Plan { method, smooth, is_external: external, times };
            (Equating::of(taken, [range, range_to], plan, random, progress)?, left_out)
        }

        /// From two banks on one scale, by matching the scores that they expect at each θ (true-score equating).
        fn(
            /// The new form's items: a fit from `irt`, or a table such as `link(new, to=old).items`.
            bank: Bank,
            /// The old form's items, whose scale is kept.
            to: Named<Bank>,
        ) -> TrueScoreEquating {
            TrueScoreEquating::of([bank, to])?
        }
    }

    /// Raw scores on a new form, converted to the scale of the old one.
    ///
    /// Use it after `equate` to give each person a score that can be compared with those of the old form. The scores
    /// aren't rounded, and a missing one stays missing.
    #[search("convert scores", "apply equating", "equated scores", "conversion table")]
    #[related(equate)]
    #[example(
        "let old = total(simulate_test(1000, items=20, reliability=0.8, binary=true))",
        "let new = total(simulate_test(1000, items=20, reliability=0.8, binary=true))",
        "let conversion = equate(new, to=old, range=0..20, method=\"linear\")",
        "equated([8, 12, 15], using=conversion)",
    )]
    #[noun("equated score")]
    equated {
        /// With an equating of people's scores.
        fn each(
            /// A raw score on the new form, or a column of them.
            x: Number,
            /// What `equate` gave.
            using: Named<Equating>,
        ) -> Number {
            using.table.look_up(x, "Check that it is a score on the new form. `equate` takes all the possible ones in `range=`.")?
        }

        /// With an equating of two banks.
        fn each(
            /// A raw score on the new form, or a column of them.
            x: Number,
            /// What `equate` gave.
            using: Named<TrueScoreEquating>,
        ) -> Number {
            using.table.look_up(x, "Check that it is the total of just the items in the new form's bank, coded as they are there. An item without parameters counts only if the bank has its one answer.")?
        }
    }
}

/// Whether the method goes with the anchors is mostly known before the run.
fn anchors_agree(call: &CallTypes) -> Result<Type, Fault> {
    let word = call.cell("method").and_then(Cell::text);
    let method = Method::ALL.into_iter().find(|method| Some(method.word()) == word);
    let anchors = ["anchor", "anchor_to"].map(|name| call.argument(name).is_some());
    let is_external = call.cell("external").and_then(Cell::truth) == Some(true);
    chosen(method, anchors, is_external).map_err(|fault| Fault { code: Code::WrongArguments, ..fault })?;
    Equating::ty(call)
}

#[derive(Clone, Copy)]
pub struct Plan {
    pub method: Method,
    pub smooth: Option<usize>,
    pub is_external: bool,
    pub times: usize,
}

pub struct Equating {
    pub table: ScoreConversion,
    /// The new form's group, and then the old one's.
    pub taken: [Taken; 2],
    pub plan: Plan,
    pub has_range: bool,
    /// In scores that are counted from the lowest of their scale.
    pub work: equating::Equating,
    pub conversion: Conversion,
    pub anchors: Scale,
    streams: Streams,
    progress: RunProgress,
    /// They are drawn when they are first needed, so that converting scores is quick.
    errors: OnceLock<Vec<f64>>,
}

rows! {
    struct EquatedScore {
        raw: Number,
        equated: Number,
        se: Number,
        n: Count,
    }
}

result! {
    /// A conversion of raw scores on one form to the scale of another.
    #[pictured]
    Equating(it) {
        /// Each raw score, its equivalent on the old form, the standard error of that, and how many people got it.
        table["concordance", "conversion", "equated", "se"]: TableOf<EquatedScore> = it.rows(),
        /// The slope of a linear method's line.
        slope: Number = it.line()?[1],
        /// Its equivalent of a raw score of 0.
        intercept: Number = it.line()?[0],
        /// The method, as it is typed.
        method: Text = it.plan.method.word().into(),
        /// The number of people who took the new form.
        n: Count = it.taken[0].total.len(),
        /// The number who took the old form.
        n_to: Count = it.taken[1].total.len(),
    }
}

fn scales(taken: &[Taken; 2], ranges: &[Option<Arc<Vec<f64>>>; 2]) -> Result<[Scale; 2], Fault> {
    let [new, old] = taken.each_ref().map(|group| &group.total);
    let scales = match ranges {
        [Some(new), Some(old)] => [Scale::given("range", new)?, Scale::given("range_to", old)?],
        [Some(both), None] => [Scale::given("range", both)?; 2],
        [None, Some(old)] => [Scale::spanning(&[new])?, Scale::given("range_to", old)?],
        [None, None] => [Scale::spanning(&[new, old])?; 2],
    };
    taken[0].must_lie_on(scales[0], "range")?;
    taken[1].must_lie_on(scales[1], "range_to")?;
    Ok(scales)
}

/// Two parts of one column are told apart by what chose them.
fn labels(taken: &[Taken; 2]) -> [Label; 2] {
    let is_shared = *taken[0].total.label == *taken[1].total.label;
    taken.each_ref().map(|Taken { total, .. }| match total.cases.rows().condition().filter(|_| is_shared) {
        Some(condition) => Label::from(&*format!("{} where {condition}", total.label)),
        None => total.label.clone(),
    })
}

/// The degrees of a group's total and anchor. A short anchor has fewer moments to keep.
fn degrees(counts: &Counts, degree: usize, label: &Label) -> Result<[usize; 2], Fault> {
    let [totals, anchors] =
        [counts.of_totals(), counts.of_anchors()].map(|all| all.iter().filter(|&&n| n > 0.0).count());
    if totals <= degree {
        let message = format!(
            "Smoothing that keeps {} needs more different scores than the {totals} of `{label}`.",
            counted(degree, "moment")
        );
        return Err(Fault::undefined(message)
            .help(format!("Use `smooth={}` or less, or a linear method.", totals - 1)));
    }
    Ok([degree, degree.min(anchors - 1)])
}

fn unsettled(taken: &[Taken; 2], groups: [Summary; 2], method: Method) -> Fault {
    let against = taken.iter().zip(groups).find(|(_, group)| group.covariance <= 0.0);
    let message = match (method, against) {
        (Method::Levine, Some((Taken { total, anchor: Some(anchor) }, _))) => format!(
            "`{}` doesn't rise with `{}`, but Levine's method assumes that they measure the same thing.",
            anchor.label, total.label
        ),
        (Method::FrequencyEstimation, _) => {
            "No anchor score occurs in both groups, so nothing links the forms.".into()
        }
        _ => "The groups differ so much on the anchor that this method gives a form no positive variance."
            .into(),
    };
    Fault::undefined(message).help("Check that both groups' anchor scores are totals of the same items.")
}

impl Equating {
    fn of(
        taken: [Taken; 2],
        ranges: [Option<Arc<Vec<f64>>>; 2],
        plan: Plan,
        mut random: Random,
        progress: RunProgress,
    ) -> Result<Self, Fault> {
        let (method, scales, has_range) =
            (plan.method.formula(plan.is_external), scales(&taken, &ranges)?, ranges[0].is_some());
        if plan.smooth.is_some() && method.is_linear() {
            let message = format!(
                "The method \"{}\" gives a straight line, so there is nothing to smooth.",
                plan.method.word()
            );
            return Err(Fault::undefined(message).help("Leave out `smooth=`."));
        }
        let anchors =
            Scale::spanning(&Vec::from_iter(taken.iter().filter_map(|group| group.anchor.as_ref())))?;
        let room = |side: usize| match plan.is_external {
            true => Ok(None),
            false => taken[side].room_outside_anchor(scales[side], anchors, has_range),
        };
        let (rooms, groups) =
            ([room(0)?, room(1)?], [0, 1].map(|side| taken[side].counts(scales[side], anchors)));
        let cost = |group: &Counts| match plan.smooth {
            Some(degree) => {
                let degrees = [degree, degree.min(anchors.scores() - 1)];
                STEPS_OF_A_FIT * Smoother::work(group.scores[0] * group.scores[1], degrees)
            }
            None => 20.0 * (group.cells.len() + group.scores[0]) as f64,
        };
        if groups.iter().map(cost).sum::<f64>() * plan.times.max(100) as f64 > REPEATED_WORK {
            let message = format!(
                "Drawing {} of so many different scores would take too long.",
                counted(plan.times, "resample")
            );
            return Err(Fault::new(Code::Limit, message)
                .help("Ask for fewer with `times=`, or use less smoothing or none."));
        }
        let smoother = |side: usize, degree: usize| {
            let is_possible = |[total, anchor]: [usize; 2]| {
                let rest = scales[side].low + total as f64 - anchors.low - anchor as f64;
                rooms[side].is_none_or(|room| (0.0..=room).contains(&rest))
            };
            let label = &taken[side].total.label;
            Smoother::of(&groups[side], degrees(&groups[side], degree, label)?, &is_possible).ok_or_else(
                || {
                    Fault::undefined(format!("The smoothing of `{label}` didn't settle."))
                        .help("Use a lower number in `smooth=`, or leave it out.")
                },
            )
        };
        let smoothers = plan
            .smooth
            .map(|degree| Ok::<_, Fault>([smoother(0, degree)?, smoother(1, degree)?]))
            .transpose()?;
        let work = equating::Equating { method, groups, smoothers };
        let conversion = (work.conversion())
            .ok_or_else(|| unsettled(&taken, work.groups.each_ref().map(Counts::summary), plan.method))?;
        let equated =
            (0..scales[0].scores()).map(|place| scales[1].low + conversion.at(place as f64)).collect();
        let table = ScoreConversion { labels: labels(&taken), scales, equated };
        let (streams, errors) = (random.streams(), OnceLock::new());
        Ok(Self { table, taken, plan, has_range, work, conversion, anchors, streams, progress, errors })
    }

    /// The intercept and the slope.
    pub fn line(&self) -> Result<[f64; 2], Fault> {
        let (Conversion::Line(line), [new, old]) = (&self.conversion, self.table.scales) else {
            let message = format!(
                "The method \"{}\" gives a curve, which has no slope or intercept.",
                self.plan.method.word()
            );
            return Err(Fault::undefined(message).help("Its `.table` has the equivalent of each score."));
        };
        Ok([old.low + line.at(-new.low), line.slope()])
    }

    /// Whether a score has a percentile rank of 0 or 100, which puts it at an end of the old scale whatever the data are.
    pub fn is_beyond_data(&self, place: usize) -> bool {
        let Scale { low, high } = self.table.scales[1];
        !self.work.method.is_linear() && [low - 0.5, high + 0.5].contains(&self.table.equated[place])
    }

    /// NaN where the equivalent rests on no data, or if the run was stopped.
    pub fn se(&self, place: usize) -> f64 {
        let times = self.plan.times;
        let draw = || {
            self.progress
                .over("equate", times, |before_step| self.work.errors(times, self.streams, before_step))
        };
        let errors = self.errors.get().or_else(|| draw().ok().map(|drawn| self.errors.get_or_init(|| drawn)));
        errors.filter(|_| !self.is_beyond_data(place)).map_or(f64::NAN, |errors| errors[place])
    }

    fn rows(&self) -> Vec<EquatedScore> {
        let row = |(place, n): (usize, f64)| EquatedScore {
            raw: self.table.raw(place),
            equated: self.table.equated[place],
            se: self.se(place),
            n: n as usize,
        };
        self.work.groups[0].of_totals().into_iter().enumerate().map(row).collect()
    }
}
