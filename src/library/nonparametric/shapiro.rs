//! The Shapiro–Wilk test of normality, and the Q-Q plot.

use crate::library::cautions::{ENOUGH_CASES, end_of_tail, upsets_a_mean};
use crate::library::plots::scatter::{cloud, cloud_reading};
use crate::library::prelude::*;
use crate::library::refusals::must_vary;
use crate::library::significance::{USUAL_LEVEL, significance};
use crate::stats::moments::Shape;
use crate::stats::nonparametric::shapiro::{MOST_TESTED, normal_scores, p_value, statistic};
use crate::stats::nonparametric::sorted;
use crate::stats::order::{quantiles, tally};

builtins! {
    /// The Shapiro–Wilk test: whether scores could come from a normal distribution.
    ///
    /// W is near 1 if the sorted scores follow the normal curve (Shapiro and Wilk, 1965). The p-value is Royston's
    /// (1995), for 3 to 5,000 cases. `plot` of the result is a Q-Q plot.
    ///
    /// Small samples hide departures that matter, and large ones reveal departures that don't. So the reading also
    /// says whether the sample is large enough for a test of its mean, by the rule of Sugden et al. (2000). A t test or
    /// an analysis of variance assumes a normal shape within each group, so check each with `by`. For pairs, check
    /// the differences, and for a regression, its `.residuals`.
    #[formula("W = (Σa·X)² / Σ(X − M)², where X is sorted and the weights a follow the normal curve")]
    #[search("shapiro wilk", "shapiro.test", "swilk", "normality", "normality test", "normally distributed")]
    #[search("qq", "qq plot", "qqnorm", "normal probability plot")]
    #[related(skew, kurtosis, levene, mann_whitney)]
    #[example("let seconds = [21, 25, 19, 30, 23, 27, 29, 35, 26, 41, 33, 88, 31, 56]", "shapiro(seconds)")]
    #[example("plot(shapiro(normal(50)))")]
    #[noun("Shapiro–Wilk test")]
    shapiro {
        fn(
            /// The scores.
            x: Scores,
        ) -> Shapiro {
            Shapiro::new(x)?
        }
    }
}

/// From this kurtosis on, to either side of 0, the tails are worth describing.
const NOTABLE_KURTOSIS: f64 = 1.0;
/// Scores with no more values than this move in steps that the test takes for a departure.
const FEW_VALUES: usize = 10;
/// Tails this long make a mean a much less precise centre than one from ranks.
const LONG_TAILS: f64 = 3.0;

struct Shapiro {
    x: Scores,
    w: f64,
}

result! {
    /// A Shapiro–Wilk test.
    #[pictured]
    Shapiro(it) {
        /// W, which is near 1 for a normal shape.
        w["statistic"]: Proportion = it.w,
        /// The p-value of the test that the population is normal.
        p["p_value", "sig"]: PValue = it.p().ok_or_else(|| Fault::undefined(it.too_many()))?,
        /// The number of cases used.
        n: Count = it.x.len(),
    }
}

impl Shapiro {
    fn new(x: Scores) -> Result<Self, Fault> {
        if x.len() < 3 {
            let (label, n) = (&x.label, x.len());
            return Err(Fault::undefined(format!(
                "A test of normality needs at least 3 cases, but `{label}` has only {n}."
            )));
        }
        must_vary(&x, &Moments::of(&x), "it has no shape to test")?;
        Ok(Self { w: statistic(&x), x })
    }

    fn p(&self) -> Option<f64> {
        p_value(self.w, self.x.len())
    }

    fn too_many(&self) -> String {
        format!(
            "The test has no p-value for more than {} cases, where even a trivial departure would be significant.",
            count(MOST_TESTED)
        )
    }

    /// W crowds near 1, so it needs more decimals than a correlation does.
    fn shown_w(&self, digits: Digits) -> String {
        let gap = if self.w > 1.0 - 1e-9 { 1.0 } else { 1.0 - self.w };
        digits.format(Notation::Coefficient, gap.clamp(1e-5, 0.005)).show(self.w)
    }

    fn figures(&self, digits: Digits) -> Vec<String> {
        [format!("W = {}", self.shown_w(digits))].into_iter().chain(self.p().map(|p| digits.p(p))).collect()
    }

    /// How large the departure is.
    fn size(&self, shape: &Shape, digits: Digits) -> Prose {
        let (rule, format, x) = (&SkewRules::RULES[0], digits.scaled(1.0), &self.x);
        let tails = match shape.kurtosis {
            _ if rule.rank(shape.skew.abs(), format) > 0 => {
                let (end, case) = (if shape.skew > 0.0 { "high" } else { "low" }, end_of_tail(x, shape.skew));
                format!(
                    ", with a tail at the {end} end, out to {} in row {}",
                    digits.plain(x[case]),
                    x.cases.row_number(case)
                )
            }
            NOTABLE_KURTOSIS.. => ", with longer tails than the normal curve has".into(),
            kurtosis if kurtosis <= -NOTABLE_KURTOSIS => {
                ", with shorter tails than the normal curve has".into()
            }
            _ => String::new(),
        };
        text!("In this sample, {} is {}{tails}.", spoken(&x.label), rule.cited(shape.skew.abs(), format))
    }

