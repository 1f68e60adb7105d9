//! Item response models: where each item and each person stands on one trait.

mod answers;
mod calibration;
mod cautions;
mod patterns;
mod plots;
mod precision;
mod reading;
mod review;
mod soundness;
mod table;

pub use calibration::Calibration;
use table::items_type;

use crate::library::prelude::*;

const MOST_NAMED: usize = 8;

choice! {
    pub enum Model { Rasch = "rasch", TwoParameter = "2pl", Graded = "graded" }
}

impl Model {
    pub fn name(self) -> &'static str {
        ["Rasch model", "2PL model", "graded response model"][self as usize]
    }

    /// With fewer, different parameters fit the answers equally well.
    fn fewest_items(self) -> usize {
        if self == Self::Rasch { 2 } else { 3 }
    }
}

builtins! {
    /// Item response theory: puts items and people on one scale, and shows where the test measures well.
    ///
    /// Use it on items that measure one trait, with a few hundred people. Each item gets a difficulty `b`, the
    /// level of the trait θ at which half pass, and a slope `a`, which says how sharply it tells people apart.
    /// Ratings get a threshold for each step: `b1` is where half give at least the second answer. Missing
    /// answers are skipped, and don't count as wrong.
    ///
    /// The fit is by marginal maximum likelihood in the logistic metric, with a normal trait whose mean is 0. Its
    /// SD is 1, except in the Rasch model, which fixes every slope at 1 and estimates the variance. Standard
    /// errors come from the observed information, and a person's θ is the mean of their posterior (EAP).
    #[formula("P(pass) = 1 / (1 + exp(−a (θ − b)))")]
    #[formula("SEM at θ = 1 / √(information at θ)")]
    #[formula("reliability at θ = variance / (variance + SEM²), which is 1 / (1 + SEM²) when the SD is 1")]
    #[search("item response theory", "mirt", "rasch", "2pl", "graded response model", "grm", "ltm", "tam.mml")]
    #[search("1pl", "fscores", "test information", "item characteristic curve", "wright map", "conditional sem")]
    #[related(item_analysis, mark, scale, scale_items, alpha)]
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
            /// `"rasch"` or `"2pl"` for right and wrong answers, and `"graded"` for ratings or partial credit.
            /// Left out, it is `"2pl"` if no item has more than two different answers, and otherwise `"graded"`.
            model: Option<Model>,
            progress: RunProgress,
        ) -> Calibration {
            Calibration::new(items, model, &progress)?
        }
    }
}

result! {
    /// An item response model, fitted to people's answers.
    #[pictured]
    Calibration(it) as "ItemResponseModel" {
        /// Each item's slope `a` and difficulty `b` (`b1`, `b2` and so on in the graded model), their standard
        /// errors (`a_se`, `b_se`), its fit (`infit` and `outfit`, ideally 1, and `rmsd`, ideally 0) and its `n`.
        items["coef", "parameters", "difficulty", "thresholds", "a", "b"]: crate::data::Table as items_type = it.table(),
        /// Each person's level on the trait. It is missing for someone who answered nothing.
        theta["scores", "ability", "eap", "fscores"]: PerRow = it.theta_column(),
        /// The standard error of each person's level: the SD of their posterior, which is usually a little below the
        /// SEM at their θ, since it also draws on how the trait is spread.
        theta_se["se", "sem"]: PerRow = it.if_sound()?.per_person(|score| score.se),
        /// The variance of `theta`, over that variance plus the mean of the squared `theta_se`.
        reliability["rxx"]: Coefficient = it.if_sound()?.reliability(),
        /// The variance of the trait, which is 1 except in the Rasch model.
        variance: Number = it.variance()?,
        /// The logarithm of the probability of the answers under the model.
        log_likelihood["loglik", "ll"]: Number = it.fit.log_likelihood,
        /// Akaike's criterion. Of two models of the same answers, the one with the lower value is preferred.
        aic: Number = it.penalised(2.0),
        /// The Bayesian criterion, which is like `aic` but favours the simpler model more.
        bic: Number = it.penalised(libm::log(it.n() as f64)),
        /// `"rasch"`, `"2pl"` or `"graded"`.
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
