//! Standard scores and norms under a design, which set each score against the population.

use super::described::weights;
use crate::library::scores::norms::{FEW_SCORES, Norm, lists_all};
use crate::library::scores::standard::{NamedScale, T, Z, spread_to_measure_in};
use crate::library::survey::prelude::*;
use crate::stats::norms::landmark_percents;
use crate::stats::scales::Linear;
use crate::stats::survey::WeightedOrder;
use crate::stats::survey::weighted::{self, Standing};
use crate::value::show;

builtins! {
    z {
        /// Against the weighted mean and SD.
        fn(x: Normed<Scores>, divisor: Divisor) -> WithReading<PerRow> {
            standardized(&x, divisor, &Z)?
        }
    }

    t_score {
        /// Against the weighted mean and SD.
        fn(x: Normed<Scores>, divisor: Divisor) -> WithReading<PerRow> {
            standardized(&x, divisor, &T)?
        }
    }

    percentile_rank {
        /// The percentage of the weight below each score, with half of that on it.
        fn(x: Normed<Scores>) -> WithReading<PerRow> {
            let (order, mut ranks) = (WeightedOrder::of(x.values.clone()), vec![0.0; x.len()]);
            let all = Standing::all(&order, weights(&x.cases));
            let in_order = all.iter().flat_map(|own| std::iter::repeat_n(own.percentile(), own.count));
            order.cases.iter().zip(in_order).for_each(|(&case, rank)| ranks[case as usize] = rank);
            let column = x.cases.spread(ranks);
            with_reading(column.clone(), move |page: &mut Page| {
                show::column(&column, page);
                page.say(text!(
                    "Each rank estimates the percentage of the population whose {} lies below that score, with equal \
                     scores counted as half. It comes from the weights of these {}.",
                    spoken(&x.label),
                    counted(x.len(), "case")
                ));
            })
        }
    }

    norms {
        /// Where each raw score stands in the population.
        fn(
            /// The raw scores of the norm group.
            x: Scores,
            divisor: Divisor,
        ) -> WithReading<TableOf<Norm>> {
            let (line, all) = (line_of(&x, divisor)?, Standing::all(&WeightedOrder::of(x.values.clone()), weights(&x.cases)));
            let (distinct, is_whole) = (all.len(), all.iter().all(|own| own.score.fract() == 0.0));
            let norms = Norms { listed: if lists_all(distinct, is_whole) { all } else { landmarks(&all) }, x, line, distinct };
            with_reading(norms.rows(&norms.listed), norms)
        }
    }
}

fn line_of(x: &Scores, divisor: Divisor) -> Result<Linear, Fault> {
    spread_to_measure_in(x, Moments::of(x), divisor)?;
    let moments = weighted::moments(x, weights(&x.cases));
    Ok(Linear { mean: moments.mean, sd: moments.sd(divisor) })
}

fn standardized(
    x: &Scores,
    divisor: Divisor,
    scale: &'static NamedScale,
) -> Result<(Column, Arc<dyn Report>), Fault> {
    let line = line_of(x, divisor)
        .map_err(|fault| fault.help("Give a norm group's figures with `mean=` and `sd=`."))?;
    let column =
        x.cases.spread(Vec::from_iter(x.iter().map(|score| scale.line.at((score - line.mean) / line.sd))));
    let (label, n) = (x.label.clone(), x.len());
    Ok(with_reading(column.clone(), move |page: &mut Page| {
        show::column(&column, page);
        let [mean, sd] = [line.mean, line.sd].map(|figure| page.digits.scaled(line.sd).show(figure));
        page.say(text!(
            "A {} of {} stands for the weighted mean of {} ({mean}), and each step of {} for one weighted SD ({sd}). \
             The scores compare each person with the population that these {} cases stand for.",
            scale.symbol,
            scale.line.mean,
            spoken(&label),
            scale.line.sd,
            count(n)
        ));
    }))
}

/// The lowest and the highest score, and the first to reach each of the usual percentiles.
fn landmarks(all: &[Standing]) -> Vec<Standing> {
    let first_to_reach =
        |percent: usize| all.partition_point(|own| own.below + own.equal < percent as f64 / 100.0 - 1e-11);
    let mut places = Vec::from_iter(landmark_percents().map(first_to_reach));
    places.dedup();
    places.into_iter().filter_map(|place| all.get(place).copied()).collect()
}

struct Norms {
    x: Scores,
    line: Linear,
    distinct: usize,
    listed: Vec<Standing>,
}

impl Norms {
    fn rows(&self, standings: &[Standing]) -> Vec<Norm> {
        standings.iter().map(|own| Norm::new(own.score, own.count, own.percentile(), self.line)).collect()
    }
}

impl Report for Norms {
    fn report(&self, page: &mut Page) {
        let Self { x, line, listed, .. } = self;
        let [mean, sd] = [line.mean, line.sd].map(|figure| page.digits.scaled(line.sd).show(figure));
        headline(
            page,
            [format!("norms for {}", x.label), format!("mean = {mean}"), format!("SD = {sd}")],
            &x.cases,
        );
        let is_shortened = listed.len() > FEW_SCORES;
        let rows = self.rows(&if is_shortened { landmarks(listed) } else { listed.clone() });
        show::table(&Norm::table(rows.clone()), page);
        let middle =
            listed[listed.partition_point(|own| own.below + own.equal < 0.5).clamp(1, listed.len() - 1)];
        page.say(text!(
            "A score's percentile estimates the percentage of the population who score lower, with equal scores counted \
             as half. The normalized T and the stanine follow from it; z and T follow from the weighted mean and SD. \
             The counts are people in the sample. The percentiles have sampling errors⟦, which \
             `proportion({} < {})` shows for one near the middle⟧.",
            x.label,
            exact(middle.score)
        ));
        page.caution(Norm::few_cases(x.len()));
        Norm::notes(&rows, is_shortened, self.distinct, &x.label, page);
    }
}
