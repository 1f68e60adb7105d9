//! What the comparisons of groups share.

use super::factors::Factor;
use super::layout::{Layout, typed_call};
use crate::arithmetic::{difference, settled};
use crate::library::cautions::selection::same_rows;
use crate::library::cautions::{end_of_tail, is_skewed, long_tail_to, upsets_a_mean};
use crate::library::plots::naming::shortened;
use crate::library::prelude::*;
use crate::library::refusals::{must_have_groups, must_square};
use crate::stats::factorial::{CellMeans, Correction};
use crate::stats::moments::Shape;
use crate::stats::one_way::{FTest, OneWay};
use crate::stats::slices::all_flags;
use crate::syntax::is_plain_name;
use crate::text::Form;

const ALL_GROUPS: usize = 20;
const SOME_GROUPS: usize = 5;
/// With fewer cases than this to a group, chance alone accounts for much of the variance.
pub const SMALL_GROUP: usize = 5;

/// Scores in two or more groups.
#[derive(Clone)]
pub struct Grouped {
    pub y: Scores,
    pub group: Grouping,
    pub sums: OneWay,
}

impl Grouped {
    pub fn new(y: Scores, group: Grouping) -> Result<Self, Fault> {
        let (label, values) = (&group.label, &group.categories.values);
        must_have_groups(&group)?;
        if values.len() == y.len() {
            return Err(Fault::undefined(format!(
                "Each group of `{label}` has only one case, so nothing shows how much scores vary within a \
                 group."
            ))
            .help("`group=` takes the column that says which group each person is in."));
        }
        let sums = OneWay::of(&y, &group.categories.codes, values.len());
        must_square(&y.label, &y, &sums.whole())?;
        Ok(Self { y, group, sums })
    }

    pub fn count(&self) -> usize {
        self.sums.groups.len()
    }

    /// A group as a sentence names it. A bare number or truth says nothing without the name of its column.
    pub fn in_words(&self, place: usize) -> Prose {
        match &self.group.categories.values[place] {
            text @ Cell::Text(_) => text!("the group {}", literal(text)),
            Cell::Bool(holds) if self.group.label.is_condition() => match holds {
                true => text!("the group where {}", self.group.label.clause("was")),
                false => text!(
                    "the group where {}",
                    Label::new("", Form::Not(self.group.label.clone())).clause("was")
                ),
            },
            _ if self.group.label.eq_ignore_ascii_case("group") => text!("group {}", self.name(place)),
            _ => text!("the group where {} is {}", spoken(&self.group.label), self.name(place)),
        }
    }

    /// A group as it stands in brackets after a figure, where a bare number would read as a count.
    pub fn tag(&self, place: usize) -> String {
        match self.group.categories.values[place] {
            ref value @ Cell::Number(_)
                if is_plain_name(&self.group.label) && self.name(place) == bare(value) =>
            {
                format!("{} {}", self.group.label, self.name(place))
            }
            _ => self.name(place),
        }
    }

    pub fn name(&self, place: usize) -> String {
        name_of(&self.group, place)
    }

    pub fn value(&self, place: usize) -> String {
        value_name(&self.group.categories.values[place])
    }

    /// Its means, as the cells of these factors.
    pub fn layout(&self, factors: Vec<Factor>) -> Layout {
        Layout {
            cells: CellMeans::of_groups(
                factors.iter().map(|factor| factor.levels.len()).collect(),
                &self.sums,
            ),
            call: self.call(),
            outcome: self.y.label.clone(),
            noun: self.y.label.noun(),
            y: self.y.clone(),
            correction: Correction::None,
            held: vec![],
            factors,
        }
    }

    /// The analysis of variance of these groups, as it would be typed.
    pub fn call(&self) -> String {
        typed_call("anova", &[("", Some(&self.y.label)), ("group", Some(&self.group.label))])
    }

    /// The places of the groups that are lowest and highest in `figure`.
    pub fn ends(&self, figure: impl Fn(usize) -> f64) -> [usize; 2] {
        let figures: Vec<f64> = (0..self.count()).map(figure).collect();
        let order = |a: &usize, b: &usize| figures[*a].total_cmp(&figures[*b]);
        [(0..self.count()).min_by(order), (0..self.count()).max_by(order)].map(Option::unwrap_or_default)
    }

    pub fn grid(&self, headers: &[&str], cells: impl Fn(usize) -> Vec<String>) -> Grid {
        groups_grid(&self.group.label, &self.sums, |place| self.name(place), headers, cells)
    }

