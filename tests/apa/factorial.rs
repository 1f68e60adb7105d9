//! Analyses with several factors or measures, and their follow-up tests.
//!
//! The figures are R's, as tests/reference/factorial.R writes them to tests/library/factorial-values.stat.

use super::{apa, assert_apa};

fn on_designs(call: &str) -> String {
    format!("load ../../data/designs.csv\n{call}")
}

#[test]
fn an_interaction_comes_before_the_main_effects() {
    assert_apa(
        &on_designs("ancova(mark, group=[method, year], covariate=before)"),
        "In a 3 × 2 ANCOVA of mark adjusted for before (⟨N⟩ = 96), the method × year interaction was \
         significant, ⟨F⟩(2, 89) = 8.01, ⟨p⟩ < .001, partial η² = .15, 90% CI [.05, .25]; the main effect of \
         method was significant, ⟨F⟩(2, 89) = 8.81, ⟨p⟩ < .001, partial η² = .17, 90% CI [.05, .27]; the main \
         effect of year was significant, ⟨F⟩(1, 89) = 7.48, ⟨p⟩ = .008, partial η² = .08, 90% CI [.01, .18].",
    );
}

#[test]
fn repeated_measures_name_their_correction() {
    assert_apa(
        &on_designs("anova(pre_easy..pre_hard)"),
        "In a one-way repeated-measures ANOVA of pre_easy, pre_mid and pre_hard with the \
         Greenhouse–Geisser correction (⟨N⟩ = 96), the difference between the measures was significant, \
         ⟨F⟩(1.53, 145.42) = 9.85, ⟨p⟩ < .001, partial η² = .09, 90% CI [.03, .17].",
    );
}

#[test]
fn many_effects_are_listed_only_if_significant() {
    let sentence =
        apa(&on_designs("anova(pre_easy..post_hard, group=[method, year], within=[time = 2, task = 3])"))
            .unwrap();
    assert!(sentence.starts_with("In a 3 × 2 × 2 × 3 mixed ANOVA"), "{sentence}");
    assert!(
        sentence.ends_with("; no other effect was significant.") && !sentence.contains("not significant"),
        "{sentence}"
    );
}

#[test]
fn unequal_spreads_are_reported_with_welchs_test() {
    assert_apa(
        &on_designs("anova(wide, group=[method, year])"),
        "In a 3 × 2 ANOVA of wide with Welch’s correction (⟨N⟩ = 96), the method × year interaction was \
         significant, ⟨F⟩(2, 29.46) = 9.14, ⟨p⟩ < .001, partial η² = .05; the main effect of method was \
         significant, ⟨F⟩(2, 29.46) = 11.06, ⟨p⟩ < .001, partial η² = .12; the main effect of year was not \
         significant, ⟨F⟩(1, 17.52) = 2.99, ⟨p⟩ = .101, partial η² = .05.",
    );
}

#[test]
fn pairs() {
    assert_apa(
        &on_designs("post_hoc(anova(pre_easy..pre_hard))"),
        "In paired t tests of pre_easy, pre_mid and pre_hard with Holm's correction (⟨N⟩ = 96), the \
         mean for pre_easy did not differ significantly from that for pre_mid, difference = 0.54, 95% CI \
         [-0.29, 1.38], ⟨t⟩(95) = 1.58, ⟨p⟩ = .117, ⟨d⟩ = 0.16; the mean for pre_easy was significantly \
         higher than that for pre_hard, difference = 1.74, 95% CI [0.52, 2.96], ⟨t⟩(95) = 3.48, ⟨p⟩ = .002, \
         ⟨d⟩ = 0.36; the mean for pre_mid was significantly higher than that for pre_hard, difference = 1.20, \
         95% CI [0.37, 2.03], ⟨t⟩(95) = 3.53, ⟨p⟩ = .002, ⟨d⟩ = 0.36.",
    );
}

#[test]
fn a_planned_contrast() {
    assert_apa(
        &on_designs("contrast(anova(mark, group=[method, year]), of=method, weights=[-1, 0.5, 0.5])"),
        "In a planned contrast of mark (weights -1, 0.5, 0.5), the average of the means for lecture and tutor \
         did not differ significantly from the mean for book, contrast = 2.95, 95% CI [-0.005, 5.91], ⟨t⟩(90) \
         = 1.98, ⟨p⟩ = .0504, ⟨r⟩ = .20, ⟨N⟩ = 96.",
    );
}
