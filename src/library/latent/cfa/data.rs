//! The rows that a confirmatory model is fitted to, group by group, and the reasons why some can't be used.

use rayon::prelude::*;

use super::super::factorable::factorable;
use crate::data::MISSING_BYTE;
use crate::diagnostic::limits::{ORDERED_PARAMETERS, ORDERED_STATISTICS, POLYCHORIC_CATEGORIES};
use crate::library::comparing::factors::Factor;
use crate::library::prelude::*;
use crate::library::refusals::{must_have_groups, must_square_each};
use crate::stats::confirmatory::{Ordered, Sample, Scored, Units};
use crate::stats::covariance::{Columns, Covariances};
use crate::stats::one_way::split;
use crate::stats::stopping::go_on;
use crate::stats::survey::SurveyMoments;

/// How a model is estimated.
#[derive(Clone, Copy, PartialEq)]
pub struct Method {
    pub robust: bool,
    pub fiml: bool,
    pub ordered: bool,
    /// Under a design.
    pub weighted: bool,
}

impl Method {
    pub fn new(robust: bool, fiml: bool, ordered: bool) -> Result<Self, Fault> {
        if fiml && ordered {
            let message = "`fiml=true` is for maximum likelihood, which `ordered=true` doesn't use.";
            return Err(Fault::new(Code::WrongArguments, message)
                .help("With five or more answers to an item, `fiml=true` with `robust=true` does well. With fewer, keep `ordered=true`."));
        }
        Ok(Self { robust: robust && !ordered, fiml, ordered, weighted: false })
    }

    pub fn is_scaled(self) -> bool {
        self.robust || self.ordered || self.weighted
    }

    /// To follow "by".
    pub fn in_words(self) -> &'static str {
        match (self.ordered, self.fiml, self.robust) {
            _ if self.weighted => "pseudo maximum likelihood",
            (true, ..) => "diagonally weighted least squares on polychoric correlations (WLSMV)",
            (_, true, true) => "robust full-information maximum likelihood (MLR)",
            (_, true, false) => "full-information maximum likelihood",
            (_, false, true) => "robust maximum likelihood (MLR)",
            (_, false, false) => "maximum likelihood",
        }
    }
}

pub struct Data {
    pub method: Method,
    /// On the rows that are used.
    pub items: Items,
    /// Each group's own rows.
    pub groups: Vec<Items>,
    pub factor: Option<Factor>,
    pub units: Units,
    /// For ordered items, each one's answers.
    pub answers: Vec<Vec<f64>>,
    pub samples: Arc<Vec<Sample>>,
    pub design: Option<SurveyMoments>,
}

fn on_rows(items: &Items, places: &[u32], cases: Arc<Cases>) -> Items {
    let is_all = places.len() == items.columns[0].len();
    let columns = items.columns.iter().map(|cells| if is_all { cells.clone() } else { cells.gather(places) });
    Items { columns: columns.collect(), cases, ..items.clone() }
}

/// The rows that have a group and all of the items, or with `fiml` any of them.
fn usable(all: Items, group: Option<&Labelled<Column>>, fiml: bool) -> (Items, Option<Grouping>) {
    let mut lacking = vec![0; all.cases.n()];
    for cells in all.columns.iter().filter(|cells| cells.missing_count() > 0) {
        lacking
            .iter_mut()
            .zip(cells.present())
            .for_each(|(lacking, present)| *lacking += usize::from(!present));
    }
    let most = if fiml { all.columns.len() - 1 } else { 0 };
    let places =
        lacking.iter().enumerate().map(|(place, &own)| if own > most { f64::NAN } else { place as f64 });
    let (mut places, mut cells) = (Cells::from(Vec::from_iter(places)), group.map(|group| group.cells()));
    let cases = Arc::new(Cases::complete(
        all.cases.rows().clone(),
        &mut Vec::from_iter([&mut places].into_iter().chain(&mut cells)),
    ));
    let grouping = group.zip(cells).map(|(group, cells)| Grouping {
        label: group.label.clone(),
        categories: Arc::new(Categories::of(&cells)),
        value_labels: group.labels(),
        cases: cases.clone(),
    });
    (on_rows(&all, &Vec::from_iter(places.numbers().iter().map(|&place| place as u32)), cases), grouping)
}

/// Each answer's place among `answers`.
pub fn codes(cells: &Cells, answers: &[f64]) -> Vec<i8> {
    let place = |value: f64| answers.iter().position(|&own| own == value).map_or(MISSING_BYTE, |at| at as i8);
    match cells {
        Cells::Bytes(bytes) => {
            let places: [i8; 256] = std::array::from_fn(|byte| place((byte as u8 as i8).into()));
            bytes.iter().map(|&byte| places[byte as u8 as usize]).collect()
        }
        _ => cells.numbers().iter().map(|&value| place(value)).collect(),
    }
}