    pub fn few_cases(&self, test: &FTest, digits: Digits) -> Option<Caution> {
        (self.sums.n < SMALL_GROUP * self.count()).then(|| Caution {
            code: "few_cases",
            text: text!(
                "With {} in {} groups, chance alone would give the groups about {} of the variance, and \
                 the test can find only large differences. Use more cases{}.",
                counted(self.sums.n, "case"),
                count(self.count()),
                as_percent(test.chance_share(), digits),
                if self.count() > 2 { " or fewer groups" } else { "" },
            ),
        })
    }

    pub fn long_tail(&self, digits: Digits) -> Option<Caution> {
        if self.sums.within == 0.0 {
            return None;
        }
        let (groups, codes) = (&self.sums.groups, &self.group.categories.codes);
        let deviations = self.sums.deviations(&self.y, codes);
        let test = if self.count() == 2 { "mann_whitney" } else { "kruskal" };
        let ranks = format!(
            "`{}{}`",
            typed_call(test, &[("", Some(&self.y.label)), ("group", Some(&self.group.label))]),
            same_rows(&self.y)
        );
        let locate = |case: usize| (&self.y, case, codes[case] as usize);
        long_tail(&deviations, groups, locate, |place| self.name(place), &ranks, digits)
    }
}

/// As [`OneWay::deviations`], for a column that the user gets, in which equal distances must be equal.
pub fn residuals(scores: &Scores, codes: &[u32], sums: &OneWay) -> Column {
    let means = Vec::from_iter(sums.groups.iter().map(|group| settled(group.mean)));
    scores.cases.spread(Vec::from_iter(
        scores.iter().zip(codes).map(|(&y, &code)| difference(y, means[code as usize])),
    ))
}

/// A group by the label that the file gives its value, or else by that value.
pub fn name_of(group: &Grouping, place: usize) -> String {
    let value = &group.categories.values[place];
    let label = group.value_labels.as_ref().and_then(|labels| labels.of_value(value.number()));
    label.map_or_else(|| value_name(value), |label| shortened(label, 40))
}

/// A group as a result's table has it, so that it can be matched with the data.
fn value_name(value: &Cell) -> String {
    value.text().map_or_else(|| bare(value), |text| shortened(text, 40))
}

/// A row for each group of the column `label`, shortened if they are many.
pub fn groups_grid(
    label: &str,
    sums: &OneWay,
    name: impl Fn(usize) -> String,
    headers: &[&str],
    cells: impl Fn(usize) -> Vec<String>,
) -> Grid {
    let groups = sums.groups.len();
    let shown = if groups <= ALL_GROUPS { groups } else { SOME_GROUPS };
    let mut grid = Grid::labelled([&*clipped(label, 24), "n"].iter().chain(headers));
    for place in 0..shown {
        grid.row([name(place), count(sums.groups[place].n)].into_iter().chain(cells(place)));
    }
    if shown < groups {
        grid.row([format!("{} more", count(groups - shown))]);
    }
    grid
}

/// Speaks if `deviations` from the means of `samples` are too skewed for samples so small. For a deviation,
/// `locate` gives its scores, its case among them and the place of its sample. `other` is a line to compare.
pub fn long_tail<'a>(
    deviations: &[f64],
    samples: &[Moments],
    locate: impl Fn(usize) -> (&'a Scores, usize, usize),
    name: impl Fn(usize) -> String,
    other: &str,
    digits: Digits,
) -> Option<Caution> {
    let (shape, smallest) =
        (Shape::of(deviations), (0..samples.len()).min_by_key(|&place| samples[place].n)?);
    let is_upset = |place: usize| upsets_a_mean(samples[place].n, shape.skew);
    if !is_upset(smallest) || !is_skewed(deviations, &shape) {
        return None;
    }
    let (x, case, own) = locate(end_of_tail(deviations, shape.skew));
    let size = |place: usize| counted(samples[place].n, "case");
    let cases = match samples {
        [_] => format!("only {}", size(own)),
        _ if is_upset(own) => format!("{} in its group ({})", size(own), name(own)),
        _ => format!("only {} in the smallest group ({})", size(smallest), name(smallest)),
    };
    let advice =
        text!("With {cases}, the p-value may be inaccurate. Check that value⟦, and compare {other}⟧.");
    (!all_flags(x)).then(|| long_tail_to(x, case, shape.skew, digits, &advice))
}

/// `F(2, 117) = 3.17` and its p-value, if there are any.
pub fn f_figures(test: &FTest, digits: Digits) -> Vec<String> {
    match test.f().is_finite() {
        true => vec![
            format!(
                "F({}, {}) = {}",
                degrees(test.df1, digits),
                degrees(test.df2, digits),
                digits.measure(test.f())
            ),
            digits.p(test.p()),
        ],
        false => vec![],
    }
}

