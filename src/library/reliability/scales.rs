//! The table of a questionnaire's scales.

use super::alpha::{ALPHA, Alpha, Deletion};
use crate::arithmetic::quotient;
use crate::library::correlation::matrix::{first_header, table_of};
use crate::library::items::totals::{Answered, each_person};
use crate::library::latent::omega::Omega;
use crate::library::prelude::*;
use crate::stats::covariance::Covariances;
use crate::value::Battery;
use crate::value::show::spelled;

builtins! {
    /// The table of a questionnaire's scales: their means, reliabilities and correlations.
    ///
    /// Give it a battery, which is a list of named groups of items. A person's score on a scale is the `average` of
    /// its items, and alpha and omega use the people who answered them all. Floor and ceiling are the shares of people
    /// with the lowest and the highest score possible, by the range that `scale` was given. Without one, they go by
    /// the lowest and the highest answer that anyone gave.
    #[search("subscales", "scoreItems", "scale table", "reliability table", "scale statistics", "battery")]
    #[related(scale, alpha, omega, average, table1)]
    #[example(
        "let calm = normal(200)",
        "let drive = normal(200)",
        "fn item(trait) = trait + normal(200)",
        "use [c1 = item(calm), c2 = item(calm), c3 = item(calm), d1 = item(drive), d2 = item(drive), d3 = item(drive)]",
        "scales([calmness = c1..c3, energy = d1..d3])",
    )]
    #[advice(needs_groups)]
    #[noun("descriptive statistics, reliabilities and correlations")]
    scales {
        fn(
            /// The scales, each with its items.
            battery: Grouped,
            /// The fewest answers that earn a score on a scale, if not all are needed. A shorter scale needs them all.
            min_answered: Option<Answered>,
            rules: ReliabilityRules,
            progress: RunProgress,
        ) -> Scales {
            Scales::new(battery, min_answered, rules, &progress)?
        }
    }
}

fn needs_groups(site: &Site, error: Diagnostic) -> Diagnostic {
    let groups =
        Vec::from_iter(site.written.iter().filter(|it| it.name.is_some() && it.ty.table().is_some()));
    if error.code == Code::UnknownArgument && groups.len() == site.written.len() {
        let named = groups.iter().filter_map(|it| Some(format!("{} = {}", it.name.as_ref()?, it.text)));
        let call = format!("scales([{}])", Vec::from_iter(named).join(", "));
        return error.help("The scales go together in square brackets.").fix(site.span, call);
    }
    match site.written.iter().find(|written| written.span == error.span && error.code == Code::WrongType) {
        Some(Written { ty: Type::Table(table, _), text, span, .. })
            if table.battery.is_none() && error.fix.is_none() =>
        {
            error
                .help("Give each scale a name and its items, in square brackets.")
                .fix(*span, format!("[all = {text}]"))
        }
        _ => error,
    }
}

/// The groups of a battery.
pub struct Grouped {
    pub label: Label,
    pub groups: Vec<Group>,
}

pub struct Group {
    pub name: Arc<str>,
    /// With every row.
    pub items: Items,
    /// The lowest and the highest answer that were offered, if `scale` was told them for every item.
    range: Option<[f64; 2]>,
    places: Vec<usize>,
}

fn battery_of(ty: &Type) -> &Battery {
    ty.plain()
        .table()
        .and_then(|table| table.battery.as_deref())
        .expect("the checker lets only batteries through")
}

impl Param for Grouped {
    type Rust = Self;
    const SPEC: Spec = Spec::of(Accepts::Battery);

    fn take(argument: Argument) -> Result<Self, Fault> {
        let (written, ranges) =
            (argument.written, Vec::from_iter(argument.table().labels().map(|it| it?.range)));
        let all = WithMissing::<Items>::take(argument)?;
        let group = |group: &crate::value::Group| {
            let (name, places) = (group.name.clone(), group.places.clone());
            let text = format!("{}.{}", all.text, spelled(&name));
            let items = Items {
                label: Label::new(&*text, crate::text::Form::Part(name.clone())),
                text: text.into(),
                names: places.iter().map(|&place| all.names[place].clone()).collect(),
                columns: places.iter().map(|&place| all.columns[place].clone()).collect(),
                cases: all.cases.clone(),
            };
            let range =
                ranges[places[0]].filter(|first| places.iter().all(|&place| ranges[place] == Some(*first)));
            Group { name, items, range, places }
        };
        Ok(Self { groups: battery_of(&written.ty).groups.iter().map(group).collect(), label: all.label })
    }
}

pub struct Scale {
    pub name: Arc<str>,
    pub k: usize,
    /// Of people's averages.
    pub moments: Moments,
    /// Under a design.
    pub mean_se: Option<f64>,
    pub alpha: Result<Alpha, Fault>,
    pub omega: Result<f64, Fault>,
    /// The shares of people at the floor and at the ceiling.
    pub at_ends: [f64; 2],
    pub has_range: bool,
    /// Its columns' places in the battery.
    pub places: Vec<usize>,
}

pub struct Scales {
    pub scales: Vec<Scale>,
    /// People's averages, with a column for each scale.
    pub scores: Items,
    pub pairs: Covariances,
    pub min_answered: Option<usize>,
    pub rules: &'static Rule,
}

