//! Which model each item follows, and the reasons why a model doesn't suit some answers.

use super::answers::{Answers, STRAY};
use super::{MOST_NAMED, Model};
use crate::diagnostic::limits::{IRT_CATEGORIES, IRT_PARAMETERS};
use crate::library::prelude::*;
use crate::library::reliability::suggestion::source;
use crate::stats::irt::{Form, Slopes, Specification};

impl Model {
    pub fn name(self) -> &'static str {
        match self {
            Self::Rasch => "Rasch model",
            Self::TwoParameter => "2PL model",
            Self::ThreeParameter => "3PL model",
            Self::Graded => "graded response model",
            Self::PartialCredit => "partial credit model",
            Self::GeneralisedPartialCredit => "generalised partial credit model",
            Self::RatingScale => "rating scale model",
        }
    }

    /// With fewer, different parameters fit the answers equally well.
    pub fn fewest_items(self) -> usize {
        if self.is_rasch() { 2 } else { 3 }
    }
}

impl Answers {
    /// The model that was asked for, if it suits these answers, or else the usual one for them.
    pub fn choose_model(&mut self, asked: Option<Model>) -> Result<Model, Fault> {
        let rated = Vec::from_iter(self.new_items().filter(|&place| self.used[place].len() > 2));
        let usual = if rated.is_empty() { Model::TwoParameter } else { Model::Graded };
        let suggested = self.anchors.as_ref().and_then(|anchors| anchors.suggested_model(!rated.is_empty()));
        let model = asked.or(suggested).unwrap_or(usual);
        if !model.is_dichotomous() || !rated.is_empty() {
            self.must_share_a_scale()?;
        }
        if matches!(model, Model::Rasch | Model::TwoParameter) && !rated.is_empty() {
            return Err(self.not_marks(model, &rated));
        }
        if self.kept.len() < model.fewest_items() {
            return Err(self.too_few(model));
        }
        if model == Model::ThreeParameter && rated.len() == self.kept.len() {
            return Err(self.not_marks(model, &rated));
        }
        if model == Model::RatingScale {
            self.share_categories()?;
        }
        self.must_link_groups()?;
        match self.specification(model).parameters(&self.category_counts(), self.group_count()) {
            parameters if parameters > IRT_PARAMETERS => Err(Fault::new(
                Code::Limit,
                format!(
                    "`irt` estimates at most {} parameters, but these {} need {}.",
                    count(IRT_PARAMETERS),
                    counted(self.kept.len(), "item"),
                    count(parameters)
                ),
            )
            .help("Fit one part of the test at a time.")),
            _ => Ok(model),
        }
    }

    /// What the column at `place` follows, in a test that is fitted with `model`.
    pub fn model_at(&self, place: usize, model: Model) -> Model {
        match (self.anchor(place), model, self.used[place].len()) {
            (Some(anchor), ..) => anchor.model,
            (_, Model::ThreeParameter, 3..) => Model::GeneralisedPartialCredit,
            (_, Model::GeneralisedPartialCredit, 2) => Model::TwoParameter,
            (_, Model::PartialCredit | Model::RatingScale, 2) => Model::Rasch,
            _ => model,
        }
    }

    /// On the scale on which a bank's population is standard normal.
    pub fn specification(&self, model: Model) -> Specification {
        let scale = self.scale_of_bank();
        let form = |&place: &usize| match (self.anchor(place), self.model_at(place, model)) {
            (Some(anchor), _) => {
                Form::Fixed(anchor.coded.item.rescaled(1.0 / scale.sd, -scale.mean / scale.sd))
            }
            (_, Model::ThreeParameter) => Form::Guessed,
            (_, Model::RatingScale) => Form::Rated,
            (_, own) => Form::Free(own.curves()),
        };
        let slopes = match (model.is_rasch(), &self.anchors) {
            (false, _) => Slopes::Own,
            (true, None) => Slopes::Common,
            (true, Some(_)) => Slopes::Held(scale.sd),
        };
        Specification { forms: self.kept.iter().map(form).collect(), slopes }
    }