    /// Whether it matters at this n, and what to use if it does.
    fn consequence(&self, shape: &Shape) -> Prose {
        let (n, cases) = (self.x.len(), counted(self.x.len(), "case"));
        let departs = self.p().is_none_or(|p| apa::is_significant(p, USUAL_LEVEL));
        let ranks = text!("a test on ranks⟦, such as `mann_whitney` or `kruskal`⟧");
        let leans = shape.skew.abs() >= SkewRules::RULES[0].bands[0].0;
        match upsets_a_mean(n, shape.skew) {
            true if departs && leans => text!(
                "With this much skew, {cases} are too few to be sure of the p-value of a t test or an analysis of \
                 variance. Check any extreme values, and consider {ranks}."
            ),
            _ if departs && shape.kurtosis >= LONG_TAILS => text!(
                "Tails this long seldom make a t test raise false alarms, but they make it miss real differences. Check \
                 the extreme values, and consider {ranks}."
            ),
            true if departs => text!(
                "With {cases} and so little skew, a t test is only slightly affected. To be safe, compare it with {ranks}."
            ),
            true if n < ENOUGH_CASES => text!(
                "With only {cases} the test misses all but large departures, so also go by what is known of such scores."
            ),
            true if leans => text!(
                "With {cases}, skew like this could still affect a t test a little. If its p-value is borderline, compare it with {ranks}."
            ),
            false if departs => text!(
                "With {cases}, a t test of the mean holds up under a departure like this. Percentiles that are read from the \
                 normal curve may still be off⟦, so take them from the scores, with `percentile_rank`⟧."
            ),
            _ => text!("With {cases} and a shape like this, a t test of the mean holds up well."),
        }
    }

    fn steps_note(&self) -> Option<Prose> {
        let values = tally(&self.x).len();
        (values <= FEW_VALUES && self.x.len() >= 3 * values).then(|| {
            text!(
                "There are only {values} different values of {}. The test counts such steps as a departure from the \
                 normal curve, whatever their shape.",
                spoken(&self.x.label)
            )
        })
    }
}

impl Report for Shapiro {
    fn report(&self, page: &mut Page) {
        let (digits, shape) = (page.digits, Shape::of(&self.x));
        let format = digits.scaled(1.0);
        let moments =
            [("skew", shape.skew), ("kurtosis", shape.kurtosis)].into_iter().filter(|(_, x)| x.is_finite());
        let moments = moments.map(|(name, x)| format!("{name} = {}", format.show(x)));
        headline(page, self.figures(digits).into_iter().chain(moments), &self.x.cases);
        page.say(self.size(&shape, digits));
        page.say(match self.p() {
            Some(p) => format!(
                "The departure from the normal curve is {}{}.",
                significance(p, USUAL_LEVEL),
                if apa::is_significant(p, USUAL_LEVEL) {
                    ""
                } else {
                    ", which doesn't show that the population is normal"
                }
            ),
            None => self.too_many(),
        });
        page.say(self.consequence(&shape));
        page.say(text!("⟦`plot(shapiro({}))` draws the scores against the normal curve.⟧", self.x.label));
        page.notes.extend(self.steps_note());
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let (p, shape) = (self.p()?, Shape::of(&self.x));
        let departed = if apa::is_significant(p, USUAL_LEVEL) { "departed" } else { "did not depart" };
        let claim = text!(
            "In a Shapiro–Wilk test, the distribution of {} {departed} significantly from normality",
            self.x.label.noun()
        );
        let moments = [("skewness", shape.skew), ("excess kurtosis", shape.kurtosis)]
            .map(|(name, x)| text!("{name} = {}", digits.scaled(1.0).show(x)));
        Some(apa::sentence(
            claim,
            self.quoted(digits).into_iter().chain(moments).chain([apa::n_of(&self.x.cases)]),
        ))
    }

    fn quoted(&self, digits: Digits) -> Option<Prose> {
        let w = text!("⟨W⟩ = {}", self.shown_w(digits));
        Some(Prose::joined([w].into_iter().chain(self.p().map(|p| apa::p(digits, p))), ", "))
    }
}

impl Pictured for Shapiro {
    fn plot(&self) -> Result<Plot, Fault> {
        let (scores, normal) = (sorted(&self.x), normal_scores(self.x.len()));
        let (quartiles, points) = (quantiles(&scores, &[0.25, 0.75]), cloud(&normal, &scores));
        let slope = (quartiles[1] - quartiles[0]) / (2.0 * Normal.quantile(0.75));
        let line = [normal[0], -normal[0]].map(|z| [z, quartiles[0].midpoint(quartiles[1]) + slope * z]);
        let sentences = texts![
            format!("The Shapiro–Wilk test gives {}.", self.figures(Digits::default()).join(", ")),
            "Each score is drawn against the z that a normal distribution has at its rank. Normal scores lie near the \
             line, which goes through the quartiles. A bow shows skew, and an S shows tails that are too long or too short.",
            cloud_reading(&points),
            cases_shown(&self.x.cases),
        ];
        let panel = Panel::new(Axis::numbers("z expected under the normal curve"), self.x.axis())
            .with(Mark::Line(line.into()), Ink::Guide)
            .with(points, Ink::Series(0));
        Ok(Plot::single(format!("Normal Q-Q plot of {}", self.x.title()), caption(sentences), panel)
            .on(&*self.x.cases))
    }
}
