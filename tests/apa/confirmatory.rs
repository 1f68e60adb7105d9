//! Confirmatory factor analysis. The figures are lavaan's, as tests/reference/cfa.R writes them to tests/library/cfa-values.stat.

use super::assert_apa;

const START: &str = "load inventory.csv\nlet two = [calm = a1..a4, drive = b1..b4]\nlet three = [calm = a1..a4, drive = b1..b4, order = c1..c4]\n";

#[test]
fn a_fit_names_its_estimator() {
    assert_apa(
        &format!("{START}cfa(three, robust=true)"),
        "In a confirmatory factor analysis of 12 items by robust maximum likelihood (MLR), a model with 3 factors that could correlate met the usual criteria for good fit, scaled χ²(51) = 63.01, ⟨p⟩ = .121, CFI = \
         .994, TLI = .992, RMSEA = .018, 90% CI [.000, .031], SRMR = .027, ⟨N⟩ = 763.",
    );
}

#[test]
fn invariance_is_reported_up_to_the_step_that_fails() {
    assert_apa(
        &format!("{START}invariance(two, group=sex)"),
        "Across the 2 groups of sex (⟨N⟩ = 809), the configural model, fitted by maximum likelihood, gave χ²(38) = 56.07, ⟨p⟩ = .030, CFI = \
         .989, TLI = .983, RMSEA = .034, 90% CI [.011, .052], SRMR = .030; invariance of the loadings was \
         supported, Δχ²(6) = 5.87, ⟨p⟩ = .438, ΔCFI = .000; invariance of the intercepts was not supported, \
         Δχ²(6) = 84.94, ⟨p⟩ < .001, ΔCFI = -.049.",
    );
}
