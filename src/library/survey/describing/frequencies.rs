//! How common each value is, under a design.

use super::categories::*;
use super::described::{figures_of, weights};
use crate::data::{Origin, Sample};
use crate::library::describe::frequencies::{MOST_CITED, kind_of, mode_type, values_of};
use crate::library::survey::prelude::*;
use crate::stats::survey::weighted;
use crate::value::show;

builtins! {
    mode {
        /// The value with the most weight.
        fn(x: Grouping) -> Replicated<WithReading<Cell>> as mode_type {
            replicated_over(vec![x.categories.clone()], move |all| {
                let x = Grouping { categories: all[0].clone(), ..x.clone() };
                let totals = weighted::totals(&x.categories.codes, weights(&x.cases), x.categories.values.len());
                Ok(replicated(&x.cases.clone(), Statistic::without_error(shares(&totals)), move |found| {
                    let shares = found.pooled.values();
                    let mode = x.categories.values[modes(&shares)[0]].clone();
                    Ok(with_reading(mode.clone(), move |page: &mut Page| {
                        headline(page, [format!("mode = {}", bare(&mode))], &found.cases);
                        page.say(commonest(&x, &shares, page.digits));
                        if modes(&shares).len() > 1 {
                            page.say("The result is just the first in ascending order.");
                        }
                    }))
                }))
            })?
        }
    }

    freq {
        /// The cases with each value, and its weighted percentage with a standard error and an interval.
        fn(x: Grouping, level: Level) -> Replicated<WithReading<Table>> as freq_type {
            replicated_over(vec![x.categories.clone()], move |all| {
                let x = Grouping { categories: all[0].clone(), ..x.clone() };
                must_have_few_values(&x)?;
                let (codes, count) = (&x.categories.codes, x.categories.values.len());
                let statistic = in_categories(codes.clone(), count, |totals| shares(&totals));
                let parts = vec![Part { cases: Some(x.cases.clone()), statistic }, figures_of(&x.cases, counts(codes, count))];
                Ok(replicated_all(parts, move |found| {
                    let frequencies = Frequencies::new(x, &found, level);
                    Ok(with_reading(frequencies.table.clone(), frequencies))
                }))
            })?
        }
    }
}

fn figure_names(kind: Kind) -> &'static [&'static str] {
    let all = &["count", "percent", "se", "low", "high", "cumulative"];
    if kind == Kind::Number { all } else { &all[..5] }
}

fn freq_type(call: &CallTypes) -> Result<Type, Fault> {
    let kind = kind_of(call, "x");
    let figures = figure_names(kind).iter().map(|&name| (name, Content::of(Kind::Number)));
    Ok(call.new_table(TableType::new([("value", Content::of(kind))].into_iter().chain(figures))))
}

/// The places of the largest shares. Rounding must not break a tie, or rescaling the weights would move the mode.
pub fn modes(shares: &[f64]) -> Vec<usize> {
    let most = shares.iter().copied().fold(0.0, f64::max);
    (0..shares.len())
        .filter(|&place| shares[place].is_nan() || shares[place] >= most * (1.0 - 1e-11))
        .collect()
}

fn commonest(x: &Grouping, shares: &[f64], digits: Digits) -> Prose {
    let (label, modes) = (spoken(&x.label), modes(shares));
    let (values, share) =
        (some_of(modes.iter().map(|&mode| named(x, mode)), 5), digits.percent(shares[modes[0]]));
    match modes.len() {
        _ if shares.len() == 1 => text!("Every value of {label} in the sample is {values}."),
        _ if shares.len() >= x.cases.n() => {
            text!(
                "The values of {label} hardly ever occur twice, so none is the most common. The most weight falls on {values}."
            )
        }
        1 => text!(
            "The most common value of {label} is {values}, with an estimated {share} of the population."
        ),
        _ => text!(
            "The most common values of {label} are {values}, each with an estimated {share} of the population."
        ),
    }
}

struct Frequencies {
    x: Grouping,
    found: Surveyed,
    table: Table,
    level: f64,
}

impl Frequencies {
    fn new(x: Grouping, found: &[Surveyed], level: f64) -> Self {
        let (mut figures, mut passed) = (vec![vec![]; 6], 0.0);
        for (place, cases) in found[1].pooled.values().into_iter().enumerate() {
            let (share, error) = with_interval(&found[0], found[0].pooled.estimate(place), level);
            passed += share.value;
            let percents =
                [share.value, error, share.ends.0, share.ends.1, passed].map(|share| 100.0 * share);
            let row = [cases].into_iter().chain(percents).map(crate::arithmetic::settled);
            figures.iter_mut().zip(row).for_each(|(column, figure)| column.push(figure));
        }
        let values = values_of(&x);
        let figures = figure_names(values.kind())
            .iter()
            .zip(figures)
            .map(|(&name, cells)| NamedColumn::new(name, cells));
        let first = NamedColumn::new("value", values).labelled(x.value_labels.clone());
        let origin = Origin::new(x.label.clone(), Sample::of(&found[0].cases));
        let table = Table::new([first].into_iter().chain(figures).collect())
            .computed_from(Origin { estimate: Some(("percent".into(), level)), ..origin });
        Self { x, found: found[0].clone(), table, level }
    }
}

impl Report for Frequencies {
    fn report(&self, page: &mut Page) {
        let (Self { x, found, .. }, shares) = (self, self.found.pooled.values());
        headline(page, [format!("{} of {}", counted(shares.len(), "distinct value"), x.label)], &found.cases);
        show::table_of_groups(&self.table, page);
        page.say(commonest(x, &shares, page.digits));
        if shares.len() > 1 {
            let mode = modes(&shares)[0];
            design_cost(
                &found.pooled.estimate(mode),
                text!("the share with the value {}", named(x, mode)),
                page,
            );
        }
        page.note(format!(
            "Low and high are the ends of each percentage's {} interval, on the logit scale.",
            level_percent(self.level)
        ));
        note_counts(found, page);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let Self { x, found, .. } = Some(self).filter(|it| it.x.categories.values.len() <= MOST_CITED)?;
        let each =
            estimates(found, x.categories.values.len()).into_iter().enumerate().map(|(place, share)| {
                let format = digits.format(Notation::Percent, share.se() / 10.0);
                let error = (!share.se().is_nan()).then(|| text!(" (⟨SE⟩ = {})", format.show(share.se())));
                text!("{} in {}{}", x.name(place), format.show(share.value()), error.unwrap_or_default())
            });
        let claim =
            text!("After weighting, the value of {} was {}", spoken(&x.label), Prose::listed(each, "and"));
        Some(apa::sentence(claim, [apa::n_of(&found.cases)]))
    }
}
