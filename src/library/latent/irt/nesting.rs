//! Whether one fitted model is a special case of another.

use super::Model;
use super::calibration::Calibration;

/// What a fuller model leaves free and a simpler one doesn't.
#[derive(Clone, Copy, PartialEq)]
pub enum Freedom {
    Slopes,
    Steps,
    Groups,
}

impl Freedom {
    /// What it means if this alone improves the fit.
    pub fn finding(self) -> &'static str {
        match self {
            Self::Slopes => "The test suggests that the items differ in how sharply they tell people apart.",
            Self::Steps => {
                "The test suggests that the gaps between the steps of the scale differ from item to item."
            }
            Self::Groups => {
                "The test suggests that the groups differ in their mean or their SD on the trait."
            }
        }
    }
}

impl Calibration {
    /// What this model frees in a `simpler` one of the same answers, or else why that one isn't nested in it.
    pub fn freedom_beyond(&self, simpler: &Self) -> Result<Vec<Freedom>, &'static str> {
        let (own, other) = (&self.answers, &simpler.answers);
        let mut freed = vec![];
        for &place in &own.kept {
            let twin =
                other.items.names.iter().position(|name| *name == own.items.names[place]).unwrap_or(place);
            let [full, simple] = [self.model_at(place), simpler.model_at(twin)];
            let [categories, others] = [own.used[place].len(), other.used[twin].len()];
            if own.anchor(place) != other.anchor(twin) {
                return Err("They don't fix the same items at the same values.");
            } else if own.anchor(place).is_some() {
                continue;
            } else if (full == Model::ThreeParameter) != (simple == Model::ThreeParameter) {
                return Err(
                    "The prior of the 3PL model keeps each `c` away from the 0 that the other model has.",
                );
            } else if categories != others {
                return Err(
                    "Only the rating scale model has a step for an answer that nobody gave to an item.",
                );
            } else if categories > 2 && full.curves() != simple.curves() {
                return Err("Graded curves and partial credit curves have different shapes.");
            }
            let is_rated = |model| model == Model::RatingScale;
            let held = [
                (Freedom::Slopes, [full, simple].map(Model::is_rasch)),
                (Freedom::Steps, [full, simple].map(is_rated)),
            ];
            for (freedom, is_held) in held {
                match is_held {
                    [true, false] => return Err("Each leaves free something that the other doesn't."),
                    [false, true] if !freed.contains(&freedom) => freed.push(freedom),
                    _ => {}
                }
            }
        }
        let mut within = vec![None; own.group_count()];
        let stays = |case: usize| {
            *within[own.group_of(case)].get_or_insert(other.group_of(case)) == other.group_of(case)
        };
        if !(0..self.n()).all(stays) {
            return Err("The simpler one tells groups apart that the other doesn't.");
        }
        freed.extend((own.group_count() > other.group_count()).then_some(Freedom::Groups));
        Ok(freed)
    }
}
