//! Regression, groups, sampling error and one person's score.

use super::assert_apa;

#[test]
fn interval() {
    assert_apa("ci mean([2, 4, 6])", "The estimate was ⟨M⟩ = 4.00, 95% CI [-0.97, 8.97], ⟨N⟩ = 3.");
}
