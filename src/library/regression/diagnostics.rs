//! The checks of a regression's residuals: their shape, their spread, and the cases that weigh most.

use super::cautions::cautions;
use super::regress::Regression;
use crate::library::plots::scatter::cloud;
use crate::library::prelude::*;
use crate::library::significance::{USUAL_LEVEL, significance};
use crate::stats::least_squares::Spreads;
use crate::stats::moments::Shape;
use crate::stats::order::order_statistics;

/// The usual limit for Cook's distance.
const LARGE_DISTANCE: f64 = 1.0;
/// A larger sample's quantile plot shows this many of its residuals, evenly spaced in rank.
const MOST_QUANTILES: usize = 1_000;

pub struct Diagnostics {
    regression: Regression,
    y: Scores,
    residuals: Vec<f64>,
    /// NaN for a case on which a weight rests alone.
    cooks: Vec<f64>,
    spreads: Option<Spreads>,
}

result! {
    /// The checks of a regression's residuals.
    #[pictured]
    Diagnostics(it) {
        /// The skew of the residuals.
        skew: Number = Shape::of(&it.residuals).skew,
        /// Their excess kurtosis.
        kurtosis: Number = Shape::of(&it.residuals).kurtosis,
        /// The p-value of Koenker's (1981) test that their spread doesn't change with the predicted value.
        spread_p["breusch_pagan"]: PValue = it.spread_p()?,
        /// The number of the row that has the largest Cook's distance.
        most_influential: Count = it.y.cases.row_number(it.foremost()),
    }
}

impl Diagnostics {
    pub fn of(regression: &Regression) -> Result<Self, Fault> {
        let (model, fit) = (regression.model()?, &regression.fit);
        regression.of_errors("shape of the errors", 1.0 / fit.see())?;
        Ok(Self {
            y: model.y.clone(),
            residuals: model.design.residuals(fit),
            cooks: model.design.cooks(fit, regression.link),
            spreads: model.design.spreads(fit),
            regression: regression.clone(),
        })
    }

    fn spread_p(&self) -> Result<f64, Fault> {
        let message = "There are too few cases, or too few different residuals, to compare their spread.";
        self.spreads.as_ref().map(|spreads| spreads.p).ok_or_else(|| Fault::undefined(message))
    }

    fn known_distances(&self) -> impl Iterator<Item = usize> {
        (0..self.cooks.len()).filter(|&case| !self.cooks[case].is_nan())
    }

    fn foremost(&self) -> usize {
        self.known_distances().max_by(|&a, &b| self.cooks[a].total_cmp(&self.cooks[b])).unwrap_or(0)
    }

    fn influence(&self, digits: Digits) -> String {
        let (case, cases) = (self.foremost(), &self.y.cases);
        let side = if self.cooks[case] < LARGE_DISTANCE { "is below" } else { "reaches" };
        let lone = self.cooks.iter().position(|distance| distance.is_nan()).map_or(String::new(), |case| {
            format!(" Row {} has none, because a weight rests on that case alone.", cases.row_number(case))
        });
        format!(
            "Row {} has the largest Cook's distance, {}, which {side} the usual limit of {LARGE_DISTANCE}.{lone}",
            cases.row_number(case),
            digits.measure(self.cooks[case])
        )
    }

    fn quantile_panel(&self) -> Panel {
        let (n, see) = (self.residuals.len(), self.regression.fit.see());
        let shown = n.min(MOST_QUANTILES);
        let ranks = Vec::from_iter(
            (0..shown).map(|place| (place as u64 * (n as u64 - 1) / (shown as u64 - 1)) as usize),
        );
        // Blom's plotting positions.
        let expected = Vec::from_iter(
            ranks.iter().map(|&rank| see * Normal.quantile((rank as f64 + 0.625) / (n as f64 + 0.25))),
        );
        let blank = Panel::new(Axis::numbers("expected if normal"), Axis::numbers("residual"));
        Panel { title: "Normal Q-Q plot".into(), ..blank }
            .with(Mark::Line([expected[0], expected[shown - 1]].map(|x| [x, x]).into()), Ink::Guide)
            .with(cloud(&expected, &order_statistics(&self.residuals, &ranks)), Ink::Series(0))
    }
}

impl Report for Diagnostics {
    fn report(&self, page: &mut Page) {
        let (digits, Shape { skew, kurtosis, .. }) = (page.digits, Shape::of(&self.residuals));
        let figures = [
            ("skew", skew),
            ("kurtosis", kurtosis),
            ("largest Cook's distance", self.cooks[self.foremost()]),
        ];
        let figures = figures.into_iter().filter(|(_, figure)| figure.is_finite());
        page.figures([format!("residuals of {}", self.y.label)]);
        headline(
            page,
            figures.map(|(name, figure)| format!("{name} = {}", digits.measure(figure))),
            &self.y.cases,
        );
        if let Some((low, high)) = extremes(&self.residuals) {
            let [low, high] = [low, high].map(|x| digits.scaled(self.regression.fit.see()).show(x));
            page.say(format!("The residuals run from {low} to {high}. Normal errors would have a skew and a kurtosis near 0."));
        }
        if let Some(Spreads { below, above, p }) = self.spreads {
            page.say(text!(
                "Their SD is {} where the predicted {} is below average, and {} where it is above. The trend in their \
                 spread is {} ({}; Koenker, 1981).",
                digits.measure(below),
                spoken(&self.y.label),
                digits.measure(above),
                significance(p, USUAL_LEVEL),
                digits.p(p),
            ));
        }
        page.say(self.influence(digits));
        cautions(&self.regression, page);
    }
}

impl Pictured for Diagnostics {
    fn plot(&self) -> Result<Plot, Fault> {
        let fitted = Vec::from_iter(self.y.iter().zip(&self.residuals).map(|(y, residual)| y - residual));
        let by_row = self.y.cases.spread(self.cooks.clone()).cells().numbers();
        let known = by_row.iter().enumerate().filter(|(_, distance)| !distance.is_nan());
        let (rows, distances): (Vec<f64>, Vec<f64>) =
            known.map(|(place, &distance)| (self.y.cases.rows().number(place) as f64, distance)).unzip();
        let panel = |title: &str, x: Axis, y: Axis| Panel { title: title.into(), ..Panel::new(x, y) };
        let panels = vec![
            panel("Residuals against predicted", self.regression.predicted_axis(), Axis::numbers("residual"))
                .with(Mark::Horizontal(0.0), Ink::Guide)
                .with(cloud(&fitted, &self.residuals), Ink::Series(0)),
            self.quantile_panel(),
            panel("Influence", Axis::counts("row"), Axis::numbers("Cook's distance").including([0.0]))
                .with(cloud(&rows, &distances), Ink::Series(0)),
        ];
        let sentences = texts![
            "If the equation fits, the residuals form a level band around 0, without a bend or a funnel. Normal residuals \
             lie along the diagonal of the Q-Q plot.",
            self.influence(Digits::default()),
            cases_shown(&self.y.cases),
        ];
        let title = format!("Residuals of the regression of {}", self.y.label);
        Ok(Plot { title, caption: caption(sentences), panels, ..Plot::default() }.on(&*self.y.cases))
    }
}
