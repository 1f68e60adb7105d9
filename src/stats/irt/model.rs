//! The items' curves, and where their parameters stand in the vector that is searched.

use std::ops::Range;

use super::item::{Curves, Item, logistic};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slopes {
    /// Rasch's model. The one slope is the trait's SD on the scale where the slopes are 1.
    Common,
    Own,
}

/// One category's log-probability at one θ, differentiated by the slope, its own intercept and the next one.
pub(super) struct Derivatives {
    pub first: [f64; 3],
    /// The second derivatives, negated.
    pub information: [[f64; 3]; 3],
}

impl Item {
    pub(super) fn derivatives(&self, category: usize, theta: f64) -> Derivatives {
        let logits = self.logits(category, theta);
        let ([reach, pass], gap) = (logits.map(logistic), 1.0 / libm::expm1(logits[0] - logits[1]));
        let (low, high, both) = (reach * (1.0 - reach), pass * (1.0 - pass), gap * (1.0 + gap));
        Derivatives {
            first: [theta * (1.0 - reach - pass), 1.0 - reach + gap, -pass - gap],
            information: [
                [theta * theta * (low + high), theta * low, theta * high],
                [theta * low, low + both, -both],
                [theta * high, -both, high + both],
            ],
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Parameter {
    /// In Rasch's model, every item has the first one's.
    Slope {
        item: usize,
    },
    Intercept {
        item: usize,
        boundary: usize,
    },
}

/// For each item, the place of its slope and those of its intercepts.
pub(super) struct Layout {
    pub places: Vec<(usize, Range<usize>)>,
    pub parameters: usize,
    pub slopes: Slopes,
}

impl Layout {
    pub fn new(categories: &[usize], slopes: Slopes) -> Self {
        let mut next = usize::from(slopes == Slopes::Common);
        let place = |categories: &usize| {
            let (slope, first) = if slopes == Slopes::Common { (0, next) } else { (next, next + 1) };
            next = first + categories - 1;
            (slope, first..next)
        };
        Self { places: categories.iter().map(place).collect(), parameters: next, slopes }
    }

    pub fn slope_of(&self, item: usize) -> Parameter {
        Parameter::Slope { item: if self.slopes == Slopes::Common { 0 } else { item } }
    }

    /// In the order of their places.
    pub fn names(&self) -> Vec<Parameter> {
        let mut names = vec![self.slope_of(0); self.parameters];
        for (item, (slope, intercepts)) in self.places.iter().enumerate() {
            names[*slope] = self.slope_of(item);
            intercepts
                .clone()
                .enumerate()
                .for_each(|(boundary, place)| names[place] = Parameter::Intercept { item, boundary });
        }
        names
    }

    pub fn items(&self, parameters: &[f64]) -> Vec<Item> {
        let item = |(slope, intercepts): &(usize, Range<usize>)| Item {
            curves: Curves::Graded,
            guessing: 0.0,
            slope: parameters[*slope],
            intercepts: parameters[intercepts.clone()].into(),
        };
        self.places.iter().map(item).collect()
    }

    /// The parameters that a category's [`Derivatives`] are taken by, each with its place among those three.
    pub fn of_category(
        &self,
        item: usize,
        category: usize,
    ) -> impl Iterator<Item = (usize, usize)> + Clone + use<> {
        let (slope, intercepts) = &self.places[item];
        let next = intercepts.start + category;
        let places =
            [Some(*slope), (category > 0).then(|| next - 1), (next < intercepts.end).then_some(next)];
        places.into_iter().enumerate().filter_map(|(own, place)| Some((own, place?)))
    }
}
