//! A fitted model, on the scale on which it is reported.

use super::Model;
use super::answers::Answers;
use crate::data::{Fitted, Labels};
use crate::library::prelude::*;
use crate::library::testing::bank::{Bank, Entry};
use crate::stats::bank::CodedItem;
use crate::stats::covariance::Covariances;
use crate::stats::irt::{
    Fit, Item, ItemErrors, ItemFit, MOST_ITERATIONS, People, Population, Responses, STEEPEST, Score,
};
use crate::stats::stopping::{BeforeStep, go_on};
use crate::stats::survey::{Pooled, moments_under};

/// Where the likelihood is nearly flat, a search for an endless slope can stop just short of its bound.
const RUN_AWAY: f64 = 0.95 * STEEPEST;

pub struct Calibration {
    pub answers: Answers,
    pub model: Model,
    pub level: f64,
    pub fit: Fit,
    /// Under a design, a statistic of the same cases.
    pub design: Option<Pooled>,
    /// A θ of the `fit` is reported as this mean, plus that many of these SDs.
    pub scale: Population,
    /// Of each group.
    pub populations: Vec<Population>,
    /// Of the trait, over all the groups.
    pub mean: f64,
    pub sd: f64,
    /// The curve of each item in `answers.kept`.
    pub items: Vec<Item>,
    pub threshold_names: Vec<String>,
    /// On the scale of the `fit`.
    scores: OnceLock<Vec<Score>>,
    estimates: OnceLock<Estimated>,
    matrix: OnceLock<Covariances>,
    form: OnceLock<Vec<usize>>,
}

struct Estimated {
    items: Vec<Estimates>,
    /// The standard errors of each group's mean and SD.
    groups: Vec<Population>,
    design_effect: f64,
}

/// What is reported of one item of the model. Whatever the answers don't settle is NaN.
pub struct Estimates {
    /// Among the columns that were given.
    pub place: usize,
    pub a: f64,
    pub a_se: f64,
    /// For each of the `threshold_names`.
    pub thresholds: Vec<Threshold>,
    pub c: f64,
    pub c_se: f64,
    pub fit: ItemFit,
}

#[derive(Clone, Copy)]
pub struct Threshold {
    pub b: f64,
    pub se: f64,
}

impl Calibration {
    pub fn new(
        mut answers: Answers,
        model: Option<Model>,
        level: f64,
        design: Option<Pooled>,
        progress: &RunProgress,
    ) -> Result<Self, Fault> {
        let model = answers.choose_model(model)?;
        let weights = answers.weights();
        let people = People { groups: answers.group_codes(), weights: weights.as_deref() };
        let responses = Responses::new(&answers.categories, answers.category_counts(), people);
        let specification = answers.specification(model);
        let fit = progress
            .over("Fitting", MOST_ITERATIONS, |step| Fit::new(responses, &specification, None, step))?;
        let bank = answers.scale_of_bank();
        let scale = Population { sd: bank.sd * fit.unit(), ..bank };
        let reported = |(item, &place): (&Item, &usize)| match answers.anchor(place) {
            Some(anchor) => anchor.coded.item.clone(),
            None if model.is_rasch() => Item { slope: 1.0, ..item.clone() }.rescaled(1.0, scale.mean),
            None => item.rescaled(scale.sd, scale.mean),
        };
        let items = fit.items.iter().zip(&answers.kept).map(reported).collect();
        let moved = |own: &Population| Population { mean: scale.theta(own.mean), sd: scale.sd * own.sd };
        let populations = Vec::from_iter(fit.populations.iter().map(moved));
        let Population { mean, sd } = Population::of_all(&populations, &answers.group_shares());
        let (threshold_names, scores, estimates, matrix, form) = Default::default();
        let mut fitted = Self {
            answers,
            model,
            level,
            fit,
            design,
            scale,
            populations,
            mean,
            sd,
            items,
            threshold_names,
            scores,
            estimates,
            matrix,
            form,
        };
        fitted.threshold_names = fitted.bank().threshold_layout().0;
        // What waits until it is asked for has no progress bar and can't be stopped, so long work is done now.
        if fitted.fit.errors_take_long() {
            let steps = fitted.fit.error_steps(fitted.design.is_some());
            let found = progress.over("Finding standard errors", steps, |step| fitted.estimated(step))?;
            return Ok(Self { estimates: found.into(), ..fitted });
        }
        Ok(fitted)
    }

