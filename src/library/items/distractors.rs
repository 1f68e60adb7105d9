//! Who chose each option of a multiple-choice test.

use super::for_items;
use super::key::{self, Answer, Entry};
use super::marking::{Choices, Sheets};
use super::versions::Version;
use crate::data::text_order;
use crate::library::prelude::*;
use crate::stats::discrimination::{Choosers, MATERIAL_R, Standings, looks_right};
use crate::stats::totals::row_scores;

pub const OMITTED: &str = "omitted";

builtins! {
    /// Who chose each option of a multiple-choice test, and which key looks wrong.
    ///
    /// Use it before you hand back marks. It compares the top 27% by total score with the bottom 27%. The key
    /// should draw the upper group, and each wrong option (a distractor) the lower. A distractor whose choosers do
    /// clearly well on the other items suggests a wrong key, or an item with two good answers.
    #[search("distractor analysis", "distractorAnalysis", "distracters", "option analysis", "miskeyed", "foils")]
    #[related(mark, item_analysis)]
    #[example(
        "let q1 = [\"A\", \"A\", \"A\", \"A\", \"B\", \"A\", \"C\", \"B\"]",
        "let q2 = [\"C\", \"C\", \"C\", \"B\", \"C\", \"A\", \"A\", \"B\"]",
        "let q3 = [\"B\", \"B\", \"A\", \"B\", \"C\", \"C\", \"A\", missing]",
        "distractors([q1, q2, q3], key=\"ACB\")",
    )]
    #[noun("distractor analysis")]
    distractors {
        /// With the right answers in the order of the items.
        fn(
            /// What each person chose, such as `q1..q20`.
            responses: Table,
            /// The right answers, as `mark` takes them.
            key: Named<Setting<Values>>,
        ) -> Distractors as distractors_type {
            Distractors::new(Sheets::in_order(&responses, &key)?, &responses.label, None)?
        }

        /// With the right answers in a table, under the items' names. The people must all have the same version.
        fn(responses: Table, key: Named<Setting<Table>>, version: Option<Version>) -> Distractors as distractors_type {
            let sheets = Sheets::by_name(&responses, &key, version.as_ref())?;
            version.iter().try_for_each(|version| one_version(&sheets, version))?;
            Distractors::new(sheets, &responses.label, None)?
        }
    }
}

/// An option's letter means something else in each version.
pub fn one_version(sheets: &Sheets, version: &Labelled<Column>) -> Result<(), Fault> {
    let cells = version.cells();
    if sheets.other_keys.is_empty() && cells.missing_count() == 0 {
        return Ok(());
    }
    let first = cells.iter().find(|cell| *cell != Cell::Missing).map_or("...".into(), |cell| literal(&cell));
    let condition = format!("{} == {first}", version.label);
    Err(Fault::new(
        Code::RowsDiffer,
        "The options of an item differ between versions, so they can't be counted together.",
    )
    .help(format!("Look at one version at a time: add `where {condition}`.")))
}

pub fn distractors_type(call: &CallTypes) -> Result<Type, Fault> {
    key::check(call).and_then(|()| Distractors::ty(call))
}

pub struct Distractors {
    pub sheets: Sheets,
    pub cases: Arc<Cases>,
    pub standings: Standings,
    pub questions: Vec<Question>,
    /// Under a design: the p-value of each item's rival, if it has one, and the degrees of freedom.
    pub design: Option<(Vec<f64>, f64)>,
}

pub struct Question {
    pub name: Arc<str>,
    pub key: Entry,
    /// The options that somebody chose, in ascending order, and then the omissions if there are any.
    pub options: Vec<Chosen>,
    /// Everyone who earned the mark.
    pub right: Choosers,
}

pub struct Chosen {
    /// `None` for an omission.
    pub answer: Option<Answer>,
    pub is_right: bool,
    pub choosers: Choosers,
    pub rest_r: f64,
}

rows! {
    pub struct OptionRow {
        item: Text,
        option: Text,
        correct: Bool,
        n: Count,
        chosen: Proportion,
        upper: Proportion,
        lower: Proportion,
        option_rest: Coefficient,
    }
}

