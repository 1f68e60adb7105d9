//! Questions on which any number of choices can be ticked.

mod finding;

use foldhash::{HashMap, HashSet};

use super::recoding::folded;
use super::source::{free_name, trusted};
use super::translation::known;
use super::values::{CheckedValues, different_values};
use crate::diagnostic::misspelling;
use crate::library::prelude::*;
use crate::syntax::is_plain_name;
use crate::value::Known;
use crate::value::lists::generated;

/// More different choices than this are people's own words.
const MOST_FOUND: usize = 100;

choice! { enum Empty { Missing = "missing", No = "no" } }

builtins! {
    /// A column of true and false for each choice of a question on which people tick all that apply.
    ///
    /// It reads the lists that Qualtrics, Google Forms and Microsoft Forms export, and says which choices it found.
    /// A comma may be part of a choice, so check them, and give `choices` if they are wrong or if people could add
    /// their own words. An empty cell is missing for every choice, since the person may never have seen the
    /// question; `empty="no"` counts it as nothing ticked.
    #[search("tick all that apply", "select all that apply", "multiple response", "checkbox", "get_dummies")]
    #[related(contains, freq, total)]
    #[example(
        "use [news = [\"Radio,Social media\", \"Social media\", \"Papers,Radio\"]]",
        "let source = ticked(news)",
        "sum(source.social_media)",
    )]
    #[example("ticked([\"Yes, often;Never\", \"my own words\"], choices=[\"Yes, often\", \"Never\"])")]
    #[unweighted]
    ticked {
        fn(
            /// The choices that each person ticked, in one cell.
            x: Lists,
            /// The choices that were offered. Without it, they are those that the column holds.
            choices: Option<Setting<Values>>,
            /// What an empty cell stands for.
            empty: Empty = "missing",
        ) -> Noted<Table> as ticked_type {
            let listed = choices.map(|choices| choices.cells());
            Choices::new(&x.label, x.known.as_deref(), listed.as_ref())?.table(&x, empty)?
        }
    }
}

struct Lists;

impl Param for Lists {
    type Rust = CheckedValues;
    const SPEC: Spec = RowByRow::<Column>::SPEC;

    fn take(argument: Argument) -> Result<CheckedValues, Fault> {
        CheckedValues::take(argument)
    }
}

fn ticked_type(call: &CallTypes) -> Result<Type, Fault> {
    let (label, listed) = (&call.arguments[0].label, known(call, "choices"));
    let Type::Column(content, rows) = call.ty("x").plain() else { return Ok(Type::Unknown) };
    if listed.is_none() && call.argument("choices").is_some() {
        let message = "`choices` names the new columns, so it must be written out as a list.";
        return Err(Fault::new(Code::WrongType, message));
    }
    if content.kind == Kind::Number {
        trusted(content)?;
    }
    let choices = Choices::new(label, content.known.as_deref(), listed.as_ref())?;
    let columns = choices.headers.iter().map(|header| (header.clone(), Content::of(Kind::Bool)));
    Ok(Type::Table(Arc::new(TableType::new(columns)), rows.clone()))
}

fn spelt(cell: &Cell) -> String {
    cell.text().map_or_else(|| literal(cell), String::from)
}

/// What stands between the commas and semicolons. A choice may be several such parts.
fn parts(text: &str) -> Vec<String> {
    text.split([',', ';']).map(folded).filter(|part| !part.is_empty()).collect()
}

#[derive(Clone)]
struct Choices {
    texts: Vec<String>,
    headers: Vec<Arc<str>>,
    places: HashMap<Vec<String>, usize>,
    /// The numbers of parts that choices have, from the most down.
    lengths: Vec<usize>,
    are_found: bool,
}

impl Choices {
    fn new(label: &Label, known: Option<&Known>, listed: Option<&Cells>) -> Result<Self, Fault> {
        let ask = "List the choices that were offered, as in `choices=[\"Radio\", \"Television\"]`.";
        let texts = match (listed, known) {
            (Some(listed), _) => different_values(listed).0.iter().map(spelt).collect(),
            (None, Some(known)) => known.memory.recall("ticked choices", || found_in(&known.cells)),
            (None, None) => {
                let message = format!("`{label}` is computed, so its choices aren't known before the run.");
                return Err(Fault::new(Code::WrongArguments, message).help(ask));
            }
        };
        let mut choices = Self {
            texts: vec![],
            headers: vec![],
            places: HashMap::default(),
            lengths: vec![],
            are_found: listed.is_none(),
        };
        let (stem, mut taken) = (if is_plain_name(label) { label } else { "choice" }, HashSet::default());
        for (parts, text) in texts.into_iter().map(|text| (parts(&text), text)) {
            if !parts.is_empty() && !choices.places.contains_key(&parts) {
                let header =
                    if text.parse::<i64>().is_ok() { format!("{stem}_{text}") } else { text.clone() };
                choices.headers.push(free_name(header, &mut taken));
                choices.lengths.push(parts.len());
                choices.places.insert(parts, choices.texts.len());
                choices.texts.push(text);
            }
        }
        choices.lengths.sort_unstable_by(|a, b| b.cmp(a));
        choices.lengths.dedup();
        match choices.texts.len() {
            0 => Err(Fault::undefined(format!("There are no choices to look for in `{label}`.")).help(ask)),
            found if choices.are_found && found > MOST_FOUND => Err(Fault::new(
                Code::OutOfRange,
                format!("`{label}` holds more than {MOST_FOUND} different answers, so some must be people's own words."),
            )
            .help(ask)),
            _ => Ok(choices),
        }
    }

