//! The table that turns a raw score into a level of the trait, a percentile and a reported score.

use super::bank::Bank;
use super::link::for_a_link;
use super::phrases::trait_axis;
use crate::library::prelude::*;
use crate::stats::bank::RawScore;

/// A longer table prints only some of its rows, evenly spaced.
const MOST_ROWS: usize = 101;

builtins! {
    /// A conversion table: the level of the trait, the percentile and the reported score for each raw score.
    ///
    /// Use it to report scores from totals alone, for people who answered all the items in the bank. A raw score is the
    /// sum of the answers as they are coded. `theta` is the mean level of the people with that total (Thissen et al.,
    /// 1995), and `se` is the SD of their levels. `sem` is the standard error of measurement of the raw score itself
    /// among those people. The percentile counts half of those with the same score, in the bank's population.
    #[formula("theta = ∫ θ P(raw | θ) φ(θ) dθ / ∫ P(raw | θ) φ(θ) dθ")]
    #[formula("scaled = scale[1] + scale[2] × theta")]
    #[search("eapsum", "summed score", "raw to scale", "conversion table", "scoring table", "lord wingersky", "scale score")]
    #[related(score, decisions, expected_score, lookup)]
    #[example(
        "let names = [\"q1\", \"q2\", \"q3\", \"q4\"]",
        "let bank = [item = names, a = [1, 2, 1.5, 1], b = [-1, -0.5, 0.5, 1]]",
        "score_table(bank, scale=[500, 100])",
    )]
    #[noun("score conversion table")]
    #[advice(for_a_link)]
    score_table {
        fn(
            bank: Bank,
            /// The reported score at θ = 0, and its points for each unit of θ: `[50, 10]` for T scores.
            scale: Option<[Number; 2]>,
        ) -> ScoreTable {
            bank.must_be_one_test("score_table")?;
            if let Some([_, unit @ ..=0.0]) = scale {
                let message = format!("The second number of `scale` is the points for each unit of θ, so it can't be {}.", exact(unit));
                return Err(Fault::new(Code::OutOfRange, message).help("For T scores, write `scale=[50, 10]`."));
            }
            ScoreTable { rows: bank.form().score_table(bank.population), bank, scale }
        }
    }
}

pub struct ScoreTable {
    bank: Bank,
    scale: Option<[f64; 2]>,
    rows: Vec<RawScore>,
}

rows! {
    struct ScoreRow { raw: Number, theta: Number, se: Number, sem: Number, percentile: Number, scaled: Number, scaled_se: Number }
}

const SCALED: &[&str] = &["scaled", "scaled_se"];

fn table_type(call: &CallTypes) -> Result<Type, Fault> {
    Ok(call.new_table(ScoreRow::type_without(if call.argument("scale").is_some() { &[] } else { SCALED })))
}

result! {
    /// What each raw score says about the trait.
    #[pictured]
    ScoreTable(it) {
        /// For each `raw` score: `theta` with its `se`, the `sem` of the raw score and the `percentile`. With `scale`,
        /// also the reported score `scaled`, which isn't rounded, and its `scaled_se`.
        value["table"]: Table as table_type = it.table(),
        /// The share of the variance of the trait that `theta` accounts for, in the bank's population.
        reliability["rxx"]: Coefficient = it.reliability(),
    }
}

impl ScoreTable {
    fn row(&self, row: &RawScore) -> ScoreRow {
        let (&RawScore { raw, theta, se, sem, below, .. }, [origin, unit]) =
            (row, self.scale.unwrap_or_default());
        let percentile = 100.0 * below.min(1.0);
        ScoreRow {
            raw: raw.into(),
            theta,
            se,
            sem,
            percentile,
            scaled: origin + unit * theta,
            scaled_se: unit * se,
        }
    }

    fn table(&self) -> Table {
        let rows = self.rows.iter().map(|row| self.row(row)).collect();
        ScoreRow::table_without(rows, if self.scale.is_some() { &[] } else { SCALED })
    }

    fn possible(&self) -> impl Iterator<Item = &RawScore> {
        self.rows.iter().filter(|row| !row.theta.is_nan())
    }

    fn reliability(&self) -> f64 {
        let error: f64 = self.possible().map(|row| row.share * row.se * row.se).sum();
        (1.0 - error / self.bank.population.sd.powi(2)).max(0.0)
    }