/// A figure of an F test, or the reason why there is none.
pub fn of_test(test: &FTest, what: &str, figure: fn(&FTest) -> f64) -> Result<f64, Fault> {
    match test.f().is_finite() {
        true => Ok(figure(test)),
        false => Err(Fault::undefined(format!(
            "The {what} is undefined, because no variation is left within the groups."
        ))),
    }
}

/// `a small share (Cohen, 1988)`.
pub fn graded_share(share: f64, digits: Digits) -> String {
    let rule = &VarianceRules::RULES[0];
    match rule.rank(share, digits.coefficients()) {
        0 => format!(
            "less than the {} that {} calls a small share",
            as_percent(rule.bands[0].0, digits),
            rule.authors()
        ),
        _ => format!("a {} share ({})", rule.grade(share, digits.coefficients()), rule.source),
    }
}

rows! {
    pub struct Variation { source: Text, ss: Number, df: Number, ms: Number, f: Number, p: PValue }
}

impl Variation {
    pub fn explained(source: &str, test: &FTest) -> Self {
        let [f, p] = [FTest::f, FTest::p].map(|figure| of_test(test, "", figure).unwrap_or(f64::NAN));
        Self { f, p, ..Self::untested(source, test.explained, test.df1) }
    }

    pub fn untested(source: &str, ss: f64, df: f64) -> Self {
        Self { source: source.into(), ss, df, ms: ss / df, f: f64::NAN, p: f64::NAN }
    }

    /// The source table.
    pub fn grid(rows: Vec<Self>, digits: Digits) -> Grid {
        let format =
            digits.scaled(rows.iter().map(|row| row.ms).filter(|&ms| ms > 0.0).fold(f64::NAN, f64::min));
        let mut grid = Grid::labelled(["source", "SS", "df", "MS", "F", "p"]);
        for Self { source, ss, df, ms, f, p } in rows {
            let test = [digits.measure(f), digits.usual(Notation::PValue).show(p)];
            let sums = [clipped(&source, 40), format.show(ss), degrees(df, digits), format.show(ms)];
            let test = test.into_iter().filter(|_| !f.is_nan());
            grid.row(sums.into_iter().chain(test));
        }
        grid
    }
}

/// From the sums of squares, which are called `SS` and one of `names`, to F.
pub fn explain_f(test: &FTest, [top, bottom]: [&str; 2], page: &mut Page) {
    let FTest { explained, residual, df1, df2 } = *test;
    let [explained, residual, above, below, f] =
        [explained, residual, explained / df1, residual / df2, test.f()].map(|x| page.digits.worked(x));
    let steps = [
        format!("(SS {top} / df {top}) / (SS {bottom} / df {bottom})"),
        format!("({explained} / {df1}) / ({residual} / {df2})"),
        format!("{above} / {below}"),
        f,
    ];
    page.equation("F", steps);
}

/// For `anova(y, g)` and the like, where the groups lack their name.
pub fn name_the_groups(site: &Site, error: Diagnostic) -> Diagnostic {
    let has_groups = site.written.iter().any(|written| written.name.as_deref() == Some("group"));
    match &site.written[..] {
        [_, Written { name: None, ty: Type::Column(content, _), text, span, .. }, ..]
            if !has_groups
                && content.kind != Kind::Number
                && matches!(error.code, Code::WrongArguments | Code::WrongType) =>
        {
            let message = format!("`{}` needs `group=` before `{text}`.", site.builtin.name);
            Diagnostic::new(Code::WrongArguments, *span, message)
                .label("needs a name")
                .help("The scores come first, and `group=` says which group each is in.")
                .fix(*span, format!("group={text}"))
        }
        _ => error,
    }
}

/// Refuses more groups than a t test compares.
pub fn must_be_two(y: &Label, group: &Grouping) -> Result<(), Fault> {
    let (group, values) = (&group.label, &group.categories.values);
    if values.len() <= 2 {
        return Ok(());
    }
    let message = format!(
        "A t test compares two groups, but `{group}` has {}: {}.",
        count(values.len()),
        some_of(values.iter().map(literal), 4)
    );
    Err(Fault::new(Code::NotTwoValued, message).help(format!(
        "`anova({y}, group={group})` compares them all. To compare two, add `where {group} == {} \
                 or {group} == {}`.",
        literal(&values[0]),
        literal(&values[1])
    )))
}
