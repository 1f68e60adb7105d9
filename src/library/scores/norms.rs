//! Norm tables.

use super::percentile::{WORKED_SCORES, explain_ranks};
use super::phrases::tabled_stanine;
use super::standard::spread_to_measure_in;
use crate::library::cautions;
use crate::library::prelude::*;
use crate::library::working::explain_sd;
use crate::present::digits::significant;
use crate::stats::norms::{Standing, landmarks};
use crate::stats::scales::{Linear, Scale, Steps};
use crate::value::show;

/// Up to this many distinct scores are printed, and listed whatever they are.
pub const FEW_SCORES: usize = 60;
/// Whole scores are looked up one by one, so up to this many are listed.
const MOST_WHOLE_SCORES: usize = 1000;

builtins! {
    /// A norm table: where each raw score stands in a group.
    ///
    /// Use it to turn a norm group's scores into a table for looking up later ones. `percentile` is the
    /// mid-point rank, and `normalized_t` and `stanine` follow from it, so they assume no shape for the scores.
    /// `z` and `t` are linear, and keep the shape.
    ///
    /// It has a row for each score that occurs, up to 60 of them, or 1,000 if all are whole numbers. Beyond
    /// that it lists the lowest and highest, and the first to reach the 1st, 2nd, 98th, 99th and every fifth
    /// percentile.
    #[formula("percentile = 100 × (below + equal / 2) / n")]
    #[formula("normalized T = 50 + 10 × Φ⁻¹(percentile / 100)")]
    #[search("norm table", "norming", "normative data", "conversion table", "normalized t")]
    #[related(percentile_rank, t_score, convert, freq)]
    #[example("norms(rep(1..7, times=[2, 6, 12, 20, 12, 6, 2]))")]
    #[noun("norms")]
    norms {
        fn(
            /// The raw scores of the norm group.
            x: Scores,
            divisor: Divisor,
        ) -> WithReading<TableOf<Norm>> {
            let norms = Norms::of(x, divisor)?;
            with_reading(norms.rows(&norms.listed), norms)
        }
    }
}

rows! {
    pub struct Norm {
        score: Unsettled<Number>,
        count: Count,
        percentile: Number,
        z: Number,
        t: Number,
        normalized_t: Number,
        stanine: Number,
    }
}

impl Norm {
    pub fn new(score: f64, count: usize, percentile: f64, line: Linear) -> Self {
        let (z, normalized) = (line.z(score), Scale::Percentile.z(percentile));
        let (t, normalized_t, stanine) =
            (Linear::T.at(z), Linear::T.at(normalized), Steps::STANINE.at(normalized));
        Self { score, count, percentile, z, t, normalized_t, stanine }
    }

    pub fn few_cases(n: usize) -> Option<Caution> {
        cautions::few_cases(
            n,
            format!(
                "each person is worth {} percentile points, so these norms are too rough to judge anyone by. \
                 Collect a larger norm group, or use published norms.",
                significant(100.0 / n as f64, 2)
            ),
        )
    }

    /// The notes below `rows`, which may be only some of the `distinct` scores.
    pub fn notes(rows: &[Self], shortened: bool, distinct: usize, label: &Label, page: &mut Page) {
        let (digits, is_partial) = (page.digits, rows.len() < distinct);
        page.notes
            .extend(rows.iter().find_map(|row| tabled_stanine(row.percentile, digits)).map(Prose::from));
        let (shown, distinct) = (rows.len(), count(distinct));
        if shortened {
            page.note(text!(
                "These are {shown} of the table's {distinct} rows. ⟦`save` writes them all to a file.⟧"
            ));
        } else if is_partial {
            page.note(text!(
                "The table lists {shown} of the {distinct} different scores. ⟦`percentile_rank({})` ranks them all.⟧",
                label
            ));
        }
    }
}

/// Whether a table has a row for each of its `distinct` scores.
pub fn lists_all(distinct: usize, are_whole: bool) -> bool {
    distinct <= FEW_SCORES || (distinct <= MOST_WHOLE_SCORES && are_whole)
}

struct Norms {
    x: Scores,
    moments: Moments,
    divisor: Divisor,
    distinct: usize,
    listed: Vec<Standing>,
}

