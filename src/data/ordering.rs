//! Putting rows in another order.

use rayon::prelude::*;

use super::{Categories, Cells, MISSING_CODE, Table};

/// The places of the rows in the order of `keys`. Ties keep their order, and missing values come last.
pub fn sorted(keys: &[Cells], descending: bool) -> Vec<u32> {
    let mut order: Vec<u32> = (0..keys.first().map_or(0, Cells::len) as u32).collect();
    // Each pass keeps the order of its ties, so the first key goes last.
    for key in keys.iter().rev() {
        let ranks = ranks(key, descending);
        let mut pairs: Vec<(u64, u32)> = order.iter().map(|&place| ranks[place as usize]).zip(0..).collect();
        pairs.par_sort_unstable();
        order = pairs.iter().map(|&(_, at)| order[at as usize]).collect();
    }
    order
}

/// Whole numbers that ascend in the order wanted. Only a missing value has the greatest.
fn ranks(cells: &Cells, descending: bool) -> Vec<u64> {
    let directed = |rank: Option<u64>| rank.map_or(u64::MAX, |rank| if descending { !rank } else { rank });
    if let Cells::Texts(..) = cells {
        let rank = |&code: &u32| directed((code != MISSING_CODE).then(|| u64::from(code) + 1));
        return Categories::of(cells).codes.iter().map(rank).collect();
    }
    let rank = |number: f64| if number < 0.0 { !number.to_bits() } else { number.to_bits() | 1 << 63 };
    cells.numbers().iter().map(|&number| directed((!number.is_nan()).then(|| rank(number)))).collect()
}

/// As [`Table::gather`], at a cost that doesn't depend on the rows that are passed over.
pub fn drawn(table: &Table, places: &[u32]) -> Table {
    if places.len() * 16 > table.rows().count() {
        return table.gather(places);
    }
    let mut ascending = places.to_vec();
    ascending.sort_unstable();
    let among_few = |place: &u32| ascending.partition_point(|other| other < place) as u32;
    let order: Vec<u32> = places.iter().map(among_few).collect();
    table.seen_on(table.rows().pick(ascending)).gather(&order)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::NamedColumn;

    #[test]
    fn ties_keep_their_order_and_missing_values_come_last() {
        let key = [Cells::from(vec![0.0, f64::NAN, -2.5, -0.0, 1e300, -1e-300])];
        assert_eq!(sorted(&key, false), [2, 5, 0, 3, 4, 1]);
        assert_eq!(sorted(&key, true), [4, 0, 3, 5, 2, 1]);
    }

    #[test]
    fn a_few_rows_of_a_selection_come_in_the_order_drawn() {
        let table = Table::new(vec![NamedColumn::new("x", Vec::from_iter((0..400).map(f64::from)))]);
        let odd = table.seen_on(table.rows().pick((1..400).step_by(2).collect()));
        assert_eq!(
            *drawn(&odd, &[150, 3, 150, 0]).column(0).column.cells().numbers(),
            [301.0, 7.0, 301.0, 1.0]
        );
    }
}
