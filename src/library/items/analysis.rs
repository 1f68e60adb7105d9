//! Classical item analysis: how hard each item is, and how well it discriminates.

use std::sync::OnceLock;

use super::advice::unmarked;
use super::totals::each_person;
use crate::data::Cells;
use crate::library::correlation::matrix::on_columns;
use crate::library::prelude::*;
use crate::library::reliability::alpha::{ALPHA, Alpha, Deletion, ItemRow, Method};
use crate::present::Format;
use crate::rounding::settled;
use crate::stats::discrimination::{Contrast, ExtremeGroups};
use crate::stats::item_structure::Structure;

const METHOD: Method = Method { function: "item_analysis", ..ALPHA };

builtins! {
    /// How hard each item is, how well it tells high scorers from low ones, and which items to look at.
    ///
    /// Use it on marked items to improve a test. Discrimination is the share who pass among the top 27% by total
    /// score, less that among the bottom 27%; each group takes everyone tied at its boundary. For ratings or partial
    /// credit, it is the gap between the groups' means over the span of the item's scores. `item_rest` is the
    /// item's correlation with the total of the others, which a short test doesn't flatter as it does
    /// discrimination. Only complete rows are used.
    #[formula("D = p_upper − p_lower")]
    #[search("item analysis", "item discrimination", "discrimination index", "item difficulty", "itemAnalysis")]
    #[search("facility", "item statistics", "ebel", "upper lower")]
    #[related(mark, distractors, alpha)]
    #[example(
        "let a = [1, 1, 1, 1, 1, 1, 1, 0, 1, 0, 0, 0]",
        "let b = [1, 1, 1, 1, 0, 1, 0, 1, 0, 0, 0, 0]",
        "let c = [1, 1, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0]",
        "let d = [1, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1, 0]",
        "item_analysis([a, b, c, d])",
    )]
    #[advice(unmarked)]
    item_analysis {
        fn(
            /// The scored items, such as `mark(q1..q20, key=...)` gives.
            items: WithMissing<Items>,
            level: Level,
            rules: DiscriminationRules,
        ) -> ItemAnalysis {
            let alpha = Alpha::by(&METHOD, items, Deletion::Listwise, level, &ReliabilityRules::RULES[0])?;
            ItemAnalysis { alpha, rules, findings: OnceLock::new() }
        }
    }
}

pub struct ItemAnalysis {
    pub alpha: Alpha,
    pub rules: &'static Rule,
    findings: OnceLock<Findings>,
}

pub struct Findings {
    pub groups: ExtremeGroups,
    pub items: Vec<Item>,
    /// Whether every score is 0 or 1.
    pub are_marks: bool,
}

pub struct Item {
    pub figures: ItemRow,
    pub contrast: Contrast,
    /// Whether it clearly runs against the other items.
    pub is_contrary: bool,
}

rows! {
    struct AnalysedItem {
        item: Text,
        passed: Proportion,
        item_rest: Coefficient,
        discrimination: Coefficient,
        alpha_without: Coefficient,
        verdict: Text,
        mean: Number,
    }
}

result! {
    /// The difficulty and discrimination of each item of a test.
    ItemAnalysis(it) {
        /// Coefficient alpha of the total.
        alpha["reliability"]: Coefficient = it.alpha.value(),
        /// The number of items.
        k["n_items"]: Count = it.alpha.variances.k,
        /// The number of people.
        n: Count = it.alpha.items.cases.n(),
        /// The mean of the totals.
        mean: Number = it.mean(),
        /// The standard deviation of the totals.
        sd: Number = it.alpha.variances.total.sqrt(),
        /// Each item's share passed (if all scores are 0 or 1), correlation with the rest, discrimination and verdict.
        items["table", "difficulty", "discrimination", "passed"]: TableOf<AnalysedItem> = it.rows(),
    }
}

impl Item {
    pub fn is_constant(&self) -> bool {
        self.contrast.extremes.0 == self.contrast.extremes.1
    }

    pub fn verdict(&self, rules: &Rule, format: Format) -> &'static str {
        match self {
            _ if self.is_constant() => "constant",
            Self { is_contrary: true, .. } => "against the rest",
            _ => rules.grade(self.contrast.discrimination(), format),
        }
    }
}

fn is_marks(cells: &Cells, contrast: &Contrast) -> bool {
    let is_inside = contrast.extremes.0 >= 0.0 && contrast.extremes.1 <= 1.0;
    is_inside && !matches!(cells, Cells::Numbers(scores) if scores.iter().any(|score| score.fract() != 0.0))
}

impl ItemAnalysis {
    pub fn mean(&self) -> f64 {
        self.alpha.moments.iter().map(|item| item.mean).sum()
    }

    pub fn findings(&self) -> &Findings {
        self.findings.get_or_init(|| {
            let items = &self.alpha.items;
            // Binary error mustn't break a tie between totals.
            let totals = each_person(items, |sum, _| if sum.fract() == 0.0 { sum } else { settled(sum) });
            let groups = ExtremeGroups::of(&totals);
            let contrasts = on_columns(&items.columns, true, |columns| groups.contrasts(columns, &totals));
            let are_marks = items.columns.iter().zip(&contrasts).all(|(cells, own)| is_marks(cells, own));
            let contrary = Structure::of(self.alpha.matrix()).reversed();
            let item = |(place, (figures, contrast))| Item {
                figures,
                contrast,
                is_contrary: contrary.iter().any(|&(item, _)| item == place),
            };
            let items = self.alpha.rows().into_iter().zip(contrasts).enumerate().map(item).collect();
            Findings { groups, items, are_marks }
        })
    }

    fn rows(&self) -> Vec<AnalysedItem> {
        let (findings, format) = (self.findings(), Digits::default().format(Notation::Coefficient, f64::NAN));
        let row = |item: &Item| AnalysedItem {
            item: item.figures.item.clone(),
            passed: if findings.are_marks { item.figures.mean } else { f64::NAN },
            item_rest: item.figures.item_rest,
            discrimination: item.contrast.discrimination(),
            alpha_without: item.figures.alpha_without,
            verdict: item.verdict(self.rules, format).into(),
            mean: item.figures.mean,
        };
        findings.items.iter().map(row).collect()
    }
}