impl Norms {
    fn of(x: Scores, divisor: Divisor) -> Result<Self, Fault> {
        let moments = Moments::of(&x);
        spread_to_measure_in(&x, moments, divisor)?;
        let all = Standing::all(&x);
        let distinct = all.len();
        let is_whole = |standing: &Standing| standing.score.fract() == 0.0;
        let listed =
            if lists_all(distinct, all.iter().all(is_whole)) { all } else { landmarks(&all, x.len()) };
        Ok(Self { x, moments, divisor, distinct, listed })
    }

    fn line(&self) -> Linear {
        Linear { mean: self.moments.mean, sd: self.moments.sd(self.divisor) }
    }

    fn rows(&self, standings: &[Standing]) -> Vec<Norm> {
        let row = |own: &Standing| Norm::new(own.score, own.equal, own.percentile(self.x.len()), self.line());
        standings.iter().map(row).collect()
    }

    /// Names the printed score whose percentile the normal curve misses by most.
    fn skewed(&self, rows: &[Norm], digits: Digits) -> Option<Caution> {
        let miss = |row: &&Norm| (Scale::Percentile.at(row.z) - row.percentile).abs();
        let worst = rows.iter().max_by(|a, b| miss(a).total_cmp(&miss(b)))?;
        let [normal, real] = [Scale::Percentile.at(worst.z), worst.percentile]
            .map(|percentile| digits.percent(percentile / 100.0).replace('%', ""));
        let scores: Vec<f64> = rows.iter().map(|row| row.score).collect();
        let consequence = text!(
            "Reading `z` or `t` by the normal curve would put a score of {} at percentile {normal}, when it is at \
             {real} in this group. Report ⟦`percentile` or `normalized_t`¦percentiles or normalised T scores⟧ instead.",
            digits.column(Notation::Plain, &scores).show(worst.score)
        );
        cautions::skewed(&self.x, digits, &consequence)
    }
}

impl Report for Norms {
    fn report(&self, page: &mut Page) {
        let (x, digits, n) = (&self.x, page.digits, self.x.len());
        let Linear { mean, sd } = self.line();
        let [mean, sd] = [mean, sd].map(|figure| digits.scaled(sd).show(figure));
        headline(
            page,
            [format!("norms for {}", x.label), format!("mean = {mean}"), format!("SD = {sd}")],
            &x.cases,
        );
        let shortened = self.listed.len() > FEW_SCORES;
        let rows = self.rows(&if shortened { landmarks(&self.listed, n) } else { self.listed.clone() });
        show::table(&Norm::table(rows.clone()), page);
        page.say(format!(
            "A score's percentile is the percentage of these {} people who scored lower, with equal scores counted \
             as half. The normalized T and the stanine follow from it; z and T follow from the mean and SD.",
            count(n)
        ));
        let margin = Normal.critical(0.95) * 50.0 / (n as f64).sqrt();
        page.say(match n < cautions::ENOUGH_CASES {
            true => "The table holds only for people like these.".into(),
            false => format!(
                "The table holds only for people like these, and even if they are a random sample, a percentile \
                 near 50 may be off by up to {} points, with 95% confidence.",
                significant(margin, 2)
            ),
        });
        page.caution(Norm::few_cases(n));
        page.caution(self.skewed(&rows, digits));
        Norm::notes(&rows, shortened, self.distinct, &x.label, page);
    }

    fn explain(&self, page: &mut Page) {
        explain_ranks(page, &self.listed, self.x.len());
        explain_sd(page, "SD", &self.x, self.moments, self.divisor);
        let mut grid =
            Grid::numbers(["X", "z = (X − M) / SD", "T = 50 + 10 × z", "Φ⁻¹(PR / 100)", "normalized T"]);
        for row in self.rows(&self.listed).iter().take(WORKED_SCORES) {
            let normalized = Linear::T.z(row.normalized_t);
            grid.row([row.score, row.z, row.t, normalized, row.normalized_t].map(|x| page.digits.worked(x)));
        }
        page.grid(grid);
        if self.listed.len() > WORKED_SCORES {
            let all = if self.listed.len() == self.distinct {
                "different scores"
            } else {
                "scores that the table lists"
            };
            page.note(format!("These are the lowest {WORKED_SCORES} of {} {all}.", count(self.listed.len())));
        }
    }
}
