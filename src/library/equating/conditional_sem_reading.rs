//! How the errors at each raw score read, and their picture.

use super::conditional_sem::{ConditionalSem, Method, ScoreError};
use super::table::rows_shown;
use crate::library::cautions::stray_value::stray_score;
use crate::library::cautions::{ENOUGH_CASES, few_cases};
use crate::library::items::MOST_NAMED;
use crate::library::plots::marks::titled;
use crate::library::prelude::*;
use crate::stats::conditional_error::binomial;
use crate::stats::item_structure::Structure;

/// With fewer people, the ends of a fitted parabola are mostly chance.
const ENOUGH_FOR_A_CURVE: usize = 100;

impl ConditionalSem {
    fn is_binomial(&self) -> bool {
        matches!(self.method, Method::Keats | Method::Lord)
    }

    fn source(&self) -> &'static str {
        match self.method {
            Method::Keats => "the binomial error of Lord (1955) with the adjustment of Keats (1957)",
            Method::Lord => "the binomial error of Lord (1955)",
            Method::FeldtQualls => {
                "the method of Feldt and Qualls (1996), with each item as a part and quadratic smoothing"
            }
            Method::Mollenkopf => {
                "the method of Mollenkopf (1949), with matched halves and quadratic smoothing"
            }
        }
    }

    /// The scores with the least and the greatest error, among those of the middle 90% of people.
    fn least_and_most(&self) -> Option<[&ScoreError; 2]> {
        let (n, mut below) = (self.items.cases.n() as f64, 0.0);
        let is_central = |score: &&ScoreError| {
            below += score.n as f64;
            score.n > 0 && below > 0.05 * n && below - (score.n as f64) < 0.95 * n && score.sem.is_finite()
        };
        let central = Vec::from_iter(self.scores.iter().filter(is_central));
        let by_error = |a: &&ScoreError, b: &&ScoreError| a.sem.total_cmp(&b.sem);
        Some([central.iter().copied().min_by(by_error)?, central.iter().copied().max_by(by_error)?])
    }

    fn read(&self, page: &mut Page) {
        let Some([least, most]) = self.least_and_most() else { return };
        let (digits, format) = (page.digits, page.digits.scaled(self.variance.sqrt()));
        let ([low, high], [best, worst]) =
            ([least, most].map(|it| format.show(it.sem)), [least, most].map(|it| digits.given(it.raw)));
        if format.as_printed(most.sem) == 0.0 {
            return page.say("The method finds no error at the scores that most people got. That doesn't show that they would get the same score again.");
        }
        page.say(match low == high {
            true => format!("The SEM is {high} at all the scores that most people got."),
            false => format!("Among the scores that most people got, the SEM is largest at {worst}, where it is {high}, and smallest at {best}, where it is {low}."),
        });
        page.say(format!(
            "So on repeated testing with similar forms, someone whose true score is {worst} would score within {high} points of it about two times in three."
        ));
        if low != high {
            page.say("For a decision at a cut score, use the SEM at that score and not the overall one.");
        }
    }

    fn cautions(&self, page: &mut Page) {
        let n = self.items.cases.n();
        match self.method {
            Method::Lord => {}
            Method::Keats => page.caution(few_cases(n, format!("the adjustment for matched forms is rough. It takes at least {ENOUGH_CASES} people."))),
            _ => page.caution((n < ENOUGH_FOR_A_CURVE).then(|| Caution {
                code: "few_cases",
                text: text!("With only {}, the shape of the curve is rough, most of all at its ends. Rely on the overall SEM until you have more people.", counted(n, "case")),
            })),
        }
        let covariances = self.items.covariances();
        let sds = Vec::from_iter((0..self.items.columns.len()).map(|j| covariances.covariance(j, j).sqrt()));
        page.caution(stray_score(&self.items, &sds));
        let reversed = Structure::of(&covariances).reversed();
        page.caution((!reversed.is_empty()).then(|| Caution {
            code: "reversed_item",
            text: text!(
                "Those who score high on the other items tend to score low on {}, which distorts both the total and its error. Check the scoring first⟦: `item_analysis({})`⟧.",
                Prose::some_of(reversed.iter().map(|item| spoken(self.items.label_of(item.place))), MOST_NAMED),
                self.items.text
            ),
        }));
    }
}

