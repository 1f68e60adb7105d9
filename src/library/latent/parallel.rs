//! Horn's parallel analysis.

use super::factorable::{correlate, most_allowed, strays};
use crate::library::cautions::few_cases;
use crate::library::prelude::*;
use crate::library::reliability::suggestion::{same_rows, source};
use crate::stats::factors::correlations::Correlations;
use crate::stats::factors::parallel::{DRAWS, PERCENTILE, by_chance};

/// An eigenvalue within this share of its random one could fall on the other side in another sample.
const CLOSE_CALL: f64 = 0.05;
/// The printed table goes this far past the last component that is kept.
const FURTHER_ROWS: usize = 3;

builtins! {
    /// Parallel analysis: how many factors a set of items has.
    ///
    /// Use it before `factors`, or to check that a scale measures one thing. It takes the eigenvalues of the
    /// items' correlations, on complete rows, and keeps components for as long as each beats the 95th percentile
    /// of 200 random data sets of the same size. Those are normal and unrelated, and always the same for one
    /// size, so the answer doesn't depend on the seed. It can count too few factors where they correlate highly.
    #[search("fa.parallel", "horn", "scree", "scree plot", "number of factors", "eigenvalues", "dimensionality")]
    #[related(factors, omega, alpha)]
    #[example(
        "let worry = normal(300)",
        "fn item(trait) = trait + normal(300)",
        "parallel_analysis([q1 = item(worry), q2 = item(worry), q3 = item(worry), q4 = item(worry)])",
    )]
    #[noun("parallel analysis")]
    parallel_analysis {
        fn(
            /// The items, such as `q1..q12`.
            items: Items,
            progress: RunProgress,
        ) -> ParallelAnalysis {
            let correlations = correlate("parallel_analysis", &items)?;
            let random = progress.over("Drawing", DRAWS, |step| by_chance(correlations.k(), correlations.n, step))?;
            ParallelAnalysis { items, correlations, random }
        }
    }
}

pub struct ParallelAnalysis {
    pub items: Items,
    pub correlations: Correlations,
    pub random: Vec<f64>,
}

rows! {
    pub struct EigenvalueRow { component: Count, observed: Number, random: Number }
}

result! {
    /// How many factors to keep, with the eigenvalues that decide it.
    #[pictured]
    ParallelAnalysis(it) {
        /// The number of factors to keep.
        value["nfact", "ncomp"]: Count = it.kept(),
        /// Each principal component's eigenvalue, and the 95th percentile of those from random data.
        eigenvalues: TableOf<EigenvalueRow> = it.rows().collect(),
        /// The number of items.
        k["n_items"]: Count = it.correlations.k(),
        /// The number of complete rows.
        n: Count = it.correlations.n,
    }
}

impl ParallelAnalysis {
    fn rows(&self) -> impl Iterator<Item = EigenvalueRow> {
        let pairs = self.correlations.eigenvalues.iter().zip(&self.random);
        (1..).zip(pairs).map(|(component, (&observed, &random))| EigenvalueRow {
            component,
            observed,
            random,
        })
    }

    pub fn kept(&self) -> usize {
        self.rows().take_while(|row| row.observed > row.random).count()
    }

    fn next_step(&self) -> Prose {
        let (kept, k) = (self.kept(), self.correlations.k());
        let (items, rows) = (source(&self.items), same_rows(&self.items));
        match kept {
            0 => "The items may have nothing in common, or the sample may be too small to show it.".into(),
            1 => text!("⟦To see how well each item measures it, type `factors({items}, n=1){rows}`.⟧"),
            _ if kept > most_allowed(k) => {
                text!(
                    "That is more than ⟦`factors`¦a factor analysis⟧ can fit to {k} items, so look for the groups ⟦with `r`¦in their correlations⟧."
                )
            }
            _ => text!("⟦To see which items belong together, type `factors({items}, n={kept}){rows}`.⟧"),
        }
    }
}

impl Report for ParallelAnalysis {
    fn report(&self, page: &mut Page) {
        let (kept, k, digits) = (self.kept(), self.correlations.k(), page.digits);
        headline(page, [format!("factors to keep = {kept}"), counted(k, "item")], &self.items.cases);
        let mut grid = Grid::numbers(["component", "eigenvalue", "random"]);
        for row in self.rows().take(kept + FURTHER_ROWS) {
            grid.row([count(row.component), digits.measure(row.observed), digits.measure(row.random)]);
        }
        page.grid(grid);
        let share = digits.percent(self.correlations.eigenvalues[..kept].iter().sum::<f64>() / k as f64);
        page.say(match kept {
            0 => "Not even the first component is larger than random data would give.".into(),
            1 => format!(
                "The first component, with {share} of the variance, is larger than random data would give, and \
                 the second isn't. That suggests that these items measure one thing."
            ),
            _ => format!(
                "The first {kept} components, with {share} of the variance, are larger than random data would \
                 give. That suggests that these items measure {kept} things."
            ),
        });
        let is_close = |row: &EigenvalueRow| (row.observed / row.random - 1.0).abs() < CLOSE_CALL;
        if let Some(row) =
            self.rows().take(kept + 1).skip(kept.saturating_sub(1)).find(is_close).filter(|_| kept > 0)
        {
            page.say(format!(
                "The {} is a close call, so let the items' meaning decide on it.",
                ordinal(row.component)
            ));
        }
        page.say(self.next_step());
        page.caution(strays(&self.items, &self.correlations.sds, digits));
        page.caution(few_cases(self.correlations.n, "only a very strong factor can stand out from chance."));
        page.note(format!(
            "`random` is the {} percentile of {DRAWS} sets of unrelated items, of the same size as these.",
            ordinal(PERCENTILE)
        ));
    }

    fn apa(&self, _: Digits) -> Option<Prose> {
        let claim = format!(
            "Parallel analysis of the {} items (principal components against the {} percentile of {DRAWS} \
             random data sets) suggested {}",
            self.correlations.k(),
            ordinal(PERCENTILE),
            if self.kept() == 0 { "no factor".into() } else { counted(self.kept(), "factor") }
        );
        Some(apa::sentence(claim, [apa::n_of(&self.items.cases)]))
    }
}
