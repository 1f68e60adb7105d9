//! A planned comparison of means.

use super::follow_up::{Analysis, Chosen, Summary, name_the_analysis};
use super::layout::Layout;
use crate::arithmetic::settled;
use crate::library::cautions::Whole;
use crate::library::prelude::*;
use crate::library::significance::significance;
use crate::library::survey::relating::fitted_under_design;
use crate::stats::distribution::StudentT;
use crate::stats::factorial::Combined;
use crate::stats::sum::sum;

/// Weights such as 0.33 and 0.67 miss a sum of 0 by less than this share of their size.
const ROUNDED: f64 = 0.01;

builtins! {
    /// A planned contrast: one weighted comparison of the means of an analysis of variance.
    ///
    /// Use it for a question that was fixed before the data were seen, such as whether two treatments together beat a
    /// control, or whether the means rise in a straight line. The weights must add up to 0. The test uses the error of
    /// the analysis, with no correction for other contrasts. If the groups' spreads clearly differ, it uses each group's
    /// own, with Welch's (1947) degrees of freedom.
    #[formula("ψ = Σ weight·mean")]
    #[formula("SE = √(MS error · Σ weight² / n)")]
    #[search("planned contrast", "planned comparison", "contrasts", "linear trend", "trend analysis", "glht", "lincom")]
    #[related(post_hoc, anova)]
    #[example(
        r#"let method = rep(["book", "lecture", "tutor"], times=[5, 5, 5])"#,
        "let mark = [4, 6, 5, 7, 3, 6, 8, 5, 7, 9, 9, 7, 10, 8, 11]",
        "contrast(anova(mark, group=method), weights=[-1, 0.5, 0.5])",
        "contrast(anova(mark, group=method), weights=[tutor = 1, book = -1])",
    )]
    #[advice(name_the_analysis)]
    #[noun("planned contrast")]
    #[advice(fitted_under_design)]
    contrast {
        /// With a weight for each level.
        fn(
            /// A result of `anova` or `ancova`.
            fit: Analysis,
            /// The weights, in the order of the analysis's table of means.
            weights: Named<List<Number>>,
            /// With several factors: the one whose levels are weighted. Several, in square brackets, weight their cells.
            of: Option<Names>,
            /// Whether to pool the groups' variances. Without it, they are pooled unless they clearly differ.
            equal_variance: Option<Bool>,
            level: Level,
        ) -> Contrast as contrast_type {
            Contrast::new(&fit, of.as_ref(), |_| Ok(weights.to_vec()), equal_variance, level)?
        }

        /// With the levels named.
        fn(
            /// A result of `anova` or `ancova`.
            fit: Analysis,
            /// The weights, as in `[drug = 1, control = -1]`. Levels that aren't named get 0.
            weights: Named<Setting<Table>>,
            /// With several factors: the one whose levels are weighted.
            of: Option<Names>,
            /// Whether to pool the groups' variances. Without it, they are pooled unless they clearly differ.
            equal_variance: Option<Bool>,
            level: Level,
        ) -> Contrast as contrast_type {
            Contrast::new(&fit, of.as_ref(), |levels| by_name(&weights, levels), equal_variance, level)?
        }
    }
}

fn contrast_type(call: &CallTypes) -> Result<Type, Fault> {
    Chosen::check(call).and_then(|()| Contrast::ty(call))
}

fn by_name(given: &Table, levels: &[String]) -> Result<Vec<f64>, Fault> {
    let mut weights = vec![0.0; levels.len()];
    for NamedColumn { name, column, .. } in given.columns() {
        let found = Names(vec![name.clone()]).find(levels.iter().map(String::as_str), "").map_err(|_| {
            Fault::undefined(format!("No level is called `{name}`."))
                .help(format!("The levels are {}.", some_of(levels.iter().map(code), 8)))
        })?;
        weights[found[0]] = match column.cells().iter().collect::<Vec<_>>()[..] {
            [Cell::Number(weight)] => weight,
            _ => {
                return Err(Fault::new(
                    Code::OutOfRange,
                    format!("The weight of `{name}` must be one number."),
                ));
            }
        };
    }
    Ok(weights)
}