impl Report for ConditionalSem {
    fn report(&self, page: &mut Page) {
        let format = page.digits.scaled(self.variance.sqrt());
        let figures = [
            format!("overall SEM = {}", format.show(self.variance.sqrt())),
            counted(self.items.columns.len(), "item"),
        ];
        headline(page, figures, &self.items.cases);
        let mut grid = Grid::numbers(["raw", "sem", "n"]);
        let raws =
            page.digits.column(Notation::Plain, &Vec::from_iter(self.scores.iter().map(|score| score.raw)));
        for ScoreError { raw, sem, n } in
            rows_shown(self.scores.len(), page).into_iter().map(|row| &self.scores[row])
        {
            grid.row([
                raws.in_table(*raw),
                if sem.is_nan() { String::new() } else { format.in_table(*sem) },
                count(*n),
            ]);
        }
        page.grid(grid);
        self.read(page);
        self.cautions(page);
        page.method(format!("Conditional standard errors of measurement came from {}.", self.source()));
        let ends = if self.is_binomial() {
            " It is 0 with no item right or all right, although those scores aren't free of error."
        } else {
            ""
        };
        page.note(format!("The SEM comes from {}.{ends}", self.source()));
        if self.scores.iter().any(|score| score.sem.is_nan()) {
            page.note("No SEM is given where the fitted error variance is below 0.");
        }
    }

    fn explain(&self, page: &mut Page) {
        let Some([_, score]) = self.least_and_most().filter(|_| self.is_binomial()) else { return };
        let (k, digits) = (self.items.columns.len() as f64, page.digits);
        let right = score.raw - self.floor;
        let (raw, lord) = (exact(right), digits.worked(binomial(right, k)));
        page.say(match self.floor {
            0.0 => format!("This is for a raw score of {raw}."),
            _ => format!("This is for a raw score of {}, which is {raw} right.", exact(score.raw)),
        });
        page.equation(
            "binomial variance",
            ["X(k − X) / (k − 1)".into(), format!("{raw} × ({k} − {raw}) / ({k} − 1)"), lord.clone()],
        );
        if self.method == Method::Lord {
            return page.equation("SEM", [format!("√{lord}"), digits.worked(score.sem)]);
        }
        let unreliable = self.variance / self.total.variance(Divisor::N);
        let [kr20, kr21] = [unreliable, unreliable / self.factor].map(|share| digits.operand(1.0 - share));
        let factor = digits.worked(self.factor);
        if self.factor > 0.0 {
            page.equation(
                "adjustment",
                ["(1 − KR-20) / (1 − KR-21)".into(), format!("(1 − {kr20}) / (1 − {kr21})"), factor.clone()],
            );
        }
        page.equation("SEM", [format!("√({lord} × {factor})"), digits.worked(score.sem)]);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let ([least, most], format) = (self.least_and_most()?, digits.scaled(self.variance.sqrt()));
        let at = |score: &ScoreError| {
            format!("{} at a score of {}", format.show(score.sem), digits.given(score.raw))
        };
        let found = match format.show(least.sem) == format.show(most.sem) {
            true => format!("was {}", format.show(most.sem)),
            false => format!("ranged from {} to {}", at(least), at(most)),
        };
        let claim = format!(
            "For the middle 90% of scores on {}, the conditional standard error of measurement, by {}, {found}",
            apa::scale(self.items.columns.len(), &self.items.label),
            self.source()
        );
        Some(apa::sentence(
            claim,
            [text!("overall ⟨SEM⟩ = {}", format.show(self.variance.sqrt())), apa::n_of(&self.items.cases)],
        ))
    }
}

impl Pictured for ConditionalSem {
    fn plot(&self) -> Result<Plot, Fault> {
        let curve =
            self.scores.iter().filter(|score| score.sem.is_finite()).map(|score| [score.raw, score.sem]);
        let panel = Panel::new(Axis::numbers("raw score"), Axis::numbers("SEM").including([0.0]))
            .with(Mark::Horizontal(self.variance.sqrt()), Ink::Guide)
            .with(Mark::Line(curve.collect()), Ink::Series(0));
        let reading = "The curve is the standard error of measurement at each raw score, and the level line is the overall SEM.";
        let sentences = texts![reading, people_shown(&self.items.cases)];
        Ok(Plot::single(titled("Conditional SEM", &self.items), caption(sentences), panel)
            .on(&*self.items.cases))
    }
}
