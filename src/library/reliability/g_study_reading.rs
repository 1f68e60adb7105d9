//! How a generalisability study reads, what it cautions against, and how it is worked by hand.

use super::g_study::{GStudy, cell_name};
use crate::library::cautions::VERY_FEW_CASES;
use crate::library::cautions::scatter::{how_to_leave_out, influential};
use crate::library::prelude::*;
use crate::stats::generalisability::{Component, Effect, PERSONS, factors_of};
use crate::stats::scatter::lone_extreme;

/// From this share of empty cells on, people were scored under materially different conditions.
const MANY_EMPTY: f64 = 0.2;
/// One score matters if it holds this share of the sum of squares.
const MATERIAL_SQUARES: f64 = 0.1;

impl GStudy {
    pub fn format(&self, digits: Digits) -> Format {
        digits.scaled(self.components.total() / 10.0)
    }

    /// What a source of error is, to follow a colon.
    pub fn meaning(&self, effect: Effect) -> Prose {
        let mut facets = factors_of(effect & !PERSONS).map(|factor| spoken(&self.factors[factor].0));
        match (effect & PERSONS != 0, effect.count_ones()) {
            _ if self.is_residual(effect) => {
                "random error, together with the interaction of all the factors".into()
            }
            (true, 2) => text!(
                "people's standing changes from one level of {} to another",
                Prose::listed(facets, "and")
            ),
            (true, _) => {
                text!("people's standing changes with the combination of {}", Prose::listed(facets, "and"))
            }
            (false, 1) => {
                text!("some levels of {} give higher scores than others", facets.next().unwrap_or_default())
            }
            (false, _) => text!(
                "some combinations of {} raise or lower everyone's scores",
                Prose::listed(facets, "and")
            ),
        }
    }

    fn table(&self, digits: Digits) -> Grid {
        let (components, format) = (&self.components, self.format(digits));
        let interval =
            (components.empty == 0.0).then(|| format!("{} CI", level_percent(self.sampling.level)));
        let mut grid = Grid::labelled(["source", "variance", "share"].into_iter().chain(interval.as_deref()));
        for (it, (low, high)) in components.each.iter().zip(components.intervals(self.sampling.level)) {
            let share = digits.percent(it.variance() / components.total());
            let ends =
                interval.as_ref().map(|_| format!("{} to {}", format.in_table(low), format.in_table(high)));
            grid.row([self.source(it.effect), format.in_table(it.variance()), share].into_iter().chain(ends));
        }
        grid
    }

    pub fn negatives(&self, digits: Digits) -> Option<String> {
        let named = |it: &Component| {
            format!("{} ({})", self.source(it.effect), self.format(digits).show(it.estimate))
        };
        let names: Vec<String> =
            self.components.each.iter().filter(|it| it.estimate < 0.0).map(named).collect();
        let [noun, verbs] =
            [["estimate", "estimates"], ["is negative, and counts", "are negative, and count"]]
                .map(|[one, many]| agree(names.len(), one, many));
        (!names.is_empty()).then(|| {
            format!(
                "The {noun} for {} {verbs} as 0. Sampling error can do that to a small component.",
                listed(&names, "and")
            )
        })
    }

    /// The first cell without a score, which is where the sorted scores first depart from a count of the cells.
    fn first_empty(&self) -> String {
        let levels = &self.components.levels;
        let place = |case: usize| {
            self.factors
                .iter()
                .zip(levels)
                .fold(0, |place, ((_, own), &size)| place * size as u128 + u128::from(own.codes[case]))
        };
        let mut filled: Vec<u128> = (0..self.score.len()).map(place).collect();
        filled.sort_unstable();
        let empty = (0..).zip(&filled).position(|(place, &own)| place != own).unwrap_or(filled.len());
        let code = |factor: usize| {
            levels[factor + 1..].iter().fold(empty, |rest, size| rest / size) % levels[factor]
        };
        cell_name(&self.factors, &code)
    }

    fn gaps(&self) -> String {
        let cells: f64 = self.components.levels.iter().map(|&levels| levels as f64).product();
        let (empty, all) = ((cells - self.score.len() as f64) as u64, large_count(cells as u64));
        let which = match empty {
            1 => format!("One of the {all} combinations has no score"),
            _ => format!("Of the {all} combinations, {} have no score, starting with", large_count(empty)),
        };
        let cell = if empty == 1 { format!("({})", self.first_empty()) } else { self.first_empty() };
        format!(
            "{which} {cell}. So the components come from the method of Henderson (1953), which gives no intervals."
        )
    }

