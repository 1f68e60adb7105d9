//! The figures and phrases that many readings share.

use super::cautions;
use super::frame::Scores;
use crate::arithmetic::rounding::tidied;
use crate::data::Cases;
use crate::present::digits::exact;
use crate::present::{CasesUsed, Digits, Format, Page};
use crate::text::words::{count, counted};
use crate::text::{Label, Prose, text};
use crate::value::show::condition;
use crate::value::{Estimator, Sampling};

/// A line of `figures` followed by n, what was left out and what chose the rows. It also cautions if much was left out.
pub fn headline(page: &mut Page, figures: impl IntoIterator<Item = String>, cases: &Cases) {
    let left_out = match cases.left_out() {
        0 => String::new(),
        rows => format!(" ({} left out)", counted(rows, "incomplete row")),
    };
    page.figures(
        figures
            .into_iter()
            .map(Prose::from)
            .chain([text!("n = {}{left_out}", count(cases.n())), condition(cases.rows())])
            .chain(cases.weighting().map(|weighting| weighting.name())),
    );
    page.names_design |= cases.weighting().is_some();
    page.methods.extend(cases.weighting().into_iter().flat_map(|weighting| weighting.methods()));
    page.caution(cautions::missing_rows(cases, page.digits));
    page.cases =
        Some(CasesUsed { n: cases.n(), left_out: cases.left_out(), condition: cases.rows().condition() });
}

/// As [`headline`], for a result that may come from figures.
pub fn headline_on(page: &mut Page, figures: impl IntoIterator<Item = String>, sampling: &Sampling) {
    match &sampling.cases {
        Some(cases) => headline(page, figures, cases),
        None => page.figures(figures.into_iter().chain(sampling.n.map(|n| format!("n = {}", count(n))))),
    }
}

/// A confidence level: `95%`.
pub fn level_percent(level: f64) -> String {
    format!("{}%", exact(tidied(level * 100.0)))
}

/// `p = .046`, if there is a test.
pub fn p_figure(p: f64, digits: Digits) -> Option<String> {
    (!p.is_nan()).then(|| digits.p(p))
}

/// A format for an estimate that shows two digits of its `error`.
pub fn error_format(estimate: &dyn Estimator, error: f64, digits: Digits) -> Format {
    digits.format(estimate.notation(), error / 10.0)
}

/// An estimate as it is printed: its value and interval share one format, which follows its precision.
pub struct Shown {
    pub format: Format,
    pub interval: (f64, f64),
    pub value: String,
    pub low: String,
    pub high: String,
    /// `95%`.
    pub level: String,
}

impl Shown {
    pub fn of(estimate: &dyn Estimator, digits: Digits) -> Self {
        Self::at(estimate, estimate.sampling().level, digits)
    }

    pub fn at(estimate: &dyn Estimator, level: f64, digits: Digits) -> Self {
        let format = digits.format(estimate.notation(), estimate.se());
        let interval = estimate.interval(level);
        let [value, low, high] = [estimate.value(), interval.0, interval.1].map(|number| format.show(number));
        Self { format, interval, value, low, high, level: level_percent(level) }
    }

    pub fn has_interval(&self) -> bool {
        self.interval.0.is_finite() && self.interval.1.is_finite()
    }

    /// `95% CI .47 to .71`.
    pub fn ci(&self) -> String {
        match self.has_interval() {
            true => format!("{} CI {} to {}", self.level, self.low, self.high),
            false => format!("{} CI undefined", self.level),
        }
    }
}

/// Writes an estimate's line of figures (`r = .60   95% CI .47 to .71`, then `more`, then n) and its cautions.
pub fn estimate_headline(
    page: &mut Page,
    estimate: &dyn Estimator,
    more: impl IntoIterator<Item = String>,
) -> Shown {
    let shown = Shown::of(estimate, page.digits);
    let interval = match estimate.method_name() {
        // An interval that lacks only its n isn't undefined, just not asked for.
        _ if !shown.has_interval() && estimate.sampling().n.is_none() => String::new(),
        method if method.is_empty() || !shown.has_interval() => shown.ci(),
        method => format!("{} ({method})", shown.ci()),
    };
    let figures = [format!("{} = {}", estimate.name(), shown.value), interval];
    headline_on(page, figures.into_iter().chain(more), estimate.sampling());
    estimate.cautions(page);
    shown
}

/// Below this size, a correlation has no direction worth naming.
const NEXT_TO_NONE: f64 = 0.05;

pub fn is_next_to_none(r: f64, format: Format) -> bool {
    format.as_printed(r).abs() < NEXT_TO_NONE
}

/// Names of columns that a reader would take for part of the sentence.
const ORDINARY_WORDS: &str = "\
    about above absent actual after again all alive also an another any as asleep at awake bad before below best \
    better between big both by correct down during each early earlier easy either even every false few final first \
    for fourth from full good half hard he here high higher ill inside is it large last late later least left less \
    long low lower many me more most much near neither new next no none now observed odd of off old on once one only \
    other out outside over own post pre present rest right same second she short sick small so some than that the \
    then there these they third this those three to together top true twice two under up upper very we well what \
    when which who whole wide with within without worse wrong yes you young";

/// A variable's name as it stands in a sentence: bare if it reads as a noun, like `math`, and otherwise in backticks.
pub fn spoken(name: impl Into<Label>) -> Prose {
    let name = name.into();
    let word = name.to_lowercase();
    let is_expression = name.contains("..")
        || name.contains(|letter: char| !letter.is_alphanumeric() && !"_.".contains(letter));
    let is_letter = name.chars().count() == 1 && !["x", "y"].contains(&&*word);
    let is_participle =
        word.ends_with("ed") && !word.ends_with("eed") && word.chars().all(char::is_alphabetic);
    let is_ordinary = is_participle || ORDINARY_WORDS.split(' ').any(|ordinary| ordinary == word);
    if is_expression || is_letter || is_ordinary { text!("`{name}`") } else { text!("{name}") }
}

/// The reading of a column that doesn't vary.
pub fn no_spread(x: &Scores) -> Prose {
    match x.len() {
        1 => text!("There is only one value of {}, so it shows no spread.", spoken(&x.label)),
        _ => text!("Every value of {} is {}, so there is no spread.", spoken(&x.label), exact(x[0])),
    }
}

/// Degrees of freedom, which have decimals only in Welch's tests.
pub fn degrees(df: f64, digits: Digits) -> String {
    if (df - df.round()).abs() < 1e-9 { exact(df.round()) } else { digits.measure(df) }
}

/// A share as the percentage that agrees with its printed figure: 1% for .01, though it be .007.
pub fn as_percent(share: f64, digits: Digits) -> String {
    let printed = digits.coefficients().as_printed(share);
    Digits(digits.0.map(|decimals| decimals.saturating_sub(2))).percent(printed)
}
