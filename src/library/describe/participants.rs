//! The table that describes a study's participants.

use crate::diagnostic::limits::{TABLE1_CATEGORIES, TABLE1_GROUPS};
use crate::library::prelude::*;
use crate::stats::independence::CrossCounts;
use crate::stats::one_way::{OneWay, split};
use crate::stats::order::quantiles;
use crate::value::panels::name_of;

builtins! {
    /// The first table of a paper, which describes the participants, in all and in each group.
    ///
    /// Numbers get their mean and SD, and text gets the count and the percentage of each category. Percentages leave
    /// out missing values, which are counted in a row of their own. For numbers that are codes, use `category` first.
    /// There are no tests unless you ask for them, since groups that were assigned at random differ only by chance.
    #[search("table one", "tableone", "tbl_summary", "demographics", "baseline characteristics", "participants")]
    #[search("sample characteristics")]
    #[related(describe, category, freq, scales)]
    #[example(
        "use [age = [19, 22, 20, 31, 24, 21], sex = [\"f\", \"m\", \"f\", \"f\", \"m\", \"f\"], arm = rep([\"drug\", \"placebo\"], each=3)]",
        "table1([age, sex], group=arm)",
    )]
    #[noun("summary")]
    table1 {
        fn(
            /// The columns to describe, such as `[age, sex]`.
            columns: WithMissing<Variables>,
            /// The column that puts people in groups.
            group: Option<Column>,
            /// The columns that get their median and quartiles in place of a mean, such as `[income]`.
            medians: Option<Names>,
            /// Whether to test for differences between the groups: means by Welch's test, and categories by chi-square.
            tests: Bool = false,
        ) -> WithReading<TableOf<Line>> as table_type {
            let medians = medians.map_or(Ok(vec![]), |it| it.find(columns.names.iter().map(|name| &**name), &columns.label))?;
            let participants = Participants::new(columns, group, &medians, tests)?;
            with_reading(participants.lines(), participants)
        }
    }
}

rows! {
    pub struct Line {
        variable: Text,
        category: Option<Text>,
        group: Text,
        n: Count,
        percent: Number,
        mean: Number,
        sd: Number,
        median: Unsettled<Number>,
        q1: Unsettled<Number>,
        q3: Unsettled<Number>,
        missing: Count,
        p: PValue,
    }
}

pub const TOTAL: &str = "total";

pub struct Participants {
    pub cases: Cases,
    pub group: Option<Label>,
    /// The name and the size of each group, and then of the whole sample.
    pub groups: Vec<(String, usize)>,
    pub variables: Vec<Variable>,
    pub has_tests: bool,
    pub has_design: bool,
}

pub struct Variable {
    pub name: String,
    /// As it is typed.
    pub code: String,
    /// Each list has an entry for each of [`Participants::groups`].
    pub figures: Figures,
    pub present: Vec<usize>,
    pub p: f64,
    pub doubt: Option<Doubt>,
}

pub enum Figures {
    Numbers {
        each: Vec<(Moments, [f64; 3])>,
        by_median: bool,
    },
    /// Each with its count and its share.
    Categories(Vec<(String, Vec<(usize, f64)>)>),
}

/// Why the figures of a variable may mislead.
#[derive(Clone, Copy, PartialEq)]
pub enum Doubt {
    Codes,
    Skewed,
    SmallCounts,
}

pub fn table_type(call: &CallTypes) -> Result<Type, Fault> {
    if call.cell("tests") == Some(&Cell::Bool(true)) && call.argument("group").is_none() {
        return Err(Fault::new(
            Code::WrongArguments,
            "The tests compare groups, so `tests=true` needs a `group`.",
        ));
    }
    if let Some((table, columns)) =
        call.ty("columns").table().filter(|it| !it.open).zip(call.argument("columns"))
    {
        Names::of(call.constant("medians")).find(table.names(), &columns.label)?;
    }
    TableOf::<Line>::ty(call)
}

fn too_many(label: &str, found: usize, most: usize) -> Fault {
    let message = format!(
        "`{label}` has {} different values, and a table of participants has room for {most}.",
        count(found)
    );
    Fault::new(Code::Limit, message)
        .help("Leave it out, or put its values in fewer categories with `band` or `recode`.")
}

