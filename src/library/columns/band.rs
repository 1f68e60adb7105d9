//! Sorting scores into bands.

use super::translation::{Entries, compacted, known, new_values, same_lengths};
use crate::data::Keys;
use crate::library::prelude::*;
use crate::present::digits::in_full;
use crate::value::operators::in_row;

builtins! {
    /// The band that each score falls in, such as a grade.
    ///
    /// Each band runs from its lower edge up to, but not including, the next edge, and the last has no end. Arithmetic
    /// on fractions is exact, so `23 / 40 * 100` reaches an edge of 57.5. A score below the first
    /// edge is an error, and a missing score stays missing. Bands lose information, so use them to report scores,
    /// and correlate the scores themselves. Their names are plain text, which tables sort by the alphabet, unless
    /// `ordered=true` makes them categories that run from the lowest band to the highest.
    #[search("cut", "bin", "vlookup", "visual binning", "findinterval", "grade", "categorize", "discretize")]
    #[related(recode, category, freq)]
    #[example("band([55, 60, 69.5, 84], from=[0, 60, 70, 80], to=[\"F\", \"D\", \"C\", \"B\"])")]
    #[example("band(23 / 40 * 100, from=[0, 57.5], to=[\"fail\", \"pass\"])")]
    #[example("freq(band([55, 60, 69.5, 84], from=[0, 60, 80], to=[\"fail\", \"pass\", \"distinction\"], ordered=true))")]
    #[unweighted]
    band {
        /// For each row of a column.
        fn(
            x: RowByRow<WithMissing<Scores>>,
            /// The lower edge of each band, from the lowest up.
            from: Named<List<Number>>,
            /// What each band is called.
            to: Entries,
            /// Whether the bands keep their order in tables, plots and comparisons.
            ordered: Bool = false,
        ) -> Column as banded_type {
            let (rows, names) = (x.column.rows(), if ordered { in_own_order(to.cells()) } else { to.cells() });
            Column::on(rows.clone(), Bands::new(&from, names)?.of(&x, &x.label, Some(rows))?)
        }

        /// For one score.
        fn(
            x: Number,
            /// The lower edge of each band, from the lowest up.
            from: Named<List<Number>>,
            /// What each band is called.
            to: Entries,
        ) -> Cell as banded_type {
            Bands::new(&from, to.cells())?.of(&[x], "", None)?.get(0)
        }
    }
}

fn banded_type(call: &CallTypes) -> Result<Type, Fault> {
    if let Some((from, to)) = known(call, "from").zip(known(call, "to")) {
        let bands = Bands::new(&from.numbers(), to)?;
        if let Some(scores) = known(call, "x").filter(|_| call.is_certain) {
            let rows = call.rows.as_ref().map(|_| Rows::all(scores.len()));
            bands.of(&scores.numbers(), &call.arguments[0].label, rows.as_ref())?;
        }
    }
    let is_ordered =
        call.cell("ordered") == Some(&Cell::Bool(true)) && call.ty("to").kind() == Some(Kind::Text);
    Ok(match (new_values(call), known(call, "to")) {
        (Type::Column(_, rows), Some(to)) if is_ordered => {
            Type::Column(Content::known(in_own_order(to), true).rearranged(), rows)
        }
        (Type::Column(content, rows), None) => Type::Column(Content { is_ordered, ..content }, rows),
        (ty, _) => ty,
    })
}

/// Texts as categories, in the order in which each first stands. Numbers have their order already.
fn in_own_order(names: Cells) -> Cells {
    if names.kind() != Kind::Text {
        return names;
    }
    let Keys { codes, firsts } = Keys::of(std::slice::from_ref(&names));
    let levels = firsts.iter().filter_map(|&place| names.get(place as usize).text().map(Arc::from));
    Cells::ordered(codes, levels.collect())
}

struct Bands {
    edges: Vec<f64>,
    names: Cells,
}

impl Bands {
    fn new(from: &[f64], to: Cells) -> Result<Self, Fault> {
        let help = "`from` gives the lower edge of every band, the lowest band too: \
                    `from=[0, 60], to=[\"fail\", \"pass\"]`.";
        same_lengths(from.len(), to.len(), "edge", help)?;
        let edges = from.to_vec();
        if let Some(pair) = edges.windows(2).find(|pair| pair[0] >= pair[1]) {
            let message = format!(
                "The edges in `from` must rise, but {} is followed by {}.",
                in_full(pair[0]),
                in_full(pair[1])
            );
            return Err(Fault::new(Code::OutOfRange, message)
                .help("List the bands from the lowest up, in both `from` and `to`."));
        }
        Ok(Self { edges, names: compacted(to) })
    }

    /// How many edges a score reaches.
    fn reached(&self, score: f64) -> usize {
        self.edges.partition_point(|&edge| edge <= score)
    }

    /// A single score has no `rows`.
    fn of(&self, scores: &[f64], label: &str, rows: Option<&Rows>) -> Result<Cells, Fault> {
        // A score that reaches no edge wraps round to the place that means missing.
        let bands: Vec<u32> =
            scores.iter().map(|&score| (self.reached(score) as u32).wrapping_sub(1)).collect();
        let below = || (0..scores.len()).filter(|&place| bands[place] == u32::MAX && !scores[place].is_nan());
        let (Some(first), Some(&edge)) = (below().next(), self.edges.first()) else {
            return Ok(self.names.gather(&bands));
        };
        let subject = rows.map_or("The score".into(), |_| code(label));
        let (score, row) = (in_full(scores[first]), in_row(rows, first));
        let mut message =
            format!("{subject} is {score}{row}, but the lowest band starts at {}.", in_full(edge));
        let (count, lowest) = (below().count(), below().map(|place| scores[place]).fold(edge, f64::min));
        if count > 1 {
            message +=
                &format!(" In all, {} are below it, down to {}.", counted(count, "score"), in_full(lowest));
        }
        Err(Fault::new(Code::OutOfRange, message).help(
            "Lower the first edge in `from`, or add a band below it. That band's value in `to` may be `missing`.",
        ))
    }
}
