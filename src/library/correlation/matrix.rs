//! The correlations of every pair of a table's columns.

use crate::arithmetic::settled_beside;
use crate::data::{Origin, Sample, Size};
use crate::library::cautions::scatter::influential;
use crate::library::prelude::*;
use crate::library::refusals::must_square_each;
use crate::stats::correlation::p_value;
use crate::stats::covariance::{Covariances, both_present, distinct_pairs, pair_sizes};
use crate::stats::scatter::{MATERIAL_CHANGE, lone_extreme};
use crate::stats::slices::without;
use crate::value::show::condition;

/// More columns than this aren't printed, though the table has them.
const MOST_SHOWN: usize = 30;
const MOST_NAMED: usize = 4;
const MARKS: [(f64, &str); 3] = [(0.001, "***"), (0.01, "**"), (0.05, "*")];
pub const MARKS_NOTE: &str =
    "* p < .05, ** p < .01, *** p < .001, two-sided and not adjusted for the number of tests.";

/// Refuses a table that has too few columns for `function`, or too many.
pub fn must_have_pairs(function: &str, items: &Items) -> Result<(), Fault> {
    let (k, most) = (items.columns.len(), crate::diagnostic::limits::CORRELATED_COLUMNS);
    let (code, rule) = match k {
        ..2 => (Code::Undefined, "needs at least two columns".into()),
        _ if k > most => (Code::Limit, format!("takes at most {} columns", count(most))),
        _ => return Ok(()),
    };
    Err(Fault::new(code, format!("`{function}` {rule}, but `{}` has {}.", items.label, count(k))))
}

/// The header of the column that names the rows, which none of `names` has.
pub fn first_header<'a>(names: impl Iterator<Item = &'a str> + Clone) -> String {
    let mut header = String::from("variable");
    while names.clone().any(|name| name == header) {
        header.push('_');
    }
    header
}

pub fn matrix_type(call: &CallTypes) -> Result<Type, Fault> {
    let Type::Table(table, _) = call.ty("table") else { return Ok(Type::Unknown) };
    let names: Vec<&str> = table.names().collect();
    let header = first_header(names.iter().copied());
    let columns = names.iter().map(|&name| (name, Content::of(Kind::Number)));
    let columns = [(&*header, Content::of(Kind::Text))].into_iter().chain(columns);
    Ok(call.new_table(TableType::new(columns).open(table.open)))
}

/// A coefficient for every pair of columns, each on the rows that have both. One that is undefined is NaN.
pub trait Pairwise: Send + Sync + 'static {
    fn r(&self, i: usize, j: usize) -> f64;

    fn n(&self, i: usize, j: usize) -> usize;

    fn p(&self, i: usize, j: usize) -> f64;

    /// Whether `i` varies in the rows that also have `j`.
    fn varies(&self, i: usize, j: usize) -> bool;

    /// What stands before `r` and `correlation`, with its space.
    fn kind(&self) -> &'static str {
        ""
    }

    /// What only this coefficient has to add to the reading.
    fn remarks(&self, _items: &Items, _page: &mut Page) {}
}

impl Pairwise for Covariances {
    fn r(&self, i: usize, j: usize) -> f64 {
        self.r(i, j)
    }

    fn n(&self, i: usize, j: usize) -> usize {
        self.pair(i, j).x.n
    }

    fn p(&self, i: usize, j: usize) -> f64 {
        p_value(self.r(i, j), self.n(i, j) as f64 - 2.0)
    }

    fn varies(&self, i: usize, j: usize) -> bool {
        self.pair(i, j).x.squares != 0.0
    }

    fn remarks(&self, items: &Items, page: &mut Page) {
        page.caution(stray_case(items, self, page.digits));
    }
}

/// The printed correlation that a column's one extreme value changes most.
fn stray_case(items: &Items, pairs: &Covariances, digits: Digits) -> Option<Caution> {
    let columns = Vec::from_iter(items.columns.iter().take(MOST_SHOWN).map(Cells::numbers));
    let strays = (0..columns.len()).filter_map(|i| Some((i, lone_extreme(&columns[i])?)));
    let changed =
        strays.flat_map(|(i, case)| (0..columns.len()).filter(move |&j| j != i).map(move |j| (i, j, case)));
    let without_it = |(i, j, case): (usize, usize, usize)| {
        let (x, y) = (without(&columns[i], case), without(&columns[j], case));
        let (x, y) = both_present(&x, &y);
        let rest = Comoments::of(&x, &y).r();
        ((pairs.r(i, j) - rest).abs(), i, j, case, rest)
    };
    let material = changed.map(without_it).filter(|found| found.0 >= MATERIAL_CHANGE);
    let (_, i, j, case, rest) = material.max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(influential(text!(
        "In row {}, {} is {}, which lies far from the rest. With that row its correlation with {} is {}, and without \
         it {}. Check that it was entered correctly.",
        items.cases.row_number(case),
        spoken(items.label_of(i)),
        digits.plain(columns[i][case]),
        spoken(items.label_of(j)),
        digits.coefficient(pairs.r(i, j)),
        digits.coefficient(rest),
    )))
}