fn answers_of(name: &str, cells: &Cells) -> Result<Vec<f64>, Fault> {
    let values = Categories::of(cells).values;
    if values.len() > POLYCHORIC_CATEGORIES {
        let message = format!(
            "`ordered=true` is for ratings with at most {POLYCHORIC_CATEGORIES} answers, but `{name}` has {} different values.",
            count(values.len())
        );
        return Err(Fault::new(Code::Limit, message)
            .help("Scores as fine as these need no such care. Use `robust=true` instead."));
    }
    Ok(values.iter().map(Cell::number).collect())
}

impl Data {
    pub fn new(
        function: &str,
        all: Items,
        group: Option<&Labelled<Column>>,
        method: Method,
        progress: &RunProgress,
    ) -> Result<Self, Fault> {
        let (items, grouping) = usable(all, group, method.fiml);
        must_have_rows(function, &items, method)?;
        grouping.iter().try_for_each(must_have_groups)?;
        grouping.iter().try_for_each(super::invariance::must_have_few_groups)?;
        let whole = items.covariances();
        must_square_each(&items, |place| whole.pair(place, place).x)?;
        let groups = match grouping.as_ref().map(|it| &*it.categories) {
            Some(Categories { codes, values, .. }) => {
                let own = |places: Vec<u32>| {
                    on_rows(&items, &places, Arc::new(Cases::all(Rows::all(places.len()))))
                };
                split(0.., codes, values.len()).into_par_iter().map(own).collect()
            }
            None => vec![items.clone()],
        };
        let each = items.names.par_iter().zip(&items.columns).filter(|_| method.ordered);
        let answers: Vec<_> = each.map(|(name, cells)| answers_of(name, cells)).collect();
        let answers: Vec<_> = answers.into_iter().collect::<Result<_, _>>()?;
        let (factor, units) = (grouping.as_ref().map(Factor::of), Units::of(&whole));
        let mut data =
            Self { method, items, groups, factor, units, answers, samples: Arc::default(), design: None };
        data.must_have_room()?;
        let sample = |(place, own): (usize, &Items)| {
            let pairs = (data.groups.len() > 1).then(|| own.covariances());
            data.sample(function, own, pairs.as_ref().unwrap_or(&whole), progress)
                .map_err(|fault| data.in_group(place, fault))
        };
        data.samples = Arc::new(data.groups.iter().enumerate().map(sample).collect::<Result<_, _>>()?);
        Ok(data)
    }

    /// Of complete rows, whose weighted covariances are `pairs`.
    pub fn weighted(
        items: Items,
        pairs: &Covariances,
        design: SurveyMoments,
        progress: &RunProgress,
    ) -> Result<Self, Fault> {
        let data = Self {
            method: Method { robust: false, fiml: false, ordered: false, weighted: true },
            groups: vec![items.clone()],
            items,
            factor: None,
            units: Units::of(pairs),
            answers: vec![],
            samples: Arc::default(),
            design: Some(design),
        };
        Ok(Self { samples: Arc::new(vec![data.sample("cfa", &data.items, pairs, progress)?]), ..data })
    }

    fn in_group(&self, place: usize, mut fault: Fault) -> Fault {
        if let Some(factor) = self.factor.as_ref().filter(|_| fault.code == Code::Undefined) {
            fault.message = format!("In the group {}: {}", factor.case(place), fault.message);
        }
        fault
    }

    fn must_have_room(&self) -> Result<(), Fault> {
        let k = self.answers.len();
        let parameters = self.groups.len() * self.answers.iter().map(Vec::len).sum::<usize>();
        if self.groups.len() > 1 && parameters > ORDERED_PARAMETERS {
            let message = format!(
                "These groups have {} thresholds and loadings between them, and the limit is {}.",
                count(parameters),
                count(ORDERED_PARAMETERS)
            );
            return Err(
                Fault::new(Code::Limit, message).help("Test one scale at a time, or use `robust=true`.")
            );
        }
        let statistics =
            k * k.saturating_sub(1) / 2 + self.answers.iter().map(|own| own.len() - 1).sum::<usize>();
        if (statistics as f64).powi(2) * self.groups.len() as f64 <= (ORDERED_STATISTICS as f64).powi(2) {
            return Ok(());
        }
        let most = (ORDERED_STATISTICS as f64 / (self.groups.len() as f64).sqrt()) as usize;
        let groups =
            if self.groups.len() > 1 { format!(" with {} groups", self.groups.len()) } else { String::new() };
        let message = format!(
            "These ordered items have {} thresholds and correlations, and the limit{groups} is {}.",
            count(statistics),
            count(most)
        );
        Err(Fault::new(Code::Limit, message).help("Fit fewer scales at a time, or use `robust=true`."))
    }

