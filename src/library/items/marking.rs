//! Marking responses right or wrong.

use super::key::{self, Answer, Entry};
use super::{MOST_NAMED, for_items, scored_table, scored_type};
use crate::data::{Categories, Cells, MISSING_BYTE, MISSING_CODE, Rows, Table};
use crate::library::prelude::*;
use crate::value::{Value, show};

builtins! {
    /// Marks each response against a key: 1 if it is right, and 0 if not.
    ///
    /// Use it on a multiple-choice test before `total`, `alpha` or `item_analysis`. An omitted answer is wrong, but
    /// someone who answered nothing has no marks at all. In the key, "B|C" accepts both, and "*" credits everyone.
    /// Capital and small letters count alike.
    #[search("score.multiple.choice", "score", "grade", "answer key", "multiple choice", "key2binary", "marking")]
    #[related(total, item_analysis, distractors, alpha)]
    #[example("mark([q1 = [\"A\", \"B\", \"A\"], q2 = [\"C\", \"C\", missing], q3 = [\"B\", \"D\", \"A\"]], key=\"ACD\")")]
    #[example("total(mark([q1 = [1, 2, 1], q2 = [3, 4, 2]], key=[\"1\", \"3|4\"]))")]
    mark {
        /// With the right answers in the order of the items.
        fn(
            /// What each person chose, such as `q1..q20`.
            responses: Table,
            /// The right answers: a text such as `"ABDC"`, a list, or a table of one row with the items' names.
            key: Named<Setting<Values>>,
        ) -> Noted<Told<Table>> as marked_type {
            Sheets::in_order(&responses, &key)?.told()
        }

        /// With the right answers in a table of one row, under the items' names.
        fn(responses: Table, key: Named<Setting<Table>>) -> Noted<Told<Table>> as marked_type {
            Sheets::by_name(&responses, &key)?.told()
        }
    }
}

fn marked_type(call: &CallTypes) -> Result<Type, Fault> {
    key::check(call).map(|()| scored_type(call, "responses", |_| false))
}

/// The responses to one item, as places among its possible answers. Any other code is an omission.
pub struct Choices {
    pub codes: Arc<Vec<u32>>,
    pub answers: Vec<Answer>,
}

impl Choices {
    pub fn of(cells: &Cells) -> Self {
        let (codes, values): (_, Vec<Cell>) = match cells {
            Cells::Texts(codes, texts) if texts.len() <= codes.len() => {
                (codes.clone(), texts.iter().cloned().map(Cell::Text).collect())
            }
            Cells::Bytes(bytes) => {
                let given = || bytes.iter().map(|&byte| if byte == MISSING_BYTE { 0 } else { byte });
                let (low, high) = (given().min().unwrap_or(0), given().max().unwrap_or(0));
                let code =
                    |&byte: &i8| if byte == MISSING_BYTE { MISSING_CODE } else { byte.abs_diff(low).into() };
                (
                    Arc::new(bytes.iter().map(code).collect()),
                    (low..=high).map(|byte| Cell::Number(byte.into())).collect(),
                )
            }
            _ => {
                let Categories { codes, values } = Categories::of(cells);
                (Arc::new(codes), values)
            }
        };
        Self { codes, answers: values.iter().map(Answer::of).collect() }
    }

    fn marks(&self, entry: &Entry) -> Vec<i8> {
        let omitted = i8::from(matches!(entry, Entry::Everyone));
        let marks: Vec<i8> =
            self.answers.iter().map(|answer| entry.accepts(answer).into()).chain([omitted]).collect();
        self.codes.iter().map(|&code| marks[(code as usize).min(marks.len() - 1)]).collect()
    }

    fn has(&self, wanted: &Answer) -> bool {
        self.marks(&Entry::AnyOf(vec![wanted.clone()])).contains(&1)
    }
}

/// Everyone's responses, with the key.
pub struct Sheets {
    pub names: Vec<Arc<str>>,
    pub responses: Vec<Cells>,
    pub rows: Rows,
    pub key: Vec<Entry>,
}

impl Sheets {
    pub fn in_order(responses: &Labelled<Table>, key: &Column) -> Result<Self, Fault> {
        Self::new(responses, |names| key::in_order(&key.cells(), names, &responses.label))
    }

    pub fn by_name(responses: &Labelled<Table>, key: &Table) -> Result<Self, Fault> {
        Self::new(responses, |names| key::by_name(key, names))
    }

    fn new(
        table: &Labelled<Table>,
        key: impl Fn(&[Arc<str>]) -> Result<Vec<Entry>, Fault>,
    ) -> Result<Self, Fault> {
        let (names, rows): (Vec<Arc<str>>, _) =
            (table.names().map(Arc::from).collect(), table.rows().clone());
        let key = key(&names)?;
        let responses = for_items(names.len(), rows.count(), |item| table.column(item).column.cells());
        for ((entry, name), cells) in key.iter().zip(&names).zip(&responses) {
            entry.must_suit(name, cells)?;
        }
        Ok(Self { names, responses, rows, key })
    }

    /// The places of the people who answered nothing.
    fn blank(&self) -> Vec<usize> {
        let Some((first, others)) = self.responses.split_first() else { return vec![] };
        let answered = first.present();
        let is_blank =
            |&place: &usize| !answered[place] && others.iter().all(|cells| cells.get(place) == Cell::Missing);
        (0..answered.len()).filter(is_blank).collect()
    }

    pub fn marks(&self) -> Vec<Cells> {
        let blank = self.blank();
        for_items(self.names.len(), self.rows.count(), |item| {
            let mut marks = Choices::of(&self.responses[item]).marks(&self.key[item]);
            blank.iter().for_each(|&place| marks[place] = MISSING_BYTE);
            Cells::Bytes(Arc::new(marks))
        })
    }

    /// A note on the answers in the key that nobody gave.
    pub fn unchosen(&self) -> Option<String> {
        let unchosen = for_items(self.names.len(), self.rows.count(), |item| {
            let choices = Choices::of(&self.responses[item]);
            let unchosen = self.key[item].answers().iter().filter(|answer| !choices.has(answer));
            unchosen
                .map(|answer| format!("{} for {}", quoted(&answer.shown), spoken(&self.names[item])))
                .collect::<Vec<_>>()
        })
        .concat();
        (!unchosen.is_empty() && self.rows.count() > 0).then(|| {
            format!(
                "Nobody chose the key's {}. Check that the key is right, and written as the responses are.",
                some_of(unchosen.iter(), MOST_NAMED)
            )
        })
    }

    fn told(self) -> <Noted<Told<Table>> as Output>::Rust {
        let notes = Vec::from_iter(self.unchosen());
        let marked = scored_table(&self.names, self.marks(), &self.rows);
        let marked = told(marked.clone(), move |page: &mut Page| {
            show::value(&Value::Table(marked.clone()), page);

            if let blank @ 1.. = self.blank().len() {
                let have = agree(blank, "has", "have");
                page.note(format!("{} answered nothing, and so {have} no marks.", counted(blank, "person")));
            }
        });
        (marked, notes)
    }
}
