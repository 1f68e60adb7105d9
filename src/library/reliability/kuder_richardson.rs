//! Kuder and Richardson's formulas 20 and 21, for items that are right or wrong.

use super::alpha::{ALPHA, Alpha, Deletion, ItemCount, Method};
use crate::library::prelude::*;
use crate::stats::alpha::Variances;

numbers! {
    pub RightOrWrong(f64, Plain) = Domain::from(0.0).to(1.0).whole().called("the mark for a right-or-wrong item");
}

builtins! {
    /// Kuder and Richardson's formula 20: the reliability of a test whose items are right or wrong.
    ///
    /// The items must be 0 and 1, or yes and no. On data the total's variance is divided by n, as the items' p·q
    /// are, so KR-20 equals `alpha`. It has alpha's fields, Feldt's interval, and Duhachek and Iacobucci's
    /// standard error.
    #[formula("KR-20 = k / (k − 1) · (1 − Σp·q / σ²_total)")]
    #[search("kuder richardson", "kuder richardson 20", "kr", "dichotomous items")]
    #[related(alpha, kr21, split_half)]
    #[example("kr20([a = [1, 1, 1, 0], b = [1, 1, 0, 0], c = [1, 0, 0, 0]])")]
    #[example("kr20(p=[.5, .6, .7, .4, .5, .8, .3, .6, .5, .7], variance=6)")]
    #[advice(needs_marks)]
    #[noun("KR-20 reliability")]
    kr20 {
        /// From the marks for each item.
        fn(
            /// The items, each 1 for a right answer and 0 for a wrong one.
            items: WithMissing<ItemsIn<RightOrWrong>>,
            level: Level,
            rules: ReliabilityRules,
        ) -> Alpha {
            Alpha::by(&KR20, items, Deletion::Listwise, level, rules)?
        }

        /// From the items' pass rates and the variance of the total.
        fn(
            /// The share of people who pass each item.
            p: Named<List<Proportion>>,
            /// The variance of the total scores, which is their SD squared.
            variance: Named<Positive>,
            rules: ReliabilityRules,
        ) -> KuderRichardson as possible_pass_rates {
            KuderRichardson { variances: of_pass_rates(&p, variance)?, source: KrInput::PassRates(p), rules }
        }
    }

    /// Kuder and Richardson's formula 21: a short cut to KR-20 that takes all items to be equally hard.
    ///
    /// Use it when you have only the number of items and the mean and variance of the number right. It is below
    /// KR-20 whenever the items differ in difficulty. On data the total's variance is divided by n.
    #[formula("KR-21 = k / (k − 1) · (1 − k·p̄·q̄ / σ²_total), where p̄ = mean / k")]
    #[search("kuder richardson 21")]
    #[related(kr20, alpha)]
    #[example("kr21(k=10, mean=5.6, variance=6)")]
    #[example("kr21([a = [1, 1, 1, 0], b = [1, 1, 0, 0], c = [1, 0, 0, 0]])")]
    #[advice(needs_marks)]
    #[noun("KR-21 reliability")]
    kr21 {
        /// From the marks for each item.
        fn(
            /// The items, each 1 for a right answer and 0 for a wrong one.
            items: WithMissing<ItemsIn<RightOrWrong>>,
            rules: ReliabilityRules,
        ) -> KuderRichardson {
            KuderRichardson::of_items(Alpha::behind(&KR21, items, rules)?)
        }

        /// From the mean and the variance of the total.
        fn each(
            /// The number of items.
            k: Named<ItemCount>,
            /// The mean number of right answers.
            mean: Named<Positive>,
            /// The variance of the total scores, which is their SD squared.
            variance: Named<Positive>,
            rules: ReliabilityRules,
        ) -> KuderRichardson as possible_mean_score {
            KuderRichardson { variances: of_mean_score(k, mean, variance)?, source: KrInput::Mean(mean), rules }
        }
    }
}

pub const KR20: Method = Method { name: "KR-20", function: "kr20", ..ALPHA };

pub const KR21: Method = Method {
    name: "KR-21",
    function: "kr21",
    rescored: |alpha, keys| {
        let Variances { k, total, .. } = Variances::keyed(alpha.matrix(), keys);
        let passed = alpha.moments.iter().zip(keys).map(|(item, key)| key * item.mean - key.min(0.0));
        Variances::of_mean_score(k, passed.sum(), over_n(alpha, total)).alpha()
    },
};

