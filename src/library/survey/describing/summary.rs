//! A summary of each column under a design.

use super::categories::shares;
use super::described::*;
use super::frequencies::modes;
use crate::library::describe::summary::{MOST_CITED, MOST_SHOWN};
use crate::library::plots::naming::unequal_weights;
use crate::library::survey::prelude::*;
use crate::stats::survey::weighted;

builtins! {
    describe {
        /// Weighted figures for each column, with the standard error, interval and design effect of each mean.
        fn(x: WithMissing<Variables>, level: Level, divisor: Divisor) -> Replicated<WithReading<TableOf<Line>>> {
            let with_cases = |mut cells: Cells| (complete(&x.cases, &mut [&mut cells]), cells);
            let columns = Vec::from_iter(x.columns.iter().cloned().map(with_cases));
            let texts = columns.iter().filter(|(_, cells)| cells.kind() != Kind::Number);
            replicated_over(texts.map(|(_, cells)| Arc::new(Categories::of(cells))).collect(), move |all| {
                let mut all = all.into_iter();
                let of_column = |(_, cells): &(_, Cells)| if cells.kind() == Kind::Number { None } else { all.next() };
                let categories = Vec::from_iter(columns.iter().map(of_column));
                let mut parts = vec![figures_of(&x.cases, vec![])];
                for ((cases, cells), categories) in columns.iter().zip(&categories) {
                    parts.extend(parts_of(cases, cells, categories.as_deref(), divisor));
                }
                let names = x.names.clone();
                Ok(replicated_all(parts, move |found| {
                    let cases = found[0].cases.clone();
                    let columns = names.iter().zip(categories).zip(found[1..].chunks(2));
                    let summary = |((name, categories), found): ((&Arc<str>, Option<Arc<_>>), _)| {
                        Summary::new(name, categories.as_deref(), found, cases.n(), level)
                    };
                    let columns = Vec::from_iter(columns.map(summary));
                    Ok(with_reading(columns.iter().map(|own| own.line.clone()).collect(), Description { cases, columns }))
                }))
            })?
        }
    }
}

rows! {
    struct Line {
        variable: Text,
        n: Count,
        missing: Count,
        mean: Unsettled<Number>,
        se: Number,
        low: Number,
        high: Number,
        deff: Number,
        sd: Number,
        min: Unsettled<Number>,
        q1: Unsettled<Number>,
        median: Unsettled<Number>,
        q3: Unsettled<Number>,
        max: Unsettled<Number>,
        skew: Number,
        kurtosis: Number,
        categories: Option<Count>,
        commonest: Option<Text>,
    }
}

/// The mean, and then the figures without errors: those of [`Line`] from `sd` on, or the share of each category.
fn parts_of(
    cases: &Arc<Cases>,
    cells: &Cells,
    categories: Option<&Categories>,
    divisor: Divisor,
) -> [Part; 2] {
    let (no_mean, weights) = (|| figures_of(cases, vec![f64::NAN]), weights(cases));
    if let Some(Categories { codes, values, .. }) = categories {
        return [no_mean(), figures_of(cases, shares(&weighted::totals(codes, weights, values.len())))];
    }
    let values = cells.numbers();
    let Some((lowest, highest)) = extremes(&values) else {
        return [no_mean(), figures_of(cases, vec![f64::NAN; 8])];
    };
    let figures = [
        vec![weighted::moments(&values, weights).sd(divisor), lowest],
        weighted::quantiles(&values, weights, &[0.25, 0.5, 0.75]),
        vec![highest],
        weighted::shape(&values).estimates(weights),
    ];
    let statistic = Statistic::of_sums(Terms::means(vec![values]), |totals: Totals| vec![totals.mean(0, 0)]);
    [Part { cases: Some(cases.clone()), statistic }, figures_of(cases, figures.concat())]
}

struct Summary {
    line: Line,
    df: f64,
    /// That of the commonest category, and whether another has as much.
    share: Option<(f64, bool)>,
}

impl Summary {
    fn new(name: &str, categories: Option<&Categories>, found: &[Surveyed], rows: usize, level: f64) -> Self {
        let (mean, figures, n) = (found[0].pooled.estimate(0), found[1].pooled.values(), found[0].cases.n());
        let [sd, min, q1, median, q3, max, skew, kurtosis] =
            std::array::from_fn(|place| if categories.is_none() { figures[place] } else { f64::NAN });
        let ((low, high), modes) = (mean.interval(level), modes(&figures));
        let mode = categories.and_then(|all| Some((all.values.get(*modes.first()?)?, figures[modes[0]])));
        let line = Line {
            variable: name.into(),
            n,
            missing: rows.saturating_sub(n),
            mean: mean.value(),
            se: mean.se(),
            low,
            high,
            deff: mean.design_effect(),
            sd,
            min,
            q1,
            median,
            q3,
            max,
            skew,
            kurtosis,
            categories: categories.map(|all| all.values.len()),
            commonest: mode.map(|(value, _)| value.text().map_or_else(|| bare(value), String::from)),
        };
        Self { line, df: mean.design_df, share: mode.map(|(_, share)| (share, modes.len() > 1)) }
    }

