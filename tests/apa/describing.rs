//! Descriptions and correlations. The figures are those of tests/reference/apa-describing.R.

use super::{apa, assert_apa};

#[track_caller]
fn on_scores(call: &str, expected: &str) {
    assert_apa(&format!("load scores.csv\n{call}"), expected);
}

#[test]
fn centres_and_spreads() {
    on_scores("mean(math)", "The mean of math was 65.16 (⟨SD⟩ = 11.86), 95% CI [63.01, 67.30], ⟨N⟩ = 120.");
    on_scores("median(math)", "The median of math was 65.50, 95% CI [62.00, 69.00], ⟨N⟩ = 120.");
    on_scores("sd(math)", "The standard deviation of math was 11.86, 95% CI [10.53, 13.59], ⟨N⟩ = 120.");
    on_scores("var(math)", "The variance of math was 140.72, ⟨N⟩ = 120.");
    on_scores("cov(math, english)", "The covariance of math and english was 68.33, ⟨N⟩ = 117.");
    on_scores("iqr(math)", "The IQR of math was 17 (from 56 to 73), ⟨N⟩ = 120.");
    on_scores("range(math)", "The range of math was 61 (from 36 to 97), ⟨N⟩ = 120.");
    on_scores(
        "quantile(math, [0.25, 0.75])",
        "Among the percentiles of math, P25 was 56 and P75 was 73, ⟨N⟩ = 120.",
    );
    on_scores("skew(math)", "The skewness of math was 0.06 (⟨SE⟩ = 0.22), ⟨N⟩ = 120.");
    on_scores("kurtosis(math)", "The excess kurtosis of math was -0.38 (⟨SE⟩ = 0.44), ⟨N⟩ = 120.");
    on_scores(
        "describe([math, english])",
        "The mean was 65.16 for math (⟨SD⟩ = 11.86, ⟨n⟩ = 120) and 68.40 for english (⟨SD⟩ = 9.51, ⟨n⟩ = 117).",
    );
}

#[test]
fn counts() {
    on_scores(
        "proportion(math > 70)",
        "The proportion of cases with `math > 70` was .38 (45 of 120), 95% CI [.29, .46], ⟨N⟩ = 120.",
    );
    on_scores("mode(school)", "The mode of school was West (36%), ⟨N⟩ = 120.");
    on_scores(
        "freq(school)",
        "The value of school was East in 36 cases (30%), North in 41 cases (34%) and West in 43 cases (36%), \
         ⟨N⟩ = 120.",
    );
    on_scores(
        "crosstab(school, sex)",
        "The association between school and sex was not statistically significant, χ²(2, ⟨N⟩ = 120) = 0.11, \
         ⟨p⟩ = .947, Cramér's ⟨V⟩ = .03.",
    );
}

#[test]
fn correlations() {
    on_scores(
        "r(math, english)",
        "The correlation between math and english was positive and statistically significant, ⟨r⟩(115) = .60, \
         95% CI [.47, .71], ⟨p⟩ < .001, ⟨N⟩ = 117.",
    );
    on_scores(
        "spearman(math, -english)",
        "The rank correlation between math and `-english` was negative and statistically significant, \
         Spearman's ⟨r⟩ₛ(115) = -.60, 95% CI [-.71, -.46], ⟨p⟩ < .001, ⟨N⟩ = 117.",
    );
    on_scores(
        "partial_r(math, english, given=science)",
        "With science held constant, the partial correlation between math and english was positive and \
         statistically significant, ⟨r⟩(112) = .48, 95% CI [.32, .61], ⟨p⟩ < .001, ⟨N⟩ = 115.",
    );
    on_scores(
        "r([math, english, science])",
        "The 3 correlations among the 3 variables ranged from ⟨r⟩ = .47 to ⟨r⟩ = .60, pairwise ⟨n⟩ = 115 to 118.",
    );
}

#[test]
fn other_coefficients_have_their_own_symbols() {
    for (call, figure) in [
        ("kendall(math, english)", "statistically significant, Kendall's τ = .43, 95% CI ["),
        (
            "point_biserial(test, actual)",
            "statistically significant, point-biserial ⟨r⟩(118) = .56, 95% CI [",
        ),
        ("phi(actual, math > 70)", "was not statistically significant, φ = -.07, 95% CI ["),
    ] {
        let sentence = apa(&format!("load scores.csv\n{call}")).unwrap();
        assert!(sentence.contains(figure), "{sentence}");
    }
}

#[test]
fn shares_of_variance() {
    on_scores(
        "semipartial_r(math, english, given=science)",
        "Beyond science, math accounted for 18% of the variance in english, ⟨sr⟩ = .42, ⟨p⟩ < .001, ⟨N⟩ = 115.",
    );
    on_scores(
        "multiple_r(english, on=[math, science])",
        "A regression on math and science accounted for 40% of the variance in english, ⟨R⟩ = .63, ⟨R⟩² = .40, \
         adjusted ⟨R⟩² = .39, ⟨F⟩(2, 112) = 36.83, ⟨p⟩ < .001, ⟨N⟩ = 115.",
    );
    on_scores(
        "eta(math, group=school)",
        "Differences between the 3 groups defined by school accounted for 2% of the variance in math, \
         ⟨F⟩(2, 117) = 1.48, ⟨p⟩ = .231, η² = .02, ⟨N⟩ = 120.",
    );
}

#[test]
fn two_correlations_compared() {
    let separate = apa("compare_r(r(0.6, n=80), r(0.35, n=120))").unwrap();
    let opening = "The correlations in the two samples (⟨r⟩ = .60, ⟨n⟩ = 80; ⟨r⟩ = .35, ⟨n⟩ = 120) differed \
                   significantly, ⟨z⟩ = 2.23, ⟨p⟩ = .026, difference = .25, 95% CI [";
    assert!(separate.starts_with(opening), "{separate}");
    let strict = apa("compare_r(r(0.6, n=80), r(0.35, n=120), level=0.99)").unwrap();
    assert!(strict.contains("did not differ significantly, ⟨z⟩ = 2.23, ⟨p⟩ = .026 (α = .01), "), "{strict}");
    let same = apa("load scores.csv\ncompare_r(math, english, science)").unwrap();
    assert!(same.contains("did not differ significantly, Williams's ⟨t⟩(112) = 1.01, "), "{same}");
}

#[test]
fn what_is_undefined_is_left_out() {
    assert_apa("mean([4])", "The mean of `[4]` was 4.00, ⟨N⟩ = 1.");
    assert_apa(
        "partial_r(r_xy=0.5, r_xz=0, r_yz=0)",
        "With z held constant, the partial correlation between x and y was ⟨r⟩ = .50.",
    );
    assert_eq!(apa("crosstab([1, 1], [1, 2])"), None);
}
