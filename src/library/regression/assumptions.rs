//! The cautions on what least squares assumes: predictors that differ, errors of one size, and a measured outcome.

use super::predictors::{Model, interacts};
use crate::library::cautions::selection::same_rows;
use crate::library::prelude::*;
use crate::stats::least_squares::{Fit, Link, Spreads};
use crate::stats::slices::is_two_valued;
use crate::text::Form;
use crate::value::show::spelled;

/// The usual limit for a variance inflation factor.
const HIGH_VIF: f64 = 10.0;
/// Errors differ in size clearly below this p, and materially from this ratio of their SDs.
const CLEAR_SPREADS: f64 = 0.005;
const MATERIAL_SPREADS: f64 = 1.4;

impl Model {
    /// The call of `function` with these predictors on the same rows, unless it would be too long to read.
    pub fn call(&self, function: &str, predictors: &[&Label]) -> Option<String> {
        let typed = |name: &&Label| {
            let is_code = self.numeric.iter().any(|x| x.label == **name) || !matches!(*name.form, Form::Name);
            if is_code { name.to_string() } else { spelled(name) }
        };
        let on = match Vec::from_iter(predictors.iter().map(typed)).join(", ") {
            only if predictors.len() == 1 => only,
            several => format!("[{several}]"),
        };
        (predictors.len() <= 6)
            .then(|| format!("{function}({}, on={on}){}", self.y.label, same_rows(&self.y)))
    }
}

pub fn collinear(model: &Model, fit: &Fit, link: Link, digits: Digits) -> Option<Caution> {
    // A power or a product goes with its own variable by design, and a dummy with the other dummies.
    if fit.see().is_nan()
        || fit.see() == 0.0
        || model.names.iter().any(|name| name.predictor.contains(['^', '*']))
    {
        return None;
    }
    let measured = (0..model.names.len())
        .filter(|&term| model.names[term].contrast.is_none() && !interacts(&model.names, term));
    // Two predictors have the same VIF, and rounding shouldn't choose between them.
    let by_size = |a: &(usize, f64), b: &(usize, f64)| (a.1 as f32).total_cmp(&(b.1 as f32));
    let (term, vif) = measured.map(|term| (term, fit.vif(term))).max_by(by_size)?;
    if vif < HIGH_VIF {
        return None;
    }
    let name = &model.names[term];
    let others = Vec::from_iter(model.predictors().into_iter().filter(|other| **other != name.predictor));
    let example = model.call(if link == Link::Logit { "logistic" } else { "regress" }, &others);
    let example = example.map_or(Prose::default(), |call| text!("⟦, as in `{call}`⟧"));
    let text = text!(
        "The other {} for {} of the variance in {} (VIF = {}). That makes the standard error of its weight {} times as \
         large, so the single weights can be far off, though R² and the predictions hold. Consider leaving one \
         predictor out{example}.",
        agree(others.len(), "predictor accounts", "predictors account"),
        digits.percent(1.0 - 1.0 / vif),
        name.spoken(),
        Digits(Some(usize::from(vif < 100.0))).measure(vif),
        Digits(Some(1)).measure(vif.sqrt()),
    );
    Some(Caution { code: "collinear", text })
}

pub fn unequal_variance(model: &Model, fit: &Fit, is_robust: bool, digits: Digits) -> Option<Caution> {
    let Spreads { below, above, p } = model.design.spreads(fit).filter(|_| !is_two_valued(&model.y))?;
    if p >= CLEAR_SPREADS || below.max(above) < MATERIAL_SPREADS * below.min(above) {
        return None;
    }
    let term = (0..model.names.len()).max_by(|&a, &b| fit.beta(a).abs().total_cmp(&fit.beta(b).abs()))?;
    let remedy = |robust| {
        let (usual, robust) = (fit.slope(term).1, fit.slope_with(term, Some(&robust)).1);
        let [usual, robust] = [usual, robust].map(|se| digits.scaled(usual.min(robust) / 10.0).show(se));
        text!(
            " Allowing for the difference (HC3; MacKinnon and White, 1985), the standard error for {} is {robust}, against \
             {usual} in the usual table.⟦ Add `robust=true` to `regress` for standard errors and tests of that kind.⟧",
            model.names[term].spoken(),
        )
    };
    let consequence = match is_robust {
        true => "The robust standard errors allow for that, but prediction intervals still assume one SD throughout.".into(),
        false => text!(
            "The standard errors and prediction intervals assume one SD throughout.{}",
            model.design.robust(fit, Link::Identity).map(remedy).unwrap_or_default()
        ),
    };
    let text = text!(
        "The errors have an SD of {} where the predicted {} is below average, and of {} where it is above ({}; Koenker, \
         1981). {consequence}",
        digits.measure(below),
        spoken(&model.y.label),
        digits.measure(above),
        digits.p(p),
    );
    Some(Caution { code: "unequal_variance", text })
}

pub fn two_valued_outcome(model: &Model, fit: &Fit, digits: Digits) -> Option<Caution> {
    let (low, high) = extremes(&model.y).filter(|_| fit.n > 2 && is_two_valued(&model.y))?;
    let fitted = model.y.iter().zip(model.design.residuals(fit)).map(|(y, residual)| y - residual);
    let slack = (high - low) * 1e-9;
    let outside = match fitted.filter(|value| !(low - slack..=high + slack).contains(value)).count() {
        0 => "can predict values outside that range".into(),
        cases => format!("predicts a value outside that range for {} here", counted(cases, "case")),
    };
    let y = match [low, high] {
        [0.0, 1.0] => model.y.label.clone(),
        _ => format!("{} == {}", model.y.label, exact(high)).into(),
    };
    let as_flags = Model { y: Scores { label: y, ..model.y.clone() }, ..model.clone() };
    let example = as_flags.call("logistic", &model.predictors());
    let example = example.map_or(Prose::default(), |call| text!("⟦: `{call}`⟧"));
    let text = text!(
        "`{}` has only two values, {} and {}. A straight line {outside}, and its errors \
         can't be normal, so the tests and intervals are rough. The usual model for such an outcome is logistic \
         regression{example}.",
        model.y.label,
        digits.plain(low),
        digits.plain(high),
    );
    Some(Caution { code: "two_valued_outcome", text })
}
