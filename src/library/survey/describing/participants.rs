//! The table of participants under a design.

use super::categories::*;
use super::described::*;
use crate::library::describe::participants::*;
use crate::library::survey::prelude::*;
use crate::stats::distribution::FisherF;
use crate::stats::model::algebra::Vector;
use crate::stats::one_way::split;
use crate::stats::survey::rao_scott::{Association, expected_shares, total_covariance};
use crate::stats::survey::weighted;

builtins! {
    table1 {
        /// The people in the sample, with weighted means, quartiles and percentages.
        fn(
            /// The columns to describe, such as `[age, sex]`.
            columns: WithMissing<Variables>,
            /// The column that puts people in groups.
            group: Option<Column>,
            /// The columns that get their median and quartiles in place of a mean, such as `[income]`.
            medians: Option<Names>,
            /// Whether to test for differences between the groups: means by Wald's test, and categories by Rao and Scott's.
            tests: Bool = false,
        ) -> Replicated<WithReading<TableOf<Line>>> as table_type {
            let medians = medians.map_or(Ok(vec![]), |it| it.find(columns.names.iter().map(|name| &**name), &columns.label))?;
            let keys = group.as_ref().map_or_else(|| vec![0.0; columns.cases.n()].into(), |group| group.cells());
            let cases = complete(&columns.cases, &mut [&mut keys.clone()]);
            if cases.n() == 0 {
                return Err(Fault::undefined("There is nobody to describe."));
            }
            let own = Vec::from_iter(columns.columns.iter().map(|cells| Present::new(&columns.cases, cells, &keys)));
            let texts = own.iter().filter(|own| own.cells.kind() != Kind::Number).map(|own| &own.cells);
            let seen = [&keys].into_iter().chain(texts).map(|cells| Arc::new(Categories::of(cells))).collect();
            replicated_over(seen, move |all| {
                let names = group.as_ref().map_or(Ok(vec![]), |group| group_names(group, &all[0]))?;
                let (groups, mut categories) = (&all[0], all[1..].iter());
                let sizes = groups.counts().into_iter().map(|size| size as f64).collect();
                let (mut parts, mut characteristics) = (vec![figures_of(&cases, sizes)], vec![]);
                for (place, own) in own.iter().enumerate() {
                    let categories = if own.cells.kind() == Kind::Number { None } else { categories.next() };
                    let (name, code) = names_of(&columns, place);
                    let labels = categories.map(|own| category_names(&columns.label_of(place), &own.values)).transpose()?;
                    let by_median = medians.contains(&place);
                    let is_tested = tests && names.len() > 1 && !(by_median && labels.is_none());
                    parts.extend(own.parts(groups, categories.map(|own| &**own), is_tested));
                    characteristics.push(Characteristic { name, code, labels, by_median, is_tested });
                }
                let group = group.as_ref().map(|group| group.label.clone());
                Ok(replicated_all(parts, move |found| {
                    let sizes = found[0].pooled.values().into_iter().map(|size| size.round() as usize);
                    let groups = Vec::from_iter(names.into_iter().zip(sizes).chain([(TOTAL.into(), found[0].cases.n())]));
                    let each = characteristics.into_iter().zip(found[1..].chunks(2));
                    let variables = each.map(|(own, found)| own.variable(found, groups.len())).collect();
                    let cases = Cases::clone(&found[0].cases);
                    let participants = Participants { cases, group, groups, variables, has_tests: tests, has_design: true };
                    Ok(with_reading(participants.lines(), participants))
                }))
            })?
        }
    }
}

/// The figures that a column of numbers has in one group: n, the mean, the SD and the quartiles.
const FIGURES: usize = 6;

/// One column, in the rows that have both it and a group.
struct Present {
    cells: Cells,
    cases: Arc<Cases>,
    is_case: Vec<bool>,
}

impl Present {
    fn new(all: &Cases, cells: &Cells, keys: &Cells) -> Self {
        let is_case = cells.present().into_iter().zip(keys.present()).map(|(own, key)| own && key).collect();
        let mut cells = cells.clone();
        Self { cases: complete(all, &mut [&mut cells, &mut keys.clone()]), cells, is_case }
    }