    /// The choices in one list, and the parts that belong to none.
    fn read(&self, list: &str) -> (Vec<usize>, Vec<String>) {
        let (parts, mut at, mut ticked, mut others) = (parts(list), 0, vec![], vec![]);
        while at < parts.len() {
            let choice = |&length: &usize| Some((*self.places.get(parts.get(at..at + length)?)?, length));
            let found = self.lengths.iter().find_map(choice);
            match found {
                Some((choice, _)) => ticked.push(choice),
                None => others.push(parts[at].clone()),
            }
            at += found.map_or(1, |(_, length)| length);
        }
        (ticked, others)
    }

    fn table(&self, source: &CheckedValues, empty: Empty) -> Result<(Table, Vec<Prose>), Fault> {
        let rows = source.rows.clone().expect("the checker lets only columns through");
        generated(self.texts.len() as f64 * rows.count() as f64)?;
        let (lists, keys) = different_values(&source.cells);
        let (mut is_ticked, mut others) = (vec![vec![false; lists.len()]; self.texts.len()], vec![]);
        for (place, list) in lists.iter().enumerate() {
            let (ticked, own) = self.read(&spelt(list));
            ticked.into_iter().for_each(|choice| is_ticked[choice][place] = true);
            others.push(own);
        }
        let unticked = self.texts.iter().zip(&is_ticked).filter(|(_, lists)| !lists.contains(&true));
        unticked.into_iter().try_for_each(|(choice, _)| not_misspelt(choice, &others, &source.label))?;
        let column = |(header, lists): (&Arc<str>, &Vec<bool>)| {
            let tick =
                |&code: &u32| lists.get(code as usize).copied().or((empty == Empty::No).then_some(false));
            let column = Column::on(rows.clone(), Vec::from_iter(keys.codes.iter().map(tick)));
            NamedColumn { name: header.clone(), column, notation: Notation::Plain }
        };
        let table = Table::on(rows.clone(), self.headers.iter().zip(&is_ticked).map(column).collect());
        let has_others = |&&code: &&u32| others.get(code as usize).is_some_and(|own| !own.is_empty());
        let unlisted =
            others.iter().flatten().next().map(|first| (keys.codes.iter().filter(has_others).count(), first));
        Ok((table, self.notes(source, empty, unlisted)))
    }

    /// `unlisted` is the number of rows with words that are no choice, and the first such words.
    fn notes(&self, source: &CheckedValues, empty: Empty, unlisted: Option<(usize, &String)>) -> Vec<Prose> {
        let (label, blank) = (&source.label, source.cells.missing_count());
        let found = self.are_found.then(|| {
            let all = some_of(self.texts.iter().map(|choice| quoted(choice)), 20);
            text!("`{label}` has {}: {all}.", counted(self.texts.len(), "choice"))
        });
        let unlisted = unlisted.map(|(rows, first)| {
            let (rows, first) = (counted(rows, "row"), quoted(first));
            text!("In {rows}, `{label}` holds words that are none of the choices, such as {first}. They were passed over.")
        });
        let cells = counted(blank, "empty cell");
        let blank = (blank > 0).then(|| match empty {
            Empty::Missing => text!(
                "{cells} {} missing for every choice. ⟦If an empty cell means that nothing applied, add `empty=\"no\"`.⟧",
                agree(blank, "is", "are")
            ),
            Empty::No => text!("{cells} {} as nothing ticked.", agree(blank, "counts", "count")),
        });
        [found, unlisted, blank].into_iter().flatten().collect()
    }
}

/// Numbered choices go in the order of their numbers, and others as they first appear.
fn found_in(cells: &Cells) -> Vec<String> {
    let lists = Vec::from_iter(different_values(cells).0.iter().map(spelt));
    let mut seen = HashSet::default();
    let mut choices = finding::choices_in(&Vec::from_iter(lists.iter().map(String::as_str)));
    choices.retain(|choice| seen.insert(*choice));
    if choices.iter().all(|choice| choice.parse::<i64>().is_ok()) {
        choices.sort_by_key(|choice| choice.parse::<i64>().ok());
    }
    choices.into_iter().map(String::from).collect()
}

/// A choice that nobody ticked would give a column of false, even if it is only misspelt.
fn not_misspelt(choice: &str, others: &[Vec<String>], label: &str) -> Result<(), Fault> {
    let Some(near) = misspelling(&folded(choice), others.iter().flatten().map(String::as_str)) else {
        return Ok(());
    };
    let message =
        format!("`{label}` never holds the choice {}, but it does hold {}.", quoted(choice), quoted(near));
    Err(Fault::new(Code::UnknownValue, message)
        .help("Spell the choice as the data do. If they are two choices, list both."))
}
