//! The words for each rate of a two-by-two table.

use crate::library::describe::proportion::Rate as Words;
use crate::stats::classification::Rate;

/// One rate as it is named, read and worked.
pub struct Described {
    pub rate: Rate,
    pub words: Words,
    pub short: &'static str,
    pub formula: &'static str,
}

const fn described(rate: Rate, [name, short, among, are, formula]: [&'static str; 5]) -> Described {
    Described { rate, words: Words { name, among, are }, short, formula }
}

pub const SENSITIVITY: Described =
    described(Rate::Sensitivity, ["sensitivity", "sensitivity", "true case", "flagged", "TP / (TP + FN)"]);
pub const SPECIFICITY: Described =
    described(Rate::Specificity, ["specificity", "specificity", "non-case", "cleared", "TN / (TN + FP)"]);
pub const PPV: Described = described(
    Rate::PositivePower,
    ["positive predictive power (PPV)", "PPV", "positive result", "right", "TP / (TP + FP)"],
);
pub const NPV: Described = described(
    Rate::NegativePower,
    ["negative predictive power (NPV)", "NPV", "negative result", "right", "TN / (TN + FN)"],
);
pub const FPR: Described = described(
    Rate::FalsePositive,
    ["false positive rate", "FPR", "non-case", "flagged in error", "FP / (FP + TN)"],
);
pub const HIT_RATE: Described =
    described(Rate::Correct, ["hit rate (accuracy)", "hit rate", "decision", "right", "(TP + TN) / n"]);
pub const BASE_RATE: Described =
    described(Rate::Base, ["base rate", "base rate", "person", "truly positive", "(TP + FN) / n"]);
pub const SELECTION_RATIO: Described =
    described(Rate::Selection, ["selection ratio", "selection ratio", "person", "flagged", "(TP + FP) / n"]);

pub const RATES: [Described; 8] =
    [SENSITIVITY, SPECIFICITY, PPV, NPV, FPR, HIT_RATE, BASE_RATE, SELECTION_RATIO];
