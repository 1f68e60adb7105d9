//! Counts by two variables, with the chi-square test.

use super::frequencies::{kind_of, values_of};
use crate::library::columns::source::free_name;
use crate::library::nonparametric::crossed::{Crossed, QUICK_STEPS};
use crate::library::plots::bars;
use crate::library::prelude::*;
use crate::stats::independence::{CrossCell, Independence};
use crate::stats::nonparametric::exact_tables::independence_p;
use crate::value::show::{self};

builtins! {
    /// A table of counts by two variables, with the chi-square test of whether they are related.
    ///
    /// Use it for two columns of categories. The test is Pearson's (1900), without Yates's correction, and
    /// needs each case to be counted once. Cramér's V gives the strength of the relation, from 0 to 1. For small
    /// counts or an odds ratio, see `fisher`. For the same question asked twice of the same people, see `mcnemar`.
    #[formula("χ² = Σ(O − E)² / E, where E = row total × column total / n")]
    #[formula("V = √(χ² / (n·(the shorter side − 1)))")]
    #[search("crosstabs", "chisq.test", "chi square", "chi2", "contingency table", "xtabs", "cramers v", "table")]
    #[search("chisq", "chi squared", "chi2_contingency", "cross tabulation", "tab", "tabulate")]
    #[search("association")]
    #[search("related", "relationship", "associated", "independence", "chi square test of independence")]
    #[search("cross table", "two way table")]
    #[related(freq, proportion, fisher, mcnemar, goodness_of_fit)]
    #[example(
        "let group = rep([\"control\", \"treated\"], times=[40, 40])",
        "let outcome = rep([\"ill\", \"well\", \"ill\", \"well\"], times=[25, 15, 12, 28])",
        "crosstab(group, outcome)",
    )]
    #[noun("cross-tabulation")]
    crosstab {
        fn(
            /// The variable whose values make the rows.
            a: Grouping,
            /// The variable whose values make the columns.
            b: Grouping,
        ) -> Crosstab {
            Crosstab(Crossed::of(a, b)?)
        }
    }
}

const MOST_WORKED_CELLS: usize = 24;

struct Crosstab(Crossed);

impl std::ops::Deref for Crosstab {
    type Target = Crossed;

    fn deref(&self) -> &Crossed {
        &self.0
    }
}

result! {
    /// Counts by two variables, with their chi-square test.
    #[pictured]
    Crosstab(it) {
        /// The counts: a row for each value of the first variable, and a column for each value of the second.
        value["counts", "table", "observed"]: Table as table_type = it.table(|cell| cell.observed as f64),
        /// The counts that unrelated variables would give.
        expected: Table as table_type = it.table(|cell| cell.expected),
        /// Pearson's chi-square, without continuity correction.
        chi2["statistic", "chisq"]: Number = it.test()?.chi2,
        /// Its degrees of freedom.
        df: Count = it.test()?.df,
        /// How often unrelated variables would give a chi-square at least this large.
        p["p_value", "sig"]: PValue = it.test()?.p,
        /// Cramér's V, the strength of the relation from 0 to 1.
        cramers_v["v", "cramer"]: Proportion = it.test()?.cramers_v,
        /// The number of cases used.
        n: Count = it.counts.n,
    }
}

pub fn table_type(call: &CallTypes) -> Result<Type, Fault> {
    let name = call.argument("a").map_or("a".into(), |a| a.label.typed.clone());
    Ok(call.new_table(TableType::new([(name, Content::of(kind_of(call, "a")))]).open(true)))
}

/// A row for each value of `a`, and a column for each value of `b`.
pub fn table_of(a: &Grouping, b: &Grouping, number: &dyn Fn(usize, usize) -> f64) -> Table {
    let mut taken = [a.label.to_string()].into_iter().collect();
    let column = |(column, value): (usize, &Cell)| {
        let cells = (0..a.categories.values.len()).map(|row| number(row, column));
        let name = free_name(value.text().map_or_else(|| literal(value), String::from), &mut taken);
        NamedColumn::new(name, cells.collect::<Vec<_>>())
    };
    let first = NamedColumn::new(a.label.typed.clone(), values_of(a));
    Table::new([first].into_iter().chain(b.categories.values.iter().enumerate().map(column)).collect())
}

impl Crosstab {
    fn table(&self, number: impl Fn(CrossCell) -> f64) -> Table {
        table_of(&self.a, &self.b, &|row, column| number(self.counts.cell(row, column)))
    }

    fn show_counts(&self, page: &mut Page) {
        match self.grid() {
            Some(grid) => page.grid(grid),
            None => show::table(&self.table(|cell| cell.observed as f64), page),
        }
    }