/// The weights with any slip of rounding taken out, since the grand mean would multiply it.
fn balanced(mut weights: Vec<f64>, levels: &[String]) -> Result<Vec<f64>, Fault> {
    if weights.len() != levels.len() {
        let message = format!("There are {} levels, but {}.", levels.len(), counted(weights.len(), "weight"));
        return Err(
            Fault::undefined(message).help(format!("Give one for each of {}.", some_of(levels.iter(), 8)))
        );
    }
    let [above, below] =
        [1.0, -1.0].map(|sign: f64| weights.iter().map(|own| (sign * own).max(0.0)).sum::<f64>());
    if above + below == 0.0 {
        return Err(Fault::undefined("Every weight is 0, so nothing is compared."));
    }
    if (above - below).abs() > ROUNDED * (above + below) {
        let message = format!(
            "The weights of a contrast must add up to 0, but these add up to {}.",
            exact(tidied(above - below))
        );
        return Err(Fault::undefined(message)
            .help("To compare the first of three levels with the other two, use `[1, -0.5, -0.5]`."));
    }
    let whole = if (above - above.round()).abs() <= (below - below.round()).abs() { above } else { below };
    weights.iter_mut().for_each(|own| *own *= whole / if *own > 0.0 { above } else { below });
    Ok(weights)
}

pub struct Contrast {
    layout: Box<Layout>,
    chosen: Chosen,
    weights: Vec<f64>,
    means: Vec<f64>,
    test: Combined,
    is_pooled: bool,
    analysis: Whole,
    sampling: Sampling,
}

result! {
    /// A weighted comparison of means.
    Contrast(it): Estimate {
        /// The contrast over its standard error.
        t["statistic"]: Number = it.tested(it.test.t())?,
        /// The degrees of freedom.
        df: Number = it.test.df,
        /// The two-sided p-value of the test that the contrast is 0 in the population.
        p["p_value", "sig"]: PValue = it.tested(it.test.p())?,
        /// The square of t, which is the F ratio of the contrast.
        f: Number = it.tested(it.test.t().powi(2))?,
        /// The correlation between the weights and the scores, with the rest of the analysis held constant.
        r["effect_size"]: Coefficient = it.tested(it.r())?,
    }
}

impl Contrast {
    fn new(
        fit: &Given<Analysis>,
        of: Option<&Names>,
        weights: impl Fn(&[String]) -> Result<Vec<f64>, Fault>,
        equal_variance: Option<bool>,
        level: f64,
    ) -> Result<Self, Fault> {
        let Summary::Means(layout) = fit.compared()? else {
            return Err(Fault::undefined("A contrast weights means, but this analysis compares ranks.")
                .help("`post_hoc` compares its pairs."));
        };
        let chosen = Chosen::within(&layout, of, None)?;
        let (names, levels) =
            (layout.plain_names(&chosen.of), layout.at_each(&chosen.of, &layout.averaged()));
        let weights = balanced(weights(&names)?, &names)?;
        let cells = levels.iter().zip(&weights).map(|(parts, &weight)| layout.cells.weights(parts) * weight);
        let cells = cells.reduce(|sum, own| sum + own).unwrap_or_default();
        let is_pooled = equal_variance.unwrap_or(!layout.needs_welch());
        let test = match is_pooled {
            true => layout.cells.combined(&cells),
            false => layout.cells.unpooled(&cells).filter(|test| !test.se.is_nan()).ok_or_else(|| {
                Fault::undefined("Only separate groups of several cases each, with no covariates, have variances of their own to use.")
                    .help("Leave out `equal_variance=`.")
            })?,
        };
        let (means, sampling): (Vec<f64>, _) = (
            levels.iter().map(|parts| layout.mean(parts).value).collect(),
            Sampling::of(&layout.y.cases, level),
        );
        // Summed as fractions, contrasts that are equal come out equal.
        let terms =
            Vec::from_iter(weights.iter().zip(&means).map(|(weight, &mean)| settled(weight * settled(mean))));
        let test = Combined { value: if test.value == 0.0 { 0.0 } else { sum(&terms) }, ..test };
        Ok(Self { layout, chosen, weights, means, test, is_pooled, analysis: fit.whole(), sampling })
    }

