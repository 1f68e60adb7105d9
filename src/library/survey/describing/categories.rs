//! What the tables of counts share under a design.

use crate::diagnostic::limits::DESIGN_CELLS;
use crate::library::plots::intervals::Ranged;
use crate::library::plots::naming::unequal_weights;
use crate::library::survey::prelude::*;
use crate::value::show;

pub const NONE: &str = "—";

/// Refuses more cells than can be given errors. `found` says how many there are.
pub fn must_be_few(cells: usize, found: impl FnOnce() -> String) -> Result<(), Fault> {
    if cells <= DESIGN_CELLS {
        return Ok(());
    }
    let message =
        format!("{}, but under a design the limit for a table of counts is {DESIGN_CELLS} cells.", found());
    Err(Fault::new(Code::Limit, message)
        .help("Group scores with `band` first, or take one group at a time with `by`."))
}

pub fn must_have_few_values(x: &Grouping) -> Result<(), Fault> {
    let values = x.categories.values.len();
    must_be_few(values, || format!("`{}` has {} distinct values", x.label, count(values)))
}

/// The sum of the weights in each category.
pub fn in_categories(
    codes: Vec<u32>,
    count: usize,
    then: impl Fn(Vec<f64>) -> Vec<f64> + Send + Sync + 'static,
) -> Statistic {
    Statistic::of_sums(Terms::means(vec![]).within(codes, count), move |totals: Totals| {
        then((0..count).map(|category| totals.weight(category)).collect())
    })
}

pub fn shares(totals: &[f64]) -> Vec<f64> {
    let whole: f64 = totals.iter().sum();
    totals.iter().map(|total| total / whole).collect()
}

/// How many cases each category has, whatever their weights.
pub fn counts(codes: &[u32], count: usize) -> Vec<f64> {
    let mut counts = vec![0.0; count];
    codes.iter().for_each(|&code| counts[code as usize] += 1.0);
    counts
}

/// The cell of each case in a table that is read row by row.
pub fn cell_codes(rows: &[u32], columns: &[u32], width: usize) -> Vec<u32> {
    rows.iter().zip(columns).map(|(row, column)| row * width as u32 + column).collect()
}

/// The first `count` estimates.
pub fn estimates(found: &Surveyed, count: usize) -> Vec<survey::Estimate> {
    (0..count).map(|place| found.pooled.estimate(place)).collect()
}

/// A share's interval on the logit scale, and its standard error.
pub fn with_interval(found: &Surveyed, share: survey::Estimate, level: f64) -> (Ranged, f64) {
    let share = SurveyEstimate::of(share, &found.cases, "", Prose::default(), level);
    let share = share.shown_as(Notation::Percent, Scale::Logit);
    (Ranged::of(&share, level), share.se())
}

/// A value as a sentence has it, with any label from its file.
pub fn named(x: &Grouping, place: usize) -> String {
    let value = &x.categories.values[place];
    show::with_label(literal(value), value, x.value_labels.as_deref())
}

/// As a heading has it.
pub fn heading(x: &Grouping, place: usize) -> String {
    let value = &x.categories.values[place];
    show::with_label(bare(value), value, x.value_labels.as_deref())
}

/// A count that was averaged over plausible values, to the nearest case.
pub fn whole(cases: f64) -> String {
    count(cases.round() as usize)
}

pub fn note_counts(found: &Surveyed, page: &mut Page) {
    if unequal_weights(&found.cases).is_some() {
        page.note("The counts are cases in the sample, and the percentages are weighted.");
    }
    if found.pooled.versions() > 1 {
        page.note(format!("The counts are means over the {} plausible values.", found.pooled.versions()));
    }
}

/// Cochran's rule, for the simple random sample of `effective_n` cases that this one is worth.
pub fn thin_cells(expected: &[f64], effective_n: f64, n: usize) -> Option<Caution> {
    let thin = expected.iter().filter(|&share| share * effective_n.min(n as f64) < 5.0).count();
    (thin * 5 > expected.len()).then(|| Caution {
        code: "few_cases",
        text: text!(
            "After allowing for the design, the expected count is below 5 in {} of the {} cells, so the p-value is \
             rough. Merge rare values⟦ with `recode` or `band`⟧.",
            count(thin),
            count(expected.len())
        ),
    })
}

/// What the design has done to the power of a test.
pub fn test_cost(effective_n: f64, n: usize, page: &mut Page) {
    let effect = page.digits.usual(Notation::Plain).show(n as f64 / effective_n);
    let sentence = "The test is Pearson's, with the second-order correction of Rao and Scott (1984).";
    page.say(sentence);
    // So small a figure comes from empty cells, and not from the design.
    if n as f64 >= 0.1 * effective_n {
        page.say(format!("It allows for a mean design effect of {effect}."));
    }
    page.method(sentence);
}

pub fn no_test() -> Fault {
    Fault::undefined("The design gives no test, because too few cases or clusters bear on these shares.")
}
