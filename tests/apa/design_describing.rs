//! Descriptions under a design. The figures are those of tests/reference/design-describing.R.

use super::assert_apa;

#[track_caller]
fn in_schools(call: &str, expected: &str) {
    assert_apa(
        &format!("load pupils.csv\ndesign weight=w, cluster=school, strata=stratum\n{call}"),
        expected,
    );
}

#[test]
fn estimates() {
    in_schools(
        "median(pv1)",
        "The median of pv1 was 488.00, ⟨SE⟩ = 7.37, 95% CI [471.30, 501.40], ⟨N⟩ = 1251.",
    );
    in_schools(
        "quantile(pv1, [0.1, 0.5])",
        "Among the percentiles of pv1, P10 was 364.90 (⟨SE⟩ = 7.71) and P50 was 488.00 (⟨SE⟩ = 7.37), ⟨N⟩ = 1251.",
    );
    in_schools("describe(pv1)", "The mean was 485.91 for pv1 (⟨SE⟩ = 5.65, ⟨SD⟩ = 93.28, ⟨n⟩ = 1251).");
}

#[test]
fn tests_of_counts() {
    in_schools(
        "crosstab(sex, q1)",
        "The association between sex and q1 was not statistically significant, Rao–Scott ⟨F⟩(2.87, 86.05) = 1.25, \
         ⟨p⟩ = .297, Cramér's ⟨V⟩ = .05, ⟨N⟩ = 1251.",
    );
}
