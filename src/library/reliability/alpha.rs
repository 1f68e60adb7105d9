//! Coefficient alpha.

use super::alpha_figures::Standardized;
use super::strays::Strays;
use crate::library::correlation::matrix::must_have_pairs;
use crate::library::prelude::*;
use crate::library::refusals::must_square_each;
use crate::library::survey::estimate::SurveyEstimate;
use crate::stats::alpha::{Variances, mean_r};
use crate::stats::covariance::Covariances;
use crate::stats::item_structure::Structure;
use crate::stats::sum::sum;
use crate::stats::test_theory::spearman_brown;

choice! {
    pub enum Deletion { Listwise = "listwise", Pairwise = "pairwise" }
}

numbers! {
    pub ItemCount(usize, Plain) = Domain::from(2.0).whole().called("a number of items");
}

builtins! {
    /// Cronbach's alpha: the reliability of a total score, from how well its items agree.
    ///
    /// Use it for items that are added into one score. Reverse any item that is worded the other way first:
    /// alpha never reverses or drops one by itself. It grows with the number of items, and a high value
    /// doesn't show that they measure one thing. Its interval is Feldt's (1965), and its standard error
    /// Duhachek and Iacobucci's (2004).
    #[formula("α = k / (k − 1) · (1 − Σs²_item / s²_total)")]
    #[formula("standardized α = k·r̄ / (1 + (k − 1)·r̄)")]
    #[search("cronbach", "cronbach alpha", "cronbachs alpha", "coefficient alpha", "internal consistency")]
    #[search("reliability analysis", "alpha if item deleted", "item total correlation", "reliability")]
    #[search("reliable", "cronbach_alpha")]
    #[related(omega, kr20, split_half, spearman_brown, sem, r)]
    #[example("alpha([a = [1, 2, 3, 4, 5, 3], b = [2, 2, 4, 4, 5, 2], c = [1, 3, 3, 5, 4, 3]])")]
    #[example("alpha(k=10, mean_r=0.3)")]
    #[noun("internal consistency")]
    alpha {
        /// From the answers to each item.
        fn(
            /// The items, such as `q1..q10`.
            items: WithMissing<Items>,
            /// `"listwise"` uses only complete rows; `"pairwise"` uses, for each pair of items, the rows that
            /// have both.
            deletion: Deletion = "listwise",
            level: Level,
            rules: ReliabilityRules,
        ) -> Alpha {
            Alpha::by(&ALPHA, items, deletion, level, rules)?
        }

        /// Standardized alpha, from the number of items and their mean correlation.
        fn(
            /// The number of items.
            k: Named<ItemCount>,
            /// The mean correlation between different items.
            mean_r: Named<Coefficient>,
            rules: ReliabilityRules,
        ) -> Standardized {
            Standardized::new(k, mean_r, rules)?
        }
    }
}

/// A way to estimate reliability from items. They all share alpha's errors and cautions.
pub struct Method {
    /// Its name inside a sentence.
    pub name: &'static str,
    pub function: &'static str,
    /// Its value if the items were scored by these keys: -1 reverses an item, and 0 leaves it out.
    pub rescored: fn(&Alpha, &[f64]) -> f64,
}

pub const ALPHA: Method = Method {
    name: "alpha",
    function: "alpha",
    rescored: |alpha, keys| Variances::keyed(alpha.matrix(), keys).alpha(),
};

#[derive(Clone)]
pub struct Alpha {
    pub method: &'static Method,
    pub items: Items,
    /// Whether answers are missing from the rows used.
    pub has_gaps: bool,
    pub moments: Vec<Moments>,
    pub variances: Variances,
    matrix: OnceLock<Covariances>,
    pub sampling: Sampling,
    pub rules: &'static Rule,
    /// Under a design, this gives its error and its interval.
    pub design: Option<SurveyEstimate>,
    /// Under a design: the size of a simple random sample whose correlations would be as precise.
    pub worth: Option<usize>,
}

rows! {
    pub struct ItemRow {
        item: Text,
        mean: Number,
        sd: Number,
        item_rest: Coefficient,
        alpha_without: Coefficient,
    }
}

