//! Tests that an exercise can be marked fairly, whichever numbers a student gets.

use rayon::prelude::*;

use super::compare::number_in;
use super::exercise::{Exercise, Mistake, Task};
use super::key::Key;
use super::verdict::Verdict;
use crate::diagnostic::{Code, Diagnostic};
use crate::present::digits::significant;
use crate::value::Value;
use crate::words::count;

impl Exercise {
    /// Each flaw once. With `variants`, those under that many other seeds too, and how often they came up.
    pub fn flaws(&self, variants: usize) -> Vec<Diagnostic> {
        let found = |variant: Option<&str>| {
            self.key(variant).map_or_else(|errors| errors, |key| self.flaws_in(&key, variant.is_none()))
        };
        let mut flaws = found(None);
        let others: Vec<Vec<Diagnostic>> =
            (1..=variants).into_par_iter().map(|variant| found(Some(&variant.to_string()))).collect();
        for (variant, flaw) in
            (1..).zip(&others).flat_map(|(variant, found)| found.iter().map(move |flaw| (variant, flaw)))
        {
            if flaws.iter().all(|earlier| earlier.span != flaw.span) {
                let times =
                    others.iter().filter(|found| found.iter().any(|other| other.span == flaw.span)).count();
                let mut flaw = flaw.clone();
                flaw.message = format!(
                    "This fails in {} of {} variants. In variant {variant}: {}",
                    count(times),
                    count(variants),
                    flaw.message
                );
                flaws.push(flaw);
            }
        }
        flaws
    }

    /// Two mistakes that meet under some seed cost nobody a mark, so only `is_strict` minds that.
    pub fn flaws_in(&self, key: &Key, is_strict: bool) -> Vec<Diagnostic> {
        let of_task =
            |task| self.luck(task, key).into_iter().chain(self.clashing_mistakes(task, key, is_strict));
        self.tasks.iter().flat_map(of_task).collect()
    }

    pub(super) fn luck(&self, task: &Task, key: &Key) -> Option<Diagnostic> {
        let answer = key.answer(task);
        (answer.is_random && answer.within.is_none() && answer.options.is_empty()).then(|| {
            let message = "This model answer draws random numbers, so a student who writes it another way gets another value.";
            Diagnostic::new(Code::Exercise, task.model, message)
                .help("Draw them in a `let` above the task, or give a `within=` that is wide enough for any draw.")
        })
    }

    fn clashing_mistakes(&self, task: &Task, key: &Key, is_strict: bool) -> Vec<Diagnostic> {
        let clash = |(place, mistake): (usize, &Mistake)| {
            let value: &Value = &key.mistake(mistake).outcome.value;
            let span = self.answer_at(mistake.statement).span;
            let shown =
                |value: &Value| number_in(value).map_or("this".into(), |number| significant(number, 5));
            match key.judge(task, value) {
                Verdict::Right => {
                    let message = format!(
                        "This mistake would be marked right: it doesn't differ enough from the answer to `{}`.",
                        task.name
                    );
                    let error = Diagnostic::new(Code::Exercise, span, message)
                        .label(format!("{} is accepted", shown(value)))
                        .also(
                            task.model,
                            format!("{} is the answer", shown(&key.answer(task).outcome.value)),
                        );
                    Some(
                        error.help(
                            "Choose givens that keep the two apart, or give the task a smaller `within=`.",
                        ),
                    )
                }
                Verdict::Mistake(other) if other != place && is_strict => {
                    let message = "This mistake has the same value as an earlier one, so its words would never be shown.";
                    let error = Diagnostic::new(Code::Exercise, span, message);
                    Some(error.also(self.answer_at(task.mistakes[other].statement).span, "the same value"))
                }
                _ => None,
            }
        };
        task.mistakes.iter().enumerate().filter_map(clash).collect()
    }
}