    pub fn n(&self) -> usize {
        self.answers.items.cases.n()
    }

    /// The deviance, with a `price` for each parameter.
    pub fn penalised(&self, price: f64) -> f64 {
        price * self.fit.parameters.len() as f64 - 2.0 * self.fit.log_likelihood
    }

    pub fn model_at(&self, place: usize) -> Model {
        self.answers.model_at(place, self.model)
    }

    /// `items` are places among the model's.
    pub fn items_named(&self, items: &[usize]) -> Prose {
        self.answers.named(&Vec::from_iter(items.iter().map(|&item| self.answers.kept[item])))
    }

    pub fn has_guessing(&self) -> bool {
        self.answers.kept.iter().any(|&place| self.model_at(place) == Model::ThreeParameter)
    }

    /// Whether some item has steps, and so isn't just right or wrong.
    pub fn has_steps(&self) -> bool {
        self.answers.kept.iter().any(|&place| !self.model_at(place).is_dichotomous())
    }

    /// Whether the one slope of a Rasch model is free, and is reported as the trait's SD.
    pub fn has_common_slope(&self) -> bool {
        self.model.is_rasch() && self.answers.anchors.is_none()
    }

    pub fn has_own_slope(&self, place: usize) -> bool {
        !self.model.is_rasch() && self.answers.anchor(place).is_none()
    }

    fn has_run_away(&self, item: usize) -> bool {
        let is_free = self.has_common_slope() || self.has_own_slope(self.answers.kept[item]);
        is_free && self.fit.items[item].slope.abs() > RUN_AWAY
    }

    /// The places of the items whose slope has no finite estimate.
    pub fn runaways(&self) -> Vec<usize> {
        (0..self.items.len())
            .filter(|&item| self.has_run_away(item))
            .map(|item| self.answers.kept[item])
            .collect()
    }

    /// In the first group.
    pub fn variance(&self) -> Result<f64, Fault> {
        match self.model.is_rasch() || self.answers.anchors.is_some() {
            true => self.if_sound().map(|_| self.populations[0].sd.powi(2)),
            false => Ok(1.0),
        }
    }

    /// It has a row for each column that was given, and the population of the first group.
    pub fn bank(&self) -> Bank {
        let entry = |(place, name): (usize, &Arc<str>)| {
            let coded = self.answers.kept.binary_search(&place).ok().map(|item| CodedItem {
                item: self.items[item].clone(),
                codes: self.answers.used[place].iter().map(|used| used.0).collect(),
            });
            let (name, model) = (name.clone(), self.model_at(place));
            match coded {
                Some(_) => Entry { name, model, coded, constant: None },
                None => Entry::left_out(name, model, self.answers.used[place].first().map(|used| used.0)),
            }
        };
        let entries = self.answers.items.names.iter().enumerate().map(entry).collect();
        Bank::new(self.answers.items.label.clone(), entries, self.populations[0])
    }

    /// The items that figures of precision are for.
    pub fn form(&self) -> &[usize] {
        self.form.get_or_init(|| self.answers.commonest_form())
    }

    pub fn standard_scores(&self) -> &[Score] {
        self.scores.get_or_init(|| self.fit.scores())
    }

    pub fn thetas(&self) -> Vec<f64> {
        self.standard_scores().iter().map(|score| self.scale.theta(score.theta)).collect()
    }

    pub fn theta_errors(&self) -> Column {
        let errors = self.standard_scores().iter().map(|score| self.scale.sd * score.se);
        self.answers.items.cases.spread(Vec::from_iter(errors))
    }

    /// The size of each group, and its mean of one value for each case.
    fn group_means(&self, values: &[f64]) -> Vec<(usize, f64)> {
        let mut sums = vec![0.0; self.populations.len()];
        values.iter().enumerate().for_each(|(case, value)| sums[self.answers.group_of(case)] += value);
        self.answers.group_sizes().into_iter().zip(sums).map(|(n, sum)| (n, sum / n as f64)).collect()
    }

