//! The t test in all its forms.

use super::difference::{Difference, Figures};
use super::groups::{Grouped, name_the_groups};
use crate::library::prelude::*;
use crate::library::refusals::squared;
use crate::value::operators::lengths_differ;

builtins! {
    /// The t test: how large a difference between means is, and whether it is statistically significant.
    ///
    /// It compares one mean with a stated value, two separate groups, or two scores of the same people. The
    /// difference is the first minus the second, and groups are taken in ascending order. Separate samples
    /// get Welch's (1947) test unless `equal_variance=true`, which gives Student's (1908). Cohen's d is the difference
    /// over the pooled SD, or for pairs over the SD of their differences. Beside Welch's test its interval is Bonett's
    /// (2008), which doesn't assume equal variances. Otherwise it comes from the noncentral t distribution (Steiger
    /// and Fouladi, 1997).
    #[formula("t = difference / SE")]
    #[formula("SE = √(SD₁² / n₁ + SD₂² / n₂)")]
    #[formula("d = difference / SD")]
    #[search("t.test", "ttest", "ttest_ind", "ttest_rel", "ttest_1samp", "welch", "student", "paired t test")]
    #[search("cohens_d", "cohen's d", "compare means", "mean difference")]
    #[search("independent t test", "independent samples t test", "compare", "difference", "differ")]
    #[search("different", "effect size")]
    #[search("affect", "affects", "influence", "influences", "effect of", "impact of", "influence of")]
    #[search("comparison", "higher than", "lower than", "better than", "worse than", "outperform")]
    #[related(anova, mean, ancova)]
    #[example("t_test([104, 98, 112, 107, 101, 109], mu=100)")]
    #[example(r#"t_test([4, 6, 5, 7, 5, 8, 9, 7, 9, 8], group=rep(["a", "b"], times=[5, 5]))"#)]
    #[example(
        "let before = [12, 15, 11, 18, 14]",
        "let after = [14, 16, 15, 19, 17]",
        "t_test(after, before, paired=true)",
    )]
    #[example("t_test(mean=[105, 100], sd=[14, 16], n=[40, 50], paired=false)")]
    #[advice(name_the_groups)]
    #[advice(what_is_compared)]
    #[noun("t test")]
    t_test {
        /// Two groups.
        fn(
            /// The scores.
            x: Scores,
            /// Which of two groups each score is in.
            group: Named<Grouping>,
            /// Whether to pool the two variances, as Student's test does.
            equal_variance: Bool = false,
            level: Level,
        ) -> Difference {
            Difference::of_groups(Grouped::new(x, group)?, equal_variance, level)?
        }

        /// One sample against a stated mean.
        fn(
            /// The scores.
            x: Scores,
            /// The mean to compare with.
            mu: Named<Number>,
            level: Level,
        ) -> Difference {
            Difference::of_sample(squared(&x)?, mu, Some(x), level)?
        }

        /// Two columns.
        fn(
            /// The first scores.
            a: Separate<Scores>,
            /// The scores that are subtracted from them.
            b: Separate<Scores>,
            /// True if each row holds two scores of one person, and false for separate samples.
            paired: Bool,
            /// Whether to pool the two variances of separate samples.
            equal_variance: Bool = false,
            level: Level,
        ) -> WithLeftOut<Difference> as pairs_line_up {
            check_pooling(paired, equal_variance, Code::Undefined)?;
            match paired {
                true => Difference::of_pairs([a, b], level)?,
                false => Difference::of_columns([a, b], equal_variance, level)?,
            }
        }

        /// One sample against a stated mean, from summary figures.
        fn(
            mean: Number,
            sd: Named<Sd>,
            n: Named<SampleSize>,
            /// The mean to compare with.
            mu: Named<Number>,
            divisor: Divisor,
            level: Level,
        ) -> Difference {
            Difference::of_sample(Moments::of_figures(n, mean, sd, divisor), mu, None, level)?
        }

        /// Two means, from summary figures.
        fn(
            /// Both means, as in `[105, 100]`.
            mean: Named<[Number; 2]>,
            /// Both SDs.
            sd: Named<[Sd; 2]>,
            /// Both sizes, or one number if they are the same.
            n: Named<List<SampleSize>>,
            /// True if the same people gave both means, and false for separate samples.
            paired: Bool,
            /// For pairs, the correlation between their two scores.
            r: Option<Coefficient>,
            /// Whether to pool the two variances of separate samples.
            equal_variance: Bool = false,
            divisor: Divisor,
            level: Level,
        ) -> Difference as figures_agree {
            check_pooling(paired, equal_variance, Code::Undefined)?;
            check_figures(paired, r.is_some(), &n, Code::Undefined)?;
            Difference::of_figures(Figures { mean, sd, n: &n, r, divisor }, equal_variance, level)?
        }
    }
}

