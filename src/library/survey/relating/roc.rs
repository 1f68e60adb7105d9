//! The ROC curve under a design.

use super::inference::{described, is_plausible, weights_of, without_weight};
use crate::library::plots;
use crate::library::survey::prelude::*;
use crate::library::validity::roc::{cutoffs_table, cutoffs_type, must_have_both};
use crate::library::validity::roc_plot::curve_panel;
use crate::stats::classification::Rate;
use crate::stats::roc::Cutoff;
use crate::stats::survey::mid_ranks::{Ties, WeightedCurve};

/// With fewer cases or non-cases than this, the interval covers too seldom.
const FEW_CASES: usize = 10;

builtins! {
    roc {
        /// The weighted area under the curve, with a logit interval.
        fn(
            /// The test's scores.
            score: Scores,
            /// Who truly has the condition.
            actual: Flags,
            level: Level,
            rules: AucRules,
        ) -> Replicated<SurveyRoc> as roc_type {
            let cases = actual.values.iter().filter(|&&is_case| is_case).count();
            must_have_both(&actual.label, cases, score.len() - cases)?;
            let curve = Arc::new(WeightedCurve { ties: Ties::of(score.values.clone()), actual: actual.values.clone() });
            described(&actual.cases.clone(), curve.clone().area(), vec![cases as f64], move |found, cases| {
                let subject = text!("For {} as a test of {}, the area under the ROC curve", spoken(&score.label), spoken(&actual.label));
                let mut area = SurveyEstimate::new(&found, 0, "AUC", subject, level).shown_as(Notation::Coefficient, Scale::Logit);
                area.verdict = Some(Arc::new(|area, format| rules.verdict(area, format)));
                match area.value().is_nan() {
                    true => Err(without_weight(format!("`{}` holds for everyone or for nobody", actual.label))),
                    false => Ok(SurveyRoc { area, curve, cases: cases[0].round() as usize, score, rules }),
                }
            })
        }
    }
}

/// Each plausible value has cut-offs of its own, which can't be pooled.
fn roc_type(call: &CallTypes) -> Result<Type, Fault> {
    let has_curve = !is_plausible(call);
    Ok(SurveyRoc::ty(call)?.with_fields(|name| has_curve || !["best", "cutoffs"].contains(&name)))
}

struct SurveyRoc {
    area: SurveyEstimate,
    curve: Arc<WeightedCurve>,
    cases: usize,
    score: Scores,
    rules: &'static Rule,
}

result! {
    /// The area under a weighted ROC curve, with an error that allows for the design of the sample.
    #[pictured]
    SurveyRoc(it) as "Roc": Estimate {
        /// The design effect: its sampling variance, over that in a simple random sample of the same size.
        deff["design_effect"]: Number = it.area.estimate.design_effect(),
        /// The degrees of freedom of its interval.
        df: Number = it.area.estimate.df(),
        /// The lowest score that counts as positive, at the cut-off with the highest weighted Youden index.
        best["cutoff", "threshold", "optimal", "best_cutoff"]: Unsettled<Number> = best(&it.cutoffs()?).score,
        /// Each observed score as a cut-off, at and above which people count as positive.
        cutoffs["coords", "thresholds", "curve", "table"]: Table as cutoffs_type = cutoffs_table(it.cutoffs()?.into_iter()),
        /// The number of true cases in the sample.
        cases["positives"]: Count = it.cases,
    }
}

/// The lowest of those with the highest index. Rounding doesn't decide between equal ones.
fn best(cutoffs: &[Cutoff]) -> Cutoff {
    let better = |best: Cutoff, own: &Cutoff| {
        if own.table.youden() > best.table.youden() + 1e-12 { *own } else { best }
    };
    cutoffs.iter().fold(cutoffs[0], better)
}

impl SurveyRoc {
    fn cutoffs(&self) -> Result<Vec<Cutoff>, Fault> {
        match self.area.estimate.versions() {
            1 => Ok(self.curve.cutoffs(weights_of(&self.score.cases))),
            _ => Err(Fault::undefined(
                "Each plausible value has a curve of its own, so only the area can be pooled.",
            )),
        }
    }
}

impl HasEstimate for SurveyRoc {
    fn survey_estimate(&self) -> &SurveyEstimate {
        &self.area
    }
}

impl Pictured for SurveyRoc {
    fn plot(&self) -> Result<Plot, Fault> {
        let Ok(cutoffs) = self.cutoffs() else { return plots::estimate::alone(self) };
        let reading = "The curve shows the weighted rates at each cut-off. A test no better than chance follows the diagonal.";
        Ok(Plot::single(
            format!("ROC curve of {}", self.score.title()),
            caption(texts![plots::estimate::stated(self), reading, people_shown(&self.score.cases)]),
            curve_panel(cutoffs.into_iter(), &Shown::of(self, Digits::default())),
        ))
    }
}

impl Report for SurveyRoc {
    fn report(&self, page: &mut Page) {
        let (shown, digits, area, score) =
            (self.area.headline(page, []), page.digits, self.value(), spoken(&self.score.label));
        page.say(text!(
            "A case from the population would be higher in {score} than a non-case in an estimated {} of pairs, with ties \
             counting half.",
            as_percent(area, digits)
        ));
        let (low, high) = shown.interval;
        if area < 0.5 && (high < 0.5 || area == 0.0) {
            page.caution([Caution {
                code: "below_chance",
                text: text!("Cases tend to be lower in {score}, not higher.⟦ Put a minus sign before the score to turn it round.⟧"),
            }]);
        } else if low <= 0.5 {
            page.say("The interval includes .50, so these data don't show that it does better than chance.");
        } else {
            let (graded, reach) =
                (self.rules.cited(area, shown.format), self.rules.reach(area, shown.interval, shown.format));
            page.say(format!("That is {graded}{reach}."));
            if let Ok(Cutoff { score: edge, table }) = self.cutoffs().map(|all| best(&all)) {
                let [found, cleared] =
                    [Rate::Sensitivity, Rate::Specificity].map(|rate| digits.percent(table.rate(rate)));
                page.say(format!(
                    "Counting {} and above as positive does best in this sample: it finds {found} of the cases and clears \
                     {cleared} of the non-cases.",
                    digits.plain(edge)
                ));
            }
        }
        design_cost(&self.area.estimate, "the area", page);
        let others = self.sampling().n.unwrap_or_default().saturating_sub(self.cases);
        let (fewest, name) =
            if others < self.cases { (others, "non-case") } else { (self.cases, "true case") };
        page.caution((fewest < FEW_CASES).then(|| Caution {
            code: "few_cases",
            text: text!(
                "The sample has only {}, so the area is rough, and its interval may be too narrow.",
                counted(fewest, name)
            ),
        }));
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        self.area.apa(digits)
    }
}
