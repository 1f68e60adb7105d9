//! The ROC curve: a score's accuracy over all of its cut-offs.

use super::decisions_cautions::CLEARLY_BACKWARD;
use crate::library::prelude::*;
use crate::library::regression::logistic::{Logistic, fitted_and_actual};
use crate::library::survey::relating::fitted_under_design;
use crate::stats::classification::{Confusion, Rate};
use crate::stats::proportion::logit_interval;
use crate::stats::roc::{Curve, Cutoff, Pairs, wald_interval};
use crate::text::Form;

choice! {
    enum AreaMethod { Logit = "logit", Wald = "wald" }
}

builtins! {
    /// How well a score separates cases from non-cases over all cut-offs: the area under the ROC curve (AUC).
    ///
    /// The area is the chance that a case scores higher than a non-case, so .50 is guessing. Higher scores
    /// always count as positive: write `roc(-score, actual)` if low ones do. The standard error is that of DeLong,
    /// DeLong and Clarke-Pearson (1988). The interval is made from it on the logit scale (Pepe, 2003), so it stays
    /// between 0 and 1. The best cut-off is the one with the highest index of Youden (1950).
    #[formula("AUC = (pairs in which the case is higher + tied pairs / 2) / (cases × non-cases)")]
    #[search("auc", "roc_auc_score", "roc curve", "auroc", "c statistic", "cutoff", "youden", "delong")]
    #[related(classify, logistic)]
    #[example("roc([72, 65, 58, 61, 49, 55, 60, 52], [1, 1, 1, 0, 0, 0, 1, 0])")]
    #[example("roc([72, 65, 58, 61, 49, 55, 60, 52], [1, 1, 1, 0, 0, 0, 1, 0]).cutoffs")]
    #[advice(score_first)]
    #[noun("ROC analysis")]
    #[advice(fitted_under_design)]
    roc {
        /// From scores.
        fn(
            /// The test's scores.
            score: Scores,
            /// Who truly has the condition.
            actual: Flags,
            /// How the interval is made. `"wald"` is AUC ± z × SE, as in R's pROC. It covers too seldom near 1.
            method: AreaMethod = "logit",
            level: Level,
            rules: AucRules,
        ) -> Roc {
            Roc::new(&score, &actual, method, level, rules)?
        }

        /// From the probabilities that a logistic regression gives to its own cases.
        fn(
            /// What `logistic` gave.
            fit: Logistic,
            /// How the interval is made. `"wald"` is AUC ± z × SE, as in R's pROC. It covers too seldom near 1.
            method: AreaMethod = "logit",
            level: Level,
            rules: AucRules,
        ) -> Roc {
            let (score, actual) = fitted_and_actual(&fit);
            Roc { is_fitted: true, ..Roc::new(&score, &actual, method, level, rules)? }
        }
    }
}

fn score_first(site: &Site, error: Diagnostic) -> Diagnostic {
    let [first, second, ..] = site.written.as_slice() else { return error };
    let is_truth = |given: &Written| given.ty.kind().is_some_and(|kind| kind != Kind::Number);
    let by_place = first.name.is_none() && second.name.is_none();
    if error.code != Code::NotTwoValued || !by_place || !is_truth(first) || is_truth(second) {
        return error;
    }
    let turned = format!("{}, {}", second.text, first.text);
    error
        .help("The score comes first, and then who truly has the condition.")
        .fix(first.span.to(second.span), turned)
}

/// An area from here down is materially worse than chance.
const BACKWARD: f64 = 0.45;
/// With fewer people than this in either group, DeLong's error is often too small.
const ENOUGH_IN_A_GROUP: usize = 10;

pub struct Roc {
    pub score: Label,
    pub actual: Label,
    pub curve: Curve,
    pairs: Pairs,
    method: AreaMethod,
    sampling: Sampling,
    rules: &'static Rule,
    se: OnceLock<f64>,
    /// Whether the score was fitted to these very outcomes.
    is_fitted: bool,
}

result! {
    /// The area under a score's ROC curve, with its cut-offs.
    #[pictured]
    Roc(it): Estimate {
        /// The lowest score that counts as positive, at the cut-off with the highest Youden index.
        best["cutoff", "threshold", "optimal", "best_cutoff"]: Unsettled<Number> = it.curve.best().score,
        /// Each observed score as a cut-off, at and above which people count as positive.
        cutoffs["coords", "thresholds", "curve", "table"]: Table as cutoffs_type = cutoffs_table(it.curve.cutoffs()),
        /// The number of true cases.
        cases["positives"]: Count = it.curve.cases,
    }
}

type Reader = fn(&Confusion) -> f64;

/// The columns of `.cutoffs` that follow the cut-off itself.
const COLUMNS: [(&str, Reader); 5] = [
    ("sensitivity", |table| table.rate(Rate::Sensitivity)),
    ("specificity", |table| table.rate(Rate::Specificity)),
    ("ppv", |table| table.rate(Rate::PositivePower)),
    ("npv", |table| table.rate(Rate::NegativePower)),
    ("youden", Confusion::youden),
];

