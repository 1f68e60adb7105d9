//! Keying the items of a questionnaire.

use super::advice::not_standard_scores;
use super::{for_items, scored_table, scored_type};
use crate::arithmetic;
use crate::data::{Labels, MISSING_BYTE};
use crate::library::cautions::stray_value::missing_option;
use crate::library::columns::pooling::is_blank;
use crate::library::columns::recoding::Recoding;
use crate::library::columns::source::{Shape, kind_in_words};
use crate::library::columns::translation::{Entries, known};
use crate::library::prelude::*;
use crate::present::digits::in_full;

builtins! {
    /// The items of a questionnaire, checked against their answer scale and keyed to point the same way.
    ///
    /// Use it before `alpha`, `total` or `average`. The range is the answers that were offered, not those that
    /// happen to occur, and a value outside it, such as a 99 for "no answer", is an error. If the answers are
    /// words, list them in `answers` in place of a range. The items keep their names. For standard scores, which R
    /// calls `scale`, see `z`.
    #[formula("reversed = lowest + highest − X")]
    #[search("reverse items", "reverse.code", "keyed items", "likert", "questionnaire", "subscale")]
    #[related(reverse, total, average, alpha, z)]
    #[example(
        "use [calm = [1, 2, 3, 4, 5], happy = [2, 2, 4, 4, 5], tense = [5, 4, 3, 1, 2]]",
        "let mood = scale(calm..tense, range=1..5, reverse=[tense])",
        "total(mood)",
    )]
    #[example(
        "use [calm = [\"Often\", \"never\"], tense = [\"Never\", \"Sometimes\"]]",
        "scale(calm..tense, answers=[\"Never\", \"Sometimes\", \"Often\"], reverse=[tense])",
    )]
    #[advice(not_standard_scores)]
    #[unweighted]
    scale {
        /// For answers that are numbers.
        fn(
            /// The items, such as `q1..q10`.
            items: RowByRow<WithMissing<Items>>,
            /// The answers that were offered, such as `1..5`, or the lowest and the highest, such as `[0, 100]`.
            range: Named<List<Number>>,
            /// The items that are worded the other way, such as `[q3, q7]`.
            reverse: Option<Names>,
        ) -> Table as scale_type {
            scaled(&items, AnswerScale::new(&range)?, reverse)?
        }

        /// For answers that are words. Capitals and extra spaces don't matter, and a word that isn't listed is an error.
        fn(
            /// The items, such as `q1..q10`.
            items: RowByRow<Table>,
            /// Every answer that was offered, from the lowest to the highest.
            answers: Entries,
            /// The score of the first answer. Each later one scores 1 more.
            lowest: Named<Number> = 1,
            /// The items that are worded the other way, such as `[q3, q7]`.
            reverse: Option<Names>,
        ) -> Table as words_type {
            scored_words(&items, answers.cells(), lowest, reverse)?
        }
    }

    /// Turns an item round, so that its highest answer becomes its lowest.
    ///
    /// Use it for an item that is worded the other way from the rest. The range is the answers that were offered,
    /// not those that happen to occur. To reverse some items among several, use `scale`.
    #[formula("reversed = lowest + highest − X")]
    #[search("reverse score", "reverse code", "reverse scoring", "reflect", "flip", "invert")]
    #[related(scale, total)]
    #[example("reverse([3, 4, 5], range=1..5)")]
    #[unweighted]
    reverse {
        /// For each answer to an item.
        fn(
            x: RowByRow<WithMissing<Scores>>,
            /// The answers that were offered, such as `1..5`, or the lowest and the highest, such as `[0, 100]`.
            range: Named<List<Number>>,
        ) -> PerRow as reverse_type {
            let (range, rows, cells) = (AnswerScale::new(&range)?, x.column.rows(), x.column.cells());
            range.admit(&x.label, &cells, rows, false)?;
            Column::on(rows.clone(), range.reversed(&cells))
        }

        /// For one answer.
        fn(x: Number, range: Named<List<Number>>) -> Number as reverse_type {
            AnswerScale::new(&range)?.reversed_one(x)?
        }
    }
}

/// The lowest and highest answers that were offered.
#[derive(Clone, Copy)]
struct AnswerScale {
    low: f64,
    high: f64,
}

impl AnswerScale {
    fn new(range: &[f64]) -> Result<Self, Fault> {
        match *range {
            [low, .., high] if range.is_sorted_by(|a, b| a < b) => Ok(Self { low, high }),
            _ => Err(Fault::new(
                Code::OutOfRange,
                "`range` must run from the lowest answer up to the highest.",
            )
            .help("For answers from 1 to 5, write `range=1..5` or `range=[1, 5]`.")),
        }
    }

