//! The difference that a t test is about, from each kind of input.

use super::effect::CohensD;
use super::groups::Grouped;
use super::groups::must_be_two;
use crate::arithmetic::{Operand, Operation, combine};
use crate::library::cautions::Whole;
use crate::library::prelude::*;
use crate::library::refusals::squared;
use crate::stats::difference::combined_error;
use crate::stats::t_test::TTest;
use crate::text::Form;
use crate::value::operators::line_up;

#[derive(Clone)]
pub struct Difference {
    pub test: TTest,
    pub comparison: Comparison,
    pub source: Samples,
    pub sampling: Sampling,
}

#[derive(Clone)]
pub enum Comparison {
    WithValue { sample: Moments, mu: f64 },
    Separate { samples: [Moments; 2], pooled: bool },
    Paired { samples: [Moments; 2], differences: Moments },
}

#[derive(Clone)]
pub enum Samples {
    Figures,
    Sample(Scores),
    Groups(Grouped),
    Columns([Scores; 2]),
    Pairs { scores: [Scores; 2], differences: Scores },
}

/// Two means as a paper gives them. They are paired if `r` is given.
pub struct Figures<'a> {
    pub mean: [f64; 2],
    pub sd: [f64; 2],
    /// One size or two.
    pub n: &'a [f64],
    pub r: Option<f64>,
    pub divisor: Divisor,
}

result! {
    /// A mean difference with its t test.
    #[pictured]
    Difference(it) as "TTest": Estimate {
        /// The difference over its standard error.
        t["statistic"]: Number = it.test.t(),
        /// The degrees of freedom.
        df["parameter"]: Number = it.test.df,
        /// The two-sided p-value of the test that the population's difference is 0.
        p["p_value", "sig"]: PValue = it.test.p(),
        /// Cohen's d: the difference in SDs, with an interval of its own.
        d["cohens_d", "effect_size"]: CohensD = it.d(),
    }
}

impl Difference {
    fn new(comparison: Comparison, source: Samples, sampling: Sampling) -> Result<Self, Fault> {
        let test = match &comparison {
            Comparison::WithValue { sample, mu } => TTest::one_sample(sample, *mu),
            Comparison::Paired { differences, .. } => TTest::one_sample(differences, 0.0),
            Comparison::Separate { samples, pooled: true } => TTest::pooled(samples),
            Comparison::Separate { samples, pooled: false } => TTest::welch(samples),
        };
        let difference = Self { test, comparison, source, sampling };
        difference.obstacle().map_or(Ok(difference), |message| Err(Fault::undefined(message)))
    }

    /// Why there is no t ratio, if there is none.
    fn obstacle(&self) -> Option<String> {
        if self.test.se.is_normal() && self.test.t().is_finite() && self.test.sd_df >= 1.0 {
            return None;
        }
        let names = self
            .names()
            .map(|name| if matches!(self.source, Samples::Figures) { name.to_string() } else { code(name) });
        let ([first, second], no_test) = (&names, "so there is no error to test the difference against");
        Some(match self.comparison {
            Comparison::WithValue { sample: Moments { n: 1, .. }, .. } => {
                format!("A t test needs at least 2 cases, but {first} has only 1.")
            }
            Comparison::Paired { differences: Moments { n: 1, .. }, .. } => {
                "A paired t test needs at least 2 complete pairs, but there is only 1.".into()
            }
            Comparison::Separate { samples: [a, b], pooled }
                if a.n + b.n == 2 || (!pooled && a.n.min(b.n) == 1) =>
            {
                format!(
                    "This t test needs at least 2 cases in each sample, but {} has only 1.",
                    if a.n == 1 { first } else { second }
                )
            }
            _ if self.test.se != 0.0 => {
                "These values are too large or too small to be squared. Put them in another unit first."
                    .into()
            }
            Comparison::WithValue { .. } => format!("The values of {first} don't vary, {no_test}."),
            Comparison::Paired { .. } => format!("Every pair has the same difference, {no_test}."),
            Comparison::Separate { .. } => {
                format!("The scores vary within neither {first} nor {second}, {no_test}.")
            }
        })
    }

    pub fn of_sample(sample: Moments, mu: f64, x: Option<Scores>, level: f64) -> Result<Self, Fault> {
        let sampling =
            x.as_ref().map_or(Sampling::figures(sample.n, level), |x| Sampling::of(&x.cases, level));
        Self::new(Comparison::WithValue { sample, mu }, x.map_or(Samples::Figures, Samples::Sample), sampling)
    }

    pub fn of_groups(data: Grouped, pooled: bool, level: f64) -> Result<Self, Fault> {
        must_be_two(&data.y.label, &data.group)?;
        let [a, b] = [0, 1].map(|group| data.sums.groups[group]);
        let sampling = Sampling::of(&data.y.cases, level);
        Self::new(Comparison::Separate { samples: [a, b], pooled }, Samples::Groups(data), sampling)
    }

