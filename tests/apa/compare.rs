//! Comparisons of nested models, whose figures come from tests/reference/compare.R.

use super::assert_apa;

#[test]
fn confirmatory_models() {
    assert_apa(
        "load inventory.csv\ncompare(cfa(a1..c4), cfa([calm = a1..a4, drive = b1..b4, order = c1..c4]))",
        "The model with 3 factors fitted significantly better than the model with 1 factor, Δχ²(3) = 784.87, ⟨p⟩ < .001, \
         ΔCFI = .388, ΔRMSEA = -.121, ⟨N⟩ = 763.",
    );
}

#[test]
fn item_response_models() {
    assert_apa(
        "load inventory.csv\nlet passed = recode(a1..a4, from=1..5, to=[0, 0, 0, 1, 1])\n\
         compare(irt(passed), irt(passed, model=\"rasch\"))",
        "The 2PL model did not fit significantly better than the Rasch model, Δχ²(3) = 5.28, ⟨p⟩ = .152, ⟨N⟩ = 900.",
    );
}

#[test]
fn regressions() {
    assert_apa(
        "load scores.csv\nkeep n_missing([post, pre, math, english, science]) == 0\n\
         compare(regress(post, on=[school, pre, math]), regress(post, on=pre))",
        "The model that adds school and math did not fit significantly better than the model with only `pre`, \
         ⟨F⟩(3, 110) = 0.89, ⟨p⟩ = .450, Δ⟨R⟩² = .010, ⟨N⟩ = 115.",
    );
}
