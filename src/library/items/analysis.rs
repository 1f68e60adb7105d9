//! Classical item analysis: how hard each item is, and how well it discriminates.

use super::totals::each_person;
use crate::library::prelude::*;
use crate::library::reliability::alpha::{ALPHA, Alpha, Deletion, ItemRow, Method};
use crate::stats::alpha::{keys, r_with_total};
use crate::stats::discrimination::{Contrast, ExtremeGroups};
use crate::stats::moments::mean;
use crate::stats::totals::row_scores;

/// Below this correlation with the rest, an item's discrimination is mostly its own part in the total.
const UNRELATED: f64 = 0.1;

pub const ITEM_ANALYSIS: Method = Method { function: "item_analysis", ..ALPHA };

builtins! {
    /// How hard each item is, how well it tells high scorers from low ones, and which items to look at.
    ///
    /// Use it on marked items to improve a test. Discrimination is the share who pass among the top 27% by total
    /// score, less that among the bottom 27%; each group takes everyone tied at its boundary. For ratings or partial
    /// credit, it is the gap between the groups' means over the span of the item's scores. `item_rest` is the
    /// item's correlation with the total of the others, which a short test doesn't inflate as it does
    /// discrimination. In such a test, the verdict grades the lower of the two. Only complete rows are used.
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
    #[noun("item analysis")]
    item_analysis {
        fn(
            /// The scored items, such as `mark(q1..q20, key=...)` gives.
            items: WithMissing<Items>,
            level: Level,
            rules: DiscriminationRules,
        ) -> ItemAnalysis {
            let alpha = Alpha::by(&ITEM_ANALYSIS, items, Deletion::Listwise, level, &ReliabilityRules::RULES[0])?;
            ItemAnalysis { alpha, rules, errors: None, findings: OnceLock::new() }
        }
    }
}

pub struct ItemAnalysis {
    pub alpha: Alpha,
    pub rules: &'static Rule,
    /// Under a design: the standard errors of each item's mean, correlation with the rest and discrimination.
    pub errors: Option<Vec<[f64; 3]>>,
    findings: OnceLock<Findings>,
}

pub struct Findings {
    pub groups: ExtremeGroups,
    pub items: Vec<Item>,
    /// Whether every score is 0 or 1.
    pub are_marks: bool,
    /// Whether the items are so few that each one's own part in the total makes it seem to discriminate.
    pub is_short: bool,
}

pub struct Item {
    pub figures: ItemRow,
    pub contrast: Contrast,
    /// The figure that its verdict grades.
    pub graded: f64,
    /// Whether it clearly runs against the other items.
    pub is_contrary: bool,
    /// Whether it would be judged unfairly, by a total that contrary items or a stray column spoil.
    pub is_withheld: bool,
}