    /// The range of a call, if it is known before the run.
    fn known(call: &CallTypes) -> Result<Option<Self>, Fault> {
        match call.constant("range") {
            Some(Value::Column(range)) => Self::new(&range.cells().numbers()).map(Some),
            Some(_) => Self::new(&[]).map(Some),
            None => Ok(None),
        }
    }

    /// The items carry their range, from which `scales` finds floors and ceilings.
    fn noted_in(self, items: Table) -> Table {
        let labels = Labels { range: Some([self.low, self.high]), ..Labels::default() }.shared();
        Table::on(items.rows().clone(), items.columns().map(|item| item.labelled(labels.clone())).collect())
    }

    fn excludes(self, answer: f64) -> bool {
        answer < self.low || answer > self.high
    }

    fn outside(self, found: &str) -> Fault {
        let (low, high) = (exact(self.low), exact(self.high));
        Fault::new(Code::OutOfRange, format!("The answers run from {low} to {high}, but {found}."))
    }

    /// Refuses an answer outside the range in a row that counts.
    fn admit(self, name: &str, cells: &Cells, rows: &Rows, is_loaded: bool) -> Result<(), Fault> {
        if let Cells::Bytes(bytes) = cells {
            let (low, high) = (self.low.ceil() as i8, self.high.floor() as i8);
            let strays = |any, &byte: &i8| any | (byte != MISSING_BYTE) & ((byte < low) | (byte > high));
            if self.low <= 127.0 && !bytes.iter().fold(false, strays) {
                return Ok(());
            }
        }
        let answers = cells.numbers();
        let is_stray = |&place: &usize| !answers[place].is_nan() && self.excludes(answers[place]);
        let mut strays = (0..answers.len()).filter(is_stray);
        let Some(first) = strays.next() else { return Ok(()) };
        let (answer, row) = (in_full(answers[first]), rows.number(first));
        let more = match strays.count() {
            0 => String::new(),
            more => format!(", and is outside that range in {}", counted(more, "more row")),
        };
        let declare = match is_loaded {
            true => format!("add `{}` to the `load` line", missing_option(&answers[first..=first], [name])),
            false => "declare it with `missing=` and `missing_in=` when you load the file".into(),
        };
        Err(self.outside(&format!("`{name}` is {answer} in row {row}{more}")).help(format!(
            "If {answer} stands for no answer, {declare}. If not, correct the value or the range."
        )))
    }

    /// As [`Self::admit`], before the run.
    fn admit_known(self, call: &CallTypes, name: &str, content: &Content) -> Result<(), Fault> {
        let Some(known) = call.certain(content) else { return Ok(()) };
        let admit = || self.admit(name, &known.cells, &Rows::all(known.cells.len()), known.loaded);
        known.memory.recall(("answers between", self.low, self.high, name.to_string()), admit)
    }

    fn turned(self, answer: f64) -> f64 {
        // Halves keep the widest ranges from overflowing.
        let turned = arithmetic::difference(self.high, arithmetic::difference(answer, self.low));
        if turned.is_finite() { turned } else { 2.0 * (self.high / 2.0 - (answer / 2.0 - self.low / 2.0)) }
    }

    fn reversed_one(self, answer: f64) -> Result<f64, Fault> {
        match self.excludes(answer) {
            true => Err(self.outside(&format!("this one is {}", in_full(answer)))),
            false => Ok(self.turned(answer)),
        }
    }

    fn reversed(self, cells: &Cells) -> Cells {
        let is_byte = |end: f64| end.fract() == 0.0 && end.abs() <= 127.0;
        match cells {
            Cells::Bytes(bytes) if is_byte(self.low) && is_byte(self.high) => {
                let ends = (self.low as i8).wrapping_add(self.high as i8);
                let turned = |&byte: &i8| if byte == MISSING_BYTE { byte } else { ends.wrapping_sub(byte) };
                Cells::Bytes(Arc::new(bytes.iter().map(turned).collect()))
            }
            _ => {
                let turned =
                    |&answer: &f64| if self.excludes(answer) { f64::NAN } else { self.turned(answer) };
                cells.numbers().iter().map(turned).collect::<Vec<_>>().into()
            }
        }
    }
}

fn scaled(items: &Items, range: AnswerScale, reverse: Option<Names>) -> Result<Table, Fault> {
    let names = || items.names.iter().map(|name| &**name);
    let reversed = reverse.map_or(Ok(vec![]), |reverse| reverse.find(names(), &items.label))?;
    let rows = items.cases.rows();
    let keyed = for_items(items.columns.len(), rows.count(), |item| {
        let cells = &items.columns[item];
        range.admit(&items.names[item], cells, rows, false)?;
        Ok(match cells.kind() {
            _ if reversed.contains(&item) => range.reversed(cells),
            Kind::Number => cells.clone(),
            _ => Cells::Numbers(cells.numbers()),
        })
    });
    Ok(range.noted_in(scored_table(&items.names, keyed.into_iter().collect::<Result<_, Fault>>()?, rows)))
}