    fn cells(&self, digits: Digits) -> Vec<String> {
        let line = &self.line;
        let mut cells = vec![clipped(&line.variable, 40), line.n.to_string(), line.missing.to_string()];
        if let Some(((share, is_tied), value)) = self.share.zip(line.commonest.as_ref()) {
            let commonest = format!(
                "{} ({}{})",
                clipped(value, 40),
                digits.percent(share),
                if is_tied { ", tied" } else { "" }
            );
            cells.extend([line.categories.unwrap_or_default().to_string(), commonest]);
        } else if line.n > 0 {
            let scores = [line.min, line.median, line.max];
            let (scaled, format) = (digits.scaled(line.sd), digits.column(Notation::Plain, &scores));
            let error = digits.format(Notation::Plain, line.se / 10.0).show(line.se);
            cells.extend([scaled.show(line.mean), error, scaled.show(line.sd)]);
            cells.extend(scores.map(|x| format.show(x)));
            let rounded = |x| digits.usual(Notation::Plain).show(crate::arithmetic::rounding::round(x, 2));
            cells.extend([line.skew, line.kurtosis].map(rounded));
        }
        cells
    }
}

struct Description {
    cases: Arc<Cases>,
    columns: Vec<Summary>,
}

impl Description {
    fn lines(&self) -> impl DoubleEndedIterator<Item = &Line> {
        self.columns.iter().map(|own| &own.line)
    }

    fn design_effects(&self, digits: Digits) -> Option<Prose> {
        let known = || self.lines().filter(|line| line.deff > 0.0);
        let order = |a: &&Line, b: &&Line| a.deff.total_cmp(&b.deff);
        let (least, most) = (known().min_by(order)?, known().max_by(order)?);
        let [from, to] = [least, most].map(|line| digits.usual(Notation::Plain).show(line.deff));
        let [first, last] = [least, most].map(|line| spoken(&line.variable));
        Some(match known().count() {
            1 => text!("The design effect of the mean of {first} is {from}."),
            _ if from == to => text!("The design effect of each mean is {from}."),
            _ => text!("The design effects of the means run from {from} for {first} to {to} for {last}."),
        })
    }
}

impl Report for Description {
    fn report(&self, page: &mut Page) {
        let digits = page.digits;
        headline(page, [counted(self.columns.len(), "variable")], &self.cases);
        let (numbers, others): (Vec<_>, Vec<_>) =
            self.columns.iter().partition(|own| own.line.categories.is_none());
        let of_numbers =
            ["variable", "n", "missing", "mean", "se", "sd", "min", "median", "max", "skew", "kurtosis"];
        let of_others = Grid::labelled(["variable", "n", "missing", "categories", "commonest"]).left(4);
        for (mut grid, columns) in [(Grid::labelled(of_numbers), numbers), (of_others, others)] {
            columns.iter().take(MOST_SHOWN).for_each(|column| grid.row(column.cells(digits)));
            if !columns.is_empty() {
                page.grid(grid);
            }
            if columns.len() > MOST_SHOWN {
                let more = counted(columns.len() - MOST_SHOWN, "more variable");
                page.note(text!("Not shown: {more}. ⟦`save` writes them all to a file.⟧"));
            }
        }
        page.sentences.extend(self.design_effects(digits));
        page.say(match self.lines().rev().max_by_key(|line| line.missing) {
            Some(Line { variable, missing: missing @ 1.., .. }) => text!(
                "The value of {} is missing most often, in {} ({}).",
                spoken(variable),
                counted(*missing, "row"),
                digits.percent(*missing as f64 / self.cases.n() as f64)
            ),
            _ if self.cases.n() == 0 => "There are no rows to describe.".into(),
            _ => "No value is missing.".into(),
        });
        if unequal_weights(&self.cases).is_some() {
            page.note("The counts, the minimum and the maximum describe the sample. The other figures are weighted.");
        }
        page.caution(few_clusters(self.columns.iter().map(|own| own.df).fold(f64::NAN, f64::min)));
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let each = Vec::from_iter(self.lines().filter(|line| line.se.is_finite()).map(|line| {
            let [mean, sd] = [line.mean, line.sd].map(|x| digits.scaled(line.sd).show(x));
            let error = digits.format(Notation::Plain, line.se / 10.0).show(line.se);
            text!(
                "{mean} for {} (⟨SE⟩ = {error}, ⟨SD⟩ = {sd}, ⟨n⟩ = {})",
                spoken(&line.variable),
                count(line.n)
            )
        }));
        let chosen = apa::opening(self.cases.rows());
        (1..=MOST_CITED)
            .contains(&each.len())
            .then(|| text!("{chosen} mean was {}.", Prose::listed(each, "and")))
    }
}
