//! Scores that are drawn toward the mean of everyone, and so understate a difference between groups.

use crate::library::frame::Scores;
use crate::present::{Caution, Digits};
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
    let text = text!(
        "Each value of `{}` is drawn toward the mean of everyone who was fitted. So a difference between groups comes out \
         at about {} of its true size, which is the reliability of the scores. To estimate the true difference, divide \
         by {}.",
        x.label,
        digits.percent(digits.coefficients().as_printed(reliability)),
        digits.coefficient(reliability),
    );
    Some(Caution { code: "shrunken_scores", text })
}

/// For a summary of `x` alone, which compares groups only if others were fitted too.
pub fn in_subgroup(x: &Scores, digits: Digits) -> Option<Caution> {
    shrunken(x, digits).filter(|_| {
        let fitted = x.column.unfiltered().cells();
        x.len() < fitted.len() - fitted.missing_count()
    })
}