fn scoring(answers: Cells, lowest: f64) -> Result<Recoding, Fault> {
    if answers.kind() != Kind::Text || answers.len() < 2 || answers.missing_count() > 0 {
        return Err(Fault::new(
            Code::OutOfRange,
            "`answers` must list two or more words, from the lowest answer to the highest.",
        )
        .help(
            "Write it as `answers=[\"Never\", \"Sometimes\", \"Often\"]`. For numbers, give `range` instead.",
        ));
    }
    Recoding::of_answers(answers, lowest)
}

fn scored_words(
    items: &Labelled<Table>,
    answers: Cells,
    lowest: f64,
    reverse: Option<Names>,
) -> Result<Table, Fault> {
    let reversed = reverse.map_or(Ok(vec![]), |reverse| reverse.find(items.names(), &items.label))?;
    let range = AnswerScale { low: lowest, high: lowest + answers.len() as f64 - 1.0 };
    let (scoring, names, rows) =
        (scoring(answers, lowest)?, Vec::from_iter(items.names().map(Arc::from)), items.rows());
    let keyed = for_items(names.len(), rows.count(), |item| {
        let scores = scoring.cells(&items.column(item).column.cells(), &names[item], Some(rows))?;
        Ok(if reversed.contains(&item) { range.reversed(&scores) } else { scores })
    });
    Ok(range.noted_in(scored_table(&names, keyed.into_iter().collect::<Result<_, Fault>>()?, rows)))
}

fn words_type(call: &CallTypes) -> Result<Type, Fault> {
    let items = Shape::of(call, "items");
    let reversed = Names::of(call.constant("reverse")).find(items.ty.names(), &items.label)?;
    let answers = known(call, "answers");
    let scoring = answers.clone().map(|answers| scoring(answers, 1.0)).transpose()?;
    for (name, content) in &items.ty.columns {
        if content.kind != Kind::Text && !is_blank(content) {
            let message =
                format!("`answers` lists words, but `{name}` holds {}.", kind_in_words(content.kind));
            return Err(Fault::new(Code::WrongType, message)
                .help("For answers that are numbers, give `range` instead, as in `range=1..5`."));
        }
        if let Some((scoring, known)) = scoring.as_ref().zip(call.certain(content)) {
            let question = ("answers", Vec::from_iter(answers.iter().flat_map(Cells::iter)), name.clone());
            let rows = Rows::all(known.cells.len());
            known.memory.recall(question, || scoring.entries(&known.cells, name, Some(&rows)).map(drop))?;
        }
    }
    Ok(with_keying(scored_type(call, "items", |_| false), call, &["answers", "lowest"], &reversed))
}

fn scale_type(call: &CallTypes) -> Result<Type, Fault> {
    let (Type::Table(table, _), Some(items)) = (call.ty("items"), call.argument("items")) else {
        return Ok(Type::Unknown);
    };
    let reversed = Names::of(call.constant("reverse")).find(table.names(), &items.label)?;
    if let Some(range) = AnswerScale::known(call)? {
        table.columns.iter().try_for_each(|(name, content)| range.admit_known(call, name, content))?;
    }
    Ok(with_keying(scored_type(call, "items", |item| !reversed.contains(&item)), call, &["range"], &reversed))
}

/// Says how each item was keyed, so that a battery can tell when two of its scales key one item alike.
fn with_keying(scored: Type, call: &CallTypes, settings: &[&str], reversed: &[usize]) -> Type {
    let setting = |name: &&str| Some(Vec::from_iter(known(call, name)?.iter()));
    let settings = settings.iter().map(setting).collect::<Option<Vec<_>>>();
    let (Type::Table(table, rows), Some(items), Some(settings)) =
        (&scored, call.ty("items").table(), settings)
    else {
        return scored;
    };
    let keyed =
        table.columns.iter().zip(&items.columns).enumerate().map(|(place, ((name, own), (_, source)))| {
            let keying =
                Some((source.identity, format!("{settings:?} {}", reversed.contains(&place)).into()));
            (name.clone(), Content { keying, ..own.clone() })
        });
    Type::Table(Arc::new(TableType::new(keyed).open(table.open)), rows.clone())
}

fn reverse_type(call: &CallTypes) -> Result<Type, Fault> {
    if let (Some(range), Some(x)) = (AnswerScale::known(call)?, call.argument("x")) {
        match (x.ty.content(), x.constant.as_ref().and_then(Value::as_cell)) {
            (Some(content), _) => range.admit_known(call, &x.label, content)?,
            (_, Some(answer)) if call.is_certain => drop(range.reversed_one(answer.number())?),
            _ => {}
        }
    }
    Ok(Type::spread(Kind::Number, call.rows.clone()))
}
