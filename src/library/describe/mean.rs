//! The mean.

use crate::library::cautions;
use crate::library::prelude::*;
use crate::stats::distribution::StudentT;
use crate::stats::moments::Moments;

builtins! {
    /// The mean: the balance point of a set of scores.
    ///
    /// Use it when the scores are roughly symmetric; a few extreme ones pull it toward them. Its interval
    /// comes from Student's t. For each person's average over several items, see `average`.
    #[formula("M = ΣX / n")]
    #[formula("SE = SD / √n")]
    #[search("avg", "arithmetic mean", "expected value", "standard error of the mean")]
    #[example("mean([12, 15, 11, 18, 14])")]
    #[example("pe mean(102, sd=15, n=500)")]
    mean {
        /// From scores.
        fn(x: Scores, level: Level, divisor: Divisor) -> Mean {
            Mean { moments: Moments::of(&x), divisor, basis: Basis::of(&x.cases, level), scores: Some(x) }
        }

        /// From a published mean, with its SD and n.
        fn(mean: Number, sd: Named<Sd>, n: Named<SampleSize>, level: Level, divisor: Divisor) -> Mean {
            let moments = Moments { n, mean, squares: sd * sd * divisor.of(n) };
            Mean { moments, divisor, basis: Basis::figures(n, level), scores: None }
        }
    }
}

struct Mean {
    moments: Moments,
    divisor: Divisor,
    basis: Basis,
    scores: Option<Scores>,
}

result! {
    /// A mean with its sampling error.
    Mean as "Estimate": Estimate
}

impl Estimator for Mean {
    fn name(&self) -> String {
        "mean".into()
    }

    fn basis(&self) -> &Basis {
        &self.basis
    }

    fn value(&self) -> f64 {
        self.moments.mean
    }

    fn se(&self) -> f64 {
        if self.moments.n < 2 { f64::NAN } else { self.moments.sd(self.divisor) / self.basis.size().sqrt() }
    }

    fn interval(&self, level: f64) -> (f64, f64) {
        // Student's t is defined on n - 1, whatever the divisor.
        let se = self.moments.sd(Divisor::NMinusOne) / self.basis.size().sqrt();
        let margin = StudentT { df: self.basis.size() - 1.0 }.critical(level) * se;
        (self.value() - margin, self.value() + margin)
    }

    fn method(&self) -> &'static str {
        "Student's t distribution"
    }

    fn odds_cautions(&self, page: &mut Page) {
        let few = "these odds are too confident, because the SD is itself uncertain. `ci` allows for that.";
        page.caution(cautions::few_cases(self.moments.n, few));
        let skewed = |x| cautions::skewed(x, page.digits, "The odds assume a normal shape.");
        page.caution(self.scores.as_ref().and_then(skewed));
    }

    fn explain_se(&self, page: &mut Page) {
        let [sd, n, root, se] =
            [self.moments.sd(self.divisor), self.basis.size(), self.basis.size().sqrt(), self.se()]
                .map(|x| page.digits.worked(x));
        page.equation("SE", ["SD / √n".into(), format!("{sd} / √{n}"), format!("{sd} / {root}"), se]);
    }
}

impl Report for Mean {
    fn report(&self, page: &mut Page) {
        let Shown { value, low, high, level, .. } = estimate_headline(page, self, []);
        let subject =
            self.scores.as_ref().map_or("The scores".into(), |x| format!("The values of {}", x.label));
        match self.moments {
            Moments { n: 1, .. } => page.say(
                "With one case, the mean is that case's value, and nothing shows how far off it may be.",
            ),
            Moments { squares: 0.0, .. } => {
                page.say(format!("{subject} are all {value}, so the sample shows no sampling error."))
            }
            moments => {
                let sd = page.digits.measure(moments.sd(self.divisor));
                page.say(format!("{subject} average {value}, with an SD of {sd}."));
                page.say(format!(
                    "If they are a random sample, the population's mean lies between {low} and {high}, with {level} confidence."
                ));
            }
        }
    }

    fn explain(&self, page: &mut Page) {
        let Some(x) = &self.scores else { return self.explain_se(page) };
        let (digits, n) = (page.digits, count(x.len()));
        let terms =
            (x.len() <= 12).then(|| x.iter().map(|&x| digits.operand(x)).collect::<Vec<_>>().join(" + "));
        let sum = digits.worked(self.value() * self.basis.size());
        let steps = [
            Some("ΣX / n".into()),
            terms.map(|terms| format!("({terms}) / {n}")),
            Some(format!("{sum} / {n}")),
        ];
        page.equation("M", steps.into_iter().flatten().chain([digits.worked(self.value())]));
    }
}
