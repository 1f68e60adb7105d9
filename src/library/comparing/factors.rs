//! The factors of an analysis of variance: columns that are crossed, and what repeated measures differ in.

use crate::data::names::first_free;
use crate::diagnostic::limits::{CROSSED_FACTORS, FACTORIAL_CELLS};
use crate::library::prelude::*;
use crate::library::refusals::must_have_groups;
use crate::text::Form;
use crate::value::show::spelled;

/// With more values than this, a column of numbers is likelier to be a measurement than a factor.
const FEW_LEVELS: usize = 8;

#[derive(Clone)]
pub struct Factor {
    pub label: Label,
    /// For an axis or a legend.
    pub title: String,
    pub levels: Vec<String>,
    /// Whether its levels say what they are without its name, as numbers and truths don't.
    pub has_words: bool,
    /// Whether its levels are the names of columns.
    has_columns: bool,
}

impl Factor {
    pub fn of(group: &Grouping) -> Self {
        let values = &group.categories.values;
        let levels = Vec::from_iter((0..values.len()).map(|place| super::groups::name_of(group, place)));
        let is_word = |(value, name): (&Cell, &String)| value.text().is_some() || *name != bare(value);
        let has_words = values.iter().zip(&levels).all(is_word);
        Self { label: group.label.clone(), title: group.title(), levels, has_words, has_columns: false }
    }

    fn repeated(name: &str, levels: Vec<String>) -> Self {
        let has_words = levels.iter().all(|level| level.parse::<f64>().is_err());
        Self { label: name.into(), title: name.into(), levels, has_words, has_columns: false }
    }

    pub fn of_columns(name: &str, columns: &[&str]) -> Self {
        Self { has_columns: true, ..Self::repeated(name, columns.iter().map(|&name| name.into()).collect()) }
    }

    /// A level as it stands in a sentence: `drug`, `dose 2`.
    pub fn tag(&self, level: usize) -> String {
        match &self.levels[level] {
            name if self.has_words => name.clone(),
            name if matches!(*self.label.form, Form::Name) => format!("{} {name}", self.label),
            name => format!("{}: {name}", self.label),
        }
    }

    /// To end a clause: `where dose is 2`, or `on week3`.
    pub fn case(&self, level: usize) -> String {
        let name = &self.levels[level];
        if self.has_columns { format!("on {name}") } else { format!("where {} is {name}", self.label) }
    }

    /// As `of=` takes it.
    pub fn typed(&self) -> String {
        match *self.label.form {
            Form::Name => spelled(&self.label),
            _ => quoted(&self.label),
        }
    }
}

/// The columns of an argument, each on the complete cases.
pub struct Columns<T> {
    pub label: Label,
    pub each: Vec<T>,
}

fn columns<T>(
    argument: Argument,
    one: impl Fn(Label, &Cells, Column, Arc<Cases>) -> T,
) -> Result<Columns<T>, Fault> {
    let (table, items) = (argument.table(), Items::take(argument)?);
    let each = table.columns().zip(&items.columns).map(|(named, cells)| {
        let (entry, typed) = (items.label.entry(&named.name), items.typed(&named.name));
        let label =
            Label { whole: entry.whole.or_else(|| (typed != *named.name).then(|| typed.into())), ..entry };
        one(label, cells, named.column, items.cases.clone())
    });
    Ok(Columns { each: each.collect(), label: items.label })
}

/// A table of any kinds, whose columns are factors.
pub struct Factors;

/// As [`Factors`], or a single column.
pub struct AnyFactors;

/// A table of numbers, whose columns are measures of the same people.
pub struct Measures;

impl Param for Factors {
    type Rust = Columns<Grouping>;
    const SPEC: Spec = Spec::of(Accepts::Table).complete().named();

    fn take(argument: Argument) -> Result<Self::Rust, Fault> {
        columns(argument, |label, cells, column, cases| Grouping {
            label,
            categories: Arc::new(Categories::of(cells)),
            value_labels: column.labels(),
            cases,
        })
    }
}

impl Param for AnyFactors {
    type Rust = Columns<Grouping>;
    const SPEC: Spec = Variables::SPEC.named();

    fn take(argument: Argument) -> Result<Self::Rust, Fault> {
        Factors::take(argument)
    }
}

impl Param for Measures {
    type Rust = Columns<Scores>;
    const SPEC: Spec = Items::SPEC;

    fn take(argument: Argument) -> Result<Self::Rust, Fault> {
        columns(argument, |label, cells, column, cases| Scores {
            label,
            values: cells.numbers(),
            cases,
            column,
        })
    }
}

