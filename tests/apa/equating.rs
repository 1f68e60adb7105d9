//! Equating, conditional errors, cut scores and DIF. The figures are from tests/reference/equating.R.

use super::{apa, assert_apa};

#[test]
fn an_equating() {
    let script =
        "load form-new.csv as new\nload form-old.csv as old\nequate(new.total, to=old.total, range=0..16)";
    let sentence = apa(script).unwrap();
    let start = "Scores on new.total (⟨n⟩ = 1500) were equated to old.total (⟨n⟩ = 1800) by the equipercentile method; \
                 the median score of 7 was equivalent to 6.99 (bootstrap ⟨SE⟩ = 0.1";
    assert!(sentence.starts_with(start), "{sentence}");
}

#[test]
fn an_equating_of_true_scores() {
    assert_apa(
        "load bank.csv as bank\nload bank-newer.csv as newer\nequate(newer, to=bank)",
        "Scores on the new form (14 items) were equated to the old form (24 items) by IRT true-score equating; a score \
         of 8 was equivalent to 10.79.",
    );
}

#[test]
fn conditional_errors() {
    assert_apa(
        "load exam.csv\nconditional_sem(q1..q24)",
        "For the middle 90% of scores on the 24 items (q1 to q24), the conditional standard error of measurement, by the \
         binomial error of Lord (1955) with the adjustment of Keats (1957), ranged from 1.29 at a score of 22 to 2.33 at \
         a score of 12, overall ⟨SEM⟩ = 2.09, ⟨N⟩ = 3000.",
    );
}

#[test]
fn a_cut_score() {
    assert_apa(
        "angoff([j1 = [60, 75, 40, 85, 55, 70], j2 = [65, 70, 50, 90, 50, 75], j3 = [50, 70, 35, 80, 60, 60], \
         j4 = [70, 80, 45, 85, 60, 65], j5 = [55, 65, 45, 75, 45, 70]])",
        "By the Angoff method, 5 judges set a cut score of 3.80 on the 6 items (⟨SE⟩ = 0.11), 95% CI [3.50, 4.10], and \
         their absolute agreement on the items was ICC(2,1) = .83, 95% CI [.57, .97].",
    );
}

#[test]
fn dif_in_ratings() {
    assert_apa(
        "load inventory.csv\ndif([a1..a4, b1..b4], group=sex)",
        "Mantel tests of group \"male\" against group \"female\", matched on the total score, flagged 1 of the 8 items \
         for differential item functioning by the rules of ETS: b2 (class C, SMD/⟨SD⟩ = 0.491, χ²(1) = 71.16, \
         ⟨p⟩ < .001) got higher scores in group \"male\", ⟨N⟩ = 809.",
    );
}

#[test]
fn dif_by_logistic_regression() {
    assert_apa(
        "load quiz.csv\ndif(mark(q1..q20, key=\"DDCBDBCDDADDBCCDAACB\"), group=language, method=\"logistic\")",
        "Logistic regressions comparing group \"second\" with group \"first\", matched on the total score, flagged 1 of \
         the 20 items for differential item functioning by the rules of Jodoin and Gierl (2001): q7 (class B, Δ⟨R⟩² = .063, χ²(2) = 56.17, \
         ⟨p⟩ < .001) was easier for group \"first\", ⟨N⟩ = 800.",
    );
}
