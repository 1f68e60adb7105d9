//! What a fit can tell those who use its bank, beyond the items' parameters.

use super::calibration::Calibration;
use crate::library::prelude::*;
use crate::library::testing::origin::{Booklets, Groups, Origin};
use crate::stats::irt::NO_ANSWER;

/// If nobody answered more than this share of the items, omitted answers aren't the reason.
const LONGEST_BOOKLET: f64 = 0.8;

impl Calibration {
    pub fn origin(&self) -> Origin {
        let groups =
            self.answers.group.as_ref().zip(self.populations.get(1)).map(|(group, &second)| Groups {
                label: group.label.clone(),
                names: [0, 1].map(|place| quoted(&clipped(&group.name(place), 40))),
                second,
            });
        // Standard errors take time, and only a negative slope needs one.
        let is_needed = self.items.iter().any(|item| item.slope < 0.0);
        let places = (0..self.answers.used.len()).filter(|_| is_needed);
        let slope_errors =
            places.map(|place| self.estimates_at(place).map_or(f64::NAN, |item| item.a_se)).collect();
        Origin {
            booklets: self.untaken_test(),
            groups,
            slope_errors,
            unreached_answers: self.unreached_answers(),
        }
    }

    fn untaken_test(&self) -> Option<Booklets> {
        let (answers, k) = (&self.answers, self.items.len());
        answers.has_gaps().then_some(())?;
        let mut answered = vec![0; self.n()];
        for item in &answers.categories {
            answered.iter_mut().zip(item).for_each(|(sum, &own)| *sum += usize::from(own != NO_ANSWER));
        }
        let longest = answered.into_iter().max().filter(|&longest| longest < k)?;
        let are_apart = |&i: &usize| answers.kept.iter().any(|&j| i < j && self.matrix().pair(i, j).x.n == 0);
        (longest as f64 <= LONGEST_BOOKLET * k as f64 || answers.kept.iter().any(are_apart)).then(|| {
            Booklets {
                sizes: (0..answers.used.len()).map(|place| answers.n_of(place) as f64).collect(),
                commonest: self
                    .form()
                    .iter()
                    .map(|&item| answers.items.names[answers.kept[item]].clone())
                    .collect(),
            }
        })
    }
}