    fn tested(&self, figure: f64) -> Result<f64, Fault> {
        let message = "The contrast has no test, because no variation is left to serve as its error.";
        Some(figure).filter(|figure| !figure.is_nan()).ok_or_else(|| Fault::undefined(message))
    }

    /// The r of a contrast (Rosenthal, Rosnow and Rubin, 2000).
    fn r(&self) -> f64 {
        self.test.t() / self.test.t().hypot(self.test.df.sqrt())
    }

    /// The levels whose weights have this sign, and their mean with those weights.
    fn side(&self, sign: f64) -> (String, f64) {
        let names = self.layout.names(&self.chosen.of);
        let own = Vec::from_iter((0..names.len()).filter(|&level| self.weights[level] * sign > 0.0));
        let total = |term: &dyn Fn(usize) -> f64| {
            own.iter().map(|&level| self.weights[level] * term(level)).sum::<f64>()
        };
        let name = |&level: &usize| {
            if self.chosen.of.len() > 1 { format!("({})", names[level]) } else { names[level].clone() }
        };
        let kind = match own.iter().all(|&level| self.weights[level] == self.weights[own[0]]) {
            _ if own.len() == 1 => "the mean for",
            true => "the average of the means for",
            false => "the weighted average of the means for",
        };
        (
            format!("{kind} {}", some_of(own.iter().map(name), apa::MOST_LISTED)),
            total(&|at| self.means[at]) / total(&|_| 1.0),
        )
    }
}

impl Estimator for Contrast {
    fn about(&self) -> About {
        About::plain(
            "contrast",
            if self.is_pooled {
                "the t distribution, with the error of the analysis"
            } else {
                "Welch's (1947) t"
            },
        )
    }

    fn sampling(&self) -> &Sampling {
        &self.sampling
    }

    fn value(&self) -> f64 {
        self.test.value
    }

    fn se(&self) -> f64 {
        self.test.se
    }

    fn interval(&self, level: f64) -> (f64, f64) {
        let margin = if self.test.se > 0.0 {
            StudentT { df: self.test.df }.critical(level) * self.test.se
        } else {
            f64::NAN
        };
        (self.test.value - margin, self.test.value + margin)
    }

    fn method_name(&self) -> &'static str {
        if self.is_pooled { "" } else { "Welch" }
    }

    fn cautions(&self, page: &mut Page) {
        self.analysis.cautions(page);
    }
}

