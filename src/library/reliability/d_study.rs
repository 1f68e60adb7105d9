//! Decision studies.

use super::g_study::GStudy;
use super::phrases::verdict;
use crate::library::prelude::*;
use crate::stats::generalisability::decision::{Costs, Decision};

numbers! {
    Levels(usize, Plain) = SampleSize::DOMAIN.called("a number of levels");
    MostLevels(usize, Plain) = Domain::from(1.0).to(1000.0).whole().called("a number of levels");
}

choice! {
    enum Goal { G = "g", Phi = "phi" }
}

builtins! {
    /// A decision study: how reliable people's mean scores would be with other numbers of tasks, markers or occasions.
    ///
    /// G is for comparing people who all have the same conditions, so only what changes their standing counts as error.
    /// Phi is for holding a score against a standard, so hard tasks and strict markers count too (Brennan, 2001). Give
    /// `n` to try one design, or `target` to find the cheapest that reaches it. The facets stay crossed and random.
    #[formula("G = σ²_p / (σ²_p + σ²_pt / n_t + σ²_pm / n_m + σ²_residual / (n_t·n_m))")]
    #[formula("phi adds σ²_t / n_t + σ²_m / n_m + σ²_tm / (n_t·n_m) to the error")]
    #[search("decision study", "dstudy", "generalizability coefficient", "dependability", "how many raters")]
    #[related(g_study, spearman_brown, length_needed)]
    #[example(
        "let pupil = rep(1..30, times=12)",
        "let essay = rep(rep(1..4, each=30), times=3)",
        "let marker = rep(1..3, each=120)",
        "let mark = rep(normal(30, mean=10, sd=2), times=12) + rep(normal(120), times=3) + marker / 2 + normal(360)",
        "let study = g_study(mark, person=pupil, facets=[essay, marker])",
        "d_study(study, n=[6, 2])",
        r#"d_study(study, target=0.9, coefficient="phi", cost=[30, 0], score_cost=5)"#,
    )]
    #[noun("decision study")]
    d_study {
        /// For one design.
        fn(
            /// The result of `g_study`.
            study: GStudy,
            /// The number of levels of each facet, in the order of `facets`.
            n: Named<List<Levels>>,
        ) -> DStudy {
            DStudy { sizes: for_each_facet(&study, "n", &n)?, study: (*study).clone(), search: None }
        }

        /// For the cheapest design that reaches a target.
        fn(
            /// The result of `g_study`.
            study: GStudy,
            /// The coefficient that you want.
            target: Named<Probability>,
            /// Which coefficient is to reach it.
            coefficient: Goal = "g",
            /// For each facet, what one more level costs for one person, such as the minutes to write one essay.
            cost: Option<List<NonNegative>>,
            /// What each single score costs besides, such as the minutes to mark one essay once.
            score_cost: Named<Positive> = 1,
            /// The most levels that each facet can have. It is 200 unless you give it.
            most: Option<List<MostLevels>>,
        ) -> DStudy {
            let each = |name: &str, given: Option<Arc<Vec<f64>>>, usual: f64| {
                given.map_or(Ok(vec![usual; study.facets().len()]), |given| for_each_facet(&study, name, &given))
            };
            let costs = Costs { per_level: each("cost", cost, 0.0)?, per_score: score_cost };
            let decision = if coefficient == Goal::G { Decision::Relative } else { Decision::Absolute };
            DStudy::cheapest(&study, Search { decision, target, costs }, each("most", most, 200.0)?)?
        }
    }
}

fn for_each_facet(study: &GStudy, name: &str, given: &[f64]) -> Result<Vec<f64>, Fault> {
    if given.len() == study.facets().len() {
        return Ok(given.to_vec());
    }
    let facets = listed(study.facets().map(code), "and");
    let message =
        format!("`{name}` needs one number for each facet, but it has {}.", counted(given.len(), "number"));
    Err(Fault::new(Code::OutOfRange, message)
        .help(format!("Give {}, for {facets}.", counted(study.facets().len(), "number"))))
}

#[derive(Clone)]
pub struct Search {
    pub decision: Decision,
    pub target: f64,
    pub costs: Costs,
}

#[derive(Clone)]
pub struct DStudy {
    pub study: GStudy,
    pub sizes: Vec<f64>,
    /// What chose the sizes, unless they were given.
    pub search: Option<Search>,
}