rows! {
    pub struct ScaleRow {
        scale: Text,
        k: Count,
        n: Count,
        mean: Number,
        sd: Number,
        alpha: Coefficient,
        omega: Coefficient,
        floor: Proportion,
        ceiling: Proportion,
    }
}

result! {
    /// The scales of a battery.
    Scales(it) {
        /// A row for each scale, with its number of items `k`, and n, the mean, the SD, alpha, omega, the floor and the
        /// ceiling for people's averages.
        summary["table", "statistics"]: TableOf<ScaleRow> = it.scales.iter().map(Scale::row).collect(),
        /// The correlations between people's averages, each on the people who have both.
        correlations["r", "matrix"]: Table as correlations_type = table_of(&it.scores, &it.pairs),
    }
}

pub fn correlations_type(call: &CallTypes) -> Result<Type, Fault> {
    let Some(battery) = call.argument("battery") else { return Ok(Type::Unknown) };
    let names = battery_of(&battery.ty).groups.iter().map(|group| &*group.name);
    let first = (first_header(names.clone()), Content::of(Kind::Text));
    let columns = names.map(|name| (name.to_string(), Content::of(Kind::Number)));
    Ok(call.new_table(TableType::new([first].into_iter().chain(columns))))
}

impl Group {
    /// Each person's average, if they gave the answers that are `needed`.
    pub fn scores(&self, needed: Option<usize>) -> Vec<f64> {
        let k = self.items.columns.len();
        let needed = needed.map_or(k, |needed| needed.min(k));
        each_person(
            &self.items,
            |sum, answered| if answered < needed { f64::NAN } else { quotient(sum, answered as f64) },
        )
    }

    /// The floor and the ceiling.
    pub fn ends(&self) -> [f64; 2] {
        self.range.unwrap_or_else(|| answers_seen(&self.items))
    }

    pub fn scale(
        self,
        moments: Moments,
        alpha: Result<Alpha, Fault>,
        omega: Result<Omega, Fault>,
        at_ends: [f64; 2],
    ) -> Result<Scale, Fault> {
        let omega = match omega {
            Err(fault) if fault.code == Code::Interrupted => return Err(fault),
            omega => omega.map(|omega| omega.value()),
        };
        let Self { name, items, range, places } = self;
        let (k, has_range) = (items.columns.len(), range.is_some());
        Ok(Scale { name, k, moments, mean_se: None, alpha, omega, at_ends, has_range, places })
    }
}

impl Scale {
    fn new(
        group: Group,
        needed: Option<usize>,
        rules: &'static Rule,
        progress: &RunProgress,
    ) -> Result<(Self, Cells), Fault> {
        let scores = group.scores(needed);
        let present = Vec::from_iter(scores.iter().copied().filter(|score| !score.is_nan()));
        let share =
            |end: f64| present.iter().filter(|&&score| score == end).count() as f64 / present.len() as f64;
        let omega = Omega::new(group.items.clone(), f64::NAN, rules, progress);
        let alpha = Alpha::by(&ALPHA, group.items.clone(), Deletion::Listwise, 0.95, rules);
        let at_ends = group.ends().map(share);
        Ok((group.scale(Moments::of(&present), alpha, omega, at_ends)?, scores.into()))
    }

    pub fn row(&self) -> ScaleRow {
        ScaleRow {
            scale: self.name.to_string(),
            k: self.k,
            n: self.moments.n,
            mean: self.moments.mean,
            sd: self.moments.sd(Divisor::NMinusOne),
            alpha: self.alpha.as_ref().map_or(f64::NAN, Estimator::value),
            omega: self.omega.clone().unwrap_or(f64::NAN),
            floor: self.at_ends[0],
            ceiling: self.at_ends[1],
        }
    }
}

fn answers_seen(items: &Items) -> [f64; 2] {
    let widened = |ends: [f64; 2], cells: &Cells| {
        cells.numbers().iter().fold(ends, |[low, high], &answer| [low.min(answer), high.max(answer)])
    };
    items.columns.iter().fold([f64::NAN; 2], widened)
}

impl Scales {
    fn new(
        battery: Grouped,
        min_answered: Option<usize>,
        rules: &'static Rule,
        progress: &RunProgress,
    ) -> Result<Self, Fault> {
        let Grouped { label, groups } = battery;
        let cases = groups[0].items.cases.clone();
        let each = groups.into_iter().map(|group| Scale::new(group, min_answered, rules, progress));
        let (scales, columns): (Vec<Scale>, Vec<Cells>) = each.collect::<Result<_, _>>()?;
        let names = scales.iter().map(|scale| scale.name.clone()).collect();
        let scores = Items { text: label.typed.clone(), label, names, columns, cases };
        Self { pairs: scores.covariances(), scales, scores, min_answered, rules }.with_scores()
    }

    /// Refuses a table in which nobody has a score.
    pub fn with_scores(self) -> Result<Self, Fault> {
        if self.scales.iter().any(|scale| scale.moments.n > 0) {
            return Ok(self);
        }
        let message =
            format!("Nobody has answered enough items for a score on any scale of `{}`.", self.scores.label);
        Err(Fault::undefined(message).help("`min_answered` gives a score to people who skipped some items."))
    }
}
