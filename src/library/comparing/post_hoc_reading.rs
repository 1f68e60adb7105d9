//! How the comparisons of pairs read.

use super::follow_up::Chosen;
use super::layout::Layout;
use super::post_hoc::{Compared, Method, Pair, PostHoc};
use crate::library::prelude::*;
use crate::library::significance::at_level;
use crate::stats::factorial::Part;

/// The table has room for every pair of ten levels.
const MOST_PAIRS: usize = 45;
/// A reading or a sentence names this many pairs.
const MOST_NAMED: usize = 6;

impl Method {
    /// To follow "with".
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Tukey => "Tukey's correction",
            Self::GamesHowell => "the Games-Howell correction",
            Self::Holm => "Holm's correction",
            Self::Bonferroni => "Bonferroni's correction",
            Self::Dunnett => "Dunnett's correction",
            Self::Scheffe => "Scheffé's correction",
            Self::Uncorrected => "no correction",
        }
    }

    fn source(self) -> &'static str {
        match self {
            Self::Tukey => " (Tukey, 1953)",
            Self::GamesHowell => " (Games and Howell, 1976)",
            Self::Holm => " (Holm, 1979)",
            Self::Dunnett => " (Dunnett, 1955)",
            Self::Scheffe => " (Scheffé, 1953)",
            Self::Bonferroni | Self::Uncorrected => "",
        }
    }
}

impl Pair {
    pub fn name(&self) -> String {
        self.names.join(" − ")
    }

    /// The higher level, and the lower.
    fn ordered(&self) -> [&str; 2] {
        let [first, second] = &self.tags;
        if self.test.value < 0.0 { [second, first] } else { [first, second] }
    }
}

impl PostHoc {
    fn format(&self, digits: Digits) -> Format {
        let errors = self.pairs.iter().map(|pair| pair.test.se).filter(|&se| se > 0.0);
        digits.format(Notation::Plain, errors.fold(f64::NAN, f64::min))
    }

    fn is_significant(&self, pair: &Pair) -> bool {
        apa::is_significant(pair.p, self.sampling.level)
    }

