//! Item response models with guessing or groups, and their checks. The figures are from tests/reference/calibration.R.

use super::apa;

#[track_caller]
fn assert_says(script: &str, parts: &[&str]) {
    let sentence = apa(script).expect("it has a sentence");
    assert!(parts.iter().all(|part| sentence.contains(part)), "{sentence}");
}

#[test]
fn a_test_of_choices_and_an_essay() {
    assert_says(
        "load exam.csv\nirt([q1..q8, essay = q9 + q10 + q11], model=\"3pl\")",
        &[
            "In a 3PL model of the 9 items (a generalised partial credit model for 1 of them), fitted by",
            "the lower asymptote (⟨c⟩) ranged from",
            "log-likelihood = -17971.71, ⟨N⟩ = 3000.",
        ],
    );
}

#[test]
fn a_rating_scale() {
    assert_says(
        "load inventory.csv\nirt(c1..c4, model=\"rsm\")",
        &[
            "In a rating scale model of the 4 items",
            "the variance of the trait was 0.68 and the step difficulties (⟨b⟩)",
        ],
    );
}

#[test]
fn two_groups() {
    assert_says(
        "load exam.csv\nirt(q1..q24, group=year)",
        &[
            "; with the mean of the trait set at 0 for \"first\", it was 0.73 for \"second\", 95% CI [0.62, 0.83];",
        ],
    );
}

#[test]
fn fixed_items() {
    assert_says(
        "load bank.csv as bank\nload exam.csv\nlet known = head(bank, 12)\nirt(q1..q24, fixed=known) where year == \"second\"",
        &[
            "with the parameters of 12 items fixed at known values",
            "the mean of the trait was 0.57, 95% CI [0.49, 0.65]",
        ],
    );
}

#[test]
fn item_fit() {
    assert_says(
        "load inventory.csv\nitem_fit(irt(c1..c4, model=\"gpcm\"))",
        &[
            "By ⟨S⟩-⟨X⟩² tests with Holm's correction, none of the 4 items departed significantly from the generalised partial credit model",
        ],
    );
}

#[test]
fn local_dependence() {
    assert_says(
        "load exam.csv\nlocal_dependence(irt(q1..q24))",
        &[
            "(⟨Q⟩₃) had a mean of -.04 and a maximum of .03, and none of the 276 pairs showed local dependence, ⟨N⟩ = 3000.",
        ],
    );
}

#[test]
fn person_fit() {
    assert_says(
        "load exam.csv\nperson_fit(irt(q1..q24, model=\"3pl\"))",
        &["The person-fit statistic ⟨lz⟩ was below -1.64 for 97 people (3.2%), ⟨N⟩ = 3000."],
    );
}