result! {
    /// Coefficient alpha, with each item's part in it.
    #[pictured]
    Alpha(it): Estimate {
        /// What alpha would be if every item had the same variance.
        standardized["std_alpha", "standardised"]: Coefficient = it.standardized()?,
        /// The mean correlation between different items.
        mean_r["average_r"]: Coefficient = it.mean_r()?,
        /// The number of items.
        k["n_items"]: Count = it.variances.k,
        /// The standard error of measurement of the total score.
        sem: Number = it.sem()?,
        /// Each item's mean and SD, its correlation with the total of the others, and alpha without it.
        items["item_stats", "alpha_drop", "if_deleted"]: TableOf<ItemRow> = it.rows(),
    }
}

/// Leaves out the rows that lack an answer. Pairwise deletion keeps those that have some, if any are like that.
fn usable(mut items: Items, deletion: Deletion) -> Items {
    let rows = items.cases.rows().clone();
    if deletion == Deletion::Pairwise {
        let mut answered = vec![None; rows.count()];
        for cells in &items.columns {
            answered
                .iter_mut()
                .zip(cells.present())
                .for_each(|(any, own)| *any = any.or(own.then_some(true)));
        }
        let cases = Cases::complete(rows.clone(), &mut [&mut Cells::from(answered)]);
        if items.columns.iter().any(|cells| cells.missing_count() > cases.left_out()) {
            items.cases = Arc::new(cases);
            return items;
        }
    }
    items.cases = Arc::new(Cases::complete(rows, &mut items.columns.iter_mut().collect::<Vec<_>>()));
    items
}

/// `can_pair` says whether pairwise deletion is still to be had.
pub fn must_be_answered(method: &Method, items: &Items, can_pair: bool) -> Result<(), Fault> {
    let (n, label) = (items.cases.n(), &items.label);
    if n >= 2 {
        return Ok(());
    }
    let fault = Fault::undefined(format!(
        "{} needs at least two people's answers, but `{label}` has {}.",
        capitalized(method.name),
        counted(n, "complete row")
    ));
    Err(match items.cases.left_out() > 1 {
        true if can_pair => fault.help("`deletion=\"pairwise\"` uses the incomplete rows too."),
        true => fault.help(crate::library::cautions::FEW_COMPLETE_ROWS),
        false => fault,
    })
}

impl Alpha {
    /// As the groundwork of a result that shows no interval.
    pub fn behind(method: &'static Method, items: Items, rules: &'static Rule) -> Result<Self, Fault> {
        Self::by(method, items, Deletion::Listwise, f64::NAN, rules)
    }

    pub fn by(
        method: &'static Method,
        items: Items,
        deletion: Deletion,
        level: f64,
        rules: &'static Rule,
    ) -> Result<Self, Fault> {
        must_have_pairs(method.function, &items)?;
        let items = usable(items, deletion);
        must_be_answered(
            method,
            &items,
            deletion == Deletion::Listwise && method.function == ALPHA.function,
        )?;
        if deletion == Deletion::Listwise || !items.has_missing() {
            let (moments, total) = on_columns(&items.columns, |columns| columns.with_total());
            return Self::checked(
                method,
                items,
                Variances::of(&moments, &total),
                moments,
                level,
                rules,
                false,
            );
        }
        let matrix = items.covariances();
        if let Some((i, j)) = matrix.distinct_pairs().find(|&(i, j)| matrix.pair(i, j).x.n < 2) {
            let (a, b) = (&items.names[i], &items.names[j]);
            return Err(Fault::undefined(format!(
                "Fewer than two people answered both `{a}` and `{b}`, so nothing shows how well they agree."
            )));
        }
        Self::of_matrix(method, items, matrix, level, rules)
    }

    /// From covariances that are pairwise or weighted.
    pub fn of_matrix(
        method: &'static Method,
        items: Items,
        matrix: Covariances,
        level: f64,
        rules: &'static Rule,
    ) -> Result<Self, Fault> {
        let moments = (0..matrix.k).map(|i| matrix.pair(i, i).x).collect();
        let (variances, has_gaps) = (Variances::of_matrix(&matrix, &[]), items.has_missing());
        let alpha = Self::checked(method, items, variances, moments, level, rules, has_gaps)?;
        Ok(Self { matrix: matrix.into(), ..alpha })
    }

