//! A bank of items with known parameters, and the columns that store it. `docs/banks.md` describes the format.

use super::bank_reader;
use super::origin::{Booklets, Origin};
use crate::data::names::NameIndex;
use crate::library::latent::irt::Calibration;
use crate::library::prelude::*;
use crate::stats::bank::{CodedItem, Form, Population};
use crate::stats::irt::{Curves, Item};

choice! {
    pub enum ItemModel {
        Rasch = "rasch",
        TwoParameter = "2pl",
        ThreeParameter = "3pl",
        Graded = "graded",
        PartialCredit = "pcm",
        GeneralisedPartialCredit = "gpcm",
        RatingScale = "rsm",
    }
}

impl ItemModel {
    pub fn named(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|model| model.word().eq_ignore_ascii_case(word.trim()))
    }

    pub fn is_dichotomous(self) -> bool {
        matches!(self, Self::Rasch | Self::TwoParameter | Self::ThreeParameter)
    }

    /// The same model with a slope of its own for each item.
    pub fn with_slopes(self) -> Self {
        match self {
            Self::Rasch => Self::TwoParameter,
            Self::PartialCredit | Self::RatingScale => Self::GeneralisedPartialCredit,
            other => other,
        }
    }

    /// Whether it fixes every slope at 1.
    pub fn is_rasch(self) -> bool {
        self.with_slopes() != self
    }

    pub fn curves(self) -> Curves {
        match self.with_slopes() {
            Self::GeneralisedPartialCredit => Curves::PartialCredit,
            _ => Curves::Graded,
        }
    }
}

/// One row of a bank.
#[derive(Clone)]
pub struct Entry {
    pub name: Arc<str>,
    pub model: ItemModel,
    /// `None` for an item that was left out of its model.
    pub coded: Option<CodedItem>,
    /// For an item that was left out because everyone gave one answer. Raw scores still count that answer.
    pub constant: Option<CodedItem>,
}

impl Entry {
    /// An item without parameters, with the answer that everyone gave if that is known.
    pub fn left_out(name: Arc<str>, model: ItemModel, answer: Option<i8>) -> Self {
        let certain = |answer| CodedItem { item: Item::new(Curves::Graded, 1.0, &[]), codes: vec![answer] };
        Self { name, model, coded: None, constant: answer.map(certain) }
    }
}

/// As a parameter, it takes a fit or a table.
#[derive(Clone)]
pub struct Bank {
    pub label: Label,
    pub entries: Arc<[Entry]>,
    pub population: Population,
    /// Whether its table has items with several thresholds and doesn't say what model they follow.
    pub is_model_assumed: bool,
    /// Whether it was read from a table, which a script can add columns to.
    pub is_table: bool,
    pub origin: Arc<Origin>,
}

impl Param for Bank {
    type Rust = Self;
    const SPEC: Spec =
        Spec::of(Accepts::TableOr(<Calibration as Output>::DECLARATION.expect("a fit is a result")))
            .role(Role::Setting);
    const DOC: &'static str = "The items' parameters: a fit from `irt`, or a table such as its `.items`.";

    fn take(argument: Argument) -> Result<Self, Fault> {
        match &argument.value {
            Value::Record(fit) => {
                let fit = fit.downcast::<Calibration>();
                let fit = fit.if_sound().map_err(|fault| in_fit(fault, &argument.label()))?;
                Ok(Self { label: argument.label(), origin: fit.origin().into(), ..fit.bank() })
            }
            _ => bank_reader::read(&argument.table(), argument.label()),
        }
    }
}

/// A call may take two fits, so a refusal says which it means.
fn in_fit(fault: Fault, fit: &Label) -> Fault {
    let message = format!("In `{fit}`, {}", uncapitalized(&fault.message));
    Fault { message, ..fault }.help(format!("Print `{fit}` to see what to do about it."))
}

impl Bank {
    /// The names of [`Self::scale_columns`].
    pub const SCALE_COLUMNS: [&str; 4] = ["lowest", "highest", "trait_mean", "trait_sd"];

    pub fn new(label: Label, entries: Vec<Entry>, population: Population) -> Self {
        let (entries, origin) = (entries.into(), Arc::default());
        Self { label, entries, population, is_model_assumed: false, is_table: false, origin }
    }

    /// Those that have parameters.
    pub fn items(&self) -> impl Iterator<Item = &CodedItem> + Clone {
        self.entries.iter().filter_map(|entry| entry.coded.as_ref())
    }

    /// The names of [`Self::items`].
    pub fn names(&self) -> impl Iterator<Item = &Arc<str>> {
        self.entries.iter().filter(|entry| entry.coded.is_some()).map(|entry| &entry.name)
    }