result! {
    /// The reliability of a mean score over given numbers of conditions.
    #[pictured]
    DStudy(it) {
        /// The generalisability coefficient, for comparing people. It has an interval of its own.
        g["rho", "relative"]: Dependability = it.estimate(Decision::Relative),
        /// The index of dependability, for holding scores against a standard. It has an interval of its own.
        phi["dependability", "absolute"]: Dependability = it.estimate(Decision::Absolute),
        /// The standard error of measurement of a person's standing.
        relative_sem: Number = it.sem(Decision::Relative),
        /// The standard error of measurement of a person's mean score.
        absolute_sem["sem"]: Number = it.sem(Decision::Absolute),
        /// The number of levels of each facet.
        sizes["n", "levels", "design"]: Loose = it.sizes.clone(),
        /// The cost for one person, which is the number of scores unless costs were given.
        cost: Number = it.search.as_ref().map_or(it.sizes.iter().product(), |search| search.costs.of(&it.sizes)),
    }
}

pub fn symbol(decision: Decision) -> &'static str {
    if decision == Decision::Relative { "G" } else { "phi" }
}

impl DStudy {
    fn cheapest(study: &GStudy, search: Search, most: Vec<f64>) -> Result<Self, Fault> {
        let (components, name) = (&study.components, symbol(search.decision));
        if let Some(sizes) = components.cheapest(search.decision, search.target, &search.costs, &most) {
            return Ok(Self { study: study.clone(), sizes, search: Some(search) });
        }
        if components.universe() == 0.0 {
            return Err(Fault::undefined(format!(
                "The variance between people is estimated as 0, so {name} is 0 in every design."
            )));
        }
        let best = components.coefficient(search.decision, &most);
        let format = Digits::default().format(Notation::Coefficient, search.target - best);
        let largest = Self { study: study.clone(), sizes: most, search: None }.design();
        Err(Fault::undefined(format!(
            "No design reaches {}: even with {largest}, {name} is {}.",
            format.show(search.target),
            format.show(best)
        ))
        .help("Lower `target`, or allow more levels with `most`."))
    }

    pub fn coefficient(&self, decision: Decision) -> f64 {
        self.study.components.coefficient(decision, &self.sizes)
    }

    pub fn sem(&self, decision: Decision) -> f64 {
        self.study.components.error(decision, &self.sizes).sqrt()
    }

    pub fn estimate(&self, decision: Decision) -> Dependability {
        Dependability { design: self.clone(), decision }
    }

    /// `4 levels of task and 3 of marker`.
    pub fn design(&self) -> Prose {
        let part = |(place, (name, &size)): (usize, (&Label, &f64))| {
            text!(
                "{} of {}",
                if place == 0 { counted(size as usize, "level") } else { count(size as usize) },
                spoken(name)
            )
        };
        Prose::listed(self.study.facets().zip(&self.sizes).enumerate().map(part), "and")
    }
}

/// G or phi.
pub struct Dependability {
    design: DStudy,
    decision: Decision,
}

result! {
    /// A coefficient of generalisability or dependability, with its sampling error.
    Dependability as "Estimate": Estimate
}

impl Estimator for Dependability {
    fn about(&self) -> About {
        About::coefficient(
            symbol(self.decision),
            "the modified large-sample method (Gui et al., 1995)",
            (0.0, 1.0),
        )
    }

    fn sampling(&self) -> &Sampling {
        &self.design.study.sampling
    }

    fn value(&self) -> f64 {
        self.design.coefficient(self.decision)
    }

    fn verdict(&self, format: Format) -> Option<Verdict> {
        self.design.study.rules.verdict(self.value(), format)
    }

    fn se(&self) -> f64 {
        self.design.study.components.se(self.decision, &self.design.sizes)
    }

    fn interval(&self, level: f64) -> (f64, f64) {
        self.design.study.components.interval(self.decision, &self.design.sizes, level)
    }

    fn method_name(&self) -> &'static str {
        "modified large-sample"
    }

    fn cautions(&self, page: &mut Page) {
        self.design.study.cautions(page);
    }
}

impl Report for Dependability {
    fn report(&self, page: &mut Page) {
        let shown = estimate_headline(page, self, []);
        let purpose = if self.decision == Decision::Relative {
            "ranking people"
        } else {
            "holding scores against a standard"
        };
        page.say(text!(
            "This is the reliability of a person's mean over {}, for {purpose}.",
            self.design.design()
        ));
        page.say(verdict(self.value(), &shown, self.design.study.rules));
    }

    fn explain(&self, page: &mut Page) {
        self.design.working(self.decision, page);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        Some(text!("With {}, {}.", self.design.design(), self.design.clause(self.decision, "was", digits)))
    }
}