    /// A column of levels of the trait, which knows that they lean toward the means of the model's groups.
    pub fn shrunken_column(&self, values: Vec<f64>, is_drawn: bool) -> Column {
        let thetas = Vec::from_iter(self.standard_scores().iter().map(|score| score.theta));
        let means = self.group_means(&thetas);
        let within =
            thetas.iter().enumerate().map(|(case, theta)| theta - means[self.answers.group_of(case)].1);
        let labels = Labels {
            shrunken_to: Some(self.reliability_of(&Vec::from_iter(within))),
            fitted: Some(Arc::new(Fitted { groups: self.group_means(&values), is_drawn })),
            ..Default::default()
        };
        self.answers.items.cases.spread(values).labelled(labels.shared())
    }

    pub fn reliability(&self) -> f64 {
        self.reliability_of(&Vec::from_iter(self.standard_scores().iter().map(|score| score.theta)))
    }

    fn reliability_of(&self, thetas: &[f64]) -> f64 {
        let errors = Vec::from_iter(self.standard_scores().iter().map(|score| score.se * score.se));
        let [thetas, errors] =
            [thetas, &errors].map(|own| moments_under(own, self.answers.items.cases.weights()));
        let variance = thetas.variance(Divisor::NMinusOne);
        variance / (variance + errors.mean)
    }

    /// Of all the columns that were given.
    pub fn matrix(&self) -> &Covariances {
        self.matrix.get_or_init(|| self.answers.covariances())
    }

    fn all_estimates(&self) -> &Estimated {
        self.estimates.get_or_init(|| self.estimated(&go_on).expect("nothing stops it"))
    }

    pub fn estimates(&self) -> &[Estimates] {
        &self.all_estimates().items
    }

    pub fn population_errors(&self) -> &[Population] {
        &self.all_estimates().groups
    }

    /// The mean ratio of a parameter's sampling variance to that in a simple random sample. NaN without a design.
    pub fn design_effect(&self) -> f64 {
        self.all_estimates().design_effect
    }

    fn estimated(&self, before_step: BeforeStep) -> Option<Estimated> {
        let (errors, steps) =
            (self.fit.errors(self.design.as_ref(), before_step)?, self.bank().threshold_layout().1);
        let found = errors.items.iter().zip(self.fit.item_fits()).enumerate();
        let items = found
            .map(|(item, (own, fit))| self.estimates_of(item, own, &steps[self.answers.kept[item]], fit));
        let unit = self.answers.scale_of_bank().sd;
        let groups =
            errors.populations.iter().map(|own| Population { mean: unit * own.mean, sd: unit * own.sd });
        Some(Estimated {
            items: items.collect(),
            groups: groups.collect(),
            design_effect: errors.design_effect,
        })
    }

    /// `steps` has the place of each of the item's thresholds among the `threshold_names`.
    fn estimates_of(&self, item: usize, errors: &ItemErrors, steps: &[usize], fit: ItemFit) -> Estimates {
        let (place, curve, unit) =
            (self.answers.kept[item], &self.items[item], self.answers.scale_of_bank().sd);
        let is_rasch = self.model.is_rasch();
        let known = |figure: f64| if self.has_run_away(item) { f64::NAN } else { figure };
        let mut thresholds = vec![Threshold { b: f64::NAN, se: f64::NAN }; self.threshold_names.len()];
        for ((b, se), &step) in curve.thresholds().zip(&errors.thresholds).zip(steps) {
            // A step still has its place, but Rasch's difficulties grow with the trait's SD.
            thresholds[step] = Threshold { b: if is_rasch { known(b) } else { b }, se: known(unit * se) };
        }
        Estimates {
            place,
            a: if is_rasch { curve.slope } else { known(curve.slope) },
            a_se: known(errors.slope / unit),
            thresholds,
            c: if self.model_at(place) == Model::ThreeParameter { curve.guessing } else { f64::NAN },
            c_se: errors.guessing,
            fit,
        }
    }
}
