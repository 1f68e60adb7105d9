//! Counts by two variables under a design, with Rao and Scott's test.

use super::categories::*;
use super::described::figures_of;
use super::pictures::share_bars;
use crate::library::describe::crosstab::{table_of, table_type};
use crate::library::nonparametric::effect::judged;
use crate::library::plots::layout::MOST_SERIES;
use crate::library::significance::{USUAL_LEVEL, significance};
use crate::library::survey::prelude::*;
use crate::stats::survey::rao_scott::{Association, expected_shares};

builtins! {
    crosstab {
        /// The cases in each cell, their weighted share of their row, and the F test of Rao and Scott (1984).
        fn(
            /// The variable whose values make the rows.
            a: Grouping,
            /// The variable whose values make the columns.
            b: Grouping,
        ) -> Replicated<Crosstab> {
            replicated_over(vec![a.categories.clone(), b.categories.clone()], move |all| {
                let [a, b] = [(&a, 0), (&b, 1)].map(|(x, at)| Grouping { categories: all[at].clone(), ..x.clone() });
                let [height, width] = [&a, &b].map(|x| x.categories.values.len());
                must_be_few(height.saturating_mul(width), || {
                    format!("`{}` has {} distinct values and `{}` has {}", a.label, count(height), b.label, count(width))
                })?;
                let codes = cell_codes(&a.categories.codes, &b.categories.codes, width);
                let counts = figures_of(&a.cases, counts(&codes, height * width));
                let statistic = in_categories(codes, height * width, move |totals| {
                    shares(&totals).into_iter().chain(totals.chunks(width).flat_map(shares)).collect()
                });
                Ok(replicated_all(vec![Part { cases: Some(a.cases.clone()), statistic }, counts], move |found| {
                    Ok(Crosstab { a, b, counts: found[1].pooled.values(), found: found[0].clone(), test: OnceLock::new() })
                }))
            })?
        }
    }
}

/// A larger picture can't be read.
const MOST_DRAWN_ROWS: usize = 12;

struct Crosstab {
    a: Grouping,
    b: Grouping,
    /// Row by row.
    counts: Vec<f64>,
    /// Each cell's share of the whole, and then each one's share of its row.
    found: Surveyed,
    test: OnceLock<Option<Association>>,
}

result! {
    /// Counts by two variables, with a test that allows for the design of the sample.
    #[pictured]
    Crosstab(it) {
        /// The counts in the sample: a row for each value of the first variable, and a column for each value of the second.
        value["counts", "table", "observed"]: Table as table_type = it.table(|cell| it.counts[cell]),
        /// Each cell's weighted percentage of its row.
        percent["percents", "shares"]: Table as table_type = it.table(|cell| 100.0 * it.in_row(cell).value()),
        /// The standard error of each percentage.
        se: Table as table_type = it.table(|cell| 100.0 * it.in_row(cell).se()),
        /// Rao and Scott's F.
        f["statistic", "chi2", "chisq"]: Number = it.test()?.f,
        /// The degrees of freedom of its numerator, which need not be whole.
        df1["df"]: Number = it.test()?.df1,
        /// Those of its denominator.
        df2: Number = it.test()?.df2,
        /// How often unrelated variables would give an F at least this large.
        p["p_value", "sig"]: PValue = it.test()?.p(),
        /// Cramér's V of the weighted shares, the strength of the relation from 0 to 1.
        cramers_v["v", "cramer"]: Proportion = it.cramers_v(&it.test()?),
        /// The number of cases used.
        n: Count = it.found.cases.n(),
    }
}

impl Crosstab {
    fn width(&self) -> usize {
        self.b.categories.values.len()
    }

    fn height(&self) -> usize {
        self.a.categories.values.len()
    }

    fn in_row(&self, cell: usize) -> survey::Estimate {
        self.found.pooled.estimate(self.counts.len() + cell)
    }

    fn table(&self, number: impl Fn(usize) -> f64) -> Table {
        table_of(&self.a, &self.b, &|row, column| number(row * self.width() + column))
    }

    fn test(&self) -> Result<Association, Fault> {
        if let Some(x) = [&self.a, &self.b].into_iter().find(|x| x.categories.values.len() == 1) {
            let (label, value) = (&x.label, named(x, 0));
            return Err(Fault::undefined(format!(
                "Every value of `{label}` is {value} in these rows, so there is no relation to test."
            )));
        }
        let test = || Association::of(&estimates(&self.found, self.counts.len()), self.width());
        self.test.get_or_init(test).ok_or_else(no_test)
    }

    fn cramers_v(&self, test: &Association) -> f64 {
        (test.w / ((self.width().min(self.height()) - 1) as f64).sqrt()).min(1.0)
    }

    fn grid(&self, digits: Digits) -> Grid {
        let corner = format!("{} \\ {}", clipped(&self.a.label, 30), clipped(&self.b.label, 30));
        let columns = (0..self.width()).map(|column| heading(&self.b, column));
        let mut grid = Grid::labelled([corner, String::new()].into_iter().chain(columns)).left(1);
        let format = Digits(digits.0.or(Some(1))).usual(Notation::Plain);
        let percent = |share: f64| if share.is_nan() { NONE.into() } else { format.in_table(100.0 * share) };
        for row in 0..self.height() {
            let cells = row * self.width()..(row + 1) * self.width();
            let shares = Vec::from_iter(cells.clone().map(|cell| self.in_row(cell)));
            grid.row(
                [heading(&self.a, row), "cases".into()]
                    .into_iter()
                    .chain(self.counts[cells].iter().map(|&own| whole(own))),
            );
            grid.row(
                [String::new(), "% of row".into()]
                    .into_iter()
                    .chain(shares.iter().map(|own| percent(own.value()))),
            );
            grid.row(
                [String::new(), "SE".into()].into_iter().chain(shares.iter().map(|own| percent(own.se()))),
            );
        }
        grid
    }

