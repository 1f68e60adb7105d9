//! The table of scales as it is printed, and what it says.

use super::phrases::standing;
use super::scales::{Scale, Scales};
use crate::library::correlation::matrix::{MARKS_NOTE, Pairwise, marked};
use crate::library::prelude::*;
use crate::stats::covariance::distinct_pairs;
use crate::value::show::condition;

/// A floor or a ceiling that holds more than this share of people counts as an effect (Terwee et al., 2007).
const MOST_AT_AN_END: f64 = 0.15;
const MOST_NAMED: usize = 4;
/// The correlations of more scales than this aren't printed.
const MOST_CORRELATED: usize = 20;
/// Stands for a figure that doesn't exist, as in APA's tables.
const NONE: &str = "—";

impl Scales {
    /// Under a design the means have standard errors, and the correlations have no tests.
    fn has_design(&self) -> bool {
        self.scales[0].mean_se.is_some()
    }

    fn grid(&self, digits: Digits) -> Grid {
        let (k, pairs) = (self.scales.len(), &self.pairs);
        let correlated = if k <= MOST_CORRELATED { k - 1 } else { 0 };
        let headers = ["scale", "items", "n", "mean", "SE", "SD", "alpha", "omega", "floor", "ceiling"];
        let headers = headers.into_iter().filter(|&own| own != "SE" || self.has_design()).map(String::from);
        let mut grid = Grid::labelled(headers.chain((1..=correlated).map(|j| j.to_string())));
        for (i, scale) in self.scales.iter().enumerate() {
            let row = scale.row();
            let shown = |x: f64, format: Format| if x.is_nan() { NONE.into() } else { format.in_table(x) };
            let format =
                scale.mean_se.map_or_else(|| digits.scaled(row.sd), |se| digits.format(Notation::Plain, se));
            let mut cells =
                vec![format!("{}. {}", i + 1, clipped(&row.scale, 30)), count(row.k), count(row.n)];
            cells.extend(
                [Some(row.mean), scale.mean_se, Some(row.sd)].into_iter().flatten().map(|x| shown(x, format)),
            );
            cells.extend([row.alpha, row.omega].map(|x| shown(x, digits.coefficients())));
            cells.extend([row.floor, row.ceiling].map(|x| shown(x, digits.usual(Notation::Percent))));
            cells.extend((0..i.min(correlated)).map(|j| match pairs.r(i, j) {
                r if r.is_nan() || self.has_design() => shown(r, digits.coefficients()),
                _ => marked(pairs, i, j, digits),
            }));
            grid.row(cells);
        }
        grid
    }

    /// The scales that have an alpha, from the lowest to the highest.
    fn by_alpha(&self) -> Vec<(&Scale, f64)> {
        let mut alphas =
            Vec::from_iter(self.scales.iter().filter_map(|it| Some((it, it.alpha.as_ref().ok()?.value()))));
        alphas.sort_by(|a, b| a.1.total_cmp(&b.1));
        alphas
    }

    fn read_reliability(&self, page: &mut Page) {
        let (alphas, rules) = (self.by_alpha(), self.rules);
        let Some((&(worst, low), &(best, high))) = alphas.first().zip(alphas.last()) else { return };
        // A figure is graded as it is printed, so it has the decimals that `alpha` would give it.
        let Ok(format) = worst.alpha.as_ref().map(|alpha| Shown::of(alpha, page.digits).format) else {
            return;
        };
        let [worst, best] = [worst, best].map(|scale| spoken(&scale.name));
        let ([least, most], grade) = ([low, high].map(|x| format.show(x)), standing(low, format, rules));
        let grade = format!("{} {grade}", if grade.starts_with("the ") { "just meets" } else { "is" });
        if alphas.len() == 1 {
            return page.say(text!("Alpha is {least} for {worst}, which {grade}."));
        }
        page.say(match least == most {
            true => text!("Alpha is {least} for each scale that has one, which {grade}."),
            false => {
                text!("Alpha runs from {least} for {worst} to {most} for {best}. The lowest {grade}.")
            }
        });
        let weak = Vec::from_iter(alphas[1..].iter().filter(|(_, alpha)| rules.rank(*alpha, format) == 0));
        if !weak.is_empty() && least != most {
            let names = Prose::some_of(weak.iter().map(|(scale, _)| spoken(&scale.name)), MOST_NAMED);
            page.say(text!("The same holds for {names}."));
        }
    }

    fn read_correlations(&self, page: &mut Page) {
        let defined = distinct_pairs(self.scales.len()).filter(|&(i, j)| !self.pairs.r(i, j).is_nan());
        let size = |&(i, j): &(usize, usize)| self.pairs.r(i, j).abs();
        let names =
            |(i, j): (usize, usize)| [i.min(j), i.max(j)].map(|place| spoken(&self.scales[place].name));
        if let Some(pair @ (i, j)) = defined.max_by(|a, b| size(a).total_cmp(&size(b))) {
            let ([a, b], r) = (names(pair), page.digits.coefficient(self.pairs.r(i, j)));
            page.say(match self.scales.len() {
                2 => text!("The two scales correlate {r}."),
                _ => text!("The strongest correlation is that of {a} with {b}, at {r}."),
            });
        }
        let shares_items = |&(i, j): &(usize, usize)| {
            self.scales[i].places.iter().any(|own| self.scales[j].places.contains(own))
        };
        let overlapping = Vec::from_iter(distinct_pairs(self.scales.len()).filter(shares_items).map(names));
        if !overlapping.is_empty() {
            let pairs = Prose::some_of(overlapping.iter().map(|[a, b]| text!("{a} with {b}")), MOST_NAMED);
            page.say(text!(
                "Scales that share items correlate partly for that reason, which is so for {pairs}."
            ));
        }
    }

