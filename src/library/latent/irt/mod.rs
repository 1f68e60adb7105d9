//! Item response models: where each item and each person stands on one trait.

mod anchors;
mod answers;
mod calibration;
mod cautions;
pub mod dependence;
mod design;
mod grid;
mod groups;
pub mod item_fit;
mod nesting;
mod origin;
mod patterns;
pub mod people;
mod plots;
mod precision;
mod reading;
mod review;
mod soundness;
mod specification;
mod table;
mod unused;

pub use answers::Answers;
pub use calibration::Calibration;
use groups::GroupRow;
pub use nesting::Freedom;
use table::items_type;

use crate::library::prelude::*;
use crate::library::testing::bank::Bank;
pub use crate::library::testing::bank::ItemModel as Model;

const MOST_NAMED: usize = 8;

builtins! {
    /// Item response theory: puts items and people on one scale, and shows where the test measures well.
    ///
    /// Use it on items that measure one trait, with a few hundred people. Each item gets a difficulty `b`, the
    /// level of the trait θ at which half pass, and a slope `a`, which says how sharply it tells people apart.
    /// In the graded model, ratings get a threshold for each step: `b1` is where half give at least the second
    /// answer. Missing answers are skipped and don't count as wrong, so people may have had different booklets.
    ///
    /// The 3PL model adds `c`, the chance of passing for someone very low on the trait (Birnbaum, 1968). Its logit
    /// has a normal prior with a mean of −1.4 and an SD of 0.5, which centres `c` on .20. In the partial credit model
    /// (Masters, 1982), `b1` is where the second answer becomes as likely as the first, and the steps needn't be in
    /// order. Its generalised form gives each item a slope (Muraki, 1992), and the rating scale model gives all
    /// items the same gaps between their steps (Andrich, 1978).
    ///
    /// The fit is by marginal maximum likelihood in the logistic metric, with a normal trait whose mean is 0. Its
    /// SD is 1, except in the Rasch, partial credit and rating scale models, which fix every slope at 1 and estimate
    /// the variance. Standard errors come from the observed information, and a person's θ is the mean of their
    /// posterior (EAP).
    #[formula("P(pass) = c + (1 − c) / (1 + exp(−a (θ − b))), where c is 0 except in the 3PL model")]
    #[formula("P(answer k) / P(answer k − 1) = exp(a (θ − bₖ)), in the partial credit and rating scale models")]
    #[formula("SEM at θ = 1 / √(information at θ)")]
    #[formula("reliability at θ = variance / (variance + SEM²), which is 1 / (1 + SEM²) when the SD is 1")]
    #[search("item response theory", "mirt", "rasch", "2pl", "graded response model", "grm", "ltm", "tam.mml")]
    #[search("1pl", "fscores", "test information", "item characteristic curve", "wright map", "conditional sem")]
    #[search("3pl", "pcm", "gpcm", "rsm", "partial credit model", "rating scale model", "multipleGroup")]
    #[search("concurrent calibration", "fixed parameter calibration", "fixedCalib")]
    #[related(item_fit, local_dependence, person_fit, plausible_values, item_analysis, mark, scale, scale_items, alpha)]
    #[example(
        "let ability = normal(500)",
        "fn item(a, b) = uniform(500) < 1 / (1 + exp(-a * (ability - b)))",
        "let quiz = [q1 = item(1, -1), q2 = item(2, -0.5), q3 = item(1.5, 0), q4 = item(2, 0.5), q5 = item(1, 1)]",
        "let fit = irt(quiz, model=\"2pl\")",
        "fit",
        "r(fit.theta, ability)",
    )]
    #[noun("item response model")]
    irt {
        fn(
            /// The scored items, as whole numbers: what `mark` or `scale` gives.
            items: Normed<WithMissing<Items>>,
            /// `"rasch"`, `"2pl"` or `"3pl"` for right and wrong answers, and `"graded"`, `"pcm"`, `"gpcm"` or `"rsm"`
            /// for ratings or partial credit. Under `"3pl"`, an item with more than two answers follows `"gpcm"`.
            /// Left out, it follows any fixed items, or else is `"2pl"` if no item has more than two different
            /// answers, and otherwise `"graded"`.
            model: Option<Model>,
            /// Each person's group. The groups share the items, and each has its own mean and SD. The first in
            /// alphabetical or numerical order sets the scale. This is the way to compare groups.
            group: Option<Column>,
            /// A bank of items, such as an earlier fit or its `.items`. Items with the same names keep its
            /// parameters, and the others are calibrated on its scale. The trait's mean and SD are then estimated.
            fixed: Option<Bank>,
            level: Level,
            progress: RunProgress,
        ) -> Calibration {
            Calibration::new(Answers::new(items, group, fixed)?, model, level, None, &progress)?
        }
    }
}

result! {
    /// An item response model, fitted to people's answers.
    #[pictured]
    Calibration(it) as "ItemResponseModel" {
        /// Each item's `model`, slope `a`, difficulty `b` (`b1`, `b2` and so on if some item has steps) and any `c`,
        /// their standard errors (`a_se`, `b_se`), its fit (`infit` and `outfit`, ideally 1, and `rmsd`, ideally 0) and
        /// its `n`. With its `lowest` and `highest` answers and the first group's `trait_mean` and `trait_sd`, it is a bank.
        items["coef", "parameters", "difficulty", "thresholds", "a", "b"]: crate::data::Table as items_type = it.table(),
        /// Each group's `mean` and `sd` on the trait with their standard errors, Wald's interval for the mean from
        /// `low` to `high`, and its `n`. A figure that sets the scale has no standard error.
        groups["means", "population"]: TableOf<GroupRow> = it.group_rows(),
        /// Each person's level on the trait, which leans toward their group's mean. It is missing for someone who answered nothing.
        theta["scores", "ability", "eap", "fscores"]: PerRow = it.shrunken_column(it.thetas(), false),
        /// The standard error of each person's level: the SD of their posterior, which is usually a little below the
        /// SEM at their θ, since it also draws on how the trait is spread.
        theta_se["se", "sem"]: PerRow = it.if_sound()?.theta_errors(),
        /// How well each person's answers fit the model. It is low if they are unlikely: see `person_fit`.
        lz["zh"]: PerRow = it.answers.items.cases.spread(it.if_settled()?.lz(1)),
        /// The variance of `theta`, over that variance plus the mean of the squared `theta_se`.
        reliability["rxx"]: Coefficient = it.if_sound()?.reliability(),
        /// The variance of the trait in the first group. It is 1 unless the slopes are 1 or some items are fixed.
        variance: Number = it.variance()?,
        /// The logarithm of the probability of the answers under the model.
        log_likelihood["loglik", "ll"]: Number = it.fit.log_likelihood,
        /// Akaike's criterion. Of two models of the same answers, the one with the lower value is preferred.
        aic: Number = it.penalised(2.0),
        /// The Bayesian criterion, which is like `aic` but favours the simpler model more.
        bic: Number = it.penalised(libm::log(it.n() as f64)),
        /// The model's name, as `model=` takes it.
        model: Text = it.model.word().into(),
        /// The number of items in the model.
        k["n_items"]: Count = it.items.len(),
        /// The number of people who answered any of them.
        n: Count = it.n(),
        /// The number of steps that the search took.
        iterations: Count = it.fit.iterations,
        /// Whether the search settled, with every slope finite.
        converged: Bool = it.is_settled(),
        /// A picture of how the chance of each answer changes with the trait.
        curves["icc", "trace"]: Plot = it.curves()?,
        /// A picture of the people and the items on the same scale.
        map["wright_map", "person_item_map"]: Plot = it.map()?,
    }
}