impl Report for Contrast {
    fn report(&self, page: &mut Page) {
        let (Self { layout, test, .. }, digits) = (self, page.digits);
        let figures =
            [format!("t({}) = {}", degrees(test.df, digits), digits.measure(test.t())), digits.p(test.p())];
        let shown = estimate_headline(page, self, figures.into_iter().filter(|_| test.se > 0.0));
        let mut grid = Grid::labelled([&*layout.heading(&self.chosen.of), "weight", "mean"]);
        for ((name, weight), mean) in
            layout.plain_names(&self.chosen.of).into_iter().zip(&self.weights).zip(&self.means)
        {
            grid.row([name, digits.given(tidied(*weight)), shown.format.show(*mean)]);
        }
        page.grid(grid);
        let [(first, high), (second, low)] = [1.0, -1.0].map(|sign| self.side(sign));
        let [high, low, gap] = [high, low, (high - low).abs()].map(|x| shown.format.show(x));
        let relation = match test.value {
            0.0 => "equals".into(),
            value => format!("is {gap} {}", if value > 0.0 { "above" } else { "below" }),
        };
        page.say(text!(
            "{} ({high}) {relation} {second} ({low}){}.",
            capitalized(&first),
            layout.qualified(&self.chosen.of)
        ));
        let scale = tidied(self.weights.iter().map(|weight| weight.max(0.0)).sum());
        if scale != 1.0 {
            page.say(format!(
                "The contrast is {0} times that difference, since the positive weights add up to {0}.",
                digits.given(scale)
            ));
        }
        page.say(match self.tested(test.p()) {
            Ok(p) if apa::is_significant(p, self.sampling.level) => format!(
                "It is {}. That holds for a contrast that was planned, and overstates the evidence for one that the means suggested.",
                significance(p, self.sampling.level)
            ),
            Ok(p) => format!("It is {}, which doesn't prove that it is 0.", significance(p, self.sampling.level)),
            Err(fault) => fault.message.to_string(),
        });
        match (self.is_pooled, layout.needs_welch()) {
            (false, true) => page.note("The groups' spreads clearly differ, so the test uses each group's own (Welch, 1947)."),
            (true, true) => page.note("The groups' spreads clearly differ, but this test pools them, so its p-value may be well off."),
            _ => {}
        }
        page.notes.extend(self.chosen.hidden_interaction(layout, |_| Prose::default()));
    }

    fn explain(&self, page: &mut Page) {
        let (digits, used) =
            (page.digits, self.weights.iter().zip(&self.means).filter(|(weight, _)| **weight != 0.0));
        let terms =
            used.map(|(weight, mean)| format!("{} × {}", digits.operand(*weight), digits.operand(*mean)));
        let [value, se, t] = [self.test.value, self.test.se, self.test.t()].map(|x| digits.worked(x));
        page.equation("ψ", ["Σ weight·mean".into(), Vec::from_iter(terms).join(" + "), value.clone()]);
        let steps = match (&self.layout.cells.groups, self.is_pooled) {
            (Some(_), true) if self.test.se > 0.0 => {
                let error = self.layout.cells.sd(&self.layout.averaged()).powi(2);
                let filled =
                    format!("√({} × {})", digits.worked(error), digits.worked(self.test.se.powi(2) / error));
                vec!["√(MS error × Σ weight² / n)".into(), filled]
            }
            (Some(_), false) => vec!["√(Σ weight² × SD² / n)".into()],
            _ => vec!["the standard error of the same weighted sum of the scores".into()],
        };
        page.equation("SE", steps.into_iter().chain([se.clone()]));
        page.equation("t", ["ψ / SE".into(), format!("{value} / {se}"), t]);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let (shown, level, [(first, _), (second, _)]) =
            (Shown::of(self, digits), self.sampling.level, [1.0, -1.0].map(|sign| self.side(sign)));
        let relation = match self.test.se > 0.0 {
            true => apa::compared(self.test.value, apa::is_significant(self.test.p(), level)),
            false => "could not be tested against",
        };
        let weights =
            Vec::from_iter(self.weights.iter().map(|weight| digits.given(tidied(*weight)))).join(", ");
        Some(apa::sentence(
            text!(
                "In a planned contrast of {} (weights {weights}), {first} {relation} {second}",
                self.layout.noun
            ),
            [
                text!("contrast = {}", shown.value),
                apa::ci(&shown),
                text!(
                    "{}{}",
                    if self.is_pooled { "" } else { "Welch’s " },
                    apa::t_figure(self.test.t(), self.test.df, digits)
                ),
                apa::p_at(digits, self.test.p(), level),
                text!("⟨r⟩ = {}", digits.coefficient(self.r())),
                apa::n(&self.sampling),
            ],
        ))
    }
}
