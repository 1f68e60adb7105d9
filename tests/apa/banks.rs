//! Banks of items. The figures are from tests/reference/banks.R.

use super::assert_apa;

const BANKS: &str = "load bank.csv as bank\nload bank-newer.csv as newer\n";

#[test]
fn scores() {
    assert_apa(
        &format!("{BANKS}load exam.csv\nscore(q1..q24, bank=bank)"),
        "Trait levels were estimated from 24 items with fixed parameters by the mean of the posterior (EAP; Bock and \
         Mislevy, 1982) and had an empirical reliability of .84, ⟨M⟩ = 0.21, ⟨SD⟩ = 1.00, ⟨N⟩ = 3000.",
    );
}

#[test]
fn one_level_of_the_trait() {
    assert_apa(
        &format!("{BANKS}expected_score(bank, theta=0.5)"),
        "At θ = 0.5, the expected raw score on the 24 items was 12.84 (possible range: 0 to 24).",
    );
    assert_apa(
        &format!("{BANKS}information(bank, theta=0.5)"),
        "At θ = 0.5, the test information of the 24 items was 7.08, ⟨SEM⟩ = 0.38.",
    );
}

#[test]
fn raw_scores() {
    assert_apa(
        &format!("{BANKS}score_table(bank)"),
        "Raw scores of 0 to 24 on the 24 items corresponded to summed-score EAP estimates (Thissen et al., 1995) from \
         -1.88 to 2.65, with a marginal reliability of .76.",
    );
    assert_apa(
        &format!("{BANKS}decisions(bank, cut=15)"),
        "With a cut score of 15 on the 24 items, classification consistency was .88 (κ = .66) and classification \
         accuracy was .91 (Lee, 2010).",
    );
}

#[test]
fn a_link() {
    assert_apa(
        &format!("{BANKS}link(newer, to=bank)"),
        "The scales were linked through 10 anchor items by the Stocking–Lord method (Stocking and Lord, 1983), which \
         gave a slope of 1.13, 95% CI [1.10, 1.17], and an intercept of 0.42, 95% CI [0.37, 0.47].",
    );
}
