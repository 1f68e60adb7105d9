//! Item analysis under a design.

use super::{alpha, columns, part, weights};
use crate::library::items::analysis::{AnalysedItem, ITEM_ANALYSIS, ItemAnalysis};
use crate::library::items::totals::each_person;
use crate::library::survey::prelude::*;
use crate::stats::discrimination::{Contrast, ExtremeGroups};

builtins! {
    item_analysis {
        /// With weighted figures, and groups that each hold 27% of the weights.
        fn(items: WithMissing<Items>, level: Level, rules: DiscriminationRules) -> Replicated<SurveyItemAnalysis> {
            let items = alpha::answered(&ITEM_ANALYSIS, items)?;
            let (columns, totals, weights) = (columns(&items), each_person(&items, |sum, _| sum), weights(&items.cases));
            let groups = ExtremeGroups::weighted(&totals, weights);
            let contrasts = groups.weighted_contrasts(&columns, &totals, weights);
            let own = [Statistic::item_analysis(&columns, &totals, groups), Statistic::without_error(as_estimates(groups, &contrasts))];
            let parts = alpha::parts(&items).into_iter().chain(own.map(|own| part(&items.cases, own))).collect();
            replicated_all(parts, move |found| {
                let (alpha, estimate) = alpha::finished(&ITEM_ANALYSIS, items, &found, level, &ReliabilityRules::RULES[0])?;
                let errors = (0..alpha.variances.k).map(|item| [0, 1, 2].map(|own| found[2].pooled.estimate(3 * item + own).se()));
                let (groups, contrasts) = of_estimates(&found[3].pooled.values());
                let analysis = ItemAnalysis::weighted(alpha, rules, groups, contrasts, errors.collect());
                Ok(SurveyItemAnalysis { analysis, estimate })
            })
        }
    }
}

/// So that they are pooled over any plausible values.
fn as_estimates(groups: ExtremeGroups, contrasts: &[Contrast]) -> Vec<f64> {
    let first = [groups.upper_from, groups.lower_to, groups.sizes[0] as f64, groups.sizes[1] as f64];
    let others = contrasts.iter().map(|own| [own.means[0], own.means[1], own.extremes.0, own.extremes.1]);
    [first].into_iter().chain(others).flatten().collect()
}

fn of_estimates(all: &[f64]) -> (ExtremeGroups, Vec<Contrast>) {
    let sizes = [all[2], all[3]].map(|size| size.round() as usize);
    let contrast = |own: &[f64]| Contrast { means: [own[0], own[1]], extremes: (own[2], own[3]) };
    (
        ExtremeGroups { upper_from: all[0], lower_to: all[1], sizes },
        all[4..].chunks(4).map(contrast).collect(),
    )
}

pub struct SurveyItemAnalysis {
    analysis: ItemAnalysis,
    /// Of alpha.
    estimate: SurveyEstimate,
}

rows! {
    struct SurveyedItem {
        item: Text,
        passed: Proportion,
        item_rest: Coefficient,
        discrimination: Coefficient,
        alpha_without: Coefficient,
        verdict: Text,
        mean: Number,
        mean_se: Number,
        item_rest_se: Coefficient,
        discrimination_se: Coefficient,
    }
}

result! {
    /// The difficulty and discrimination of each item of a test, under a design.
    #[pictured]
    SurveyItemAnalysis(it) as "ItemAnalysis" {
        /// Coefficient alpha of the total.
        alpha["reliability"]: Coefficient = it.estimate.value(),
        /// The number of items.
        k["n_items"]: Count = it.analysis.alpha.variances.k,
        /// The number of people.
        n: Count = it.analysis.alpha.items.cases.n(),
        /// The mean of the totals.
        mean: Number = it.analysis.alpha.mean_total(),
        /// The standard deviation of the totals.
        sd: Number = it.analysis.alpha.variances.total.sqrt(),
        /// Each item's share passed (if all scores are 0 or 1), correlation with the rest, discrimination and verdict,
        /// and then the standard errors. That of the mean is also that of the share passed.
        items["table", "difficulty", "discrimination", "passed"]: TableOf<SurveyedItem> = it.rows(),
    }
}

impl SurveyItemAnalysis {
    fn rows(&self) -> Vec<SurveyedItem> {
        let row = |(own, &[mean_se, item_rest_se, discrimination_se]): (AnalysedItem, &[f64; 3])| {
            let AnalysedItem { item, passed, item_rest, discrimination, alpha_without, verdict, mean } = own;
            SurveyedItem {
                item,
                passed,
                item_rest,
                discrimination,
                alpha_without,
                verdict,
                mean,
                mean_se,
                item_rest_se,
                discrimination_se,
            }
        };
        self.analysis.rows().into_iter().zip(self.analysis.errors.iter().flatten()).map(row).collect()
    }
}

impl Pictured for SurveyItemAnalysis {
    fn plot(&self) -> Result<Plot, Fault> {
        self.analysis.plot()
    }
}

impl Report for SurveyItemAnalysis {
    fn report(&self, page: &mut Page) {
        self.analysis.report(page);
        design_cost(&self.estimate.estimate, "alpha", page);
    }

    fn apa(&self, digits: Digits) -> Option<Prose> {
        self.analysis.apa(digits)
    }
}
