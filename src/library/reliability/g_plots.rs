//! The shares of the variance components, and G and phi against the number of levels of each facet.

use super::d_study::{DStudy, symbol};
use super::d_study_reading::DECISIONS;
use super::g_study::GStudy;
use crate::library::plots::layout::slot;
use crate::library::plots::marks::dots;
use crate::library::prelude::*;
use crate::stats::generalisability::PERSONS;

const STEPS: usize = 40;
const FEWEST_LEVELS: f64 = 6.0;

impl Pictured for GStudy {
    fn plot(&self) -> Result<Plot, Fault> {
        let (each, total) = (&self.components.each, self.components.total());
        let sources = Axis::categories("source", each.iter().map(|it| self.source(it.effect)).collect());
        let mut panel =
            Panel::new(Axis::written("share of the variance", Notation::Percent).including([0.0]), sources);
        for (place, it) in each.iter().enumerate().filter(|(_, it)| it.variance() > 0.0) {
            let series = usize::from(it.effect != PERSONS) + usize::from(it.effect & PERSONS == 0);
            let name = ["differences between people", "error for G and phi", "error for phi only"][series];
            let bar = Rectangle { x: [0.0, it.variance() / total], y: slot(place, 0, 1) };
            panel = panel.with_named(name, Mark::Boxes(vec![bar]), Ink::Series(series));
        }
        let reading = text!(
            "Each bar gives one source's share of the variance of a single score. Differences between people make up {}. \
             In a person's mean, each other source is divided by the number of its conditions.",
            Digits::default().percent(self.components.universe() / total)
        );
        let title = format!("Sources of variance in {}", self.score.label);
        Ok(Plot::single(title, caption([reading, cases_shown(&self.score.cases)]), panel))
    }
}

impl DStudy {
    fn panel(&self, facet: usize, name: &Label) -> Panel {
        let up = Axis::written("coefficient", Notation::Coefficient).including([0.0, 1.0]);
        let mut panel = Panel::new(Axis::counts(format!("levels of {name}")), up);
        let most = (2.0 * self.sizes[facet]).max(FEWEST_LEVELS);
        let mut levels: Vec<f64> =
            (0..=STEPS).map(|step| (1.0 + (most - 1.0) * step as f64 / STEPS as f64).round()).collect();
        levels.dedup();
        if let Some(search) = &self.search {
            panel = panel.with_named("target", Mark::Horizontal(search.target), Ink::Guide);
        }
        for (series, decision) in DECISIONS.into_iter().enumerate() {
            let at = |&size: &f64| {
                let mut sizes = self.sizes.clone();
                sizes[facet] = size;
                [size, self.study.components.coefficient(decision, &sizes)]
            };
            panel = panel
                .with_named(
                    symbol(decision),
                    Mark::Line(levels.iter().map(at).collect()),
                    Ink::Series(series),
                )
                .with_named(symbol(decision), dots([at(&self.sizes[facet])]), Ink::Series(series));
        }
        panel
    }
}

impl Pictured for DStudy {
    fn plot(&self) -> Result<Plot, Fault> {
        let [g, phi] = DECISIONS.map(|decision| Digits::default().coefficient(self.coefficient(decision)));
        let held = if self.sizes.len() > 1 {
            " Each panel changes one facet and leaves the rest as they are."
        } else {
            ""
        };
        let caption = text!(
            "The points mark the design with {}, where G is {g} and phi is {phi}.{held}",
            self.design()
        );
        let panels = self.study.facets().enumerate().map(|(facet, name)| self.panel(facet, name)).collect();
        Ok(Plot {
            title: "G and phi against the number of levels".into(),
            caption,
            panels,
            ..Plot::default()
        })
    }
}
