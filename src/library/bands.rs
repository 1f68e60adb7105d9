//! The rules by which results are graded. The bands are data, and this is their one table.

use super::frame::{Accepts, Argument, Literal, Param, Spec};
use crate::data::Cell;
use crate::diagnostic::Fault;
use crate::present::Format;
use crate::value::Verdict;

/// Our word for what lies below the first edge of a rule that has no word for it.
const UNNAMED: &str = "negligible";

#[derive(Debug)]
pub struct Rule {
    /// What `rules=` calls it.
    pub key: &'static str,
    pub source: &'static str,
    /// The name of everything below the first edge.
    pub lowest: &'static str,
    /// Lower edges, ascending, with their bands' names.
    pub bands: &'static [(f64, &'static str)],
}

impl Rule {
    /// The number of edges that `value` reaches as it is printed. A boundary belongs to the upper band.
    pub fn rank(&self, value: f64, format: Format) -> usize {
        let printed = format.as_printed(value);
        self.bands.iter().filter(|(edge, _)| printed >= *edge).count()
    }

    pub fn grade(&self, value: f64, format: Format) -> &'static str {
        self.rank(value, format).checked_sub(1).map_or(self.lowest, |band| self.bands[band].1)
    }

    /// For a table. Where the edges are standards to be met, as Nunnally's are, it gives the highest that is reached.
    pub fn verdict(&self, value: f64, format: Format) -> Option<Verdict> {
        let edge = |band: usize| format.usual().show(self.bands[band].0);
        let band = match (self.rank(value, format), self.grade(value, format)) {
            (0, grade) if grade == UNNAMED || self.key == "nunnally" => format!("below {}", edge(0)),
            (rank, _) if self.key == "nunnally" => format!("meets {}", edge(rank - 1)),
            (_, grade) => grade.into(),
        };
        (!value.is_nan()).then_some(Verdict { band, source: self.source })
    }

    /// `Cohen (1988)`.
    pub fn authors(&self) -> String {
        self.source.rsplit_once(", ").map_or(self.source.into(), |(names, year)| format!("{names} ({year})"))
    }

    /// `small (Cohen, 1988)`. Authors who gave what lies below their first edge no name aren't credited with one.
    pub fn cited(&self, value: f64, format: Format) -> String {
        match (self.grade(value, format), self.bands[0]) {
            (UNNAMED, (edge, name)) => format!(
                "below the {} that {} {} {name}",
                format.usual().show(edge),
                self.authors(),
                if self.source.contains(" and ") { "call" } else { "calls" }
            ),
            (grade, _) => format!("{grade} ({})", self.source),
        }
    }

    /// What the interval adds to the grade of `value`, to end a sentence: `, though the interval reaches down to medium`.
    pub fn reach(&self, value: f64, (low, high): (f64, f64), format: Format) -> String {
        let [own, lowest, highest] = [value, low, high].map(|value| self.grade(value, format));
        match (lowest == own, highest == own) {
            _ if low.is_nan() || high.is_nan() => String::new(),
            (true, true) if own == UNNAMED => ", and the whole interval is below that too".into(),
            (true, true) => ", and the whole interval lies within that band".into(),
            (false, true) => format!(", though the interval reaches down to {lowest}"),
            (true, false) => format!(", and the interval reaches up to {highest}"),
            (false, false) => format!(", though the interval runs from {lowest} to {highest}"),
        }
    }
}

/// Declares, for each statistic, the type of its `rules=` parameter. The first rule is the default.
macro_rules! rules {
    ($($name:ident: $($key:literal, $source:literal, $lowest:literal, $bands:expr);+;)*) => {$(
        pub struct $name;

        impl $name {
            pub const RULES: &[Rule] = &[$(Rule { key: $key, source: $source, lowest: $lowest, bands: &$bands }),+];
        }

        impl Param for $name {
            type Rust = &'static Rule;
            const SPEC: Spec = Spec { sources: || vec![$($source),+], ..Spec::of(Accepts::Choice(|| vec![$($key),+])).named() };
            const DOC: &'static str = "Whose bands the reading grades by.";

            fn take(argument: Argument) -> Result<Self::Rust, Fault> {
                Ok(&Self::RULES[argument.choice(&[$($key),+])])
            }

            fn default() -> Option<Cell> {
                Some(Self::RULES[0].key.cell())
            }
        }
    )*};
}