    fn figure(&self) -> &'static str {
        if self.is_of_ranks() { "mean rank" } else { "mean" }
    }

    /// `paired t tests`, where the pairs' test has a name of its own.
    fn tests(&self) -> &'static str {
        match &self.compared {
            Compared::Ranks(ranks) => ranks.tests[0],
            Compared::Means(layout, _) if layout.cells.between == 0 => "paired t tests",
            Compared::Means(..) => "pairwise comparisons",
        }
    }

    fn grid(&self, digits: Digits) -> Grid {
        let (format, interval) = (self.format(digits), format!("{} CI", level_percent(self.sampling.level)));
        let headers = match self.is_of_ranks() {
            true => vec!["pair", "difference of mean ranks", "z", "p"],
            false => vec!["pair", "difference", &interval, "t", "df", "p", "d"],
        };
        let at = match &self.compared {
            Compared::Means(layout, Chosen { at, .. }) if !at.is_empty() => Some(layout.heading(at)),
            _ => None,
        };
        let at = at.as_deref();
        let mut grid = Grid::labelled(at.into_iter().chain(headers)).left(usize::from(self.has_families()));
        for pair in self.pairs.iter().take(MOST_PAIRS) {
            let Pair { test, margin, .. } = pair;
            let [t, p] = [
                digits.usual(Notation::Plain).in_table(test.t()),
                digits.usual(Notation::PValue).show(pair.p),
            ];
            let [value, low, high] = [0.0, -margin, *margin]
                .map(|shift: f64| format.in_table(test.value + if shift.is_nan() { 0.0 } else { shift }));
            let figures = match self.is_of_ranks() {
                _ if pair.p.is_nan() => vec![],
                true => vec![t, p],
                false => vec![
                    format!("{low} to {high}"),
                    t,
                    degrees(test.df, digits),
                    p,
                    digits.usual(Notation::Plain).in_table(pair.d),
                ],
            };
            grid.row(at.map(|_| pair.at.clone()).into_iter().chain([pair.name(), value]).chain(figures));
        }
        if self.pairs.len() > MOST_PAIRS {
            grid.row([format!("{} more", count(self.pairs.len() - MOST_PAIRS))]);
        }
        grid
    }

    /// `means of week3, averaged over sex`.
    pub fn subject(&self) -> Prose {
        match &self.compared {
            Compared::Ranks(ranks) => text!("mean ranks of {}", spoken(&ranks.outcome)),
            Compared::Means(layout, chosen) => {
                text!("means of {}{}", spoken(&layout.outcome), layout.qualified(&chosen.all()))
            }
        }
    }

    fn read(&self, page: &mut Page) {
        let (format, all) = (self.format(page.digits), self.pairs.len());
        let (untested, tested): (Vec<&Pair>, Vec<_>) = self.pairs.iter().partition(|pair| pair.p.is_nan());
        let (mut found, others): (Vec<&Pair>, Vec<_>) =
            tested.into_iter().partition(|pair| self.is_significant(pair));
        let alpha = at_level(self.sampling.level);
        page.say(text!("The table compares the {}.", self.subject()));
        let tally = match (found.len(), all) {
            _ if untested.len() == all => String::new(),
            (0, 1) => format!("The difference is not significant{alpha}."),
            (_, 1) => format!("The difference is significant{alpha}."),
            (0, 2) => format!("Neither pair differs significantly{alpha}."),
            (2, 2) => format!("Both pairs differ significantly{alpha}."),
            (0, _) => format!("None of the {all} pairs differs significantly{alpha}."),
            (some, _) if some == all => format!("All {all} pairs differ significantly{alpha}."),
            (some, _) => format!(
                "Of the {all} pairs, {some} {} significantly{alpha}.",
                agree(some, "differs", "differ")
            ),
        };
        page.say(tally);
        let are_many = found.len() > apa::MOST_LISTED;
        if are_many {
            found.sort_by(|a, b| b.test.value.abs().total_cmp(&a.test.value.abs()));
            found.truncate(1);
        }
        let gaps = found.iter().map(|pair| {
            let [high, low] = pair.ordered();
            format!("for {high} than for {low}{} (by {})", pair.case, format.show(pair.test.value.abs()))
        });
        if !found.is_empty() {
            let lead = if are_many { "In the largest of these, the" } else { "The" };
            page.say(format!("{lead} {} is higher {}.", self.figure(), listed(gaps, "and")));
        }
        let reach = others.iter().map(|pair| pair.test.value.abs() + pair.margin).fold(f64::NAN, f64::max);
        if !others.is_empty() {
            let (which, their) = match (found.is_empty(), others.len()) {
                (true, 1) => ("That doesn't show the two", "the interval leaves"),
                (true, _) => ("That doesn't show the levels", "the intervals leave"),
                (false, 1) => ("The other pair isn't shown", "its interval leaves"),
                (false, _) => ("The other pairs aren't shown", "their intervals leave"),
            };
            let room = Some(reach).filter(|reach| reach.is_finite());
            let room = room
                .map(|reach| format!(": {their} room for a difference as large as {}", format.show(reach)));
            page.say(format!("{which} to be equal{}.", room.unwrap_or_default()));
        }
        if !untested.is_empty() {
            let names = some_of(untested.iter().map(|pair| pair.name() + &pair.case), apa::MOST_LISTED);
            page.say(format!(
                "There is no test of {names}, because no variation is left to serve as its error."
            ));
        }
    }

    fn correction_note(&self, digits: Digits) -> Option<String> {
        let (pairs, level) = (self.family, self.sampling.level);
        let among = if self.has_families() {
            format!("each set of {pairs} pairs")
        } else {
            format!("the {pairs} pairs")
        };
        let straddles = |pair: &Pair| self.is_significant(pair) && pair.margin > pair.test.value.abs();
        Some(match self.method {
            _ if pairs == 1 => {
                self.has_families().then(|| "Each pair is tested by itself, with no correction.".into())?
            }
            Method::Uncorrected => format!(
                "With no correction, the chance of at least one false alarm among {among} is well above {}.",
                digits.percent(1.0 - level)
            ),
            method => format!(
                "The p-values have {}{}, which is meant to keep the chance of any false alarm among {among} to {}.{}",
                method.in_words(),
                method.source(),
                level_percent(1.0 - level),
                match method {
                    _ if self.is_of_ranks() => "",
                    Method::Holm if self.pairs.iter().any(straddles) => {
                        " It has no intervals, so these are Bonferroni's, which can include 0 where it finds a difference."
                    }
                    Method::Holm => " The intervals have Bonferroni's correction.",
                    Method::GamesHowell if self.is_default =>
                        " It was chosen because the groups' spreads clearly differ.",
                    _ => " The intervals are widened to match.",
                }
            ),
        })
    }

    /// The test of all levels and those of pairs ask different questions.
    fn disagreement(&self) -> Option<&'static str> {
        let p = match &self.compared {
            Compared::Ranks(ranks) => ranks.p,
            Compared::Means(layout, Chosen { of, at }) => {
                let ([only], []) = (&of[..], &at[..]) else { return None };
                let mut parts = layout.averaged();
                parts[*only] = Part::Compared;
                layout.test(&layout.cells.effect(&parts)).p()
            }
        };
        match (
            apa::is_significant(p, self.sampling.level),
            self.pairs.iter().any(|pair| self.is_significant(pair)),
        ) {
            _ if self.pairs.iter().any(|pair| pair.p.is_nan()) => None,
            (true, false) => Some(
                "The test of all levels together is significant, but the evidence is too weak to single out a pair.",
            ),
            (false, true) => Some(
                "The test of all levels together is not significant. It weighs all the differences at once, so it can miss one that stands out.",
            ),
            _ => None,
        }
    }

    fn notes_on(&self, layout: &Layout, chosen: &Chosen, page: &mut Page) {
        if layout.needs_welch() && self.method != Method::GamesHowell {
            page.note(text!(
                "The groups' spreads clearly differ, but these tests pool them, so their p-values may be well off. \
                 ⟦`method=\"games_howell\"` uses each group's own.⟧"
            ));
        }
        let next = |averaged: &[usize]| {
            let line = layout.post_hoc_line(&chosen.of, &[&chosen.at[..], averaged].concat());
            text!("⟦`{line}` compares them at each level.⟧")
        };
        page.notes.extend(chosen.hidden_interaction(layout, next));
    }
}

