//! What the descriptive statistics share under a design.

use super::pictures::weighed;
use crate::library::describe::median::MANY_TIES;
use crate::library::plots;
use crate::library::survey::prelude::*;

type Reading = Box<dyn Fn(&SurveyEstimate, &Shown, &mut Page) + Send + Sync>;

/// An estimate that can be drawn over the scores that it describes.
pub struct Described {
    estimate: SurveyEstimate,
    reading: Reading,
    pub picture: Picture,
    /// If it rests on quantiles, the largest share of the weight that is tied at one of them.
    pub tied: Option<f64>,
}

pub enum Picture {
    Alone,
    Centre(Scores),
    /// To either side of a centre, which has this name.
    Spread(Scores, f64, &'static str),
}

result! {
    /// An estimate whose sampling error allows for the design of the sample.
    #[pictured]
    Described(it) as "Estimate": Estimate {
        /// The design effect: its sampling variance, over that in a simple random sample of the same size.
        deff["design_effect"]: Number = it.estimate.estimate.design_effect(),
        /// The degrees of freedom of its interval.
        df: Number = it.estimate.estimate.df(),
    }
}

impl Described {
    pub fn new(
        estimate: SurveyEstimate,
        reading: impl Fn(&SurveyEstimate, &Shown, &mut Page) + Send + Sync + 'static,
    ) -> Self {
        Self { estimate, reading: Box::new(reading), picture: Picture::Alone, tied: None }
    }
}

impl HasEstimate for Described {
    fn survey_estimate(&self) -> &SurveyEstimate {
        &self.estimate
    }
}

impl Report for Described {
    fn report(&self, page: &mut Page) {
        let estimate = &self.estimate.estimate;
        let has_no_error = self.tied.is_some() && estimate.design_df >= 1.0 && estimate.se().is_nan();
        let shown =
            if has_no_error { estimate_headline(page, self, []) } else { self.estimate.headline(page, []) };
        (self.reading)(&self.estimate, &shown, page);
        match (has_no_error, shown.has_interval()) {
            // The design effect of an error that is only rough would mislead.
            (false, true) if self.tied >= Some(MANY_TIES) => page.caution(few_clusters(estimate.design_df)),
            (false, _) => design_cost(estimate, "this estimate", page),
            (true, false) => page.say(
                "There is no standard error or interval, because too few of the sample's cases or clusters lie further out.",
            ),
            (true, true) => {}
        }
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        self.estimate.apa(digits)
    }
}

impl Pictured for Described {
    fn plot(&self) -> Result<Plot, Fault> {
        Ok(match &self.picture {
            Picture::Alone => plots::estimate::alone(self)?,
            Picture::Centre(x) => weighed(plots::estimate::centre(self, Some(x))?, &x.cases),
            Picture::Spread(x, centre, called) => {
                weighed(plots::estimate::spread(self, x, *centre, called), &x.cases)
            }
        })
    }
}

/// The weight of each case, which every form for a design has.
pub fn weights(cases: &Cases) -> &[f64] {
    cases.weights().unwrap_or_default()
}

/// Figures that need no error, but must be pooled before they are printed.
pub fn figures_of(cases: &Arc<Cases>, figures: Vec<f64>) -> Part {
    Part { cases: Some(cases.clone()), statistic: Statistic::without_error(figures) }
}

/// As [`replicated`], with some figures for the reading.
pub fn replicated_with<R>(
    cases: &Arc<Cases>,
    statistic: Statistic,
    figures: Vec<f64>,
    finish: impl FnOnce(&Surveyed, &[f64]) -> R + Send + 'static,
) -> Unfinished<R> {
    let parts = vec![Part { cases: Some(cases.clone()), statistic }, figures_of(cases, figures)];
    replicated_all(parts, |found| Ok(finish(&found[0], &found[1].pooled.values())))
}

/// The estimate at `place`, which a paper calls the `noun` of the column.
pub fn estimate_of(
    found: &Surveyed,
    place: usize,
    [name, noun]: [&str; 2],
    x: &Label,
    level: f64,
) -> SurveyEstimate {
    SurveyEstimate::new(found, place, name, text!("The {noun} of {}", spoken(x)), level)
}

/// Those of `all` in whose rows none of `columns` is missing. The other rows are dropped from the columns.
pub fn complete(all: &Cases, columns: &mut [&mut Cells]) -> Arc<Cases> {
    Arc::new(Cases::complete(all.rows().clone(), columns).weighted_like(all))
}

/// What `T` gives, and all its rows with their weights.
pub struct WithCases<T>(std::marker::PhantomData<T>);

impl<T: Param> Param for WithCases<T> {
    type Rust = (T::Rust, Arc<Cases>);
    const SPEC: Spec = T::SPEC;

    fn take(argument: Argument) -> Result<Self::Rust, Fault> {
        let all = || Arc::new(Cases::all(argument.table().rows().clone()));
        let cases = argument.cases.clone().unwrap_or_else(all);
        Ok((T::take(argument)?, cases))
    }
}
