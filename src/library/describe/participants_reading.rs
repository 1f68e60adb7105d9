//! The table of participants as it is printed, and what it says.

use super::participants::{Doubt, Figures, Participants, Variable};
use crate::library::plots::naming::unequal_weights;
use crate::library::prelude::*;
use crate::value::show::condition;

/// No renderer trims these spaces.
const INDENT: &str = "\u{a0}\u{a0}";
const NONE: &str = "—";
const MOST_NAMED: usize = 4;

impl Variable {
    /// Its own row, and those below it.
    fn rows(&self, sizes: &[(String, usize)], digits: Digits) -> Vec<Vec<String>> {
        let name = clipped(&self.name, 40);
        let row = |first: String, cells: Vec<String>| [vec![first], cells].concat();
        let mut rows = match &self.figures {
            Figures::Numbers { each, by_median } => {
                let spread = each[each.len() - 1].0.sd(Divisor::NMinusOne);
                let quartiles = Vec::from_iter(each.iter().flat_map(|(_, quartiles)| *quartiles));
                let format = if *by_median {
                    digits.column(Notation::Plain, &quartiles)
                } else {
                    digits.scaled(spread)
                };
                let shown = |x: f64| if x.is_nan() { NONE.into() } else { format.in_table(x) };
                let cell = |(moments, [q1, median, q3]): &(Moments, [f64; 3])| match by_median {
                    _ if moments.n == 0 => NONE.into(),
                    true => format!("{} ({} to {})", shown(*median), shown(*q1), shown(*q3)),
                    false => format!("{} ({})", shown(moments.mean), shown(moments.sd(Divisor::NMinusOne))),
                };
                let figures = if *by_median { "median (quartiles)" } else { "mean (SD)" };
                vec![row(format!("{name}, {figures}"), each.iter().map(cell).collect())]
            }
            Figures::Categories(categories) => {
                let cell = |(&(own, share), &all): (&(usize, f64), &usize)| match all {
                    0 => NONE.into(),
                    _ => format!(
                        "{} ({})",
                        count(own),
                        Digits(Some(1)).usual(Notation::Plain).in_table(100.0 * share)
                    ),
                };
                let below = categories.iter().map(|(category, counts)| {
                    row(format!("{INDENT}{category}"), counts.iter().zip(&self.present).map(cell).collect())
                });
                [row(format!("{name}, n (%)"), vec![String::new(); sizes.len()])]
                    .into_iter()
                    .chain(below)
                    .collect()
            }
        };
        rows[0].extend((!self.p.is_nan()).then(|| digits.usual(Notation::PValue).show(self.p)));
        let missing = Vec::from_iter(sizes.iter().zip(&self.present).map(|((_, size), n)| size - n));
        if missing.iter().any(|&n| n > 0) {
            rows.push(row(format!("{INDENT}missing, n"), missing.into_iter().map(count).collect()));
        }
        rows
    }
}

impl Participants {
    fn those(&self, test: impl Fn(&Variable) -> bool) -> Option<(&Variable, Prose)> {
        let found = Vec::from_iter(self.variables.iter().filter(|own| test(own)));
        Some((found.first()?, Prose::some_of(found.iter().map(|own| spoken(&own.name)), MOST_NAMED)))
    }

    fn sizes(&self) -> Option<Prose> {
        let groups = self.groups[..self.groups.len() - 1].iter().enumerate();
        let size = |(place, (name, size)): (usize, &(String, usize))| match place {
            0 => format!("{} in the group “{name}”", counted(*size, "person")),
            _ => format!("{} in “{name}”", count(*size)),
        };
        self.group.as_ref().map(|_| text!("The sample has {}.", listed(groups.map(size), "and")))
    }

    fn read_tests(&self, page: &mut Page) {
        let tested = self.variables.iter().filter(|own| !own.p.is_nan()).count();
        page.sentences.extend(match self.those(|own| own.p < 0.05) {
            _ if tested == 0 => None,
            Some((_, names)) => Some(text!("The groups differ significantly in {names}, at the .05 level.")),
            None => Some(text!("No difference between the groups is statistically significant, which doesn't show that they are alike.")),
        });
        let tests = match self.has_design {
            true => {
                "Wald's test for means and the test of Rao and Scott (1984) for categories, which allow for the design"
            }
            false => "Welch's (1951) test for means and Pearson's (1900) chi-square test for categories",
        };
        page.note(text!("The ⟨p⟩ values are from {tests}, and are not adjusted for the number of tests."));
        if self.those(|own| matches!(own.figures, Figures::Numbers { by_median: true, .. })).is_some() {
            page.note("Medians are not tested.");
        }
    }

    fn doubts(&self, page: &mut Page) {
        let with = |doubt| self.those(|own| own.doubt == Some(doubt));
        if let Some((first, names)) = with(Doubt::Codes) {
            page.note(text!("⟦There are only two values in {names}. If they are codes, `category({})` gives their counts.⟧", first.code));
        }
        if let Some((first, names)) = with(Doubt::Skewed) {
            page.say(text!(
                "A long tail pulls on the mean of {names}⟦, and `medians=[{}]` shows a median in its place⟧.",
                first.code
            ));
        }
        if let Some((_, names)) = with(Doubt::SmallCounts) {
            page.note(text!(
                "Some expected counts for {names} are below 5, so the chi-square test is only rough."
            ));
        }
    }
}

impl Report for Participants {
    fn report(&self, page: &mut Page) {
        let (n, digits) = (self.cases.n(), page.digits);
        let design = self.cases.weighting().filter(|_| self.has_design).map(|weighting| weighting.name());
        page.names_design |= self.has_design;
        page.figures(texts![counted(n, "person"), condition(self.cases.rows())].into_iter().chain(design));
        if unequal_weights(&self.cases).is_some() {
            page.note("The counts are people in the sample, and the other figures are weighted.");
        }
        let headers =
            self.groups.iter().map(|(name, size)| format!("{} (n = {})", clipped(name, 40), count(*size)));
        let headers =
            ["characteristic".into()].into_iter().chain(headers).chain(self.has_tests.then(|| "p".into()));
        let mut grid = Grid::labelled(headers);
        self.variables.iter().flat_map(|own| own.rows(&self.groups, digits)).for_each(|row| grid.row(row));
        page.grid(grid);
        page.sentences.extend(self.sizes());
        match self
            .variables
            .iter()
            .min_by_key(|own| own.present.last())
            .map(|own| (own, n - own.present[own.present.len() - 1]))
        {
            Some((worst, missing @ 1..)) => {
                let share = digits.percent(missing as f64 / n as f64);
                page.say(text!(
                    "The characteristic that is missing most often is {}, for {} ({share}).",
                    spoken(&worst.name),
                    counted(missing, "person")
                ));
                page.note("The figures of each characteristic leave out the people for whom it is missing.");
            }
            _ => page.say("No value in the table is missing."),
        }
        if self.has_tests {
            self.read_tests(page);
        }
        self.doubts(page);
        if let Some(group) = self.group.as_ref().filter(|_| self.cases.left_out() > 0) {
            page.note(text!(
                "The table leaves out {} for whom {} is missing.",
                counted(self.cases.left_out(), "person"),
                spoken(group)
            ));
        }
    }
}