    /// The cell that most exceeds what chance would give it, against the other rows.
    fn largest_excess(&self, shares: &[f64], expected: &[f64], digits: Digits) -> Option<Prose> {
        let excess = |cell: &usize| (shares[*cell] - expected[*cell]) / expected[*cell].sqrt();
        let cell = (0..shares.len()).max_by(|a, b| excess(a).total_cmp(&excess(b)))?;
        let (row, column) = (cell / self.width(), cell % self.width());
        let in_row: f64 = shares.chunks(self.width()).nth(row)?.iter().sum();
        let in_column: f64 = shares[column..].iter().step_by(self.width()).sum();
        let own = Some(self.in_row(cell).value()).filter(|own| !own.is_nan())?;
        let others = (in_column - shares[cell]) / (1.0 - in_row);
        let [own, others] =
            [own, others].map(|share| digits.format(Notation::Percent, own - others).show(share));
        let [a, b] = [(&self.a, row), (&self.b, column)]
            .map(|(x, place)| text!("{} is {}", spoken(&x.label), named(x, place)));
        Some(text!("Where {a}, {b} in an estimated {own} of the population, against {others} elsewhere."))
    }
}

impl Report for Crosstab {
    fn report(&self, page: &mut Page) {
        let (digits, test, cases) = (page.digits, self.test(), &self.found.cases);
        let figures = test.iter().flat_map(|test| {
            let [df1, df2] = [test.df1, test.df2].map(|df| degrees(df, digits));
            let v = format!("Cramér's V = {}", digits.coefficient(self.cramers_v(test)));
            [format!("Rao–Scott F({df1}, {df2}) = {}", digits.measure(test.f)), digits.p(test.p()), v]
        });
        headline(page, figures, cases);
        page.grid(self.grid(digits));
        note_counts(&self.found, page);
        let test = match test {
            Ok(test) => test,
            Err(fault) => return page.say(fault.message),
        };
        let shares = &self.found.pooled.values()[..self.counts.len()];
        let (expected, format) = (expected_shares(shares, self.width()), digits.coefficients());
        let (a, b) = (spoken(&self.a.label), spoken(&self.b.label));
        page.say(judged(text!("association between {a} and {b}"), test.p(), USUAL_LEVEL));
        let w = if self.width().min(self.height()) > 2 {
            format!(", w = {},", format.show(test.w))
        } else {
            String::new()
        };
        page.say(format!(
            "In this sample its size{w} is {}.",
            CorrelationRules::RULES[0].cited(test.w, format)
        ));
        if apa::is_significant(test.p(), USUAL_LEVEL) {
            page.sentences.extend(self.largest_excess(shares, &expected, digits));
        }
        test_cost(test.effective_n, cases.n(), page);
        page.caution(thin_cells(&expected, test.effective_n, cases.n()));
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let (test, cases) = (self.test().ok()?, &self.found.cases);
        let ([a, b], [df1, df2]) = (
            [&self.a, &self.b].map(|x| spoken(&x.label)),
            [test.df1, test.df2].map(|df| degrees(df, digits)),
        );
        let (opening, outcome) = (apa::opening(cases.rows()), significance(test.p(), USUAL_LEVEL));
        let figures = [
            text!("Rao–Scott ⟨F⟩({df1}, {df2}) = {}", digits.measure(test.f)),
            apa::p(digits, test.p()),
            text!("Cramér's ⟨V⟩ = {}", digits.coefficient(self.cramers_v(&test))),
            apa::size(cases),
        ];
        Some(apa::sentence(text!("{opening} association between {a} and {b} was {outcome}"), figures))
    }
}

impl Pictured for Crosstab {
    fn plot(&self) -> Result<Plot, Fault> {
        let (Self { a, b, found, .. }, digits) = (self, Digits::default());
        let (height, width) = (self.height().min(MOST_DRAWN_ROWS), self.width().min(MOST_SERIES + 1));
        let series = (0..width).map(|column| {
            let share = |row| with_interval(found, self.in_row(row * self.width() + column), USUAL_LEVEL).0;
            (b.name(column), (0..height).map(share).collect())
        });
        let names = Axis::categories(a.title(), (0..height).map(|row| a.name(row)).collect());
        let panel =
            share_bars(names, "weighted share of the group", series.collect()).with_series_of(b.title());
        let stated = self.test().map(|test| {
            text!("Cramér's V is {} ({}).", digits.coefficient(self.cramers_v(&test)), digits.p(test.p()))
        });
        let reading = text!(
            "Within each group of {}, the bars give the weighted share with each value of {}, and the lines its 95% confidence interval.",
            spoken(&a.label),
            spoken(&b.label)
        );
        let some = match height * width < self.counts.len() {
            true => format!("There is room for only {} of the {} cells.", height * width, self.counts.len()),
            false => String::new(),
        };
        let sentences = texts![stated.unwrap_or_default(), reading, some, cases_shown(&found.cases)];
        Ok(Plot::single(format!("{} by {}", b.title(), a.title()), caption(sentences), panel)
            .on(&*found.cases))
    }
}