    fn read_ends(&self, page: &mut Page) {
        let digits = page.digits;
        for (end, (name, score)) in [("floor", "lowest"), ("ceiling", "highest")].into_iter().enumerate() {
            // One item has so few values that many people are bound to have each.
            let is_piled = |it: &&Scale| {
                it.k > 1 && digits.usual(Notation::Percent).as_printed(it.at_ends[end]) > MOST_AT_AN_END
            };
            let piled = self.scales.iter().filter(is_piled);
            let piled = Vec::from_iter(
                piled.map(|it| text!("{} ({})", spoken(&it.name), digits.percent(it.at_ends[end]))),
            );
            if !piled.is_empty() {
                page.say(text!(
                    "More than 15% have the {score} score on {}. That is a {name} effect (Terwee et al., 2007): the scale can't \
                     tell those people apart.",
                    Prose::some_of(piled.iter(), MOST_NAMED)
                ));
            }
        }
    }

    /// Alpha's own cautions, and why a figure is lacking.
    fn remarks(&self, page: &mut Page) {
        let mut lacking = [vec![], vec![]];
        for scale in &self.scales {
            let name = spoken(&scale.name);
            match (&scale.alpha, &scale.omega) {
                (Err(_), _) if scale.k < 2 => lacking[0].push(name.clone()),
                (Err(fault), _) => {
                    page.note(text!("There is no alpha or omega for {name}⟦: {}¦.⟧", fault.message))
                }
                (_, Err(_)) if scale.k < 3 => lacking[1].push(name.clone()),
                (_, Err(fault)) => page.note(text!("There is no omega for {name}⟦: {}¦.⟧", fault.message)),
                _ => {}
            }
            let mut own = Page::new(page.digits);
            scale.alpha.iter().for_each(|alpha| alpha.report(&mut own));
            page.caution(
                own.cautions.into_iter().map(|it| Caution { text: text!("In {name}: {}", it.text), ..it }),
            );
        }
        for (names, reason) in lacking.into_iter().zip(["Alpha needs two items", "Omega needs three items"]) {
            if !names.is_empty() {
                page.note(text!(
                    "{reason}, so there is none for {}.",
                    Prose::some_of(names.iter(), MOST_NAMED)
                ));
            }
        }
    }

    fn notes(&self, page: &mut Page) {
        let needed = match self.min_answered {
            Some(needed) if self.scales.iter().any(|scale| scale.k > needed) => format!(
                ", for people who answered at least {needed} of them{}. Alpha and omega need every answer",
                if self.scales.iter().any(|scale| scale.k < needed) {
                    ", or all in a shorter scale"
                } else {
                    ""
                }
            ),
            _ => ", for people who answered them all".into(),
        };
        page.method(text!("A score is the average of a scale's items{needed}."));
        page.method("Reliability was estimated by coefficient alpha (Cronbach, 1951) and by omega from a model with one factor.");
        let ends = match self.scales.iter().filter(|scale| scale.has_range).count() {
            0 => text!("who gave the lowest or the highest answer in the data to every item"),
            all if all == self.scales.len() => text!("with the lowest and the highest possible score"),
            _ => text!(
                "with the lowest and the highest possible score, going by the answers in the data where no range was given"
            ),
        };
        page.note(text!("A score is the average of a scale's items{needed}. Floor and ceiling are the shares of people {ends}."));
        match self.scales.len() {
            1 => {}
            ..=MOST_CORRELATED => {
                let sizes =
                    Vec::from_iter(distinct_pairs(self.scales.len()).map(|(i, j)| self.pairs.n(i, j)));
                let [fewest, most] =
                    [sizes.iter().min(), sizes.iter().max()].map(|n| count(n.copied().unwrap_or(0)));
                let n = if fewest == most { most } else { format!("{fewest} to {most}") };
                page.note(text!(
                    "The numbered columns hold the correlations between scores, with ⟨n⟩ = {n}."
                ));
                if !self.has_design() {
                    page.note(MARKS_NOTE);
                }
            }
            _ => page.note(text!(
                "There are too many scales to show their correlations. ⟦They are in `.correlations`.⟧"
            )),
        }
    }
}

impl Report for Scales {
    fn report(&self, page: &mut Page) {
        let rows = self.scores.cases.rows();
        let design = self.scores.cases.weighting().map(|weighting| weighting.name());
        page.names_design |= design.is_some();
        page.figures(texts![
            format!("{}, {}", counted(self.scales.len(), "scale"), counted(self.scores.cases.n(), "person")),
            condition(rows),
            design.unwrap_or_default()
        ]);
        page.grid(self.grid(page.digits));
        self.read_reliability(page);
        self.read_correlations(page);
        self.read_ends(page);
        self.notes(page);
        self.remarks(page);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let alphas = self.by_alpha();
        let [low, high] = [alphas.first()?, alphas.last()?]
            .map(|(it, alpha)| text!("α = {} for {}", digits.coefficient(*alpha), spoken(&it.name)));
        let opening = apa::opening(self.scores.cases.rows());
        Some(match alphas.len() {
            1 => text!("{opening} internal consistency was {low}."),
            _ => text!("{opening} internal consistency of the scales ranged from {low} to {high}."),
        })
    }
}