pub fn group_names(group: &Labelled<Column>, categories: &Categories) -> Result<Vec<String>, Fault> {
    if categories.values.len() > TABLE1_GROUPS {
        return Err(too_many(&group.label, categories.values.len(), TABLE1_GROUPS));
    }
    // A bare code doesn't say what it is a code of.
    let names = categories.values.iter().map(|value| match name_of(value, group.labels().as_deref()) {
        _ if let Cell::Bool(truth) = value => {
            format!("{}: {}", group.label, if *truth { "yes" } else { "no" })
        }
        code if code == literal(value) => format!("{} = {code}", group.label.words()),
        name => name,
    });
    Ok(names.collect())
}

pub fn category_names(label: &str, values: &[Cell]) -> Result<Vec<String>, Fault> {
    if values.len() > TABLE1_CATEGORIES {
        return Err(too_many(label, values.len(), TABLE1_CATEGORIES));
    }
    let name = |value: &Cell| match value {
        Cell::Bool(truth) => if *truth { "yes" } else { "no" }.into(),
        _ => bare(value),
    };
    Ok(values.iter().map(name).collect())
}

/// A column's name in the table, and as it is typed.
pub fn names_of(columns: &Items, place: usize) -> (String, String) {
    let label = columns.label_of(place);
    let name = match label.bare() {
        crate::text::Form::Call(call) if &*call.function == "category" => call.arguments[0].1.words(),
        _ => label.words().trim_start_matches("the ").into(),
    };
    (name, columns.typed(&columns.names[place]))
}

impl Participants {
    fn new(
        mut columns: Items,
        group: Option<Labelled<Column>>,
        medians: &[usize],
        has_tests: bool,
    ) -> Result<Self, Fault> {
        let mut keys =
            group.as_ref().map_or_else(|| vec![0.0; columns.cases.n()].into(), |group| group.cells());
        let is_grouped = keys.present();
        let cases = Cases::complete(columns.cases.rows().clone(), &mut [&mut keys]);
        if cases.n() == 0 {
            return Err(Fault::undefined("There is nobody to describe."));
        }
        let categories = Categories::of(&keys);
        let mut groups = vec![];
        if let Some(group) = &group {
            groups.extend(group_names(group, &categories)?.into_iter().zip(categories.counts()));
        }
        let parts = Parts { codes: &categories.codes, count: groups.len() };
        groups.push((TOTAL.into(), cases.n()));
        columns.columns.iter_mut().for_each(|cells| *cells = cells.kept(&is_grouped, cases.n()));
        let variable = |place: usize| {
            let mut variable = Variable::new(&columns, place, parts, medians.contains(&place))?;
            if !has_tests {
                (variable.p, variable.doubt) =
                    (f64::NAN, variable.doubt.filter(|&it| it != Doubt::SmallCounts));
            }
            Ok(variable)
        };
        let variables = (0..columns.columns.len()).map(variable).collect::<Result<_, Fault>>()?;
        Ok(Self {
            cases,
            group: group.map(|group| group.label),
            groups,
            variables,
            has_tests,
            has_design: false,
        })
    }

    pub fn lines(&self) -> Vec<Line> {
        let mut lines = vec![];
        for Variable { name, figures, present, p, .. } in &self.variables {
            for (at, (group, size)) in self.groups.iter().enumerate() {
                let (n, none) = (present[at], f64::NAN);
                let (variable, group, missing) = (name.clone(), group.clone(), size - n);
                let [percent, mean, sd, median, q1, q3] = [none; 6];
                let line = Line {
                    variable,
                    category: None,
                    group,
                    n,
                    percent,
                    mean,
                    sd,
                    median,
                    q1,
                    q3,
                    missing,
                    p: *p,
                };
                match figures {
                    Figures::Numbers { each, .. } => {
                        let (moments, [q1, median, q3]) = each[at];
                        lines.push(Line {
                            mean: moments.mean,
                            sd: moments.sd(Divisor::NMinusOne),
                            median,
                            q1,
                            q3,
                            ..line
                        });
                    }
                    Figures::Categories(categories) => {
                        lines.extend(categories.iter().map(|(category, counts)| Line {
                            category: Some(category.clone()),
                            n: counts[at].0,
                            percent: 100.0 * counts[at].1,
                            ..line.clone()
                        }))
                    }
                }
            }
        }
        lines
    }
}

