//! The pieces of sentences in APA style (7th edition).
//!
//! Minus signs, quotes and the spelling of counts are left to [`crate::present::typography`].

use super::wording::{Shown, degrees};
use crate::data::{Cases, Rows};
use crate::present::Digits;
use crate::stats::one_way::FTest;
use crate::syntax::is_plain_name;
use crate::text::words::{count, counted};
use crate::text::{Label, Prose, text};
use crate::value::Sampling;

/// With more groups or weights than this, a paper gives them in a table.
pub const MOST_LISTED: usize = 4;

/// Statistics whose symbol in a paper isn't the name that they print under, or is set in italics.
const SYMBOLS: &[(&str, &str)] = &[
    ("mean", "⟨M⟩"),
    ("median", "⟨Mdn⟩"),
    ("SD", "⟨SD⟩"),
    ("r", "⟨r⟩"),
    ("R", "⟨R⟩"),
    ("b", "⟨b⟩"),
    ("d", "⟨d⟩"),
    ("alpha", "α"),
    ("kappa", "κ"),
    ("omega", "ω"),
    ("eta", "η"),
    ("phi", "φ"),
];

/// `claim, figure, figure.` Figures that are empty or undefined are left out.
pub fn sentence(claim: impl Into<Prose>, figures: impl IntoIterator<Item = impl Into<Prose>>) -> Prose {
    let known =
        figures.into_iter().map(Into::into).filter(|figure| !figure.to_string().ends_with("undefined"));
    Prose::joined([claim.into()].into_iter().chain(known), ", ") + "."
}

/// `95% CI [.47, .71]`, or nothing if it is undefined.
pub fn ci(shown: &Shown) -> Prose {
    match shown.has_interval() {
        true => text!("{} CI [{}, {}]", shown.level, shown.low, shown.high),
        false => Prose::default(),
    }
}

/// `⟨p⟩ = .046` or `⟨p⟩ < .001`, or nothing if it is undefined.
pub fn p(digits: Digits, p: f64) -> Prose {
    if p.is_nan() { Prose::default() } else { text!("⟨p⟩{}", digits.p(p).trim_start_matches('p')) }
}

/// As [`p`], for a test that a sentence judges at the confidence `level`, which is named unless it is the usual one.
pub fn p_at(digits: Digits, value: f64, level: f64) -> Prose {
    let alpha = super::significance::alpha(level);
    if level == 0.95 || value.is_nan() {
        p(digits, value)
    } else {
        text!("{} (α = {alpha})", p(digits, value))
    }
}

/// `⟨F⟩(2, 114) = 3.21` and its p-value, or nothing if there is no error to test against.
pub fn f_test(test: &FTest, digits: Digits) -> Vec<Prose> {
    let f = text!(
        "⟨F⟩({}, {}) = {}",
        degrees(test.df1, digits),
        degrees(test.df2, digits),
        digits.measure(test.f())
    );
    if test.f().is_finite() { vec![f, p(digits, test.p())] } else { vec![] }
}

/// `⟨t⟩(38) = 2.10`.
pub fn t_figure(t: f64, df: f64, digits: Digits) -> Prose {
    text!("⟨t⟩({}) = {}", degrees(df, digits), digits.measure(t))
}

pub fn is_significant(p: f64, level: f64) -> bool {
    p < 1.0 - level
}

/// What stands between two things that differ by `gap`: `was significantly higher than`.
pub fn compared(gap: f64, is_significant: bool) -> &'static str {
    match is_significant {
        true if gap < 0.0 => "was significantly lower than",
        true => "was significantly higher than",
        false => "did not differ significantly from",
    }
}

/// `⟨N⟩ = 117`, or `⟨n⟩ = 58 (cases where sex was “male”)` for a part of the sample. Nothing if n isn't known.
pub fn n(sampling: &Sampling) -> Prose {
    match &sampling.cases {
        Some(cases) => n_of(cases),
        None => sampling.n.map_or(Prose::default(), |n| text!("⟨N⟩ = {}", count(n))),
    }
}

pub fn n_of(cases: &Cases) -> Prose {
    size(cases) + &chosen(cases.rows()).map_or(String::new(), |chosen| format!(" ({chosen})"))
}

/// As [`n_of`], to stand in brackets: `⟨n⟩ = 58, cases where sex was “male”`.
pub fn n_inside(cases: &Cases) -> Prose {
    Prose::joined([size(cases)].into_iter().chain(chosen(cases.rows()).map(Prose::from)), ", ")
}

/// As [`n_of`], for a sentence that names the chosen cases elsewhere.
pub fn size(cases: &Cases) -> Prose {
    let symbol = if cases.rows().condition().is_some() { "n" } else { "N" };
    text!("⟨{symbol}⟩ = {}", count(cases.n()))
}

/// `cases where sex was “male”`, if a condition chose them.
pub fn chosen(rows: &Rows) -> Option<String> {
    rows.condition().map(|condition| format!("cases where {}", condition.clause("was")))
}

/// `The`, or `Among cases where sex was “male”, the`.
pub fn opening(rows: &Rows) -> String {
    chosen(rows).map_or("The".into(), |chosen| format!("Among {chosen}, the"))
}

/// `the 5 items (q1 to q5)`, or `the 5 items of anxiety` for a scale with a name.
pub fn scale(k: usize, label: &Label) -> String {
    match is_plain_name(label) {
        true => format!("the {} of {label}", counted(k, "item")),
        false => format!("the {} ({})", counted(k, "item"), label.words()),
    }
}

/// `⟨M⟩` for `mean`. A name without a symbol stays as it is.
pub fn symbol(name: &str) -> Prose {
    SYMBOLS.iter().find(|(own, _)| *own == name).map_or(text!("{name}"), |&(_, symbol)| symbol.into())
}

/// `words`, with the first `symbol` in them set in italics.
pub fn with_symbol(words: &str, symbol: &str) -> Prose {
    words.split_once(symbol).map_or(text!("{words}"), |(before, after)| text!("{before}⟨{symbol}⟩{after}"))
}
