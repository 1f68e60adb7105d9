//! Areas and quantiles of the normal, t, chi-square and F distributions.

use super::curves::{Curve, OnCurve};
use crate::library::prelude::*;
use crate::stats::distribution::{ChiSquare, FisherF, LEAST_DF, StudentT};

numbers! {
    Df(f64, Plain) = Domain::from(LEAST_DF).called("a number of degrees of freedom");
}

/// Which side of a point is meant.
struct Upper;

impl Param for Upper {
    type Rust = bool;
    const SPEC: Spec = Bool::SPEC;
    const DOC: &'static str = "Whether the area is the one above the point, and not the one below it.";

    fn take(argument: Argument) -> Result<bool, Fault> {
        Bool::take(argument)
    }

    fn default() -> Option<Cell> {
        Some(Cell::Bool(false))
    }
}

builtins! {
    /// The share of a normal distribution that lies below a score.
    ///
    /// Use it in place of a z table. For the share above, give `upper=true`, which keeps its digits far into the
    /// tail, where `1 - normal_cdf(x)` would be 0.
    #[search("pnorm", "norm.dist", "norm.s.dist", "normdist", "cdf.normal", "norm.cdf", "z table", "area under the curve")]
    #[related(normal_quantile, chance, t_cdf)]
    #[example("normal_cdf(1.96)")]
    #[example("normal_cdf(130, mean=100, sd=15, upper=true)")]
    normal_cdf {
        fn each(x: Number, mean: Number = 0, sd: Sd = 1, upper: Upper) -> OnCurve {
            Curve::Normal { mean, sd }.cdf(x, upper)
        }
    }

    /// The score that has the share `p` of a normal distribution below it.
    ///
    /// Use it to find a cut-off or a critical z. A two-sided test at the 5% level leaves 2.5% in each tail, so it
    /// takes `p` = 0.975.
    #[search("qnorm", "norm.inv", "norm.s.inv", "norminv", "idf.normal", "norm.ppf", "critical z", "inverse normal")]
    #[related(normal_cdf, pe_units, t_quantile)]
    #[example("normal_quantile(0.975)")]
    #[example("normal_quantile(0.02, mean=100, sd=15, upper=true)")]
    normal_quantile {
        fn each(p: Probability, mean: Number = 0, sd: Sd = 1, upper: Upper) -> OnCurve {
            Curve::Normal { mean, sd }.quantile(p, upper)
        }
    }

    /// The share of Student's t distribution that lies below a value.
    ///
    /// Use it to find the p-value of a published t. The two-sided one is `2 * t_cdf(abs(t), df=..., upper=true)`.
    /// The degrees of freedom need not be whole.
    #[search("pt", "t.dist", "tdist", "cdf.t", "t.cdf", "p from t")]
    #[related(t_quantile, normal_cdf)]
    #[example("t_cdf(2.1, df=24, upper=true)")]
    t_cdf {
        fn each(x: Number, df: Df, upper: Upper) -> OnCurve {
            Curve::T(StudentT { df }).cdf(x, upper)
        }
    }

    /// The value that has the share `p` of Student's t distribution below it.
    ///
    /// Use it in place of a t table. A two-sided test at the 5% level, or a 95% interval, takes `p` = 0.975.
    #[search("qt", "t.inv", "tinv", "idf.t", "t.ppf", "critical t", "t table")]
    #[related(t_cdf, normal_quantile)]
    #[example("t_quantile(0.975, df=24)")]
    #[example("t_quantile(0.975, df=[5, 10, 30, 100])")]
    t_quantile {
        fn each(p: Probability, df: Df, upper: Upper) -> OnCurve {
            Curve::T(StudentT { df }).quantile(p, upper)
        }
    }

    /// The share of the chi-square distribution that lies below a value.
    ///
    /// The p-value of a chi-square test is the share above, so give `upper=true` for that.
    #[search("pchisq", "chisq.dist", "chidist", "cdf.chisq", "chi2.cdf", "p from chi-square")]
    #[related(chi2_quantile, crosstab)]
    #[example("chi2_cdf(7.3, df=2, upper=true)")]
    chi2_cdf {
        fn each(x: NonNegative, df: Df, upper: Upper) -> OnCurve {
            Curve::ChiSquare(ChiSquare { df }).cdf(x, upper)
        }
    }

    /// The value that has the share `p` of the chi-square distribution below it.
    ///
    /// Use it in place of a chi-square table. A test's critical value has 5% above it, so give `upper=true`.
    #[search("qchisq", "chisq.inv", "chiinv", "idf.chisq", "chi2.ppf", "critical chi-square")]
    #[related(chi2_cdf)]
    #[example("chi2_quantile(0.05, df=2, upper=true)")]
    chi2_quantile {
        fn each(p: Probability, df: Df, upper: Upper) -> OnCurve {
            Curve::ChiSquare(ChiSquare { df }).quantile(p, upper)
        }
    }

    /// The share of the F distribution that lies below a value.
    ///
    /// `df1` belongs to the numerator, which is the effect, and `df2` to the denominator, which is the error. The
    /// p-value of an F test is the share above, so give `upper=true` for that.
    #[search("pf", "f.dist", "fdist", "cdf.f", "f.cdf", "p from f")]
    #[related(f_quantile)]
    #[example("f_cdf(4.2, df1=2, df2=57, upper=true)")]
    f_cdf {
        fn each(x: NonNegative, df1: Df, df2: Df, upper: Upper) -> OnCurve {
            Curve::F(FisherF { df1, df2 }).cdf(x, upper)
        }
    }

    /// The value that has the share `p` of the F distribution below it.
    ///
    /// Use it in place of an F table. `df1` belongs to the numerator and `df2` to the denominator. A test's
    /// critical value has 5% above it, so give `upper=true`.
    #[search("qf", "f.inv", "finv", "idf.f", "f.ppf", "critical f", "f table")]
    #[related(f_cdf)]
    #[example("f_quantile(0.05, df1=2, df2=57, upper=true)")]
    f_quantile {
        fn each(p: Probability, df1: Df, df2: Df, upper: Upper) -> OnCurve {
            Curve::F(FisherF { df1, df2 }).quantile(p, upper)
        }
    }
}