pub fn cutoffs_type(call: &CallTypes) -> Result<Type, Fault> {
    let names = ["cutoff"].into_iter().chain(COLUMNS.map(|(name, _)| name));
    Ok(call.new_table(TableType::new(names.map(|name| (name, Content::of(Kind::Number))))))
}

pub fn cutoffs_table(cutoffs: impl Iterator<Item = Cutoff>) -> Table {
    let (mut scores, mut rates) = (vec![], COLUMNS.map(|_| vec![]));
    for Cutoff { score, table } in cutoffs {
        scores.push(score);
        rates.iter_mut().zip(COLUMNS).for_each(|(column, (_, read))| column.push(read(&table)));
    }
    let rates = COLUMNS
        .into_iter()
        .zip(rates)
        .map(|((name, _), column)| NamedColumn::new(name, column).notation(Notation::Coefficient));
    Table::new([NamedColumn::new("cutoff", scores)].into_iter().chain(rates).collect())
}

pub fn must_have_both(actual: &Label, cases: usize, others: usize) -> Result<(), Fault> {
    let who = match (cases, others) {
        (0, _) => "nobody",
        (_, 0) => "everyone",
        _ => return Ok(()),
    };
    Err(Fault::undefined(format!(
        "`{actual}` holds for {who} here, but an ROC curve needs both cases and non-cases."
    )))
}

impl Roc {
    fn new(
        score: &Scores,
        actual: &Flags,
        method: AreaMethod,
        level: f64,
        rules: &'static Rule,
    ) -> Result<Self, Fault> {
        let curve = Curve::new(score, &actual.values);
        must_have_both(&actual.label, curve.cases, curve.others)?;
        let (sampling, pairs) = (Sampling::of(&score.cases, level), curve.pairs());
        Ok(Self {
            score: score.label.clone(),
            actual: actual.label.clone(),
            curve,
            pairs,
            method,
            sampling,
            rules,
            se: OnceLock::new(),
            is_fitted: false,
        })
    }

    /// The score with its sign turned, as it would be typed.
    fn turned(&self) -> String {
        let is_name =
            |text: &str| text.chars().all(|letter| letter.is_alphanumeric() || "_.".contains(letter));
        match self.score.strip_prefix('-') {
            Some(name) if is_name(name) => name.into(),
            _ if is_name(&self.score) => format!("-{}", self.score),
            _ => format!("-({})", self.score),
        }
    }

    fn is_backward(&self) -> bool {
        self.value() <= BACKWARD && (self.value() == 0.0 || self.curve.z(self.value()) <= CLEARLY_BACKWARD)
    }

    fn verdict(&self, shown: &Shown) -> String {
        let (area, (low, high), rules) = (self.value(), shown.interval, self.rules);
        match area {
            _ if low <= 0.5 && 0.5 <= high => {
                "The interval includes .50, so these data don't show that it does better than chance.".into()
            }
            0.5 => "That is what guessing would achieve.".into(),
            ..0.5 => {
                "Guessing would achieve 50%, so here it is the lower scores that go with being a case.".into()
            }
            _ => format!(
                "That discrimination is {} ({}){}.",
                rules.grade(area, shown.format),
                rules.source,
                rules.reach(area, shown.interval, shown.format)
            ),
        }
    }

    /// A cut-off is worth naming only for a score that has shown that it works.
    pub fn has_worked(&self, shown: &Shown) -> bool {
        self.pairs.won == self.pairs.all || shown.interval.0 > 0.5
    }

    /// The condition for a positive. A score that was turned round is named as it was measured.
    fn positives(&self, cutoff: f64) -> Label {
        let (score, sign, relation, cutoff) = match self.turned() {
            measured if !measured.starts_with('-') => {
                (measured.into(), "<=", " at most", exact(0.0 - cutoff))
            }
            _ => (self.score.clone(), ">=", " at least", exact(cutoff)),
        };
        Label::new(format!("{score} {sign} {cutoff}"), Form::Comparison(score, relation, cutoff.into()))
    }

    pub fn best_cutoff(&self, digits: Digits) -> Prose {
        let Cutoff { score, table } = self.curve.best_rounded();
        text!(
            "The cut-off with the highest Youden index, `{}`, finds {} of the cases and clears {} of \
             the non-cases. It was chosen on this sample, so it may do less well in a new one.",
            self.positives(score),
            digits.percent(table.rate(Rate::Sensitivity)),
            digits.percent(table.rate(Rate::Specificity)),
        )
    }
}

impl Estimator for Roc {
    fn about(&self) -> About {
        let method = match self.method {
            AreaMethod::Logit => {
                "the standard error of DeLong et al. (1988), on the logit scale (Pepe, 2003)"
            }
            AreaMethod::Wald => "the normal curve, with the standard error of DeLong et al. (1988)",
        };
        About::coefficient("AUC", method, (0.0, 1.0))
    }