impl Report for PostHoc {
    fn report(&self, page: &mut Page) {
        let (digits, correction) = (page.digits, self.method.in_words());
        let with = if self.family > 1 { format!(" with {correction}") } else { String::new() };
        headline_on(page, [format!("{}{with}", self.tests())], &self.sampling);
        let source = if let Compared::Ranks(ranks) = &self.compared { ranks.tests[1] } else { "" };
        page.method(format!(
            "Follow-up tests were {}{source} with {correction}{}.",
            self.tests(),
            self.method.source()
        ));
        page.grid(self.grid(digits));
        self.read(page);
        page.say(self.disagreement().unwrap_or_default());
        self.analysis.cautions(page);
        if let Compared::Means(layout, chosen) = &self.compared {
            self.notes_on(layout, chosen, page);
        }
        page.notes.extend(self.correction_note(digits).map(Prose::from));
    }

    fn explain(&self, page: &mut Page) {
        let digits = page.digits;
        for pair in self.pairs.iter().take(MOST_NAMED) {
            let Pair { means: [first, second], test, .. } = pair;
            let [difference, se, t] = [test.value, test.se, test.t()].map(|x| digits.worked(x));
            let filled = format!("{} − {}", digits.worked(*first), digits.operand(*second));
            page.equation(pair.name() + &pair.case, [filled, difference.clone()]);
            let symbol = if self.is_of_ranks() { "z" } else { "t" };
            page.equation(symbol, ["difference / SE".into(), format!("{difference} / {se}"), t]);
            let (single, corrected) = (digits.worked(test.p()), digits.worked(pair.p));
            let smaller =
                self.pairs.iter().filter(|other| other.at == pair.at && other.test.p() < test.p()).count();
            match self.method {
                Method::Tukey | Method::GamesHowell => {
                    page.equation(
                        "q",
                        ["√2 × |t|".into(), digits.worked(std::f64::consts::SQRT_2 * test.t().abs())],
                    );
                }
                Method::Bonferroni => {
                    page.equation("p", [format!("min(1, {} × {single})", self.family), corrected])
                }
                Method::Holm => {
                    let product = format!("{} × {single}", self.family - smaller);
                    page.equation(
                        "p",
                        [format!("{product}, but at most 1 and no less than a clearer pair's p"), corrected],
                    );
                }
                _ => {}
            }
            if pair.margin.is_finite() {
                let filled = format!("{} × {se}", digits.worked(pair.margin / test.se));
                page.equation("margin", ["critical value × SE".into(), filled, digits.worked(pair.margin)]);
            }
        }
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let (format, level) = (self.format(digits), self.sampling.level);
        let mut named = Vec::from_iter(self.pairs.iter().filter(|pair| !pair.p.is_nan()));
        let (tested, are_few) = (named.len(), named.len() <= MOST_NAMED);
        named.retain(|pair| are_few || self.is_significant(pair));
        let clause = |pair: &&Pair| {
            let (Pair { test, margin, tags: [first, second], .. }, p) =
                (pair, apa::p_at(digits, pair.p, level));
            let [value, low, high] = [0.0, -margin, *margin].map(|shift| format.show(test.value + shift));
            let figures = match self.is_of_ranks() {
                true => vec![text!("⟨z⟩ = {}", digits.measure(test.t())), p],
                false => vec![
                    text!("difference = {value}, {} CI [{low}, {high}]", level_percent(level)),
                    apa::t_figure(test.t(), test.df, digits),
                    p,
                    text!("⟨d⟩ = {}", digits.measure(pair.d)),
                ],
            };
            let relation = apa::compared(test.value, self.is_significant(pair));
            text!(
                "the {} for {first} {relation} that for {second}{}, {}",
                self.figure(),
                pair.case,
                Prose::joined(figures, ", ")
            )
        };
        let findings = match named.len() {
            _ if tested == 0 => "no pair could be tested".into(),
            0 => text!("none of the {} pairs differed significantly", count(tested)),
            many if many > MOST_NAMED => {
                text!("{} of the {} pairs differed significantly", count(many), count(tested))
            }
            _ => {
                Prose::joined(named.iter().map(clause), "; ")
                    + if are_few { "" } else { "; no other pair differed significantly" }
            }
        };
        let outcome = match &self.compared {
            Compared::Ranks(ranks) => ranks.outcome.noun(),
            Compared::Means(layout, _) => layout.noun.clone(),
        };
        let with = if self.family > 1 { format!(" with {}", self.method.in_words()) } else { String::new() };
        Some(text!(
            "In {} of {}{with} ({}), {findings}.",
            self.tests(),
            outcome,
            apa::n_inside(self.sampling.cases.as_ref()?)
        ))
    }
}
