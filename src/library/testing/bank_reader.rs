//! Reads a bank from a table, and says what is wrong with one that can't be read.

use foldhash::HashMap;

use super::bank::{Bank, Entry, ItemModel};
use super::origin::{Booklets, Origin};
use crate::library::prelude::*;
use crate::stats::bank::{CodedItem, Population};
use crate::stats::irt::{Curves, Item};
use crate::value::show::spelled;

/// The constant that some programs multiply each slope by is 1, 1.7 or 1.702.
const SCALING: std::ops::RangeInclusive<f64> = 1.0..=1.8;
/// For one SD of the trait. A steeper slope is a mistake, such as a lost decimal point.
const STEEPEST: f64 = 50.0;
/// Omitted answers seldom leave an item with as small a share of the people as this.
const BOOKLET_SHARE: f64 = 0.7;

struct Reader {
    label: Label,
    names: Vec<Arc<str>>,
    columns: Vec<(Arc<str>, Cells)>,
}

pub fn read(table: &Table, label: Label) -> Result<Bank, Fault> {
    let columns = table.names().map(Arc::from).zip(table.cells()).collect();
    let mut reader = Reader { label, names: vec![], columns };
    reader.names = reader.item_names(table.rows())?;
    let (steps, population) = (reader.steps()?, reader.population()?);
    let entries = (0..reader.names.len()).map(|row| reader.entry(row, &steps, population));
    let entries = entries.collect::<Result<Vec<_>, _>>()?;
    if entries.iter().all(|entry| entry.coded.is_none()) {
        return Err(Fault::undefined(format!("The bank `{}` has no item with parameters.", reader.label)));
    }
    let is_assumed =
        |(row, entry): (usize, &Entry)| !entry.model.is_dichotomous() && reader.model_word(row).is_none();
    let is_model_assumed = entries.iter().enumerate().any(is_assumed);
    // Rows that were chosen with `where` are taken to be one form, whose anchors have a larger `n` than its other items.
    let booklets = reader.booklets(&entries).filter(|_| table.rows().condition().is_none());
    let origin = Origin { booklets, slope_errors: reader.figures("a_se"), ..Origin::default() }.into();
    Ok(Bank { is_model_assumed, is_table: true, origin, ..Bank::new(reader.label, entries, population) })
}

impl Reader {
    /// Capitals don't matter, except that `D` is the scaling constant and `d` is something else.
    fn column(&self, name: &str) -> Option<&Cells> {
        let exact = self.columns.iter().find(|(own, _)| **own == *name);
        let loose =
            || self.columns.iter().find(|(own, _)| name != "D" && own.trim().eq_ignore_ascii_case(name));
        exact.or_else(loose).map(|(_, cells)| cells)
    }

    /// A column that a bank can do without. It is NaN wherever it holds no number.
    fn figures(&self, name: &str) -> Vec<f64> {
        (0..self.names.len()).map(|row| self.number(row, name).ok().flatten().unwrap_or(f64::NAN)).collect()
    }

    fn booklets(&self, entries: &[Entry]) -> Option<Booklets> {
        let sizes = self.figures("n");
        let known = entries.iter().zip(&sizes).filter(|(entry, n)| entry.coded.is_some() && **n > 0.0);
        let (fewest, most) = extremes(&Vec::from_iter(known.map(|own| *own.1)))?;
        (fewest <= BOOKLET_SHARE * most).then_some(Booklets { sizes, commonest: vec![] })
    }

    /// For code that names the table several times. A longer expression is called `bank`.
    fn short_name(&self) -> &str {
        if self.label.contains(['[', '(', ' ']) { "bank" } else { &self.label }
    }

    /// How to get `a` and `b` from the columns that another program writes.
    fn renaming(&self) -> String {
        let (has, bank) = (|name: &str| self.column(name).is_some(), self.short_name());
        let has_offsets = self.columns.iter().any(|(name, _)| name.to_lowercase().starts_with("tau"));
        match () {
            _ if has("alpha") && has("beta") && has_offsets => {
                "In a table from TAM, `alpha` is the slope `a`. Add each `tau` column to `beta` to get `b1`, `b2` and so \
                 on, and give the `model` as \"gpcm\". For an item with two answers, `b1` is `beta`."
                    .into()
            }
            _ if has("alpha") && has("beta") => format!(
                "TAM calls the slope `alpha` and the difficulty `beta`. Give `[{bank}, a = {bank}.alpha, b = {bank}.beta]`."
            ),
            _ if has("a1") && has("d") && !has("a2") => format!(
                "mirt gives a slope `a1` and an intercept `d`. Give `[{bank}, a = {bank}.a1, b = -{bank}.d / {bank}.a1]`."
            ),
            _ => "`b` is an item's difficulty. If the other program gives an intercept d, as in a θ + d, then b is −d / a."
                .into(),
        }
    }