    /// Cochran's rule.
    fn few_cases(&self) -> Option<Caution> {
        let expected = || self.counts.cells().map(|cell| cell.expected);
        let (small, cells) = (expected().filter(|&count| count < 5.0).count(), expected().len());
        let (small, least) = match expected().filter(|&count| count < 1.0).count() {
            _ if small * 5 > cells => (small, 5),
            0 => return None,
            tiny => (tiny, 1),
        };
        let call = format!("fisher({}, {})", self.a.label, self.b.label);
        let next = match independence_p(&self.counts, QUICK_STEPS) {
            Some(p) => text!(
                "Fisher's exact test holds for small counts⟦: `{call}`¦, and⟧ gives {}.",
                Digits::default().p(p)
            ),
            None => text!("Merge rare values⟦ with `recode` or `band`⟧, or collect more cases."),
        };
        let text = text!(
            "The expected count is below {least} in {} of the {} cells, so the p-value is rough and V tends to run \
             high. {next}",
            count(small),
            count(cells)
        );
        Some(Caution { code: "few_cases", text })
    }
}

impl Pictured for Crosstab {
    fn plot(&self) -> Result<Plot, Fault> {
        let digits = Digits::default();
        let stated = self.test.map(|test| {
            text!("Cramér's V is {} ({}).", digits.coefficient(test.cramers_v), digits.p(test.p))
        });
        Ok(bars::crossed(&self.a, &self.b, stated.unwrap_or_default()))
    }
}

impl Report for Crosstab {
    fn apa(&self, digits: Digits) -> Option<Prose> {
        let Independence { chi2, df, p, cramers_v, .. } = self.test?;
        let ([a, b], not) =
            ([&self.a, &self.b].map(|x| spoken(&x.label)), if p < 0.05 { "" } else { "not " });
        let figures = [
            text!("χ²({df}, {}) = {}", apa::size(&self.a.cases), digits.measure(chi2)),
            apa::p(digits, p),
            text!("Cramér's ⟨V⟩ = {}", digits.coefficient(cramers_v)),
        ];
        Some(apa::sentence(
            text!(
                "{} association between {a} and {b} was {not}statistically significant",
                apa::opening(self.a.cases.rows())
            ),
            figures,
        ))
    }

    fn report(&self, page: &mut Page) {
        let (digits, a, b) = (page.digits, spoken(&self.a.label), spoken(&self.b.label));
        let figures = self.test.map(|Independence { chi2, df, p, cramers_v, .. }| {
            let v = digits.coefficient(cramers_v);
            [
                format!("Pearson's χ²({df}) = {}", digits.measure(chi2)),
                digits.p(p),
                format!("Cramér's V = {v}"),
            ]
        });
        headline(page, figures.into_iter().flatten(), &self.a.cases);
        self.show_counts(page);
        let Independence { p, cohens_w, shorter, .. } = match self.test() {
            Ok(test) => test,
            Err(fault) => return page.say(fault.message),
        };
        let (rule, format) = (&CorrelationRules::RULES[0], digits.coefficients());
        let w = if shorter > 1 { format!(", w = {},", format.show(cohens_w)) } else { String::new() };
        let size = rule.cited(cohens_w, format);
        if p < 0.05 {
            page.say(text!(
                "The association between {a} and {b} is statistically significant. Its size{w} is {size}."
            ));
            page.sentences.extend(self.largest_excess(digits));
        } else {
            page.say(text!(
                "The association between {a} and {b} is not statistically significant, which doesn't show that \
                 there is none. In this sample its size{w} is {size}."
            ));
        }
        page.caution(self.few_cases());
    }

    fn explain(&self, page: &mut Page) {
        let (digits, n) = (page.digits, self.counts.n);
        self.show_counts(page);
        let Some(Independence { chi2, df, shorter, cramers_v, .. }) = self.test else { return };
        let headers = [&self.a.label, &self.b.label, "O", "row × column / n", "E", "(O − E)² / E"];
        let mut grid = Grid::labelled(headers).left(1).left(3);
        for cell in self.counts.cells().take(MOST_WORKED_CELLS) {
            let (a, b) = (&self.a.categories.values[cell.row], &self.b.categories.values[cell.column]);
            let margins = format!(
                "{} × {} / {n}",
                self.counts.row_totals[cell.row], self.counts.column_totals[cell.column]
            );
            let [observed, expected, term] =
                [cell.observed as f64, cell.expected, cell.term()].map(|x| digits.worked(x));
            grid.row([bare(a), bare(b), observed, margins, expected, term]);
        }
        if let more @ 1.. = self.counts.cells().len().saturating_sub(MOST_WORKED_CELLS) {
            grid.row([format!("{} more", count(more))]);
        }
        page.grid(grid);
        let (chi2, height, width) =
            (digits.worked(chi2), self.counts.row_totals.len(), self.counts.column_totals.len());
        page.equation("χ²", ["Σ(O − E)² / E".into(), chi2.clone()]);
        page.equation(
            "df",
            ["(rows − 1)(columns − 1)".into(), format!("({height} − 1) × ({width} − 1)"), df.to_string()],
        );
        let filled = format!("√({chi2} / ({n} × {shorter}))");
        page.equation("V", ["√(χ² / (n·(the shorter side − 1)))".into(), filled, digits.worked(cramers_v)]);
    }
}
