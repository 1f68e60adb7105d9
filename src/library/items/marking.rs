//! Marking responses right or wrong.

use super::key::{self, Answer, Entry};
use super::versions::{Version, rows_of_key};
use super::{MOST_NAMED, for_items, scored_table, scored_type};
use crate::data::{MISSING_BYTE, MISSING_CODE};
use crate::library::prelude::*;
use crate::value::show;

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
    #[unweighted]
    mark {
        /// With the right answers in the order of the items.
        fn(
            /// What each person chose, such as `q1..q20`.
            responses: Table,
            /// The right answers: a text such as `"ABDC"`, a list, or a table of one row with the items' names.
            key: Named<Setting<Values>>,
        ) -> Noted<WithReading<Table>> as marked_type {
            Sheets::in_order(&responses, &key)?.with_reading()
        }

        /// With the right answers in a table, under the items' names. It has one row, or one for each version of the test.
        fn(responses: Table, key: Named<Setting<Table>>, version: Option<Version>) -> Noted<WithReading<Table>> as marked_type {
            Sheets::by_name(&responses, &key, version.as_ref())?.with_reading()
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
                let Categories { codes, values, .. } = Categories::of(cells);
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
    /// The key of the first person who has one.
    pub key: Vec<Entry>,
    /// The keys of any further versions, each with the places of its people.
    pub other_keys: Vec<(Vec<Entry>, Vec<usize>)>,
    /// The places of the people whose version is missing.
    keyless: Vec<usize>,
}

impl Sheets {
    pub fn in_order(responses: &Labelled<Table>, key: &Column) -> Result<Self, Fault> {
        Self::new(responses, |names| key::in_order(&key.cells(), names, &responses.label))
    }

    pub fn by_name(
        responses: &Labelled<Table>,
        key: &Table,
        version: Option<&Labelled<Column>>,
    ) -> Result<Self, Fault> {
        let Some(version) = version else {
            key::must_be_one_row(key.rows().count())?;
            return Self::new(responses, |names| key::by_name(key, 0, names));
        };
        let own_rows = rows_of_key(version, key, &Vec::from_iter(responses.names().map(Arc::from)))?;
        let people =
            |row: Option<usize>| Vec::from_iter((0..own_rows.len()).filter(|&place| own_rows[place] == row));
        let first = own_rows.iter().flatten().next().copied().unwrap_or(0);
        let mut sheets = Self::new(responses, |names| key::by_name(key, first, names))?;
        for row in (0..key.rows().count()).filter(|&row| row != first && own_rows.contains(&Some(row))) {
            let own = Self::new(responses, |names| key::by_name(key, row, names))?.key;
            sheets.other_keys.push((own, people(Some(row))));
        }
        Ok(Self { keyless: people(None), ..sheets })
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
        Ok(Self { names, responses, rows, key, other_keys: vec![], keyless: vec![] })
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
            let choices = Choices::of(&self.responses[item]);
            let mut marks = choices.marks(&self.key[item]);
            for (key, people) in &self.other_keys {
                let own = choices.marks(&key[item]);
                people.iter().for_each(|&place| marks[place] = own[place]);
            }
            blank.iter().chain(&self.keyless).for_each(|&place| marks[place] = MISSING_BYTE);
            Cells::Bytes(Arc::new(marks))
        })
    }

    /// A note on the answers in the key that nobody gave.
    pub fn unchosen(&self) -> Option<Prose> {
        let unchosen = for_items(self.names.len(), self.rows.count(), |item| {
            let choices = Choices::of(&self.responses[item]);
            let keys = std::iter::once(&self.key).chain(self.other_keys.iter().map(|(key, _)| key));
            let unchosen = keys.flat_map(|key| key[item].answers()).filter(|answer| !choices.has(answer));
            unchosen
                .map(|answer| text!("{} for {}", quoted(&answer.shown), spoken(&self.names[item])))
                .collect::<Vec<_>>()
        })
        .concat();
        (!unchosen.is_empty() && self.rows.count() > 0).then(|| {
            text!(
                "Nobody chose the key's {}. Check that the key is right, and written as the responses are.",
                Prose::some_of(unchosen.iter(), MOST_NAMED)
            )
        })
    }

    fn with_reading(self) -> <Noted<WithReading<Table>> as Output>::Rust {
        let mut notes = Vec::from_iter(self.unchosen());
        if let keyless @ 1.. = self.keyless.len() {
            let have = agree(keyless, "has", "have");
            notes.push(text!("{} {have} no version, and so {have} no marks.", counted(keyless, "person")));
        }
        let marked = scored_table(&self.names, self.marks(), &self.rows);
        let marked = with_reading(marked.clone(), move |page: &mut Page| {
            show::value(&Value::Table(marked.clone()), page);

            if let blank @ 1.. = self.blank().len() {
                let have = agree(blank, "has", "have");
                page.note(format!("{} answered nothing, and so {have} no marks.", counted(blank, "person")));
            }
        });
        (marked, notes)
    }
}