/// The group that each row is in. There may be no groups.
#[derive(Clone, Copy)]
struct Parts<'a> {
    codes: &'a [u32],
    count: usize,
}

impl Parts<'_> {
    /// The values in each group, and then all of them.
    fn of<T: Clone>(self, values: Vec<T>, codes: &[u32]) -> Vec<Vec<T>> {
        let mut parts =
            if self.count == 0 { vec![] } else { split(values.iter().cloned(), codes, self.count) };
        parts.push(values);
        parts
    }
}

impl Variable {
    fn new(columns: &Items, place: usize, parts: Parts, by_median: bool) -> Result<Self, Fault> {
        let (cells, label) = (&columns.columns[place], columns.label_of(place));
        let (name, code) = names_of(columns, place);
        let is_present = cells.present();
        let codes = Vec::from_iter(
            parts.codes.iter().zip(&is_present).filter(|(_, there)| **there).map(|(code, _)| *code),
        );
        let cells = cells.kept(&is_present, codes.len());
        let present = parts.of(vec![(); codes.len()], &codes).iter().map(Vec::len).collect();
        let (figures, p, doubt) = match cells.kind() {
            Kind::Number => numbers(&cells.numbers(), &codes, parts, by_median),
            _ => categories(&cells, &codes, parts, &label)?,
        };
        Ok(Self { name, code, figures, present, p, doubt })
    }
}

fn numbers(values: &[f64], codes: &[u32], parts: Parts, by_median: bool) -> (Figures, f64, Option<Doubt>) {
    let figures = |values: Vec<f64>| {
        let quartiles = quantiles(&values, &[0.25, 0.5, 0.75]);
        (Moments::of(&values), std::array::from_fn(|place| quartiles[place]))
    };
    let each = parts.of(values.to_vec(), codes).into_iter().map(figures).collect();
    // A test of means would not be about the medians beside it.
    let test = (parts.count > 1 && !by_median).then(|| OneWay::of(values, codes, parts.count).welch());
    let doubt = match values {
        [first, ..]
            if let Some(second) = values.iter().find(|&own| own != first)
                && values.len() > 10
                && values.iter().all(|own| own == first || own == second) =>
        {
            Some(Doubt::Codes)
        }
        _ if !by_median
            && crate::library::cautions::is_skewed(values, &crate::stats::moments::Shape::of(values)) =>
        {
            Some(Doubt::Skewed)
        }
        _ => None,
    };
    (Figures::Numbers { each, by_median }, test.flatten().map_or(f64::NAN, |test| test.p()), doubt)
}

fn categories(
    cells: &Cells,
    codes: &[u32],
    parts: Parts,
    label: &str,
) -> Result<(Figures, f64, Option<Doubt>), Fault> {
    let Categories { codes: own, values, .. } = Categories::of(cells);
    let names = category_names(label, &values)?;
    let counts = CrossCounts::of((&own, values.len()), (codes, parts.count.max(1)));
    let category = |(row, name): (usize, String)| {
        let in_groups =
            (0..parts.count).map(|group| (counts.cell(row, group).observed, counts.column_totals[group]));
        let with_share = |(own, all): (usize, usize)| (own, own as f64 / all as f64);
        (name, in_groups.chain([(counts.row_totals[row], counts.n)]).map(with_share).collect())
    };
    let is_filled = counts.column_totals.iter().all(|&total| total > 0);
    let p = counts.test().filter(|_| is_filled).map_or(f64::NAN, |test| test.p);
    let is_small = |row: usize| (0..parts.count).any(|group| counts.cell(row, group).expected < 5.0);
    let doubt = (!p.is_nan() && (0..values.len()).any(is_small)).then_some(Doubt::SmallCounts);
    Ok((Figures::Categories(names.into_iter().enumerate().map(category).collect()), p, doubt))
}