/// Refuses a table whose size rules out a matrix of correlations.
pub fn must_fill_a_matrix(function: &str, items: &Items) -> Result<(), Fault> {
    must_have_pairs(function, items)?;
    if items.cases.n() < 2 {
        let rows = counted(items.cases.n(), "row");
        return Err(Fault::undefined(format!(
            "A correlation needs at least two cases, but `{}` has {rows}.",
            items.label
        )));
    }
    Ok(())
}

pub fn matrix(items: Items, rules: &'static Rule) -> Result<(Table, Arc<dyn Report>), Fault> {
    must_fill_a_matrix("r", &items)?;
    let pairs = items.covariances();
    must_square_each(&items, |place| pairs.pair(place, place).x)?;
    Ok(matrix_of(items, pairs, rules))
}

pub fn matrix_of(items: Items, pairs: impl Pairwise, rules: &'static Rule) -> (Table, Arc<dyn Report>) {
    let sizes = pair_sizes(items.names.len(), |i, j| pairs.n(i, j));
    with_reading(table_of(&items, &pairs), Matrix { items, pairs, sizes, rules })
}

/// A coefficient with the stars that [`MARKS_NOTE`] explains.
pub fn marked(pairs: &impl Pairwise, i: usize, j: usize, digits: Digits) -> String {
    let mark = MARKS.iter().find(|(edge, _)| pairs.p(i, j) < *edge).map_or("", |(_, mark)| mark);
    digits.coefficients().in_table(pairs.r(i, j)) + mark
}

pub fn table_of(items: &Items, pairs: &impl Pairwise) -> Table {
    let names = Cells::collect(Kind::Text, items.names.iter().cloned().map(Cell::Text));
    let column = |(j, name): (usize, &Arc<str>)| {
        NamedColumn::new(
            name.clone(),
            Vec::from_iter((0..items.names.len()).map(|i| settled_beside(pairs.r(i, j), 1.0))),
        )
        .notation(Notation::Coefficient)
    };
    let first = NamedColumn::new(first_header(items.names.iter().map(|name| &**name)), names);
    let table = Table::new([first].into_iter().chain(items.names.iter().enumerate().map(column)).collect());
    let sizes = pair_sizes(items.names.len(), |i, j| pairs.n(i, j));
    let size = match sizes {
        (fewest, most) if fewest == most => Size::Cases(most),
        sizes => Size::Each(sizes.into(), "pair"),
    };
    let sample = Sample { size, ..Sample::of(&items.cases) };
    let origin = Origin { correlation: pairs.kind(), ..Origin::new(items.label.clone(), sample) };
    table.computed_from(origin)
}

struct Matrix<P> {
    items: Items,
    pairs: P,
    /// The fewest and the most cases that a pair rests on.
    sizes: (usize, usize),
    rules: &'static Rule,
}

impl<P: Pairwise> Matrix<P> {
    fn distinct_pairs(&self) -> impl Iterator<Item = (usize, usize)> + use<P> {
        distinct_pairs(self.items.names.len())
    }

    /// The lower triangle, without its diagonal.
    fn triangle(&self, corner: &str, cell: impl Fn(usize, usize) -> String) -> Grid {
        let names: Vec<String> =
            self.items.names.iter().take(MOST_SHOWN).map(|name| clipped(name, 24)).collect();
        let mut grid =
            Grid::labelled([corner].into_iter().chain(names[..names.len() - 1].iter().map(String::as_str)));
        for (i, name) in names.iter().enumerate().skip(1) {
            grid.row([name.clone()].into_iter().chain((0..i).map(|j| cell(i, j))));
        }
        grid
    }

    fn read(&self, page: &mut Page) {
        let (pairs, names) = (&self.pairs, &self.items.names);
        let (defined, undefined): (Vec<_>, Vec<_>) =
            self.distinct_pairs().partition(|&(i, j)| !pairs.r(i, j).is_nan());
        let size = |&(i, j): &(usize, usize)| pairs.r(i, j).abs();
        if let Some(&(i, j)) = defined.iter().min_by(|a, b| size(b).total_cmp(&size(a))) {
            let format = page.digits.coefficients();
            page.say(text!(
                "The {}correlation is that of {} with {}: {}, which is {}.",
                if defined.len() > 1 { "strongest " } else { "only " },
                spoken(&names[i]),
                spoken(&names[j]),
                format.show(pairs.r(i, j)),
                self.rules.cited(size(&(i, j)), format),
            ));
        }
        if defined.len() > 1 {
            let (all, marked) =
                (defined.len(), defined.iter().filter(|&&(i, j)| pairs.p(i, j) < 0.05).count());
            let by_chance = match (all as f64 * 0.05).round() as usize {
                expected if expected > 0 && marked > 0 && marked < all => {
                    format!("; chance alone would give about {}", count(expected))
                }
                _ => String::new(),
            };
            page.say(match marked {
                0 => format!(
                    "None of the {} is statistically significant at the .05 level, which doesn't show that they are 0.",
                    count(all)
                ),
                _ if marked == all => format!("All {} are statistically significant at the .05 level.", count(all)),
                _ => format!(
                    "Of the {}, {} {} statistically significant at the .05 level{by_chance}.",
                    count(all),
                    count(marked),
                    agree(marked, "is", "are")
                ),
            });
        }
        self.read_undefined(&undefined, page);
    }

