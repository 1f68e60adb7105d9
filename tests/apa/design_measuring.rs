//! The measuring forms under a design. The figures are those of tests/reference/design-measuring.R.

use super::assert_apa;

const CLUSTERED: &str = "load pupils.csv\ndesign weight=w, cluster=school, strata=stratum\n";

#[test]
fn reliability_has_the_designs_interval() {
    assert_apa(
        &format!("{CLUSTERED}alpha(q1..q4)"),
        "The internal consistency of the 4 items (q1 to q4) was α = .77, 95% CI [.75, .79], ⟨N⟩ = 1251.",
    );
    assert_apa(
        &format!("{CLUSTERED}omega(q1..q4)"),
        "The reliability of the total of the 4 items was ω = .77, 95% CI [.75, .79], ⟨N⟩ = 1251.",
    );
}

#[test]
fn a_confirmatory_model_has_the_scaled_test() {
    assert_apa(
        &format!("{CLUSTERED}cfa([attitude = q1..q4, skill = [p1 = pv1 / 100, p2 = pv2 / 100, ses]])"),
        "In a confirmatory factor analysis of 7 items by pseudo maximum likelihood, a model with 2 factors that could \
         correlate met the usual criteria for good fit, scaled χ²(13) = 11.67, ⟨p⟩ = .555, CFI = 1.000, TLI = 1.001, \
         RMSEA = .000, 90% CI [.000, .028], SRMR = .014, ⟨N⟩ = 1251.",
    );
}
