//! The figures, sentences and worked steps that results about one person share.

use super::listing::{Entry, figure};
use crate::arithmetic::rounding::round;
use crate::library::prelude::*;
use crate::stats::scales::{Linear, Scale, Steps};

/// Beyond this share in a tail, the normal curve is a guess that no norm group could check.
pub const RAREST: f64 = 0.001;

/// `percentile = 93`.
pub fn percentile_figure(z: f64, digits: Digits) -> String {
    match Normal.upper(z.abs()) < RAREST {
        true if z < 0.0 => "percentile < 0.1".into(),
        true => "percentile > 99.9".into(),
        false => format!("percentile = {}", digits.percent(Normal.cdf(z)).trim_end_matches('%')),
    }
}

/// `93` or `< 0.1`, for a table.
pub fn percentile_entry(z: f64, digits: Digits) -> Entry {
    figure(
        "percentile",
        percentile_figure(z, digits).trim_start_matches("percentile ").trim_start_matches("= "),
    )
}

/// What the percentiles of a table are.
pub const NORMAL_PERCENTILES: &str = "A percentile is the percentage of the norm group who score lower, if their scores \
                                      follow the normal curve.";

/// The name of the range in which a score `z` SDs from the mean lies.
pub fn range_of(z: f64, rules: &Rule) -> &'static str {
    rules.grade(Linear::IQ.at(z), standard(Digits::default()))
}

/// `percentile rank = 93`, for a sentence in APA style.
pub fn percentile_rank_figure(z: f64, digits: Digits) -> String {
    percentile_figure(z, digits).replace("percentile", "percentile rank")
}

/// `about 6.7% of people score higher`, on the normal curve.
pub fn people_beyond(z: f64, digits: Digits) -> String {
    let (further, beyond) = (if z < 0.0 { "lower" } else { "higher" }, Normal.upper(z.abs()));
    match beyond < RAREST {
        true => format!("fewer than 1 person in 1,000 scores {further}"),
        false => format!("about {} of people score {further}", digits.percent(beyond)),
    }
}

/// The start of the APA sentence for a standard score.
pub fn against_norms(score: f64, norms: Linear) -> Prose {
    let [score, mean, sd] = [score, norms.mean, norms.sd].map(|x| Digits::default().given(x));
    text!("Against the norm group (⟨M⟩ = {mean}, ⟨SD⟩ = {sd}), a score of {score} corresponds to")
}

/// `1.50 SD above`, to go before "the mean".
pub fn sds_from(z: f64, digits: Digits) -> String {
    match z {
        0.0 => "exactly at".into(),
        _ => format!("{} SD {}", standard(digits).show(z.abs()), if z < 0.0 { "below" } else { "above" }),
    }
}

/// The format of a standard score.
pub fn standard(digits: Digits) -> Format {
    digits.usual(Notation::Plain)
}

/// `about 2.6%`, or `less than 0.1%`.
pub fn about(share: f64, digits: Digits) -> String {
    match share {
        _ if share < RAREST => "less than 0.1%".into(),
        _ if share > 1.0 - RAREST => "more than 99.9%".into(),
        _ => format!("about {}", digits.percent(share)),
    }
}

/// A format for values on the scale of `size`, with the decimals to tell each of `values` from `mark`, even if
/// `set digits` asks for fewer.
pub fn telling_apart(digits: Digits, size: f64, values: impl IntoIterator<Item = f64>, mark: f64) -> Format {
    let others: Vec<f64> = values.into_iter().filter(|&value| tidied(value) != tidied(mark)).collect();
    let finest = others.iter().map(|value| (value - mark).abs()).fold(size / 10.0, f64::min);
    let asked = digits.format(Notation::Plain, finest);
    match others.iter().any(|&value| asked.as_printed(value) == asked.as_printed(mark)) {
        true => Digits::default().format(Notation::Plain, finest),
        false => asked,
    }
}

/// A figure that a verdict turns on, which `set digits` must not round.
pub fn as_given(x: f64) -> String {
    Digits::default().plain(x)
}

/// A column with the word at each of `places`.
pub fn words_at(words: &[&str], places: impl Iterator<Item = u32>) -> Cells {
    Cells::collect(Kind::Text, words.iter().map(|&word| Cell::Text(word.into())))
        .gather(&Vec::from_iter(places))
}

/// `z = (X − M) / SD`.
pub fn z_steps(page: &mut Page, score: f64, norms: Linear) {
    let [x, sd, deviation, z] =
        [score, norms.sd, score - norms.mean, norms.z(score)].map(|x| page.digits.worked(x));
    let filled = format!("({x} − {}) / {sd}", page.digits.operand(norms.mean));
    page.equation("z", ["(X − M) / SD".into(), filled, format!("{deviation} / {sd}"), z]);
}

/// `T = 50 + 10 × z`.
pub fn scale_steps(page: &mut Page, symbol: &str, scale: Linear, z: f64) {
    let line = |z: &str| format!("{} + {} × {z}", scale.mean, scale.sd);
    page.equation(symbol, [line("z"), line(&page.digits.operand(z)), page.digits.worked(scale.at(z))]);
}

/// `percentile = 100 × Φ(z)`.
pub fn percentile_steps(page: &mut Page, z: f64) {
    let [z, percentile] = [z, Scale::Percentile.at(z)].map(|x| page.digits.worked(x));
    let formula = "100 × the normal curve's area below z".into();
    page.equation("percentile", [formula, format!("100 × Φ({z})"), percentile]);
}

/// `SEM = SD × √(1 − reliability)`.
pub fn sem_steps(page: &mut Page, sd: f64, reliability: f64, sem: f64) {
    let [sd, r, sem] = [sd, reliability, sem].map(|x| page.digits.worked(x));
    page.equation("SEM", ["SD × √(1 − r)".into(), format!("{sd} × √(1 − {r})"), sem]);
}

/// The percentiles at which stanines 2 to 9 start in the printed table of 4, 7, 12, 17, 20, 17, 12, 7 and 4%.
const TABLED_STANINES: [f64; 8] = [4.0, 11.0, 23.0, 40.0, 60.0, 77.0, 89.0, 96.0];

/// Speaks if the printed table gives this percentile another stanine than the normal curve does.
pub fn tabled_stanine(percentile: f64, digits: Digits) -> Option<String> {
    let stanine = Steps::STANINE.at(Scale::Percentile.z(percentile));
    let tabled = 1.0 + TABLED_STANINES.partition_point(|&start| start <= percentile) as f64;
    (tabled != stanine).then(|| {
        format!(
            "Percentile {} lies close to a boundary. The normal curve puts it in stanine {stanine}, but the \
             printed 4-7-12-17-20 table, which rounds the boundaries to whole percentiles, puts it in {tabled}.",
            digits.plain(round(percentile, 3))
        )
    })
}
