//! Tests on ranks and counts. The figures are from tests/reference/ranks.R.

use super::assert_apa;

#[track_caller]
fn assert_on_trial(call: &str, expected: &str) {
    assert_apa(&format!("load trial.csv\n{call}"), expected);
}

#[test]
fn tests_on_ranks() {
    assert_on_trial(
        "mann_whitney(week3, group=sex)",
        "In a Mann–Whitney test, week3 in the group \"female\" (⟨Mdn⟩ = 20.00, ⟨n⟩ = 47) did not differ \
         significantly from that in the group \"male\" (⟨Mdn⟩ = 21.00, ⟨n⟩ = 43), ⟨U⟩ = 1021, ⟨z⟩ = 0.081, \
         ⟨p⟩ = .935, rank-biserial ⟨r⟩ = .01, 95% CI [-.23, .25], ⟨N⟩ = 90.",
    );
    assert_on_trial(
        "mann_whitney(week3, group=sex).shift",
        "The estimate of the median difference in week3 over all pairs of cases (the group \"female\" minus \
         the group \"male\") was 0.00, 95% CI [-2.00, 2.00], ⟨N⟩ = 90.",
    );
    assert_on_trial(
        "wilcoxon(week1, week0)",
        "In a Wilcoxon signed-rank test, week1 (⟨Mdn⟩ = 22.50) was significantly lower than week0 (⟨Mdn⟩ = \
         24.00), ⟨V⟩ = 525.5, ⟨z⟩ = -5.10, ⟨p⟩ < .001, rank-biserial ⟨r⟩ = -.66, Hodges–Lehmann difference \
         = -1.50, 95% CI [-2.00, -1.00], ⟨N⟩ = 90.",
    );
    assert_on_trial(
        "wilcoxon(week3, mu=20) where arm == \"therapy\"",
        "In a Wilcoxon signed-rank test, week3 (⟨Mdn⟩ = 19.00) did not differ significantly from 20, ⟨V⟩ = \
         63.5, ⟨z⟩ = -1.54, ⟨p⟩ = .124, rank-biserial ⟨r⟩ = -.40, Hodges–Lehmann difference = -2.00, 95% CI \
         [-4.50, 0.50], ⟨n⟩ = 21 (cases where arm was “therapy”).",
    );
    assert_on_trial(
        "kruskal(week3, group=arm)",
        "In a Kruskal–Wallis test, week3 differed significantly by arm (drug: ⟨Mdn⟩ = 21.00; placebo: ⟨Mdn⟩ \
         = 22.50; therapy: ⟨Mdn⟩ = 19.00), ⟨H⟩(2) = 8.31, ⟨p⟩ = .016, ε² = .09, 95% CI [.004, .21], ⟨N⟩ = \
         90.",
    );
    assert_on_trial(
        "friedman(week1..week3)",
        "The repeated scores (week1: ⟨Mdn⟩ = 22.50; week2: ⟨Mdn⟩ = 22.00; week3: ⟨Mdn⟩ = 21.00) differed \
         significantly in a Friedman test, χ²(2, ⟨N⟩ = 90) = 36.28, ⟨p⟩ < .001, Kendall's ⟨W⟩ = .20, 95% CI \
         [.08, .34].",
    );
}

#[test]
fn tests_of_assumptions() {
    assert_on_trial(
        "levene(week3, group=arm)",
        "In Levene's test based on the median, the spread of week3 did not differ significantly by arm, \
         ⟨F⟩(2, 87) = 1.79, ⟨p⟩ = .174, largest ratio of mean absolute deviations = 1.44, 95% CI [0.93, \
         2.14], ⟨N⟩ = 90.",
    );
    assert_on_trial(
        "shapiro(week3)",
        "In a Shapiro–Wilk test, the distribution of week3 did not depart significantly from normality, ⟨W⟩ \
         = .988, ⟨p⟩ = .556, skewness = -0.09, excess kurtosis = -0.39, ⟨N⟩ = 90.",
    );
}

#[test]
fn tests_on_counts() {
    assert_on_trial(
        "fisher(week0 > 24, week3 > 20)",
        "In Fisher's exact test, the association between week0 being above 24 and week3 being above 20 was \
         statistically significant, ⟨p⟩ < .001, ⟨OR⟩ = 6.53, 95% CI [2.38, 19.45], ⟨N⟩ = 90.",
    );
    assert_on_trial(
        "fisher(arm, floor(week3 / 8))",
        "In Fisher's exact test, the association between arm and floor(week3 / 8) was not statistically \
         significant, ⟨p⟩ = .109, Cramér's ⟨V⟩ = .23, 95% CI [.00, .33], ⟨N⟩ = 90.",
    );
    assert_on_trial(
        "mcnemar(week0 > 24, week3 > 20)",
        "In McNemar's test, the proportions of cases with `week0 > 24` (.44) and with `week3 > 20` (.53) \
         did not differ significantly, exact ⟨p⟩ = .169, difference = -.09, 95% CI [-.20, .02], ⟨N⟩ = 90.",
    );
    assert_on_trial(
        "mcnemar(week0 > 24, week3 > 20, method=\"corrected\")",
        "In McNemar's test, the proportions of cases with `week0 > 24` (.44) and with `week3 > 20` (.53) \
         did not differ significantly, χ²(1) = 1.88, ⟨p⟩ = .170, difference = -.09, 95% CI [-.20, .02], ⟨N⟩ \
         = 90.",
    );
    assert_on_trial(
        "binomial_test(week0 > 24, p=0.4)",
        "In an exact binomial test, the proportion of cases with `week0 > 24` (40 of 90) did not differ \
         significantly from .40, ⟨p⟩ = .391, proportion = .44, 95% CI [.34, .55], ⟨N⟩ = 90.",
    );
    assert_on_trial(
        "goodness_of_fit(arm, expected=[20, 30, 50])",
        "The frequencies of arm differed significantly from the expected proportions, χ²(2, ⟨N⟩ = 90) = \
         53.63, ⟨p⟩ < .001, ⟨w⟩ = .77, 95% CI [.52, 1.02].",
    );
}
