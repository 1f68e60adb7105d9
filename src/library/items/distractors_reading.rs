//! How the choices on a multiple-choice test read.

use super::distractors::{Chosen, Distractors, OMITTED, Question, distinct};
use super::key::{Answer, Entry};
use super::{MOST_NAMED, MOST_SHOWN, note_groups, note_shortened};
use crate::arithmetic::rounding::round;
use crate::library::cautions::few_cases;
use crate::library::prelude::*;
use crate::library::survey::estimate::few_clusters;
use crate::stats::discrimination::{Choosers, GROUP_PERCENT};
use crate::value::show;

/// Up to this many different options, each has a column of its own.
const MOST_OPTIONS: usize = 7;
/// A distractor that draws a smaller share does no work (Haladyna and Downing, 1993).
const IDLE: f64 = 0.05;
/// The lead of the upper group over the lower that makes a distractor worth reading.
const TEMPTING: f64 = 0.1;
/// This many suspect keys get a caution each.
const MOST_CAUTIONS: usize = 5;

fn percent(share: f64) -> f64 {
    round(share * 100.0, 0)
}

fn option_of(question: &Question, option: &Chosen) -> Prose {
    text!("{} in {}", clipped(option.shown(), 24), spoken(&question.name))
}

impl Distractors {
    /// A row for each item and a column for each option, if the items share a few short options.
    fn grid(&self) -> Option<Grid> {
        let all = || self.questions.iter().flat_map(|question| &question.options);
        let answers = distinct(all().filter_map(|option| option.answer.as_ref()));
        if answers.len() > MOST_OPTIONS || answers.iter().any(|answer| answer.shown.chars().count() > 10) {
            return None;
        }
        let omitted = all().any(|option| option.answer.is_none()).then_some(None);
        let columns: Vec<Option<&Answer>> = answers.into_iter().map(Some).chain(omitted).collect();
        let headers = columns.iter().map(|answer| answer.map_or(OMITTED, |answer| &answer.shown));
        let mut grid = Grid::labelled(["item", "key", "passed"].into_iter().chain(headers)).left(1);
        for question in self.questions.iter().take(MOST_SHOWN) {
            let cell = |column: &Option<&Answer>| {
                let is_it = |option: &&Chosen| {
                    option.answer.as_ref().map(|own| &own.folded) == column.map(|own| &own.folded)
                };
                let choosers = question.options.iter().find(is_it).map(|option| option.choosers);
                let [upper, lower] = self.shares(choosers.unwrap_or_default()).map(percent);
                if choosers.is_some() { format!("{upper}/{lower}") } else { "-".into() }
            };
            let start = [
                clipped(&question.name, 24),
                clipped(&question.key.shown(), 24),
                format!("{}%", percent(self.share(question.right))),
            ];
            grid.row(start.into_iter().chain(columns.iter().map(cell)));
        }
        Some(grid)
    }

    fn miskeyed(&self, question: &Question, option: &Chosen, digits: Digits) -> Caution {
        let (name, rival, key) = (spoken(&question.name), clipped(option.shown(), 40), question.key.shown());
        let rest =
            |choosers: Choosers, is_right| digits.measure(choosers.rest_sum(is_right) / choosers.weight);
        let keyed = match question.right.count {
            0 => format!("nobody chose the key, {key}"),
            n => format!(
                "the {} who chose the key, {key}, {} {}",
                count(n),
                agree(n, "has", "average"),
                rest(question.right, true)
            ),
        };
        let n = option.choosers.count;
        let text = text!(
            "In {name}, the {} who chose {rival} {} {} on the other items (r = {}), and {keyed}. Read the item \
             again. If {rival} is right, make its entry in the key {}, or {} to accept both.",
            counted(n, "person"),
            agree(n, "has", "average"),
            rest(option.choosers, false),
            digits.coefficient(option.rest_r),
            quoted(option.shown()),
            quoted(&format!("{key}|{}", option.shown())),
        );
        Caution { code: "miskeyed_item", text }
    }

    /// The distractors that pass `test`, by name.
    fn distractors_that(&self, test: impl Fn(usize, &Chosen) -> bool) -> Vec<Prose> {
        let mut found = vec![];
        for (item, question) in self.questions.iter().enumerate() {
            found.extend(
                question
                    .distractors()
                    .filter(|option| test(item, option))
                    .map(|option| option_of(question, option)),
            );
        }
        found
    }

    fn idle(&self) -> Vec<Prose> {
        self.distractors_that(|_, option| self.share(option.choosers) < IDLE)
    }

