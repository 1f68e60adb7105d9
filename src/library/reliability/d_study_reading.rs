//! How a decision study reads, and how it is worked by hand.

use super::d_study::{DStudy, Search, symbol};
use super::phrases::verdict;
use crate::library::prelude::*;
use crate::stats::generalisability::Component;
use crate::stats::generalisability::decision::Decision;

pub const DECISIONS: [Decision; 2] = [Decision::Relative, Decision::Absolute];

impl DStudy {
    fn shown(&self, decision: Decision, digits: Digits) -> Shown {
        Shown::of(&self.estimate(decision), digits)
    }

    pub fn table(&self, digits: Digits) -> Grid {
        let (study, format) = (&self.study, digits.scaled(self.sem(Decision::Absolute)));
        let interval =
            (study.components.empty == 0.0).then(|| format!("{} CI", level_percent(study.sampling.level)));
        let mut grid =
            Grid::labelled(["coefficient", "value"].into_iter().chain(interval.as_deref()).chain(["SEM"]));
        for (decision, name) in DECISIONS.into_iter().zip(["G (relative)", "phi (absolute)"]) {
            let Shown { value, low, high, .. } = self.shown(decision, digits);
            let ends = interval.as_ref().map(|_| format!("{low} to {high}"));
            grid.row([name.into(), value].into_iter().chain(ends).chain([format.show(self.sem(decision))]));
        }
        grid
    }

    /// What the two coefficients say, and where most of the error comes from.
    pub fn read(&self, page: &mut Page) {
        let (study, digits) = (&self.study, page.digits);
        if study.components.universe() == 0.0 {
            return page.say("In this sample people differ no more than error alone would make them, so G and phi are 0 in every design.");
        }
        let [(g, relative), (phi, absolute)] =
            DECISIONS.map(|it| (self.coefficient(it), self.shown(it, digits)));
        page.say(text!(
            "For ranking people{}, a mean over {} has a reliability of G = {}.",
            if study.components.empty > 0.0 { " who all have the same conditions" } else { "" },
            self.design(),
            relative.value
        ));
        page.say(verdict(g, &relative, study.rules));
        let reach = match absolute.has_interval() && absolute.interval.0 < phi {
            true => format!(", with an interval that reaches down to {}", absolute.low),
            false => String::new(),
        };
        page.say(format!(
            "For holding scores against a fixed standard, it is phi = {}{reach}.",
            absolute.value
        ));
        let part = |it: &Component| it.variance() * Decision::Absolute.share(it.effect, &self.sizes);
        let largest = study.components.each.iter().max_by(|a, b| part(a).total_cmp(&part(b)));
        if let Some(largest) = largest.filter(|it| part(it) > 0.0) {
            page.say(text!(
                "The largest part of phi's error variance ({}) comes from {}{}: {}.",
                digits.percent(part(largest) / study.components.error(Decision::Absolute, &self.sizes)),
                if study.is_residual(largest.effect) { "the " } else { "" },
                study.source(largest.effect),
                study.meaning(largest.effect)
            ));
        }
    }

    fn found(&self, search: &Search, digits: Digits) -> Prose {
        let goal = format!(
            "{} reaches {}",
            symbol(search.decision),
            digits.format(Notation::Coefficient, (1.0 - search.target) / 5.0).show(search.target)
        );
        let scores = counted(self.sizes.iter().product::<f64>() as usize, "score");
        match search.costs.per_level.iter().all(|&cost| cost == 0.0) {
            true => text!(
                "Of the designs in which {goal}, this one takes the fewest scores: {scores} for each person."
            ),
            false => text!(
                "Of the designs in which {goal}, this is the cheapest: it costs {} for each person, with {scores}.",
                digits.plain(search.costs.of(&self.sizes))
            ),
        }
    }

    /// `the index of dependability was Φ = .84, 95% CI [.52, .91]`.
    pub fn clause(&self, decision: Decision, verb: &str, digits: Digits) -> Prose {
        let shown = self.shown(decision, digits);
        let claim = match decision {
            Decision::Relative => text!("the generalizability coefficient {verb} ⟨G⟩ = {}", shown.value),
            Decision::Absolute => text!("the index of dependability {verb} Φ = {}", shown.value),
        };
        Prose::joined([claim].into_iter().chain(shown.has_interval().then(|| apa::ci(&shown))), ", ")
    }

    pub fn stated(&self, verb: &str, digits: Digits) -> Prose {
        let [g, phi] = DECISIONS.map(|decision| self.clause(decision, verb, digits));
        text!("With {}, {g}, and {phi}.", self.design())
    }

    pub fn working(&self, decision: Decision, page: &mut Page) {
        let (components, digits) = (&self.study.components, page.digits);
        let term = |it: &Component| {
            let over =
                Some(decision.share(it.effect, &self.sizes)).filter(|&share| share > 0.0)?.recip().round();
            Some((
                format!("σ²({}) / {over}", self.study.source(it.effect)),
                format!("{} / {over}", digits.worked(it.variance())),
            ))
        };
        let (formula, filled): (Vec<_>, Vec<_>) = components.each.iter().filter_map(term).unzip();
        let name = if decision == Decision::Relative { "relative error" } else { "absolute error" };
        let [universe, error, value] =
            [components.universe(), components.error(decision, &self.sizes), self.coefficient(decision)]
                .map(|x| digits.worked(x));
        page.equation(name, [formula.join(" + "), filled.join(" + "), error.clone()]);
        let people = format!("σ²({})", self.study.factors[0].0);
        let steps = [
            format!("{people} / ({people} + {name})"),
            format!("{universe} / ({universe} + {error})"),
            value,
        ];
        page.equation(symbol(decision), steps);
    }
}

impl Report for DStudy {
    fn report(&self, page: &mut Page) {
        page.figures(
            self.study
                .facets()
                .zip(&self.sizes)
                .map(|(name, &size)| format!("{name} = {}", count(size as usize))),
        );
        page.grid(self.table(page.digits));
        page.sentences.extend(self.search.as_ref().map(|search| self.found(search, page.digits)));
        self.read(page);
        page.sentences.extend(self.study.negatives(page.digits).map(Prose::from));
        self.study.cautions(page);
    }

    fn explain(&self, page: &mut Page) {
        DECISIONS.into_iter().for_each(|decision| self.working(decision, page));
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        Some(self.stated("would be", digits))
    }
}