/// Each factor's level in the cell at `place`, where the last factor varies fastest.
pub fn levels_of(mut place: usize, factors: &[Factor]) -> Vec<usize> {
    let mut levels = vec![0; factors.len()];
    for (level, factor) in levels.iter_mut().zip(factors).rev() {
        (*level, place) = (place % factor.levels.len(), place / factor.levels.len());
    }
    levels
}

/// `drug, female`.
pub fn cell_name(place: usize, factors: &[Factor]) -> String {
    let tags = factors.iter().zip(levels_of(place, factors)).map(|(factor, level)| factor.tag(level));
    Vec::from_iter(tags).join(", ")
}

/// ` where arm is drug and where sex is female`, or nothing if there are no factors.
pub fn cell_case(place: usize, factors: &[Factor]) -> String {
    let cases = factors
        .iter()
        .zip(levels_of(place, factors))
        .map(|(factor, level)| format!(" {}", factor.case(level)));
    Vec::from_iter(cases).join(" and")
}

pub fn cell_count(factors: &[Factor]) -> usize {
    factors.iter().fold(1, |cells: usize, factor| cells.saturating_mul(factor.levels.len()))
}

pub fn check_size(factors: &[Factor]) -> Result<(), Fault> {
    let message = match cell_count(factors) {
        _ if factors.len() > CROSSED_FACTORS => {
            format!("This analysis has {} factors, and the limit is {CROSSED_FACTORS}.", factors.len())
        }
        cells if cells > FACTORIAL_CELLS => {
            let sizes = factors
                .iter()
                .map(|factor| format!("`{}` has {}", factor.label, counted(factor.levels.len(), "level")));
            format!(
                "This analysis has more than {FACTORIAL_CELLS} means, which is the limit: {}.",
                listed(sizes, "and")
            )
        }
        _ => return Ok(()),
    };
    Err(Fault::new(Code::Limit, message))
}

/// Every combination of the groups' levels as one grouping, and its factors. No combination may be empty.
pub fn crossed(groups: &Columns<Grouping>, cases: &Arc<Cases>) -> Result<(Grouping, Vec<Factor>), Fault> {
    groups.each.iter().try_for_each(must_have_groups)?;
    let factors = Vec::from_iter(groups.each.iter().map(Factor::of));
    let with_advice = |fault: Fault, otherwise: &str| {
        let is_measured = |group: &&Grouping| {
            let values = &group.categories.values;
            values.len() > FEW_LEVELS && matches!(values[0], Cell::Number(_))
        };
        fault.help(groups.each.iter().find(is_measured).map_or(otherwise.into(), |group| {
            format!(
                "Each of the {} values of `{}` counts as a group. If it is a measurement, give it to `ancova` as a \
                 `covariate`, or to `regress`.",
                count(group.categories.values.len()),
                group.label
            )
        }))
    };
    check_size(&factors)
        .map_err(|fault| with_advice(fault, "Use fewer factors, or merge levels with `recode`."))?;
    let mut codes = vec![0; cases.n()];
    for Categories { codes: own, values, .. } in groups.each.iter().map(|group| &*group.categories) {
        codes.iter_mut().zip(own).for_each(|(code, own)| *code = *code * values.len() as u32 + own);
    }
    let names = (0..cell_count(&factors)).map(|place| Cell::Text(cell_name(place, &factors).into()));
    let categories = Categories { codes, values: names.collect(), levels: None };
    let empty = categories.counts().into_iter().enumerate().filter(|(_, size)| *size == 0);
    let empty = Vec::from_iter(empty.map(|(place, _)| format!("({})", cell_name(place, &factors))));
    if !empty.is_empty() {
        let message = format!(
            "An analysis of several factors needs cases in every combination of their levels, but {} of the {} {} \
             none: {}.",
            count(empty.len()),
            count(categories.values.len()),
            agree(empty.len(), "has", "have"),
            some_of(empty.iter(), 4),
        );
        let advice = "Merge levels with `recode`, leave one out with `where`, or use fewer factors.";
        return Err(with_advice(Fault::undefined(message), advice));
    }
    let categories = Arc::new(categories);
    Ok((
        Grouping { label: groups.label.clone(), categories, value_labels: None, cases: cases.clone() },
        factors,
    ))
}

/// What the factor of repeated measures is called if `within=` doesn't say.
pub fn unnamed_factor<'a>(taken: impl Iterator<Item = &'a str> + Clone) -> String {
    free_name("measure", taken)
}

