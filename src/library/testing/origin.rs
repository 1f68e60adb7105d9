//! What a bank knows of the fit that made it, and what that means for raw scores and for the population.

use super::bank::{Bank, Entry};
use super::phrases::named;
use crate::library::prelude::*;
use crate::stats::bank::Population;

/// A negative slope that is nearer to 0 than this, for one SD of the trait, is only a flat one.
const FLAT_SLOPE: f64 = 0.25;
/// A longer form is shown by its first few names.
const MOST_TYPED: usize = 12;

/// `se` is NaN where it isn't known, and then the slope's size decides.
pub fn is_clearly_negative(slope: f64, se: f64, sd: f64) -> bool {
    slope * sd <= -FLAT_SLOPE && (se.is_nan() || slope + 2.0 * se < 0.0)
}

#[derive(Default)]
pub struct Origin {
    pub booklets: Option<Booklets>,
    pub groups: Option<Groups>,
    /// The standard error of each entry's slope. It may be empty if no slope is negative.
    pub slope_errors: Vec<f64>,
    /// That the model gives some items an answer which they don't seem to have.
    pub unreached_answers: Option<Caution>,
}

/// Signs that nobody was given all the items.
#[derive(Clone)]
pub struct Booklets {
    /// How many people answered each entry.
    pub sizes: Vec<f64>,
    /// The items that most people were given. Only a fit knows them.
    pub commonest: Vec<Arc<str>>,
}

/// Of a fit with several groups, whose first is the bank's population.
pub struct Groups {
    pub label: Label,
    /// Of the first two, in quotes.
    pub names: [String; 2],
    pub second: Population,
}

impl Bank {
    /// The code for its table.
    fn table_code(&self) -> String {
        format!("{}{}", self.label.code(), if self.is_table { "" } else { ".items" })
    }

    /// Follows a sentence about the bank's population.
    pub fn name_population(&self, page: &mut Page) {
        let Some(Groups { label, names: [first, other], second }) = &self.origin.groups else { return };
        let [mean, sd] = [second.mean, second.sd].map(|it| self.levels(Digits::default()).show(it));
        page.say(text!(
            "That population is the group {first} of `{label}` alone, and not all the people in the fit.⟦ For the group \
             {other}, give the bank as `[{}, trait_mean = {mean}, trait_sd = {sd}]`.⟧",
            self.table_code()
        ));
    }

    fn several_booklets(&self) -> Option<Caution> {
        let Booklets { sizes, commonest } = self.origin.booklets.as_ref()?;
        let seen = match commonest.is_empty() {
            false => text!(
                "Nobody answered all {} of `{}`, so these raw scores are those of a test that nobody took.",
                counted(self.k(), "item"),
                self.label
            ),
            true => {
                let counted = self.entries.iter().zip(sizes).filter(|own| own.0.coded.is_some());
                let (fewest, most) = extremes(&Vec::from_iter(counted.map(|own| *own.1)))?;
                text!(
                    "The items of `{}` were answered by {} to {} people each (its `n`), as when they come from several \
                     booklets. If they do, these raw scores are those of a test that nobody took.",
                    self.label,
                    count(fewest as usize),
                    count(most as usize)
                )
            }
        };
        let (which, names) = match commonest.len() {
            1..=MOST_TYPED => (
                "For the commonest form, the bank is",
                Vec::from_iter(commonest.iter().map(|name| quoted(name))),
            ),
            _ => {
                let first = commonest.iter().chain(self.names()).take(2).map(|name| quoted(name));
                ("List all their names, as in", first.chain(["...".into()]).collect())
            }
        };
        let text = text!(
            "{seen} Use only the items of one form.⟦ {which} `{} where item in [{}]`.⟧",
            self.table_code(),
            names.join(", ")
        );
        Some(Caution { code: "several_booklets", text })
    }

    /// Items that count toward a raw score although a higher answer to them means less of the trait.
    pub fn check_slopes(&self, page: &mut Page) {
        let (mut reversed, mut weak) = (vec![], vec![]);
        for (row, entry) in self.entries.iter().enumerate() {
            let se = self.origin.slope_errors.get(row).copied().unwrap_or(f64::NAN);
            match entry.coded.as_ref().map_or(0.0, |own| own.item.slope) {
                slope if is_clearly_negative(slope, se, self.population.sd) => reversed.push(&entry.name),
                ..0.0 => weak.push(&entry.name),
                _ => {}
            }
        }
        let (n, it) = (reversed.len(), agree(reversed.len(), "it", "them"));
        page.caution((n > 0).then(|| Caution {
            code: "reversed_item",
            text: text!(
                "{} {} a negative slope, so a higher answer to {it} adds to the raw score but points to a lower θ. Reverse \
                 or rekey {it} and fit the model again, or leave {it} out of the bank.",
                named(reversed),
                agree(n, "has", "have")
            ),
        }));
        if let n @ 1.. = weak.len() {
            page.note(text!(
                "{} {} a slope that is negative, but too small or too uncertain to show a wrong key. Such a weak item adds \
                 mostly error to the raw score.",
                named(weak),
                agree(n, "has", "have")
            ));
        }
    }

    /// Says how raw scores treat the items that have no parameters.
    pub fn raw_score_notes(&self, page: &mut Page) {
        self.note_assumed_model(page);
        let idle = self.entries.iter().filter(|entry| entry.coded.is_none());
        let (constant, unknown): (Vec<&Entry>, Vec<&Entry>) =
            idle.partition(|entry| entry.constant.is_some());
        if let n @ 1.. = constant.len() {
            page.note(text!(
                "In `{}`, {} {} no parameters, because everyone gave the same answer. Every raw score here counts {} for {}.",
                self.label,
                named(constant.iter().map(|entry| &entry.name)),
                agree(n, "has", "have"),
                exact(self.constant_score()),
                agree(n, "it", "them")
            ));
        }
        let (n, it) = (unknown.len(), agree(unknown.len(), "it", "them"));
        page.caution((n > 0).then(|| Caution {
            code: "constant_item",
            text: text!(
                "In `{}`, {} {} no parameters, so the raw scores here, from {}, don't count {it}. People's totals and any \
                 cut score must leave {it} out too⟦, which `without` can do⟧.",
                self.label,
                named(unknown.iter().map(|entry| &entry.name)),
                agree(n, "has", "have"),
                self.raw_range()
            ),
        }));
    }

    /// For a result that takes all the items to be one test.
    pub fn check_form(&self, page: &mut Page) {
        page.caution(self.several_booklets());
        page.caution(self.origin.unreached_answers.clone());
        self.raw_score_notes(page);
    }
}
