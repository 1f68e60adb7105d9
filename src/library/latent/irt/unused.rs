//! Answers that nobody gave, where they make a partial credit or rating scale model mislead.

use super::Model;
use super::calibration::Calibration;
use crate::library::prelude::*;
use crate::library::reliability::suggestion::source;
use crate::stats::irt::Curves;

/// If the model expects this many people to give an answer, chance leaves it unused about once in 400 times.
const MANY_EXPECTED: f64 = 6.0;

impl Calibration {
    /// These models count an item's answers in steps of 1, whatever their numbers are.
    pub fn skipped_answers(&self) -> Option<Caution> {
        let answers = &self.answers;
        let steps = |place: usize| answers.used[place].windows(2).map(|pair| pair[1].0.abs_diff(pair[0].0));
        // An item's own slope makes up for steps that are all of one size.
        let is_uneven = |&place: &usize| match self.model.is_rasch() {
            true => steps(place).max() > answers.kept.iter().flat_map(|&other| steps(other)).min(),
            false => {
                self.model_at(place).curves() == Curves::PartialCredit
                    && steps(place).max() > steps(place).min()
            }
        };
        let strays = answers.odd_answers().map_or(vec![], |odd| odd.places);
        let places =
            Vec::from_iter(answers.new_items().filter(is_uneven).filter(|place| !strays.contains(place)));
        let first = *places.first().filter(|_| answers.total().is_none())?;
        let (used, others) = (&answers.used[first], &places[1..]);
        let text = text!(
            "The model counts the answers {} to {} as {}, since nobody gave those in between.{} {} Raw scores still \
             count the answers as they are coded. To make the two agree, recode the answers in steps of 1, or add people \
             who gave the others.",
            listed(used.iter().map(|own| own.0), "and"),
            answers.named(&[first]),
            listed((0..used.len() as i32).map(|step| i32::from(used[0].0) + step), "and"),
            match others.is_empty() {
                true => Prose::default(),
                false => text!(" It does likewise for {}.", answers.named(others)),
            },
            match self.model.is_rasch() {
                true =>
                    "So people with the same total can get different θ, and programs that keep the scores give other figures.",
                false =>
                    "So the higher answers weigh less in θ than their scores say, and programs that keep the scores give other figures.",
            }
        );
        Some(Caution { code: "unused_answer", text })
    }

    /// How many of those who answered an item the model expects in one of its categories.
    fn expected_count(&self, item: usize, category: usize) -> f64 {
        let (mut sum, mut total) = (0.0, 0.0);
        for (population, size) in self.populations.iter().zip(self.answers.group_sizes()) {
            for z in (-20..=20).map(|step| f64::from(step) / 4.0) {
                let weight = size as f64 * libm::exp(-0.5 * z * z);
                sum += weight * self.items[item].probability(category, population.theta(z));
                total += weight;
            }
        }
        self.answers.n_of(self.answers.kept[item]) as f64 * sum / total
    }

    /// The rating scale model gives every item all the answers, even one that was scored on a shorter scale.
    pub fn unreached_answers(&self) -> Option<Caution> {
        let answers = (self.model == Model::RatingScale).then_some(&self.answers)?;
        let unreached = |(item, &place): (usize, &usize)| {
            let used = Some(&answers.used[place]).filter(|_| answers.anchor(place).is_none())?;
            let unused = [used.len() - 1, 0].into_iter().filter(|&end| used[end].1 == 0);
            let mut expected = unused.map(|end| (place, used[end].0, self.expected_count(item, end)));
            expected.find(|found| found.2 >= MANY_EXPECTED)
        };
        let found = Vec::from_iter(answers.kept.iter().enumerate().filter_map(unreached));
        let answer = found.first()?.1;
        let (places, expected): (Vec<usize>, Vec<f64>) =
            found.iter().filter(|own| own.1 == answer).map(|own| (own.0, own.2)).unzip();
        let text = text!(
            "Nobody answered {answer} to {}, although the model expects about {} such answers. The rating scale model gives \
             every item the same answers, so if {} a shorter scale, the fit is distorted and its raw scores include totals \
             that nobody can get. The partial credit model gives each item its own answers⟦: `{}`⟧.",
            answers.named(&places),
            count(expected.iter().sum::<f64>().round() as usize),
            agree(places.len(), "this item has", "these items have"),
            answers.call(&source(&answers.items), Model::PartialCredit)
        );
        Some(Caution { code: "unused_answer", text })
    }
}
