//! Steps, interactions, logistic regression and mediation. The figures come from tests/reference/models.R.

use super::apa;

fn on_students(call: &str) -> String {
    apa(&format!("load ../../data/students.csv\n{call}")).unwrap()
}

#[track_caller]
fn assert_on_students(call: &str, expected: &str) {
    assert_eq!(on_students(call), expected);
}

#[test]
fn a_second_step() {
    assert_on_students(
        "regress(mood, on=[sleep, school], after=[stress, support])",
        "A linear regression model with stress, support, sleep and school as predictors significantly predicted mood, \
         ⟨R⟩² = .46, adjusted ⟨R⟩² = .44, ⟨F⟩(5, 229) = 38.34, ⟨p⟩ < .001, ⟨N⟩ = 235. Adding sleep and school in a second \
         step, after stress and support, significantly increased the variance accounted for, Δ⟨R⟩² = .124, \
         ⟨F⟩(3, 229) = 17.39, ⟨p⟩ < .001.",
    );
}

#[test]
fn simple_slopes_follow_a_significant_interaction() {
    let sentences = on_students("regress(mood, on=[stress, support, sleep, interaction(stress, support)])");
    let expected = "The interaction of stress and support was significant, ⟨F⟩(1, 230) = 43.29, ⟨p⟩ < .001. The simple slopes of \
                    stress were as follows: where support was 23.90 (mean − 1 ⟨SD⟩), ⟨b⟩ = -0.69, 95% CI [-0.85, -0.52], \
                    ⟨t⟩(230) = -8.35, ⟨p⟩ < .001; where support was 30.02 (the mean), ⟨b⟩ = -0.34,";
    assert!(sentences.contains(expected), "{sentences}");
    assert!(
        !on_students("regress(mark, on=[stress, support, interaction(stress, support)])").contains("simple")
    );
}

#[test]
fn robust_errors_are_named() {
    let sentences = on_students("regress(spending, on=[hours, stress], after=school, robust=true)");
    assert!(
        sentences.contains("⟨F⟩(4, 235) = 58.70") && sentences.contains("⟨F⟩(2, 235) = 108.36"),
        "{sentences}"
    );
    assert!(sentences.ends_with("heteroscedasticity-consistent (HC3) standard errors."));
}

#[test]
fn logistic_regression_and_its_prediction() {
    let fit = "logistic(passed, on=[hours, tutored], after=stress)";
    assert_on_students(
        fit,
        "A logistic regression model with stress, hours and tutored as predictors significantly predicted passed, \
         likelihood-ratio χ²(3, ⟨N⟩ = 240) = 60.86, ⟨p⟩ < .001, Nagelkerke ⟨R⟩² = .30. Adding hours and tutored in a second step, after \
         stress, significantly improved the fit, likelihood-ratio χ²(2, ⟨N⟩ = 240) = 57.04, ⟨p⟩ < .001. For stress, ⟨OR⟩ = 0.94, \
         95% CI [0.88, 0.99], Wald ⟨z⟩ = -2.37, ⟨p⟩ = .018; for hours, ⟨OR⟩ = 1.18, 95% CI [1.12, 1.25], Wald ⟨z⟩ = 5.75, \
         ⟨p⟩ < .001; for tutored (yes vs. no), ⟨OR⟩ = 3.96, 95% CI [2.08, 7.54], Wald ⟨z⟩ = 4.18, ⟨p⟩ < .001.",
    );
    assert_on_students(
        &format!("predict({fit}, [stress = 20, hours = 12, tutored = \"yes\"])"),
        "For stress = 20, hours = 12 and tutored = yes, the predicted probability of passed was .79, 95% CI [.68, .87], \
         from a logistic regression with ⟨N⟩ = 240.",
    );
}

#[test]
fn a_fitted_probability_is_named_in_words_and_has_no_exponent() {
    let sentence = |call: &str| {
        super::apa(&format!("load trial.csv\nlet m = logistic(week3 > 20, on=week0)\n{call}")).unwrap()
    };
    assert!(sentence("roc(m)").starts_with("For the logistic regression's predicted probability of"));
    assert!(sentence("predict(m, -200)").contains("was less than .001, 95% CI [< .001, < .001]"));
}

#[test]
fn mediation() {
    assert_on_students(
        "mediation(mood, on=stress, through=sleep, given=support, times=20000)",
        "The indirect effect of stress on mood through sleep, controlling for support, was significant, ⟨ab⟩ = -0.27, \
         95% CI [-0.36, -0.20] (percentile bootstrap, 20,000 resamples), ⟨N⟩ = 235. For the direct effect, ⟨b⟩ = -0.31, \
         95% CI [-0.44, -0.18], ⟨t⟩(231) = -4.83, ⟨p⟩ < .001; for the total effect, ⟨b⟩ = -0.59, 95% CI [-0.70, -0.47], \
         ⟨t⟩(232) = -10.24, ⟨p⟩ < .001.",
    );
}
