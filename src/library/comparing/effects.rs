//! The table of effects that every analysis of variance gives.

use super::groups::Variation;
use crate::library::prelude::*;
use crate::stats::one_way::FTest;

/// An F test has one tail, so this interval leaves out 0 just when the test is significant at .05 (Steiger, 2004).
pub const SHARE_LEVEL: f64 = 0.9;

rows! {
    pub struct EffectRow {
        effect: Text, f: Number, df1: Number, df2: Number, p: PValue, partial_eta2: Proportion, low: Proportion,
        high: Proportion, generalized_eta2: Proportion, ss: Number, ss_error: Number, epsilon: Proportion,
        p_uncorrected: PValue, mauchly_w: Proportion, mauchly_p: PValue, welch_f: Number, welch_df2: Number,
        welch_p: PValue
    }
}

pub fn effects_type(call: &CallTypes) -> Result<Type, Fault> {
    let unused = unused_columns(call.argument("measures").is_some(), call.argument("covariate").is_some());
    Ok(call.new_table(EffectRow::type_without(&unused)))
}

fn unused_columns(is_repeated: bool, has_covariates: bool) -> Vec<&'static str> {
    let repeated = ["generalized_eta2", "epsilon", "p_uncorrected", "mauchly_w", "mauchly_p"];
    let welch = ["welch_f", "welch_df2", "welch_p"];
    [if is_repeated { &[][..] } else { &repeated }, if is_repeated || has_covariates { &welch } else { &[] }]
        .concat()
}

impl EffectRow {
    /// With the columns that [`effects_type`] gives such an analysis.
    pub fn tabulated(rows: Vec<Self>, is_repeated: bool, has_covariates: bool) -> Table {
        Self::table_without(rows, &unused_columns(is_repeated, has_covariates))
    }

    pub fn with_welch(self, test: Option<FTest>) -> Self {
        let Some(test) = test else { return self };
        Self { welch_f: test.f(), welch_df2: test.df2, welch_p: test.p(), ..self }
    }

    /// A test with no repeated measures and no Welch's test beside it.
    pub fn of(effect: String, test: &FTest) -> Self {
        let Variation { f, p, ss, .. } = Variation::explained("", test);
        let ((low, high), none) = (share_interval(test), f64::NAN);
        Self {
            effect,
            f,
            df1: test.df1,
            df2: test.df2,
            p,
            partial_eta2: test.share(),
            low,
            high,
            generalized_eta2: test.share(),
            ss,
            ss_error: test.residual,
            epsilon: none,
            p_uncorrected: p,
            mauchly_w: none,
            mauchly_p: none,
            welch_f: none,
            welch_df2: none,
            welch_p: none,
        }
    }
}

/// NaN if there is no error.
pub fn share_interval(test: &FTest) -> (f64, f64) {
    if test.f().is_finite() { test.share_interval(SHARE_LEVEL) } else { (f64::NAN, f64::NAN) }
}
