//! Items whose parameters a bank fixes, which put new items on the bank's scale.

use super::{MOST_NAMED, Model};
use crate::library::prelude::*;
use crate::library::testing::bank::Bank;
use crate::stats::bank::CodedItem;
use crate::stats::irt::Population;

#[derive(Clone, PartialEq)]
pub struct Anchor {
    pub model: Model,
    pub coded: CodedItem,
}

pub struct Anchors {
    /// Of the bank.
    pub label: Label,
    /// The people that the bank describes.
    pub population: Population,
    /// For each column that was given, unless it is a new item or nobody answered it.
    pub by_place: Vec<Option<Anchor>>,
}

impl Anchors {
    /// `used` has the answers that were given in each column.
    pub fn new(bank: &Bank, items: &Items, used: &[Vec<(i8, usize)>]) -> Result<Self, Fault> {
        let found = bank.find(&items.names).into_iter().zip(used).map(|(entry, used)| {
            let entry = entry.filter(|_| !used.is_empty())?;
            Some(Anchor { model: entry.model, coded: entry.coded.clone()? })
        });
        let anchors =
            Self { label: bank.label.clone(), population: bank.population, by_place: found.collect() };
        if anchors.all().next().is_none() {
            let message = format!(
                "`{}` has no answers to any item of the bank `{}`, so nothing puts it on the bank's scale.",
                items.label, bank.label
            );
            let names = some_of(bank.entries.iter().map(|entry| code(&entry.name)), MOST_NAMED);
            return Err(Fault::undefined(message).help(format!(
                "Items are matched by name, and the bank has {names}. List some of them with the new items."
            )));
        }
        for ((anchor, used), name) in anchors.by_place.iter().zip(used).zip(&items.names) {
            let Some(codes) = anchor.as_ref().map(|anchor| &anchor.coded.codes) else { continue };
            if let Some((answer, _)) = used.iter().find(|(answer, _)| !codes.contains(answer)) {
                let message = format!(
                    "`{name}` has the answer {answer}, but in the bank `{}` its answers are {}.",
                    bank.label,
                    some_of(codes.iter(), MOST_NAMED)
                );
                return Err(Fault::new(Code::OutOfRange, message).help(
                    "Score the item as it was scored for the bank, or take its row out of the bank to calibrate it again.",
                ));
            }
        }
        Ok(anchors)
    }

    pub fn all(&self) -> impl Iterator<Item = &Anchor> {
        self.by_place.iter().flatten()
    }

    /// The model that makes new items like these, if they suggest one.
    pub fn suggested_model(&self, has_ratings: bool) -> Option<Model> {
        let has = |model: Model| self.all().any(|anchor| anchor.model == model);
        if self.all().all(|anchor| anchor.model.is_rasch()) {
            let stepped = [Model::RatingScale, Model::PartialCredit].into_iter().find(|&model| has(model));
            return stepped.or(Some(if has_ratings { Model::PartialCredit } else { Model::Rasch }));
        }
        [Model::ThreeParameter, Model::GeneralisedPartialCredit, Model::Graded]
            .into_iter()
            .find(|&model| has(model))
    }
}
