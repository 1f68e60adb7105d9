//! The table of a `by` or a `for` as a reader wants it. The table itself keeps every field.

mod columns;

use std::any::Any;
use std::sync::Arc;

use super::show::ALL_ROWS;
use super::{Outcome, Value, Verdict};
use crate::data::{Rows, Sample, Size, Table};
use crate::present::{Digits, Page, Report};
use crate::text::words::{counted, some_of};
use crate::text::{Form, Label, Prose, Span, text};

/// Up to this many, each group's result is kept, so that a printed table can point to those with a caution.
const FEW_GROUPS: usize = 12;
/// More groups than this belong in a table, and get no APA sentences.
const MOST_CITED: usize = 6;

/// What the rows of the table are.
#[derive(Clone)]
pub enum Over {
    /// With the rows that were split into groups.
    Groups(Rows),
    Entries,
}

/// What an estimate adds to its row, besides its fields.
#[derive(Clone)]
struct Extras {
    row: usize,
    name: String,
    meaning: Option<String>,
    level: f64,
    cases: Option<Sample>,
    beside: Option<(&'static str, f64)>,
    verdict: Option<Verdict>,
    is_under_design: bool,
}

/// What is kept of the results while they are computed.
pub struct Summary {
    title: Label,
    over: Over,
    digits: Digits,
    /// Of the rows that may be printed.
    extras: Vec<Extras>,
    /// The name and the own result of each, if they are few.
    reports: Vec<(String, Arc<dyn Report>)>,
}

impl Summary {
    pub fn new(title: &Label, over: Over, digits: Digits) -> Self {
        Self { title: title.clone(), over, digits, extras: vec![], reports: vec![] }
    }

    /// `is_small` says whether the result is cheap to keep, and to ask for its cautions.
    pub fn add(
        &mut self,
        row: usize,
        outcome: Option<&Outcome>,
        is_small: bool,
        name: impl FnOnce() -> String,
    ) {
        let Some(Outcome { value, report, .. }) = outcome.filter(|_| row < ALL_ROWS) else { return };
        if let Value::Record(record) = value
            && let Some(estimate) = record.as_estimate()
        {
            self.extras.push(Extras {
                row,
                name: estimate.name(),
                meaning: estimate.meaning(),
                level: estimate.sampling().level,
                cases: estimate.sampling().cases.as_deref().map(Sample::of),
                beside: estimate.beside(),
                is_under_design: estimate.under_design().is_some(),
                verdict: estimate.verdict(self.digits.usual(estimate.notation())),
            });
        }
        self.reports.extend(report.clone().filter(|_| is_small).map(|own| (name(), own)));
    }

    /// Takes in a result that is itself such a table, and starts at `row`. Gives how many columns of keys it has.
    pub fn add_table(&mut self, row: usize, outcome: &Outcome) -> Option<usize> {
        let inner: &Summarised = (&**outcome.report.as_ref()? as &dyn Any).downcast_ref()?;
        let moved = inner.summary.extras.iter().map(|own| Extras { row: row + own.row, ..own.clone() });
        self.extras.extend(moved.filter(|own| own.row < ALL_ROWS));
        Some(inner.keys)
    }

    pub fn is_small(groups: usize, rows: usize) -> bool {
        groups <= FEW_GROUPS && rows <= 100_000
    }

    pub fn append(&mut self, later: Self) {
        self.extras.extend(later.extras);
        self.reports.extend(later.reports);
    }

    /// The name and the level of the results, if they are estimates.
    pub fn estimate(&self) -> Option<(String, f64)> {
        self.extras.first().map(|first| (first.name.clone(), first.level))
    }

    /// The cases that the estimates rest on.
    pub fn sample(&self) -> Option<Sample> {
        let sizes = self
            .extras
            .iter()
            .filter_map(|own| if let Size::Cases(n) = own.cases.as_ref()?.size { Some(n) } else { None });
        let condition = self.extras.first()?.cases.as_ref()?.condition.clone();
        let is_shared = |it: &Label| {
            self.extras
                .iter()
                .all(|own| own.cases.as_ref().is_some_and(|own| own.condition.as_ref() == Some(it)))
        };
        Some(Sample {
            size: Size::each("result", sizes)?,
            condition: condition.filter(is_shared),
            left_out: 0,
        })
    }