    fn sample(
        &self,
        function: &str,
        items: &Items,
        pairs: &Covariances,
        progress: &RunProgress,
    ) -> Result<Sample, Fault> {
        let (n, names) = (items.cases.n(), &items.names);
        if !items.has_missing() {
            factorable(function, items, pairs)?;
        } else if let Some(item) = (0..pairs.k).find(|&item| !pairs.pair(item, item).x.squares.is_normal()) {
            let message = format!(
                "`{}` has no two different answers, so it has no correlations with other items.",
                names[item]
            );
            return Err(Fault::undefined(message).help("Leave it out of the list of items."));
        } else if let Some((i, j)) = pairs.distinct_pairs().find(|&(i, j)| pairs.pair(i, j).x.n == 0) {
            let message = format!(
                "Nobody answered both `{}` and `{}`, so nothing shows how well a model fits that pair.",
                names[i], names[j]
            );
            return Err(Fault::undefined(message).help("Leave one of them out. If people got different sets of items, `irt` can put them all on one scale."));
        }
        if self.method.ordered {
            return self.ordered(items, progress).map(Sample::Ordered);
        }
        let sample = match items.has_missing() {
            true => progress.over("Allowing for missing answers", 100, |step| {
                let sample = Items::on_groups(std::slice::from_ref(items), |own| {
                    Scored::new(pairs, &own[0], n, &self.units, step)
                });
                step().continue_value().map(|()| sample)
            })?,
            false => Scored::new(pairs, &Columns::Bytes(vec![]), n, &self.units, &go_on),
        };
        sample.filter(|own| own.is_converged).map(Sample::Scored).ok_or_else(|| {
            Fault::undefined(format!("The covariances of `{}` can't be estimated from these answers.", items.label)).help(
                "Too few people may have answered some items together, or one item may be a copy or a total of others. `describe(data)` shows the gaps.",
            )
        })
    }

    fn ordered(&self, items: &Items, progress: &RunProgress) -> Result<Ordered, Fault> {
        let codes: Vec<_> = items
            .columns
            .par_iter()
            .zip(&self.answers)
            .map(|(cells, answers)| codes(cells, answers))
            .collect();
        for ((name, codes), answers) in items.names.iter().zip(&codes).zip(&self.answers) {
            if let Some(unused) = (0..answers.len()).find(|&code| !codes.contains(&(code as i8))) {
                let message = format!(
                    "Nobody gave the answer {} to `{name}`, so the groups' thresholds can't be compared.",
                    exact(answers[unused])
                );
                return Err(Fault::undefined(message)
                    .help("Merge that answer with the next one in all groups, with `recode`."));
            }
        }
        let answers = Vec::from_iter(self.answers.iter().map(Vec::len));
        let sample = progress.over("Correlating", Ordered::steps(codes.len(), items.cases.n()), |step| {
            Ordered::new(&codes, &answers, step)
        })?;
        match sample.unweighted().map(|pair| pair.map(|at| &items.names[at])) {
            Some([a, b]) => Err(Fault::undefined(format!("The answers to `{a}` and `{b}` agree so closely that their correlation has no sampling error."))
                .help("Leave one of them out.")),
            None => Ok(sample),
        }
    }

    /// What a standard score is multiplied by to give the item's own units.
    pub fn sds(&self) -> Vec<f64> {
        if self.method.ordered { vec![1.0; self.units.sds.len()] } else { self.units.sds.clone() }
    }
}

fn must_have_rows(function: &str, items: &Items, method: Method) -> Result<(), Fault> {
    let (n, k) = (items.cases.n(), items.columns.len());
    if n > k {
        return Ok(());
    }
    let rows = if method.fiml { counted(n, "row") + " with an answer" } else { counted(n, "complete row") };
    let fault = Fault::undefined(format!(
        "`{function}` needs more people than items, but `{}` has {k} items and {rows}.",
        items.label
    ));
    Err(fault.help(match items.cases.left_out() > n && !method.fiml {
        true => "`fiml=true` uses every row that has an answer.",
        false => "Use fewer items, or collect more answers. Factors are seldom stable with under 100 people.",
    }))
}