fn needs_marks(site: &Site, error: Diagnostic) -> Diagnostic {
    let Some(Written { ty: Type::Table(..), text, span, .. }) = site.written.first() else { return error };
    match error.code {
        _ if error.span != *span => error,
        Code::OutOfRange => error.help(format!(
            "For ratings or partial credit, use `alpha({text})`. If these are the options that people chose, \
             mark them first with `mark({text}, key=...)`."
        )),
        Code::WrongType => error.help(format!("Mark the answers first, with `mark({text}, key=...)`.")),
        _ => error,
    }
}

/// One of alpha's variances, divided by n in place of n − 1.
pub fn over_n(alpha: &Alpha, variance: f64) -> f64 {
    let n = alpha.items.cases.n() as f64;
    variance * (n - 1.0) / n
}

fn of_pass_rates(p: &[f64], variance: f64) -> Result<Variances, Fault> {
    match p.len() {
        ..2 => Err(Fault::new(Code::OutOfRange, "`p` needs a pass rate for each of at least two items.")
            .help("If you have only the mean score, use `kr21(k=..., mean=..., variance=...)`.")),
        _ => possible(Variances::of_pass_rates(p, variance), p.iter().sum(), "these pass rates"),
    }
}

fn of_mean_score(k: usize, mean: f64, variance: f64) -> Result<Variances, Fault> {
    if mean > k as f64 {
        let message = format!("The mean score on {} can't be {}.", counted(k, "item"), exact(mean));
        return Err(Fault::new(Code::OutOfRange, message)
            .help("Give the mean number of right answers, not a percentage."));
    }
    possible(Variances::of_mean_score(k, mean, variance), mean, "this mean")
}

/// Refuses a variance that would make the reliability exceed 1, or that no whole scores with this mean have.
fn possible(variances: Variances, mean: f64, given: &str) -> Result<Variances, Fault> {
    let most = variances.k as f64 * variances.items;
    // Whole scores vary least when all lie on the two numbers next to their mean.
    let fraction = tidied(mean).fract();
    let least = fraction * (1.0 - fraction);
    let (side, limit) = match tidied(variances.total) {
        total if total > tidied(most) => ("above", most),
        total if total < tidied(least) => ("below", least),
        _ => return Ok(Variances { total: variances.total.min(most), ..variances }),
    };
    let message = format!(
        "The total of {} with {given} can't have a variance {side} {}, but this one is {}.",
        counted(variances.k, "right-or-wrong item"),
        Digits::default().worked(limit),
        exact(variances.total)
    );
    Err(Fault::new(Code::OutOfRange, message).help("Give the variance of the number of right answers."))
}

fn possible_pass_rates(call: &CallTypes) -> Result<Type, Fault> {
    let p = match call.constant("p") {
        Some(Value::Column(column)) => Some(column.cells().numbers().to_vec()),
        _ => call.figures(["p"]).map(Vec::from),
    };
    if let (Some(p), Some([variance])) = (p, call.figures(["variance"])) {
        of_pass_rates(&p, variance)?;
    }
    KuderRichardson::ty(call)
}

fn possible_mean_score(call: &CallTypes) -> Result<Type, Fault> {
    if let Some([k, mean, variance]) = call.figures(["k", "mean", "variance"]) {
        of_mean_score(k.round() as usize, mean, variance)?;
    }
    KuderRichardson::ty(call)
}

pub enum KrInput {
    /// For formula 20. The others are for formula 21.
    PassRates(Arc<Vec<f64>>),
    Mean(f64),
    Items(Box<Alpha>),
}

pub struct KuderRichardson {
    pub variances: Variances,
    pub source: KrInput,
    pub rules: &'static Rule,
}

result! {
    /// A reliability by one of Kuder and Richardson's formulas.
    KuderRichardson(it) {
        /// The reliability.
        value["reliability"]: Coefficient = it.variances.alpha(),
        /// The number of items.
        k["n_items"]: Count = it.variances.k,
    }
}

impl KuderRichardson {
    fn of_items(alpha: Alpha) -> Self {
        let Variances { k, total, .. } = alpha.variances;
        let variances = Variances::of_mean_score(k, alpha.mean_total(), over_n(&alpha, total));
        Self { variances, rules: alpha.rules, source: KrInput::Items(Box::new(alpha)) }
    }
}