    /// With the number of rows that were left out.
    pub fn of_columns(scores: [Scores; 2], pooled: bool, level: f64) -> Result<(Self, usize), Fault> {
        let samples = [squared(&scores[0])?, squared(&scores[1])?];
        let left_out = scores.iter().map(|x| x.cases.left_out()).sum();
        let sampling = Sampling::figures(samples[0].n + samples[1].n, level);
        Ok((
            Self::new(Comparison::Separate { samples, pooled }, Samples::Columns(scores), sampling)?,
            left_out,
        ))
    }

    /// With the number of rows that were left out.
    pub fn of_pairs(scores: [Scores; 2], level: f64) -> Result<(Self, usize), Fault> {
        let [a, b] = complete_pairs(scores)?;
        let values: Arc<Vec<f64>> =
            Arc::new(combine(Operation::Subtract, Operand::Each(&a), Operand::Each(&b)));
        let (samples, mut moments) = ([&a, &b].map(|x| Moments::of(x)), Moments::of(&values));
        // Differences that vary only by the rounding of their scores are equal.
        let size = samples.iter().map(|sample| sample.mean.abs() + sample.sd(Divisor::N)).sum::<f64>();
        if size.is_finite() && moments.sd(Divisor::N) <= f64::EPSILON * size {
            moments.squares = 0.0;
        }
        let second = if b.label.contains(' ') { format!("({})", b.label) } else { b.label.to_string() };
        let differences = Scores { label: format!("{} - {second}", a.label).into(), values, ..a.clone() };
        let (sampling, left_out) = (Sampling::of(&a.cases, level), a.cases.left_out());
        let source = Samples::Pairs { scores: [a, b], differences };
        Ok((Self::new(Comparison::Paired { samples, differences: moments }, source, sampling)?, left_out))
    }

    pub fn of_figures(
        Figures { mean, sd, n, r, divisor }: Figures,
        pooled: bool,
        level: f64,
    ) -> Result<Self, Fault> {
        let sizes = [n[0], n[n.len() - 1]].map(usize::from_number);
        let samples = [0, 1].map(|side| Moments::of_figures(sizes[side], mean[side], sd[side], divisor));
        let (comparison, n) = match r {
            Some(r) => {
                let differences = Moments::of_figures(
                    sizes[0],
                    mean[0] - mean[1],
                    combined_error(sd[0], sd[1], r),
                    divisor,
                );
                (Comparison::Paired { samples, differences }, sizes[0])
            }
            None => (Comparison::Separate { samples, pooled }, sizes[0] + sizes[1]),
        };
        Self::new(comparison, Samples::Figures, Sampling::figures(n, level))
    }

    /// What is compared with what.
    pub fn names(&self) -> [Label; 2] {
        match (&self.source, &self.comparison) {
            (Samples::Sample(x), Comparison::WithValue { mu, .. }) => {
                [x.label.clone(), Digits::default().given(*mu).into()]
            }
            (_, Comparison::WithValue { mu, .. }) => {
                ["the sample".into(), Digits::default().given(*mu).into()]
            }
            (Samples::Groups(data), _) => [0, 1].map(|place| data.name(place).into()),
            (Samples::Columns(scores) | Samples::Pairs { scores, .. }, _) => told_apart(scores),
            _ => ["the first", "the second"].map(Label::from),
        }
    }

    pub fn d(&self) -> CohensD {
        let unit = match self.comparison {
            Comparison::WithValue { .. } => "the SD",
            Comparison::Separate { .. } => "the pooled SD",
            Comparison::Paired { .. } => "the SD of the differences",
        };
        CohensD { test: self.test, unit, sampling: self.sampling.clone(), whole: Whole::of(self) }
    }
}

/// The names of two columns, each with the condition that chose its rows if those differ.
fn told_apart(scores: &[Scores; 2]) -> [Label; 2] {
    let conditions = scores.each_ref().map(|x| x.cases.rows().condition());
    [0, 1].map(|side| match conditions[side].as_ref().filter(|_| conditions[0] != conditions[1]) {
        Some(condition) => {
            let (value, condition) = (scores[side].label.clone(), condition.clone());
            Label::new(
                format!("{value} where {condition}"),
                Form::Select { value, condition: Some(condition), groups: None },
            )
        }
        None => scores[side].label.clone(),
    })
}

/// Two separate samples lined up again, on the rows that have both scores.
fn complete_pairs([a, b]: [Scores; 2]) -> Result<[Scores; 2], Fault> {
    let mut both = [&a, &b].map(|x| (Value::Column(x.column.clone()), &*x.label));
    line_up(&mut both)?;
    let [(Value::Column(first), _), (Value::Column(second), _)] = both else {
        unreachable!("columns stay columns")
    };
    let (mut left, mut right) = (first.cells(), second.cells());
    let cases = Arc::new(Cases::complete(first.rows().clone(), &mut [&mut left, &mut right]));
    if cases.n() == 0 {
        let [a, b] = told_apart(&[a, b]);
        return Err(Fault::undefined(format!("No row has both `{a}` and `{b}`, so there are no pairs."))
            .help("If they come from different people, write `paired=false`."));
    }
    Ok([(a, first, left), (b, second, right)].map(|(x, column, cells)| Scores {
        label: x.label,
        values: cells.numbers(),
        cases: cases.clone(),
        column,
    }))
}
