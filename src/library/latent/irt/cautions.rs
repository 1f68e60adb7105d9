//! The traps that an item response model looks for.

use super::calibration::Calibration;
use super::patterns::OddAnswers;
use super::review::{Concern, LOW_SLOPE, Review};
use super::{MOST_NAMED, Model};
use crate::library::cautions::stray_value::missing_option;
use crate::library::prelude::*;
use crate::library::reliability::suggestion::{some_columns, source};
use crate::stats::item_structure::Split;

/// The people needed for difficulties alone, for slopes too, and for lower asymptotes too.
const ENOUGH_PEOPLE: [usize; 3] = [50, 200, 1_000];
/// A slope with this standard error could be anything from flat to very steep.
const VAGUE_SLOPE: f64 = 2.0;

impl Calibration {
    pub fn cautions(&self, review: &Review, page: &mut Page) {
        let (copies, digits) = (self.copies().or_else(|| self.total()), page.digits);
        // Copies and totals drive their slopes up and form a cluster, which needs no second explanation.
        if copies.is_none() {
            page.caution(self.odd_answers());
            page.caution(self.unsettled().or_else(|| self.unidentified()));
            page.caution(review.split.as_ref().map(|split| self.two_traits(split, digits)));
        }
        page.caution(copies);
        page.caution(self.doubtful_groups());
        page.caution(self.reversed(&review.with(Concern::Reversed)));
        page.caution(self.skipped_answers());
        page.caution(self.unreached_answers());
        page.caution(self.disconnected());
        page.caution(self.left_out());
        page.caution(self.few_people());
    }

    /// What the residuals show. A graver fault would show there too, and needs no second explanation.
    pub fn residual_cautions(&self, review: &Review, page: &mut Page) {
        // Their limits are those of a simple random sample.
        if self.design.is_none() && self.if_sound().is_ok() && review.with(Concern::Reversed).is_empty() {
            // Two traits make many pairs dependent. But one pair, or random answers, can also pass for a second trait.
            let most_pairs = if review.split.is_some() { 1 } else { usize::MAX };
            page.caution(self.dependent_items(most_pairs, page.digits));
            page.caution(self.aberrant_answers(review.split.is_some(), page.digits));
        }
    }

    /// For a check of the fit, which says for itself what the residuals show.
    pub fn pass_on_cautions(&self, page: &mut Page) {
        self.cautions(&Review::of(self), page);
    }

    fn simpler(&self) -> Prose {
        let (change, model) = match self.model {
            Model::TwoParameter => ("give all items one slope", Model::Rasch),
            Model::GeneralisedPartialCredit => ("give all items one slope", Model::PartialCredit),
            Model::ThreeParameter if self.has_steps() => {
                ("do without guessing", Model::GeneralisedPartialCredit)
            }
            Model::ThreeParameter => ("do without guessing", Model::TwoParameter),
            _ => return Prose::default(),
        };
        text!("⟦, or {change} with `{}`⟧", self.answers.call(&source(&self.answers.items), model))
    }

    fn unsettled(&self) -> Option<Caution> {
        let steep = self.runaways();
        if steep.is_empty() {
            return (!self.fit.is_converged).then(|| Caution { code: "not_converged", text: text!(
                    "The search stopped after {} without settling, so don't report these figures. Leave out any \
                     item with an extreme slope or difficulty, or collect more people{}.",
                    counted(self.fit.iterations, "step"),
                    self.simpler()) });
        }
        let text = match steep.len() {
            n if n == self.items.len() => text!(
                "The answers form a Guttman pattern: {}. So {} without limit, and no ⟦model of `irt`¦item response model⟧ suits \
                     them. Check whether the items depend on each other, as when a test stops at the first \
                     failure. ⟦`total`¦The total score⟧ puts such people in order.",
                match !self.has_steps() && self.fit.items.iter().all(|item| item.slope > 0.0) {
                    true => "almost nobody passes an item after failing an easier one",
                    false => "the items put people in one order, almost without exception",
                },
                if self.model.is_rasch() { "the variance of the trait grows" } else { "the slopes grow" }
            ),
            n => text!(
                "The {} of {} {} without limit, as if {} measured the trait with no error. That happens with \
                     few people or items, or when an item repeats or sums up others. Leave {} out{}.",
                agree(n, "slope", "slopes"),
                self.answers.named(&steep),
                agree(n, "grows", "grow"),
                agree(n, "it", "they"),
                agree(n, "it", "them"),
                self.simpler()
            ),
        };
        Some(Caution { code: "impossible_value", text })
    }