    /// The test that is made of all its items. Those with a constant score come last.
    pub fn form(&self) -> Form<'_> {
        let constants = self.entries.iter().filter_map(|entry| entry.constant.as_ref());
        Form { items: self.items().chain(constants).collect() }
    }

    /// What the items with one answer add to everyone's raw score.
    pub fn constant_score(&self) -> f64 {
        self.entries.iter().flat_map(|entry| &entry.constant).map(|own| f64::from(own.lowest())).sum()
    }

    /// The entry of each of `names`, if it has one. A name in the bank may be written as a script would write it.
    pub fn find(&self, names: &[Arc<str>]) -> Vec<Option<&Entry>> {
        let (own, given) = (self.entries.iter().map(|entry| &*entry.name), names.iter().map(|name| &**name));
        let (own, given) = (NameIndex::new(own), NameIndex::new(given));
        let mut found: Vec<Option<&Entry>> = vec![None; names.len()];
        for entry in self.entries.iter() {
            if let [place] = given.find(&entry.name) {
                found[*place] = Some(entry);
            }
        }
        // Where several entries come near a name, the closest is meant.
        let closest = |(name, near): (&Arc<str>, _)| match own.find(name) {
            [place] => Some(&self.entries[*place]),
            _ => near,
        };
        names.iter().zip(found).map(closest).collect()
    }

    /// The lowest code of the items that have steps. `b1` is the step to the code above it.
    fn first_code(&self) -> Option<i8> {
        let stepped = self.entries.iter().filter(|entry| !entry.model.is_dichotomous());
        stepped.filter_map(|entry| Some(entry.coded.as_ref()?.lowest())).min()
    }

    /// The names of the columns of thresholds, and for each entry the place among them of each of its own.
    pub fn threshold_layout(&self) -> (Vec<String>, Vec<Vec<usize>>) {
        let first = self.first_code();
        let places = |entry: &Entry| match (&entry.coded, first) {
            (None, _) => vec![],
            (Some(coded), Some(first)) if !entry.model.is_dichotomous() => {
                coded.codes[1..].iter().map(|code| usize::from(code.abs_diff(first)) - 1).collect()
            }
            _ => vec![0],
        };
        let places: Vec<Vec<usize>> = self.entries.iter().map(places).collect();
        let names = match places.iter().flatten().max().filter(|_| first.is_some()) {
            Some(last) => (1..=last + 1).map(|step| format!("b{step}")).collect(),
            None => vec!["b".into()],
        };
        (names, places)
    }

    fn numbers(&self, name: &str, figure: &dyn Fn(usize, &CodedItem) -> f64) -> NamedColumn {
        let cell = |(row, entry): (usize, &Entry)| {
            Number::cell(entry.coded.as_ref().map_or(f64::NAN, |coded| figure(row, coded)))
        };
        NamedColumn::new(name, Cells::collect(Kind::Number, self.entries.iter().enumerate().map(cell)))
    }

    /// `item`, `model`, `a`, the thresholds, and `c` if some item is a 3PL one.
    pub fn parameter_columns(&self) -> Vec<NamedColumn> {
        let texts = |name: &str, text: fn(&Entry) -> Arc<str>| {
            NamedColumn::new(name, Cells::collect(Kind::Text, self.entries.iter().map(text).map(Cell::Text)))
        };
        let mut columns = vec![
            texts("item", |entry| entry.name.clone()),
            texts("model", |entry| entry.model.word().into()),
            self.numbers("a", &|_, coded| coded.item.slope),
        ];
        let (names, places) = self.threshold_layout();
        for (place, name) in names.iter().enumerate() {
            columns.push(self.numbers(name, &|row, coded| {
                let own = places[row].iter().position(|&own| own == place);
                own.and_then(|own| coded.item.thresholds().nth(own)).unwrap_or(f64::NAN)
            }));
        }
        if self.entries.iter().any(|entry| entry.model == ItemModel::ThreeParameter) {
            columns.push(self.numbers("c", &|_, coded| coded.item.guessing));
        }
        columns
    }

    /// The items' codes and the trait's distribution. They are plain numbers, which no spreadsheet takes for dates.
    pub fn scale_columns(&self) -> Vec<NamedColumn> {
        let ([lowest, highest, mean, sd], rows) = (Self::SCALE_COLUMNS, self.entries.len());
        let ends = |name: &str, end: fn(&CodedItem) -> i8| {
            let cell = |entry: &Entry| {
                Number::cell(
                    entry.coded.as_ref().or(entry.constant.as_ref()).map_or(f64::NAN, |own| end(own).into()),
                )
            };
            NamedColumn::new(name, Cells::collect(Kind::Number, self.entries.iter().map(cell)))
        };
        vec![
            ends(lowest, CodedItem::lowest),
            ends(highest, CodedItem::highest),
            NamedColumn::new(mean, vec![self.population.mean; rows]),
            NamedColumn::new(sd, vec![self.population.sd; rows]),
        ]
    }

    /// The items of several booklets keep their `n`, so that they aren't later taken for one test.
    pub fn table(&self) -> Table {
        let sizes = |booklets: &Booklets| self.numbers("n", &|row, _| booklets.sizes[row]);
        let sizes = Vec::from_iter(self.origin.booklets.as_ref().map(sizes));
        Table::new([self.parameter_columns(), sizes, self.scale_columns()].concat())
    }

    /// The columns that every bank's table starts with. Numbers follow them.
    pub fn first_columns() -> [(String, Content); 3] {
        [("item", Kind::Text), ("model", Kind::Text), ("a", Kind::Number)]
            .map(|(name, kind)| (name.into(), Content::of(kind)))
    }
}
