//! The means of an analysis with its factors, which is all that its follow-up tests need.

use super::effects::share_interval;
use super::factors::{Factor, cell_count, cell_name, levels_of};
use crate::library::cautions::selection::same_rows;
use crate::library::prelude::*;
use crate::library::significance::USUAL_LEVEL;
use crate::stats::factorial::{CellMeans, Combined, Correction, Effect, Part, all_effects};
use crate::stats::one_way::{FTest, unequal_spreads};

#[derive(Clone)]
pub struct Layout {
    /// The scores, or the first of the repeated measures.
    pub y: Scores,
    /// The scores as they were given, which may be a table of measures.
    pub outcome: Label,
    /// The same for a paper.
    pub noun: String,
    /// In the order of [`CellMeans::levels`].
    pub factors: Vec<Factor>,
    pub cells: CellMeans,
    pub correction: Correction,
    /// The covariates.
    pub held: Vec<Label>,
    /// The analysis as it would be typed.
    pub call: String,
}

/// A call with the arguments that it has, each after its name if that isn't empty.
pub fn typed_call(function: &str, arguments: &[(&str, Option<&Label>)]) -> String {
    let typed = arguments.iter().filter_map(|(name, label)| {
        let code = (*label)?.code();
        Some(if name.is_empty() { code.into() } else { format!("{name}={code}") })
    });
    format!("{function}({})", Vec::from_iter(typed).join(", "))
}

impl Layout {
    pub fn format(&self, digits: Digits) -> Format {
        let first = vec![Part::At(0); self.factors.len()];
        digits.scaled(Some(self.cells.sd(&first)).filter(|sd| *sd > 0.0).unwrap_or(self.mean(&first).value))
    }

    pub fn only(&self, places: &[usize]) -> Vec<Factor> {
        places.iter().map(|&place| self.factors[place].clone()).collect()
    }

    pub fn averaged(&self) -> Vec<Part> {
        vec![Part::Averaged; self.factors.len()]
    }

    /// `parts` with the factors at `places` held at each combination of their levels in turn.
    pub fn at_each(&self, places: &[usize], parts: &[Part]) -> Vec<Vec<Part>> {
        let factors = self.only(places);
        let held = |cell: usize| {
            let mut parts = parts.to_vec();
            places.iter().zip(levels_of(cell, &factors)).for_each(|(&at, level)| parts[at] = Part::At(level));
            parts
        };
        (0..cell_count(&factors)).map(held).collect()
    }

    /// The names of those combinations.
    pub fn names(&self, places: &[usize]) -> Vec<String> {
        let factors = self.only(places);
        (0..cell_count(&factors)).map(|cell| cell_name(cell, &factors)).collect()
    }

    /// As [`Layout::names`], as they stand in a table.
    pub fn plain_names(&self, places: &[usize]) -> Vec<String> {
        if let [only] = places { self.factors[*only].levels.clone() } else { self.names(places) }
    }

    /// For the column that holds those names.
    pub fn heading(&self, places: &[usize]) -> String {
        clipped(&Vec::from_iter(places.iter().map(|&at| &*self.factors[at].label)).join(", "), 24)
    }

    /// An estimated marginal mean.
    pub fn mean(&self, parts: &[Part]) -> Combined {
        self.cells.combined(&self.cells.weights(parts))
    }

    /// The places of the narrowest and the widest group, if the spreads clearly differ.
    pub fn unequal_spreads(&self) -> Option<[usize; 2]> {
        unequal_spreads(self.cells.groups.as_ref()?)
    }

    /// Whether Welch's methods are the ones to go by. They need some spread in every group.
    pub fn needs_welch(&self) -> bool {
        let all_vary = self.cells.groups.iter().flatten().all(|group| group.squares > 0.0);
        all_vary && self.unequal_spreads().is_some()
    }

    /// The test that the reading goes by.
    pub fn test(&self, effect: &Effect) -> FTest {
        let welch = self.needs_welch().then(|| self.cells.welch(&effect.parts)).flatten();
        welch.unwrap_or_else(|| effect.corrected(self.correction))
    }

    /// The interval of an effect's partial eta squared. It rests on equal spreads, so Welch's test has none beside it.
    pub fn share_interval(&self, effect: &Effect) -> (f64, f64) {
        if self.needs_welch() {
            (f64::NAN, f64::NAN)
        } else {
            share_interval(&effect.corrected(self.correction))
        }
    }

    pub fn is_significant(&self, effect: &Effect) -> bool {
        let test = self.test(effect);
        test.f().is_finite() && apa::is_significant(test.p(), USUAL_LEVEL)
    }

    pub fn effects(&self) -> Vec<Effect> {
        let all = all_effects(self.cells.between, self.factors.len() - self.cells.between);
        all.iter().map(|parts| self.cells.effect(parts)).collect()
    }

    /// `arm × sex`, or `arm at sex = female`.
    pub fn effect_name(&self, parts: &[Part]) -> String {
        let named = || self.factors.iter().zip(parts);
        let compared = named().filter(|(_, part)| **part == Part::Compared).map(|(factor, _)| &*factor.label);
        let held = named().filter_map(|(factor, part)| match part {
            Part::At(level) => Some(format!(" at {} = {}", factor.label, factor.levels[*level])),
            _ => None,
        });
        Vec::from_iter(compared).join(" × ") + &String::from_iter(held)
    }

    /// `arm and sex`.
    pub fn spoken(&self, places: &[usize]) -> Prose {
        Prose::listed(places.iter().map(|&place| spoken(&self.factors[place].label)), "and")
    }

    /// The factors other than those at `places`.
    pub fn others(&self, places: &[usize]) -> Vec<usize> {
        (0..self.factors.len()).filter(|place| !places.contains(place)).collect()
    }

    /// `, averaged over sex and adjusted for pre`, for means of the factors at `places`.
    pub fn qualified(&self, places: &[usize]) -> Prose {
        let others = self.others(places);
        let averaged = (!others.is_empty()).then(|| text!("averaged over {}", self.spoken(&others)));
        let held = Prose::some_of(self.held.iter().map(spoken), apa::MOST_LISTED);
        let all = Vec::from_iter(
            averaged.into_iter().chain((!held.is_empty()).then(|| text!("adjusted for {held}"))),
        );
        if all.is_empty() { Prose::default() } else { text!(", {}", Prose::listed(all, "and")) }
    }

    /// The line that compares the levels of the factors `of`, at each level of those in `at`.
    pub fn post_hoc_line(&self, of: &[usize], at: &[usize]) -> String {
        let named = |name: &str, places: &[usize]| match Vec::from_iter(
            self.only(places).iter().map(Factor::typed),
        ) {
            names if names.is_empty() || self.factors.len() == 1 => String::new(),
            names if names.len() == 1 => format!(", {name}={}", names[0]),
            names => format!(", {name}=[{}]", names.join(", ")),
        };
        let method =
            if self.needs_welch() && self.factors.len() > 1 { ", method=\"games_howell\"" } else { "" };
        format!("post_hoc({}{}{}{method}){}", self.call, named("of", of), named("at", at), same_rows(&self.y))
    }
}