rows! {
    pub struct AnalysedItem {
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
    #[pictured]
    ItemAnalysis(it) {
        /// Coefficient alpha of the total.
        alpha["reliability"]: Coefficient = it.alpha.value(),
        /// The number of items.
        k["n_items"]: Count = it.alpha.variances.k,
        /// The number of people.
        n: Count = it.alpha.items.cases.n(),
        /// The mean of the totals.
        mean: Number = it.alpha.mean_total(),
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

    /// Whether its discrimination is in one of the two highest bands.
    pub fn is_good(&self, rules: &Rule, format: Format) -> bool {
        rules.rank(self.graded, format) + 1 >= rules.bands.len()
    }

    pub fn is_unrelated(&self, format: Format) -> bool {
        format.as_printed(self.figures.item_rest) < UNRELATED
    }

    pub fn verdict(&self, rules: &Rule, format: Format) -> &'static str {
        match self {
            _ if self.is_constant() => "constant",
            Self { is_contrary: true, .. } => "against the rest",
            Self { is_withheld: true, .. } => "withheld",
            _ => rules.grade(self.graded, format),
        }
    }
}

/// The format by which items are graded where `set digits` has no say.
pub fn usual_format() -> Format {
    Digits::default().coefficients()
}

fn is_marks(cells: &Cells, contrast: &Contrast) -> bool {
    let is_inside = contrast.extremes.0 >= 0.0 && contrast.extremes.1 <= 1.0;
    is_inside && !matches!(cells, Cells::Numbers(scores) if scores.iter().any(|score| score.fract() != 0.0))
}

impl ItemAnalysis {
    pub fn weighted(
        alpha: Alpha,
        rules: &'static Rule,
        groups: ExtremeGroups,
        contrasts: Vec<Contrast>,
        errors: Vec<[f64; 3]>,
    ) -> Self {
        let analysis = Self { alpha, rules, errors: Some(errors), findings: OnceLock::new() };
        Self { findings: analysis.judged(groups, contrasts).into(), ..analysis }
    }

    pub fn findings(&self) -> &Findings {
        self.findings.get_or_init(|| {
            let items = &self.alpha.items;
            let totals = each_person(items, |sum, _| sum);
            let groups = ExtremeGroups::of(&totals);
            self.judged(groups, on_columns(&items.columns, |columns| groups.contrasts(columns, &totals)))
        })
    }

    fn judged(&self, groups: ExtremeGroups, contrasts: Vec<Contrast>) -> Findings {
        let items = &self.alpha.items;
        let are_marks = items.columns.iter().zip(&contrasts).all(|(cells, own)| is_marks(cells, own));
        let strays = self.alpha.strays(Digits::default()).map_or(vec![], |strays| strays.places);
        let contrary = if strays.is_empty() { self.contrary() } else { vec![] };
        // A fair total would leave the stray columns out, or turn the contrary items round.
        let (faulty, key) = if strays.is_empty() { (&contrary, -1.0) } else { (&strays, 0.0) };
        let keys = keys(contrasts.len(), faulty, key);
        let mended = (!faulty.is_empty()).then(|| self.contrasts_by(&keys));
        let is_short = self.own_part(&contrasts) >= self.rules.bands[0].0;
        let item = |(place, (figures, contrast)): (usize, (ItemRow, Contrast))| {
            let graded = contrast.discrimination().min(if is_short { figures.item_rest } else { f64::NAN });
            let is_contrary = contrary.contains(&place);
            let mut item =
                Item { figures, contrast, graded, is_contrary, is_withheld: strays.contains(&place) };
            if let Some(mended) = mended.as_ref().filter(|_| !is_contrary) {
                item.is_withheld |= self.is_wronged(&item, place, &mended[place], &keys);
            }
            item
        };
        let items = self.alpha.rows().into_iter().zip(contrasts).enumerate().map(item).collect();
        Findings { groups, items, are_marks, is_short }
    }

    /// The discrimination that an average item would show from its own part in a normal total alone.
    fn own_part(&self, contrasts: &[Contrast]) -> f64 {
        /// The distance between the means of the top and the bottom 27% of a normal distribution, in SDs.
        const GAP: f64 = 2.45;
        let part = |(item, contrast): (&Moments, &Contrast)| {
            item.variance(Divisor::NMinusOne) / (contrast.extremes.1 - contrast.extremes.0)
        };
        let parts = Vec::from_iter(
            self.alpha.moments.iter().zip(contrasts).map(part).filter(|part| part.is_finite()),
        );
        GAP * mean(&parts) / self.alpha.variances.total.sqrt()
    }

    /// The places of the items that clearly run against the others.
    fn contrary(&self) -> Vec<usize> {
        self.alpha.structure().reversed().iter().map(|item| item.place).collect()
    }

    /// The items' contrasts if each counted in the total as often as its key says.
    fn contrasts_by(&self, keys: &[f64]) -> Vec<Contrast> {
        let Items { columns, cases, .. } = &self.alpha.items;
        let mut totals = on_columns(columns, |own| row_scores(own, columns[0].len(), |sum, _| sum));
        for (cells, key) in columns.iter().zip(keys).filter(|(_, key)| **key != 1.0) {
            totals.iter_mut().zip(cells.numbers().iter()).for_each(|(total, x)| *total += (key - 1.0) * x);
        }
        let Some(weights) = cases.weights() else {
            return on_columns(columns, |columns| ExtremeGroups::of(&totals).contrasts(columns, &totals));
        };
        let columns = Vec::from_iter(columns.iter().map(Cells::numbers));
        ExtremeGroups::weighted(&totals, weights).weighted_contrasts(&columns, &totals, weights)
    }

    /// Whether an item looks weak now, and would look better beside the total that `keys` gives.
    fn is_wronged(&self, item: &Item, place: usize, mended: &Contrast, keys: &[f64]) -> bool {
        let format = usual_format();
        let mut rest = keys.to_vec();
        rest[place] = 0.0;
        let item_rest = r_with_total(self.alpha.matrix(), &rest)(place);
        if !item.is_good(self.rules, format) {
            let is_by_rest = item.graded < item.contrast.discrimination();
            let then = mended.discrimination().min(if is_by_rest { item_rest } else { f64::NAN });
            return self.rules.rank(then, format) > self.rules.rank(item.graded, format);
        }
        item.is_unrelated(format) && item_rest >= UNRELATED
    }

    pub fn rows(&self) -> Vec<AnalysedItem> {
        let (findings, format) = (self.findings(), usual_format());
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
