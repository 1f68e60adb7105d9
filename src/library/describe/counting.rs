//! Counting and adding up.

use super::working::added;
use crate::library::prelude::*;
use crate::stats::sum::sum;
use crate::value::show::condition;

builtins! {
    /// How many values a column has, or how many rows a table has.
    ///
    /// Missing values aren't counted. To count the cases for which something is true, use `sum`.
    #[search("count", "length", "len", "nrow", "size", "counta", "number of cases", "sample size")]
    #[search("how many", "number of", "countif", "countifs", "nobs")]
    #[related(sum, freq, is_missing)]
    #[example("n([12, 15, missing, 18])")]
    #[counts_rows]
    #[shortcut(|x| x.len() as f64)]
    n {
        /// The values of a column that aren't missing.
        fn(x: Column) -> WithReading<Count> {
            let missing = x.cells().missing_count();
            with_reading(x.len() - missing, move |page: &mut Page| report_values(page, &x, missing))
        }

        /// The rows of a table, complete or not.
        fn(table: Table) -> WithReading<Count> {
            let rows = table.rows().clone();
            with_reading(rows.count(), move |page: &mut Page| {
                page.figures(texts![format!("n = {}", counted(rows.count(), "row")), condition(&rows)]);
            })
        }
    }

    /// The sum of a column's values.
    ///
    /// Missing values are left out, and the sum of no rows is 0. True counts as 1, so `sum(score >= 60)` counts
    /// those who passed. For each person's sum over several items, see `total`.
    #[formula("ΣX = X₁ + X₂ + … + Xₙ")]
    #[search("add", "add up", "sigma", "sumif", "sumifs")]
    #[related(n, mean, proportion)]
    #[example("sum([12, 15, 11, 18, 14])")]
    #[example("sum([52, 61, 75, 58] >= 60)")]
    #[advice(crate::library::items::advice::across_items)]
    #[noun("sum")]
    #[shortcut(|x| sum(x))]
    sum {
        fn(x: WithMissing<Scores>) -> WithLeftOut<WithReading<Unsettled<Number>>> {
            let added = Sum::of(x)?;
            let left_out = added.x.cases.left_out();
            (with_reading(added.total, added), left_out)
        }
    }
}

fn report_values(page: &mut Page, x: &Labelled<Column>, missing: usize) {
    page.figures(texts![format!("n = {}", count(x.len() - missing)), condition(x.rows())]);
    let rows = counted(x.len(), "row");
    if missing > 0 {
        let isnt = agree(missing, "isn't", "aren't");
        page.say(text!(
            "Of {rows}, {} {isnt} counted, because {} is missing there.",
            count(missing),
            spoken(&x.label)
        ));
    }
    if x.kind() == Kind::Bool {
        page.say(text!("This counts true and false alike⟦; `sum({})` counts only the true ones⟧.", x.label));
    }
}

struct Sum {
    x: Scores,
    total: f64,
}

impl Sum {
    fn of(x: Scores) -> Result<Self, Fault> {
        let mut cells = Cells::Numbers(x.values);
        let cases = Cases::complete(x.cases.rows().clone(), &mut [&mut cells]);
        if cases.n() == 0 && cases.left_out() > 0 {
            return Err(Fault::undefined(format!(
                "Every value of `{}` is missing, so it has no sum.",
                x.label
            )));
        }
        let x = Scores { values: cells.numbers(), cases: Arc::new(cases), ..x };
        Ok(Self { total: sum(&x), x })
    }
}

impl Report for Sum {
    fn report(&self, page: &mut Page) {
        let (x, total) = (&self.x, page.digits.plain(self.total));
        headline(page, [format!("sum = {total}")], &x.cases);
        if x.is_empty() {
            page.say("There are no rows to add up.");
        } else if x.column.kind() != Kind::Number {
            page.say(text!("`{}` holds for {total} of {}.", x.label, counted(x.len(), "case")));
        }
    }

    fn explain(&self, page: &mut Page) {
        let terms = added(&self.x, page.digits).filter(|terms| !terms.is_empty());
        let terms = terms.unwrap_or_else(|| format!("the sum of {}", counted(self.x.len(), "value")));
        page.equation("ΣX", [terms, page.digits.worked(self.total)]);
    }
}