    fn lacks(&self, what: &str) -> Fault {
        let message = format!("`{}` isn't a bank of items: it has no column {what}.", self.label);
        Fault::new(Code::UnknownField, message)
    }

    /// `problem` follows the item's name.
    fn fault(&self, row: usize, problem: impl Display) -> Fault {
        Fault::new(
            Code::BadData,
            format!("In the bank `{}`, item `{}` {problem}.", self.label, self.names[row]),
        )
    }

    fn item_names(&self, rows: &Rows) -> Result<Vec<Arc<str>>, Fault> {
        let help = "A bank has a row for each item, with its name in `item` and its parameters in `a`, `b` and `c`. \
                    The `.items` of a fit from `irt` is one.";
        // R writes the names of rows as a first column without a heading.
        let first = self.columns.first().filter(|(_, cells)| cells.iter().all(|cell| cell.text().is_some()));
        let help = first.map_or(help.into(), |(name, _)| {
            let (bank, name) = (self.short_name(), spelled(name));
            format!("If its first column holds the items' names, give `[{bank}, item = {bank}.{name}]`.")
        });
        let cells = self.column("item").ok_or_else(|| self.lacks("`item`").help(help))?;
        let (mut names, mut seen) = (vec![], HashMap::default());
        for (row, cell) in cells.iter().enumerate() {
            let (label, number) = (&self.label, rows.number(row));
            if cell == Cell::Missing {
                return Err(Fault::new(
                    Code::BadData,
                    format!("Row {number} of the bank `{label}` has no name in `item`."),
                ));
            }
            let name: Arc<str> = cell.text().map_or_else(|| bare(&cell).into(), Arc::from);
            if let Some(first) = seen.insert(name.clone(), number) {
                let message =
                    format!("The bank `{label}` has item `{name}` twice, in rows {first} and {number}.");
                return Err(Fault::new(Code::BadData, message).help("Keep one row for each item."));
            }
            names.push(name);
        }
        Ok(names)
    }

    /// The numbers of the columns `b1`, `b2` and so on, in ascending order.
    fn steps(&self) -> Result<Vec<i8>, Fault> {
        let step = |(name, _): &(Arc<str>, Cells)| name.trim().strip_prefix(['b', 'B'])?.parse::<i8>().ok();
        let mut steps: Vec<i8> = self.columns.iter().filter_map(step).filter(|&step| step > 0).collect();
        steps.sort_unstable();
        steps.dedup();
        if steps.is_empty() && self.column("b").is_none() {
            return Err(self.lacks("`b` or `b1`").help(self.renaming()));
        }
        Ok(steps)
    }

    fn number(&self, row: usize, name: &str) -> Result<Option<f64>, Fault> {
        match self.column(name).map_or(Cell::Missing, |cells| cells.get(row)) {
            Cell::Missing => Ok(None),
            Cell::Number(number) => Ok(Some(number)),
            // One word turns a whole column into text, and it is that word's row that must be named.
            cell => {
                match cell.text().and_then(|text| text.trim().parse::<f64>().ok()).filter(|it| it.is_finite())
                {
                    None => {
                        Err(self
                            .fault(row, format!("has {} for `{name}`, which isn't a number", literal(&cell))))
                    }
                    number => Ok(number),
                }
            }
        }
    }

    /// The one value of a column that speaks of the whole bank.
    fn shared(&self, name: &str, usual: f64) -> Result<f64, Fault> {
        let mut first: Option<(usize, f64)> = None;
        for row in 0..self.names.len() {
            let Some(own) = self.number(row, name)? else { continue };
            let (earlier, value) = *first.get_or_insert((row, own));
            if (own - value).abs() > 1e-9 * (1.0 + value.abs()) {
                let [own, value] = [own, value].map(|it| Digits::default().plain(it));
                let problem = format!("has a `{name}` of {own}, but `{}` has {value}", self.names[earlier]);
                return Err(self.fault(row, problem).help(format!(
                    "A bank describes one population. If its items are on one scale, choose that population, as in \
                     `[{}, trait_mean = 0, trait_sd = 1]`. If they aren't, `link` them first.",
                    self.label
                )));
            }
        }
        Ok(first.map_or(usual, |(_, value)| value))
    }