    fn reported(&self, digits: Digits) -> Format {
        let unit = self.scale.map_or(1.0, |[_, unit]| unit) * self.bank.population.sd;
        if unit >= 50.0 && digits.0.is_none() { Digits(Some(0)).scaled(unit) } else { digits.scaled(unit) }
    }

    fn grid(&self, step: usize, digits: Digits) -> Grid {
        let (levels, reported) = (self.bank.levels(digits), self.reported(digits));
        let width = if self.scale.is_some() { 7 } else { 5 };
        let mut grid = Grid::numbers(ScoreRow::COLUMNS[..width].iter().map(|column| column.0));
        let last = self.rows.len() - 1;
        for (_, row) in self
            .rows
            .iter()
            .enumerate()
            .filter(|&(at, row)| (at % step == 0 || at == last) && !row.theta.is_nan())
        {
            let row = self.row(row);
            let percentile = match row.percentile {
                ..0.1 => "< 0.1".into(),
                99.9.. => "> 99.9".into(),
                percentile => format!("{percentile:.1}"),
            };
            let cells = [
                exact(row.raw),
                levels.in_table(row.theta),
                levels.in_table(row.se),
                digits.scaled(1.0).in_table(row.sem),
                percentile,
                reported.in_table(row.scaled),
                reported.in_table(row.scaled_se),
            ];
            grid.row(&cells[..width]);
        }
        grid
    }

    /// The raw score that the middle person gets.
    fn middle(&self) -> &RawScore {
        self.possible().find(|row| row.below + row.share / 2.0 >= 0.5).unwrap_or(&self.rows[0])
    }
}

impl Report for ScoreTable {
    fn report(&self, page: &mut Page) {
        let (digits, levels, middle) = (page.digits, self.bank.levels(page.digits), self.middle());
        page.method(
            "Raw scores were converted to the mean of the trait given the total (Thissen et al., 1995).",
        );
        page.figures([
            format!("Raw scores from {}", self.bank.raw_range()),
            counted(self.bank.k(), "item"),
            format!("reliability = {}", digits.coefficient(self.reliability())),
        ]);
        let step = self.rows.len().div_ceil(MOST_ROWS);
        page.grid(self.grid(step, digits));
        page.say(format!(
            "The median raw score is {}. People with that score have a mean θ of {}, and their levels vary around it with \
             an SD (`se`) of {}. Their raw scores have a standard error of measurement (`sem`) of {} points.",
            middle.raw,
            levels.show(middle.theta),
            levels.show(middle.se),
            digits.scaled(1.0).show(middle.sem)
        ));
        if let Some([origin, unit]) = self.scale {
            page.say(format!("The reported score is {} + {} × θ.", digits.given(origin), digits.given(unit)));
        }
        page.say(format!(
            "The table is for people who answered every item, from a population whose trait is normal with {}.",
            self.bank.population_in_words(digits)
        ));
        self.bank.name_population(page);
        self.bank.check_slopes(page);
        self.bank.check_form(page);
        if step > 1 {
            page.note(text!("One raw score in every {step} is shown.⟦ `.value` has them all.⟧"));
        }
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let thetas: Vec<f64> = self.possible().map(|row| row.theta).collect();
        let (levels, (low, high)) = (self.bank.levels(digits), extremes(&thetas)?);
        Some(text!(
            "Raw scores of {} on the {} corresponded to summed-score EAP estimates (Thissen et al., 1995) from {} to {}, \
             with a marginal reliability of {}.",
            self.bank.raw_range(),
            counted(self.bank.k(), "item"),
            levels.show(low),
            levels.show(high),
            digits.coefficient(self.reliability())
        ))
    }
}

impl Pictured for ScoreTable {
    fn plot(&self) -> Result<Plot, Fault> {
        let [origin, unit] = self.scale.unwrap_or([0.0, 1.0]);
        let at = |row: &RawScore, errors: f64| origin + unit * (row.theta + errors * row.se);
        let band = self.possible().map(|row| [row.raw.into(), at(row, -1.0), at(row, 1.0)]).collect();
        let line = self.possible().map(|row| [row.raw.into(), at(row, 0.0)]).collect();
        let up = if self.scale.is_some() { Axis::numbers("reported score") } else { trait_axis() };
        let panel = Panel::new(Axis::numbers("raw score"), up)
            .with(Mark::Band(band), Ink::Series(0))
            .with(Mark::Line(line), Ink::Series(0));
        let caption = "The line is the mean level of the people with each raw score, and the band reaches one standard error \
                       to each side of it.";
        Ok(Plot::single("From raw scores to the trait", caption, panel))
    }
}