    pub fn cautions(&self, page: &mut Page) {
        let (people, score, digits) = (self.components.levels[0], &self.score, page.digits);
        page.caution((people < VERY_FEW_CASES).then(|| Caution {
            code: "few_cases",
            text: text!(
                "With only {}, the components can be far from the population's. Score more people before you rely on them.",
                counted(people, "person")
            ),
        }));
        page.caution((self.components.empty >= MANY_EMPTY).then(|| Caution {
            code: "empty_cell",
            text: text!(
                "{} of the combinations have no score, so people were scored under different conditions. G holds only \
                 if everyone has the same ones, so go by phi for scores like these.",
                digits.percent(self.components.empty)
            ),
        }));
        let moments = Moments::of(score);
        let matters =
            |&case: &usize| (score[case] - moments.mean).powi(2) >= MATERIAL_SQUARES * moments.squares;
        page.caution(lone_extreme(score).filter(matters).map(|case| {
            influential(text!(
                "The score of {} in row {} lies far from all the others, and inflates the residual. {}",
                digits.plain(score[case]),
                score.cases.row_number(case),
                how_to_leave_out(case, [score])
            ))
        }));
    }
}

impl Report for GStudy {
    fn report(&self, page: &mut Page) {
        let (components, digits, design) = (&self.components, page.digits, self.own_design());
        let sizes = self
            .factors
            .iter()
            .zip(&components.levels)
            .map(|((name, _), &levels)| format!("{name} ({})", count(levels)));
        headline(page, [sizes.collect::<Vec<_>>().join(" × ")], &self.score.cases);
        page.grid(self.table(digits));
        page.titled_grid("Coefficients", design.table(digits));
        page.say(format!(
            "Differences between people make up {} of the variance of a single score.",
            digits.percent(components.universe() / components.total())
        ));
        design.read(page);
        page.sentences.extend(
            self.negatives(digits)
                .into_iter()
                .chain((components.empty > 0.0).then(|| self.gaps()))
                .map(Prose::from),
        );
        page.say(text!("⟦`d_study` tries other numbers of levels.⟧"));
        self.cautions(page);
    }

    fn explain(&self, page: &mut Page) {
        let (components, digits) = (&self.components, page.digits);
        let sources: Vec<_> = components.each.iter().filter_map(|it| Some((it.effect, it.source?))).collect();
        if !sources.is_empty() {
            let mut grid = Grid::labelled(["source", "SS", "df", "MS = SS / df"]);
            for &(effect, source) in &sources {
                let figures = [source.squares, source.df, source.mean_square()].map(|x| digits.worked(x));
                grid.row([self.source(effect)].into_iter().chain(figures));
            }
            page.grid(grid);
        }
        for it in &components.each {
            let (mut formula, mut filled) = (String::new(), String::new());
            for &(other, source) in
                sources.iter().filter(|(other, _)| components.weight(it.effect, *other) != 0.0)
            {
                let sign = if other == it.effect {
                    ""
                } else if components.weight(it.effect, other) > 0.0 {
                    " + "
                } else {
                    " − "
                };
                formula += &format!("{sign}MS({})", self.source(other));
                filled += &format!("{sign}{}", digits.worked(source.mean_square()));
            }
            let over = |sum: String| {
                if self.is_residual(it.effect) {
                    sum
                } else {
                    format!("({sum}) / {}", components.per_cell(it.effect))
                }
            };
            let steps = if sources.is_empty() { vec![] } else { vec![over(formula), over(filled)] };
            let result =
                digits.worked(it.estimate) + if it.estimate < 0.0 { ", which counts as 0" } else { "" };
            page.equation(format!("σ²({})", self.source(it.effect)), steps.into_iter().chain([result]));
        }
        self.own_design().explain(page);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let (components, design) = (&self.components, self.own_design());
        Some(text!(
            "In a generalizability study of {} ({}), differences between people accounted for {} of the variance. {}",
            counted(components.levels[0], "person"),
            counted(self.score.len(), "score")
                + &apa::chosen(self.score.cases.rows()).map_or(String::new(), |chosen| format!("; {chosen}")),
            digits.percent(components.universe() / components.total()),
            design.stated("was", digits)
        ))
    }
}
