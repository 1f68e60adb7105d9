//! Which parameters a model leaves free, and where they stand in the vector that is searched.

use std::ops::Range;

use super::item::{Curves, Item, logistic};
pub use crate::stats::bank::Population;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slopes {
    /// Rasch's model. The one slope is the trait's SD on the scale where the slopes are 1.
    Common,
    Own,
    /// Rasch's model on a scale that fixed items have already set.
    Held(f64),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Free(Curves),
    /// Right or wrong, with a lower asymptote.
    Guessed,
    /// Partial credit, with the same gaps between its steps as every other such item (Andrich, 1978).
    Rated,
    Fixed(Item),
}

#[derive(Clone, Debug)]
pub struct Specification {
    /// Of each item.
    pub forms: Vec<Form>,
    pub slopes: Slopes,
}

impl Population {
    /// The mean and SD of several groups together.
    pub fn of_all(groups: &[Self], shares: &[f64]) -> Self {
        let over = |term: &dyn Fn(&Self) -> f64| -> f64 {
            groups.iter().zip(shares).map(|(group, share)| share * term(group)).sum()
        };
        let mean = over(&|group| group.mean);
        Self { mean, sd: over(&|group| group.sd.powi(2) + (group.mean - mean).powi(2)).sqrt() }
    }
}

/// An item's own parameters are its slope, its intercepts and then the logit of its c, in that order.
pub(super) struct Placed {
    /// What each own parameter has besides the free ones.
    pub base: Item,
    /// An own parameter, and the place of a free one that is added to it.
    pub links: Vec<(usize, usize)>,
    /// The place of the logit of c.
    pub guessing: Option<usize>,
}

impl Placed {
    pub fn places(&self, own: usize) -> impl Iterator<Item = usize> + Clone {
        self.links.iter().filter(move |link| link.0 == own).map(|link| link.1)
    }
}

pub(super) struct Layout {
    pub items: Vec<Placed>,
    /// For each group, the place of its mean, which the logarithm of its SD follows. `None` holds them at 0 and 1.
    pub groups: Vec<Option<usize>>,
    /// The places that all items share, then those of each item, then those of each group.
    pub blocks: Vec<Range<usize>>,
    pub parameters: usize,
    pub slopes: Slopes,
}

impl Layout {
    pub fn new(specification: &Specification, categories: &[usize], groups: usize) -> Self {
        let Specification { forms, slopes } = specification;
        let fixed =
            || forms.iter().filter_map(|form| if let Form::Fixed(item) = form { Some(item) } else { None });
        let rated = forms.iter().position(|form| *form == Form::Rated).map(|item| categories[item]);
        let known_steps = fixed().find(|item| item.has_steps() && Some(item.categories()) == rated);
        let first_step = usize::from(*slopes == Slopes::Common);
        let shared = first_step + rated.filter(|_| known_steps.is_none()).map_or(0, |all| all - 2);
        let (mut blocks, mut next) = (Vec::from_iter(std::iter::once(0..shared)), shared);
        let mut items = vec![];
        for (form, &categories) in forms.iter().zip(categories) {
            let start = next;
            let mut take = || (next, next += 1).0;
            let curves = match form {
                Form::Fixed(item) => {
                    items.push(Placed { base: item.clone(), links: vec![], guessing: None });
                    continue;
                }
                Form::Free(curves) => *curves,
                Form::Guessed => Curves::Graded,
                Form::Rated => Curves::PartialCredit,
            };
            let mut base = Item { curves, slope: 0.0, intercepts: vec![0.0; categories - 1], guessing: 0.0 };
            let mut links = vec![];
            match slopes {
                Slopes::Common => links.push((0, 0)),
                Slopes::Own => links.push((0, take())),
                Slopes::Held(slope) => base.slope = *slope,
            }
            if *form == Form::Rated {
                let location = take();
                links.extend((1..categories).map(|own| (own, location)));
                match known_steps {
                    Some(known) => base.intercepts.clone_from(&known.intercepts),
                    None => links.extend((2..categories).zip(first_step..)),
                }
            } else {
                links.extend((1..categories).map(|own| (own, take())));
            }
            let guessing = (*form == Form::Guessed).then(take);
            links.extend(guessing.map(|place| (categories, place)));
            items.push(Placed { base, links, guessing });
            blocks.push(start..next);
        }
        let is_anchored = fixed().next().is_some();
        let of_group = |group: usize| {
            (is_anchored || group > 0).then(|| {
                blocks.push(next..next + 2);
                (next, next += 2).0
            })
        };
        let groups = (0..groups).map(of_group).collect();
        Self { items, groups, blocks, parameters: next, slopes: *slopes }
    }

    pub fn items(&self, parameters: &[f64]) -> Vec<Item> {
        let item = |placed: &Placed| {
            let mut item = placed.base.clone();
            for &(own, place) in &placed.links {
                match own {
                    0 => item.slope = parameters[place],
                    _ if placed.guessing == Some(place) => item.guessing = logistic(parameters[place]),
                    _ => item.intercepts[own - 1] += parameters[place],
                }
            }
            item
        };
        self.items.iter().map(item).collect()
    }

    pub fn populations(&self, parameters: &[f64]) -> Vec<Population> {
        let at = |place: usize| Population { mean: parameters[place], sd: libm::exp(parameters[place + 1]) };
        self.groups.iter().map(|place| place.map_or(Population::STANDARD, at)).collect()
    }

    /// Each free slope's place, once.
    pub fn slope_places(&self) -> Vec<usize> {
        let mut places = Vec::from_iter(self.items.iter().flat_map(|item| item.places(0)));
        places.dedup();
        places
    }

    /// Whether the trait could be turned round with no change in the fit.
    pub fn is_symmetric(&self) -> bool {
        self.items.iter().all(|item| item.guessing.is_none() && !item.links.is_empty())
    }
}

impl Specification {
    /// How many are free.
    pub fn parameters(&self, categories: &[usize], groups: usize) -> usize {
        Layout::new(self, categories, groups).parameters
    }
}
