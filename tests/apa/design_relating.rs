//! Relations and group differences under a design. The figures are those of R's survey.

use super::assert_apa;

#[track_caller]
fn assert_under_design(call: &str, expected: &str) {
    assert_apa(
        &format!("load pupils.csv\ndesign weight=w, cluster=school, strata=stratum\n{call}"),
        expected,
    );
}

#[test]
fn a_correlation_has_no_degrees_of_freedom_from_its_n() {
    assert_under_design(
        "r(pv1, ses)",
        "The correlation between pv1 and ses was positive and statistically significant, ⟨r⟩ = .48, 95% CI [.42, .54], \
         ⟨p⟩ < .001, ⟨N⟩ = 1251.",
    );
}

#[test]
fn a_regression_names_its_test() {
    assert_under_design(
        "regress(pv1, on=ses)",
        "In a linear regression, ses significantly predicted pv1, ⟨R⟩² = .23, Wald ⟨F⟩(1, 29) = 236.44, ⟨p⟩ < .001, \
         ⟨N⟩ = 1251. For ses, ⟨b⟩ = 45.34, 95% CI [39.31, 51.37], ⟨t⟩(29) = 15.38, ⟨p⟩ < .001, β = .48.",
    );
}

#[test]
fn an_analysis_of_variance_has_the_degrees_of_freedom_of_the_design() {
    assert_under_design(
        "anova(pv1, group=q1)",
        "For pv1, the main effect of q1 was not statistically significant, Wald ⟨F⟩(3, 27) = 0.64, ⟨p⟩ = .596, \
         η² = .002, ⟨N⟩ = 1251.",
    );
}