    /// `table` starts with `keys` columns that name its `count` groups or entries, for which `subject` was computed.
    pub fn of(
        self,
        table: Table,
        subject: &Label,
        keys: usize,
        count: usize,
        is_stacked: bool,
    ) -> Summarised {
        let called = match subject.bare() {
            Form::Call(call) if !is_stacked && call.noun.is_some() => Some(call.function.to_string()),
            Form::Field(_, field) if !is_stacked => Some(field.to_string()),
            _ => None,
        };
        Summarised { summary: self, table, keys, count, called }
    }
}

pub struct Summarised {
    summary: Summary,
    table: Table,
    keys: usize,
    count: usize,
    /// What the column `value` holds, unless an estimate says so itself.
    called: Option<String>,
}

impl Summarised {
    /// A caution that is word for word the same in every result is about the whole table. The others are only named.
    fn cautions(&self, page: &mut Page) {
        let reports = &self.summary.reports;
        let cautions_of = |(_, report): &(String, Arc<dyn Report>)| {
            let mut own = Page::new(page.digits);
            report.report(&mut own);
            (own.cautions, own.methods)
        };
        let (cautions, methods): (Vec<_>, Vec<_>) = reports.iter().map(cautions_of).unzip();
        page.methods.extend(methods.into_iter().flatten());
        let mut shared =
            cautions.first().filter(|_| cautions.len() == self.count).cloned().unwrap_or_default();
        shared.retain(|caution| cautions.iter().all(|own| own.contains(caution)));
        let cautioned = reports.iter().zip(&cautions).filter_map(|((group, _), own)| {
            let mut codes = Vec::from_iter(own.iter().filter(|it| !shared.contains(it)).map(|it| it.code));
            codes.dedup();
            let texts = own.iter().filter(|it| !shared.contains(it)).map(|it| &it.text);
            let whole = text!("Caution for {group}: {}", Prose::joined(texts, " "));
            (!codes.is_empty()).then(|| (format!("{group} ({})", codes.join(", ")), whole))
        });
        let (typed, worded): (Vec<_>, Vec<_>) = cautioned.unzip();
        page.caution(shared);
        if !typed.is_empty() {
            let how = match self.summary.over {
                Over::Groups(_) => text!("To read it, choose that group with `where`."),
                Over::Entries => text!("To read it, type the expression for that entry alone."),
            };
            // The reader of a paper can't ask for them.
            page.note(text!(
                "⟦There is a caution for {}. {how}¦{}⟧",
                some_of(typed.iter(), 3),
                Prose::joined(worded, " ")
            ));
        }
    }
}

impl Report for Summarised {
    fn apa_sentences(&self, digits: Digits) -> Vec<Prose> {
        let [whole, part] = ["N", "n"].map(|symbol| Span::Symbol(symbol.into()));
        let sentence = |(group, report): &(String, Arc<dyn Report>)| {
            let own = report.apa(digits)?;
            let Over::Groups(_) = self.summary.over else {
                return Some(if own.contains(group) {
                    own
                } else {
                    text!("For {group}, {}", own.uncapitalized())
                });
            };
            // A group is a part of the sample, so its size is n.
            let own = Prose::from_iter(
                own.spans().iter().map(|span| Span::clone(if *span == whole { &part } else { span })),
            );
            Some(text!("Among cases with {group}, {}", own.uncapitalized()))
        };
        self.summary.reports.iter().filter(|_| self.count <= MOST_CITED).filter_map(sentence).collect()
    }

    fn report(&self, page: &mut Page) {
        // A report names the table in words, so it needs no code above it.
        let title = text!("⟦{}⟧", self.summary.title);
        match &self.summary.over {
            Over::Groups(rows) => {
                page.figures([title, counted(self.count, "group").into(), super::show::condition(rows)])
            }
            Over::Entries => page.figures([title]),
        }
        self.grid(page);
        self.cautions(page);
    }
}
