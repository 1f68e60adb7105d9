//! The products of every two of thousands of columns, which is most of the work of a fit to ordered items.
//!
//! Each sum takes its rows in order, so every processor gives the same digits.

use multiversion::multiversion;
use rayon::prelude::*;

use crate::stats::model::algebra::Matrix;
use crate::stats::stopping::BeforeStep;

const WIDTH: usize = 16;
const HEIGHT: usize = 4;
/// Two panels of this many rows stay in the cache.
const ROWS: usize = 128;
/// Rows that are held at once.
const BATCH: usize = 8 * ROWS;

type Panel = Vec<[f64; WIDTH]>;

pub fn steps(rows: usize) -> usize {
    rows.div_ceil(BATCH)
}

/// `fill(column, first_row, values)` writes a stretch of one column.
pub fn gram(
    columns: usize,
    rows: usize,
    fill: &(dyn Fn(usize, usize, &mut [f64]) + Sync),
    before_step: BeforeStep,
) -> Option<Matrix> {
    let mut sums = Matrix::zeros(columns, columns);
    for start in (0..rows).step_by(BATCH) {
        before_step().continue_value()?;
        let panel = |place: usize| {
            let mut values = vec![0.0; BATCH.min(rows - start)];
            let mut panel = vec![[0.0; WIDTH]; values.len()];
            for (lane, column) in (place * WIDTH..columns).take(WIDTH).enumerate() {
                fill(column, start, &mut values);
                panel.iter_mut().zip(&values).for_each(|(row, &value)| row[lane] = value);
            }
            panel
        };
        let panels: Vec<Panel> = (0..columns.div_ceil(WIDTH)).into_par_iter().map(panel).collect();
        let stripes = sums.as_mut_slice().par_chunks_mut(WIDTH * columns).enumerate().with_max_len(1);
        stripes.for_each(|(place, stripe)| add_stripe(&panels[place], &panels[..=place], stripe, columns));
    }
    sums.fill_lower_triangle_with_upper_triangle();
    Some(sums)
}

/// Adds the products of the columns of `own` with those of `others` to `sums`, which has a run of `length` for each.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn add_stripe(own: &Panel, others: &[Panel], sums: &mut [f64], length: usize) {
    for (block, own) in own.chunks(ROWS).enumerate() {
        for (place, other) in others.iter().enumerate() {
            for (part, runs) in sums.chunks_mut(HEIGHT * length).enumerate() {
                let mut totals = [[0.0; WIDTH]; HEIGHT];
                for (own, other) in own.iter().zip(&other[block * ROWS..]) {
                    let own = own.as_chunks::<HEIGHT>().0[part % (WIDTH / HEIGHT)];
                    for line in 0..HEIGHT {
                        for lane in 0..WIDTH {
                            totals[line][lane] += own[line] * other[lane];
                        }
                    }
                }
                for (run, totals) in runs.chunks_mut(length).zip(totals) {
                    run[place * WIDTH..].iter_mut().zip(totals).for_each(|(sum, total)| *sum += total);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::stopping::go_on;

    #[test]
    fn it_agrees_with_a_plain_product_past_every_edge() {
        let entry = |row: usize, column: usize| ((row * 7 + column * 13) % 11) as f64 - 5.0;
        let (rows, columns) = (BATCH + ROWS + 3, 2 * WIDTH + 5);
        let fill = |column: usize, start: usize, values: &mut [f64]| {
            values.iter_mut().enumerate().for_each(|(row, value)| *value = entry(start + row, column));
        };
        let plain = Matrix::from_fn(rows, columns, entry);
        assert_eq!(gram(columns, rows, &fill, &go_on), Some(plain.tr_mul(&plain)));
    }
}
