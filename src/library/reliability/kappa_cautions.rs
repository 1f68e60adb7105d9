//! The traps that kappa and its relatives look for among their ratings.

use super::kappa_categories::Coded;
use super::strays::{FAR_WIDER, Strays};
use crate::library::cautions::VERY_FEW_CASES;
use crate::library::prelude::*;
use crate::library::word_order::{by_numbers, by_words};
use crate::stats::kappa::{Distance, Ratings, UNRATED};

/// What weights must add to kappa, in itself and in standard errors, to show that the categories have an order.
const MATERIAL_GAIN: f64 = 0.1;
const CLEAR_GAIN: f64 = 2.6;
/// Less is enough where the categories' names show their order.
const GAIN_BY_NAME: f64 = 0.05;

/// From this share of the ratings on, one category makes the margins lopsided.
const LOPSIDED: f64 = 0.75;
/// Among three or more categories, this share already leaves few cases for the others.
const COMMON: f64 = 0.55;
/// With fewer cases than this outside such a category, kappa is unstable.
const ENOUGH_OUTSIDE: f64 = 10.0;
/// An interval from the standard error covers too seldom with fewer than this.
const ENOUGH_FOR_SE: f64 = 25.0;

pub fn quadratic_weights(renamed: &str) -> [&str; 3] {
    ["quadratic weights, which give", "weights=\"quadratic\"", renamed]
}

impl Coded {
    /// The category that takes most of the ratings, with its share, if one does.
    pub fn dominant(&self) -> Option<(String, f64)> {
        self.commoner_than(LOPSIDED)
    }

    fn commoner_than(&self, least: f64) -> Option<(String, f64)> {
        let [first, second] = &self.ratings.shares;
        let mut shares = first.iter().zip(second).map(|(a, b)| (a + b) / 2.0).zip(&self.categories);
        shares.find(|(share, _)| *share >= least).map(|(share, category)| (literal(category), share))
    }

    /// The name of a rater who gives every case the same category, which holds Cohen's kappa at 0.
    pub fn constant_rater(&self) -> Option<&Label> {
        let place = self.ratings.shares.iter().position(|shares| shares.contains(&1.0))?;
        Some(&self.names[place])
    }

    /// For the coefficient called `name`, whose interval may come from a test of fit or from its standard error.
    pub fn few_outside(&self, name: &str, by_fit: bool) -> Option<Caution> {
        let (category, share) =
            self.commoner_than(if self.categories.len() > 2 { COMMON } else { LOPSIDED })?;
        let (enough, consequence) = match by_fit {
            true => (ENOUGH_OUTSIDE, "one rating more or less could change it greatly"),
            false => (ENOUGH_FOR_SE, "its interval may be too narrow"),
        };
        let n = self.ratings.n;
        ((1.0 - share) * (n as f64) < enough && self.constant_rater().is_none()).then(|| Caution {
            code: "few_cases",
            text: text!(
                "In these {}, only {} of the ratings are other than {category}. {name} depends on those few, so \
                 {consequence}. Have more cases rated.",
                counted(n, "case"),
                Digits::default().percent(1.0 - share),
            ),
        })
    }

    /// A column with far more categories than the others, most of whose ratings nobody else ever gives.
    /// `coefficient` gives the one called `name` from the other columns.
    pub fn stray_column(
        &self,
        name: &str,
        coefficient: &dyn Fn(&Ratings) -> f64,
        digits: Digits,
    ) -> Option<Caution> {
        let (ratings, names) = (&self.ratings, &self.names);
        let mut users = vec![0_usize; self.categories.len()];
        let given = |rater: usize| ratings.rater(rater).iter().copied().filter(|&code| code != UNRATED);
        let mut tally = |rater: usize| {
            let mut seen = vec![false; users.len()];
            given(rater).for_each(|code| seen[code as usize] = true);
            users.iter_mut().zip(&seen).for_each(|(users, &seen)| *users += usize::from(seen));
            seen.into_iter().filter(|&seen| seen).count()
        };
        let mut sizes: Vec<(usize, usize)> = (0..names.len()).map(|rater| (tally(rater), rater)).collect();
        sizes.sort_unstable();
        let [.., (usual, _), (size, place)] = sizes[..] else { return None };
        let alone = given(place).filter(|&code| users[code as usize] == 1).count();
        if size < VERY_FEW_CASES || (size as f64) < FAR_WIDER * usual as f64 || 2 * alone <= ratings.n {
            return None;
        }
        let seen = text!(
            "There are {} different values of {}, and no more than {} in any other column",
            count(size),
            spoken(&names[place]),
            count(usual)
        );
        let strays = if size == ratings.n {
            Strays::id(&names[place], place)
        } else {
            Strays { places: vec![place], seen }
        };
        let without = ratings.without(place).map_or(f64::NAN, |rest| coefficient(&rest));
        Some(strays.caution("raters", name, without, digits))
    }

    /// For a coefficient called `name` that counts all disagreements alike. `remedy` is the option that doesn't, in
    /// words and as code, with what the coefficient is then called, and `with_remedy` gives the coefficient with it.
    pub fn ordered_categories(
        &self,
        name: &str,
        [remedy, option, renamed]: [&str; 3],
        with_remedy: &dyn Fn(&Ratings) -> f64,
        digits: Digits,
    ) -> Option<Caution> {
        let (ratings, categories) = (&self.ratings, &self.categories);
        if categories.len() < 3 {
            return None;
        }
        let reordered;
        let mut order = String::new();
        let (ratings, material, clear) = match self.values {
            Some(_) => (ratings, MATERIAL_GAIN, CLEAR_GAIN),
            None => {
                let names: Vec<&str> = categories.iter().map(Cell::text).collect::<Option<_>>()?;
                // "Type 1" and "type 2" may be mere names, so numbers still need the evidence of the ratings.
                let (places, clear) = by_words(&names)
                    .map(|places| (places, 0.0))
                    .or_else(|| Some((by_numbers(&names)?, CLEAR_GAIN)))?;
                let listed: Vec<String> = places.iter().map(|&place| literal(&categories[place])).collect();
                order = format!(", order=[{}]", listed.join(", "));
                reordered = ratings.in_order(&places);
                (&reordered, GAIN_BY_NAME, clear)
            }
        };
        let [weighted, unweighted] = [Distance::Quadratic, Distance::Nominal].map(|it| ratings.kappa(it));
        let gain = weighted.value() - unweighted.value();
        let error = || ratings.se_of_difference(&weighted, &unweighted);
        (gain >= material && gain >= clear * error()).then(|| Caution {
            code: "ordered_categories",
            text: text!(
                "When the raters disagree they tend to be close, but this {name} counts a near miss as fully wrong. \
                 With {remedy} credit for coming close, {renamed} is {}. ⟦If the categories have an \
                 order, add `{option}{order}`.⟧",
                digits.coefficient(with_remedy(ratings))
            ),
        })
    }
}
