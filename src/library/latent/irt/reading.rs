//! How a fitted model reads: where the test measures well, and which items to look at.

use super::calibration::Calibration;
use super::review::{Concern, Review};
use super::{MOST_NAMED, Model};
use crate::library::items::ranged;
use crate::library::prelude::*;
use crate::library::testing::origin::is_clearly_negative;
use crate::stats::irt::{Curves, NO_ANSWER};

pub fn two_decimals(digits: Digits) -> Format {
    digits.scaled(1.0)
}

impl Calibration {
    /// What the b's are called.
    pub fn locations(&self) -> &'static str {
        match self.answers.kept.iter().any(|&place| self.model_at(place) == Model::Graded) {
            _ if !self.has_steps() => "difficulties",
            true => "thresholds",
            false => "step difficulties",
        }
    }

    /// A clause for each kind of parameter that the items have, apart from the slope.
    fn parameters_in_words(&self) -> Vec<String> {
        let with = |is_wanted: &dyn Fn(Model) -> bool| {
            let places = self.answers.kept.iter().filter(|&&place| is_wanted(self.model_at(place)));
            places.map(|&place| self.answers.ends(place)[0]).min()
        };
        let (first, b) = (with(&|model| !model.is_dichotomous()).unwrap_or(0), &self.threshold_names[0]);
        let marks = with(&Model::is_dichotomous).map(|_| {
            let item = if self.has_steps() { "an item with two answers" } else { "an item" };
            match self.has_guessing() {
                true => format!(
                    "`c` is the chance that someone very low on it passes {item}, as by guessing; `{b}` is the θ at which \
                     that chance has risen halfway to 1"
                ),
                false => format!("`{b}` is the θ at which half pass {item}"),
            }
        });
        let graded = with(&|model| model == Model::Graded)
            .map(|_| format!("`b1` is the θ at which half answer {} or more, and so on up", first + 1));
        let steps = with(&|model| model.curves() == Curves::PartialCredit).map(|_| {
            let which = if marks.is_some() || graded.is_some() { "for partial credit, " } else { "" };
            format!(
                "{which}`b1` is the θ at which the answers {first} and {} are equally likely, and so on up",
                first + 1
            )
        });
        [marks, graded, steps].into_iter().flatten().collect()
    }

    fn scale_in_words(&self, digits: Digits) -> String {
        let first = self
            .answers
            .group
            .as_ref()
            .filter(|_| self.populations.len() > 1)
            .map(|group| quoted(&group.name(0)));
        let (sd, mut clauses) = (digits.measure(self.populations[0].sd), self.parameters_in_words());
        let opening = match (&self.answers.anchors, first, self.model.is_rasch()) {
            (Some(anchors), ..) => format!(
                "is on the scale of the bank `{}`, which fixes {} of the items",
                anchors.label,
                count(anchors.all().count())
            ),
            (_, Some(first), true) => format!("has a mean of 0 and an SD of {sd} in the group {first}"),
            (_, Some(first), false) => format!("is in SDs of the group {first}, from its mean"),
            (_, None, true) => format!("has a mean of 0 and an SD of {sd} here"),
            (_, None, false) => "is in SDs from this group's mean".into(),
        };
        clauses.extend(
            (!self.model.is_rasch()).then(|| "`a` is how sharply the item tells people apart".into()),
        );
        match (clauses.pop().unwrap_or_default(), clauses.is_empty()) {
            (last, true) => format!("The trait θ {opening}, and {last}."),
            (last, false) => format!("The trait θ {opening}; {}; and {last}.", clauses.join("; ")),
        }
    }

    /// Where an item's steps are out of order, some answer is never the likeliest.
    fn disordered_steps(&self) -> Option<Prose> {
        let is_disordered = |&item: &usize| {
            let curve = &self.items[item];
            curve.curves == Curves::PartialCredit && !curve.intercepts.is_sorted_by(|a, b| a >= b)
        };
        let items = Vec::from_iter((0..self.items.len()).filter(is_disordered));
        (!items.is_empty()).then(|| {
            text!(
                "The steps of {} are out of order. The model allows that: it means that some middle answer is rare, and isn't \
                 the likeliest one at any θ.",
                self.items_named(&items)
            )
        })
    }

    fn where_to_look(&self, review: &Review) -> Prose {
        let part = |concern: Concern| {
            let found = review.with(concern);
            (!found.is_empty())
                .then(|| text!("at {}, {}", self.answers.named(&found), concern.reason(found.len())))
        };
        let parts: Vec<Prose> = Concern::ALL.into_iter().filter_map(part).collect();
        if parts.is_empty() {
            return match self.model.is_rasch() {
                true => "No item clearly departs from the model.".into(),
                false => "No item is clearly weak, reversed or at odds with the model.".into(),
            };
        }
        let freer = match [Concern::Flatter, Concern::Steeper]
            .iter()
            .all(|&concern| review.with(concern).is_empty())
        {
            true => Prose::default(),
            false => {
                text!("⟦ With `model=\"{}\"` each item has its own slope.⟧", self.model.with_slopes().word())
            }
        };
        let drift = match review.with(Concern::Drifted).len() {
            0 => "",
            1 => " Take the fixed item out of the bank to calibrate it again.",
            _ => {
                " One fixed item that has changed can make others seem to, so take the worst out of the bank and fit the model again."
            }
        };
        text!("Look {}.{freer}{drift}", Prose::joined(parts, "; and "))
    }

    /// What those get who gave the highest answer throughout, or the lowest. A negative slope swaps the two.
    fn extreme_scores(&self, digits: Digits) -> Option<String> {
        let (thetas, format) = (self.thetas(), two_decimals(digits));
        let is_reversed =
            Vec::from_iter(self.estimates().iter().map(|it| is_clearly_negative(it.a, it.a_se, self.sd)));
        let group = |is_top: bool| {
            let mut is_extreme = vec![true; thetas.len()];
            for ((answers, item), &is_reversed) in
                self.answers.categories.iter().zip(&self.items).zip(&is_reversed)
            {
                let end = if is_top != is_reversed { item.intercepts.len() as u8 } else { 0 };
                is_extreme
                    .iter_mut()
                    .zip(answers)
                    .for_each(|(all, &own)| *all &= own == end || own == NO_ANSWER);
            }
            let own: Vec<f64> = thetas.iter().zip(is_extreme).filter(|own| own.1).map(|own| *own.0).collect();
            let (low, high) = extremes(&own)?;
            let mut ends = vec![format.show(low), format.show(high)];
            ends.dedup();
            let score = match self.model {
                _ if is_reversed.contains(&true) => {
                    ["every answer pointing to a low θ", "every answer pointing to a high θ"]
                }
                _ if self.has_steps() => ["the lowest score throughout", "the highest score throughout"],
                _ => ["no right answer", "no wrong answer"],
            };
            let (people, gets) = if own.len() == 1 {
                ("one person".into(), "gets")
            } else {
                (counted(own.len(), "person"), "get")
            };
            Some(format!("{people} with {} {gets} θ = {}", score[usize::from(is_top)], ends.join(" to ")))
        };
        let groups: Vec<String> = [true, false].into_iter().filter_map(group).collect();
        let is_whole = self.items.len() == self.answers.used.len();
        let opening = if is_whole { "The" } else { "On the items in the model, the" };
        (!groups.is_empty()).then(|| {
            format!(
                "{opening} {}. Such answers don't show how far out a person lies, so θ there rests on the \
                 assumption that the trait is normal.",
                groups.join(", and the ")
            )
        })
    }

    fn unused_categories(&self) -> Option<Prose> {
        let answers = &self.answers;
        let is_used = |place: usize, answer: i8| answers.used[place].iter().any(|used| used.0 == answer);
        let mut groups: Vec<(Vec<i8>, Vec<usize>)> = vec![];
        for place in answers.new_items().filter(|&place| !self.model_at(place).is_dichotomous()) {
            // Items with partial credit needn't share their highest score.
            let [low, high] = answers.ends(place);
            let scale = if self.model == Model::Graded { answers.scale() } else { low..=high };
            let unused: Vec<i8> = scale.filter(|&answer| !is_used(place, answer)).collect();
            if unused.is_empty() {
                continue;
            }
            match groups.iter_mut().find(|group| group.0 == unused) {
                Some(group) => group.1.push(place),
                None => groups.push((unused, vec![place])),
            }
        }
        let said = |(unused, places): &(Vec<i8>, Vec<usize>)| {
            let steps = self.estimates_at(places[0]).into_iter().flat_map(|item| &item.thresholds);
            let lost = steps.zip(&self.threshold_names).filter(|(step, _)| step.b.is_nan());
            let lost = lost.take(unused.len()).map(|(_, name)| code(name));
            text!("{} to {} (no {})", listed(unused, "or"), answers.named(places), listed(lost, "or"))
        };
        (!groups.is_empty() && answers.total().is_none()).then(|| {
            text!(
                "Nobody answered {}. An unused answer has no threshold, and the other thresholds keep their names.",
                Prose::some_of(groups.iter().map(said), MOST_NAMED / 2)
            )
        })
    }
}