/// A setting's value, if it is known before the run.
fn setting(call: &CallTypes, name: &str) -> Option<bool> {
    call.cell(name)?.truth()
}

fn check_pooling(paired: bool, equal_variance: bool, error: Code) -> Result<(), Fault> {
    let message = "A paired test works on one column of differences, so it has no two variances to pool.";
    if paired && equal_variance {
        Err(Fault::new(error, message).help("Leave out `equal_variance`."))
    } else {
        Ok(())
    }
}

fn check_figures(paired: bool, has_r: bool, sizes: &[f64], error: Code) -> Result<(), Fault> {
    let (message, help) = match sizes {
        [_, _, _, ..] => ("Two means have two sizes, but `n` has more.", "Give both, as in `n=[40, 50]`."),
        [a, b] if paired && a != b => {
            ("Paired means come from the same people, so they have one `n`.", "Give the number of pairs.")
        }
        _ if paired && !has_r => (
            "A paired test needs the correlation between the two scores.",
            "Add it as `r=`. With the mean and SD of the differences, write `t_test(mean, sd=..., n=..., \
             mu=0)`.",
        ),
        _ if has_r && !paired => {
            ("Separate samples have no correlation between them.", "Leave out `r`, or write `paired=true`.")
        }
        _ => return Ok(()),
    };
    Err(Fault::new(error, message).help(help))
}

fn check_settings(call: &CallTypes) -> Result<(), Fault> {
    let [paired, equal_variance] = ["paired", "equal_variance"].map(|name| setting(call, name) == Some(true));
    check_pooling(paired, equal_variance, Code::WrongArguments)
}

fn figures_agree(call: &CallTypes) -> Result<Type, Fault> {
    check_settings(call)?;
    let (has_r, sizes) = (call.argument("r").is_some(), call.constant("n"));
    let sizes = if let Some(crate::value::Value::Column(sizes)) = sizes {
        sizes.cells().numbers()
    } else {
        Arc::default()
    };
    check_figures(setting(call, "paired").unwrap_or(has_r), has_r, &sizes, Code::WrongArguments)?;
    Difference::ty(call)
}

fn pairs_line_up(call: &CallTypes) -> Result<Type, Fault> {
    check_settings(call)?;
    let side = |name| call.argument(name).and_then(|side| Some((side.ty.rows()?, &*side.label)));
    let (Some((a, a_label)), Some((b, b_label))) = (side("a"), side("b")) else {
        return Difference::ty(call);
    };
    let paired = setting(call, "paired");
    if paired != Some(false) && a.combined(b).is_none() {
        let message = format!(
            "`{a_label}` and `{b_label}` come from different tables, so their rows aren't known to be pairs."
        );
        return Err(Fault::new(Code::RowsDiffer, message).help(
            "Match the people with `join` first, or write `paired=false` if they are different people.",
        ));
    }
    match a.count().zip(b.count()) {
        Some((a, b)) if a != b && paired == Some(true) => Err(lengths_differ((a, a_label), (b, b_label))
            .help("Pairs need both scores of each person. For different people, write `paired=false`.")),
        _ => Difference::ty(call),
    }
}

/// For a call that doesn't say what its scores are compared with, or how.
fn what_is_compared(site: &Site, mut error: Diagnostic) -> Diagnostic {
    let is_scores =
        |written: &Written| written.ty.kind() == Some(Kind::Number) && written.ty.rows().is_some();
    if error.code != Code::WrongArguments || !site.written.iter().all(|it| it.name.is_none() && is_scores(it))
    {
        return error;
    }
    let (message, help) = match &site.written[..] {
        [Written { text: x, .. }] => (
            format!("`t_test` needs something to compare `{x}` with."),
            format!(
                "Write `t_test({x}, mu=100)` for a stated mean, or `t_test({x}, group=...)` for two groups."
            ),
        ),
        [Written { text: a, .. }, Written { text: b, .. }] => (
            format!("`t_test` needs to know whether `{a}` and `{b}` come from the same people."),
            format!(
                "Add `paired=true` if they do, or `paired=false` for separate samples. If `{b}` says which \
                 group each person is in, write `group={b}`."
            ),
        ),
        _ => return error,
    };
    (error.message, error.fix) = (message, None);
    error.help(help)
}