    /// The items whose slopes the answers leave open.
    pub fn vague(&self) -> Vec<usize> {
        let own = self.estimates().iter().filter(|item| self.has_own_slope(item.place));
        own.filter(|item| item.a_se.is_nan() || item.a_se * self.scale.sd >= VAGUE_SLOPE)
            .map(|item| item.place)
            .collect()
    }

    fn unidentified(&self) -> Option<Caution> {
        let text = match &self.vague()[..] {
            // A reversed item cancels the others out, and has its own caution.
            _ if !self.shows_a_trait() && self.contrary().is_empty() => text!(
                "These items agree hardly more than unrelated ones would by chance, so the answers show no trait \
                 for the model to measure. The items share little or cancel out, or the people are too few. \
                 ⟦`r({})` shows which items go together.⟧",
                source(&self.answers.items)
            ),
            [] => return None,
            vague => text!(
                "Very different slopes for {} fit these answers about equally well, so don't rely on the ones \
                 shown. Add items or people{}.",
                self.answers.named(vague),
                self.simpler()
            ),
        };
        Some(Caution { code: "not_identified", text })
    }

    fn total(&self) -> Option<Caution> {
        let text = text!(
            "Item {} is the total of the others. The model takes it for fresh evidence, which inflates the slopes \
             and the test's precision. Leave it out of the list of items.",
            self.answers.named(&[self.answers.total()?])
        );
        Some(Caution { code: "stray_column", text })
    }

    fn odd_answers(&self) -> Option<Caution> {
        let OddAnswers { answers, places, usual: [low, high] } = self.answers.odd_answers()?;
        let (n, codes) = (answers.len(), Vec::from_iter(answers.iter().map(|&answer| f64::from(answer))));
        let option = missing_option(&codes, places.iter().map(|&place| &*self.answers.items.names[place]));
        let text = text!(
            "The answers run from {low} to {high}, except for {} in {}, which the model takes for {} of the \
             scale{}. ⟦If {} for no answer, load the file with `{option}`.⟧",
            listed(&answers, "and"),
            self.answers.named(&places),
            agree(n, "a point", "points"),
            if answers[0] < low { ", so every item's thresholds are numbered from there" } else { "" },
            agree(n, "it stands", "they stand")
        );
        Some(Caution { code: "stray_column", text })
    }

    fn copies(&self) -> Option<Caution> {
        let (pairs, name) = (self.copied_pairs(), |place| self.answers.named(&[place]));
        let said = |&(i, j): &(usize, usize)| {
            text!(
                "{} {} {}",
                name(j),
                if self.matrix().r(i, j) > 0.0 { "repeats" } else { "mirrors" },
                name(i)
            )
        };
        let text = text!(
            "Item {}, answer for answer. The model takes a copy for fresh evidence, which inflates the slopes and \
             the test's precision. Keep one of {} in the list of items.",
            Prose::some_of(pairs.iter().map(said), MOST_NAMED / 2),
            agree(pairs.len(), "the two", "each pair")
        );
        (!pairs.is_empty()).then_some(Caution { code: "duplicate_item", text })
    }

    fn two_traits(&self, Split { groups, within, between, .. }: &Split, digits: Digits) -> Caution {
        let smaller = if groups[1].len() < groups[0].len() { &groups[1] } else { &groups[0] };
        let example = match (self.model.fewest_items()..=2 * MOST_NAMED).contains(&smaller.len()) {
            true => {
                let (binding, table) = some_columns(&self.answers.items, smaller);
                text!("⟦, as in `{binding}{}`⟧", self.answers.call(&table, self.model))
            }
            false => Prose::default(),
        };
        let [first, second, between] = [within[0], within[1], between.abs()].map(|r| digits.coefficient(r));
        let text = text!(
            "The model assumes one trait, but these items seem to measure at least two: {} in one group, and {} in \
             the other. Their correlations average {first} and {second} in size within the groups, but only {between} \
             between them. So θ follows one group or blurs both. Fit each by itself{example}.",
            self.answers.named(&groups[0]),
            self.answers.named(&groups[1]),
        );
        Caution { code: "multidimensional", text }
    }

