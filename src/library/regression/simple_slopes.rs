//! The slope of one predictor at chosen values of another (Aiken and West, 1991).

use std::ops::Range;

use super::interaction::Interaction;
use super::predictors::{Model, is_tied};
use super::regress::Regression;
use super::weight::Weight;
use crate::library::prelude::*;
use crate::stats::model::Term;

rows! {
    pub struct SimpleSlopes {
        term: Text, moderator: Text, at: Text, estimate: Number, se: Number, t: Number, p: PValue, low: Number, high: Number,
    }
}

/// A group of a predictor, or one of its values.
pub struct Setting {
    /// `West`, or `42.26`.
    pub name: String,
    /// Why a value was chosen: `mean − 1 SD`.
    pub reason: Option<&'static str>,
    /// Of the predictor's terms.
    pub values: Vec<f64>,
}

impl Display for Setting {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.reason {
            Some(reason) => write!(f, "{} ({reason})", self.name),
            None => f.write_str(&self.name),
        }
    }
}

impl Model {
    /// A predictor's groups, or its mean and the values one SD to either side. Those stay within the data.
    pub fn settings(&self, terms: Range<usize>, digits: Digits) -> Vec<Setting> {
        self.settings_about(terms, None, digits)
    }

    /// As [`Model::settings`], with a mean and an SD that were found in another way.
    pub fn settings_about(
        &self,
        terms: Range<usize>,
        given: Option<(f64, f64)>,
        digits: Digits,
    ) -> Vec<Setting> {
        let groups = self.groups_of(terms.clone()).map(|(_, names)| names);
        let Term::Numbers(x) = &self.design.terms[terms.start] else {
            let group = |(code, name): (usize, String)| Setting {
                name,
                reason: None,
                values: (1..=terms.len()).map(|own| f64::from(own == code)).collect(),
            };
            return groups.into_iter().flatten().enumerate().map(group).collect();
        };
        let (low, high) = extremes(x).unwrap_or_default();
        if let Some(names) = groups {
            let setting = |(name, value)| Setting { name, reason: None, values: vec![value] };
            return names.into_iter().zip([low, high]).map(setting).collect();
        }
        let (mean, sd) = given.unwrap_or_else(|| {
            let moments = Moments::of(x);
            (moments.mean, moments.sd(Divisor::NMinusOne))
        });
        let chosen = [
            if mean - sd < low { (low, "the lowest") } else { (mean - sd, "mean − 1 SD") },
            (mean, "the mean"),
            if mean + sd > high { (high, "the highest") } else { (mean + sd, "mean + 1 SD") },
        ];
        let setting = |(value, reason)| Setting {
            name: digits.scaled(sd).show(value),
            reason: Some(reason),
            values: vec![value],
        };
        chosen.map(setting).into()
    }
}

/// An interaction, as one predictor whose slope depends on another.
pub struct Moderation {
    pub terms: Range<usize>,
    pub focal: Range<usize>,
    pub moderator: Range<usize>,
    /// Of the moderator.
    pub settings: Vec<Setting>,
    /// Each term of the focal predictor at each setting. There are none if a third term moves with either predictor.
    pub slopes: Vec<Weight>,
}

impl Moderation {
    pub fn each_slope(&self) -> impl Iterator<Item = (&Weight, &Setting)> {
        self.slopes.iter().zip(self.settings.iter().cycle())
    }

    /// The least slope and the greatest, if there is one for each setting.
    pub fn extremes(&self) -> Option<[(&Weight, &Setting); 2]> {
        let by_size = |a: &(&Weight, _), b: &(&Weight, _)| a.0.value.total_cmp(&b.0.value);
        Some([self.each_slope().min_by(by_size)?, self.each_slope().max_by(by_size)?])
            .filter(|_| self.focal.len() == 1)
    }
}

impl Regression {
    /// The values of all terms where some predictors are set, and the rest are at their means.
    pub fn point(&self, set: &[(&Range<usize>, &[f64])]) -> Vec<f64> {
        let mut point = self.fit.means[..self.names.len()].to_vec();
        set.iter().for_each(|&(terms, values)| point[terms.clone()].copy_from_slice(values));
        for interaction in self.interactions() {
            for (term, [a, b]) in interaction.terms.clone().zip(interaction.pairs()) {
                point[term] = point[a] * point[b];
            }
        }
        point
    }

    pub fn moderations(&self, digits: Digits) -> Vec<Moderation> {
        let Ok(model) = self.model() else { return vec![] };
        let moderation = |Interaction { terms, factors: [mut focal, mut moderator] }| {
            if self.names[focal.start].contrast.is_some() && model.groups_of(moderator.clone()).is_none() {
                std::mem::swap(&mut focal, &mut moderator);
            }
            let settings = model.settings(moderator.clone(), digits);
            let slope = |term: usize, setting: &Setting| {
                let [from, to] = [0.0, 1.0].map(|step| {
                    let own =
                        Vec::from_iter(focal.clone().map(|other| if other == term { step } else { 0.0 }));
                    self.point(&[(&focal, &own), (&moderator, &setting.values)])
                });
                let steps = Vec::from_iter(to.iter().zip(from).map(|(to, from)| to - from));
                self.as_weight(self.fit.rise(&steps, self.robust.as_deref()), Some(term))
            };
            let mut slopes = vec![];
            if !is_tied(&self.names, focal.start) && !is_tied(&self.names, moderator.start) {
                focal
                    .clone()
                    .for_each(|term| slopes.extend(settings.iter().map(|setting| slope(term, setting))));
            }
            Moderation { terms, focal, moderator, settings, slopes }
        };
        self.interactions().into_iter().map(moderation).collect()
    }

    pub fn simple_slopes(&self) -> Result<Vec<SimpleSlopes>, Fault> {
        let (moderations, mut rows) = (self.moderations(Digits::default()), vec![]);
        for moderation in &moderations {
            for (slope, setting) in moderation.each_slope() {
                let (low, high) = slope.interval(self.sampling.level);
                rows.push(SimpleSlopes {
                    term: slope.term.as_ref().map(ToString::to_string).unwrap_or_default(),
                    moderator: self.names[moderation.moderator.start].predictor.to_string(),
                    at: setting.to_string(),
                    estimate: slope.value,
                    se: slope.se,
                    t: slope.t(),
                    p: slope.p(),
                    low,
                    high,
                });
            }
        }
        match (moderations.is_empty(), rows.is_empty()) {
            (true, _) => {
                Err(Fault::undefined("This regression has no interaction, so it has no simple slopes.")
                    .help("`interaction` makes one from two of the predictors."))
            }
            (_, true) => Err(Fault::undefined(
                "There are no simple slopes, because a further predictor is worked out from a variable of the interaction.",
            )),
            _ => Ok(rows),
        }
    }
}