impl Report for Calibration {
    fn report(&self, page: &mut Page) {
        let (digits, review) = (page.digits, Review::of(self));
        page.method(text!("The {} was fitted by marginal maximum likelihood.", self.model.name()));
        if self.model == Model::ThreeParameter {
            page.method(
                "The logit of each lower asymptote had a normal prior with a mean of −1.4 and an SD of 0.5.",
            );
        }
        let is_sound = self.if_sound().is_ok();
        let reliability =
            is_sound.then(|| format!("reliability = {}", digits.coefficient(self.reliability())));
        let figures = [
            capitalized(self.model.name()),
            counted(self.items.len(), "item"),
            reliability.unwrap_or_default(),
        ];
        headline(page, figures, &self.answers.items.cases);
        page.grid(self.grid(&review, digits));
        self.group_grid(digits).into_iter().for_each(|grid| page.titled_grid("Groups", grid));
        self.cautions(&review, page);
        self.residual_cautions(&review, page);
        if is_sound {
            page.say(self.scale_in_words(digits));
            self.where_groups_lie(digits).into_iter().for_each(|sentences| page.say(sentences));
            page.say(self.where_it_measures(digits));
            if self.vague().is_empty() {
                page.say(self.where_to_look(&review));
            }
            self.extreme_scores(digits).into_iter().for_each(|note| page.note(note));
            self.disordered_steps().into_iter().for_each(|note| page.note(note));
        } else {
            page.say("This fit can't say how well the test measures until the caution below is settled.");
        }
        self.unused_categories().into_iter().for_each(|note| page.note(note));
        let is_stepped =
            |&place: &usize| self.model == Model::ThreeParameter && self.answers.used[place].len() > 2;
        let stepped = Vec::from_iter(self.answers.new_items().filter(is_stepped));
        if !stepped.is_empty() {
            page.note(text!(
                "With more than two answers, {} {} the generalised partial credit model.",
                self.answers.named(&stepped),
                agree(stepped.len(), "follows", "follow")
            ));
        }
        if is_sound && self.populations.len() > 1 {
            page.note(format!(
                "The reliabilities are for all the groups together, which have a mean of {} and an SD of {}.",
                two_decimals(digits).show(self.mean),
                digits.measure(self.sd)
            ));
        }
        if self.answers.anchors.is_some() {
            page.note("The standard errors take the bank's parameters to be exact.");
        }
        self.read_design(page);
        self.note_what_is_hidden(page);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        let (items, format) = (self.if_sound().ok()?.estimates(), two_decimals(digits));
        let thresholds =
            items.iter().flat_map(|item| &item.thresholds).map(|step| step.b).filter(|b| b.is_finite());
        let slopes = text!("discrimination (⟨a⟩) {}", ranged(items.iter().map(|item| item.a), format));
        let variance = text!(
            "the variance of the trait{} was {}",
            if self.populations.len() > 1 { " in the first group" } else { "" },
            format.show(self.populations[0].sd.powi(2))
        );
        let locations =
            if self.has_steps() { format!("the {}", self.locations()) } else { "difficulty".into() };
        let mut parts = vec![
            if self.model.is_rasch() { variance } else { slopes },
            text!("{locations} (⟨b⟩) {}", ranged(thresholds, format)),
        ];
        let guessing = items.iter().map(|item| item.c).filter(|c| c.is_finite());
        parts.extend(
            self.has_guessing()
                .then(|| text!("the lower asymptote (⟨c⟩) {}", ranged(guessing, digits.coefficients()))),
        );
        let stepped = self
            .answers
            .new_items()
            .filter(|&place| self.model_at(place) == Model::GeneralisedPartialCredit)
            .count();
        let mixed = (self.model == Model::ThreeParameter && stepped > 0)
            .then(|| format!(" (a generalised partial credit model for {} of them)", count(stepped)));
        let fixed = self.answers.anchors.as_ref().map(|anchors| {
            format!(
                " with the parameters of {} fixed at known values",
                counted(anchors.all().count(), "item")
            )
        });
        let claim = text!(
            "In a {} of the {}{}, fitted by marginal maximum likelihood{}, {}{}; the EAP scores had an empirical \
             reliability of {}",
            self.model.name(),
            counted(items.len(), "item"),
            mixed.unwrap_or_default(),
            fixed.unwrap_or_default(),
            Prose::listed(parts, "and"),
            self.groups_in_paper(digits).map_or_else(Prose::default, |groups| text!("; {groups}")),
            digits.coefficient(self.reliability())
        );
        let fit = self
            .design
            .is_none()
            .then(|| format!("log-likelihood = {}", format.show(self.fit.log_likelihood)));
        Some(apa::sentence(claim, texts![fit.unwrap_or_default(), apa::n_of(&self.answers.items.cases)]))
    }
}
