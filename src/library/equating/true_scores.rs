//! True-score equating of two forms whose items are on one scale.

use super::forms::Scale;
use super::table::{ScoreConversion, rows_shown};
use crate::library::prelude::*;
use crate::library::testing::bank::{Bank, Entry};
use crate::stats::bank::{Anchor, Criterion, Line, Linking, TrueScore, true_score_equating};

/// Shared items that would move the scale by this many SDs, or stretch it by this share, show that it isn't linked.
const UNLINKED: f64 = 0.15;
/// The middle 90% of a normal population lies within this many SDs of its mean.
const MIDDLE: f64 = 1.645;

pub struct TrueScoreEquating {
    pub table: ScoreConversion,
    /// Of the new form, and then of the old.
    banks: [Bank; 2],
    /// At which each raw score is expected, or NaN.
    thetas: Vec<f64>,
}

rows! {
    struct EquatedTrueScore {
        raw: Number,
        equated: Number,
        theta: Number,
    }
}

result! {
    /// A conversion of raw scores on one form to the scale of another, from their items' parameters.
    #[pictured]
    TrueScoreEquating(it) {
        /// Each raw score, its equivalent on the old form, and the θ at which both are expected.
        table["concordance", "conversion", "equated"]: TableOf<EquatedTrueScore> = it.rows(),
    }
}

fn must_be_a_form(bank: &Bank) -> Result<(), Fault> {
    bank.must_be_one_test("equate")?;
    let Some(name) = bank.form().falling_item().and_then(|place| bank.names().nth(place)) else {
        return Ok(());
    };
    let message = format!(
        "`{name}` has a negative slope in `{}`, so one raw score could be expected at several levels of θ.",
        bank.label
    );
    Err(Fault::undefined(message).help("If it is keyed the wrong way, mend that and fit the model again. If it is only weak, leave it out of the bank and of the totals."))
}

impl TrueScoreEquating {
    pub fn of(banks: [Bank; 2]) -> Result<Self, Fault> {
        banks.iter().try_for_each(must_be_a_form)?;
        let forms = banks.each_ref().map(Bank::form);
        let scales = forms.each_ref().map(|form| {
            let (low, high) = form.raw_scores().into_inner();
            Scale { low: low.into(), high: high.into() }
        });
        let scores: Vec<TrueScore> = true_score_equating(&forms[0], &forms[1]);
        let (equated, thetas) =
            scores.iter().map(|score| (score.equated, score.theta.unwrap_or(f64::NAN))).unzip();
        let table =
            ScoreConversion { labels: banks.each_ref().map(|bank| bank.label.clone()), scales, equated };
        Ok(Self { table, banks, thetas })
    }

    fn rows(&self) -> Vec<EquatedTrueScore> {
        let row =
            |(place, (&equated, &theta))| EquatedTrueScore { raw: self.table.raw(place), equated, theta };
        self.table.equated.iter().zip(&self.thetas).enumerate().map(row).collect()
    }

    /// The place of the raw score that is expected `z` SDs above the mean of the new form's population.
    fn place(&self, z: f64) -> usize {
        let bank = &self.banks[0];
        (bank.form().expected_score(bank.population.theta(z)) - self.table.scales[0].low).round() as usize
    }

    /// The number of items that both banks have, and the line that would link them. `None` if those don't settle one.
    fn link(&self) -> Option<(usize, Line)> {
        fn anchor<'a>((own, other): (&'a Entry, Option<&'a Entry>)) -> Option<Anchor<'a>> {
            let (from, to) = (own.coded.as_ref()?, other?.coded.as_ref()?);
            (from.codes == to.codes).then_some(Anchor { from, to })
        }
        let [new, old] = &self.banks;
        let names = Vec::from_iter(new.entries.iter().map(|entry| entry.name.clone()));
        let anchors = Vec::from_iter(new.entries.iter().zip(old.find(&names)).filter_map(anchor));
        let shared = Some(anchors.len()).filter(|&shared| shared > 0)?;
        let shares_unit = new.entries.iter().chain(old.entries.iter()).all(|entry| entry.model.is_rasch());
        Some((
            shared,
            Linking { anchors, criterion: Criterion::StockingLord, shares_unit, population: old.population }
                .line()?,
        ))
    }