    /// What its test needs, and then its figures in each group and in all. A category has a count and a share.
    fn parts(&self, groups: &Categories, categories: Option<&Categories>, is_tested: bool) -> [Part; 2] {
        let codes = Vec::from_iter(
            groups.codes.iter().zip(&self.is_case).filter(|(_, is)| **is).map(|(code, _)| *code),
        );
        let (count, weights) = (groups.values.len(), weights(&self.cases));
        let each =
            |values: &[f64]| [split(values.iter().copied(), &codes, count), vec![values.to_vec()]].concat();
        let (statistic, figures) = match categories {
            Some(Categories { codes: own, values, .. }) => {
                let (width, cells) = (values.len(), cell_codes(&codes, own, values.len()));
                let counts = [counts(&cells, count * width), counts(own, width)].concat();
                let totals =
                    [weighted::totals(&cells, weights, count * width), weighted::totals(own, weights, width)]
                        .concat();
                let in_groups = totals.chunks(width.max(1)).flat_map(shares);
                let figures = counts.into_iter().zip(in_groups).flat_map(<[f64; 2]>::from).collect();
                (in_categories(cells, count * width, |totals| shares(&totals)), figures)
            }
            None => {
                let values = self.cells.numbers();
                let figures = each(&values).into_iter().zip(each(weights)).flat_map(|(values, weights)| {
                    let moments = weighted::moments(&values, &weights);
                    let quartiles = weighted::quantiles(&values, &weights, &[0.25, 0.5, 0.75]);
                    [values.len() as f64, moments.mean, moments.sd(Divisor::NMinusOne)]
                        .into_iter()
                        .chain(quartiles)
                });
                let (figures, terms) = (figures.collect(), Terms::means(vec![values]).within(codes, count));
                (
                    Statistic::of_sums(terms, move |totals: Totals| {
                        (0..count).map(|at| totals.mean(at, 0)).collect()
                    }),
                    figures,
                )
            }
        };
        let statistic =
            if is_tested && self.cases.n() > 0 { statistic } else { Statistic::without_error(vec![]) };
        [Part { cases: Some(self.cases.clone()), statistic }, figures_of(&self.cases, figures)]
    }
}

struct Characteristic {
    name: String,
    code: String,
    /// The names of its categories, unless it holds numbers.
    labels: Option<Vec<String>>,
    by_median: bool,
    is_tested: bool,
}

impl Characteristic {
    /// `shown` counts the groups and the whole sample. Without groups, the figures of all are given twice.
    fn variable(self, found: &[Surveyed], shown: usize) -> Variable {
        let Self { name, code, labels, by_median, is_tested } = self;
        let (figures, values) = (found[1].pooled.values(), found[0].pooled.values());
        let (tested, rounded) = (estimates(&found[0], values.len()), |cases: f64| cases.round() as usize);
        let Some(labels) = labels else {
            let groups = || figures.chunks(FIGURES).take(shown);
            let of_group = |own: &[f64]| {
                (
                    Moments::of_figures(rounded(own[0]), own[1], own[2], Divisor::NMinusOne),
                    [own[3], own[4], own[5]],
                )
            };
            let p = if is_tested { equal_means(&tested).unwrap_or(f64::NAN) } else { f64::NAN };
            let figures = Figures::Numbers { each: groups().map(of_group).collect(), by_median };
            return Variable {
                name,
                code,
                figures,
                present: groups().map(|own| rounded(own[0])).collect(),
                p,
                doubt: None,
            };
        };
        let width = labels.len();
        let cell = |group: usize, category: usize| &figures[2 * (group * width + category)..];
        let present =
            (0..shown).map(|group| rounded((0..width).map(|at| cell(group, at)[0]).sum())).collect();
        let in_groups =
            |at| (0..shown).map(|group| (rounded(cell(group, at)[0]), cell(group, at)[1])).collect();
        let figures = Figures::Categories(
            labels.into_iter().enumerate().map(|(at, label)| (label, in_groups(at))).collect(),
        );
        let test =
            (is_tested && width > 1 && !tested.is_empty()).then(|| Association::of(&tested, width)).flatten();
        let is_thin = |test: &Association| {
            thin_cells(&expected_shares(&values, width), test.effective_n, found[0].cases.n()).is_some()
        };
        let doubt = test.filter(is_thin).map(|_| Doubt::SmallCounts);
        Variable { name, code, figures, present, p: test.map_or(f64::NAN, |test| test.p()), doubt }
    }
}

/// The p-value of Wald's test, as R's `regTermTest` gives it for a regression on the groups.
fn equal_means(means: &[survey::Estimate]) -> Option<f64> {
    let (first, others) = means.split_first()?;
    let gaps = Vec::from_iter(others.iter().map(|mean| mean.minus(first)));
    let (df1, values) =
        (gaps.len() as f64, Vector::from_iterator(gaps.len(), gaps.iter().map(|gap| gap.value())));
    let wald = total_covariance(&gaps).cholesky()?.solve(&values).dot(&values);
    let df2 = first.design_df - df1;
    (df2 >= 1.0 && wald.is_finite()).then(|| FisherF { df1, df2 }.upper(wald / df1))
}
