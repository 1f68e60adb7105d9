//! One answer, held against its task.

use super::compare::{Target, number_in, plain};
use super::exercise::Task;
use super::key::Key;
use super::options::{by_letter, has_letters, letter};
use super::pointers::{other_cases, pointer};
use crate::data::Cell;
use crate::engine::Defined;
use crate::text::words::listed;
use crate::value::Value;
use crate::value::show::literal;

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Right,
    /// The place of the `mistake` among those of its task.
    Mistake(usize),
    /// With a pointer, if there is one to give.
    Wrong(Option<String>),
}

impl Key {
    pub fn judge(&self, task: &Task, whole: &Value) -> Verdict {
        let answer = self.answer(task);
        let given = &Target::answer(answer).offered(whole);
        if !answer.options.is_empty() {
            return self.judge_choice(task, given);
        }
        let mistakes = || task.mistakes.iter().map(|mistake| self.mistake(mistake)).enumerate();
        // The teacher may list a whole result as a mistake, even the one that holds the answer.
        let is_listed = |(_, defined): &(usize, &Defined)| {
            let own = &defined.outcome.value;
            answer.field.is_some()
                && matches!((own, whole), (Value::Record(_), Value::Record(_)))
                && Target::mistake(defined, answer).matches(whole)
                && number_in(&Target::answer(answer).offered(own)) == number_in(given)
                && !Target::answer(answer).matches(&plain(own))
        };
        if let Some((place, _)) = mistakes().find(is_listed) {
            return Verdict::Mistake(place);
        } else if Target::answer(answer).matches(given) {
            return Verdict::Right;
        }
        let distance = |mistake: &Defined| {
            number_in(&mistake.outcome.value).zip(number_in(given)).map_or(0.0, |(a, b)| (a - b).abs())
        };
        let fitting = mistakes().filter(|(_, defined)| Target::mistake(defined, answer).matches(given));
        match fitting.min_by(|(_, a), (_, b)| distance(a).total_cmp(&distance(b))) {
            Some((place, _)) => Verdict::Mistake(place),
            None => {
                Verdict::Wrong(other_cases(answer, whole).or_else(|| pointer(Target::answer(answer), given)))
            }
        }
    }

    fn judge_choice(&self, task: &Task, given: &Value) -> Verdict {
        let answer = self.answer(task);
        let Some(chosen) = plain(given).as_cell().and_then(|given| chosen(answer, given)) else {
            let among = match has_letters(&answer.options) {
                true => format!("go from `\"a\"` to `\"{}\"`", letter(answer.options.len() - 1)),
                false => format!("are {}", listed(answer.options.iter().map(literal), "and")),
            };
            return Verdict::Wrong(Some(format!("This isn't one of the options, which {among}.")));
        };
        let is_chosen = |defined: &Defined| plain(&defined.outcome.value).as_cell() == Some(chosen);
        match task.mistakes.iter().position(|mistake| is_chosen(self.mistake(mistake))) {
            _ if is_chosen(answer) => Verdict::Right,
            Some(place) => Verdict::Mistake(place),
            None => Verdict::Wrong(None),
        }
    }
}

/// The option that `given` is, or whose letter it is.
fn chosen<'a>(answer: &'a Defined, given: &Cell) -> Option<&'a Cell> {
    let options = &answer.options;
    let distance = |option: &&Cell| (option.number() - given.number()).abs();
    let fitting = options.iter().filter(|option| Target::answer(answer).same_cell(option, given));
    fitting.min_by(|a, b| distance(a).total_cmp(&distance(b))).or_else(|| {
        let typed = given.text()?.trim();
        match typed.parse::<f64>() {
            Ok(number) => chosen(answer, &number.into()),
            Err(_) => by_letter(options, typed),
        }
    })
}