rules! {
    CorrelationRules:
        "cohen", "Cohen, 1988", "negligible", [(0.10, "small"), (0.30, "medium"), (0.50, "large")];
        "funder_ozer", "Funder and Ozer, 2019", "negligible",
            [(0.05, "very small"), (0.10, "small"), (0.20, "medium"), (0.30, "large"), (0.40, "very large")];
        "gignac_szodorai", "Gignac and Szodorai, 2016", "very small",
            [(0.10, "relatively small"), (0.20, "typical"), (0.30, "relatively large")];
    DiscriminationRules:
        "ebel", "Ebel, 1965", "poor", [(0.20, "marginal"), (0.30, "good"), (0.40, "very good")];
    DifRules:
        "ets", "the rules of ETS", "A", [(1.0, "B"), (1.5, "C")];
    RatingDifRules:
        "ets", "the rules of ETS", "A", [(0.17, "B"), (0.25, "C")];
    LogisticDifRules:
        "jodoin_gierl", "Jodoin and Gierl, 2001", "A", [(0.035, "B"), (0.07, "C")];
    AucRules:
        "hosmer_lemeshow", "Hosmer and Lemeshow, 2000", "poor",
            [(0.7, "acceptable"), (0.8, "excellent"), (0.9, "outstanding")];
    IccRules:
        "koo_li", "Koo and Li, 2016", "poor", [(0.50, "moderate"), (0.75, "good"), (0.90, "excellent")];
        "cicchetti", "Cicchetti, 1994", "poor", [(0.40, "fair"), (0.60, "good"), (0.75, "excellent")];
    KappaRules:
        "landis_koch", "Landis and Koch, 1977", "poor",
            [(0.0, "slight"), (0.21, "fair"), (0.41, "moderate"), (0.61, "substantial"), (0.81, "almost perfect")];
    KrippendorffRules:
        "krippendorff", "Krippendorff, 2004", "too low to rely on",
            [(0.667, "enough for tentative conclusions"), (0.80, "high enough to rely on")];
    IqRules:
        "wechsler", "Wechsler, 1997", "extremely low",
            [(70.0, "borderline"), (80.0, "low average"), (90.0, "average"), (110.0, "high average"),
             (120.0, "superior"), (130.0, "very superior")];
    RangeRules:
        "aacn", "Guilmette et al., 2020", "exceptionally low",
            [(70.0, "below average"), (80.0, "low average"), (90.0, "average"), (110.0, "high average"),
             (120.0, "above average"), (130.0, "exceptionally high")];
        "wechsler", "Wechsler, 1997", "extremely low",
            [(70.0, "borderline"), (80.0, "low average"), (90.0, "average"), (110.0, "high average"),
             (120.0, "superior"), (130.0, "very superior")];
    SkewRules:
        "bulmer", "Bulmer, 1979", "fairly symmetric", [(0.5, "moderately skewed"), (1.0, "highly skewed")];
    VarianceRules:
        "cohen", "Cohen, 1988", "negligible", [(0.01, "small"), (0.06, "medium"), (0.14, "large")];
    DifferenceRules:
        "cohen", "Cohen, 1988", "negligible", [(0.2, "small"), (0.5, "medium"), (0.8, "large")];
    ReliabilityRules:
        "nunnally", "Nunnally, 1978", "too low",
            [(0.70, "the usual minimum"), (0.80, "the standard for comparing groups"),
             (0.90, "the standard for decisions about individuals")];
        "george_mallery", "George and Mallery, 2003", "unacceptable",
            [(0.5, "poor"), (0.6, "questionable"), (0.7, "acceptable"), (0.8, "good"), (0.9, "excellent")];
}