/// `name`, with as many `_` after it as keep it apart from those `taken`.
pub fn free_name<'a>(name: &str, taken: impl Iterator<Item = &'a str> + Clone) -> String {
    let is_free = |name: &String| taken.clone().all(|own| !own.eq_ignore_ascii_case(name));
    first_free(name, |n| format!("{name}{}", "_".repeat(n)), is_free)
}

/// The factors that the columns `names` are the cells of. `sizes` is a table of one row, as `[time = 2, task = 3]` is.
pub fn within(names: &[&str], sizes: Option<&Table>, between: &[Factor]) -> Result<Vec<Factor>, Fault> {
    let taken = between.iter().map(|factor| &*factor.label);
    if names.len() < 2 {
        return Err(Fault::undefined("Repeated measures are two or more columns, but there is only one.")
            .help("To compare groups on one score, give it without square brackets."));
    }
    let Some(sizes) = sizes else {
        return Ok(vec![Factor::of_columns(&unnamed_factor(taken), names)]);
    };
    let how =
        "Give each repeated factor a name and its number of levels, as in `within=[time = 2, task = 3]`.";
    let mut factors = vec![];
    for NamedColumn { name, column, .. } in sizes.columns() {
        let size = if sizes.rows().count() == 1 { column.cells().get(0).number() } else { f64::NAN };
        if size.fract() != 0.0 || !(2.0..=names.len() as f64).contains(&size) {
            let message = format!("In `within=`, `{name}` must be a whole number from 2 to {}.", names.len());
            return Err(Fault::new(Code::OutOfRange, message).help(how));
        }
        if taken.clone().any(|own| own == &*name) {
            return Err(Fault::undefined(format!("`{name}` is in both `group=` and `within=`.")).help(how));
        }
        factors.push(Factor::repeated(&name, (1..=size as usize).map(|level| level.to_string()).collect()));
    }
    if cell_count(&factors) != names.len() {
        let (cells, given) = (count(cell_count(&factors)), names.len());
        let message =
            format!("The factors in `within=` make {cells} measures, but there are {given} columns.");
        return Err(Fault::undefined(message).help(how));
    }
    with_level_names(factors, names)
}

/// The words and numbers of a column's name: `easy`, `t` and `1` for `easy_t1` or `easyT1`.
fn pieces(name: &str) -> Vec<String> {
    let (mut pieces, mut last) = (Vec::<String>::new(), '_');
    for letter in name.chars() {
        let starts = !last.is_alphanumeric()
            || last.is_numeric() != letter.is_numeric()
            || (last.is_lowercase() && letter.is_uppercase());
        match pieces.last_mut() {
            _ if !letter.is_alphanumeric() => {}
            Some(piece) if !starts => piece.push(letter),
            _ => pieces.push(letter.into()),
        }
        last = letter;
    }
    pieces
}

/// Names the levels after the piece of the columns' names that changes with them. Names that plainly spell another
/// layout are refused, since every effect would then be a mixture of the ones that were meant.
fn with_level_names(mut factors: Vec<Factor>, names: &[&str]) -> Result<Vec<Factor>, Fault> {
    if let [only] = &factors[..] {
        return Ok(vec![Factor::of_columns(&only.label, names)]);
    }
    let all = Vec::from_iter(names.iter().map(|name| pieces(name)));
    let width = if all.iter().all(|own| own.len() == all[0].len()) { all[0].len() } else { 0 };
    let (mut sizes, mut misfits) = (vec![], 0);
    for position in 0..width {
        let mut words: Vec<String> = vec![];
        let mut code_of = |word: &String| {
            words.extend((!words.contains(word)).then(|| word.clone()));
            words.iter().position(|own| own == word)
        };
        let codes = Vec::from_iter(all.iter().filter_map(|own| code_of(&own[position])));
        if words.len() == 1 || words.len() == names.len() {
            continue;
        }
        sizes.push(words.len());
        let fits =
            |&at: &usize| (0..names.len()).all(|column| levels_of(column, &factors)[at] == codes[column]);
        match (0..factors.len()).find(fits) {
            Some(at) => factors[at] = Factor::repeated(&factors[at].label, words),
            None => misfits += 1,
        }
    }
    if misfits > 0 && sizes.iter().product::<usize>() == names.len() {
        let last = &factors[factors.len() - 1];
        let message = format!(
            "By `within=`, the first {} columns differ only in `{}`, and so on. But the columns' names ({}) show \
             another order.",
            last.levels.len(),
            last.label,
            some_of(names.iter().map(code), 6)
        );
        return Err(Fault::undefined(message)
            .help("Put the factor that changes from each column to the next last in `within=`, or reorder the columns."));
    }
    Ok(factors)
}
