//! Planning, agreement and generalisability. The figures are from planning.R, generalisability.R and agreement.py in
//! tests/reference.

use super::assert_apa;

#[test]
fn power_and_sample_size() {
    assert_apa(
        "power(d=0.5, n=40)",
        "With 40 cases in each of two groups, a two-sided independent-samples ⟨t⟩ test (α = .05) has 60% power to detect an effect of ⟨d⟩ = 0.50.",
    );
    assert_apa(
        "sample_size(d=0.5, power=0.8)",
        "A power analysis showed that 64 cases in each of two groups are needed for 80% power to detect an effect of ⟨d⟩ = 0.50 with a two-sided independent-samples ⟨t⟩ test (α = .05).",
    );
    assert_apa(
        "sample_size(r=0.3, width=0.2)",
        "Assuming ⟨r⟩ = .30, 320 cases are needed for the 95% confidence interval of the correlation to be no wider than .20.",
    );
}

#[test]
fn agreement() {
    assert_apa(
        "load ratings-rotating.csv\nkrippendorff([ana, ben, chi, dev], metric=\"ordinal\")",
        "Agreement among 4 raters with 2 to 3 ratings per case was Krippendorff's α (ordinal) = .59, 95% CI [.39, .73], ⟨N⟩ = 40.",
    );
    assert_apa(
        "load ratings-rotating.csv\ngwet([ana, ben, chi, dev], weights=\"quadratic\")",
        "Agreement among 4 raters with 2 to 3 ratings per case (35% exact agreement) was Gwet's AC2 (quadratic weights) = .84, 95% CI [.78, .88], ⟨N⟩ = 40.",
    );
    assert_apa(
        "load ../../data/raters.csv\nlimits_of_agreement(march, coached, share=0.9)",
        "The mean difference (march minus `coached`) was -7.30, 95% CI [-8.83, -5.77], and the 90% limits of agreement were -18.61, 95% CI [-21.18, -16.47], and 4.01, 95% CI [1.87, 6.58], ⟨N⟩ = 80.",
    );
}

#[test]
fn generalisability() {
    let study = "load ../../data/stations.csv\nlet study = g_study(score, person=student, facets=[station, examiner, day])";
    assert_apa(
        &format!("{study}\nd_study(study, n=[2, 1, 1])"),
        "With 2 levels of station, 1 of examiner and 1 of day, the generalizability coefficient would be ⟨G⟩ = .68, 95% CI [.34, .88], and the index of dependability would be Φ = .60, 95% CI [.01, .84].",
    );
    assert_apa(
        "load ../../data/stations.csv\ng_study(score, person=student, facets=[station, examiner, day]) where kept",
        "In a generalizability study of 12 people (127 scores; cases where kept was true), differences between people accounted for 42% of the variance. With 3 levels of station, 2 of examiner and 2 of day, the generalizability coefficient was ⟨G⟩ = .79, and the index of dependability was Φ = .70.",
    );
}
