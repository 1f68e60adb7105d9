//! What the answers show before any model: a total among the items, a code for no answer, and booklets.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::answers::Answers;
use super::soundness::TELLING_CASES;
use crate::stats::irt::NO_ANSWER;

/// Fewer people than this can give an answer to just one item by chance.
const TELLING_ANSWERS: usize = 5;

/// Answers that lie outside the scale that the rest keep to.
pub struct OddAnswers {
    pub answers: Vec<i8>,
    /// Of the columns that have them.
    pub places: Vec<usize>,
    /// The ends of the scale without them.
    pub usual: [i8; 2],
}

impl Answers {
    /// The place of a column that is the sum of the others, for everyone who has them all.
    pub fn total(&self) -> Option<usize> {
        let widest = (0..self.kept.len()).max_by_key(|&item| self.used[self.kept[item]].len())?;
        let answer = |item: usize, case: usize| self.answer(item, case).map(i32::from);
        let gap = |case: usize| {
            let all = (0..self.kept.len()).map(|item| answer(item, case)).sum::<Option<i32>>()?;
            Some(all - 2 * answer(widest, case)?)
        };
        // Items that were left out add the same to everyone's total.
        let mut gaps = (0..self.items.cases.n()).filter_map(gap);
        let first = gaps.next()?;
        let cases = gaps.try_fold(1, |cases: usize, gap| (gap == first).then_some(cases + 1))?;
        (self.kept.len() > 2 && cases >= TELLING_CASES).then_some(self.kept[widest])
    }

    pub fn odd_answers(&self) -> Option<OddAnswers> {
        let mut given: Vec<i8> =
            self.kept.iter().flat_map(|&place| &self.used[place]).map(|used| used.0).collect();
        given.sort_unstable();
        given.dedup();
        let run = given.chunk_by(|a, b| a.abs_diff(*b) == 1).max_by_key(|run| run.len())?;
        let usual = match given.len() - run.len() {
            0 => self.ends_but_for_one(run)?,
            apart if apart < run.len().min(3) => [run[0], run[run.len() - 1]],
            _ => return None,
        };
        let is_odd = |answer: &i8| !(usual[0]..=usual[1]).contains(answer);
        let has_odd = |&place: &usize| self.used[place].iter().any(|used| is_odd(&used.0));
        let places = self.kept.iter().copied().filter(has_odd).collect();
        Some(OddAnswers { answers: given.iter().copied().filter(is_odd).collect(), places, usual })
    }

    /// The ends of a rating scale that every item spans, where one item alone often goes a step further.
    fn ends_but_for_one(&self, given: &[i8]) -> Option<[i8; 2]> {
        let &[lowest, second, .., last_but_one, highest] = given else { return None };
        let fits = |&(odd, usual): &(i8, [i8; 2])| {
            let mut others = self.kept.iter().filter(|&&place| self.ends(place) != usual);
            let (Some(&place), None) = (others.next(), others.next()) else { return false };
            self.used[place].iter().any(|&(answer, times)| answer == odd && times >= TELLING_ANSWERS)
        };
        let either = [(lowest, [second, highest]), (highest, [lowest, last_but_one])];
        either.into_iter().find(fits).filter(|_| self.kept.len() > 2).map(|found| found.1)
    }

    /// The set of the model's items that most people answered. Of sets that are as common, it has a typical size.
    pub fn commonest_form(&self) -> Vec<usize> {
        let (k, n) = (self.kept.len(), self.items.cases.n());
        let answered: usize = self.kept.iter().map(|&place| self.n_of(place)).sum();
        if 2 * (k * n - answered) < n {
            return (0..k).collect();
        }
        let mut people: HashMap<Vec<bool>, usize> = HashMap::default();
        for case in 0..n {
            let form = self.categories.iter().map(|item| item[case] != NO_ANSWER).collect();
            *people.entry(form).or_default() += 1;
        }
        let ranked = people.into_iter().map(|(form, people)| {
            let size = form.iter().filter(|&&has| has).count();
            (people, Reverse((size * n).abs_diff(answered)), form)
        });
        let form = ranked.max().map(|best| best.2).unwrap_or_default();
        (0..form.len()).filter(|&item| form[item]).collect()
    }
}
