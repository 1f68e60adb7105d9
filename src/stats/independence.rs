//! Pearson's chi-square test on a table of counts.

use super::distribution::{ChiSquare, Distribution};
use super::sum::sum;

/// The counts of each pair of codes, with their margins.
#[derive(Clone, Debug)]
pub struct CrossCounts {
    cells: Vec<usize>,
    pub row_totals: Vec<usize>,
    pub column_totals: Vec<usize>,
    pub n: usize,
}

/// One cell, with the count that unrelated variables would give it.
#[derive(Clone, Copy, Debug)]
pub struct CrossCell {
    pub row: usize,
    pub column: usize,
    pub observed: usize,
    pub expected: f64,
}

impl CrossCell {
    /// Its share of chi-square.
    pub fn term(&self) -> f64 {
        (self.observed as f64 - self.expected).powi(2) / self.expected
    }
}

impl CrossCounts {
    /// Each variable is its codes and their number. Every code below that number occurs.
    pub fn of((rows, height): (&[u32], usize), (columns, width): (&[u32], usize)) -> Self {
        let mut cells = vec![0; height * width];
        rows.iter()
            .zip(columns)
            .for_each(|(&row, &column)| cells[row as usize * width + column as usize] += 1);
        let row_totals = cells.chunks(width).map(|row| row.iter().sum()).collect();
        let column_totals = (0..width).map(|column| cells[column..].iter().step_by(width).sum()).collect();
        Self { cells, row_totals, column_totals, n: rows.len() }
    }

    pub fn cell(&self, row: usize, column: usize) -> CrossCell {
        let expected = self.row_totals[row] as f64 * self.column_totals[column] as f64 / self.n as f64;
        CrossCell { row, column, observed: self.cells[row * self.column_totals.len() + column], expected }
    }

    /// Row by row.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = CrossCell> {
        let width = self.column_totals.len();
        (0..self.cells.len()).map(move |place| self.cell(place / width, place % width))
    }

    /// Without continuity correction. `None` if there is only one row or one column.
    pub fn test(&self) -> Option<Independence> {
        let (rows, columns) = (self.row_totals.len() - 1, self.column_totals.len() - 1);
        let chi2 = sum(&self.cells().map(|cell| cell.term()).collect::<Vec<_>>());
        let (df, shorter, n) = (rows * columns, rows.min(columns), self.n as f64);
        (df > 0).then(|| Independence {
            chi2,
            df,
            shorter,
            p: ChiSquare { df: df as f64 }.upper(chi2),
            cramers_v: (chi2 / (n * shorter as f64)).sqrt().min(1.0),
            cohens_w: (chi2 / n).sqrt(),
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Independence {
    pub chi2: f64,
    pub df: usize,
    /// The table's shorter side, less 1.
    pub shorter: usize,
    pub p: f64,
    pub cramers_v: f64,
    pub cohens_w: f64,
}