rows! {
    struct KeyRow {
        item: Text,
        key: Text,
        passed: Proportion,
        suspect: Option<Text>,
    }
}

result! {
    /// Who chose each option of each item.
    #[pictured]
    Distractors(it) {
        /// The number of people.
        n: Count = it.cases.n(),
        /// The number of items.
        k["n_items"]: Count = it.questions.len(),
        /// For each option, the share who chose it among everyone and in the upper and lower groups, and the
        /// correlation of choosing it with the total of the other items.
        options["table", "choices"]: TableOf<OptionRow> = it.option_rows(),
        /// Each item's key and share passed, and any wrong option that behaves like a right one.
        items["keys", "miskeyed"]: TableOf<KeyRow> = it.key_rows(),
    }
}

impl Chosen {
    pub fn shown(&self) -> &str {
        self.answer.as_ref().map_or(OMITTED, |answer| &answer.shown)
    }
}

/// Numbers by size, and then text in alphabetical order.
pub fn option_order(a: &Answer, b: &Answer) -> std::cmp::Ordering {
    let size = |answer: &Answer| answer.number.unwrap_or(f64::INFINITY);
    size(a).total_cmp(&size(b)).then_with(|| text_order(&a.folded, &b.folded))
}

/// Each answer once, in their order.
pub fn distinct<'a>(answers: impl Iterator<Item = &'a Answer>) -> Vec<&'a Answer> {
    let mut answers: Vec<&Answer> = answers.collect();
    answers.sort_by(|a, b| option_order(a, b));
    answers.dedup_by_key(|answer| &answer.folded);
    answers
}

impl Question {
    fn new(name: &Arc<str>, responses: &Cells, key: &Entry, standings: &Standings) -> Self {
        let Choices { codes, answers } = Choices::of(responses);
        let mut choosers = standings.choosers(&codes, answers.len());
        let omitted = choosers.pop().filter(|omitted| omitted.count > 0);
        let mut given: Vec<_> = answers.into_iter().zip(choosers).filter(|(_, who)| who.count > 0).collect();
        given.sort_by(|(a, _), (b, _)| option_order(a, b).then_with(|| a.shown.cmp(&b.shown)));
        given.dedup_by(|(later, more), (first, who)| {
            (later.folded == first.folded).then(|| *who += *more).is_some()
        });
        let given = given.into_iter().map(|(answer, who)| (key.accepts(&answer), Some(answer), who));
        let all: Vec<_> =
            given.chain(omitted.map(|who| (matches!(key, Entry::Everyone), None, who))).collect();
        let mut right = Choosers::default();
        all.iter().filter(|(is_right, ..)| *is_right).for_each(|(.., who)| right += *who);
        let chosen = |(is_right, answer, choosers)| Chosen {
            answer,
            is_right,
            choosers,
            rest_r: standings.rest_r(choosers, is_right, right),
        };
        Self { name: name.clone(), key: key.clone(), options: all.into_iter().map(chosen).collect(), right }
    }

    /// The distractor that most behaves like a right answer, if that could matter.
    fn rival(&self) -> Option<&Chosen> {
        self.distractors()
            .filter(|option| option.rest_r >= MATERIAL_R)
            .max_by(|a, b| a.rest_r.total_cmp(&b.rest_r))
    }

    pub fn distractors(&self) -> impl Iterator<Item = &Chosen> {
        self.options.iter().filter(|option| option.answer.is_some() && !option.is_right)
    }
}

