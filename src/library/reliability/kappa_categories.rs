//! Brings the raters' columns onto one set of categories.

use super::agreement::one_rater;
use crate::diagnostic::nearest;
use crate::library::prelude::*;
use crate::stats::kappa::{Chance, Ratings, UNRATED};

/// A rater's name and ratings.
pub type Rater = (Label, Arc<Categories>);

pub struct Coded {
    pub names: Vec<Label>,
    /// The categories that were used, in ascending order.
    pub categories: Vec<Cell>,
    /// Their values or their places in the order given, unless they are only names.
    pub values: Option<Vec<f64>>,
    /// The number of categories in the order given, with any that nobody used.
    pub listed: Option<usize>,
    pub ratings: Ratings,
}

fn mixed_kinds(code: Code, text: &str, other: &str) -> Fault {
    Fault::new(code, format!("`{text}` holds text but `{other}` doesn't, so their ratings can never match."))
        .help("Put both in the same codes with `recode`.")
}

/// `needs` opens the sentence: `Weights need`.
pub fn unordered(code: Code, needs: &str, text: &str) -> Fault {
    Fault::new(code, format!("{needs} categories with an order, but `{text}` holds text."))
        .help(r#"List the categories from lowest to highest, as in `order=["low", "medium", "high"]`."#)
}

/// Checks the raters' columns before the run. `needs_order` names the option that needs ordered categories, if one does.
pub fn check_raters(call: &CallTypes, function: &str, needs_order: Option<&str>) -> Result<(), Fault> {
    let mut columns: Vec<(&Arc<str>, &Content)> = vec![];
    for argument in ["a", "b", "ratings"].into_iter().filter_map(|name| call.argument(name)) {
        match &argument.ty {
            Type::Column(content, _) => columns.push((&argument.label.typed, content)),
            Type::Table(table, _) if !table.open => {
                columns.extend(table.columns.iter().map(|(name, content)| (name, content)))
            }
            _ => return Ok(()),
        }
    }
    let wordy = columns.iter().find(|(_, content)| !content.is_numeric());
    let numeric = columns.iter().find(|(_, content)| content.kind != Kind::Text);
    match (call.argument("ratings"), wordy, numeric, needs_order) {
        (Some(ratings), ..) if columns.len() < 2 => {
            Err(one_rater(Code::WrongArguments, function, &ratings.label))
        }
        (_, Some((text, _)), Some((other, _)), _) => Err(mixed_kinds(Code::WrongType, text, other)),
        (_, Some((text, content)), _, Some(needs))
            if call.argument("order").is_none() && !content.is_ordered =>
        {
            Err(unordered(Code::WrongArguments, needs, text))
        }
        _ => Ok(()),
    }
}

pub fn raters(ratings: &Items) -> Vec<Rater> {
    let categories = ratings.columns.iter().map(|cells| Arc::new(Categories::of(cells)));
    (0..ratings.names.len()).map(|place| ratings.label_of(place)).zip(categories).collect()
}

fn is_word(cell: &Cell) -> bool {
    cell.number().is_nan()
}

/// Codes that number the distinct ones among `cells`. Yes, true and 1 are one category.
fn merged(cells: &[&Cell]) -> Categories {
    Categories::of(&match cells.iter().any(|cell| is_word(cell)) {
        true => Cells::collect(Kind::Text, cells.iter().map(|&cell| Cell::Text(spelled(cell)))),
        false => cells.iter().map(|cell| cell.number()).collect::<Vec<f64>>().into(),
    })
}

fn spelled(cell: &Cell) -> Arc<str> {
    cell.text().map_or_else(|| literal(cell).into(), Arc::from)
}

/// The place in `order` of each rater's each category in turn.
fn places(raters: &[Rater], used: &[&Cell], order: &Labelled<Column>) -> Result<Vec<f64>, Fault> {
    let listed: Vec<Cell> = order.cells().iter().collect();
    let all = merged(&listed.iter().chain(used.iter().copied()).collect::<Vec<_>>());
    let mut place_of = vec![None; all.values.len()];
    for (place, (cell, &code)) in listed.iter().zip(&all.codes).enumerate() {
        if *cell == Cell::Missing || place_of[code as usize].replace(place as f64 + 1.0).is_some() {
            let message = format!(
                "`order` names each category once, so it can't have {} in place {}.",
                literal(cell),
                place + 1
            );
            return Err(Fault::new(Code::OutOfRange, message));
        }
    }
    let owners = raters.iter().flat_map(|(name, own)| own.values.iter().map(move |cell| (name, cell)));
    let place = |((name, cell), &code): ((&Label, &Cell), &u32)| {
        place_of[code as usize].ok_or_else(|| {
            let near = cell.text().and_then(|text| nearest(text, listed.iter().filter_map(Cell::text)));
            let help = near
                .map_or("Add it to `order`.".into(), |near| format!("Is it the same as {}?", quoted(near)));
            Fault::new(
                Code::UnknownValue,
                format!("`{name}` holds {}, which isn't in `order`.", literal(cell)),
            )
            .help(help)
        })
    };
    owners.zip(&all.codes[listed.len()..]).map(place).collect()
}

/// The order that `category` has given the ratings, if the raters share one.
fn own_order(raters: &[Rater]) -> Option<Labelled<Column>> {
    let (label, first) = raters.first()?;
    let levels = first
        .levels
        .as_deref()
        .filter(|&levels| raters.iter().all(|(_, own)| own.levels.as_deref() == Some(levels)))?;
    let value = Column::new(Cells::collect(Kind::Text, levels.iter().cloned().map(Cell::Text)));
    Some(Labelled { label: label.clone(), value })
}

impl Coded {
    /// `if_alike` says what follows if all ratings are the same.
    pub fn new(
        raters: &[Rater],
        order: Option<Labelled<Column>>,
        chance: Chance,
        if_alike: &str,
    ) -> Result<Self, Fault> {
        let wordy = raters.iter().find(|(_, own)| own.values.iter().any(is_word));
        let numeric =
            raters.iter().find(|(_, own)| own.values.first().is_some_and(|cell| cell.text().is_none()));
        if let (Some((text, _)), Some((other, _))) = (wordy, numeric) {
            return Err(mixed_kinds(Code::Undefined, text, other));
        }
        let used: Vec<&Cell> = raters.iter().flat_map(|(_, own)| &own.values).collect();
        let order = order.or_else(|| own_order(raters));
        let shared = match &order {
            Some(order) => Categories::of(&places(raters, &used, order)?.into()),
            None => merged(&used),
        };
        if shared.values.len() < 2 {
            return Err(Fault::undefined(format!("Every rating is {}, so {if_alike}.", literal(used[0]))));
        }
        let mut categories = shared.values.clone();
        shared
            .codes
            .iter()
            .zip(&used)
            .rev()
            .for_each(|(&code, &cell)| categories[code as usize] = cell.clone());
        let n = raters[0].1.codes.len();
        let (mut codes, mut start) = (Vec::with_capacity(n * raters.len()), 0);
        for (_, own) in raters {
            let renumbered = &shared.codes[start..][..own.values.len()];
            codes.extend(
                own.codes.iter().map(|&code| renumbered.get(code as usize).copied().unwrap_or(UNRATED)),
            );
            start += own.values.len();
        }
        let values: Option<Vec<f64>> =
            (order.is_some() || wordy.is_none()).then(|| shared.values.iter().map(Cell::number).collect());
        let positions =
            values.clone().unwrap_or_else(|| (0..categories.len()).map(|place| place as f64).collect());
        let names = raters.iter().map(|(name, _)| name.clone()).collect();
        let listed = order.map(|order| order.len());
        Ok(Self { names, categories, values, listed, ratings: Ratings::new(codes, n, &positions, chance) })
    }
}
