//! Categories in an order of the user's own.

use foldhash::HashMap;

use super::recoding::{Recoding, literal};
use super::source::kind_in_words;
use super::translation::{Entries, known};
use crate::data::{Labels, MISSING_CODE};
use crate::library::prelude::*;
use crate::library::word_order::{by_numbers, by_words};

builtins! {
    /// Makes a column into categories that stand in an order of your own.
    ///
    /// The order holds in every table, plot and comparison, and in a regression the first category is the reference.
    /// A value that `order` doesn't list is an error. Without `order`, numbers ascend and take any labels from their
    /// file, words such as "low" and "high" take their usual order, and other text is alphabetical.
    #[search("factor", "as.factor", "relevel", "fct_relevel", "categorical", "reference category", "ordinal")]
    #[related(recode, band, freq, table1)]
    #[example("freq(category([\"drug\", \"placebo\", \"drug\"], order=[\"placebo\", \"drug\"]))")]
    #[example("freq(category([1, 2, 2, 1, 2], order=[1, 2], labels=[\"male\", \"female\"]))")]
    #[unweighted]
    category {
        fn(
            x: RowByRow<Column>,
            /// Every value that the data hold, from the first category to the last.
            order: Option<Entries>,
            /// What each is called. Values with the same label become one category.
            labels: Option<Entries>,
        ) -> Column as category_type {
            let (cells, own) = (x.cells(), x.labels());
            let levels = Levels::new(&cells, own.as_deref(), order.map(|it| it.cells()), labels.map(|it| it.cells()))?;
            Column::on(x.rows().clone(), levels.of(&cells, &x.label, x.rows())?)
        }
    }
}

struct Levels {
    /// Gives each value's place in `order`.
    recoding: Recoding,
    /// For each entry of `order`, its place in `names`.
    places: Vec<u32>,
    names: Vec<Arc<str>>,
}

impl Levels {
    fn new(
        cells: &Cells,
        own: Option<&Labels>,
        order: Option<Cells>,
        labels: Option<Cells>,
    ) -> Result<Self, Fault> {
        let order = order.map_or_else(|| Ok(usual_order(cells)), |order| in_values(order, cells, own))?;
        let name = |cell: Cell| match (own.and_then(|own| own.of_value(cell.number())), cell.text()) {
            (Some(name), None) | (_, Some(name)) => Arc::<str>::from(name),
            (None, None) => literal(&cell).into(),
        };
        let names: Vec<Arc<str>> = match labels {
            Some(labels) if labels.len() != order.len() => {
                let message = format!(
                    "`order` has {}, but `labels` has {}.",
                    counted(order.len(), "value"),
                    count(labels.len())
                );
                return Err(Fault::new(Code::RowsDiffer, message)
                    .help("Give a label for each value, in the same order."));
            }
            Some(labels) if labels.kind() != Kind::Text || labels.missing_count() > 0 => {
                return Err(Fault::new(Code::WrongType, "Each of the `labels` is text in quotes."));
            }
            Some(labels) => labels.iter().map(name).collect(),
            None => order.iter().map(name).collect(),
        };
        let (mut distinct, mut seen) = (vec![], HashMap::default());
        let mut place = |name: Arc<str>| {
            *seen.entry(name.clone()).or_insert_with(|| {
                distinct.push(name);
                distinct.len() as u32 - 1
            })
        };
        let places = names.into_iter().map(&mut place).collect();
        Ok(Self { recoding: Recoding::of_order(order)?, places, names: distinct })
    }

    fn of(&self, cells: &Cells, label: &str, rows: &Rows) -> Result<Cells, Fault> {
        let entries = self.recoding.entries(cells, label, Some(rows))?.into_iter();
        let codes = entries.map(|entry| self.places.get(entry as usize).copied().unwrap_or(MISSING_CODE));
        Ok(Cells::ordered(codes.collect(), self.names.clone()))
    }
}

/// `order` as values of the column. For labelled numbers, it may give their labels.
fn in_values(order: Cells, cells: &Cells, own: Option<&Labels>) -> Result<Cells, Fault> {
    if order.missing_count() > 0 {
        return Err(Fault::new(
            Code::OutOfRange,
            "`order` can't list `missing`, since a missing value has no category.",
        )
        .help("To make a category of it, give it a value first with `recode`."));
    }
    let numbers = |cell: Cell| {
        let called = own?.values.iter().filter(|(_, name)| Some(&**name) == cell.text());
        Some(Vec::from_iter(called.map(|(number, _)| *number))).filter(|found| !found.is_empty())
    };
    match (order.kind() == Kind::Text, cells.kind() == Kind::Text) {
        (true, true) | (false, false) => Ok(order),
        (true, false) if let Some(all) = order.iter().map(numbers).collect::<Option<Vec<_>>>() => {
            Ok(all.concat().into())
        }
        _ => {
            let [held, listed] = [cells.kind(), order.kind()].map(kind_in_words);
            Err(Fault::new(Code::WrongType, format!("The column holds {held}, but `order` lists {listed}."))
                .help("`order` takes the values as they are now, and `labels` what they are to be called."))
        }
    }
}

fn usual_order(cells: &Cells) -> Cells {
    let mut values = Categories::of(cells).values;
    let words =
        values.iter().map(Cell::text).collect::<Option<Vec<&str>>>().filter(|_| cells.levels().is_none());
    if let Some(order) = words.and_then(|words| by_words(&words).or_else(|| by_numbers(&words))) {
        values = order.into_iter().map(|place| values[place].clone()).collect();
    }
    Cells::collect(cells.kind(), values)
}

fn category_type(call: &CallTypes) -> Result<Type, Fault> {
    // Which label goes with which value would hang on the values that happen to occur.
    if call.argument("labels").is_some() && call.argument("order").is_none() {
        return Err(Fault::new(
            Code::WrongArguments,
            "`labels` needs `order`, which says what value each label is for.",
        )
        .help("For example: `order=[1, 2], labels=[\"male\", \"female\"]`."));
    }
    let (Some(x), Type::Column(content, rows)) = (call.argument("x"), call.ty("x").plain()) else {
        return Ok(Type::Unknown);
    };
    let unknown = Type::Column(Content { is_ordered: true, ..Content::of(Kind::Text) }, rows.clone());
    let [order, labels] = ["order", "labels"].map(|name| call.argument(name).map(|_| known(call, name)));
    let (Some(order), Some(labels)) =
        (order.map_or(Some(None), |it| it.map(Some)), labels.map_or(Some(None), |it| it.map(Some)))
    else {
        return Ok(unknown);
    };
    let cells = match (&content.known, &order) {
        (Some(known), _) => known.cells.clone(),
        (None, None) if labels.is_none() => return Ok(unknown),
        (None, _) => Cells::collect(content.kind, []),
    };
    let question = (
        "category",
        [&order, &labels].map(|it| it.as_ref().map(|it| Vec::from_iter(it.iter()))),
        x.label.to_string(),
    );
    let is_certain = call.certain(content).is_some();
    let names = || {
        let levels = Levels::new(&cells, content.labels.as_deref(), order.clone(), labels.clone())?;
        is_certain.then(|| levels.of(&cells, &x.label, &Rows::all(cells.len()))).transpose()?;
        Ok::<_, Fault>(levels.names)
    };
    let names = content
        .known
        .as_ref()
        .map_or_else(names, |known| known.memory.recall((question, is_certain), names))?;
    let levels = Cells::ordered((0..names.len() as u32).collect(), names);
    Ok(Type::Column(Content::known(levels, true).rearranged(), rows.clone()))
}