    /// How the keys fare. All is called well only if no distractor is `suspected`.
    fn keys(&self, suspected: bool) -> Option<Prose> {
        let keyed = || self.questions.iter().filter(|question| !matches!(question.key, Entry::Everyone));
        let failing = keyed()
            .filter(|question| self.lead(question.right) <= 0.0 && question.right.count < self.cases.n());
        let failing: Vec<_> = failing.map(|question| spoken(&question.name)).collect();
        let are_all_led = keyed().all(|question| self.lead(question.right) > 0.0);
        let which = if keyed().count() < self.questions.len() { "item that has a key" } else { "item" };
        match failing.len() {
            0 => (are_all_led && !suspected).then(|| {
                text!(
                    "On every {which}, the upper group chooses the key more often than the lower group does."
                )
            }),
            n => Some(text!(
                "Look at {}, where the upper group chooses the {} no more often than the lower group does.",
                Prose::some_of(failing.iter(), MOST_NAMED),
                agree(n, "key", "keys"),
            )),
        }
    }
}

impl Report for Distractors {
    fn report(&self, page: &mut Page) {
        let (k, digits, suspects) = (self.questions.len(), page.digits, self.suspects());
        headline(page, [format!("Options chosen on {}", counted(k, "item"))], &self.cases);
        match self.grid() {
            Some(grid) => {
                page.grid(grid);
                page.note(
                    "Under each option is the percentage of the upper group who chose it, then that of the \
                     lower group.",
                );
                note_shortened(page, k, "`.options`");
            }
            None => show::table(&Row::table(self.option_rows()), page),
        }
        let found: Vec<_> = self
            .questions
            .iter()
            .zip(&suspects)
            .filter_map(|(question, option)| Some((question, (*option)?)))
            .collect();
        if !found.is_empty() {
            page.say(text!(
                "Check the key before you use the marks: {} {}.",
                Prose::some_of(
                    found.iter().map(|(question, option)| option_of(question, option)),
                    MOST_NAMED
                ),
                agree(found.len(), "behaves like a right answer", "behave like right answers"),
            ));
        }
        page.caution(
            found
                .iter()
                .take(MOST_CAUTIONS)
                .map(|(question, option)| self.miskeyed(question, option, digits)),
        );
        page.sentences.extend(self.keys(!found.is_empty()));
        let tempting = self.distractors_that(|item, option| {
            suspects[item].is_none() && tidied(self.lead(option.choosers)) >= TEMPTING
        });
        if !tempting.is_empty() {
            page.say(text!(
                "The upper group is drawn more than the lower to {}. That alone doesn't show a wrong key, \
                 but read the wording again.",
                Prose::some_of(tempting.iter(), MOST_NAMED)
            ));
        } else if found.is_empty() {
            page.say("No distractor clearly draws the high scorers.");
        }
        let idle = self.idle();
        if !idle.is_empty() {
            page.say(text!(
                "Fewer than 5% chose {}, so {} little work and could be made more plausible.",
                Prose::some_of(idle.iter(), MOST_NAMED),
                agree(idle.len(), "that distractor does", "those distractors do"),
            ));
        }
        page.caution(few_cases(
            self.cases.n(),
            "a wrong key can easily go unnoticed. Read the items as well.",
        ));
        note_groups(page, self.standings.groups);
        if let Some((_, df)) = self.design {
            page.caution(few_clusters(df));
            page.note(format!(
                "The shares are weighted, and each group holds at least {GROUP_PERCENT}% of the weights."
            ));
        }
        page.notes.extend(self.sheets.unchosen());
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let all = self.distractor_count();
        let idle = self.idle().len();
        let suspects = self.questions.iter().zip(self.suspects()).filter_map(|(question, option)| {
            option.map(|option| {
                text!("{} (⟨r⟩ = {})", option_of(question, option), digits.coefficient(option.rest_r))
            })
        });
        let suspects = match &suspects.collect::<Vec<_>>()[..] {
            [] => "none".into(),
            found => Prose::some_of(found.iter(), MOST_NAMED),
        };
        let claim = text!(
            "Of the {} chosen on the {}, {} drew fewer than 5% of the examinees, and {suspects} had a clearly \
             positive correlation with the total of the other items",
            counted(all, "distractor"),
            counted(self.questions.len(), "item"),
            if idle == 0 { "none".into() } else { count(idle) },
        );
        (all > 0).then(|| apa::sentence(claim, [apa::n_of(&self.cases)]))
    }
}