    fn sampling(&self) -> &Sampling {
        &self.sampling
    }

    fn value(&self) -> f64 {
        self.pairs.area()
    }

    fn verdict(&self, format: Format) -> Option<Verdict> {
        self.rules.verdict(self.value(), format)
    }

    fn se(&self) -> f64 {
        *self.se.get_or_init(|| self.curve.standard_error(self.value()))
    }

    fn interval(&self, level: f64) -> (f64, f64) {
        match self.method {
            AreaMethod::Logit => logit_interval(self.value(), self.se(), level),
            AreaMethod::Wald => wald_interval(self.value(), self.se(), level),
        }
    }

    fn method_name(&self) -> &'static str {
        if self.method == AreaMethod::Logit { "DeLong, logit" } else { "DeLong, Wald" }
    }

    fn cautions(&self, page: &mut Page) {
        if self.is_fitted {
            page.note(
                "The equation was fitted to these same cases, so the area and its interval are higher than new cases are \
                 likely to give. With few cases for each predictor, they can be much higher.",
            );
        }
        page.caution(self.is_backward().then(|| Caution {
            code: "below_chance",
            text: text!(
                "Cases tend to score lower on `{0}` than non-cases, but ⟦`roc`¦the analysis⟧ counts higher scores as \
                 positive. With the scores reversed, the area is {3}. Check how `{2}` is coded. ⟦If low scores are \
                 meant to signal the condition, write `roc({1}, {2})`.⟧",
                self.score,
                self.turned(),
                self.actual,
                page.digits.coefficient(1.0 - self.value()),
            ),
        }));
        let (fewer, group) = (self.curve.cases, "true case").min((self.curve.others, "non-case"));
        page.caution((fewer < ENOUGH_IN_A_GROUP).then(|| Caution {
            code: "few_cases",
            text: text!(
                "With only {}, the area and its error are both rough, and one person can change them \
                 greatly. Collect more before choosing a cut-off.",
                counted(fewer, group)
            ),
        }));
    }
}

impl Report for Roc {
    fn report(&self, page: &mut Page) {
        let shown = estimate_headline(page, self, [counted(self.curve.cases, "true case")]);
        let (score, Pairs { all, won, tied }) = (spoken(&self.score), self.pairs);
        if tied == all {
            return page.say(text!(
                "Everyone has the same value of {score}, so it can't tell cases from non-cases."
            ));
        }
        let share = page.digits.percent(shown.format.as_printed(self.value()));
        let ties = if tied > 0 { ", counting ties as half" } else { "" };
        page.say(match won {
            _ if won == all => {
                text!("In this sample, every case scores higher on {score} than every non-case.")
            }
            0 if tied == 0 => {
                text!("In this sample, every case scores lower on {score} than every non-case.")
            }
            _ => text!(
                "In {share} of all pairs of a case and a non-case, the case scores higher on {score}{ties}."
            ),
        });
        page.say(match self.se() {
            0.0 => {
                "With no overlap there is no error to estimate, but a new sample may well show some.".into()
            }
            _ => self.verdict(&shown),
        });
        if self.has_worked(&shown) {
            page.say(self.best_cutoff(page.digits));
        }
    }

    fn explain(&self, page: &mut Page) {
        let (Pairs { all, won, tied }, Curve { cases, others, .. }) = (self.pairs, &self.curve);
        page.equation("pairs", ["cases × non-cases".into(), format!("{cases} × {others}"), all.to_string()]);
        let formula = "(pairs in which the case is higher + tied pairs / 2) / pairs".into();
        page.equation(
            "AUC",
            [formula, format!("({won} + {tied} / 2) / {all}"), page.digits.worked(self.value())],
        );
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let (shown, Cutoff { score, table }) = (Shown::of(self, digits), self.curve.best_rounded());
        let predictor = match self.is_fitted {
            true => "the logistic regression's predicted probability".into(),
            false => text!("{} as a predictor", spoken(&self.score)),
        };
        let claim = text!(
            "For {predictor} of {} ({}, {}), the area under the ROC curve was {}",
            spoken(&self.actual),
            counted(self.curve.cases, "case"),
            counted(self.curve.others, "non-case"),
            shown.value
        );
        let method = match self.method {
            _ if !shown.has_interval() => "",
            AreaMethod::Logit => " (DeLong's method, on the logit scale)",
            AreaMethod::Wald => " (DeLong's method)",
        };
        let area = apa::sentence(claim, [apa::ci(&shown) + method, apa::n(&self.sampling)]);
        let [sensitivity, specificity] =
            [Rate::Sensitivity, Rate::Specificity].map(|rate| digits.percent(table.rate(rate)));
        Some(match self.has_worked(&shown) {
            true => text!(
                "{area} In this sample, Youden's index was highest at a cutoff of {} or more (sensitivity \
                 {sensitivity}, specificity {specificity}).",
                exact(score)
            ),
            false => area,
        })
    }
}