    fn reversed(&self, places: &[usize]) -> Option<Caution> {
        let usual = self.answers.odd_answers().map(|odd| odd.usual[0]..=odd.usual[1]);
        let (n, scale) = (places.len(), usual.unwrap_or_else(|| self.answers.scale()));
        let effect = match self.model.is_rasch() {
            true => {
                format!("The {} can't allow for that, so all its figures are distorted.", self.model.name())
            }
            false => "A negative slope allows for that in θ, but a total score would suffer.".into(),
        };
        let next = match places.iter().any(|&place| !self.model_at(place).is_dichotomous()) {
            true => text!(
                "⟦Check `reverse` in `scale(..., range={}..{}, reverse=[...])`: add {them} if {} worded the other \
                 way, or take {them} out if already there.⟧",
                scale.start(),
                scale.end(),
                agree(n, "it is", "they are"),
                them = agree(n, "it", "them")
            ),
            false => "Check the scoring key: ⟦`distractors`¦a distractor analysis⟧ shows which option the high scorers chose.".into(),
        };
        let is_faint = |&place: &usize| {
            self.estimates_at(place)
                .is_some_and(|item| !self.model.is_rasch() && item.a.abs() * self.sd < LOW_SLOPE)
        };
        let doubt = match places.iter().all(is_faint) {
            true => " A slope this shallow can also mean that an item belongs to another trait.",
            false => "",
        };
        let text = text!(
            "People who score high on the other items score low on {}. {effect} {next}{doubt}",
            self.answers.named(places)
        );
        (n > 0).then_some(Caution { code: "reversed_item", text })
    }

    /// The sets of items that people who answered both link, directly or through other items or a bank.
    fn booklets(&self) -> Vec<Vec<usize>> {
        let (mut rest, mut booklets) = (self.answers.kept.clone(), vec![]);
        while !rest.is_empty() {
            let (mut booklet, mut next) = (vec![rest.remove(0)], 0);
            while let Some(&item) = booklet.get(next) {
                let are_fixed = |other| self.answers.anchor(item).and(self.answers.anchor(other)).is_some();
                let is_linked =
                    |other: &mut usize| self.matrix().pair(item, *other).x.n > 0 || are_fixed(*other);
                booklet.extend(rest.extract_if(.., is_linked));
                next += 1;
            }
            booklet.sort_unstable();
            booklets.push(booklet);
        }
        booklets
    }

    fn disconnected(&self) -> Option<Caution> {
        let booklets = self.booklets();
        let text = text!(
            "The items fall into {} sets, and nobody answered items from more than one: one set is {}, and another \
             {}. They share a scale only on the assumption that their groups of people are alike on the trait. \
             Unless the sets were handed out at random, don't compare θ or difficulty across them. Items that \
             every group answers would link them.",
            count(booklets.len()),
            self.answers.named(&booklets[0]),
            self.answers.named(booklets.get(1)?)
        );
        Some(Caution { code: "disconnected_items", text })
    }

    fn left_out(&self) -> Option<Caution> {
        let used = &self.answers.used;
        let [blank, constant] = [0, 1]
            .map(|answers| (0..used.len()).filter(|&place| used[place].len() == answers).collect::<Vec<_>>());
        let all_gave = |answer| !self.has_steps() && constant.iter().all(|&place| used[place][0].0 == answer);
        let (scale, names) = (self.answers.scale(), self.answers.named(&constant));
        let same = match () {
            _ if scale == (0..=1) && all_gave(1) => text!("Nobody failed {names}."),
            _ if scale == (0..=1) && all_gave(0) => text!("Nobody passed {names}."),
            _ => text!("All the answers to {names} are the same."),
        };
        let seen = [(&constant, same), (&blank, text!("Nobody answered {}.", self.answers.named(&blank)))];
        let seen: Vec<Prose> =
            seen.into_iter().filter(|(items, _)| !items.is_empty()).map(|seen| seen.1).collect();
        let text = text!(
            "{} Such an item tells nobody apart and has no place on the scale, so it is left out of the model, and \
             its row has no estimates.",
            Prose::joined(&seen, " ")
        );
        (!seen.is_empty()).then_some(Caution { code: "constant_item", text })
    }

    fn few_people(&self) -> Option<Caution> {
        let kind = usize::from(!self.model.is_rasch()) + usize::from(self.model == Model::ThreeParameter);
        let (enough, n) = (ENOUGH_PEOPLE[kind], self.n());
        self.answers.new_items().next()?;
        let thin: Vec<usize> =
            self.answers.new_items().filter(|&place| self.answers.n_of(place) < ENOUGH_PEOPLE[0]).collect();
        let text = match thin.len() {
            _ if n < enough => text!(
                "With only {}, the items' figures are rough, and the errors of θ don't allow for that. The {} \
                 needs about {enough} or more. Collect more people{}.",
                counted(n, "person"),
                self.model.name(),
                self.simpler()
            ),
            0 => return None,
            items => text!(
                "Fewer than {} people answered {}, so {} figures are rough. See the standard errors in `.items`.",
                ENOUGH_PEOPLE[0],
                self.answers.named(&thin),
                agree(items, "its", "their")
            ),
        };
        Some(Caution { code: "few_cases", text })
    }
}