    /// The pairs that lack a correlation for the same cause as the first, then any others.
    fn read_undefined(&self, undefined: &[(usize, usize)], page: &mut Page) {
        let (pairs, names) = (&self.pairs, &self.items.names);
        let constant =
            |&(i, j): &(usize, usize)| (pairs.n(i, j) > 1).then(|| if pairs.varies(i, j) { j } else { i });
        let Some(first) = undefined.first().map(constant) else { return };
        let (alike, others): (Vec<_>, Vec<_>) =
            undefined.iter().copied().partition(|pair| constant(pair) == first);
        let named = |chosen: &[(usize, usize)]| {
            let joiner = agree(chosen.len(), "and", "with");
            let pair =
                |&(i, j): &(usize, usize)| text!("{} {joiner} {}", spoken(&names[i]), spoken(&names[j]));
            Prose::some_of(chosen.iter().map(pair), MOST_NAMED)
        };
        let cause = first.map_or("fewer than two rows have both".into(), |place| {
            text!("{} doesn't vary in the rows that have both", spoken(&names[place]))
        });
        page.say(text!("There is no correlation to compute for {}, because {cause}.", named(&alike)));
        if !others.is_empty() {
            page.say(text!("Nor is there one for {}.", named(&others)));
        }
    }
}

impl<P: Pairwise> Report for Matrix<P> {
    fn apa(&self, digits: Digits) -> Option<Prose> {
        let (pairs, k, kind) = (&self.pairs, self.items.names.len(), self.pairs.kind());
        let defined = || self.distinct_pairs().filter(|&(i, j)| !pairs.r(i, j).is_nan());
        let ends =
            |figure: &dyn Fn((usize, usize)) -> f64| extremes(&defined().map(figure).collect::<Vec<_>>());
        let ((low, high), (fewest, most)) =
            (ends(&|(i, j)| pairs.r(i, j))?, ends(&|(i, j)| pairs.n(i, j) as f64)?);
        let ([low, high], all) = ([low, high].map(|r| digits.coefficient(r)), defined().count());
        let n = match fewest as usize == self.items.cases.n() {
            true => apa::n_of(&self.items.cases),
            false if fewest == most => text!("⟨n⟩ = {}", count(most as usize)),
            false => text!("pairwise ⟨n⟩ = {} to {}", count(fewest as usize), count(most as usize)),
        };
        if let (1, Some((i, j))) = (all, defined().next()) {
            let [x, y] = [i.min(j), i.max(j)].map(|place| spoken(self.items.label_of(place)));
            let claim = text!("The {kind}correlation between {x} and {y} was ⟨r⟩ = {low}");
            return Some(apa::sentence(claim, [apa::p(digits, pairs.p(i, j)), n]));
        }
        let claim = text!(
            "The {} correlations among the {} variables ranged from {kind}⟨r⟩ = {low} to {kind}⟨r⟩ = {high}",
            count(all),
            count(k)
        );
        Some(apa::sentence(claim, [n]))
    }

    fn report(&self, page: &mut Page) {
        let (pairs, digits, k) = (&self.pairs, page.digits, self.items.names.len());
        let (fewest, most) = self.sizes;
        let n = if fewest == most {
            count(most)
        } else {
            format!("{} to {}, pair by pair", count(fewest), count(most))
        };
        page.figures(texts![
            format!("{}r for {}", pairs.kind(), counted(k, "variable")),
            format!("n = {n}"),
            condition(self.items.cases.rows()),
        ]);
        page.grid(self.triangle("r", |i, j| marked(pairs, i, j, digits)));
        if fewest < most {
            page.method(
                "Where a matrix gives ⟨n⟩ for each pair, each correlation used all cases with both values.",
            );
            page.titled_grid("Cases for each pair", self.triangle("n", |i, j| count(pairs.n(i, j))));
        }
        self.read(page);
        pairs.remarks(&self.items, page);
        page.note(MARKS_NOTE);
        if k > MOST_SHOWN {
            page.note(text!(
                "These are the first {MOST_SHOWN} variables. ⟦`save` writes them all to a file.⟧"
            ));
        }
    }
}
