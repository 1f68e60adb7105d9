//! Each person's score over several items.

use super::advice::down_a_column;
use crate::arithmetic::{product, quotient};
use crate::library::prelude::*;
use crate::stats::totals::row_scores;
use crate::value::show;

/// Up to this many items, `explain` writes out each term, and it does so for this many people.
const MOST_TERMS: usize = 12;
const MOST_WORKED: usize = 8;

numbers! {
    pub Answered(usize, Plain) = Domain::from(1.0).whole().called("a number of items");
}

builtins! {
    /// Each person's total over several items.
    ///
    /// A skipped item never counts as 0: the total is missing unless every item is answered. With `min_answered`,
    /// someone who answered at least that many gets a prorated total, as if each skipped item had their mean
    /// answer. For the sum of one column, see `sum`.
    #[formula("total = ΣX")]
    #[formula("prorated total = ΣX × items / answered")]
    #[search("rowSums", "row sums", "sum score", "total score", "scale score", "prorate", "composite")]
    #[related(average, scale, mark, sum, alpha)]
    #[example("total([a = [4, 2, 5], b = [4, 3, 5], c = [missing, 2, 4]])")]
    #[example("total([a = [4, 2, 5], b = [4, 3, 5], c = [missing, 2, 4]], min_answered=2)")]
    #[advice(down_a_column)]
    #[noun("total")]
    #[unweighted]
    total {
        fn(
            /// The items, such as `q1..q10`.
            items: WithMissing<Items>,
            /// The fewest answers that earn a score, if not all are needed.
            min_answered: Option<Answered>,
        ) -> WithReading<PerRow> as score_type {
            scored(items, min_answered, Score::Total)?
        }
    }

    /// Each person's mean answer over several items.
    ///
    /// It stays on the scale of the answers, so scales of different lengths can be compared. It is missing unless
    /// every item is answered, or at least `min_answered` of them. For the mean of one column, see `mean`.
    #[formula("average = ΣX / answered")]
    #[search("rowMeans", "row means", "mean score", "item mean", "person mean")]
    #[related(total, scale, mean)]
    #[example("average([a = [4, 2, 5], b = [4, 3, 5], c = [missing, 2, 4]], min_answered=2)")]
    #[advice(down_a_column)]
    #[unweighted]
    average {
        fn(
            /// The items, such as `q1..q10`.
            items: WithMissing<Items>,
            /// The fewest answers that earn a score, if not all are needed.
            min_answered: Option<Answered>,
        ) -> WithReading<PerRow> as score_type {
            scored(items, min_answered, Score::Average)?
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Score {
    Total,
    Average,
}

struct Scored {
    items: Items,
    needed: usize,
    score: Score,
    scores: Column,
}

fn within_reach(needed: usize, k: usize, label: &str) -> Result<(), Fault> {
    if needed <= k {
        return Ok(());
    }
    let message =
        format!("`min_answered` is more than anyone can answer: `{label}` has {}.", counted(k, "item"));
    Err(Fault::new(Code::OutOfRange, message))
}

fn score_type(call: &CallTypes) -> Result<Type, Fault> {
    let needed = call.cell("min_answered");
    if let (Type::Table(table, _), Some(items), Some(needed)) =
        (call.ty("items"), call.argument("items"), needed)
        && !table.open
    {
        within_reach(Numeric::from_number(needed.number()), table.columns.len(), &items.label)?;
    }
    PerRow::<Number>::ty(call)
}

/// `score(sum, answered)` for each person.
pub fn each_person(items: &Items, score: impl Fn(f64, usize) -> f64 + Sync) -> Vec<f64> {
    on_columns(&items.columns, |columns| row_scores(columns, items.cases.n(), score))
}

fn scored(
    items: Items,
    min_answered: Option<usize>,
    score: Score,
) -> Result<(Column, Arc<dyn Report>), Fault> {
    let k = items.columns.len();
    let needed = min_answered.unwrap_or(k);
    within_reach(needed, k, &items.label)?;
    let scores = each_person(&items, |sum, answered| match score {
        _ if answered < needed => f64::NAN,
        Score::Average => quotient(sum, answered as f64),
        Score::Total if answered == k => sum,
        Score::Total => quotient(product(sum, k as f64), answered as f64),
    });
    let scores = Column::on(items.cases.rows().clone(), scores);
    Ok(with_reading(scores.clone(), Scored { items, needed, score, scores }))
}

impl Scored {
    fn word(&self) -> &'static str {
        if self.score == Score::Total { "total" } else { "average" }
    }
}

impl Report for Scored {
    fn report(&self, page: &mut Page) {
        show::column(&self.scores, page);
        let (k, needed, word) = (self.items.columns.len(), self.needed, self.word());
        let answered = each_person(&self.items, |_, answered| answered as f64);
        let people = |from: usize, to: usize| {
            answered.iter().filter(|&&own| (from..to).contains(&(own as usize))).count()
        };
        let (short, partial) = (people(1, needed), people(needed, k));
        if partial > 0 {
            let how = match self.score {
                Score::Total => "is prorated, as if each skipped item had that person's mean answer",
                Score::Average => "is over the items that were answered",
            };
            page.note(format!("For {} who skipped an item, the {word} {how}.", counted(partial, "person")));
        }
        if short > 0 {
            let (who, have) = (counted(short, "person"), agree(short, "has", "have"));
            page.note(match needed == k {
                true => text!(
                    "{who} skipped an item, and so {have} no {word}. ⟦`min_answered={}` allows one skipped item.⟧",
                    k - 1
                ),
                false => text!("{who} answered some items but fewer than {needed}, and so {have} no {word}."),
            });
        }
    }

    fn explain(&self, page: &mut Page) {
        let (k, digits, rows) = (self.items.columns.len(), page.digits, self.scores.rows());
        let sums = each_person(&self.items, |sum, _| sum);
        for (place, &sum) in sums.iter().enumerate().take(MOST_WORKED) {
            let answers = self.items.columns.iter().map(|cells| cells.get(place).number());
            let terms: Vec<String> = answers.filter(|x| !x.is_nan()).map(|x| digits.operand(x)).collect();
            let (left, answered) = (format!("{} in row {}", self.word(), rows.number(place)), terms.len());
            if answered < self.needed {
                page.equation(left, [format!("missing, with {answered} of {} answered", counted(k, "item"))]);
                continue;
            }
            let rest = match self.score {
                Score::Total if answered == k => String::new(),
                Score::Total => format!(" × {k} / {answered}"),
                Score::Average => format!(" / {answered}"),
            };
            let terms =
                if rest.is_empty() { terms.join(" + ") } else { format!("({}){rest}", terms.join(" + ")) };
            let steps = [digits.worked(sum) + &rest, digits.worked(self.scores.get(place).number())];
            page.equation(left, (answered <= MOST_TERMS).then_some(terms).into_iter().chain(steps));
        }
        if rows.count() > MOST_WORKED {
            page.note(format!("These are the first {MOST_WORKED} of {}.", counted(rows.count(), "row")));
        }
    }
}