    fn population(&self) -> Result<Population, Fault> {
        let (mean, sd) = (self.shared("trait_mean", 0.0)?, self.shared("trait_sd", 1.0)?);
        if sd <= 0.0 {
            let message =
                format!("In the bank `{}`, `trait_sd` is {}, but an SD is above 0.", self.label, exact(sd));
            return Err(Fault::new(Code::BadData, message));
        }
        Ok(Population { mean, sd })
    }

    fn model_word(&self, row: usize) -> Option<Cell> {
        self.column("model").map(|cells| cells.get(row)).filter(|cell| *cell != Cell::Missing)
    }

    /// The model that the row names, or else the one that its parameters suggest.
    fn model(&self, row: usize, thresholds: &[(i8, f64)], guessing: f64) -> Result<ItemModel, Fault> {
        let Some(word) = self.model_word(row) else {
            let has_steps = thresholds.last().is_some_and(|&(step, _)| step > 1);
            return Ok(match (has_steps, self.column("a").is_some()) {
                (true, true) => ItemModel::Graded,
                (true, false) => ItemModel::PartialCredit,
                (false, _) if guessing != 0.0 => ItemModel::ThreeParameter,
                (false, true) => ItemModel::TwoParameter,
                (false, false) => ItemModel::Rasch,
            });
        };
        word.text().and_then(ItemModel::named).ok_or_else(|| {
            let known = listed(ItemModel::ALL.map(|model| quoted(model.word())), "or");
            self.fault(row, format!("has the unknown model {}", literal(&word)))
                .help(format!("A model is {known}."))
        })
    }

    /// Each with its step, from 1.
    fn thresholds(&self, row: usize, steps: &[i8]) -> Result<Vec<(i8, f64)>, Fault> {
        let mut thresholds = vec![];
        for &step in steps {
            thresholds.extend(self.number(row, &format!("b{step}"))?.map(|b| (step, b)));
        }
        match (self.number(row, "b")?, thresholds.first()) {
            (Some(_), Some((step, _))) => Err(self.fault(row, format!("has both `b` and `b{step}`")).help(
                "An item has one difficulty `b`, or else `b1`, `b2` and so on. If `b` is its location and the others \
                 are offsets from it, combine them so that each of `b1`, `b2` and so on is a level of θ.",
            )),
            (Some(b), None) => Ok(vec![(1, b)]),
            (None, _) => Ok(thresholds),
        }
    }

    fn guessing(&self, row: usize) -> Result<f64, Fault> {
        // R's mirt calls the two asymptotes g and u. To ignore them would give wrong scores without a word.
        if let Some(upper) = self.number(row, "u")?.filter(|&upper| upper < 1.0 && self.column("g").is_some())
        {
            let problem =
                format!("has an upper asymptote `u` of {}, which none of the models here has", exact(upper));
            return Err(self.fault(row, problem));
        }
        let name = if self.column("c").is_some() { "c" } else { "g" };
        match self.number(row, name)?.unwrap_or(0.0) {
            guessing if (0.0..1.0).contains(&guessing) => Ok(guessing),
            guessing => Err(self
                .fault(row, format!("has a `{name}` of {}", exact(guessing)))
                .help("It is the chance of guessing right, so it is at least 0 and below 1.")),
        }
    }

    /// In the logistic metric.
    fn slope(&self, row: usize, model: ItemModel, population: Population) -> Result<f64, Fault> {
        let (word, scaling) = (quoted(model.word()), self.number(row, "D")?.unwrap_or(1.0));
        if !SCALING.contains(&scaling) {
            return Err(self.fault(row, format!("has a `D` of {}", exact(scaling))).help(
                "`D` is the constant that multiplies each slope, usually 1.7. Rename the column if it is something else.",
            ));
        }
        match self.number(row, "a")? {
            None if model.is_rasch() => Ok(scaling),
            None => Err(self.fault(row, format!("has no slope `a`, which the model {word} needs"))),
            Some(a) if model.is_rasch() && (a - 1.0).abs() > 1e-9 => Err(self
                .fault(row, format!("has a slope `a` of {}, but the model {word} fixes it at 1", exact(a)))
                .help(format!("For another slope, the model is {}.", quoted(model.with_slopes().word())))),
            Some(0.0) => Err(self.fault(row, "has a slope `a` of 0, so it says nothing about the trait")),
            Some(a) if (a * population.sd).abs() > STEEPEST => Err(self
                .fault(row, format!("has a slope `a` of {}, which is too steep to be real", exact(a)))
                .help("Check that its decimal point hasn't been lost.")),
            Some(a) => Ok(a * scaling),
        }
    }