impl Distractors {
    /// `weighted` has all the rows under a design.
    pub fn new(sheets: Sheets, label: &str, weighted: Option<&Cases>) -> Result<Self, Fault> {
        let (k, rows) = (sheets.names.len(), sheets.rows.count());
        if k < 2 {
            return Err(Fault::undefined(format!(
                "`distractors` judges each item by the others, so it needs at least two, but `{label}` has {k}."
            )));
        }
        let total = |sum, answered| if answered == 0 { f64::NAN } else { sum };
        let totals = on_columns(&sheets.marks(), |marks| row_scores(marks, rows, total));
        let Some(standings) = Standings::of(&totals, k, weighted.and_then(Cases::weights)) else {
            return Err(Fault::undefined(format!("Nobody answered any item of `{label}`.")));
        };
        if standings.moments.squares == 0.0 {
            return Err(Fault::undefined(format!(
                "Everyone has a total of {} on `{label}`, so there is no upper or lower group to compare.",
                exact(standings.moments.mean)
            )));
        }
        let question = |item: usize| {
            Question::new(&sheets.names[item], &sheets.responses[item], &sheets.key[item], &standings)
        };
        let questions = for_items(k, rows, question);
        let cases = Cases::complete(sheets.rows.clone(), &mut [&mut Cells::from(totals)]);
        let cases = Arc::new(weighted.into_iter().fold(cases, Cases::weighted_like));
        Ok(Self { sheets, cases, standings, questions, design: None })
    }

    pub fn distractor_count(&self) -> usize {
        self.questions.iter().map(|question| question.distractors().count()).sum()
    }

    /// For each item, the distractor that most behaves like a right answer, if one clearly does.
    pub fn suspects(&self) -> Vec<Option<&Chosen>> {
        let all = self.distractor_count();
        let is_clear = |item: usize, rest_r: f64| {
            let p =
                self.design.as_ref().map_or_else(|| self.standings.p_value(rest_r), |(each, _)| each[item]);
            looks_right(rest_r, p, all)
        };
        let rivals = self.questions.iter().map(Question::rival).enumerate();
        rivals.map(|(item, rival)| rival.filter(|option| is_clear(item, option.rest_r))).collect()
    }

    /// Each item that has a rival to its key, with whether each case chose that, and their total on the other items.
    pub fn rivals(&self) -> Vec<(usize, [Arc<Vec<f64>>; 2])> {
        let columns = |(item, question): (usize, &Question)| {
            let (rival, Choices { codes, answers }) =
                (question.rival()?.answer.as_ref()?, Choices::of(&self.sheets.responses[item]));
            let effects = Vec::from_iter(
                answers
                    .iter()
                    .map(|own| [own.folded == rival.folded, question.key.accepts(own)].map(f64::from)),
            );
            let of_case = |(place, total): (usize, f64)| {
                let [chose, mark] = effects.get(codes[place] as usize).copied().unwrap_or_default();
                (chose, total - mark)
            };
            let (chose, rest) = self.standings.present().map(of_case).unzip();
            Some((item, [chose, rest].map(Arc::new)))
        };
        self.questions.iter().enumerate().filter_map(columns).collect()
    }

    /// The shares of the upper and the lower group that are among `choosers`.
    pub fn shares(&self, choosers: Choosers) -> [f64; 2] {
        [0, 1].map(|side| choosers.in_groups[side] / self.standings.everyone.in_groups[side])
    }

    /// The upper group's share less the lower's.
    pub fn lead(&self, choosers: Choosers) -> f64 {
        let [upper, lower] = self.shares(choosers);
        upper - lower
    }

    pub fn share(&self, choosers: Choosers) -> f64 {
        choosers.weight / self.standings.everyone.weight
    }

    pub fn option_rows(&self) -> Vec<OptionRow> {
        let row = |(question, option): (&Question, &Chosen)| {
            let [upper, lower] = self.shares(option.choosers);
            OptionRow {
                item: question.name.to_string(),
                option: option.shown().into(),
                correct: option.is_right,
                n: option.choosers.count,
                chosen: self.share(option.choosers),
                upper,
                lower,
                option_rest: option.rest_r,
            }
        };
        let pairs = self
            .questions
            .iter()
            .flat_map(|question| question.options.iter().map(move |option| (question, option)));
        pairs.map(row).collect()
    }

    fn key_rows(&self) -> Vec<KeyRow> {
        let row = |(question, suspect): (&Question, Option<&Chosen>)| KeyRow {
            item: question.name.to_string(),
            key: question.key.shown(),
            passed: self.share(question.right),
            suspect: suspect.map(|option| option.shown().into()),
        };
        self.questions.iter().zip(self.suspects()).map(row).collect()
    }
}
