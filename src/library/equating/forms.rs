//! The scores on two forms, checked and counted.

use crate::diagnostic::limits::RAW_SCORES;
use crate::library::prelude::*;
use crate::present::digits::in_full;
use crate::stats::equating::Counts;
use crate::value::operators::line_up;

/// The whole numbers that a score can be.
#[derive(Clone, Copy, PartialEq)]
pub struct Scale {
    pub low: f64,
    pub high: f64,
}

impl Scale {
    /// From `0..40` or `[0, 40]`.
    pub fn given(name: &str, values: &[f64]) -> Result<Self, Fault> {
        let scale = Self { low: values[0], high: values[values.len() - 1] };
        let is_run = values.len() == 2 || values.windows(2).all(|pair| pair[1] == pair[0] + 1.0);
        if !is_run || scale.low >= scale.high {
            let message =
                format!("`{name}` must run from the lowest possible score to the highest, in steps of 1.");
            return Err(Fault::new(Code::OutOfRange, message)
                .help(format!("For a test of 40 points, write `{name}=0..40`.")));
        }
        scale.within_limit(&code(name))
    }

    /// From the lowest of these scores to the highest.
    pub fn spanning(columns: &[&Scores]) -> Result<Self, Fault> {
        let ends = columns.iter().filter_map(|scores| extremes(scores)).flat_map(<[f64; 2]>::from);
        let (low, high) = extremes(&Vec::from_iter(ends)).unwrap_or_default();
        Self { low, high }.within_limit(&listed(columns.iter().map(|scores| code(&scores.label)), "and"))
    }

    fn within_limit(self, subject: &str) -> Result<Self, Fault> {
        if self.high - self.low < RAW_SCORES as f64 {
            return Ok(self);
        }
        let message = format!(
            "`equate` takes at most {} possible scores, but those of {subject} run from {self}.",
            count(RAW_SCORES)
        );
        Err(Fault::new(Code::Limit, message)
            .help("It needs raw scores. Check for a code that stands for a missing score."))
    }

    pub fn scores(self) -> usize {
        (self.high - self.low) as usize + 1
    }

    pub fn contains(self, score: f64) -> bool {
        (self.low..=self.high).contains(&score)
    }
}

impl Display for Scale {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} to {}", exact(self.low), exact(self.high))
    }
}

/// The people who took one form, without those who lack a score.
pub struct Taken {
    pub total: Scores,
    pub anchor: Option<Scores>,
}

impl Taken {
    pub fn of(total: Scores, anchor: Option<Scores>) -> Result<Self, Fault> {
        let given = Vec::from_iter([Some(total), anchor].into_iter().flatten());
        let mut lined = Vec::from_iter(given.iter().map(|it| (Value::Column(it.column.clone()), &*it.label)));
        let rows = line_up(&mut lined).map_err(|fault| {
            fault.help("`anchor=` holds the anchor scores of those who took the new form, and `anchor_to=` of those who took the old.")
        })?;
        let cells = |(value, _): (Value, &str)| {
            if let Value::Column(column) = value { Some(column.cells()) } else { None }
        };
        let mut cells = Vec::from_iter(lined.into_iter().filter_map(cells));
        let rows = rows.unwrap_or_else(|| given[0].column.rows().clone());
        let cases = Arc::new(Cases::complete(rows, &mut Vec::from_iter(&mut cells)));
        let mut complete = (given.into_iter().zip(cells)).map(|(scores, cells)| Scores {
            values: cells.numbers(),
            cases: cases.clone(),
            ..scores
        });
        let taken = Self { total: complete.next().expect("there is a total"), anchor: complete.next() };
        if cases.n() < 2 {
            let labels = listed(taken.columns().map(|scores| code(&scores.label)), "and");
            let found = if cases.n() == 0 { "nobody" } else { "only one person" };
            return Err(Fault::undefined(format!(
                "Equating needs a group for each form, but {found} has a score on {labels}."
            )));
        }
        taken.columns().try_for_each(must_be_whole_and_vary)?;
        Ok(taken)
    }

    fn columns(&self) -> impl Iterator<Item = &Scores> {
        [&self.total].into_iter().chain(&self.anchor)
    }

    pub fn must_lie_on(&self, scale: Scale, parameter: &str) -> Result<(), Fault> {
        let Some(case) = self.total.iter().position(|&score| !scale.contains(score)) else { return Ok(()) };
        let message = format!("{}, outside the possible scores of {scale}.", found(&self.total, case));
        Err(Fault::new(Code::OutOfRange, message).help(format!(
            "If that is a code for a missing score, name it in `missing=` when you load the file. If it is a real score, \
             give this form's possible scores in `{parameter}=`."
        )))
    }

    /// The most that the items outside an internal anchor can add to it. It refuses an anchor that can't be internal.
    /// `None` if items can score below 0, so that any total can go with any anchor score.
    pub fn room_outside_anchor(
        &self,
        scale: Scale,
        anchors: Scale,
        is_given: bool,
    ) -> Result<Option<f64>, Fault> {
        let Some(anchor) = self.anchor.as_ref().filter(|_| scale.low >= 0.0 && anchors.low >= 0.0) else {
            return Ok(None);
        };
        let rest = |case: usize| self.total[case] - anchor[case];
        let refuse = |case: usize, why: String| {
            let (label, total) = (&self.total.label, exact(self.total[case]));
            let message = format!("{}, where `{label}` is {total}. {why}", found(anchor, case));
            Err(Fault::new(Code::OutOfRange, message).help(
                "If the anchor items don't count toward the total, add `external=true`. Otherwise check the scores in that row.",
            ))
        };
        if let Some(case) = (0..anchor.len()).find(|&case| rest(case) < 0.0) {
            return refuse(case, "An anchor that is part of the total can't be above it.".into());
        }
        let case = (0..anchor.len()).max_by(|&a, &b| rest(a).total_cmp(&rest(b))).unwrap_or(0);
        let room = scale.high - anchors.high;
        if is_given && room >= 0.0 && rest(case) > room {
            let [most, top, room] = [anchors.high, scale.high, room].map(exact);
            let why = format!(
                "But the anchor has at least {most} of the {top} points, so the other items can add at most {room}."
            );
            return refuse(case, why);
        }
        Ok(Some(room.max(rest(case))))
    }

    pub fn counts(&self, scale: Scale, anchors: Scale) -> Counts {
        let anchor =
            |case: usize| self.anchor.as_ref().map_or(0, |anchor| (anchor[case] - anchors.low) as usize);
        let people =
            self.total.iter().enumerate().map(|(case, total)| [(total - scale.low) as usize, anchor(case)]);
        Counts::of(people, [scale.scores(), anchors.scores()])
    }
}

/// `` `total` is 7.5 in row 3``.
fn found(scores: &Scores, case: usize) -> String {
    format!("`{}` is {} in row {}", scores.label, in_full(scores[case]), scores.cases.row_number(case))
}

fn must_be_whole_and_vary(scores: &Scores) -> Result<(), Fault> {
    if let Some(case) = scores.iter().position(|score| score.fract() != 0.0) {
        let message =
            format!("`equate` needs raw scores that are whole numbers, but {}.", found(scores, case));
        return Err(Fault::new(Code::OutOfRange, message).help(format!(
            "If there are half marks, double the scores on both forms. Otherwise round them, as in `round({})`.",
            scores.label
        )));
    }
    crate::library::refusals::must_vary(scores, &Moments::of(scores), "it can't be used for equating")
}
