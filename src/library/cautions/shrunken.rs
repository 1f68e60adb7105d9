//! Scores that are drawn toward the mean of everyone, and so understate a difference between groups.

use crate::data::Fitted;
use crate::library::frame::Scores;
use crate::present::{Caution, Digits};
use crate::stats::moments::Moments;
use crate::text::text;

pub fn shrunken(x: &Scores, digits: Digits) -> Option<Caution> {
    let reliability = x.column.labels()?.shrunken_to.filter(|reliability| *reliability > 0.0)?;
    if x.column.labels()?.is_blended {
        let text = text!(
            "Each value of `{}` is drawn toward the mean, and also draws on the items of the other factors. So groups can seem \
             to differ on it by too little, or only because they differ on another factor.⟦ `invariance` compares the factors' own means.⟧",
            x.label
        );
        return Some(Caution { code: "shrunken_scores", text });
    }
    let (share, fitted) =
        (digits.percent(digits.coefficients().as_printed(reliability)), x.column.labels()?.fitted.clone());
    let text = match fitted.as_ref().map(|fitted| fitted.groups.len()) {
        Some(2..) => text!(
            "Each value of `{}` is drawn toward the mean of the person's group in the model. So within those groups, a \
             difference between other groups comes out at about {share} of its true size.⟦ To compare other groups, give \
             them to `irt` as `group=`, and read its `.groups`.⟧",
            x.label
        ),
        groups => text!(
            "Each value of `{}` is drawn toward the mean of everyone who was fitted. So a difference between groups comes \
             out at about {share} of its true size, which is the reliability of the scores. To estimate the true \
             difference, {}divide by {}.",
            x.label,
            groups.map_or(text!(""), |_| text!(
                "⟦give the groups to `irt` as `group=` and read its `.groups`, or ⟧"
            )),
            digits.coefficient(reliability),
        ),
    };
    Some(Caution { code: "shrunken_scores", text })
}

/// Whether these are the scores of one of the groups that the model had.
fn is_modelled(fitted: &Fitted, scores: &Moments) -> bool {
    fitted
        .groups
        .iter()
        .any(|&(n, mean)| n == scores.n && (mean - scores.mean).abs() < 1e-8 * (1.0 + mean.abs()))
}

/// For a test of the difference between `groups`, which needs the spread within them too.
pub fn between(x: &Scores, groups: &[Moments], digits: Digits) -> Option<Caution> {
    let fitted = x.column.labels()?.fitted.clone();
    let Some(fitted) = fitted.filter(|fitted| groups.iter().all(|group| is_modelled(fitted, group))) else {
        return shrunken(x, digits);
    };
    let text = text!(
        "Each value of `{}` is drawn toward the mean of the person's own group. So the means are right, but the spread \
         within the groups is too small, which makes the difference seem larger and surer than it is.⟦ The model's \
         `.groups` has the means with their standard errors.⟧",
        x.label
    );
    (!fitted.is_drawn).then_some(Caution { code: "shrunken_scores", text })
}

/// For a summary of `x` alone, which compares groups only if others were fitted too.
pub fn in_subgroup(x: &Scores, digits: Digits) -> Option<Caution> {
    shrunken(x, digits).filter(|_| {
        let (all, fitted) =
            (x.column.unfiltered().cells(), x.column.labels().and_then(|labels| labels.fitted.clone()));
        x.len() < all.len() - all.missing_count()
            && !fitted.is_some_and(|fitted| is_modelled(&fitted, &Moments::of(x)))
    })
}