    fn checked(
        method: &'static Method,
        items: Items,
        variances: Variances,
        moments: Vec<Moments>,
        level: f64,
        rules: &'static Rule,
        has_gaps: bool,
    ) -> Result<Self, Fault> {
        must_square_each(&items, |place| moments[place])?;
        if variances.alpha().is_nan() || variances.alpha() > 1.0 {
            return Err(no_alpha(method.name, &items.label, variances, has_gaps));
        }
        let (sampling, matrix) = (Sampling::of(&items.cases, level), OnceLock::new());
        Ok(Self {
            method,
            items,
            has_gaps,
            moments,
            variances,
            matrix,
            sampling,
            rules,
            design: None,
            worth: None,
        })
    }

    pub fn structure(&self) -> Structure {
        Structure::of(self.matrix()).worth(self.worth.unwrap_or(usize::MAX))
    }

    pub fn matrix(&self) -> &Covariances {
        self.matrix.get_or_init(|| self.items.covariances())
    }

    pub fn strays(&self, digits: Digits) -> Option<Strays> {
        let sds: Vec<f64> = self.moments.iter().map(|item| item.sd(Divisor::NMinusOne)).collect();
        Strays::among(&self.items, &sds, digits)
    }

    pub fn mean_r(&self) -> Result<f64, Fault> {
        let matrix = self.matrix();
        let Some((i, j)) = matrix.distinct_pairs().find(|&(i, j)| matrix.r(i, j).is_nan()) else {
            return Ok(mean_r(matrix));
        };
        let constant = &self.items.names[if matrix.pair(i, j).x.squares == 0.0 { i } else { j }];
        Err(Fault::undefined(format!(
            "`{constant}` doesn't vary, so its correlations with the other items are undefined."
        )))
    }

    pub fn standardized(&self) -> Result<f64, Fault> {
        match spearman_brown(self.mean_r()?, self.variances.k as f64) {
            formula if formula.bottom > 1e-13 => Ok(formula.value()),
            _ => Err(Fault::undefined(
                "Once they are standardized the items cancel each other out, so their total doesn't vary.",
            )),
        }
    }

    /// The mean of people's totals.
    pub fn mean_total(&self) -> f64 {
        sum(&self.moments.iter().map(|item| item.mean).collect::<Vec<_>>())
    }

    pub fn sem(&self) -> Result<f64, Fault> {
        match self.value() < 0.0 {
            true => Err(Fault::undefined(
                "Alpha is negative here, so it is no reliability and gives no standard error of measurement.",
            )),
            false => Ok(self.variances.sem()),
        }
    }

    pub fn rows(&self) -> Vec<ItemRow> {
        let row = |(place, moments): (usize, &Moments)| {
            let (item_rest, rest) = self.variances.without(self.matrix(), place);
            let (item, sd) = (self.items.names[place].to_string(), moments.sd(Divisor::NMinusOne));
            ItemRow { item, mean: moments.mean, sd, item_rest, alpha_without: rest.alpha() }
        };
        self.moments.iter().enumerate().map(row).collect()
    }
}

fn no_alpha(name: &str, label: &str, variances: Variances, has_gaps: bool) -> Fault {
    match variances.items {
        0.0 => Fault::undefined(format!(
            "No item of `{label}` varies, so there is nothing for {name} to measure."
        )),
        sum if !(sum + variances.total).is_finite() => {
            Fault::undefined(format!("The values of `{label}` are too large to be squared."))
        }
        _ if has_gaps => Fault::undefined(format!(
            "The pairs of items in `{label}` rest on such different people that their covariances \
             contradict each other."
        ))
        .help("Leave out `deletion` to use the complete rows."),
        _ => Fault::undefined(format!("Everyone has the same total on `{label}`, so {name} is undefined."))
            .help("The items cancel each other out. Check whether some need to be reversed."),
    }
}