    fn check_scale(&self, page: &mut Page) {
        let ([new, old], population) = (&self.table.labels, self.banks[1].population);
        let Some((shared, Line { slope, intercept })) = self.link() else {
            return page.note(
                "No shared items show whether the two banks are on one scale. If they were fitted apart, the table holds only if the two groups were equally able.",
            );
        };
        let shift = (slope * population.mean + intercept - population.mean) / population.sd;
        page.caution((shift.abs().max(libm::log(slope).abs()) > UNLINKED).then(|| Caution {
            code: "unlinked_banks",
            text: text!(
                "The two banks don't seem to be on one scale: linking them through their {} would take a slope of {} and an intercept of {}, \
                 not 1 and 0. So the table mistakes a difference between the groups for one between the forms. If items of one name \
                 are the same item, link the banks first⟦: `equate(link({new}, to={old}).items, to={old})`⟧.",
                counted(shared, "shared item"),
                page.digits.measure(slope),
                page.digits.measure(intercept)
            ),
        }));
    }
}

impl Report for TrueScoreEquating {
    fn report(&self, page: &mut Page) {
        let (format, [k, k_to]) = (page.digits.usual(Notation::Plain), self.banks.each_ref().map(Bank::k));
        page.figures(["true-score equating".into(), format!("{} and {}", count(k), counted(k_to, "item"))]);
        let (mut grid, rows) = (Grid::numbers(["raw", "equated", "theta"]), self.rows());
        for EquatedTrueScore { raw, equated, theta } in
            rows_shown(rows.len(), page).into_iter().map(|row| &rows[row])
        {
            let theta = if theta.is_nan() {
                String::new()
            } else {
                self.banks[1].levels(page.digits).in_table(*theta)
            };
            grid.row([exact(*raw), format.in_table(*equated), theta]);
        }
        page.grid(grid);
        page.method("Forms were equated by their true scores under the item response model (Kolen and Brennan, 2014).");
        page.say(self.table.difficulty(
            self.place(-MIDDLE)..=self.place(MIDDLE),
            "which are expected of most people",
            &|_| 0.0,
            format,
        ));
        page.say(text!("{}.", self.table.example(self.place(0.0), format)));
        page.say("The items' parameters are taken as known, so the table has no standard errors.");
        self.check_scale(page);
        let chance = self.banks[0].form().chance_score();
        if chance > self.table.scales[0].low {
            page.note(format!(
                "Guessing alone gives {} on the new form, so lower scores have no θ. They are converted by a straight line from the lowest score.",
                format.show(chance)
            ));
        }
        self.banks.iter().for_each(|bank| bank.check_form(page));
    }

    fn explain(&self, page: &mut Page) {
        let (place, digits) = (self.place(0.0), page.digits);
        if self.thetas[place].is_nan() {
            return;
        }
        let (raw, theta) = (exact(self.table.raw(place)), digits.worked(self.thetas[place]));
        page.say(text!("This is for a score of {raw} on {}.", spoken(&self.table.labels[0])));
        page.equation(
            "θ",
            [format!("the level at which the new form's expected score is {raw}"), theta.clone()],
        );
        page.equation(
            "equated",
            [
                format!("the old form's expected score at θ = {theta}"),
                digits.worked(self.table.equated[place]),
            ],
        );
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let ([k, k_to], place) =
            (self.banks.each_ref().map(|bank| counted(bank.k(), "item")), self.place(0.0));
        Some(text!(
            "Scores on the new form ({k}) were equated to the old form ({k_to}) by IRT true-score equating; a score of {} was equivalent to {}.",
            exact(self.table.raw(place)),
            digits.usual(Notation::Plain).show(self.table.equated[place])
        ))
    }
}

impl Pictured for TrueScoreEquating {
    fn plot(&self) -> Result<Plot, Fault> {
        Ok(self.table.plot(&Vec::from_iter(0..self.thetas.len()), &|_| f64::NAN, Prose::default()))
    }
}