    fn code(&self, row: usize, name: &str) -> Result<Option<i32>, Fault> {
        match self.number(row, name)? {
            Some(code) if code.fract() != 0.0 || code.abs() > 127.0 => Err(self.fault(
                row,
                format!("has {} for `{name}`, but an answer is a small whole number", exact(code)),
            )),
            code => Ok(code.map(|code| code as i32)),
        }
    }

    /// The last threshold leads to the highest answer, and a missing one is an answer that the item doesn't have.
    fn codes(&self, row: usize, thresholds: &[(i8, f64)]) -> Result<Vec<i8>, Fault> {
        let (lowest, last) =
            (self.code(row, "lowest")?.unwrap_or(0), i32::from(thresholds[thresholds.len() - 1].0));
        let highest = self.code(row, "highest")?.unwrap_or(lowest + last);
        let later = thresholds.iter().map(|&(step, _)| highest - last + i32::from(step));
        let codes: Vec<i32> = [lowest].into_iter().chain(later).collect();
        if lowest >= codes[1] || thresholds.len() > 1 && highest - last > lowest || highest > 127 {
            let problem = format!(
                "has {}, which can't lead from the answer {lowest} to {highest}",
                counted(thresholds.len(), "threshold")
            );
            return Err(self
                .fault(row, problem)
                .help("Each answer above `lowest`, up to `highest`, has one threshold."));
        }
        Ok(codes.into_iter().map(|code| code as i8).collect())
    }

    fn must_be_in_order(&self, row: usize, slope: f64, thresholds: &[(i8, f64)]) -> Result<(), Fault> {
        let Some(&[(low, first), (high, second)]) =
            thresholds.windows(2).find(|pair| slope * (pair[1].1 - pair[0].1) <= 0.0)
        else {
            return Ok(());
        };
        let problem = format!(
            "has thresholds out of order: `b{low}` is {} and `b{high}` is {}",
            exact(first),
            exact(second)
        );
        Err(self.fault(row, problem).help(format!(
            "In the graded model each threshold is {} the one before. If these are the step difficulties of a partial \
             credit item, its `model` is \"pcm\" or \"gpcm\".",
            if slope > 0.0 { "above" } else { "below, when the slope is negative," }
        )))
    }

    fn entry(&self, row: usize, steps: &[i8], population: Population) -> Result<Entry, Fault> {
        let (name, thresholds, guessing) =
            (self.names[row].clone(), self.thresholds(row, steps)?, self.guessing(row)?);
        let model = self.model(row, &thresholds, guessing)?;
        let word = quoted(model.word());
        if thresholds.is_empty() {
            return match self.number(row, "a")? {
                None => {
                    let (lowest, highest) = (self.code(row, "lowest")?, self.code(row, "highest")?);
                    Ok(Entry::left_out(
                        name,
                        model,
                        lowest.filter(|_| lowest == highest).map(|code| code as i8),
                    ))
                }
                Some(_) => Err(self.fault(row, "has a slope but no difficulty or threshold")),
            };
        }
        if let (true, Some((step @ 2.., _))) = (model.is_dichotomous(), thresholds.last()) {
            return Err(self
                .fault(row, format!("has a `b{step}`, but the model {word} has only one difficulty"))
                .help(
                    "The models for more than two answers are \"graded\", \"pcm\", \"gpcm\" and \"rsm\".",
                ));
        }
        let has_guessing = self.number(row, "c")?.or(self.number(row, "g").unwrap_or(None)).is_some();
        match model == ItemModel::ThreeParameter {
            true if !has_guessing => return Err(self.fault(row, "has no `c`, which the model \"3pl\" needs")),
            false if guessing > 0.0 => {
                let problem =
                    format!("has a `c` of {}, but the model {word} has no guessing", exact(guessing));
                return Err(self.fault(row, problem).help("Only the model \"3pl\" has a `c`."));
            }
            _ => {}
        }
        let slope = self.slope(row, model, population)?;
        if model.curves() == Curves::Graded {
            self.must_be_in_order(row, slope, &thresholds)?;
        }
        let levels: Vec<f64> = thresholds.iter().map(|&(_, b)| b).collect();
        let item = Item { guessing, ..Item::new(model.curves(), slope, &levels) };
        let model = if (slope - 1.0).abs() > 1e-9 { model.with_slopes() } else { model };
        Ok(Entry {
            name,
            model,
            coded: Some(CodedItem { item, codes: self.codes(row, &thresholds)? }),
            constant: None,
        })
    }
}