    /// A rating scale has the same categories in every item, whether or not someone chose them there.
    fn share_categories(&mut self) -> Result<(), Fault> {
        let is_rated = |&place: &usize| self.model_at(place, Model::RatingScale) == Model::RatingScale;
        let places = Vec::from_iter(self.new_items().chain(self.kept.iter().copied().filter(is_rated)));
        let mut codes = Vec::from_iter(places.iter().flat_map(|&place| &self.used[place]).map(|used| used.0));
        codes.sort_unstable();
        codes.dedup();
        let is_short = |&place: &usize| match self.anchor(place) {
            Some(_) => self.used[place].len() < codes.len(),
            None => self.used[place].len() == 2 && codes.len() > 2,
        };
        if let Some(place) = places.iter().copied().find(is_short) {
            let message = format!(
                "The rating scale model is for items that share one answer scale. These answers run from {} to {}, but \
                 `{}` has only {}.",
                codes[0],
                codes[codes.len() - 1],
                self.items.names[place],
                listed(self.used[place].iter().map(|used| used.0), "and")
            );
            let other = self.call(&source(&self.items), Model::PartialCredit);
            return Err(
                Fault::undefined(message).help(format!("To give each item its own steps, type `{other}`."))
            );
        }
        Vec::from_iter(self.new_items()).into_iter().for_each(|place| self.widen(place, &codes));
        Ok(())
    }

    fn must_share_a_scale(&self) -> Result<(), Fault> {
        let (scale, furthest) =
            (self.scale(), |&place: &usize| self.ends(place).map(i8::abs).into_iter().max());
        let Some(place) =
            self.kept.iter().copied().max_by_key(furthest).filter(|_| scale.len() > IRT_CATEGORIES)
        else {
            return Ok(());
        };
        let [low, high] = self.ends(place);
        let message = format!(
            "`irt` takes an answer scale of at most {IRT_CATEGORIES} points, but these answers run from {} to {}, \
             and those of `{}` from {low} to {high}.",
            scale.start(),
            scale.end(),
            self.items.names[place]
        );
        Err(Fault::new(Code::Limit, message).help(STRAY))
    }

    fn not_marks(&self, model: Model, rated: &[usize]) -> Fault {
        let message = format!(
            "The {} is for items that are right or wrong, but `{}` has the answers {}.",
            model.name(),
            self.items.names[rated[0]],
            some_of(self.used[rated[0]].iter().map(|used| used.0), MOST_NAMED)
        );
        let items = source(&self.items);
        if let Some(odd) = self.odd_answers().filter(|odd| odd.usual[0].abs_diff(odd.usual[1]) == 1) {
            let codes = Vec::from_iter(odd.answers.iter().map(i8::to_string)).join(", ");
            return Fault::new(Code::NotTwoValued, message).help(format!(
                "If {} stands for no answer, load the file with `missing=[{codes}]`, or give `as_missing({items}, [{codes}])`.",
                listed(&odd.answers, "or")
            ));
        }
        let other = match 2 * rated.len() < self.kept.len() {
            true => STRAY.into(),
            false => format!(
                "If the numbers are options that people chose, score them first with `mark({items}, key=...)`."
            ),
        };
        let stepped = if model == Model::Rasch { Model::PartialCredit } else { Model::Graded };
        Fault::new(Code::NotTwoValued, message)
            .help(format!("For ratings or partial credit, type `{}`. {other}", self.call(&items, stepped)))
    }

    fn too_few(&self, model: Model) -> Fault {
        let (label, k) = (&self.items.label, self.kept.len());
        let idle: Vec<usize> = (0..self.used.len()).filter(|place| !self.kept.contains(place)).collect();
        let why = match self.items.cases.rows().count() {
            _ if idle.is_empty() => Prose::default(),
            rows @ ..2 => text!(" It has {}.", counted(rows, "row")),
            _ => text!(" No two people answered {} differently.", self.named(&idle)),
        };
        let fault = Fault::undefined(format!(
            "The {} needs at least {} items that vary, but `{label}` has {}.{why}",
            model.name(),
            model.fewest_items(),
            if k == 0 { "none".into() } else { count(k) }
        ));
        match model == Model::TwoParameter && k == Model::Rasch.fewest_items() {
            true => fault.help(format!(
                "Two items can't show which has the steeper slope. `{}` gives both the same one.",
                self.call(&source(&self.items), Model::Rasch)
            )),
            false => fault,
        }
    }
}
